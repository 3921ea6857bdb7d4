"""Scoring: the rules for both label formats, and `bioner evaluate`."""

import json
import random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import Alias, Biography, InputError, Mention, Person, Span, Tie, evaluate
from bioner.cli import main
from bioner.evaluation import Score, score
from bioner.labelled import read_records
from bioner.model import BUNDLED
from bioner.relate.classifier import KIN_LABELS, Verdict
from bioner.relations import inverse


def labels(people, kin="", **more):
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in people]
    return {"id": "a", "text": "", "people": entries, "kin": [tie.split() for tie in kin.split(",") if tie], **more}


def prediction(people, kin="", subject=None):
    """People are names or `Person`s; ties and the subject refer to them by name, with #2 for the second namesake."""
    named = {getattr(each, "name", each): each for each in people}
    named = {name: Person(each.partition("#")[0]) if isinstance(each, str) else each for name, each in named.items()}
    ties = tuple(Tie(named[a], relation, named[b]) for a, relation, b in map(str.split, filter(None, kin.split(","))))
    return Biography("", tuple(named.values()), ties, named.get(subject))


SON = {"name": "林建國", "forms": ["建國"], "aliases": [["子興", "courtesy"], ["阿國", "original"]]}
EMPEROR = {"name": "太宗", "optional": True}


@pytest.mark.parametrize(
    ("predicted", "people", "full_names"),
    [
        (["林建國", "陳氏"], Score(2, 0, 0), Score(2, 0, 0)),
        (["建國", "陳氏"], Score(2, 0, 0), Score(1, 1, 1)),
        (["子興"], Score(1, 0, 1), Score(0, 1, 2)),
        (["建國", "林建國"], Score(1, 1, 1), Score(1, 1, 1)),
        (["陳氏", "陳氏#2", "士林"], Score(1, 2, 1), Score(1, 2, 1)),
        (["太宗", "太宗#2"], Score(0, 0, 2), Score(0, 0, 2)),
    ],
)
def test_people(predicted, people, full_names):
    scores = score([labels([SON, "陳氏", EMPEROR])], [prediction(predicted)])
    assert (scores["people"], scores["full names"]) == (people, full_names)


@pytest.mark.parametrize(
    ("tie", "expected"),
    [
        ("甲 son 丙", Score(1, 0, 3)),
        ("甲 child 丙", Score(1, 0, 3)),
        ("丙 father 甲", Score(1, 0, 3)),
        ("甲 son 丙,丙 father 甲", Score(1, 0, 3)),
        ("甲 daughter 丙", Score(0, 1, 4)),
        ("丙 mother 甲", Score(0, 1, 4)),
        ("甲 father 丙", Score(0, 1, 4)),
        ("甲 brother 丙", Score(0, 1, 4)),
        ("甲 son 士林", Score(0, 1, 4)),
        ("乙 son 丙", Score(0, 0, 4)),  # follows in one step
        ("丙 sister 丁", Score(0, 0, 4)),
        ("乙 grandson 戊", Score(0, 0, 4)),  # in two
        ("丁 nephew 戊", Score(0, 0, 4)),
        ("乙 daughter 丙", Score(0, 1, 4)),  # would follow, but for the sex
        ("甲 father 太宗", Score(0, 0, 4)),
    ],
)
def test_kin(tie, expected):
    gold = labels([*"甲乙丙丁戊", EMPEROR], "甲 wife 乙,甲 son 丙,甲 daughter 丁,丙 son 戊,甲 uncle 太宗")
    assert score([gold], [prediction([*"甲乙丙丁戊", "太宗", "士林"], tie)])["kin"] == expected


def test_two_mothers_of_one_child_are_not_spouses():
    gold = labels("甲乙丙", "甲 mother 乙,甲 mother 丙")
    assert score([gold], [prediction("甲乙丙", "乙 spouse 丙")])["kin"].wrong == 1


def test_namesakes_are_told_apart_by_their_ties():
    people = ["甲", "陳氏", "陳氏#2"]
    gold = labels(people, "甲 mother 陳氏,甲 wife 陳氏#2")
    assert score([gold], [prediction(people, "甲 wife 陳氏,甲 mother 陳氏#2")])["kin"] == Score(2, 0, 0)


def test_aliases_subject_and_years():
    gold = labels([SON | {"born": 1901, "died": 1975}, "陳氏"], subject="林建國")
    person = Person("建國", aliases=(Alias("子興", "art"), Alias("阿國", "pen")), born=1901, died=1976)
    scores = score([gold], [prediction([person, "陳氏"], subject="陳氏")])
    assert (scores["aliases"], scores["subject"], scores["years"]) == (Score(1, 1, 1), Score(0, 1, 1), Score(1, 1, 1))


def test_rightly_no_subject_counts_but_what_is_not_labelled_does_not():
    guess = prediction("甲乙", "甲 son 乙")
    assert score([labels("甲乙", subject=None)], [guess])["subject"] == Score(1, 0, 0)
    scores = score([{"text": "", "people": [{"name": "甲"}, {"name": "乙"}]}], [guess])
    assert (scores["people"], scores["kin"], scores["subject"]) == (Score(2, 0, 0), Score(), Score())


def test_figures_are_micro_averages():
    people = score([labels("甲"), labels("甲乙丙丁")], [prediction("甲"), prediction("甲戊")])["people"]
    assert (people.precision, people.recall, people.f1) == (2 / 3, 2 / 5, 1 / 2)
    assert (Score().precision, Score().recall, Score().f1) == (0, 0, 0)


def test_errors_are_listed_once():
    errors = score([labels([SON, "陳氏"])], [prediction(["建國", "士林"])]).errors
    assert [error[:4] for error in errors if error.measure != "aliases"] == [
        ("a", "people", "wrong", "士林"),
        ("a", "people", "missed", "陳氏"),
        ("a", "full names", "wrong", "建國"),
        ("a", "full names", "missed", "林建國"),
    ]


@given(st.randoms(use_true_random=False))
def test_the_labels_themselves_score_one_in_any_order_and_from_either_side(sample_path, chance):
    record = chance.choice(read_records(sample_path))
    names = [entry["name"] for entry in record["people"]]
    ties = [chance.choice([f"{a} {relation} {b}", f"{b} {inverse(relation)} {a}"]) for a, relation, b in record["kin"]]
    # Uncles and in-laws have no word without a sex, so they are not turned round.
    ties = [" ".join(k) if "uncle" in k or "_in_" in k[1] else tie for tie, k in zip(ties, record["kin"], strict=True)]
    chance.shuffle(names)
    scores = score([record | {"text": ""}], [prediction(names, ",".join(ties), record["subject"])])
    assert [scores[measure].f1 for measure in ("people", "full names", "kin", "subject")] == [1] * 4


def test_a_whole_clan_in_one_record():
    names = [f"林{number}" for number in range(5000)]
    kin = ",".join(f"{names[(number - 1) // 5]} son {names[number]}" for number in range(1, 5000))
    guess = prediction(random.Random(0).sample(names, 5000), f"{kin},林1 brother 林2,林1 brother 林4000")
    assert score([labels(names, kin)], [guess])["kin"] == Score(4999, 1, 0)


SPANS = {
    "text": "陳三之子陳四居鹿港",
    "entities": [
        {"start": 0, "end": 2, "type": "PER"},
        {"start": 4, "end": 6, "type": "PER"},
        {"start": 7, "end": 9, "type": "LOC"},
    ],
    "relations": [{"head": 0, "tail": 1, "type": "son"}, {"head": 1, "tail": 2, "type": "home"}],
}


def test_spans_must_be_exact_and_are_scored_by_type():
    scores = evaluate([SPANS], lambda text: [Span(0, 2, "PERSON"), Span(0, 2), Span(4, 7), Span(7, 9, "ORG")])
    assert dict(scores) == {"LOC": Score(0, 0, 1), "ORG": Score(0, 1, 0), "PER": Score(1, 1, 1)}


def test_an_extractors_mentions_are_its_spans():
    biography = Biography(SPANS["text"], (Person("陳三", (Mention(0, 2, "陳三"),)),))
    assert score([SPANS], [biography])["PER"] == Score(1, 0, 1)


@pytest.mark.parametrize(
    ("model_labels", "verdict", "expected"),
    [
        (["none", "son"], Verdict("son", 0.9), {"relation son": Score(1, 0, 0)}),
        (["none", "son"], Verdict("son", 0.9, reverse=True), {"relation son": Score(0, 1, 1)}),
        (KIN_LABELS, Verdict("child", 0.9), {"relation parent": Score(1, 0, 0)}),
        (KIN_LABELS, Verdict("parent", 0.9), {"relation parent": Score(0, 1, 1)}),
    ],
)
def test_relations_have_a_direction(model_labels, verdict, expected):
    def classify(text, first, second):
        return verdict if text[first[1] : second[0]] == "之子" else Verdict("none", 1.0)

    scores = score([SPANS], [[]], relations=SimpleNamespace(labels=model_labels, classify=classify))
    relations = {measure: each for measure, each in scores.items() if measure.startswith("relation")}
    assert relations == expected | {"relation home": Score(0, 0, 1)}


@pytest.mark.parametrize(
    ("gold", "predictions", "problem"),
    [
        ([], [], "no labelled text"),
        ([{"text": ""}], [[]], 'record 1.*"people"'),
        ([labels("甲"), SPANS], [], "record 2"),
        ([labels("甲")], [], "no prediction for a"),
        ([labels("甲")], [prediction("甲")] * 2, "more predictions"),
        ([labels("甲")], [Biography("乙")], "another text"),
        ([labels(["陳氏", "陳氏"])], [prediction("")], "陳氏#2"),
        ([labels([{"name": "甲", "aliases": ["子明"]}])], [prediction("")], "courtesy"),
        ([labels([{"name": "甲", "forms": "建國"}])], [prediction("")], "must be a list"),
    ],
)
def test_unusable_input_is_explained(gold, predictions, problem):
    with pytest.raises(InputError, match=problem):
        score(gold, predictions)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["evaluate", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run


def save(path, *records):
    """As Notepad does."""
    path.write_bytes("".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in records).encode("utf-8-sig"))
    return path


def test_the_command_gives_the_librarys_figures(run, sample_path):
    status, out, _ = run(sample_path, "--json")
    assert (status, json.loads(out)) == (0, {"scores": evaluate(sample_path).to_dict()})
    assert min(json.loads(out)["scores"][measure]["f1"] for measure in ("people", "kin")) > 0.8


def test_the_command_lists_errors_and_takes_name_lists(run, tmp_path):
    gold = save(tmp_path / "gold.jsonl", labels(["張志明", "加已吓"], text="張志明，福建人。土目加已吓畫押。"))
    (tmp_path / "names.txt").write_text("加已吓\n", "utf-8")
    (tmp_path / "not.txt").write_text("張志明\n", "utf-8")
    lists = ("--names", tmp_path / "names.txt", "--not-names", tmp_path / "not.txt")
    status, out, _ = run(gold, "--errors", "--classic", *lists)
    assert status == 0
    assert out.splitlines()[0] == "a\tpeople\tmissed\t張志明"
    assert ["1.000", "0.500", "0.667", "2", "people"] in map(str.split, out.splitlines())


def test_the_command_scores_a_tagger_on_spans(run, tmp_path):
    gold = save(
        tmp_path / "gold.jsonl", {"text": "他的父親張志明。", "entities": [{"start": 4, "end": 7, "type": "PER"}]}
    )
    status, out, _ = run(gold, "--fast", "--model", BUNDLED / "tagger")
    assert (status, out.splitlines()[1].split()) == (0, ["1.000", "1.000", "1.000", "1", "PER"])


def test_the_command_scores_relations_that_the_model_knows(run, tmp_path):
    status, out, _ = run(save(tmp_path / "kin.jsonl", SPANS), "--json")
    assert (status, json.loads(out)["scores"]["relation parent"]["right"]) == (0, 1)
    status, out, err = run(save(tmp_path / "other.jsonl", SPANS | {"relations": SPANS["relations"][1:]}))
    assert (status, "relation" in out, "not scored" in err) == (0, False, True)


@pytest.mark.parametrize(
    ("records", "options", "problem"),
    [
        ([labels("甲"), labels("甲", "甲 son 乙")], [], "line 2"),
        ([labels("甲乙", "甲 friend 乙")], [], "'friend' is not a relation"),
        ([labels("甲")], ["--model", "no-such-folder"], "not a model"),
        ([labels("甲")], ["--classic", "--fast"], "uses no tagger"),
    ],
)
def test_the_command_names_what_is_wrong(run, tmp_path, records, options, problem):
    status, out, err = run(save(tmp_path / "gold.jsonl", *records), *options)
    assert (status, out) == (2, "")
    assert problem in err
