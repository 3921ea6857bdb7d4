"""Sort the people of a biography into families, and each family into generations."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from bioner.relations import RELATIONS, inverse
from bioner.types import Biography, Tie

Kind = Literal["descent", "marriage", "siblings", "distant"]

_KINDS: dict[str, Kind] = {"parent": "descent", "child": "descent", "spouse": "marriage", "sibling": "siblings"}
_STEPS = {relation.code: relation for relation in RELATIONS.values()} | {"C": RELATIONS["wife"]}
_CHAIN = re.compile("(?:[FMSDHWCBZ][^A-Z]*)+")  # 伯父 is FB+
_LINE = re.compile(r"G([-+]\d{1,3})")  # 七世祖 is G-7
_NOT_BY_BIRTH = re.compile("[*°^½]")  # 嗣子, 養女, 繼母, 異母弟
_REMOTE = 1000  # 先祖 stands above every ancestor whose generation is known


class Link(NamedTuple):
    """How the tie of that index is drawn: from `anchor` to `relative`, who stands `up` generations higher."""

    tie: int
    kind: Kind
    anchor: int
    relative: int
    up: int
    seniority: int  # -1 for an elder sibling, 1 for a younger one


@dataclass
class Family:
    """People joined by ties, as indexes into `biography.people`, from the subject outwards."""

    generation: dict[int, int] = field(default_factory=dict)
    reached_by: dict[int, Link] = field(default_factory=dict)  # everyone but the first
    links: list[Link] = field(default_factory=list)


def families(biography: Biography) -> Iterator[Family]:
    """Each group of related people, the subject's first."""
    links_of = defaultdict(list)
    for link in _links(biography.numbered_kinship()):
        links_of[link.anchor].append(link)
        links_of[link.relative].append(link)
    placed: set[int] = set()
    for root in sorted(links_of, key=lambda index: (biography[index] is not biography.subject, index)):
        if root not in placed:
            family = _grow(root, links_of)
            placed.update(family.generation)
            yield family


def _grow(root: int, links_of: Mapping[int, list[Link]]) -> Family:
    """Place everyone by the closest tie that reaches them; a tie that then disagrees is drawn as a distant one."""
    family = Family()
    generation = family.generation
    frontier: list[tuple[bool, int, Link]] = []

    def place(person: int, level: int) -> None:
        generation[person] = level
        for link in links_of[person]:
            if not (link.anchor in generation and link.relative in generation):
                heappush(frontier, (link.kind == "distant", abs(link.up), link))

    place(root, 0)
    while frontier:
        *_, link = heappop(frontier)
        for known, new, up in ((link.anchor, link.relative, link.up), (link.relative, link.anchor, -link.up)):
            if new not in generation:
                family.reached_by[new] = link
                place(new, generation[known] + up)
        agrees = generation[link.relative] - generation[link.anchor] == link.up
        family.links.append(link if agrees else link._replace(kind="distant"))
    return family


def _links(ties: Sequence[tuple[int, int, Tie]]) -> Iterator[Link]:
    forebears = _forebears(ties)
    for number, (person, relative, tie) in enumerate(ties):
        code, anchor = tie.code or "", person
        kind, up = _reach(tie)
        if kind == "distant" and _CHAIN.fullmatch(code):
            # Start from the nearest forebear who is named: 祖父 (FF) is drawn as the father's father.
            steps = re.findall("[A-Z][^A-Z]*", code)
            for taken in range(len(steps) - 1, 0, -1):
                if len(named := forebears.get((person, "".join(steps[:taken])), ())) == 1:
                    anchor, steps = min(named), steps[taken:]
                    break
            kind = _KINDS[_STEPS[steps[0][0]].neutral] if len(steps) == 1 else "distant"
            up = sum(_STEPS[step[0]].generation or 0 for step in steps)
        if up is not None and anchor != relative:
            seniority = code.endswith("-") - code.endswith("+")
            yield Link(number, "distant" if _NOT_BY_BIRTH.search(code) else kind, anchor, relative, up, seniority)


def _reach(tie: Tie) -> tuple[Kind, int | None]:
    """The kind of line for a tie, and how many generations it climbs, if that is known."""
    relation = RELATIONS[tie.relation]
    if relation.neutral in _KINDS:
        return _KINDS[relation.neutral], relation.generation
    if line := _LINE.fullmatch(tie.code or ""):
        return "distant", -int(line[1])
    return "distant", {"ancestor": _REMOTE, "descendant": -_REMOTE}.get(relation.name, relation.generation)


def _forebears(ties: Sequence[tuple[int, int, Tie]]) -> dict[tuple[int, str], set[int]]:
    """Who is each person's F, M, FF, FM and so on, from whichever side the text says it."""
    found = defaultdict(set)
    for person, relative, tie in ties:
        code = _NOT_BY_BIRTH.sub("", tie.code or RELATIONS[tie.relation].code or "")
        if code and not code.strip("FM"):
            found[person, code].add(relative)
        elif (reverse := RELATIONS[inverse(tie.relation, tie.person.sex)].code) in ("F", "M"):
            found[relative, reverse].add(person)
    return found
