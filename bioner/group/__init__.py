"""From mentions to people: whose name each one is, what else they are called, and whose life the text tells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bioner.cues.aliases import Declared, declared_names
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.group.aliases import attach, attach_aliases
from bioner.group.roster import Roster
from bioner.group.subject import find_subject
from bioner.lexicon import Lexicons
from bioner.recognize.listed import LISTED
from bioner.types import Biography, Span

# A name has a Chinese character or kana in it, and no punctuation but dots and hyphens. 諱某 withholds one.
_NAME = pattern(r"(?!某+$)[A-Za-z.·\ -]*+(?:{han}|[ぁ-ヿ])(?:{han}|[ぁ-ヿA-Za-z.·□\ -])*+")
# What looks like the start of a name, and is not.
_LEAD_IN = pattern(
    r"""(?<=[。\n]) 孫 (?={han}{1,2}，(?:字{han}{1,2}。|{han}{0,7}(?:進士|舉人)|[官襲嗣]))   # 。孫楨，官知縣
      | [A-Z]{2,5} (?={han}{2})   # CEO林文德
      | 宗室 (?={han}{2})"""  # 宗室永桂
)


def enrol(text: str, spans: Sequence[Span], lexicons: Lexicons) -> tuple[Roster, list[Declared]]:
    """The people as far as they are known without the subject, and the aliases that are left for the subject."""
    key = fold(text)
    spans = [_trimmed(key, span) for span in spans]
    declared = list(declared_names(key, lexicons.alias_terms, {span.start: span.end for span in spans}))
    in_aliases = {at for alias in declared if not alias.given for at in range(alias.start, alias.end)}
    names = [
        span
        for span in spans
        if in_aliases.isdisjoint(range(span.start, span.end))
        and (span.source == LISTED or _NAME.fullmatch(key, span.start, span.end))
    ]
    roster = Roster(text, key, names, lexicons)
    return roster, attach_aliases(roster, declared)


def _trimmed(key: str, span: Span) -> Span:
    found = span.source != LISTED and _LEAD_IN.match(key, span.start)
    return replace(span, start=found.end()) if found and found.end() < span.end else span


def group(text: str, spans: Sequence[Span], lexicons: Lexicons, subject: str | None = None) -> Biography:
    """The people whom `spans`, which must not overlap, name; `subject` is the subject's name if it is known."""
    roster, ownerless = enrol(text, spans, lexicons)
    entry = roster.named(subject) if subject else find_subject(roster.key, roster.entries, lexicons)
    for alias in ownerless:
        attach(roster, alias, entry)
    roster.attach_surnames(entry)
    people = {each: each.person(text) for each in roster.entries}
    return Biography(text, tuple(people.values()), subject=people[entry.itself] if entry else None)
