"""Cut a file of many lives into biographies, by weighing how each paragraph opens and whom it speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bioner.fold import fold
from bioner.read.openings import REACH, given_name, read_opening

# What each sign adds to the odds that a paragraph starts a new life. Those of the first block are in openings.py.
_WEIGHTS = {
    "surname": 1, "foreign": 2, "bare": 0, "phrase": -1, "word": -2, "heading": 2,
    "brackets": 2, "years": 2, "alias": 2, "native": 3, "birth": 2, "calling": 1, "descent": 2, "parents": 1,
    "title": 4, "taboo": 5, "burial": 3, "notice": 3, "woman": 1, "relative": -4,

    "recurs": 1,  # the paragraph goes on about the person whom it names
    "known": -1,  # the life so far has named that person
    "kinsman": -1,  # who has the subject's surname
    "same": -9,  # or is the subject
    "speaks": -4,  # the paragraph names the subject
    "resumes": -2,  # or the next ones do
    "early": -9,  # the life so far is only a title
    "listed": -2,  # after a colon, or with no sentence in it
}  # fmt: skip
_CUT = 3  # the weight at which a volume is cut
_DOUBT, _PROOF = 4, 3  # a text is a volume if its cuts together weigh this much more than doubtful ones
_LAYOUT = 3  # for standing, or not, as this volume's lives do: after a blank line, or under a heading
_BEHIND, _AHEAD = 5000, 600
_SECTION = re.compile(r"第.{1,4}[章节篇卷编]|卷.{1,4}$|.{0,8}(?:篇|列传.{0,4}|人物志?)$|[-=*_#~]{3}")  # 第二章　政治
_NAMELESS = ("word", "phrase", "woman", "title", "taboo", "notice", "relative")
_MORE_THAN_A_NAME = re.compile("[妻妾妇讳名谱]|^.女|氏.|皇后|宗室|^[一二三四五六七八九十廿]+世")  # 義妾張氏, 孟子名軻


class Life(NamedTuple):
    """Where a biography lies in its volume, and whose it is if its opening says."""

    start: int
    end: int
    subject: str | None


class _Paragraph(NamedTuple):
    start: int
    end: int
    name: str
    signs: frozenset[str]


def cut_volume(text: str) -> list[Life]:
    """The lives of a text, in order; together they hold all of it but the white space between them."""
    whole = [Life(0, len(text), None)]
    if "\n" not in text:
        return whole
    key = fold(text)
    paragraphs = [
        _Paragraph(*line.span(), *read_opening(text[line.start() : line.start() + REACH]))
        for line in re.finditer(r"\S(?:.*\S)?", text)
    ]
    cuts = _cuts(key, paragraphs, set())
    if not _is_volume(key, paragraphs, cuts):
        return whole
    if marked := _layout(text, paragraphs, cuts):
        cuts = _cuts(key, paragraphs, marked)
    starts = {0: _subject(next((p for p in paragraphs[: min(4, *cuts, 4)] if _weigh(p.signs) >= _CUT), None))}
    for before, index in pairwise([0, *cuts]):
        starts[_top(key, paragraphs, index, before)] = _subject(paragraphs[index])
    return [
        Life(paragraphs[first].start, paragraphs[after - 1].end, starts[first])
        for first, after in pairwise([*starts, len(paragraphs)])
    ]


def _weigh(signs: Iterator[str] | frozenset[str]) -> int:
    return sum(_WEIGHTS[sign] for sign in signs)


def _cuts(key: str, paragraphs: Sequence[_Paragraph], marked: set[int]) -> dict[int, int]:
    """The index and weight of each paragraph that starts a life, but for the first."""
    cuts = {}
    start, subject = 0, ""
    for index, paragraph in enumerate(paragraphs):
        weight = _weigh(paragraph.signs) + (0 if not marked else _LAYOUT if index in marked else -_LAYOUT)
        early = paragraph.start - start < 80 and "。" not in key[start : paragraph.start]
        if weight + _WEIGHTS["recurs"] >= _CUT and not early:
            weight += _weigh(_context(key, paragraph, start, subject))
            if weight >= _CUT:
                cuts[index], start, subject, early = weight, paragraph.start, "", True
        if early and (not subject or _weigh(paragraph.signs) >= _CUT):
            subject = _called(key, paragraph) or subject
    return cuts


def _called(key: str, paragraph: _Paragraph) -> str:
    """The folded name of whom a paragraph introduces, or ""."""
    if not paragraph.signs.isdisjoint(("title", "taboo", "burial")):
        return given_name(key[paragraph.start : paragraph.end])
    return fold(paragraph.name) if _weigh(paragraph.signs) >= 0 else ""


def _short(name: str) -> str:
    """What a text calls someone once they are introduced: 文德 for 林文德, 陶德 for 約翰·陶德."""
    return name.rpartition("·")[2] if "·" in name else name[-2:]


def _context(key: str, paragraph: _Paragraph, start: int, subject: str) -> Iterator[str]:
    """The signs that come from the life so far, which began at `start`, and from what follows."""
    name = fold(paragraph.name)
    before = key[max(start, paragraph.start - _BEHIND) : paragraph.start]
    ahead = key[paragraph.start + len(name) : paragraph.start + _AHEAD]
    if before.rstrip().endswith("：") or "。" not in ahead:
        yield "listed"
    if name and subject and (name in subject or name.endswith(_short(subject)) or name.startswith(subject)):
        yield "same"
        return
    if name and _short(name) in ahead:
        yield "recurs"
    if name and (name in before or (len(name) == 3 and name[1:] in before)):
        yield "known"
    if name and name[0] == subject[:1]:
        yield "kinsman"
    if len(subject) > 1 and _short(subject) in key[paragraph.start : paragraph.end]:
        yield "speaks"
    elif len(subject) > 1 and _short(subject) in key[paragraph.end : paragraph.end + _AHEAD]:
        yield "resumes"


def _is_volume(key: str, paragraphs: Sequence[_Paragraph], cuts: dict[int, int]) -> bool:
    """One doubtful cut is more likely a life with an appendix, and one cut after a foreword is one life."""
    if len(cuts) == 1 and all(_weigh(paragraph.signs) < _CUT - 1 for paragraph in paragraphs[: min(cuts)]):
        return False
    subject = _short(next(filter(None, (_called(key, paragraph) for paragraph in paragraphs[:2])), ""))
    pieces = pairwise([*(paragraphs[index].start for index in cuts), len(key)])
    if len(subject) > 1 and 2 * sum(key.count(subject, start, end) > 1 for start, end in pieces) > len(cuts):
        return False  # the first life runs through the rest
    spaced = {index for index in cuts if key.count("\n", paragraphs[index - 1].end, paragraphs[index].start) > 1}
    return sum(max(weight + (index in spaced) - _DOUBT, 0) for index, weight in cuts.items()) >= _PROOF


def _layout(text: str, paragraphs: Sequence[_Paragraph], cuts: dict[int, int]) -> set[int]:
    """The paragraphs set off by extra blank lines, or else headed by a name, if that is how the lives are set off."""
    gaps = [text.count("\n", before.end, after.start) for before, after in pairwise(paragraphs)]
    narrowest = min(gaps)
    spaced = {index for index, gap in enumerate(gaps, 1) if gap > narrowest}
    headed = {index for index, p in enumerate(paragraphs) if "heading" in p.signs}
    for marked in (spaced, headed):
        agreeing = len(marked & cuts.keys())
        if agreeing >= max(2, 0.75 * len(cuts), 0.5 * len(marked)):
            return marked
    return set()


def _top(key: str, paragraphs: Sequence[_Paragraph], index: int, previous: int) -> int:
    """Where a life really starts: at the chapter headings, or a title with its name, just above its opening."""
    name = fold(paragraphs[index].name)
    while index - 1 > previous:
        line = key[paragraphs[index - 1].start : paragraphs[index - 1].end]
        if len(line) > 40 or re.search("[，。：]", line) or not (_SECTION.match(line) or (name and name in line)):
            break
        index -= 1
    return index


def _subject(paragraph: _Paragraph | None) -> str | None:
    """The name that leads an opening, unless it may be a husband's (賀邦達妻陸) or part of a title."""
    if paragraph is None or not paragraph.signs.isdisjoint(_NAMELESS) or _MORE_THAN_A_NAME.search(fold(paragraph.name)):
        return None
    return paragraph.name or None
