"""A labelled biography as a relater meets it: the pipeline's own people, matched with the labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bioner.extractor import Extractor
from bioner.labelled import Record, names_of, plain_name
from bioner.lexicon import Lexicons
from bioner.relate.pairs import Pair
from bioner.relate.skeleton import Skeleton
from bioner.relations import RELATIONS
from bioner.types import Biography

Ends = tuple[str | None, str | None]  # the names of two labelled entries; None is someone whom the labels lack


class Draft(NamedTuple):
    """`entries` has each person's labelled name, and `tied` what the second of two entries is to the first."""

    skeleton: Skeleton
    entries: dict[int, str]
    tied: dict[Ends, list[str]]
    optional: set[str]

    def ends(self, pair: Pair) -> Ends:
        """The entries of the pair's head and tail."""
        return self.entries.get(self.skeleton.who[pair.head]), self.entries.get(self.skeleton.who[pair.tail])


@cache
def _people_finder() -> Extractor:
    return Extractor(fast=True, relaters=[], min_confidence=0)


def draft(record: Record, *, told: bool = True) -> Draft:
    """Find a record's people with the fast tagger, which may be `told` the labelled names."""
    named = {name for entry in record["people"] for name in (plain_name(entry), *entry.get("forms", ()))}
    known = sorted(name for name in named if told and len(name) > 1 and not name.endswith("氏"))
    biography = _people_finder()(record["text"], names=known)
    tied: dict[Ends, list[str]] = defaultdict(list)
    for person, relation, relative in record.get("kin", ()):
        tied[person, relative].append(RELATIONS[relation].neutral)
        tied[relative, person].append(RELATIONS[relation].inverse)
    optional = {entry["name"] for entry in record["people"] if entry.get("optional")}
    return Draft(Skeleton(biography, Lexicons()), _entries(biography, record["people"]), dict(tied), optional)


def _entries(biography: Biography, people: Sequence[Record]) -> dict[int, str]:
    """The name of the labelled entry that each person stands for; namesakes are taken in order."""
    entries: dict[int, str] = {}
    for number, person in enumerate(biography):
        fitting = sorted((e for e in people if person.name in names_of(e)), key=lambda e: plain_name(e) != person.name)
        if names := [entry["name"] for entry in fitting]:
            entries[number] = next((name for name in names if name not in entries.values()), names[0])
    return entries
