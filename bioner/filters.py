"""The five filter stages: place name, surname, length, substring, stop word.

A strict stage drops whatever breaks its rule. Otherwise the rule is evidence: breaking it divides a candidate's
odds of being a name, and only a candidate that its recogniser already doubted is dropped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import ClassVar, Protocol

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.lexicon import Lexicon, Lexicons
from bioner.recognize.listed import LISTED
from bioner.types import Span

_KEEP = 0.3  # the confidence under which a weighing stage drops a candidate
_NEGLIGIBLE = 0.01  # a rule that could cost a candidate less than this is not tried
_DECLARED = pattern("(?r)[字號諱名曰]")


class Filter(Protocol):
    """Keeps some of the candidates. Its `name`, or its `__name__`, is recorded for those that it drops."""

    def __call__(self, text: str, spans: Sequence[Span], /) -> Iterable[Span]:
        """The spans to keep, perhaps with another confidence."""


@dataclass(frozen=True, kw_only=True)
class _Stage:
    lexicons: Lexicons = field(default_factory=Lexicons)
    strict: bool = False

    name: ClassVar[str]
    doubt: ClassVar[float]  # what breaking the rule divides the odds by

    def __call__(self, text: str, spans: Sequence[Span]) -> list[Span]:
        key = fold(text)
        breaks = self._rule(key, spans)
        beyond_doubt = 1 if self.strict else 1 - _NEGLIGIBLE / self.doubt
        kept = []
        for span in spans:
            if span.source == LISTED or span.confidence > beyond_doubt or not breaks(key[span.start : span.end], span):
                kept.append(span)
            elif not self.strict:
                confidence = span.confidence / (span.confidence + (1 - span.confidence) * self.doubt)
                kept += [replace(span, confidence=confidence)] if confidence >= _KEEP else []
        return kept

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        """A test of whether a candidate, given with its folded name, breaks the rule in this text."""
        raise NotImplementedError

    def _in_slot(self, key: str, span: Span) -> bool:
        """Whether a formula vouches for the candidate: 父諱文炳, 字子明."""
        return (
            span.source == "grammar"
            or _DECLARED.match(key, max(0, span.start - 1), span.start) is not None
            or kin_terms(self.lexicons.kin_terms).before(key, span.start) is not None
        )


class PlaceFilter(_Stage):
    """Against place names, alone or with 人: 士林, 福建人."""

    name, doubt = "place", 4.0

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        places = self.lexicons.places
        return lambda name, span: name.removesuffix("人") in places and (self.strict or not self._in_slot(key, span))


class SurnameFilter(_Stage):
    """Against names that start with no known surname, unless a formula has them in its slot."""

    name, doubt = "surname", 1.3

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        return lambda name, span: not (self.lexicons.surname(name) or self._in_slot(key, span))


class LengthFilter(_Stage):
    """Against names of fewer than two or more than four characters."""

    name, doubt = "length", 1.3

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        return lambda name, span: not 2 <= len(name) <= 4 and "·" not in name


class SubstringFilter(_Stage):
    """Against a part of a longer name: 喬峰 beside 王喬峰.

    When weighing, only against a part that overlaps the longer name in the text; the rest become its mentions.
    """

    name, doubt = "substring", 1e9

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        if self.strict:
            names = {key[span.start : span.end] for span in spans}
            parts = {name[a:b] for name in names for b in range(len(name) + 1) for a in range(b) if b - a < len(name)}
            return lambda name, span: name in parts
        inside, reach = set(), 0
        for start, negated_end in sorted({(span.start, -span.end) for span in spans}):
            if -negated_end <= reach:
                inside.add((start, -negated_end))
            reach = max(reach, -negated_end)
        return lambda name, span: (span.start, span.end) in inside


class StopWordFilter(_Stage):
    """Against stop words, kin terms, offices and eras: 伯父, 於民國."""

    name, doubt = "stop word", 12.0

    def _rule(self, key: str, spans: Sequence[Span]) -> Callable[[str, Span], bool]:
        lists = (self.lexicons.stop_words, self.lexicons.kin_terms, self.lexicons.offices, self.lexicons.eras)
        words = _merged(lists)
        return lambda name, span: len(name) > 1 and name in words and (self.strict or not self._in_slot(key, span))


@dataclass(frozen=True)
class NotNames:
    """Drops the strings that the user has ruled out, whoever proposed them."""

    words: Lexicon
    name: ClassVar[str] = "not names"

    def __call__(self, text: str, spans: Sequence[Span]) -> list[Span]:
        """The other spans."""
        return [span for span in spans if fold(text[span.start : span.end]) not in self.words]


@cache
def _merged(lists: tuple[Lexicon, ...]) -> frozenset[str]:
    return frozenset().union(*lists)


def five_stages(lexicons: Lexicons | None = None, *, strict: bool = False) -> list[Filter]:
    """The whole chain, in order."""
    stages = (PlaceFilter, SurnameFilter, LengthFilter, SubstringFilter, StopWordFilter)
    return [stage(lexicons=lexicons or Lexicons(), strict=strict) for stage in stages]
