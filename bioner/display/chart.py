"""The shape of a family tree before it has coordinates: rows of boxes, and the bars that join them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from bioner.display.generations import Family, Kind, Link


@dataclass(eq=False, slots=True)
class Box:
    """A person; or, without a width, the place where a line passes through a row. `x` is its centre."""

    row: int
    width: float = 0
    x: float = 0
    y: float = 0
    above: list[Bar] = field(default_factory=list)
    below: list[Bar] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Bar:
    """A horizontal line over `row`. It meets each of its boxes, upper or lower, at an offset from the box's centre."""

    row: int
    kind: Kind
    uppers: dict[Box, float] = field(default_factory=dict)
    lowers: dict[Box, float] = field(default_factory=dict)
    from_couple: bool = False  # it hangs from the line between two parents, not from their boxes
    y: float = 0

    def join(self, box: Box) -> None:
        """Connect a box of the row above or below."""
        boxes, bars = (self.lowers, box.above) if box.row == self.row else (self.uppers, box.below)
        if box not in boxes:
            boxes[box] = 0
            bars.append(self)


Route = list[Box | Bar]  # from one end of a tie to the other; spouses side by side have no bar between them
Block = list[Box]  # people who stay side by side: spouses, and the parents of one child


class Chart:
    """A family's `boxes` by person, its `rows` of blocks, its `bars`, and a route for each link that is drawn."""

    def __init__(self, family: Family, widths: Mapping[int, float], women: set[int]) -> None:
        row_of = {level: row for row, level in enumerate(sorted(set(family.generation.values()), reverse=True))}
        self.boxes = {person: Box(row_of[level], widths[person]) for person, level in family.generation.items()}
        self.rows: list[list[Block]] = [[] for _ in row_of]
        self.bars: dict[Hashable, Bar] = {}
        self._passages: dict[tuple[Box, int], Box] = {}
        self._neighbours: set[frozenset[Box]] = set()

        self._parents: dict[int, dict[int, None]] = defaultdict(dict)
        for link in family.links:
            if link.kind == "descent":
                child, parent = (link.anchor, link.relative)[:: link.up]
                self._parents[child][parent] = None
        for people in _blocks(family, self._parents.values(), women):
            block = [self.boxes[person] for person in people]
            self.rows[block[0].row].append(block)
            self._neighbours.update(map(frozenset, pairwise(block)))
        self._broods = self._hang_children(family)
        self.routes = {link: route for link in family.links if (route := self._route(link))}

    def _bar(self, key: Hashable, row: int, kind: Kind, *boxes: Box) -> Bar:
        bar = self.bars.setdefault((key, row, kind), Bar(row, kind))
        for box in boxes:
            bar.join(box)
        return bar

    def _hang_children(self, family: Family) -> dict[int, Bar]:
        """One bar for the children of the same parents; a sibling whose parents are not named shares it."""
        broods = {}
        for child, names in self._parents.items():
            box, parents = self.boxes[child], [self.boxes[parent] for parent in names]
            broods[child] = self._bar(frozenset(parents), box.row, "descent", box, *parents)
            broods[child].from_couple = frozenset(parents) in self._neighbours
        siblings = _graph((link.anchor, link.relative) for link in family.links if link.kind == "siblings")
        seen = set(broods)
        for first in [*broods, *siblings]:
            if first not in broods:
                broods[first] = self._bar(first, self.boxes[first].row, "descent", self.boxes[first])
            for sibling in _walk(first, siblings, seen):
                broods[sibling] = broods[first]
                broods[first].join(self.boxes[sibling])
        return broods

    def _route(self, link: Link) -> Route:
        anchor, relative = self.boxes[link.anchor], self.boxes[link.relative]
        if link.kind == "descent":
            return [anchor, self._broods[link.anchor if link.up > 0 else link.relative], relative]
        if link.kind == "marriage":
            couple = frozenset((anchor, relative))
            if couple in self._neighbours:
                return [anchor, relative]
            return [anchor, self._bar(couple, anchor.row + 1, "marriage", anchor, relative), relative]
        if link.kind == "siblings":
            ours, theirs = self._broods[link.anchor], self._broods[link.relative]
            if ours is theirs:
                return [anchor, ours, relative]
            if not ours.uppers.keys().isdisjoint(theirs.uppers):
                return []  # the parent whom they share already shows it
        return self._detour(anchor, relative)

    def _detour(self, anchor: Box, relative: Box) -> Route:
        """The route of a distant tie, which is given room in each row that it passes."""
        step = 1 if relative.row > anchor.row else -1
        stops = [anchor]
        for row in range(anchor.row + step, relative.row, step):
            if (anchor, row) not in self._passages:
                self._passages[anchor, row] = Box(row)
                self.rows[row].append([self._passages[anchor, row]])
            stops.append(self._passages[anchor, row])
        route: Route = [anchor]
        for box, other in pairwise([*stops, relative]):
            route += self._bar((box, other.row), max(box.row, other.row), "distant", box, other), other
        return route


def _graph(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    graph: dict[int, list[int]] = {}
    for one, other in dict.fromkeys(tuple(sorted(pair)) for pair in pairs):
        graph.setdefault(one, []).append(other)
        graph.setdefault(other, []).append(one)
    return graph


def _walk(start: int, graph: Mapping[int, list[int]], seen: set[int]) -> list[int]:
    """`start` and everyone not yet `seen` who can be reached from there, depth first."""
    seen.add(start)
    found, stack = [start], graph.get(start, [])[::-1]
    while stack:
        if (person := stack.pop()) not in seen:
            seen.add(person)
            found.append(person)
            stack += reversed(graph[person])
    return found


def _blocks(family: Family, parent_sets: Iterable[Iterable[int]], women: set[int]) -> Iterator[list[int]]:
    """Everyone in a block, elder siblings first: a husband left of his wife, or between his first and second."""
    couples = [(link.anchor, link.relative) for link in family.links if link.kind == "marriage"]
    partners = _graph(couples + [pair for parents in parent_sets for pair in pairwise(parents)])

    def seniority(person: int) -> tuple[int, int]:
        link = family.reached_by.get(person)
        return (0 if link is None else link.seniority if link.relative == person else -link.seniority), person

    seen: set[int] = set()
    # A block takes its place among siblings from its member nearest the subject, not from who married in.
    groups = [_walk(person, partners, seen) for person in family.generation if person not in seen]
    for group in sorted(groups, key=lambda group: seniority(group[0])):
        hub = max(group, key=lambda person: (len(partners.get(person, ())), person not in women))
        seen = {hub}
        sides = [_walk(partner, partners, seen) for partner in partners.get(hub, ()) if partner not in seen]
        left = sides.pop(0)[::-1] if len(sides) > 1 else []
        yield [*left, hub, *(person for side in sides for person in side)]
