"""Cut a file of many lives into biographies, by weighing how each paragraph opens and whom it speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bioner.fold import HAN, fold
from bioner.read.openings import REACH, given_name, read_opening

# What each sign adds to the odds that a paragraph starts a new life. Those of the first block are in openings.py.
_WEIGHTS = {
    "surname": 1, "foreign": 2, "bare": 0, "phrase": 0, "word": -2, "heading": 2,
    "brackets": 2, "years": 2, "alias": 2, "native": 3, "birth": 2, "calling": 1, "descent": 2, "parents": 1,
    "title": 4, "taboo": 5, "burial": 3, "notice": 3, "generation": 3, "woman": 1, "relative": -4,

    "recurs": 1,  # the paragraph goes on about the person whom it names
    "known": -1,  # the life so far has named that person
    "kinsman": -1,  # who has the subject's surname
    "same": -9,  # or is the subject
    "speaks": -4,  # the paragraph names the subject
    "resumes": -2,  # or the next ones do
    "listed": -2,  # after a colon, or with no sentence in it
    "bridegroom": -5,  # 府君諱某, right after a woman's marriage
}  # fmt: skip
_CUT = 3  # the weight at which a volume is cut
_DOUBT, _PROOF = 4, 3  # a text is a volume if its cuts together weigh this much more than doubtful ones
_CLOSED = 5  # for following the verse that ends an epitaph
_LAYOUT = 3  # for standing, or not, as this volume's lives do: after a blank line, or under a heading
_BEHIND, _AHEAD = 5000, 600  # how far around a paragraph names are looked for

# These patterns read folded text.
# 第二章　政治
_SECTION = re.compile(r"第.{1,4}[章节篇卷编]|卷.{1,4}$|.{0,12}(?:篇|列传.{0,4}|人物志?|[族宗家支]谱.{0,8})$|[-=*_]{3}")
_HEADLINE = re.compile(f"[{HAN}「」 ]{{4,20}}")  # 粵劇名伶雪影紅辭世
_KIN = re.compile("[子男女弟兄孙妻父母夫配娶]")
_MARRIES = re.compile(r"[归嫔]于.{1,3}氏。\s*$")  # 遂歸於林氏。
_VERSE = re.compile(r"(?:铭之?|铭.{0,8}[词辞]|系)[曰云][：，。]\s*\S")  # 銘曰：
_NOT_VERSE = re.compile(r"(?![（「])(?=.{50})(?!.{0,30}兮)(?!(?:.{3,4}[，。？！；]){3}|(?:.{7}[，。]){2})")
_NAMELESS = ("word", "phrase", "woman", "title", "taboo", "notice", "relative", "generation")
_MORE_THAN_A_NAME = re.compile("[妻妾妇讳名谱]|^.女|氏.|皇后|宗室")  # 義妾張氏, 孟子名軻


class Life(NamedTuple):
    """Where a biography lies in its volume, and whose it is if its opening says."""

    start: int
    end: int
    subject: str | None


class _Paragraph(NamedTuple):
    start: int
    end: int
    gap: int  # the line breaks before it
    name: str
    signs: frozenset[str]


def cut_volume(text: str) -> list[Life]:
    """The lives of a text, in order; together they hold all of it but the white space between them."""
    whole = [Life(0, len(text), None)]
    if "\n" not in text:
        return whole
    key = fold(text)
    paragraphs = list(_paragraphs(text))
    cuts = _cuts(key, paragraphs, set())
    if not _is_volume(key, paragraphs, cuts):
        return whole
    if marked := _layout(paragraphs, cuts):
        cuts = _cuts(key, paragraphs, marked)
    first = next((p for p in paragraphs[: min([4, *cuts])] if _weigh(p.signs) >= _CUT), paragraphs[0])
    starts = {0: _subject(first)}
    for previous, index in pairwise([0, *cuts]):
        starts[_top(key, paragraphs, index, previous)] = _subject(paragraphs[index])
    return [
        Life(paragraphs[index].start, paragraphs[after - 1].end, starts[index])
        for index, after in pairwise([*starts, len(paragraphs)])
    ]


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    previous = 0
    for line in re.finditer(r"\S(?:.*\S)?", text):
        start, end = line.span()
        yield _Paragraph(start, end, text.count("\n", previous, start), *read_opening(text[start : start + REACH]))
        previous = end


def _weigh(signs: Iterable[str]) -> int:
    return sum(_WEIGHTS[sign] for sign in signs)


def _cuts(key: str, paragraphs: Sequence[_Paragraph], marked: set[int]) -> dict[int, int]:
    """The index and weight of each paragraph that starts a life, but for the first."""
    cuts = {}
    first, subject = 0, ""
    for index, paragraph in enumerate(paragraphs):
        own, start = _weigh(paragraph.signs), paragraphs[first].start
        # A title, or an epitaph's preamble, leaves the subject still to be introduced.
        titled = paragraph.start - start < 80 and "。" not in key[start : paragraph.start]
        closed = not titled and _is_closed(key, paragraph, start)
        if titled or (not subject and not closed and "taboo" in paragraph.signs and index - first < 3):
            subject = _called(key, paragraph) if own >= _CUT or not subject else subject
            continue
        needed = _CUT - closed * _CLOSED - (0 if not marked else _LAYOUT if index in marked else -_LAYOUT)
        if own + _WEIGHTS["recurs"] < needed:
            continue
        if (weight := own + _weigh(_context(key, paragraph, start, subject))) >= needed:
            cuts[index], first, subject = weight, index, _called(key, paragraph)
    return cuts


def _is_closed(key: str, paragraph: _Paragraph, start: int) -> bool:
    """Whether an epitaph's closing verse has ended, and prose begins again."""
    verse = _VERSE.search(key, max(start, paragraph.start - _AHEAD), paragraph.start)
    return bool(verse and _NOT_VERSE.match(key, paragraph.start, paragraph.end))


def _called(key: str, paragraph: _Paragraph) -> str:
    """The folded name of whom a paragraph introduces, or ""."""
    if not paragraph.signs.isdisjoint(("title", "taboo", "burial")):
        return given_name(key[paragraph.start : paragraph.end])
    return fold(paragraph.name) if _weigh(paragraph.signs) > 0 or "bare" in paragraph.signs else ""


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
    if "taboo" in paragraph.signs and _MARRIES.search(before[-12:]):
        yield "bridegroom"
    if name.endswith("氏") and ahead[:1].isalnum():  # 林氏本名… goes on about 林文德, but 林氏，… brings in a woman
        name = name[:-1]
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
    """Whether the cuts are sure enough, and are not those of a foreword or of one life's relatives."""
    if not cuts or (len(cuts) == 1 and all(_weigh(p.signs) < _CUT - 1 for p in paragraphs[: min(cuts)])):
        return False
    first = paragraphs[min(cuts)]
    alone = all(weight <= _DOUBT for index, weight in cuts.items() if index > min(cuts))
    if alone and "taboo" in first.signs and not _was_epitaph(key, paragraphs[: min(cuts)], first.start):
        return False  # a long preamble, then 君諱銓
    subject = _short(next(filter(None, (_called(key, p) for p in (*paragraphs[:2], first))), ""))
    pieces = pairwise([*(paragraphs[index].start for index in cuts), len(key)])
    if len(subject) > 1 and 2 * sum(key.count(subject, start, end) > 1 for start, end in pieces) > len(cuts):
        return False
    return sum(max(weight + (paragraphs[index].gap > 1) - _DOUBT, 0) for index, weight in cuts.items()) >= _PROOF


def _was_epitaph(key: str, paragraphs: Sequence[_Paragraph], end: int) -> bool:
    """Whether the paragraphs before `end` have introduced someone formally, or closed with a verse."""
    formal = any(not p.signs.isdisjoint(("taboo", "alias", "years")) for p in paragraphs)
    return formal or _VERSE.search(key, 0, end) is not None


def _layout(paragraphs: Sequence[_Paragraph], cuts: dict[int, int]) -> set[int]:
    """The paragraphs set off by extra blank lines, or else headed by a name, if that is how the lives are set off."""
    narrowest = min(paragraph.gap for paragraph in paragraphs[1:])
    spaced = {index for index, paragraph in enumerate(paragraphs) if paragraph.gap > narrowest}
    headed = {index for index, paragraph in enumerate(paragraphs) if "heading" in paragraph.signs}
    for marked in (spaced, headed):
        if len(marked & cuts.keys()) >= max(2, 0.7 * len(cuts), 0.5 * len(marked)):
            return marked
    return set()


def _top(key: str, paragraphs: Sequence[_Paragraph], index: int, previous: int) -> int:
    """Where a life really starts: at the headings above its opening, or a paragraph that leads up to its name."""
    name, subject = fold(paragraphs[index].name), _short(_called(key, paragraphs[previous]))
    while index - 1 > previous and paragraphs[index].gap <= paragraphs[index - 1].gap:
        above = paragraphs[index - 1]
        line = key[above.start : above.end]
        lead_in, found, _ = line.partition(name or "\n")
        if len(line) < 40 and not re.search("[，。：]", line):
            headline = _HEADLINE.fullmatch(line) and key[paragraphs[index - 2].end - 1] == "。"
            if not (found or headline or _SECTION.match(line)):
                break
        elif not found or len(name) < 3 or (subject and subject in line) or _KIN.search(lead_in[-12:] + line[:2]):
            break
        index -= 1
    return index


def _subject(paragraph: _Paragraph) -> str | None:
    """The name that leads an opening, unless it may be a husband's (賀邦達妻陸) or part of a title."""
    doubtful = not paragraph.signs.isdisjoint(_NAMELESS) or _MORE_THAN_A_NAME.search(fold(paragraph.name))
    return paragraph.name if paragraph.name and not doubtful and _weigh(paragraph.signs) > 1 else None
