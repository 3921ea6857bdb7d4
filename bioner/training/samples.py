"""The labelled text of one training, from files in any of the formats that a tagger learns from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from bioner.errors import InputError
from bioner.features import Features
from bioner.labelled import Record, read_records
from bioner.recognize.windows import BREAK
from bioner.training.columns import read_columns
from bioner.training.stream import Stream, from_record

StrPath = str | PathLike[str]
Paths = StrPath | Iterable[StrPath]

MAX_LABELS = 64


def as_paths(paths: Paths) -> list[Path]:
    """One path or many, as a list."""
    return [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def read_samples(paths: Paths, feature_column: int | None = None, person_label: str | None = None) -> list[Record]:
    """The records of .jsonl and column files, with `person_label` renamed PER."""
    samples = []
    for path in as_paths(paths):
        is_json = path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))
        if is_json and feature_column is not None:
            raise InputError(f"{path} is JSON Lines; only a column file has a feature column.")
        records = read_records(path) if is_json else read_columns(path, feature_column)
        if not records:
            raise InputError(f"{path} is empty.")
        for number, record in enumerate(records, 1):
            if "people" not in record and "entities" not in record:
                raise InputError(f'{path}: record {number} has no labels; it needs "people" or "entities".')
            entities = _outermost(record.get("entities", ()), person_label)
            samples.append(record | {"entities": entities} | ({"column": ()} if is_json else {}))
    return samples


def _outermost(entities: Iterable[Record], person_label: str | None) -> list[Record]:
    """A character has one tag, so of entities that overlap the earlier is kept, and then the longer."""
    kept: list[Record] = []
    for entity in sorted(entities, key=lambda entity: (entity["start"], -entity["end"])):
        if not kept or entity["start"] >= kept[-1]["end"]:
            kept.append(entity | {"type": "PER"} if entity["type"] == person_label else entity)
    return kept


def labels_of(samples: Sequence[Record], person_label: str | None = None) -> list[str]:
    """The entity types in `samples`."""
    labels = {entity["type"] for sample in samples for entity in sample["entities"]}
    labels |= {"PER" for sample in samples if "people" in sample}
    if not labels:
        raise InputError("The data has no labelled names to learn from.")
    if len(labels) > MAX_LABELS:
        raise InputError(f"The data has {len(labels)} entity types; the limit is {MAX_LABELS}. Merge the rare ones.")
    if person_label and "PER" not in labels:
        raise InputError(f"The data has no type {person_label!r}. Its types are: {', '.join(sorted(labels))}.")
    return sorted(labels)


def values_of(samples: Iterable[Record]) -> list[str]:
    """The values in the feature column of `samples`."""
    return sorted({value for sample in samples for value in sample.get("column", ())} - {""})


def as_stream(samples: Iterable[Record], labels: Sequence[str], features: Features) -> Stream:
    """`samples` end to end."""

    def one(sample: Record) -> Stream:
        stream = from_record(sample, labels)
        if not features.values:
            return stream
        ids = features.value_ids(sample.get("column") or [""] * len(sample["text"]), len(sample["text"]))
        return replace(stream, column=np.pad(ids, (0, len(BREAK))))

    return Stream.join(map(one, samples))


def split(samples: Sequence[Record], folds: int, fold: int, seed: int) -> tuple[list[Record], list[Record]]:
    """The samples outside and inside one of `folds` random parts of equal size."""
    parts = np.random.default_rng(seed).permutation(len(samples)) % folds
    inside = [sample for sample, part in zip(samples, parts, strict=True) if part == fold]
    return [sample for sample, part in zip(samples, parts, strict=True) if part != fold], inside
