"""Pairwise precision and recall of `link`, beside joining by name alone: ``python benchmarks/identities.py DATA``."""

from __future__ import annotations

import argparse
import re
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
# Which folded names each scope takes; the first two count only pairs that have the same name.
SCOPES = {
    "same full name": re.compile("(?!.[公师君翁侯王]$).+[^氏帝后宗祖皇]$"),  # not 安公, 陳氏 or 文帝
    "same name or title": re.compile(".+[^氏]$"),
    "all": re.compile(""),
}

Life = tuple[Record, Biography]


class Row(NamedTuple):
    """An extracted person who has a label."""

    document: str
    name: str
    label: str
    identity: str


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


def report(title: str, lives: Sequence[Life], unscored: Sequence[Life] = ()) -> None:
    """Link all the lives as one archive, and print a row for each scope. Pairs within `unscored` do not count."""
    linking = link(biography for _, biography in (*lives, *unscored))

    def rows(some: Sequence[Life]) -> list[Row]:
        return [
            Row(record["id"], fold(person.name), label, linking.id_of(record["id"], index))
            for record, biography in some
            for index, (person, label) in enumerate(zip(biography, labels(record, biography), strict=True))
            if label
        ]

    scored, others = rows(lives), rows(unscored)

    def count(scope: str, *columns: str) -> int:
        new, old = ([row for row in some if SCOPES[scope].match(row.name)] for some in (scored, others))
        columns += () if scope == "all" else ("name",)
        return pairs(new + old, *columns) - pairs(old, *columns)

    for scope in SCOPES:
        true = count(scope, "label")
        cells = [title, scope, f"{true:,}"]
        for column in "identity", "name":
            right = count(scope, column, "label")
            cells += [f"{right / max(count(scope, column), 1):.3f}", f"{right / max(true, 1):.3f}"]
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
    """Print the table of docs/identities.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds names/dila_biographies.*.jsonl.gz")
    parser.add_argument("--test", action="store_true", help="score the held-out texts too")
    parser.add_argument("--fast", action="store_true", help="skip the tagger's second reading")
    parser.add_argument("--scale", nargs="+", type=int, default=[], metavar="N", help="also time N biographies")
    options = parser.parse_args()
    extractor = Extractor(fast=options.fast)

    def extract(records: Iterable[Record]) -> list[Life]:
        return [(record, extractor(record["text"], id=record["id"])) for record in records]

    def dila(split: str) -> list[Life]:
        return extract(read_records(options.data / "names" / f"dila_biographies.{split}.jsonl.gz"))

    def families(split: str) -> list[Life]:
        return extract(record for record in read_records(FAMILIES) if record["split"] == split)

    print("| texts | pairs | true pairs | link: precision | recall | name alone: precision | recall |")
    print("|---|---|--:|--:|--:|--:|--:|")
    tuning = dila("train") + dila("dev")
    report("DILA train and dev", tuning)
    report("families, dev", families("dev"))
    if options.test:
        test = dila("test")
        report("all of DILA", tuning + test)
        report("DILA test, within all of DILA", test, tuning)
        report("DILA test alone", test)
        report("families, test", families("test"))
    for size in options.scale:
        time_linking([biography for _, biography in tuning], size)


if __name__ == "__main__":
    main()
