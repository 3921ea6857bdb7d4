"""Labelled biographies as lessons for the kinship reader."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioner.features import Vocabulary
from bioner.labelled import Record
from bioner.model import Ints
from bioner.relate.candidates import passages
from bioner.relate.classifier import KIN_LABELS
from bioner.relate.grammar import find_links
from bioner.relations import RELATIONS
from bioner.training.drafts import Draft, Ends, draft


class Lesson(NamedTuple):
    """A passage, the labels that each candidate may have, and the rows of `tie_loss`'s evidence."""

    tokens: Ints
    candidates: Ints
    allowed: NDArray[np.bool_]
    evidence: Ints


def lessons(records: Iterable[Record], vocabulary: Vocabulary) -> Iterator[Lesson]:
    """The passages that the pipeline would ask about: given the right names, and with the tagger's own mistakes."""
    for record in records:
        right, own = draft(record), draft(record, told=False)
        for read in [right] if right.skeleton.text == own.skeleton.text else [right, own]:
            yield from _lessons(read, vocabulary)


def _lessons(read: Draft, vocabulary: Vocabulary) -> Iterator[Lesson]:
    shared = _shared_children(read)
    for tokens, candidates, rows in passages(read.skeleton, find_links(read.skeleton), vocabulary):
        allowed = np.ones((*candidates.shape[:2], len(KIN_LABELS)), bool)
        ties: dict[frozenset[object], int] = {}
        evidence = []
        for row, pairs in enumerate(rows):
            for column, pair in enumerate(pairs):
                head, tail = ends = read.ends(pair)
                stated = read.tied.get(ends, [])
                if stated or read.optional.isdisjoint(ends):
                    is_read = pair.link or read.skeleton.subject == read.skeleton.who[pair.head]
                    fitting = [*stated, shared.get(ends) if is_read else None]
                    allowed[row, column, 1:] = [label in fitting for label in KIN_LABELS[1:]]
                for label in stated:
                    tie = frozenset([(head, label), (tail, RELATIONS[label].inverse)])
                    evidence.append((ties.setdefault(tie, len(ties)), row, column, KIN_LABELS.index(label)))
        yield Lesson(tokens, candidates, allowed, np.array(evidence, np.int64).reshape(-1, 4))


def _shared_children(read: Draft) -> dict[Ends, str]:
    """娶陳氏，生建國 is labelled with either parent or both, so the other one is no mistake, if that is the subject or
    the grammar's choice.
    """
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for (parent, child), relations in read.tied.items():
        children[parent] += [child] * ("child" in relations)
    couples = [ends for ends, relations in read.tied.items() if "spouse" in relations]
    return {
        ends: relation
        for parent, spouse in couples
        for child in children[parent]
        for ends, relation in (((spouse, child), "child"), ((child, spouse), "parent"))
    }
