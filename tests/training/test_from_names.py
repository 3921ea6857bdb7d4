import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import Extractor, InputError, Span
from bioner.context import WIDTH, ContextFilter, views
from bioner.training import Schedule, train_context
from bioner.training.from_names import partly_known
from bioner.training.matching import match_names
from bioner.training.start import open_tagger

LIFE = "{}，新竹人。父{}，母彭氏。為人{}，處事{}，鄉里稱之。"


@pytest.fixture(scope="module")
def context_model(tmp_path_factory):
    rng = random.Random(0)
    given = ["文德", "阿水", "建國", "秉和", "德昌", "景雲", "啟明", "維嶽"]
    words = ["正直", "謙和", "明白", "謹慎", "慷慨", "忠厚"]
    lives = [LIFE.format("林" + rng.choice(given), rng.choice(given), *rng.sample(words, 2)) for _ in range(40)]
    folder = tmp_path_factory.mktemp("context")
    train_context(lives, [*given, *("林" + name for name in given)], folder, schedule=Schedule(epochs=1))
    return folder


def test_the_filter_tells_a_man_from_a_word(context_model):
    text = LIFE.format("林文德", "公正", "忠厚", "公正")
    man, word = text.index("公正"), text.rindex("公正")

    def places(extractor):
        return [m.start for person in extractor(text) for m in person.mentions if m.text == "公正"]

    assert places(Extractor.classic(names=["公正"])) == [man, word]
    filtered = Extractor.classic(names=["公正"], model=context_model)
    assert places(filtered) == [man]
    assert (word, "context") in [(dropped.start, dropped.stage) for dropped in filtered(text).dropped]


def test_a_listed_name_that_is_no_word_is_always_kept(context_model):
    listed, guessed = Span(2, 4, source="names"), Span(2, 4)
    assert ContextFilter.load(context_model, threshold=1.1)("為人嶽昌，", [listed, guessed]) == [listed]


def test_the_filter_joins_the_default_pipeline_and_its_fingerprint(context_model):
    extractor = Extractor(model=context_model, fast=True)
    assert isinstance(extractor.filters[-1], ContextFilter)
    assert extractor.fingerprint != Extractor(fast=True).fingerprint
    assert not extractor("")


@given(st.integers(1, 30), st.data())
def test_views_hold_the_neighbours_and_nothing_past_the_text(length, data):
    start = data.draw(st.integers(0, length - 1))
    end = data.draw(st.integers(start + 1, length))
    left, own, right = views(np.array([*range(1, length + 1), 0])[:, None], np.array([(start, end)]))[0].T
    positions = list(range(1, length + 1))
    assert left[left > 0].tolist() == positions[:start][-WIDTH:]
    assert own[own > 0].tolist() == positions[start:end][:WIDTH]
    assert right[right > 0].tolist() == positions[end:][:WIDTH]


def test_an_unlisted_name_is_not_taught_as_no_name():
    matches = match_names(["溫秉和，新竹人。父溫德昌，以製茶為業。"], ["温秉和", "人"], open_tagger(None))
    targets = partly_known(matches).targets
    listed, unlisted, word = (targets[matches.key.index(character)] for character in "秉德人")
    assert listed.tolist() == [0, 0, 1, 0, 0]
    assert unlisted.argmax() == 2
    assert word.argmax() == 0 and word.sum() < 0.5


def test_a_list_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="None of the 1 listed names"):
        train_context(["溫秉和，新竹人。"], ["林文德"], tmp_path / "model")
    with pytest.raises(TypeError, match="list of texts"):
        train_context("溫秉和，新竹人。", ["溫秉和"], tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_the_example_runs(run_example):
    example = run_example("train_from_names.py")
    for result in ("adapted", "classic"):
        assert "彭氏" in [person.name for person in example[result]]


@pytest.mark.parametrize("kind", ["tagger", "context"])
def test_the_commands_read_a_folder_and_an_index(kind, examples, tmp_path, command):
    lives, index = examples / "biographies", examples / "index.txt"
    assert command("train", kind, lives, "--names", index, "--out", tmp_path, "--epochs", 1)[0] == 0
    status, output, _ = command("extract", lives / "gazetteer.txt", "--model", tmp_path, "--json")
    assert (status, '"溫德昌"' in output) == (0, True)
