"""What holds for every text."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from opencc import OpenCC

from bioner import Biography, Extractor, Span
from bioner.fold import fold
from bioner.relations import RELATIONS

NAMES = "莊鶴鳴 鶴鳴 維楨 范阿柑 陳氏 陳 歐陽振聲 亨利·麥克雷 長谷川謹介 王𤩽 Henry"
WORDS = "父 母 子 女 妻 兄 孫 長 次 養 其 之 的 為 是 與 娶 適 結婚 育有 2 三 人"
WORDS += " 曰 諱 字 號 本名 姓 氏 公 生於 卒 光緒 民國 元年 1901"
PIECES = [*NAMES.split(), *WORDS.split(), *"，，。。、：；（）「」-· \n\r@_\x00\ud800"]

any_text = st.text(st.characters(exclude_categories=()), max_size=60)
lifelike = st.lists(st.sampled_from(PIECES), min_size=3, max_size=40).map("".join)


def check(biography, text):
    assert biography.text == text
    assert biography.subject is None or any(person is biography.subject for person in biography)
    firsts = [person.mentions[0].start for person in biography]
    assert firsts == sorted(firsts)
    places = [place for person in biography for m in person.mentions for place in range(m.start, m.end)]
    assert len(places) == len(set(places)), "mentions overlap"
    for person in biography:
        assert person.name.strip()
        assert 0 <= person.confidence <= 1
        assert list(person.mentions) == sorted(person.mentions)
        assert all(m.text and text[m.start : m.end] == m.text for m in person.mentions)
        assert all(alias.text in text for alias in person.aliases)
        assert (person.native_place or "") in text
        assert None in (person.born, person.died) or person.born <= person.died
    assert all(text[each.start : each.end] == each.text for each in biography.dropped)
    for person, relative, tie in biography.numbered_kinship():
        assert person != relative
        assert tie.evidence
        assert text[tie.start : tie.end] == tie.evidence
        assert 0 <= tie.confidence <= 1
        assert RELATIONS[tie.relation].sex in (None, tie.relative.sex)
    assert json.dumps(biography.to_dict(), allow_nan=False)
    assert Biography.from_dict(biography.to_dict()) == biography
    assert pickle.loads(pickle.dumps(biography)).to_dict() == biography.to_dict()


@pytest.fixture(scope="module", params=["default", "classic", "listed"])
def extractor(request, default_extractor, classic_extractor):
    if request.param == "listed":
        return Extractor(recognizers=[], names=NAMES.split())
    return default_extractor if request.param == "default" else classic_extractor


@settings(max_examples=200)
@given(text=any_text | lifelike)
@example(text="陳氏生")
@example(text="長谷川謹介又號又作王𤩽")
def test_any_text_gives_a_sound_result(extractor, text):
    check(extractor(text), text)


@settings(max_examples=200)
@given(lifelike, st.lists(st.tuples(st.integers(0, 60), st.integers(1, 5), st.floats(0, 1)), max_size=12))
def test_any_spans_from_a_recogniser_give_a_sound_result(text, places):
    spans = [Span(at, at + length, confidence=chance) for at, length, chance in places if at + length <= len(text)]
    check(Extractor(recognizers=[lambda _: spans])(text), text)


def test_the_samples_give_sound_results(extractor, sample_texts):
    for text in sample_texts:
        check(extractor(text), text)


def test_a_result_does_not_depend_on_its_batch(default_extractor, sample_texts):
    alone = [default_extractor(text) for text in sample_texts]
    assert list(default_extractor.pipe(sample_texts)) == alone
    assert list(default_extractor.pipe(["", *sample_texts[::-1] * 3]))[-len(alone) :] == alone[::-1]


def test_threads_share_an_extractor(default_extractor, sample_texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Extractor(), sample_texts * 4)) == list(default_extractor.pipe(sample_texts)) * 4


@pytest.mark.parametrize("seed", ["1", "2"])
def test_hash_seeds_and_locales_change_nothing(default_extractor, sample_texts, seed):
    code = "import bioner, json; print(json.dumps([bioner.extract_people(t).to_dict() for t in json.loads(input())]))"
    environment = os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(sample_texts).encode(), env=environment
    )
    assert json.loads(printed) == [biography.to_dict() for biography in default_extractor.pipe(sample_texts)]


@pytest.mark.parametrize("conversion", ["t2s", "s2t", "s2tw"])
def test_the_other_script_gives_the_same_people_and_ties(default_extractor, sample_texts, conversion):
    def outline(text):
        biography = default_extractor(text)
        people = [(fold(p.name), [(m.start, m.end) for m in p.mentions], p.sex, p.born, p.died) for p in biography]
        return people, [(person, relative, tie.code) for person, relative, tie in biography.numbered_kinship()]

    convert = OpenCC(conversion).convert
    assert [outline(convert(text)) for text in sample_texts] == [outline(text) for text in sample_texts]


def test_a_higher_least_confidence_only_leaves_out(default_extractor, sample_texts):
    def places(biography):
        return {mention for person in biography for mention in person.mentions}

    for usual, strict in zip(
        *(each.pipe(sample_texts) for each in (default_extractor, Extractor(min_confidence=0.9))), strict=True
    ):
        assert places(strict) <= places(usual)
        assert all(item.confidence >= 0.9 for item in (*strict, *strict.kinship))
