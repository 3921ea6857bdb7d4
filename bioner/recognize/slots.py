"""Names known by where they stand: 父諱文炳，娶陳氏。"""

from __future__ import annotations

from collections.abc import Iterator

import regex

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import HAN, fold
from bioner.lexicon import Lexicons
from bioner.types import Span

_NOT_IN_NAMES = "的了是為於在也者皆均早卒歿亡與及等不無其所以之年歲人"
_SLOT = pattern(
    r"""(?:[諱名曰為是：]|，?(?:依序|分別)[為是])?
    (?: (?<name>{han}{1,2}氏) | (?<name>{letter}{1,4}) (?:、(?<name>{letter}{1,4})(?={end}))* (?={end}|先生|女士) )""",
    letter=f"(?![{_NOT_IN_NAMES}])[{HAN}]",
)
_OPENING = pattern(r"(?:^|(?<=\n))\ *(?<name>{han}{2,4}) (?=（|，[字號])")  # 林文德（1901-1975）
_HEADING = pattern(
    r"""\s*(?<name>{han}{2,5}+)
    (?= \ ?（(?:）|[0-9]{4}年?[^（）]{0,6}-) | (?<introduced>，(?:[字號]|{han}{2,8}人[，。])) )
      | \s*(?:先[嚴慈考妣父母]|故) (?<name>{han}{3,4}?) (?=老?(?:先生|女士)之?(?:生平|事略|行[述狀]|略歷|小?傳|訃))"""
)
_NOT_A_HEADING = pattern(
    "[諱名姓]|.[妻母女婦氏父子弟兄孫]|^[子弟兄孫]|[者君公朝國市縣山寺士師帝王后]$|先生$"
)  # 張某妻秦, 元朝
_TERM_OPENS = pattern("(?r){edge}|[其之的]")


class SlotRecognizer:
    """Proposes what fills the name slot of a kin formula, or opens a life."""

    def __init__(self, lexicons: Lexicons | None = None) -> None:
        self._terms = kin_terms((lexicons or Lexicons()).kin_terms)

    def __call__(self, text: str) -> list[Span]:
        """The spans in order."""
        return sorted(Span(start, end, confidence=0.6, source="grammar") for start, end in self._slots(fold(text)))

    def _slots(self, key: str) -> Iterator[tuple[int, int]]:
        yield from (found.span("name") for found in _OPENING.finditer(key))
        terms = self._terms.find(key)
        starts = {term.start for term in terms if term.end - term.start > 1}
        for term in terms:
            if _TERM_OPENS.match(key, max(0, term.start - 1), term.start) and (found := _SLOT.match(key, term.end)):
                yield from (span for span in found.spans("name") if span[0] not in starts)  # not 、次子維棟


class HeadingRecognizer:
    """Proposes the name that heads a life, even an everyday word as in 高峰（1909-1976）, and its repeats."""

    def __init__(self, lexicons: Lexicons | None = None) -> None:
        self._lexicons = lexicons or Lexicons()

    def __call__(self, text: str) -> list[Span]:
        """The spans in order."""
        if not (found := _HEADING.match(fold(text[:60]))):
            return []
        name, written = found["name"], text[slice(*found.span("name"))]
        given = len(name) - len(self._lexicons.surname(name))
        if not (given < min(len(name), 4) or (found["introduced"] and len(name) < 4)) or _NOT_A_HEADING.search(name):
            return []
        # A name of two characters may be a word where it stands again.
        places = regex.finditer(regex.escape(written), text) if len(name) > 2 else [found]
        return [Span(place.end() - len(name), place.end(), confidence=0.85, source="grammar") for place in places]
