"""What the kinship reader is shown: a skeleton's tokens, and for each name the people whose kin it may be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from bioner.features import Vocabulary, code_points
from bioner.fold import fold
from bioner.model import Ints
from bioner.relate.pairs import (
    DISTANCES,
    FACT_VALUES,
    FACTS,
    NEUTRAL,
    PADDING,
    RULES,
    Pair,
    column_sizes,
    kin_pairs,
    pair_facts,
    read_tokens,
    relation_to,
)
from bioner.relate.skeleton import Link, Skeleton

PLACES = 3  # the first columns of a candidate are the tokens of the head, of its person's first name, and of the tail
CANDIDATE_FACTS = FACTS + 1
_PEOPLE, _WITHIN = 10, 600  # who are candidates: so many people, last named within so many characters
_WIDTH = _PEOPLE + 2  # with the subject and the grammar's choice
_REACH = 7
_AROUND = (np.arange(-8, 12), np.arange(-2, 8), np.arange(-36, 20))  # the tokens that are read around each place
_NAMES = 256  # in a passage
_AGAIN = 8  # how many names back the same person is noticed


class Passage(NamedTuple):
    """`rows` has the pairs of each tail, the nearest head first; `candidates` has their ids, padded with zeros."""

    tokens: Ints
    candidates: Ints
    rows: list[list[Pair]]


def token_sizes(vocabulary: Vocabulary) -> list[int]:
    """How many ids each column has: those of `read_tokens`, then those of `_name_columns`."""
    return [*column_sizes(vocabulary)[:2], 2, len(vocabulary), _AGAIN + 1, 4, 1 + 2 * len(NEUTRAL), 1 + len(RULES)]


def passages(skeleton: Skeleton, links: Sequence[Link], vocabulary: Vocabulary) -> Iterator[Passage]:
    """The text in pieces of bounded size; nearly every biography is one piece."""
    pairs = sorted(kin_pairs(skeleton, links, people=_PEOPLE, within=_WITHIN), key=lambda pair: pair.tail)
    if not pairs:
        return
    rows = [sorted(islice(row, _WIDTH), key=lambda pair: -pair.head) for _, row in groupby(pairs, lambda p: p.tail)]
    offsets, tokens = read_tokens(skeleton, vocabulary, _REACH)
    tokens = np.concatenate([tokens[:, :3], np.zeros((len(tokens), 5), tokens.dtype)], axis=1)
    tokens[offsets.searchsorted(list(skeleton.who)) + PADDING, 3:] = _name_columns(skeleton, links, vocabulary)
    firsts = {person: at for at, person in reversed(skeleton.who.items())}
    facts = pair_facts(skeleton, [pair for row in rows for pair in row], links)
    for first in range(0, len(rows), _NAMES):
        some = rows[first : first + _NAMES]
        names = np.array([(head, firsts[skeleton.who[head]], tail) for row in some for head, tail, _ in row])
        places = offsets.searchsorted(names) + PADDING
        near = [np.unique(at)[:, None] + steps for at, steps in zip(places.T, _AROUND, strict=True)]
        read = np.unique(np.concatenate(near, axis=None))
        read = read[(read >= PADDING - 2) & (read < len(tokens) - PADDING + 2)]
        distances = np.minimum(1 + DISTANCES.searchsorted(places[:, 0] - places[:, 2], "right"), FACT_VALUES - 1)
        lengths = np.array([len(row) for row in some])
        filled = np.arange(_WIDTH) < lengths[:, None]
        candidates = np.zeros((*filled.shape, PLACES + CANDIDATE_FACTS), np.int32)
        candidates[filled] = np.column_stack([read.searchsorted(places), list(islice(facts, len(names))), distances])
        yield Passage(tokens[read], candidates, some)


def _name_columns(skeleton: Skeleton, links: Sequence[Link], vocabulary: Vocabulary) -> Ints:
    """For each name: its last character, when it last stood, whose surname it has, and what the grammar made of it."""
    names = [fold(person.name) for person in skeleton.biography]
    surname = "" if skeleton.subject is None else names[skeleton.subject][0]
    brought_by = {max(link.names): link for link in reversed(links)}
    last: dict[int, int] = {}
    rows, before = [], ""
    for number, (at, person) in enumerate(skeleton.who.items()):
        role = rule = 0
        if link := brought_by.get(at):
            owner = link.person + link.relative - person
            role = 1 + 2 * NEUTRAL.index(relation_to(owner, link)) + (owner == skeleton.subject)
            rule = RULES[link.rule]
        again = min(number - last.get(person, number), _AGAIN)
        rows.append((again, (names[person][0] == surname) + 2 * (names[person][0] == before), role, rule))
        last[person], before = number, names[person][0]
    endings = vocabulary(code_points("".join(names[person][-1] for person in skeleton.who.values())))
    return np.column_stack([endings, rows])
