"""Pairwise precision and recall of `link`, beside joining by name alone: ``python benchmarks/identities.py DATA``."""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from bioner import Biography, Extractor, Person
from bioner.fold import fold
from bioner.labelled import Record, names_of, read_records
from bioner.link import link

FAMILIES = Path(__file__).parent / "data" / "families.jsonl"


class Row(NamedTuple):
    """An extracted person who has a label."""

    document: str
    name: str
    label: str
    identity: str


def extract(records: Sequence[Record], extractor: Extractor, cache: Path | None) -> list[Biography]:
    """The biographies of the records, from the cache file if this extractor wrote it."""
    if cache and cache.exists() and (kept := json.loads(cache.read_bytes()))["extractor"] == extractor.fingerprint:
        return [Biography.from_dict(biography) for biography in kept["biographies"]]
    biographies = [extractor(record["text"], id=record["id"]) for record in records]
    if cache:
        cache.parent.mkdir(parents=True, exist_ok=True)
        kept = {"extractor": extractor.fingerprint, "biographies": [biography.to_dict() for biography in biographies]}
        cache.write_text(json.dumps(kept), "ascii")
    return biographies


def labels(record: Record, people: Sequence[Person]) -> Iterator[str | None]:
    """Each person's labelled id: by name in a list of people, else the id that most of the mentions overlap."""
    entries = list(record.get("people", ()))
    spans = [entity for entity in record.get("entities", ()) if entity.get("key", "unknown") != "unknown"]
    for person in people:
        votes = Counter(
            span["key"] for m in person.mentions for span in spans if span["start"] < m.end and m.start < span["end"]
        )
        if entry := next((entry for entry in entries if person.name in names_of(entry)), None):
            entries.remove(entry)
            votes[entry["key"]] += 1
        yield votes.most_common(1)[0][0] if votes else None


def pairs(rows: Iterable[Row], *columns: str) -> int:
    """How many pairs of rows from different documents agree in those columns."""
    everywhere: Counter[Hashable] = Counter()
    within: Counter[Hashable] = Counter()
    count = 0
    for row in rows:
        values = tuple(getattr(row, column) for column in columns)
        count += everywhere[values] - within[row.document, values]
        everywhere[values] += 1
        within[row.document, values] += 1
    return count


def report(title: str, records: Sequence[Record], biographies: Sequence[Biography]) -> None:
    """Print a table row for the pairs with the same full name, and one for all pairs."""
    linking = link(biographies)
    rows = [
        Row(record["id"], fold(person.name), label, linking.id_of(record["id"], index))
        for record, biography in zip(records, biographies, strict=True)
        for index, (person, label) in enumerate(zip(biography, labels(record, biography), strict=True))
        if label
    ]
    full = [row for row in rows if len(row.name) > 1 and not row.name.endswith("氏")]
    for scope, chosen, within in ("same full name", full, ["name"]), ("all", rows, []):
        true = pairs(chosen, "label", *within)
        cells = [f"{title} ({len(records):,})", scope, f"{true:,}"]
        for column in "identity", "name":
            right = pairs(chosen, column, "label", *within)
            cells += [f"{right / max(pairs(chosen, column, *within), 1):.3f}", f"{right / max(true, 1):.3f}"]
        print("|", " | ".join(cells), "|")


def time_linking(biographies: Sequence[Biography], size: int) -> None:
    """Link that many repeats of the biographies, each changed so that none is recognised as a copy."""
    start = time.perf_counter()
    linking = link(
        replace(biography, id=str(number), text=f"{biography.text}\n#{number:b}")
        for number, biography in zip(range(size), cycle(biographies))
    )
    appearances = sum(map(len, linking.ids.values()))
    print(f"{size:,} biographies, {appearances:,} appearances: {time.perf_counter() - start:.1f} s")


def main() -> None:
    """Score each split as an archive of its own."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds names/dila_biographies.*.jsonl.gz")
    parser.add_argument("--splits", nargs="+", choices=["train", "dev", "test"], default=["train", "dev", "test"])
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the extracted biographies")
    parser.add_argument("--scale", nargs="+", type=int, default=[], metavar="N", help="also time N biographies")
    options = parser.parse_args()

    extractor = Extractor(fast=True)
    print("| texts | pairs | true pairs | link: precision | recall | name alone: precision | recall |")
    print("|---|---|--:|--:|--:|--:|--:|")
    everything = []
    for split in options.splits:
        records = read_records(options.data / "names" / f"dila_biographies.{split}.jsonl.gz")
        biographies = extract(records, extractor, options.cache and options.cache / f"dila.{split}.json")
        report(f"DILA {split}", records, biographies)
        everything += biographies
    for split in options.splits:
        if records := [record for record in read_records(FAMILIES) if record["split"] == split]:
            report(f"families {split}", records, extract(records, extractor, None))
    for size in options.scale:
        time_linking(everything, size)


if __name__ == "__main__":
    main()
