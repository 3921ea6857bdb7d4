"""Judge spans, and relations between labelled spans, against the span format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from bioner.evaluation.scores import Item, Judgement, compare
from bioner.labelled import Record
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.types import Biography, Span

# What the second span is to the first, or None.
Classifier = Callable[[str, Span, Span], str | None]

_NEIGHBOURS = 30  # an entity is paired with this many on either side, so that a long text costs linear time

_Items = dict[str, dict[object, Item]]


def mention_spans(biography: Biography) -> list[Span]:
    """The mentions of every person."""
    return [Span(m.start, m.end, confidence=person.confidence) for person in biography for m in person.mentions]


def judge_spans(document: str, record: Record, spans: Iterable[Span]) -> Iterator[Judgement]:
    """One measure a type: a span is right if both its ends and its type are."""
    labelled: _Items = defaultdict(dict)
    predicted: _Items = defaultdict(dict)
    for items, given in ((labelled, _entities(record)), (predicted, spans)):
        for span in given:
            label = "PER" if span.label in PERSON_LABELS else span.label
            confidence = span.confidence if items is predicted else None
            items[label][span.start, span.end] = Item(_words(record, span), confidence)
    return _by_type(document, labelled, predicted)


def judge_relations(document: str, record: Record, classifier: Classifier) -> Iterator[Judgement]:
    """One measure a type of relation: the classifier is asked about the labelled entities, in both directions."""
    entities = _entities(record)
    labelled: _Items = defaultdict(dict)
    predicted: _Items = defaultdict(dict)

    def add(items: _Items, head: int, label: str, tail: int) -> None:
        words = f"{_words(record, entities[head])} {label} {_words(record, entities[tail])}"
        items[f"relation {label}"][head, tail] = Item(words)

    for relation in record["relations"]:
        add(labelled, relation["head"], relation["type"], relation["tail"])
    order = sorted(range(len(entities)), key=entities.__getitem__)
    for place, head in enumerate(order):
        for tail in order[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]:
            if head != tail and (label := classifier(record["text"], entities[head], entities[tail])):
                add(predicted, head, label, tail)
    return _by_type(document, labelled, predicted)


def _entities(record: Record) -> list[Span]:
    return [Span(entity["start"], entity["end"], entity["type"]) for entity in record["entities"]]


def _words(record: Record, span: Span) -> str:
    return f"{record['text'][span.start : span.end]} ({span.start}:{span.end})"


def _by_type(document: str, labelled: _Items, predicted: _Items) -> Iterator[Judgement]:
    for measure in sorted(labelled | predicted):
        yield from compare(document, measure, labelled[measure], predicted[measure])
