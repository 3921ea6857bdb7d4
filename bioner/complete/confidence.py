"""How far a person is believed, once the ties are known: a tie speaks for a name, and a lone 楨 is often a word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bioner.types import Biography, Person, Tie

# What the odds of a name are multiplied by.
_TIED = 2.0
_ALONE_AND_SHORT = 1 / 5  # 禧 in 禧拜將軍, 林氏 in 林氏之學


def believed(draft: Biography, ties: Sequence[Tie], least: float) -> tuple[Biography, list[Tie], list[Person]]:
    """The draft with those who score `least` or more, the ties between them, and the people who are left out."""
    tied: dict[int, float] = {}
    for tie in sorted(ties, key=lambda tie: tie.confidence):
        tied[id(tie.person)] = tied[id(tie.relative)] = tie.confidence
    weighed = {id(one): one if one is draft.subject else _weighed(one, tied.get(id(one), 0.0)) for one in draft}
    kept = {key: person for key, person in weighed.items() if person.confidence >= least}
    return (
        Biography(draft.text, tuple(kept.values()), subject=kept.get(id(draft.subject))),
        [
            replace(tie, person=kept[id(tie.person)], relative=kept[id(tie.relative)])
            for tie in ties
            if id(tie.person) in kept and id(tie.relative) in kept
        ],
        [person for key, person in weighed.items() if key not in kept],
    )


def _weighed(person: Person, tie: float) -> Person:
    is_short = not person.aliases and len(person.name.removesuffix("氏")) == 1
    factor = _TIED**tie * (_ALONE_AND_SHORT ** (1 - tie) if is_short else 1)
    odds = factor * person.confidence
    return person if factor == 1 else replace(person, confidence=odds / (odds + 1 - person.confidence))
