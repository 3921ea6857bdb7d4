"""From mentions to people: whose name each one is, what else they are called, and whose life the text tells."""

from __future__ import annotations

from collections.abc import Sequence

from bioner.fold import fold
from bioner.group.roster import Roster
from bioner.group.subject import find_subject
from bioner.lexicon import Lexicons
from bioner.types import Biography, Span


def group(text: str, spans: Sequence[Span], lexicons: Lexicons, subject: str | None = None) -> Biography:
    """The people whom `spans`, which must not overlap, name; `subject` is the subject's name if it is known."""
    roster = Roster(text, spans, lexicons)
    entry = roster.named(subject) if subject else find_subject(fold(text), roster.entries, lexicons)
    roster.attach_the_rest(entry)
    people = {each: each.person(text) for each in roster.entries}
    return Biography(text, tuple(people.values()), subject=people[entry.itself] if entry else None)
