"""From mentions to people: whose name each one is, what else they are called, and whose life the text tells."""

from __future__ import annotations

from collections.abc import Sequence

from bioner.cues.aliases import declared_names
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


def group(text: str, spans: Sequence[Span], lexicons: Lexicons, subject: str | None = None) -> Biography:
    """The people whom `spans`, which must not overlap, name; `subject` is the subject's name if it is known."""
    key = fold(text)
    declared = list(declared_names(key, lexicons.alias_terms, {span.start: span.end for span in spans}))
    in_aliases = {at for alias in declared if not alias.given for at in range(alias.start, alias.end)}
    names = [
        span
        for span in spans
        if in_aliases.isdisjoint(range(span.start, span.end))
        and (span.source == LISTED or _NAME.fullmatch(key, span.start, span.end))
    ]
    roster = Roster(text, key, names, lexicons)
    ownerless = attach_aliases(roster, declared)
    entry = roster.named(subject) if subject else find_subject(key, roster.entries, lexicons)
    for alias in ownerless:
        attach(roster, alias, entry)
    roster.attach_surnames(entry)
    people = {each: each.person(text) for each in roster.entries}
    return Biography(text, tuple(people.values()), subject=people[entry.itself] if entry else None)
