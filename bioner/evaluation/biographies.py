"""Judge a biography against labels of who is in it and how they are related."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

from bioner.errors import InputError
from bioner.evaluation.implied import Implied, Link, link
from bioner.evaluation.matching import match_people
from bioner.evaluation.scores import Item, Judgement, compare
from bioner.labelled import Record, names_of, plain_name
from bioner.relations import RELATIONS, Sex
from bioner.types import AliasKind, Biography

MEASURES = ("people", "full names", "kin", "aliases", "subject", "years")

_ALIAS_KINDS = get_args(AliasKind)
_DISTINCT_KINDS = ("courtesy", "art", "posthumous")  # the other kinds of alias count as one
_OWN_SEX: dict[str, Sex] = {"wife": "male", "husband": "female"}


def judge_biography(document: str, record: Record, biography: Biography) -> Iterator[Judgement]:
    """The judgements of every measure. A record without `kin` or `subject` is not labelled for it."""
    _check(document, record)
    judge = _Judge(document, record, biography)
    yield from judge.people()
    if "kin" in record:
        yield from judge.kin()
    yield from judge.aliases()
    if "subject" in record:
        yield from judge.subject()
        yield from judge.years()


def _check(document: str, record: Record) -> None:
    seen = set()
    for entry in record["people"]:
        name = entry["name"]
        if name in seen:
            raise InputError(f"{document}: {name} is listed twice. Write a namesake as {plain_name(entry)}#2.")
        seen.add(name)
        if isinstance(entry.get("forms"), str):
            raise InputError(f'{document}: the forms of {name} must be a list, such as ["建國"].')
        if not all(len(alias) == 2 and alias[1] in _ALIAS_KINDS for alias in entry.get("aliases", ())):
            kinds = ", ".join(_ALIAS_KINDS)
            raise InputError(f"{document}: each alias of {name} must be [text, kind], with a kind from: {kinds}.")


class _Judge:
    """Speaks of people by their entry's index, or by a negative number if they have no entry."""

    def __init__(self, document: str, record: Record, biography: Biography) -> None:
        self._document, self._record, self._biography = document, record, biography
        self._entries: list[Record] = record["people"]
        self._numbers = {entry["name"]: number for number, entry in enumerate(self._entries)}
        self._optional = {number for number, entry in enumerate(self._entries) if entry.get("optional")}
        self._kin = [(self._numbers[a], relation, self._numbers[b]) for a, relation, b in record.get("kin", ())]
        self._links = {link(*tie) for tie in self._kin}
        self._matched = match_people(self._entries, self._links, biography)
        # A second prediction for an entry is a wrong person, but its ties and aliases are still that entry's.
        first = {name: number for number, entry in reversed(list(enumerate(self._entries))) for name in names_of(entry)}
        self._entry_of = [self._matched.get(n, first.get(person.name, -1 - n)) for n, person in enumerate(biography)]

    def _required(self) -> Iterator[tuple[int, Record]]:
        return ((number, entry) for number, entry in enumerate(self._entries) if number not in self._optional)

    def people(self) -> Iterator[Judgement]:
        people = [
            (self._matched.get(number, -1 - number), Item(person.name, person.confidence))
            for number, person in enumerate(self._biography)
            if self._entry_of[number] not in self._optional
        ]
        labelled = {number: Item(entry["name"]) for number, entry in self._required()}
        yield from compare(self._document, "people", labelled, dict(people))
        full = {(number, plain_name(entry)): labelled[number] for number, entry in self._required()}
        yield from compare(self._document, "full names", full, {(number, item.text): item for number, item in people})

    def kin(self) -> Iterator[Judgement]:
        sex = {relative: told for _, relation, relative in self._kin if (told := RELATIONS[relation].sex)}
        sex |= {person: _OWN_SEX[relation] for person, relation, _ in self._kin if relation in _OWN_SEX}
        implied = Implied(self._links, sex)
        labelled = {
            (link(a, relation, b), True): Item(f"{self._entries[a]['name']} {relation} {self._entries[b]['name']}")
            for a, relation, b in self._kin
            if self._optional.isdisjoint((a, b))
        }
        predicted: dict[tuple[Link, bool], Item] = {}
        for person, relative, tie in sorted(self._biography.numbered_kinship(), key=lambda each: each[2].confidence):
            a, b, told = self._entry_of[person], self._entry_of[relative], RELATIONS[tie.relation].sex
            stated, sex_agrees = link(a, tie.relation, b), told is None or sex.get(b, told) == told
            follows = sex_agrees and stated not in self._links and stated in implied
            if not follows and self._optional.isdisjoint((a, b)):
                words = f"{tie.person.name} {tie.relation} {tie.relative.name}"
                predicted[stated, sex_agrees] = Item(words, tie.confidence)
        return compare(self._document, "kin", labelled, predicted)

    def aliases(self) -> Iterator[Judgement]:
        def keyed(number: int, name: str, text: str, kind: str) -> tuple[tuple[int, str, str], Item]:
            return (number, text, kind if kind in _DISTINCT_KINDS else "other"), Item(f"{name} {kind} {text}")

        labelled = dict(
            keyed(number, entry["name"], *alias)
            for number, entry in self._required()
            for alias in entry.get("aliases", ())
        )
        predicted = dict(
            keyed(number, person.name, alias.text, alias.kind)
            for number, person in zip(self._entry_of, self._biography, strict=True)
            for alias in person.aliases
            if number not in self._optional
        )
        return compare(self._document, "aliases", labelled, predicted)

    def subject(self) -> Iterator[Judgement]:
        name, guess = self._record["subject"], self._biography.subject
        guessed = None if guess is None else self._entry_of[self._biography.index(guess)]
        labelled = {self._numbers.get(name): Item(name or "nobody")}
        return compare(self._document, "subject", labelled, {guessed: Item(guess.name if guess else "nobody")})

    def years(self) -> Iterator[Judgement]:
        if (subject := self._numbers.get(self._record["subject"])) is None:
            return iter(())
        found = (self._biography[person].to_dict() for person, entry in self._matched.items() if entry == subject)
        return compare(self._document, "years", _years(self._entries[subject]), _years(next(found, {})))


def _years(person: Record) -> dict[str, Item]:
    return {
        text: Item(text) for text in (f"{event} {person[event]}" for event in ("born", "died") if person.get(event))
    }
