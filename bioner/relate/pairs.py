"""What the relation classifier is told about a pair of names."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from bioner.cues.patterns import pattern
from bioner.features import Vocabulary, code_points
from bioner.fold import fold
from bioner.model import Ints
from bioner.relate.rules import TRUST
from bioner.relate.skeleton import Link, Skeleton
from bioner.relations import RELATIONS

# A row is the tokens around the head, then those around the tail. A name is one token.
_AROUND_HEAD, _AROUND_TAIL = np.arange(-4, 6), np.arange(-27, 11)
PADDING = 32
_ROWS = 128
DISTANCES = np.array([-40, -24, -16, -12, *range(-9, 11), 13, 17, 22, 28, 40, 60, 100])  # where each band starts
_RELATIONS = {name: number for number, name in enumerate(RELATIONS)}
_USES = {use: number for number, use in enumerate(("noun", "short", "verb", "mutual"))}
RULES = {rule: number for number, rule in enumerate(TRUST, 1)}
_NAME_KINDS = 25

NEUTRAL = tuple(dict.fromkeys(relation.neutral for relation in RELATIONS.values()))
FACTS, HINTS, FACT_VALUES = 13, 5, 32  # the last facts are hints from the grammar; 0 says that none was consulted
_FREQUENCIES = (1, 30, 400, 6000)  # bearers per million
_STOP = pattern("[。！？\n]")


def column_sizes(vocabulary: Vocabulary) -> list[int]:
    """How many ids each column has: character, kind of term or name, role, two distances, facts."""
    distances = len(DISTANCES) + 1
    return [
        len(vocabulary),
        _NAME_KINDS + 2 * len(_USES) * len(RELATIONS),
        8,
        distances,
        distances,
        FACTS * FACT_VALUES,
    ]


class Pair(NamedTuple):
    """The offsets of two names, and the grammar's link between them if it has one. The tail is the head's something."""

    head: int
    tail: int
    link: Link | None = None


def relation_to(person: int, link: Link) -> str:
    """What the link's other end is to `person`, without its sex."""
    relation = RELATIONS[link.kin.relation]
    return relation.neutral if link.person == person else relation.inverse


def kin_pairs(skeleton: Skeleton, links: Sequence[Link] = (), *, people: int = 5, within: int = 200) -> list[Pair]:
    """The grammar's links; then each name near a kin term, with the subject and the `people` last named before it."""
    who, text = skeleton.who, skeleton.text
    places: dict[int, list[int]] = {}
    for at, person in who.items():
        places.setdefault(person, []).append(at)

    def last_named(person: int, at: int) -> int:
        return places[person][max(0, bisect(places[person], at) - 1)]

    pairs = []
    for link in links:
        tail = max(link.names)
        other = link.relative if who[tail] == link.person else link.person
        pairs += [Pair(last_named(other, tail), tail, link)] if other in places else []
    linked = {pair[:2] for pair in pairs}
    starts = [term.start for term in skeleton.terms]
    recent: list[int] = []
    for tail, person in who.items():
        following = bisect(starts, tail)
        before = starts[following - 1] if following else -999
        after = starts[following] if following < len(starts) else tail + 999
        opens_clause = text[tail - 1] in "，、；。\n 曰：次"
        if (tail - before < 60 and opens_clause) or _are_close(text, before, tail) or _are_close(text, tail, after):
            heads = {at for at in recent if tail - at < within}
            heads |= {last_named(skeleton.subject, tail)} if skeleton.subject in places else set()
            pairs += [Pair(head, tail) for head in sorted(heads) if who[head] != person and (head, tail) not in linked]
        recent = [*(at for at in recent if who[at] != person), tail][-people:]
    return pairs


def _are_close(text: str, first: int, second: int) -> bool:
    return second - first < 36 and not _STOP.search(text, first, second)


class PairEncoder:
    """Turns pairs into ids. Text further than `reach` from any name or kin term is left out, but for its stops."""

    def __init__(self, vocabulary: Vocabulary, reach: int) -> None:
        self.vocabulary, self.reach = vocabulary, reach

    def __call__(self, skeleton: Skeleton, pairs: Sequence[Pair], links: Sequence[Link] | None) -> Iterator[Ints]:
        """Batches of ids, of shape (pairs, tokens, columns). `links` are the grammar's, if it was consulted."""
        offsets, tokens = read_tokens(skeleton, self.vocabulary, self.reach)
        facts = pair_facts(skeleton, pairs, links)
        for first in range(0, len(pairs), _ROWS):
            names = np.array([pair[:2] for pair in pairs[first : first + _ROWS]])
            heads, tails = offsets.searchsorted(names.T)[:, :, None] + PADDING
            places = np.concatenate([heads + _AROUND_HEAD, tails + _AROUND_TAIL], axis=1)
            ids = np.zeros((*places.shape, 6), np.int64)
            ids[:, :, :4] = tokens[places]
            people = ids[:, :, 3]
            ids[:, :, 2] += 2 * (people == tokens[heads, 3]) + 4 * (people == tokens[tails, 3])
            ids[:, :, 3] = DISTANCES.searchsorted(places - heads, "right")
            ids[:, :, 4] = DISTANCES.searchsorted(places - tails, "right")
            ids[:, :FACTS, 5] = np.array(list(islice(facts, len(names)))) + np.arange(FACTS) * FACT_VALUES
            yield ids


def read_tokens(skeleton: Skeleton, vocabulary: Vocabulary, reach: int) -> tuple[Ints, Ints]:
    """The offsets that are kept, and padded rows of: character, kind, whether text was skipped before, person."""
    codes = code_points(skeleton.text)
    columns = np.zeros((len(codes), 4), np.int32)
    for term in skeleton.terms:
        kind = (_RELATIONS[term.kin.relation] * len(_USES) + _USES[term.use]) * 2 + (term.number is not None)
        columns[term.start : term.end, 1] = _NAME_KINDS + kind
    seen, kinds = set(), []
    for at, person in skeleton.who.items():
        length = 3 if skeleton.biography[person].name.endswith("氏") else min(skeleton.ends[at] - at, 3) - 1
        standing = 2 if at in skeleton.declares else person not in seen
        kinds.append(1 + length + 4 * standing + 12 * (person == skeleton.subject))
        seen.add(person)
    names = list(skeleton.who)
    columns[names, 1], columns[names, 3] = kinds, np.array(list(skeleton.who.values())) + 1

    blank = codes == ord("_")
    near = np.convolve(blank | (columns[:, 1] > 0), np.ones(2 * reach + 1))[reach:-reach] > 0
    columns[1:, 2] = ~near[:-1]
    offsets = np.flatnonzero((near & ~blank) | (codes == ord("。")) | (codes == ord("\n")))
    far = ~near[offsets]
    offsets = offsets[~(far & np.roll(far, -1) & (codes[offsets] == ord("。")))]  # of a run of stops, the last
    tokens = np.zeros((len(offsets) + 2 * PADDING, 4), np.int32)
    tokens[PADDING:-PADDING] = columns[offsets]
    tokens[:, 0] = vocabulary(np.pad(codes[offsets], PADDING, constant_values=ord("\n")))
    return offsets, tokens


def pair_facts(skeleton: Skeleton, pairs: Sequence[Pair], links: Sequence[Link] | None) -> Iterator[tuple[int, ...]]:
    """What the tokens do not show of each pair: the names' likeness, what lies between, and the grammar's view."""
    who, order = skeleton.who, {at: number for number, at in enumerate(skeleton.who)}
    names = [fold(person.name) for person in skeleton.biography]
    surnames = [bisect(_FREQUENCIES, skeleton.lexicons.frequency(name[0])) + 5 * min(len(name), 4) for name in names]
    stops = [found.start() for found in _STOP.finditer(skeleton.text)]
    lines = [at for at in stops if skeleton.text[at] == "\n"]
    counts = {at: (bisect_left(stops, at), bisect_left(lines, at)) for at in who}
    between: dict[tuple[int, int], int] = {}
    brought_by: dict[int, Link] = {}
    for link in links or ():
        brought_by.setdefault(max(link.names), link)
        for person, other in ((link.person, link.relative), (link.relative, link.person)):
            between.setdefault((person, other), 2 + NEUTRAL.index(relation_to(person, link)))

    def other_end(at: int) -> int:
        link = brought_by.get(at)
        return -1 if link is None else link.person + link.relative - who[at]

    for head, tail, own in pairs:
        first, second = who[head], who[tail]
        hints = (
            2 + NEUTRAL.index(relation_to(first, own)) if own else 1,
            1 + RULES[own.rule] if own else 1,
            between.get((first, second), 1),
            between.get((other_end(tail), second), 1),  # whose kin the grammar takes the tail for
            between.get((other_end(tail), first), 1),  # and what the head is to that person
        )
        yield (
            (first == skeleton.subject) + 2 * (second == skeleton.subject) + 4 * (skeleton.subject is None),
            (names[first][0] == names[second][0]) + 2 * (names[first][-2:-1] == names[second][-2:-1]),
            surnames[first],
            surnames[second],
            min(max(order[tail] - order[head], 0), 9),
            min(abs(counts[tail][0] - counts[head][0]), 6),
            min(abs(counts[tail][1] - counts[head][1]), 3),
            min(len(skeleton.biography[first].mentions), 5) + 6 * min(len(skeleton.biography[second].mentions), 4),
            *(hints if links is not None else (0,) * HINTS),
        )
