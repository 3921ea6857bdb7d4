"""Which labelled entry each predicted person is."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import permutations

from bioner.evaluation.implied import Link, link
from bioner.labelled import Record, names_of, plain_name
from bioner.types import Biography

_MOST_NAMESAKES = 7  # every order of them is tried; more than these are matched as they come


def match_people(entries: Sequence[Record], labelled: Set[Link], biography: Biography) -> dict[int, int]:
    """From indexes of people to indexes of entries, one to one: by name, then by a form or an alias."""
    order = sorted(range(len(entries)), key=lambda entry: bool(entries[entry].get("optional")))
    by_name = _index((plain_name(entries[entry]), entry) for entry in order)
    namesakes = [list(by_name[name]) for name in sorted(by_name) if 1 < len(by_name[name]) <= _MOST_NAMESAKES]
    by_form = _index((name, entry) for entry in order for name in names_of(entries[entry]))

    person_of: dict[int, int] = {}
    matched: dict[int, int] = {}
    for index in (by_name, by_form):
        for number, person in enumerate(biography):
            waiting = index[person.name]
            while waiting and number not in matched:
                if person_of.setdefault(entry := waiting.popleft(), number) == number:
                    matched[number] = entry

    ties: dict[int, list[Link]] = defaultdict(list)
    for number, relative, tie in biography.numbered_kinship():
        for end in (number, relative):
            ties[end].append((number, tie.relation, relative))
    for group in namesakes:
        if people := sorted(person_of[entry] for entry in group if entry in person_of):
            touching = [tie for number in people for tie in ties[number]]
            choices = [dict(zip(people, chosen, strict=True)) for chosen in permutations(group, len(people))]
            merits = [len(labelled & _links(touching, choice, matched)) for choice in choices]
            matched |= choices[merits.index(max(merits))]  # one 陳氏 is told from another by her ties
    return matched


def _index(pairs: Iterable[tuple[str, int]]) -> dict[str, deque[int]]:
    index: dict[str, deque[int]] = defaultdict(deque)
    for name, entry in pairs:
        index[name].append(entry)
    return index


def _links(ties: Iterable[Link], choice: Mapping[int, int], matched: Mapping[int, int]) -> set[Link]:
    def entry(person: int) -> int:
        return choice.get(person, matched.get(person, -1))

    return {link(entry(person), relation, entry(relative)) for person, relation, relative in ties}
