"""Judge spans, and relations between labelled spans, against the span format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bioner.evaluation.scores import Item, Judgement, compare
from bioner.labelled import Record
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.relate.classifier import KIN_LABELS, NONE, RelationClassifier
from bioner.relations import RELATIONS, inverse
from bioner.types import Biography, Span

# So that a long text costs linear time:
_NEIGHBOURS = 12  # how many of the next entities each is paired with
_CONTEXT = 200  # characters shown before and after a pair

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


def judge_relations(document: str, record: Record, classifier: RelationClassifier) -> Iterator[Judgement]:
    """One measure a type of relation, between the labelled entities; a pair without a label has no relation."""
    entities, is_kin = _entities(record), tuple(classifier.labels) == KIN_LABELS
    labelled: _Items = defaultdict(dict)
    predicted: _Items = defaultdict(dict)

    def add(items: _Items, head: Span, label: str, tail: Span, confidence: float | None = None) -> None:
        words = f"{_words(record, head)} {label} {_words(record, tail)}"
        if is_kin and label in RELATIONS:  # that model gives no sex, and may speak from either side
            label, head, tail = max((RELATIONS[label].neutral, head, tail), (inverse(label), tail, head))
        items[f"relation {label}"][head, tail] = Item(words, confidence)

    for relation in record["relations"]:
        add(labelled, entities[relation["head"]], relation["type"], entities[relation["tail"]])
    for first, second in _pairs(sorted(set(entities))):
        at = max(0, first.start - _CONTEXT)
        text = record["text"][at : second.end + _CONTEXT]
        verdict = classifier.classify(text, (first.start - at, first.end - at), (second.start - at, second.end - at))
        if verdict.label != NONE:
            head, tail = (second, first) if verdict.reverse else (first, second)
            add(predicted, head, verdict.label, tail, verdict.confidence)
    return _by_type(document, labelled, predicted)


def _pairs(spans: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    for after, first in enumerate(spans, 1):
        yield from ((first, second) for second in spans[after : after + _NEIGHBOURS] if first.end <= second.start)


def _entities(record: Record) -> list[Span]:
    return [Span(entity["start"], entity["end"], entity["type"]) for entity in record["entities"]]


def _words(record: Record, span: Span) -> str:
    return f"{record['text'][span.start : span.end]} ({span.start}:{span.end})"


def _by_type(document: str, labelled: _Items, predicted: _Items) -> Iterator[Judgement]:
    for measure in sorted(labelled | predicted):
        yield from compare(document, measure, labelled[measure], predicted[measure])
