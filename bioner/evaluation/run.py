"""Run a system over labelled records, and judge each by the format that it is in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from os import PathLike

from bioner.errors import InputError
from bioner.evaluation.biographies import MEASURES, judge_biography
from bioner.evaluation.scores import Evaluation, Judgement
from bioner.evaluation.spans import judge_relations, judge_spans, mention_spans
from bioner.extractor import extract_people
from bioner.labelled import Record, read_records
from bioner.recognize import Tagger
from bioner.relate.classifier import RelationClassifier
from bioner.types import Biography, Span

Labels = str | PathLike[str] | Iterable[Record]
Prediction = Biography | Iterable[Span]
System = Callable[[str], Prediction]


def evaluate(gold: Labels, system: System | None = None, *, relations: RelationClassifier | None = None) -> Evaluation:
    """Precision, recall and F1 of `system` on labelled texts.

    Args:
        gold: a .jsonl or .jsonl.gz file in either label format, or its records.
        system: an extractor, or for spans also a recogniser. By default, `extract_people` or the bundled tagger.
        relations: a classifier to score too, on the span records that have `relations`.
    """
    records = read_labels(gold)
    if system is None:
        system = Tagger.load() if has_spans(records) else extract_people
    return score(records, (system(record["text"]) for record in records), relations=relations)


def score(
    gold: Labels, predictions: Iterable[Prediction], *, relations: RelationClassifier | None = None
) -> Evaluation:
    """The same for predictions already made, one for each record and in the same order."""
    records = read_labels(gold)
    return Evaluation(_judge(records, iter(predictions), relations), () if has_spans(records) else MEASURES)


def read_labels(gold: Labels) -> list[Record]:
    """The records, if there are some and all are in one format."""
    where, records = (gold, read_records(gold)) if isinstance(gold, str | PathLike) else ("The labels", list(gold))
    if not records:
        raise InputError(f"{where}: there is no labelled text to score.")
    for number, record in enumerate(records, 1):
        if ("entities" if has_spans(records) else "people") not in record:
            raise InputError(f'{where}, record {number}: every record needs "people", or every record "entities".')
    return records


def has_spans(records: list[Record]) -> bool:
    """Whether the records are in the span format."""
    return "people" not in records[0]


def _judge(
    records: list[Record], predictions: Iterator[Prediction], relations: RelationClassifier | None
) -> Iterator[Judgement]:
    for number, record in enumerate(records, 1):
        document = str(record.get("id") or f"record {number}")
        if (prediction := next(predictions, None)) is None:
            raise InputError(f"There is no prediction for {document}.")
        if isinstance(prediction, Biography) and prediction.text != record["text"]:
            raise InputError(f"The prediction for {document} is of another text. Keep the order of the labels.")
        if has_spans(records):
            spans = mention_spans(prediction) if isinstance(prediction, Biography) else prediction
            yield from judge_spans(document, record, spans)
            if relations and "relations" in record:
                yield from judge_relations(document, record, relations)
        elif isinstance(prediction, Biography):
            yield from judge_biography(document, record, prediction)
        else:
            raise TypeError("Labels of people need biographies, not spans: use Extractor(recognizers=[yours]).")
    if next(predictions, None) is not None:
        raise InputError(f"There are more predictions than the {len(records):,} labelled texts.")
