import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from bioner import Extractor, InputError, RelationClassifier, Tagger
from bioner.features import Features, code_points
from bioner.fold import fold
from bioner.model import ModelFolder
from bioner.training import Schedule, compare_encoders, train_tagger
from bioner.training.fit import as_network, export
from bioner.training.networks import ENCODERS, WIDTHS, RecurrentTagger
from bioner.training.start import grown_tagger, new_tagger, open_tagger

TEXT = "Kalm saw bors in Tunl."


def found(tagger, text, **options):
    return [(text[span.start : span.end], span.label) for span in tagger(text, **options)]


@pytest.fixture(scope="module")
def english_model(english, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "second.onnx").write_bytes(b"of an earlier model")
    schedule = Schedule(epochs=4)
    options = {"encoder": "bigru-attention-crf", "feature_column": 2, "balance": "focal"}
    train_tagger(english, folder, from_scratch=True, schedule=schedule, **options)
    return folder


def test_a_new_tagger_learns_any_language_and_tags_and_heeds_its_feature_column(english_model):
    tagger = Tagger.load(english_model)
    for part, seen in (("NNP", [("bors", "WHO")]), ("NN", [])):
        words = zip(
            ["Kalm", " ", "saw", " ", "bors", " ", "in", " ", "Tunl", "."],
            ["NNP", "", "VBD", "", part, "", "IN", "", "NNP", "."],
            strict=True,
        )
        column = [value for word, value in words for _ in word]
        assert found(tagger, TEXT, column=column) == [("Kalm", "WHO"), *seen, ("Tunl", "WHERE")]
    assert {("Kalm", "WHO"), ("Tunl", "WHERE")} <= set(found(tagger, TEXT))


def test_a_column_that_does_not_fit_is_refused(english_model):
    with pytest.raises(InputError, match="one value a character"):
        Tagger.load(english_model)(TEXT, column=["NNP"])
    with pytest.raises(InputError, match="without a feature column"):
        Tagger.load(fast=True)("林", column=["nr"])


def test_the_extractor_is_told_which_label_marks_people(examples, tmp_path, command):
    bundled = open_tagger(None)
    folder = shutil.copytree(bundled.path, tmp_path / "model", ignore=shutil.ignore_patterns("second.*", "weights.*"))
    ModelFolder.create(folder, "tagger", labels=["WHO"], transitions=bundled.manifest["transitions"])
    with pytest.raises(InputError, match="which of WHO marks people"):
        Extractor(model=folder)
    life = examples / "biographies" / "gazetteer.txt"
    status, output, _ = command("extract", life, "--json", "--model", folder, "--person-label", "WHO")
    assert (status, json.loads(output)["people"][0]["name"]) == (0, "溫秉和")


def test_a_trained_tagger_runs_without_torch(english_model):
    script = (
        f"import sys; sys.modules['torch'] = None; import bioner; print(len(bioner.Tagger.load(sys.argv[1])({TEXT!r})))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script, english_model])) >= 2


def test_a_damaged_file_is_named(english_model, tmp_path):
    folder = shutil.copytree(english_model, tmp_path / "model")
    (folder / "features.npz").write_bytes((english_model / "features.npz").read_bytes()[:999])
    with pytest.raises(InputError, match=r"features\.npz is missing or damaged"):
        Tagger.load(folder)


@pytest.mark.parametrize("own", [False, True])
def test_a_grown_tagger_starts_out_reading_as_before(own, english_model):
    model = open_tagger(english_model if own else None)
    text, label = (TEXT, "WHO") if own else ("林文德，父林阿水𠀋𠀋。", "PERSON")
    codes = code_points(fold(text))
    network, features = grown_tagger(model, [text], ["NEW", label], ["nr"])
    before = model.network("first")(Features.load(model.path)(codes)[None])[0]
    after = as_network(network.eval())(features(codes)[None])[0]
    kept = [0, *range(5, 9)]
    expected = torch.tensor(before[:, kept if own else range(5)]).softmax(dim=-1)
    assert torch.allclose(torch.tensor(after[:, kept]).softmax(dim=-1), expected, atol=0.1)
    assert features.vocabulary(codes).all()


@pytest.mark.parametrize("name", ["lstm", "gru-attention", "bilstm-attention-crf"])
def test_an_encoder_gives_the_same_scores_when_exported(name, tmp_path):
    torch.manual_seed(0)
    network = RecurrentTagger([9] * len(WIDTHS), ["PER"], hidden=8, encoder=ENCODERS[name]).eval()
    export(network, len(WIDTHS), tmp_path / "first.onnx")
    ids = np.random.default_rng(0).integers(9, size=(3, 41, len(WIDTHS)))
    scores = as_network(network)(ids)
    assert np.allclose(ModelFolder(tmp_path, {}).network("first")(ids), scores, atol=0.05)
    assert np.allclose(as_network(network)(ids[:, :20]), scores[:, :20], atol=1e-5) == (name == "lstm")


def test_pretrained_vectors_reach_characters_and_words():
    vectors = {"臺北": [1, 0], "林": [0, 1], "王": [0, 1], "Tea": [1, 1], "chai": [1, 1], "saw": [0, 3]}
    vectors = {word: np.array(vector, np.float32) for word, vector in vectors.items()}

    def rows(text, column, probe):
        network, features = new_tagger([{"text": text}], ["PER"], ENCODERS["gru"], vectors)
        return network.embeddings[column].weight[features(code_points(fold(probe)))[:, column]]

    lin, wang, tai, bei = rows("林文德", 0, "林王台北")
    assert lin.allclose(wang, atol=1e-5) and tai.allclose(bei, atol=1e-5) and not lin.allclose(tai)
    words = rows("he saw tea", len(WIDTHS), "tea Chai saw")
    assert words[0].allclose(words[4], atol=1e-5) and not words[0].allclose(words[-1])
    with pytest.raises(InputError, match="nothing in common"):
        rows("они они", 0, "о")


def test_the_example_teaches_the_bundled_tagger_places(run_example):
    assert {("詹鴻翔", "PER"), ("苗栗", "LOC")} <= set(
        found(run_example("train_from_labels.py")["tagger"], "詹鴻翔生於苗栗。")
    )


def test_the_command_fine_tunes_on_biographies(examples, tmp_path, command):
    data = examples / "labelled.jsonl"
    status, _, log = command("train", "tagger", data, "--dev", data, "--out", tmp_path, "--epochs", 1)
    assert (status, log.count("dev score")) == (0, 1)
    assert "溫德昌" in [person.name for person in Extractor(model=tmp_path)("溫秉和，新竹北埔人。父溫德昌，母彭氏。")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--encoder", "gru"], "train from scratch"),
        (["--from-scratch", "--encoder", "rnn"], "Choose from: bilstm-crf"),
        (["--from-scratch", "--base", "x"], "not both"),
        (["--from-scratch", "--embeddings", "absent.vec"], "absent.vec"),
        (["--names", "x", "--from-scratch"], "--from-scratch is for labelled data"),
        (["--epochs", 0], "epochs must be above 0"),
        (["--dev", "absent.iob"], "absent.iob cannot be read"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(english, tmp_path, command, options, message):
    status, _, error = command("train", "tagger", english, "--out", tmp_path / "model", *options)
    assert (status, message in error, (tmp_path / "model").exists()) == (2, True, False)


def test_a_model_of_another_kind_is_not_overwritten(english, tmp_path):
    ModelFolder.create(tmp_path, "context")
    with pytest.raises(InputError, match="holds a context model"):
        train_tagger(english, tmp_path, from_scratch=True)


def test_encoders_are_compared_on_every_sample_once(english, command):
    arguments = ("--encoder", "gru", "--encoder", "bilstm-crf", "--folds", 2, "--epochs", 2)
    status, output, _ = command("train", "compare", english, *arguments)
    header, *rows = map(str.split, output.splitlines())
    assert (status, header) == (0, ["encoder", "type", "precision", "recall", "f1", "labelled"])
    assert [row[:2] for row in rows] == [[e, t] for e in ("gru", "bilstm-crf") for t in ("WHERE", "WHO", "all")]
    assert int(rows[-1][5]) == english.read_text("utf-8").count("B-")
    assert float(rows[3][4]) > 0.8
    with pytest.raises(InputError, match="folds must be from 2"):
        compare_encoders(english, folds=1)


def test_the_example_learns_relations_of_its_own(run_example):
    classifier = run_example("train_relations.py")["classifier"]
    assert classifier.classify("沈維嶽受業於陸敬修。", (0, 3), (6, 9)).label == "teacher"


def test_the_command_trains_relations(examples, tmp_path, command):
    assert command("train", "relations", examples / "relations.jsonl", "--out", tmp_path, "--epochs", 1)[0] == 0
    assert {"friend", "teacher"} < set(RelationClassifier.load(tmp_path).labels)
