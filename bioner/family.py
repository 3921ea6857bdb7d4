"""What follows from the stated ties: a person's relatives, and how two people are related."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from bioner.archive import Archive
from bioner.errors import InputError
from bioner.fold import fold
from bioner.link import Identity
from bioner.relations import RELATIONS, Sex, inverse, with_sex
from bioner.types import Biography, Person, Tie

# A link goes up, down, to a sibling or by marriage: its code for a man, a woman, and either.
_CODES = {"u": ("F", "M", "G-1"), "d": ("S", "D", "G+1"), "s": ("B", "Z", "K"), "m": ("H", "W", "A")}
_SEXES: tuple[Sex | None, ...] = ("male", "female", None)
_OTHER_SEX: dict[Sex | None, Sex | None] = {"male": "female", "female": "male", None: None}
_LETTERS = {code: (way, sex) for way in _CODES for code, sex in zip(_CODES[way], _SEXES, strict=True) if sex}
_LETTERS["C"] = _LETTERS["W"]
_REVERSE = str.maketrans("udUD+-", "duDU-+")
_QUALIFIERS = frozenset("*°^½~%!")  # adopted, step, half…: unlike birth order, they change what follows from a tie

# The ways of each relation, first match first. One that is spelled in plain letters has no other way.
_WAYS = {
    "parent": "u",
    "child": "d",
    "sibling": "s",
    "spouse": "m",
    "grandparent": "uu",
    "grandchild": "dd",
    "father_in_law": "mu",  # 岳父 WF
    "son_in_law": "dm",  # 婿 DH
    "ancestor": "[uU]+",
    "descendant": "[dD]+",
    "uncle": "u+sm?|uusd",  # 伯父 FB, 姑丈 FZH, 從父 FFBS
    "nephew": "m?sd+|usdd",  # 姪 BS, 內姪 WBS, 堂姪 FBSS
    "cousin": "usd|uusdd|uuusddd",  # 堂兄 FBS, 再從兄 FFBSS
    "sibling_in_law": "ms|sm|msm",  # 內兄 WB, 嫂 BW, 連襟 WZH
    "relative": ".*",
}
_SHORTCUTS = {"su": "u", "ds": "d"}  # 兄之父 is 父; 子之弟 is 子
_SHORTCUTS_BETWEEN_NAMES = _SHORTCUTS | {"ud": "s", "ss": "s", "du": "m"}  # an unnamed 父之子 may be oneself


class Link(NamedTuple):
    """One letter of a kinship code, with its marks.

    `way` is u (up), d (down), s (sibling) or m (marriage); U or D for untold generations; x for any other vague tie.
    """

    way: str
    sex: Sex | None
    code: str

    @classmethod
    def of(cls, way: str, sex: Sex | None, marks: str = "") -> Link:
        """The link that goes one way to someone of that sex."""
        return cls(way, sex, _CODES[way][_SEXES.index(sex)] + marks)

    @property
    def qualifiers(self) -> str:
        """The marks for adoption, step and half relatives and the like."""
        return "".join(mark for mark in self.code if mark in _QUALIFIERS)

    def back(self, sex: Sex | None) -> Link:
        """This link from its far end, to someone of that sex: an elder brother's B+ gives B- or Z-."""
        way, code = self.way.translate(_REVERSE), self.code.translate(_REVERSE)
        if way not in _CODES:
            return Link(way, sex, code)
        age = "".join(mark for mark in code if mark in "+-") if way == "s" else ""
        return Link.of(way, sex or (_OTHER_SEX[self.sex] if way == "m" else None), age + self.qualifiers)


def _parse(code: str, sex: Sex | None) -> Iterator[Link]:
    """The links of a code that ends at someone of that sex."""
    tokens = re.findall("([A-Z])([^A-Z]*)", code)
    for place, (letter, marks) in enumerate(tokens, 1):
        end = sex if place == len(tokens) else None
        if letter in _LETTERS:
            yield Link(*_LETTERS[letter], letter + marks)
        elif line := re.fullmatch(r"G([-+])([1-9]\d?|n)(\D*)", letter + marks):
            way = "u" if line[1] == "-" else "d"
            if line[2] == "n":
                yield Link(way.upper(), end, line[0])
            else:
                yield from [Link.of(way, None)] * (int(line[2]) - 1) + [Link.of(way, end, line[3])]
        else:
            yield Link("x", end, letter + marks)


@cache
def _links(relation: str, code: str | None, start: Sex | None, end: Sex | None) -> tuple[Link, ...]:
    """The links of a tie between people of those sexes; the relation speaks where the code is vague."""
    links = tuple(_parse(code or RELATIONS[relation].code or "", end)) or (Link("x", end, ""),)
    ways = _WAYS[RELATIONS[relation].neutral]
    if links[0].way != "x" or not ways.isalpha():
        return links
    first = _OTHER_SEX[start] if ways[0] == "m" else None
    sexes = [end or first] if len(ways) == 1 else [first, end]
    return tuple(map(Link.of, ways, sexes))


@cache
def _links_back(links: tuple[Link, ...], start: Sex | None) -> tuple[Link, ...]:
    sexes = (start, *(link.sex for link in links))
    return tuple(map(Link.back, links, sexes))[::-1]


def _shorten(steps: Iterable[Step]) -> list[Link]:
    """The links of a path, less its detours: FS is B."""
    kept: list[tuple[Link, Identity | None]] = []  # each with whom it starts from, if they are named
    for step in steps:
        for place, link in enumerate(step.links, 1):
            start = step.person if place == 1 else None
            while kept and not (kept[-1][0].qualifiers or link.qualifiers):
                previous, origin = kept[-1]
                shortcuts = _SHORTCUTS_BETWEEN_NAMES if origin and place == len(step.links) else _SHORTCUTS
                way = shortcuts.get(previous.way + link.way)
                if not way or (way == "m" and origin and origin.sex == link.sex):  # two fathers are no couple
                    break
                link, start = Link.of(way, link.sex), kept.pop()[1]
            kept.append((link, start))
    return [link for link, _ in kept]


def _spell(links: Sequence[Link]) -> str | None:
    """The code of a chain. A direct line through someone of unknown sex is counted: G+2."""
    parts = []
    for way, group in groupby(links, key=lambda link: link.way):
        run = list(group)
        if way in "ud" and not all(link.sex for link in run):
            parts.append(f"G{'-' if way == 'u' else '+'}{len(run)}" + "".join(link.qualifiers for link in run))
        else:
            parts += [link.code for link in run]
    return "".join(parts) if all(parts) else None


@dataclass(frozen=True, slots=True)
class Step:
    """`relative` is `person`'s `relation`, as `tie` states, from this side or the other, in `document`."""

    person: Identity
    relation: str
    relative: Identity
    code: str | None
    tie: Tie
    document: str | None
    page: int | None
    links: tuple[Link, ...]

    def __repr__(self) -> str:
        return f"Step({self.person.name!r}, {self.relation!r}, {self.relative.name!r}, code={self.code!r})"

    def back(self) -> Step:
        """The same tie from the relative's side."""
        links = _links_back(self.links, self.person.sex)
        relation = inverse(self.relation, links[-1].sex)
        return Step(self.relative, relation, self.person, _spell(links), self.tie, self.document, self.page, links)


@dataclass(frozen=True, slots=True)
class Kin:
    """`relative` is `person`'s `relation`. It is `derived` from the ties of `path` unless one of them states it."""

    person: Identity
    relation: str
    relative: Identity
    code: str | None
    derived: bool
    path: tuple[Step, ...] = field(repr=False)

    @classmethod
    def of(cls, path: tuple[Step, ...]) -> Kin:
        """What a path of stated ties comes to."""
        first, relative = path[0], path[-1].relative
        if len(path) == 1:
            return cls(first.person, first.relation, relative, first.code, False, path)
        links = _shorten(path)
        ways = "".join(link.way for link in links)
        relation = next(relation for relation, pattern in _WAYS.items() if re.fullmatch(pattern, ways))
        return cls(first.person, with_sex(relation, links[-1].sex), relative, _spell(links), True, path)

    def __repr__(self) -> str:
        names = f"{self.person.name!r}, {self.relation!r}, {self.relative.name!r}"
        return f"Kin({names}, code={self.code!r}, derived={self.derived})"


class Family:
    """The people of a biography or an archive, and the ties between them, ready for questions.

    A person is asked for by name or alias, in either script; by id; or as a `Person` or an `Identity`.
    `people` holds everyone by id, and `ties` every statement in the order of the texts.
    """

    def __init__(self, source: Biography | Archive) -> None:
        stated: list[tuple[str, str, Tie, tuple[str | None, int | None]]]
        self._ids: dict[str | Person, str] = {}
        if isinstance(source, Biography):
            people = [_identity(source, index) for index in range(len(source))]
            stated = [(str(a), str(b), tie, (source.id, None)) for a, b, tie in source.numbered_kinship()]
            self._ids.update((person, str(index)) for index, person in enumerate(source))
        elif isinstance(source, Archive):
            people = list(source.identities())
            stated = [
                (entry.ids[a], entry.ids[b], tie, (entry.document.id, entry.document.page_at(tie.start)))
                for entry in source.entries()
                for a, b, tie in entry.biography.numbered_kinship()
            ]
            self._ids.update(source.retired())
        else:
            raise TypeError(f"Expected a Biography or an Archive(folder), not {type(source).__name__}.")
        sexes = {id: sex for _, id, tie, _ in stated if (sex := RELATIONS[tie.relation].sex)}
        self.people = {one.id: one if one.sex else replace(one, sex=sexes.get(one.id)) for one in people}
        self.ties = tuple(_step(self.people[a], self.people[b], tie, *at) for a, b, tie, at in stated if a != b)

    def person(self, who: str | Person | Identity) -> Identity:
        """The one person meant by a name, an alias or an id."""
        id = who.id if isinstance(who, Identity) else self._ids.get(who, who)
        if isinstance(id, str) and id in self.people:
            return self.people[id]
        name = who if isinstance(who, str) else who.name
        found = self._names.get(fold(name), [])
        found = [one for one in found if fold(one.name) == fold(name)] or found
        if not found:
            raise InputError(f"Nobody here is called {name}. Give a full name, an alias or an id.")
        if len(found) > 1:
            choices = ", ".join(f"{one.id!r} (in {one.appearances[0][0] or 'this text'})" for one in found[:10])
            raise InputError(f"{len(found)} people are called {name}. Give an id instead: {choices}")
        return found[0]

    def relatives(self, who: str | Person | Identity, *relations: str, within: int = 2) -> list[Kin]:
        """Everyone at most `within` ties away, fewest first; or only the given relations, such as "child"."""
        if unknown := set(relations) - RELATIONS.keys():
            raise InputError(f"There is no relation {min(unknown)!r}. Choose from: {', '.join(RELATIONS)}.")
        found = map(Kin.of, takewhile(lambda path: len(path) <= within, self._paths(self.person(who))))
        return [kin for kin in found if not relations or any(_is_a(kin.relation, wanted) for wanted in relations)]

    def relation(self, who: str | Person | Identity, other: str | Person | Identity) -> Kin | None:
        """What `other` is to `who`, by the fewest ties; None if no ties lead from one to the other."""
        goal = self.person(other)
        return next((Kin.of(path) for path in self._paths(self.person(who)) if path[-1].relative is goal), None)

    @cached_property
    def _names(self) -> dict[str, list[Identity]]:
        names = defaultdict(list)
        for one in self.people.values():
            for key in {fold(one.name), *(fold(alias.text) for alias in one.aliases)}:
                names[key].append(one)
        return names

    @cached_property
    def _steps(self) -> dict[str, list[Step]]:
        steps = defaultdict(list)
        for tie in self.ties:
            steps[tie.person.id].append(tie)
            steps[tie.relative.id].append(tie.back())
        return steps

    def _paths(self, start: Identity) -> Iterator[tuple[Step, ...]]:
        """The best path to each relative, breadth first."""
        seen = {start.id}
        ends: dict[str, tuple[Step, ...]] = {start.id: ()}
        while ends:
            rivals = defaultdict(list)
            for id, path in ends.items():
                for step in self._steps[id]:
                    if step.relative.id not in seen:
                        rivals[step.relative.id].append((*path, step))
            ends = {id: min(paths, key=_vagueness) if paths[1:] else paths[0] for id, paths in rivals.items()}
            seen.update(ends)
            yield from ends.values()


def _identity(biography: Biography, index: int) -> Identity:
    one, appearance = biography[index], (biography.id or "", index)
    return Identity(str(index), one.name, one.sex, one.born, one.died, one.native_place, one.aliases, (appearance,))


def _step(person: Identity, relative: Identity, tie: Tie, document: str | None, page: int | None) -> Step:
    links = _links(tie.relation, tie.code, person.sex, relative.sex)
    return Step(person, tie.relation, relative, tie.code or _spell(links), tie, document, page, links)


def _vagueness(path: Sequence[Step]) -> tuple[int, ...]:
    """Of paths with as many ties, the best is exact, then short, then by blood, then sure of each sex."""
    links = _shorten(path)
    ways = [link.way for link in links]
    unknown = sum(link.sex is None for link in links)
    return sum(way not in _CODES for way in ways), len(ways), ways.count("m"), unknown


def _is_a(relation: str, wanted: str) -> bool:
    """A son is a child; but an aunt is no uncle, although that word names the family of both."""
    return relation == wanted or (RELATIONS[wanted].sex is None and RELATIONS[relation].neutral == wanted)
