"""Turn ties into couples with their children, which is all that genealogy programs can draw."""

from __future__ import annotations

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bioner.family import Family, Link, Step
from bioner.link import Identity
from bioner.relations import Sex

# Up to a pair of siblings and down again, or a direct line, with marriages at the ends: FBS is usd, WF is mu.
# Not FW, who may or may not be the mother.
_DRAWABLE = re.compile("m?u*sd*m?|m?u*|d+m?")
_LONGEST = 8  # links; 十五世祖 would be a column of placeholders
_ADOPTION = ("*", "°")


class Member(NamedTuple):
    """A named person, by id, or a placeholder, by number."""

    id: str | int
    sex: Sex | None

    @classmethod
    def of(cls, identity: Identity) -> Member:
        """The member for a named person."""
        return cls(identity.id, identity.sex)

    @property
    def named(self) -> bool:
        """Whether a text names this person."""
        return isinstance(self.id, str)


Couple = tuple[Member, ...]  # one or two, the man first


class _Brood(NamedTuple):
    """Siblings by birth, under the one who stands for them all; or one adopted child."""

    child: Member
    adopted: bool = False


@dataclass
class Household:
    """Whether the ties say that a couple married, and their children, each with whether they adopted it."""

    married: bool = False
    children: dict[Member, bool] = field(default_factory=dict)


class _NoPlaceError(Exception):
    """The tie contradicts the tree, or there is no telling whom in the tree its unnamed link means."""


class Pedigree:
    """A tree in which nobody has two fathers by birth or is their own ancestor. A tie that does not fit is left out."""

    def __init__(self, family: Family) -> None:
        self.members = [Member.of(identity) for identity in family.people.values()]  # then the placeholders
        self._siblings: ChainMap[Member, Member] = ChainMap()  # each leads toward the one who stands for them all
        self._parents: ChainMap[_Brood, Couple] = ChainMap()
        self._spouses: ChainMap[Member, tuple[Member, ...]] = ChainMap()
        for step in sorted(family.ties, key=_turn):
            with self._trial():
                self._place(step)
        self._complete_couples(family.ties)
        for brood in dict.fromkeys(map(self._brood, self._siblings)):
            if brood not in self._parents:  # siblings need a family to be siblings in
                self._parents[brood] = (self._placeholder("male"),)

    def households(self) -> dict[Couple, Household]:
        """Every couple, and every lone parent."""
        households = {_couple((a, b)): Household(married=True) for a in self._spouses for b in self._spouses[a]}
        for child in self.members:
            for brood in (self._brood(child), _Brood(child, adopted=True)):
                if couple := self._parents.get(brood):
                    households.setdefault(couple, Household()).children[child] = brood.adopted
        return households

    @contextmanager
    def _trial(self) -> Iterator[None]:
        """Keep all the changes made inside, or none."""
        tables: list[ChainMap[Any, Any]] = [self._siblings, self._parents, self._spouses]
        count = len(self.members)
        for table in tables:
            table.maps.insert(0, {})
        try:
            yield
        except _NoPlaceError:
            del self.members[count:]
            for table in tables:
                table.maps[0].clear()
        for table in tables:
            table.update(table.maps.pop(0))

    def _place(self, step: Step) -> None:
        ways = "".join(link.way for link in step.links)
        qualifiers = "".join(link.qualifiers for link in step.links)
        adopted = ways in ("u", "d") and qualifiers in _ADOPTION
        if not _DRAWABLE.fullmatch(ways) or len(ways) > _LONGEST or (qualifiers and not adopted):
            raise _NoPlaceError
        person, relative = Member.of(step.person), Member.of(step.relative)
        if "s" in ways:  # only the way up is certain, from either end: a man has many sons, but one father
            near, far = step.links[: ways.index("s")], step.back().links[: ways[::-1].index("s")]
            self._join(self._follow(person, near), self._follow(relative, far))
        elif "d" in ways:
            self._place(step.back())
        elif ways == "m":
            self._marry(person, relative)
        elif ways != "u":
            self._add_parents(self._birth_brood(self._follow(person, step.links[:-1])), [relative])
        elif relative not in self._parents.get(_Brood(person, adopted=True), ()):
            self._add_parents(_Brood(person, adopted=True) if adopted else self._brood(person), [relative])

    def _follow(self, member: Member, links: Sequence[Link]) -> Member:
        """Go along links to spouses and parents, making placeholders for those who are not in the tree."""
        for link in links:
            member = self._unnamed_spouse(member, link.sex) if link.way == "m" else self._parent(member, link.sex)
        return member

    def _parent(self, child: Member, sex: Sex | None) -> Member:
        brood = self._birth_brood(child)
        parents = self._parents.get(brood, ())
        for parent in parents:
            if parent.sex == sex and (sex or not parent.named):
                return parent
        if any(not (sex and parent.sex) for parent in parents):
            raise _NoPlaceError  # G-2 does not say on whose side
        parent = self._placeholder(sex)
        self._add_parents(brood, [parent])
        return parent

    def _unnamed_spouse(self, member: Member, sex: Sex | None) -> Member:
        spouses = self._spouses.get(member, ())
        if any(spouse.named for spouse in spouses):
            raise _NoPlaceError  # 岳父 does not say which wife's father
        if not spouses:
            self._marry(member, self._placeholder(sex))
        return self._spouses[member][0]

    def _placeholder(self, sex: Sex | None) -> Member:
        self.members.append(Member(len(self.members), sex))
        return self.members[-1]

    def _marry(self, first: Member, second: Member) -> None:
        for member, spouse in ((first, second), (second, first)):
            self._spouses[member] = tuple(dict.fromkeys((*self._spouses.get(member, ()), spouse)))

    def _brood(self, member: Member) -> _Brood:
        while sibling := self._siblings.get(member):
            member = sibling
        return _Brood(member)

    def _birth_brood(self, member: Member) -> _Brood:
        if _Brood(member, adopted=True) in self._parents:
            raise _NoPlaceError  # 兄 and 祖父 do not say in which of the two families
        return self._brood(member)

    def _join(self, first: Member, second: Member) -> None:
        """Make two people siblings."""
        if first == second:
            raise _NoPlaceError
        # Ids are digests, so taking the lesser keeps the way to it short.
        brood, other = sorted(map(self._birth_brood, (first, second)), key=str)
        if brood != other:
            self._siblings[other.child] = brood.child
            self._add_parents(brood, self._parents.get(other, ()))

    def _add_parents(self, brood: _Brood, more: Iterable[Member]) -> None:
        parents = _couple((*self._parents.get(brood, ()), *more))
        sexes = [parent.sex for parent in parents if parent.sex]
        if len(parents) > 2 or len(set(sexes)) < len(sexes) or brood in self._lineage(parents):
            raise _NoPlaceError
        if parents:
            self._parents[brood] = parents

    def _lineage(self, members: Iterable[Member]) -> set[_Brood]:
        """The broods of these people and of all their ancestors."""
        found: set[_Brood] = set()
        waiting = list(members)
        while waiting:
            member = waiting.pop()
            for brood in {self._brood(member), _Brood(member, adopted=True)} - found:
                found.add(brood)
                waiting += self._parents.get(brood, ())
        return found

    def _complete_couples(self, ties: Iterable[Step]) -> None:
        """娶黃月娥，長子建國: give a lone parent's children to the only spouse too, if nothing hints at another."""
        partners = defaultdict(set)
        for couple in self.households():
            for member in couple:
                partners[member].update(set(couple) - {member})
        blended = {end.id for step in ties if _hints_at_another_home(step) for end in (step.person, step.relative)}
        for brood, parents in list(self._parents.items()):
            spouses = self._spouses.get(parents[0], ())
            alone = len(parents) == len(spouses) == len(partners[parents[0]]) == 1 and spouses[0].named
            if alone and not brood.adopted and blended.isdisjoint((parents[0].id, spouses[0].id)):
                with self._trial():
                    self._add_parents(brood, spouses)


def _couple(members: Iterable[Member]) -> Couple:
    return tuple(sorted(set(members), key=lambda one: (("male", None, "female").index(one.sex), str(one.id))))


def _hints_at_another_home(step: Step) -> bool:
    """繼母 M^, 繼室 W2, 妾 C; but not 嗣子 S*."""
    link, *rest = step.links
    numbered = link.way == "m" and not rest and link != Link.of("m", link.sex)
    return numbered or link.qualifiers not in ("", *_ADOPTION)


def _turn(step: Step) -> tuple[float, ...]:
    """Whatever comes first wins a contradiction: short ties, exact ones, adoptions, parents, then the surest."""
    first, vague = step.links[0], any(not link.sex for link in step.links[:-1])
    return vague, len(step.links), not first.qualifiers, first.way == "s", -step.tie.confidence
