"""Labelled records as pairs for the relation classifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bioner.labelled import Record
from bioner.lexicon import Lexicons
from bioner.relate.classifier import NONE, REVERSE, marked
from bioner.relate.grammar import find_links
from bioner.relate.pairs import Pair, kin_pairs, relation_to
from bioner.relate.skeleton import Link, Skeleton
from bioner.training.drafts import draft

_NEARBY = 12  # entities


class Example(NamedTuple):
    """The pairs of one text, each with its label and its weight in the loss."""

    skeleton: Skeleton
    links: Sequence[Link] | None
    pairs: list[Pair]
    labels: list[str]
    weights: list[float]


def examples(records: Iterable[Record]) -> Iterator[Example]:
    """From records of either format, leaving out those that have no pair."""
    for record in records:
        if "people" not in record:
            yield from _of_spans(record)
        elif (example := _of_biography(record)).pairs:
            yield example


def _of_spans(record: Record) -> Iterator[Example]:
    """Every two nearby entities, each pair marked alone as `classify` will have it; most have no relation."""
    spans = [(entity["start"], entity["end"]) for entity in record.get("entities", ())]
    labels = {}
    for relation in record.get("relations", ()):
        head, tail = spans[relation["head"]], spans[relation["tail"]]
        labels[min(head, tail), max(head, tail)] = REVERSE * (head > tail) + relation["type"]
    ordered, lexicons = sorted(set(spans)), Lexicons()
    for number, tail in enumerate(ordered):
        for head in ordered[max(0, number - _NEARBY) : number]:
            if head[1] <= tail[0]:
                skeleton = Skeleton(marked(record["text"], [head, tail]), lexicons)
                yield Example(skeleton, None, [Pair(head[0], tail[0])], [labels.get((head, tail), NONE)], [1.0])


def _of_biography(record: Record) -> Example:
    """The pairs that the pipeline would ask about. The labels say who is tied, not where: see `_shares`."""
    read = draft(record)
    skeleton, links = read.skeleton, find_links(read.skeleton)
    pairs, ends, labels, stated = [], [], [], []
    for pair in kin_pairs(skeleton, links):
        head, tail = read.ends(pair)
        right = read.tied.get((head, tail), [NONE])
        if right != [NONE] or not read.optional & {head, tail}:
            hint = pair.link and relation_to(skeleton.who[pair.head], pair.link)
            pairs.append(pair)
            ends.append(frozenset((head, tail)))
            labels.append(hint if hint and hint in right else right[0])
            stated.append(hint in right)
    return Example(skeleton, links, pairs, labels, _shares(ends, labels, stated))


def _shares(ends: Sequence[frozenset[str | None]], labels: Sequence[str], stated: Sequence[bool]) -> list[float]:
    """A tie is taught where the grammar read it rightly; failing that, by all its pairs in equal shares."""
    read, counts = {each for each, yes in zip(ends, stated, strict=True) if yes}, Counter(ends)
    return [
        1.0 if label == NONE else float(yes) if each in read else 1 / counts[each]
        for each, label, yes in zip(ends, labels, stated, strict=True)
    ]
