"""The front door: `extract_people`, `Extractor` and their results."""

import dataclasses
import json
import subprocess
import sys
from itertools import cycle, islice

import pytest

from bioner import Biography, Extractor, InputError, MissingExtraError, extract_people
from bioner.recognize import StanzaRecognizer

LIFE = (
    "林文德（1901-1975），字子明，臺北士林人。父林阿水，母陳氏。曾師事伊能嘉矩。"
    "娶黃月娥，育有2子1女，長子建國、次子建民，女淑芬適張添財。"
)


@pytest.mark.parametrize("fast", [False, True])
def test_a_whole_life_comes_out_exactly(fast):
    biography = Extractor(fast=True)(LIFE) if fast else extract_people(LIFE)
    names = ["林文德", "林阿水", "陳氏", "伊能嘉矩", "黃月娥", "林建國", "林建民", "林淑芬", "張添財"]
    assert [person.name for person in biography] == names
    assert [person.mentions[0].text for person in biography if person.surname_inferred] == ["建國", "建民", "淑芬"]
    assert [(p.name, a.text, a.kind) for p in biography for a in p.aliases] == [("林文德", "子明", "courtesy")]
    subject = biography.subject
    assert subject is biography[0]
    assert (subject.sex, subject.born, subject.died, subject.native_place) == ("male", 1901, 1975, "臺北士林")
    assert [(tie.person.name, tie.relation, tie.relative.name, tie.code) for tie in biography.kinship] == [
        ("林文德", "father", "林阿水", "F"),
        ("林文德", "mother", "陳氏", "M"),
        ("林文德", "wife", "黃月娥", "W"),
        ("林文德", "son", "林建國", "S1"),
        ("林文德", "son", "林建民", "S2"),
        ("林文德", "daughter", "林淑芬", "D"),
        ("林淑芬", "husband", "張添財", "H"),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("總督兒玉源太郎接見英商約翰·陶德。", ["兒玉源太郎", "約翰·陶德"]),
        ("慶桂，字樹齋，滿洲鑲黃旗人。", ["慶桂"]),
        ("張志明，臺北士林人，為人公正，事業達到高峰。", ["張志明"]),
        ("張志明，臺北人。長子士林，次子公正。", ["張志明", "張士林", "張公正"]),
        ("高峰，字仰山，福建人。", ["高峰"]),
        ("王喬峰，鹿港人。喬峰少孤，事母至孝。", ["王喬峰"]),
    ],
)
def test_context_decides_what_is_a_name(text, names):
    assert [person.name for person in extract_people(text)] == names


def test_a_sure_name_settles_its_short_form():
    biography = extract_people("郗楨，字幹臣，歷城人。楨少孤，力學。巡撫薦楨於朝，帝召楨入對。")
    assert [mention.text for mention in biography.subject.mentions].count("楨") == 3


def test_the_shape_of_to_dict(default_extractor):
    data = json.loads(json.dumps(default_extractor(LIFE, id="a.txt").to_dict()))
    assert (data["id"], data["text"], data["subject"]) == ("a.txt", LIFE, 0)
    assert data["people"][0]["mentions"][0] == {"start": 0, "end": 3, "text": "林文德"}
    assert data["people"][0]["aliases"] == [{"text": "子明", "kind": "courtesy"}]
    assert data["people"][1]["born"] is None
    son = {"person": 0, "relation": "son", "relative": 5, "code": "S1", "term": "長子", "source": "grammar"}
    assert data["kinship"][3].items() >= (son | {"start": LIFE.index("長子"), "end": LIFE.index("、次子")}).items()


def test_frames_keep_whole_years_and_their_columns_when_empty():
    full, empty = extract_people(LIFE), extract_people("")
    assert str(full.people_frame()["born"].dtype) == "Int64"
    assert list(full.people_frame()["born"].dropna()) == [1901]
    assert list(full.kinship_frame().loc[0, ["person", "relation", "relative"]]) == ["林文德", "father", "林阿水"]
    assert list(empty.people_frame()) == list(full.people_frame())
    assert list(empty.kinship_frame()) == list(full.kinship_frame())


def test_results_are_immutable():
    biography = extract_people(LIFE)
    for result, field in ((biography, "people"), (biography[0], "name"), (biography.kinship[0], "relation")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, field, None)


@pytest.mark.parametrize("text", ["", " \r\n", "John Smith was born in 1901.", "😀𠀋😀", "\x00", "\udc80", "。，、"])
def test_a_text_without_people(text):
    assert extract_people(text) == Biography(text)


def test_a_very_long_text():
    biography = Extractor(fast=True)("是年風調雨順，五穀豐登。" * 10_000 + LIFE)
    assert (120_000, 120_003) in [(mention.start, mention.end) for person in biography for mention in person.mentions]


def test_names_given_with_one_text_are_not_remembered():
    extractor = Extractor(recognizers=[])
    assert [person.name for person in extractor("土目加已吓畫押。", names=["加已吓"])] == ["加已吓"]
    assert not extractor("土目加已吓畫押。").people


def test_pipe_is_lazy_and_ordered(default_extractor, sample_texts):
    assert [each.text for each in islice(default_extractor.pipe(cycle(sample_texts)), 3)] == sample_texts[:3]


@pytest.mark.parametrize(
    ("call", "error", "advice"),
    [
        (lambda: extract_people(LIFE.encode()), TypeError, "Decode"),
        (lambda: extract_people(None), TypeError, "must be a str, not NoneType"),
        (lambda: extract_people(float("nan")), TypeError, "must be a str, not float"),
        (lambda: extract_people([LIFE]), TypeError, "pipe"),
        (lambda: extract_people(LIFE, subject=0), TypeError, "subject"),
        (lambda: extract_people(LIFE, names="林文德"), TypeError, "list"),
        (lambda: extract_people(LIFE, names=["林文德", float("nan")]), TypeError, "str|string|word|name"),
        (lambda: extract_people("人" * 50_000_000), InputError, "50,000,000.*limit"),
        (lambda: list(Extractor().pipe(LIFE)), TypeError, "many texts"),
        (lambda: Extractor(min_confidence=90), InputError, "between 0 and 1"),
        (lambda: Extractor(model="no-such-folder"), InputError, "no-such-folder"),
    ],
)
def test_misuse_says_what_to_do(call, error, advice):
    with pytest.raises(error, match=advice):
        call()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(MissingExtraError, match=r"pip install.*\[stanza\]") as raised:
        StanzaRecognizer()
    assert raised.value.name == "stanza"


def test_the_main_job_is_silent_and_imports_nothing_heavy():
    code = f"""import sys, bioner
assert len(bioner.extract_people({LIFE!a})) > 1
assert not {{"torch", "pandas", "jieba", "stanza", "transformers"}} & set(sys.modules)"""
    done = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
