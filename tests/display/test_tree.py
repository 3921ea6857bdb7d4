from itertools import combinations, pairwise
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from bioner.display.layout import BOX_HEIGHT
from bioner.display.tree import MAX_FAMILY, trees
from bioner.display.wording import labels_in
from bioner.relations import RELATIONS
from bioner.types import Biography, Person, Tie


class Drawn(NamedTuple):
    x: float
    y: float
    half: float
    caption: str


def drawn(picture):
    """The boxes by name, and each line's class and corners by tie."""
    svg, boxes, lines = etree.fromstring(picture), {}, {}
    for box in svg.xpath("g[rect]"):
        x, y = map(float, box.get("transform").removeprefix("translate(").removesuffix(")").split())
        boxes[box[1].text] = Drawn(x, y, float(box[0].get("width")) / 2, box[2].text)
    for line in svg.xpath("g/g"):
        corners = [tuple(map(float, corner.split(","))) for corner in line[1].get("points").split()]
        lines[int(line.get("data-tie"))] = line.get("class").removeprefix("line "), corners
    return boxes, lines


def only_tree(biography, language="zh"):
    (picture,) = trees(biography, labels_in(language))
    return drawn(picture)


def rows(boxes):
    levels = sorted({box.y for box in boxes.values()})
    return ["".join(sorted((name for name in boxes if boxes[name].y == y), key=boxes.get)) for y in levels]


@pytest.mark.parametrize(
    ("names", "ties", "expected"),
    [
        ("我 母 父", ["我 mother 母", "我 father 父"], ["父母", "我"]),
        ("我 父", ["父 son 我"], ["父", "我"]),
        ("我 夫", ["夫 wife 我"], ["夫我"]),
        ("我 元 繼 側", ["我 wife 元", "我 wife 繼", "我 wife 側 C"], ["元我繼側"]),
        ("我 弟 兄 父", ["我 brother 弟 B-", "我 brother 兄 B+", "我 father 父"], ["父", "兄我弟"]),
        ("我 長 次 婿", ["我 son 長", "我 daughter 次", "次 husband 婿"], ["我", "長婿次"]),
        ("我 妻 岳 父", ["我 wife 妻", "岳 daughter 妻", "我 father 父"], ["父岳", "我妻"]),
        ("我 父 伯", ["我 father 父", "我 uncle 伯 FB+"], ["伯父", "我"]),
        ("我 曾 高 始", ["我 ancestor 曾 FFF", "我 ancestor 高 G-4", "我 ancestor 始"], ["始", "高", "曾", "我"]),
        ("我 孫 子", ["我 grandson 孫", "我 son 子"], ["我", "子", "孫"]),
    ],
)
def test_generations_stand_in_rows(life, names, ties, expected):
    assert rows(only_tree(life("", names, *ties))[0]) == expected


def test_children_hang_from_the_parents_that_the_text_gives(life):
    boxes, lines = only_tree(life("", "我 父 母 妻 子", "我 father 父", "我 mother 母", "我 wife 妻", "我 son 子"))
    assert boxes["我"].x == (boxes["父"].x + boxes["母"].x) / 2
    assert {x for x, _ in lines[3][1]} == {boxes["我"].x}  # nothing says that the wife is the mother


@pytest.mark.parametrize(
    ("others", "kind", "start"),
    [
        (["我 father 父"], "descent", "父"),
        (["我 uncle 父"], "distant", "我"),
        (["我 father 父", "我 father 養 F°"], "distant", "我"),
    ],
)
def test_a_grandfather_joins_the_father_only_if_there_is_just_one(life, others, kind, start):
    boxes, lines = only_tree(life("", "我 祖 父 養", "我 grandfather 祖 FF", *others))
    assert (lines[0][0], lines[0][1][0][1]) == (kind, boxes[start].y)


def test_adoption_is_not_drawn_as_birth(life):
    boxes, lines = only_tree(life("", "我 養", "我 son 養 S°"))
    assert (lines[0][0], boxes["養"].caption) == ("distant", "養子")


def test_a_caption_says_whose_relative_someone_is(life):
    boxes, _ = only_tree(life("", "我 子 媳", "我 son 子 S1", "子 wife 媳?"), "en")
    assert [box.caption for box in boxes.values()] == ["subject", "eldest son", "子's wife ?"]


def test_each_family_has_a_tree_and_the_subjects_comes_first(life):
    biography = life("", "我 友 甲 乙 子 親", "甲 brother 乙", "我 son 子", "我 relative 親")
    assert [set(drawn(tree)[0]) for tree in trees(biography, labels_in("en"))] == [{"我", "子"}, {"甲", "乙"}]


@pytest.mark.parametrize(("size", "tag"), [(MAX_FAMILY, "svg"), (MAX_FAMILY + 1, "p"), (20_000, "p")])
def test_a_family_past_the_limit_is_named_and_not_drawn(size, tag):
    people = tuple(Person(str(number)) for number in range(size))
    biography = Biography("", people, tuple(Tie(one, "brother", other) for one, other in pairwise(people)))
    assert [etree.fromstring(picture).tag for picture in trees(biography, labels_in("en"))] == [tag]


@st.composite
def tangles(draw):
    """Any ties at all: contradictory, circular, repeated, and with codes that do not fit."""
    sexes = draw(st.lists(st.sampled_from(["male", "female", None]), min_size=2, max_size=10))
    people = tuple(Person("名" * (number % 4) + str(number), sex=sex) for number, sex in enumerate(sexes))
    relations = st.sampled_from(["father", "mother", "son", "wife", "brother"]) | st.sampled_from(list(RELATIONS))
    codes = st.sampled_from([None, "FF", "FFF", "FB+", "MF", "W", "DH", "F°", "B½", "G-7", "G+n", "K", "F-", "<"])
    ties = st.builds(Tie, st.sampled_from(people), relations, st.sampled_from(people), codes)
    return Biography("", people, tuple(draw(st.lists(ties, max_size=16))), draw(st.sampled_from([None, *people])))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(tangles())
def test_boxes_never_overlap_and_lines_never_cross_them(biography):
    for picture in trees(biography, labels_in("zh")):
        boxes, lines = drawn(picture)
        _, _, width, height = map(float, etree.fromstring(picture).get("viewBox").split())
        for one, other in combinations(boxes.values(), 2):
            assert abs(one.y - other.y) > BOX_HEIGHT or abs(one.x - other.x) > one.half + other.half
        for box in boxes.values():
            assert box.half <= box.x <= width - box.half and 0 <= box.y <= height - BOX_HEIGHT
        for _, corners in lines.values():
            for x, y in (corners[0], corners[-1]):
                assert any(abs(x - box.x) <= box.half + 1 and 0 <= y - box.y <= BOX_HEIGHT for box in boxes.values())
            for start, end in pairwise(corners):
                (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
                assert left == right or top == bottom
                assert left >= 0 and right <= width and top >= 0 and bottom <= height
                for box in boxes.values():
                    beside = right <= box.x - box.half + 1 or left >= box.x + box.half - 1
                    assert beside or bottom <= box.y or top >= box.y + BOX_HEIGHT
