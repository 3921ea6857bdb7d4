"""An archive as a network, for networkx, Gephi and Cytoscape."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from bioner.archive import Archive, Entry
from bioner.archive.sheets import Cell, replacing
from bioner.display.wording import printable
from bioner.errors import InputError
from bioner.family import Family, Step
from bioner.relations import RELATIONS

if TYPE_CHECKING:
    import networkx as nx

WINDOW = 50  # characters: a sentence or two

Edge = tuple[str, str, dict[str, Cell]]


def to_graph(archive: Archive, *, cooccurrence: bool = False, window: int = WINDOW) -> nx.MultiDiGraph:
    """One node an identity, and one edge from a person to each relative; an edge's `kind` tells kin from the rest."""
    import networkx as nx

    if window < 1:
        raise InputError(f"The window is a number of characters, at least 1, not {window}.")
    family = Family(archive)
    graph = nx.MultiDiGraph()
    for one in family.people.values():
        names = {"label": one.name, "name": one.name}  # Gephi shows the one, Cytoscape the other
        facts = {"sex": one.sex, "born": one.born, "died": one.died, "native_place": one.native_place}
        aliases = "、".join(alias.text for alias in one.aliases)
        documents = len({document for document, _ in one.appearances})
        graph.add_node(one.id, **_attributes({**names, **facts, "aliases": aliases, "documents": documents}))
    edges = chain(_kin(family.ties), _cooccurrences(archive.entries(), window) if cooccurrence else ())
    # The key becomes the edge's id in GraphML, which has to be unique in the whole file.
    graph.add_edges_from((a, b, key, _attributes(facts)) for key, (a, b, facts) in enumerate(edges))
    return graph


def write_graph(graph: nx.MultiDiGraph, path: Path) -> None:
    """GEXF or GraphML, by the ending."""
    import networkx as nx

    write = nx.write_gexf if path.suffix.lower() == ".gexf" else nx.write_graphml
    with replacing(path) as partial, partial.open("wb") as file:
        write(graph, file)


def _attributes(facts: dict[str, Cell]) -> dict[str, Cell]:
    known = ((name, value) for name, value in facts.items() if value not in (None, ""))
    return {name: printable(value) if isinstance(value, str) else value for name, value in known}


def _kin(ties: Iterable[Step]) -> Iterator[Edge]:
    """A tie is one edge, however many texts state it and from whichever side; the surest statement speaks for all."""
    statements = defaultdict(list)
    for step in ties:
        a, b, relation = step.person.id, step.relative.id, RELATIONS[step.relation]
        statements[min((a, b, relation.neutral), (b, a, relation.inverse))].append(step)
    for steps in statements.values():
        best = max(steps, key=lambda step: step.tie.confidence)
        facts: dict[str, Cell] = {"kind": "kin", "weight": 1.0, "label": best.relation, "relation": best.relation}
        facts |= {"code": best.code, "term": best.tie.term, "confidence": float(best.tie.confidence)}
        facts |= {"evidence": best.tie.evidence, "document": best.document, "page": best.page}
        yield best.person.id, best.relative.id, facts | {"documents": len({step.document for step in steps})}


def _cooccurrences(entries: Iterable[Entry], window: int) -> Iterator[Edge]:
    """Each biography adds to a pair's weight: 1 if their names touch, falling to 0 at `window` characters apart."""
    weights = defaultdict(list)
    for entry in entries:
        for pair, gap in _gaps(entry, window).items():
            weights[pair].append(1 - gap / window)
    for (a, b), shares in weights.items():
        yield a, b, {"kind": "cooccurrence", "weight": round(sum(shares), 6), "documents": len(shares)}


def _gaps(entry: Entry, window: int) -> dict[tuple[str, str], int]:
    """The fewest characters between each two people, where that is under `window`."""
    people = zip(entry.ids, entry.biography, strict=True)
    gaps: dict[tuple[str, str], int] = {}
    recent: deque[tuple[int, str]] = deque()
    for start, end, id in sorted((mention.start, mention.end, id) for id, one in people for mention in one.mentions):
        while recent and start - recent[0][0] >= window:
            recent.popleft()
        for previous, other in recent:
            pair, gap = (min(id, other), max(id, other)), max(start - previous, 0)
            if id != other and gap < gaps.get(pair, window):
                gaps[pair] = gap
        recent.append((end, id))
    return gaps
