from __future__ import annotations

import gc
import json
import os
import subprocess
import sys
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bioner.errors import InputError
from bioner.labelled import plain_name, read_records
from bioner.link import Appearance, Linking, link, namesakes
from bioner.relations import RELATIONS
from bioner.types import Alias, Biography, Mention, Person, Tie

FAMILIES = Path(__file__).parents[1] / "benchmarks" / "data" / "families.jsonl"
RARE, COMMON = "駱鶴騫", "陳志明"
A, B, C = ("a", 0), ("b", 0), ("c", 0)


def life(name: str, text: str = "", *, kin: Sequence[tuple[str, str]] = (), knew: Sequence[str] = (), **facts: Any):
    """A biography of `name`; a fact that is no field of Person is an alias of that kind."""
    aliases = tuple(Alias(facts.pop(kind), kind) for kind in ("courtesy", "art", "original") if kind in facts)
    subject = Person(name, aliases=aliases, **facts)
    ties = tuple(Tie(subject, relation, Person(relative)) for relation, relative in kin)
    return Biography(text, (subject, *(tie.relative for tie in ties), *map(Person, knew)), ties, subject)


def linked(*lives: Biography, **decisions: Any) -> Linking:
    return link((replace(one, id=letter) for letter, one in zip("abcdefgh", lives, strict=False)), **decisions)


def one(linking: Linking, *appearances: Appearance) -> bool:
    return len({linking.id_of(*appearance) for appearance in appearances}) == 1


def families() -> list[tuple[dict[str, Any], Biography]]:
    found = []
    for record in (record for record in read_records(FAMILIES) if record["split"] == "dev"):
        people = {
            entry["name"]: Person(
                plain_name(entry),
                aliases=tuple(Alias(*alias) for alias in entry.get("aliases", ())),
                **{fact: entry.get(fact) for fact in ("sex", "born", "died", "native_place")},
            )
            for entry in record["people"]
        }
        ties = tuple(Tie(people[a], relation, people[b]) for a, relation, b in record["kin"])
        found.append(
            (record, Biography(record["text"], (*people.values(),), ties, people[record["subject"]], record["id"]))
        )
    return found


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (life(RARE), life("骆鹤骞"), "same rare name"),
        (life("兒玉靜齋"), life("児玉静斎"), "same rare name"),
        (life("約翰·陶德"), life("约翰‧陶德"), "same rare name"),
        (life("釋曇曜嶷"), life("曇曜嶷法師"), "same rare name"),
        (life("駱水", art="鶴騫"), life(RARE), f"駱水 is {RARE}"),
        (life("顏水", original=RARE), life(RARE), f"顏水 is {RARE}"),
        (life("游駱鶴騫"), life(RARE), f"游駱鶴騫 is {RARE}"),
        (life("駱氏匏", kin=[("father", RARE)]), life("駱匏", kin=[("father", RARE)]), f"same father {RARE}"),
        (life(COMMON, born=1901, died=1975), life(COMMON, born=1902, died=1975), "both died in 1975"),
        (life(COMMON, courtesy="子昭"), life(COMMON, courtesy="子昭"), "both called 子昭"),
        (
            life(COMMON, born=1901, native_place="臺北市士林區"),
            life(COMMON, born=1901, native_place="士林"),
            "from 士林",
        ),
        (life(COMMON, kin=[("wife", "林淑芬")]), life(COMMON, kin=[("wife", "林淑芬")]), "same wife 林淑芬"),
        (
            life("黃金水", knew=[RARE, "兒玉靜齋", "顏雲岫"]),
            life("黃金水", knew=[RARE, "児玉静斎", "顏雲岫"]),
            "both texts name",
        ),
        (life("駱水", art="鶴騫", born=1866), life("駱逸仙", art="鶴騫", born=1866), "both born in 1866"),
    ],
)
def test_joins_say_why(first: Biography, second: Biography, reason: str) -> None:
    linking = linked(first, second)
    (join,) = (pair for pair in linking.joins if {pair.first, pair.second} == {A, B})
    assert one(linking, A, B)
    assert reason in join.reason
    assert 0.5 <= join.score <= 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (life(RARE, sex="male"), life(RARE, sex="female")),
        (life(RARE, born=1901), life(RARE, born=1904)),
        (life(RARE, died=1901), life(RARE, died=1930)),
        (life(RARE, born=1950), life(RARE, died=1940)),
        (life(RARE, born=1700), life(RARE, died=1940)),
        (life(RARE, native_place="臺北士林"), life(RARE, native_place="臺北大稻埕")),
        (life(RARE, courtesy="子昭"), life(RARE, courtesy="伯修")),
        (life(RARE, kin=[("father", "駱水")]), life(RARE, kin=[("father", "駱金生")])),
        (life(RARE, kin=[("mother", "陳氏")]), life(RARE, kin=[("mother", "黃月娥")])),
        (life(RARE, "乾隆十六年進士。"), life(RARE, "民國50年創辦玻璃廠。")),
        (life("駱水", courtesy="鶴騫"), life("駱火", courtesy="鶴騫")),
        (life("太宗"), life("太宗")),
        (life("鶴"), life("鶴")),
        (life("陳氏", born=1901, died=1975), life("陳氏", born=1901, died=1975)),
        (life("陳氏", kin=[("father", RARE)]), life("陳氏", kin=[("father", RARE)])),
    ],
)
def test_a_shared_name_is_not_enough(first: Biography, second: Biography) -> None:
    assert not one(linked(first, second), A, B)


def test_a_common_name_alone_is_doubtful() -> None:
    linking = linked(life(COMMON, "1950年生。"), life(COMMON, "1960年入學。"))
    (doubt,) = linking.doubtful
    assert not linking.joins
    assert {doubt.first, doubt.second} == {A, B}
    assert doubt.score < 0.5


@pytest.mark.parametrize("name", ["張雅玲", "郭清泉", "僧辯"])
def test_a_usual_given_name_or_a_bare_one_is_not_rare(name: str) -> None:
    assert not one(linked(life(name), life(name)), A, B)


def test_strong_evidence_outweighs_a_place_but_not_a_year() -> None:
    first = life(RARE, born=1901, native_place="艋舺", courtesy="子昭", kin=[("father", "駱金生")])
    renamed = linked(first, life(RARE, born=1901, native_place="萬華", courtesy="子昭"))
    assert "but different native places" in renamed.joins[0].reason
    misdated = linked(first, life(RARE, born=1910, courtesy="子昭", kin=[("father", "駱金生")]))
    assert not one(misdated, A, B)
    assert any("life years" in doubt.reason for doubt in misdated.doubtful)


def test_a_relative_is_dated_by_the_subject() -> None:
    assert not one(linked(life(RARE, born=1900), life("駱水", born=1905, kin=[("father", RARE)])), A, ("b", 1))
    assert one(linked(life(RARE, born=1870), life("駱水", born=1905, kin=[("father", RARE)])), A, ("b", 1))


def test_an_ancestor_is_not_dated_by_the_text() -> None:
    assert one(
        linked(life(RARE, "乾隆十六年進士。"), life("駱水", "1950年生。", kin=[("ancestor", RARE)])), A, ("b", 1)
    )


@pytest.mark.parametrize("facts", [({"born": 1801}, {"born": 1901}), ({"text": "1701年"}, {"text": "1901年"})])
def test_one_who_fits_two_namesakes_joins_neither(facts: tuple[dict[str, Any], dict[str, Any]]) -> None:
    linking = linked(life(RARE, **facts[0]), life(RARE, **facts[1]), life(RARE))
    assert len(linking.identities) == 3
    assert any(C in (doubt.first, doubt.second) for doubt in linking.doubtful)


def naming(name: str, text: str) -> Biography:
    """A text that names someone in passing."""
    start = text.index(name)
    return Biography(text, (Person(name, (Mention(start, start + len(name), name),)),))


def among_others(*lives: Biography) -> Linking:
    """Link the lives in an archive large enough to show what is unusual."""
    others = (replace(life(chr(0x4E00 + n), f"{1000 + n}年"), id=str(n)) for n in range(400))
    return link([*others, *(replace(one, id=letter) for letter, one in zip("abc", lives, strict=False))])


@pytest.mark.parametrize(
    ("name", "first", "second", "joined"),
    [
        ("玄宗", "開元二十年，玄宗召見。", "天寶中，玄宗賜紫。", True),
        ("高宗", "永徽三年，高宗召見。", "紹興二年，高宗賜紫。", False),
        ("高宗", "高宗召見。", "高宗賜紫。", False),
        ("文帝", "天嘉三年，文帝召見。", "開皇二年，文帝賜紫。", False),
        ("湛堂", "1100年，謁湛堂。", "1105年，湛堂卒。", False),
        ("湛堂", "1700年，謁寶峰湛堂。", "1705年，寶峰湛堂卒。", True),
    ],
)
def test_titles_and_bare_names_need_a_time_or_a_wording(name: str, first: str, second: str, joined: bool) -> None:
    assert one(among_others(naming(name, first), naming(name, second)), A, B) == joined


def test_someone_whom_many_texts_cite_is_not_dated_by_them() -> None:
    citing = [naming(RARE, f"{year}年，讀{RARE}詩。") for year in range(800, 2000, 200)]
    assert len(linked(*citing).identities) == 1
    assert len(linked(*citing[:2]).identities) == 2
    assert not one(linked(life(RARE, "1000年"), life(RARE, "1400年"), *citing), A, B)
    assert not one(linked(life(RARE, native_place="士林"), life(RARE, native_place="鹿港"), *citing), A, B)


def test_wives_of_different_men_stay_apart() -> None:
    assert not one(linked(life("顏水", kin=[("wife", RARE)]), life("游火", kin=[("wife", RARE)])), ("a", 1), ("b", 1))


def test_a_nameless_woman_joins_through_her_husband() -> None:
    son = life("駱水", kin=[("father", RARE), ("mother", "陳氏")])
    linking = linked(life(RARE, sex="male", kin=[("wife", "陳氏")]), son, life("顏雲岫", kin=[("wife", "陳氏")]))
    assert one(linking, ("a", 1), ("b", 2))
    assert not one(linking, ("a", 1), ("c", 1))
    assert f"same husband {RARE}" in [join.reason for join in linking.joins]


def test_the_wives_of_namesakes_stay_apart() -> None:
    linking = linked(life(COMMON, kin=[("wife", "林氏")]), life(COMMON, kin=[("wife", "林氏")]))
    assert len(linking.identities) == 4


def test_two_wives_of_one_surname() -> None:
    def husband(*codes: str) -> Biography:
        plain = life(RARE, kin=[("wife", "陳氏")] * len(codes))
        return replace(
            plain, kinship=tuple(replace(t, code=code) for t, code in zip(plain.kinship, codes, strict=True))
        )

    assert [len(i.appearances) for i in linked(husband("W1", "W2"), husband("W")).identities] == [2, 1, 1, 1]
    assert one(linked(husband("W1", "W2"), husband("W2")), ("a", 2), ("b", 1))


def test_copies_of_a_text_hold_the_same_people() -> None:
    text = "陳志明，少年時在碼頭做工，後來自己開了一家雜貨店，為人熱心，街坊有事都來找他商量。"
    linking = linked(life(COMMON, text), life("陈志明", text.replace("陳", "陈")), life(COMMON, text + "又。"))
    assert [join.reason for join in linking.joins] == ["copies of one text"]
    assert not one(linked(life(COMMON, text), life(COMMON, text), different=[(A, B)]), A, B)


def test_an_identity_gathers_its_facts_and_is_anchored_in_its_own_life() -> None:
    linking = linked(life("駱水", kin=[("father", RARE)]), life("駱元", art="鶴騫", born=1870, native_place="士林"))
    (father,) = (identity for identity in linking.identities if len(identity.appearances) == 2)
    assert (father.name, father.sex, father.born, father.native_place) == ("駱元", "male", 1870, "士林")
    assert father.aliases == (Alias("鶴騫", "art"), Alias(RARE, "other"))
    assert father.appearances == (B, ("a", 1))


def test_a_retired_id_leads_to_the_person() -> None:
    son = life("駱水", kin=[("father", RARE)])
    before, after = linked(son), linked(son, life(RARE))
    assert after.retired == {before.id_of("a", 1): after.id_of("b", 0)}
    assert after.id_of(*A) == before.id_of(*A)


def test_an_id_survives_a_newly_found_person() -> None:
    assert linked(life("駱水", knew=[RARE])).id_of("a", 1) == linked(life("駱水", knew=[COMMON, RARE])).id_of("a", 2)


def test_decisions_win() -> None:
    assert one(linked(life(RARE, born=1801), life("陳氏", born=1901), same=[(A, B)]), A, B)
    parted = linked(life(RARE), life(RARE), life(RARE), different=[(B, A)])
    assert not one(parted, A, B)
    assert len(parted.identities) == 2
    assert not parted.doubtful


def test_contradictory_decisions_are_listed() -> None:
    linking = linked(life("甲"), life("乙"), life("丙"), same=[(A, B), (B, C)], different=[(A, C)])
    assert not one(linking, A, C)
    assert ["contradict" in doubt.reason for doubt in linking.doubtful] == [True]


def test_bad_input_is_named() -> None:
    with pytest.raises(InputError, match="no id"):
        link([life(RARE)])
    with pytest.raises(InputError, match="Two biographies have the id 'a'"):
        link([replace(life(RARE), id="a")] * 2)
    with pytest.raises(InputError, match=r"\('a', 5\)"):
        linked(life(RARE), same=[(A, ("a", 5))])
    with pytest.raises(TypeError, match="not Person"):
        link(life(RARE))
    assert link([]).identities == ()


def test_texts_are_not_kept() -> None:
    class Text(str):
        pass

    texts: list[weakref.ref[Text]] = []

    def stream() -> Iterator[Biography]:
        for number in range(5):
            gc.collect()
            assert sum(text() is not None for text in texts) <= 1
            texts.append(weakref.ref(text := Text("1901年生。")))
            yield replace(life(RARE, text), id=str(number))

    assert len(link(stream()).identities) == 1


def test_comparisons_grow_linearly(monkeypatch: pytest.MonkeyPatch) -> None:
    calls, support = count(), namesakes.support
    monkeypatch.setattr(namesakes, "support", lambda *args: (next(calls), support(*args))[1])
    lives = (
        life(COMMON, born=1500 + 4 * (n % 100), died=1560 + 4 * (n % 100), kin=[("wife", "林氏")]) for n in range(1000)
    )
    linking = link(replace(biography, id=str(number)) for number, biography in enumerate(lives))
    assert len(linking.identities) == 200
    assert next(calls) < 10 * 2000


def test_related_families_with_namesakes() -> None:
    records, biographies = zip(*families(), strict=True)
    linking = link(biographies)
    people = [(entry["key"], linking.id_of(r["id"], i)) for r in records for i, entry in enumerate(r["people"])]
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(people, 2)]
    right = pairs.count((True, True))
    assert right / (right + pairs.count((False, True))) >= 0.97
    assert right / (right + pairs.count((True, False))) >= 0.9


def test_hash_seeds_do_not_matter() -> None:
    script = (
        "import json, sys; from bioner.link import link; from bioner.types import Biography;"
        "found = link(map(Biography.from_dict, json.load(sys.stdin)));"
        "print(ascii((found.identities, found.joins, found.doubtful, found.retired)))"
    )
    data = json.dumps([biography.to_dict() for _, biography in families()]).encode()
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], input=data, env=os.environ | {"PYTHONHASHSEED": hashed})
        for hashed in "12"
    )
    assert first == second


NAMES = st.sampled_from([RARE, COMMON, "駱水", "顏雲岫", "陳氏", "鶴騫", "鶴", "", "\ud800"])
YEARS = st.sampled_from([None, None, 1800, 1801, 1802, 1900])
PEOPLE = st.builds(
    Person,
    NAMES,
    aliases=st.lists(st.builds(Alias, NAMES, st.sampled_from(["courtesy", "art"])), max_size=1).map(tuple),
    sex=st.sampled_from([None, None, "male", "female"]),
    born=YEARS,
    native_place=st.sampled_from([None, None, "士林", "鹿港"]),
)


@st.composite
def archives(draw: st.DrawFn) -> list[Biography]:
    found = []
    for number in range(draw(st.integers(2, 7))):
        people = draw(st.lists(PEOPLE, min_size=1, max_size=4))
        member = st.sampled_from(people)
        ties = draw(st.lists(st.builds(Tie, member, st.sampled_from(sorted(RELATIONS)), member), max_size=3))
        text = draw(st.sampled_from(["", "1820年", "1950年", "\udc00" * 50]))
        found.append(Biography(text, tuple(people), tuple(ties), draw(st.none() | member), str(number)))
    return found + [replace(copy, id=f"{copy.id} again") for copy in found[: draw(st.integers(0, 2))]]


@seed(4)
@settings(max_examples=150, deadline=None, database=None)
@given(archives(), st.data())
def test_any_archive_is_partitioned_without_conflict_in_any_order(lives: list[Biography], data: st.DataObject) -> None:
    people = {(str(b.id), index): person for b in lives for index, person in enumerate(b)}
    different = data.draw(st.lists(st.sampled_from(list(combinations(people, 2))), max_size=3))
    linking = link(lives, different=different)

    assert linking == link(data.draw(st.permutations(lives)), different=[pair[::-1] for pair in different[::-1]])
    assert sorted(at for identity in linking.identities for at in identity.appearances) == sorted(people)
    assert len(linking.joins) == len(linking.retired) == len(people) - len(linking.identities)
    assert all(one(linking, join.first, join.second) and join.reason for join in linking.joins)
    assert not any(one(linking, *pair) for pair in different + [(d.first, d.second) for d in linking.doubtful])
    for identity in linking.identities:
        assert {linking.id_of(*at) for at in identity.appearances} == {identity.id}
        for first, second in combinations(identity.appearances, 2):
            a, b = people[first], people[second]
            assert first[0] != second[0]
            assert {a.sex, b.sex} != {"male", "female"}
            assert a.born is None or b.born is None or abs(a.born - b.born) <= 1
