"""What a user decided about a text, and how each decision changes whatever a model found there.

A decision refers to people by their mentions, never by their place in a list, so it outlives the model.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from bioner.archive.database import digest
from bioner.relations import RELATIONS
from bioner.types import Biography, Mention, Person, Tie

Kind = Literal["person", "tie", "pair", "subject", "done"]
APPLIED = "applied"  # the status of a decision that holds
USER = "user"  # the `source` of a tie that a user confirmed, corrected or added


@dataclass(frozen=True, slots=True)
class Target:
    """A text, by its digest; the id that its document had; and the people in it that a decision is about."""

    document: str
    text: str
    people: tuple[Person, ...] = ()

    @classmethod
    def of(cls, biography: Biography, *people: Person) -> Target:
        """The target for some people of a biography."""
        return cls(biography.id or "", digest(biography.text), people)


@dataclass(frozen=True, slots=True)
class Correction:
    """One decision; a later one with the same `key` replaces it.

    - person: the target's person is wrong, or is right and should read as `person`.
    - tie: `tie` (a tie's details) between the target's two people is right or wrong.
    - pair: the people of the two targets are one (right) or two.
    - subject: the text is the life of the target's person, or of nobody.
    - done: the text has no people or ties but those decided right.
    """

    key: str
    kind: Kind
    targets: tuple[Target, ...]
    right: bool = True
    person: Person | None = None
    tie: Mapping[str, Any] | None = None
    sampled: bool = False  # a done biography that was drawn at random

    def to_dict(self) -> dict[str, Any]:
        """The decision as plain JSON data."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Correction:
        """The reverse of `to_dict`."""
        targets = tuple(
            Target(target["document"], target["text"], tuple(map(Person.from_dict, target["people"])))
            for target in data["targets"]
        )
        return cls(**{**data, "targets": targets, "person": data["person"] and Person.from_dict(data["person"])})

    def __str__(self) -> str:
        names = [person.name for target in self.targets for person in target.people]
        if self.kind == "pair":
            return f"{names[0]} and {names[1]} are {'one person' if self.right else 'two people'}"
        if self.kind == "subject":
            return f"the subject is {names[0] if names else 'nobody'}"
        if self.tie:
            return f"{names[1]} is {'' if self.right else 'not '}the {self.tie['relation']} of {names[0]}"
        if self.person and self.person.name != names[0]:
            return f"{names[0]} is {self.person.name}"
        return f"{names[0]} is {'right' if self.right else 'wrong'}" if names else f"{'' if self.right else 'not '}done"


def characters(mentions: Iterable[Mention]) -> set[int]:
    """The offsets that the mentions cover."""
    return {offset for mention in mentions for offset in range(mention.start, mention.end)}


def locate(people: Sequence[Person], person: Person) -> int | None:
    """The index of whoever now stands where `person` was first mentioned."""
    anchor = characters(person.mentions[:1])
    for index, other in enumerate(people):
        if not anchor.isdisjoint(characters(other.mentions)) if anchor else other.name == person.name:
            return index
    return None


def _recast(biography: Biography, successors: Mapping[int, Person | None], *more: Person) -> Biography:
    """Put a successor, or nobody, in the place of each person (by `id`); ties and the subject follow."""

    def now(person: Person | None) -> Person | None:
        return successors.get(id(person), person)

    people = {id(person): person for person in (*map(now, biography.people), *more) if person}
    ends = ((tie, now(tie.person), now(tie.relative)) for tie in biography.kinship)
    return replace(
        biography,
        people=tuple(sorted(people.values(), key=lambda person: person.mentions[:1])),
        kinship=tuple(replace(tie, person=a, relative=b) for tie, a, b in ends if a and b and a is not b),
        subject=now(biography.subject),
    )


def _without(person: Person, taken: set[int]) -> Person:
    kept = tuple(mention for mention in person.mentions if taken.isdisjoint(characters([mention])))
    return person if kept == person.mentions else replace(person, mentions=kept)


def _reject(biography: Biography, wrong: Person) -> Biography:
    """Remove the person, but not one of whom a better model made these words a mention (喬峰 in 王喬峰)."""
    rejected = set(wrong.mentions)

    def is_wrong(person: Person) -> bool:
        if person.name == wrong.name:
            return not rejected or not rejected.isdisjoint(person.mentions)
        return bool(person.mentions) and rejected.issuperset(person.mentions)

    return _recast(biography, {id(person): None for person in biography if is_wrong(person)})


def _confirm(biography: Biography, old: Person, new: Person, confirmed: Iterable[Person]) -> Biography:
    """Put `new` in, in place of everyone who is first mentioned on the same characters; others give those up."""
    taken = characters(old.mentions + new.mentions)
    anchors = {person.mentions[0] for person in confirmed if person.mentions}
    successors: dict[int, Person | None] = {}
    absorbed, mentions = [], set(new.mentions)
    for person in biography:
        rest = _without(person, taken)
        namesake = person.name == old.name and (rest is not person or not person.mentions or not old.mentions)
        if (namesake or rest.mentions[:1] != person.mentions[:1]) and anchors.isdisjoint(rest.mentions):
            absorbed.append(person)
            mentions.update(rest.mentions)
        else:
            successors[id(person)] = rest
    new = replace(new, mentions=tuple(sorted(mentions)), confidence=1.0)
    return _recast(biography, successors | dict.fromkeys(map(id, absorbed), new), new)


def _restore(biography: Biography, people: Iterable[Person]) -> Biography:
    """Bring back those of `people` whom the model no longer finds."""
    for person in people:
        if locate(biography.people, person) is None:
            taken = characters(mention for other in biography for mention in other.mentions)
            biography = _recast(biography, {}, _without(person, taken))
    return biography


def _kin_class(tie: Tie, person: Person) -> str:
    """The tie's relation, without sex, as seen from `person`, who is one of its ends."""
    relation = RELATIONS[tie.relation]
    return relation.neutral if tie.person is person else relation.inverse


def _decide_tie(biography: Biography, decided: Tie, right: bool) -> Biography:
    relation = RELATIONS[decided.relation]

    def gives_way(tie: Tie) -> bool:
        if {id(tie.person), id(tie.relative)} != {id(decided.person), id(decided.relative)}:
            return False
        other = RELATIONS[_kin_class(tie, decided.person)]
        # A cousin may be a wife too, but not by the same words, and never a mother.
        rival = other.generation != relation.generation or (tie.start < decided.end and decided.start < tie.end)
        return other.neutral == relation.neutral or (right and rival and tie.source != USER)

    kinship = [tie for tie in biography.kinship if not gives_way(tie)] + [decided] * right
    return replace(biography, kinship=tuple(sorted(kinship, key=lambda tie: tie.start)))


def _close(biography: Biography, confirmed: Iterable[Person]) -> Biography:
    """Leave only the people and ties that the user decided are right."""
    kinship = tuple(tie for tie in biography.kinship if tie.source == USER)
    kept = {locate(biography.people, person) for person in confirmed}
    rest = {id(person): None for index, person in enumerate(biography) if index not in kept}
    return _recast(replace(biography, kinship=kinship), rest)


def correct(biography: Biography, decisions: Iterable[tuple[Correction, Target]]) -> Biography:
    """Apply the decisions about this text in the order in which they were made."""
    confirmed: list[Person] = []
    done = False
    for correction, target in decisions:
        if correction.person:
            biography = _confirm(biography, target.people[0], correction.person, confirmed)
        elif correction.right:
            biography = _restore(biography, target.people)
        elif correction.kind == "person":
            biography = _reject(biography, target.people[0])
        if correction.right:
            confirmed += [correction.person] if correction.person else target.people

        places = [place for person in target.people if (place := locate(biography.people, person)) is not None]
        if correction.tie and len(set(places)) == 2:
            tie = Tie(biography[places[0]], relative=biography[places[1]], **correction.tie, source=USER)
            biography = _decide_tie(biography, tie, correction.right)
        elif correction.kind == "subject":
            biography = replace(biography, subject=biography[places[0]] if places else None)
        elif correction.kind == "done":
            done = correction.right
    return _close(biography, confirmed) if done else biography
