"""The ties that follow from labelled ones. To predict one is no error, and no merit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from bioner.relations import RELATIONS, Sex, inverse

# A person, the relation without a sex, and the relative.
Link = tuple[int, str, int]

# Each relation, and the two steps that may amount to it.
_STEPS = {
    "parent": "parent spouse, sibling parent, child grandparent",
    "spouse": "child parent",
    "sibling": "parent child, sibling sibling",
    "grandparent": "parent parent, sibling grandparent, grandparent spouse",
    "ancestor": "grandparent parent, parent grandparent",
    "uncle": "parent sibling",
    "cousin": "uncle child",
    "father_in_law": "spouse parent",
    "sibling_in_law": "spouse sibling",
}


def _paths() -> dict[str, set[tuple[str, str]]]:
    paths: dict[str, set[tuple[str, str]]] = {relation.neutral: set() for relation in RELATIONS.values()}
    for relation, alternatives in _STEPS.items():
        for first, second in map(str.split, alternatives.split(",")):
            paths[relation].add((first, second))
            paths[inverse(relation)].add((inverse(second), inverse(first)))
    return paths


_PATHS = _paths()


def link(person: int, relation: str, relative: int) -> Link:
    """One form for a tie, whichever side it is stated from."""
    return min((person, RELATIONS[relation].neutral, relative), (relative, inverse(relation), person))


class Implied:
    """Says whether a link follows from `links` in two rounds of inference.

    Only the surroundings of a link that is asked about are explored: all that follows from n children is n² ties.
    """

    def __init__(self, links: Iterable[Link], sex: Mapping[int, Sex]) -> None:
        self._sex = sex
        self._labelled: dict[tuple[int, str], set[int]] = defaultdict(set)
        for person, relation, relative in links:
            self._labelled[person, relation].add(relative)
            self._labelled[relative, inverse(relation)].add(person)

    def __contains__(self, asked: Link) -> bool:
        person, relation, relative = asked
        return self._possible(*asked) and (
            relative in self._after_one_round(person, relation)
            or any(
                not self._after_one_round(person, first).isdisjoint(self._after_one_round(relative, inverse(second)))
                for first, second in _PATHS[relation]
            )
        )

    def _after_one_round(self, person: int, relation: str) -> set[int]:
        return self._labelled[person, relation] | {
            relative
            for first, second in _PATHS[relation]
            for between in self._labelled[person, first]
            for relative in self._labelled[between, second]
            if self._possible(person, relation, relative)
        }

    def _possible(self, person: int, relation: str, relative: int) -> bool:
        """A mother and a stepmother share a child, but are not spouses."""
        same_sex = person in self._sex and self._sex[person] == self._sex.get(relative)
        return person != relative and not (relation == "spouse" and same_sex)
