"""Seconds to export an archive in each format: ``python benchmarks/exports.py DATA --sizes 500 5000``.

DATA holds timing/ and text/. The lives are all different ones, since copies would be linked into the same people.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bioner.archive import Archive, extract_archive
from bioner.export import FORMATS, export
from bioner.family import Family
from bioner.labelled import read_records
from bioner.read import Document
from bioner.review import write_review

SOURCES = ("timing/biographies.jsonl.gz", "text/literary_biographies.jsonl.gz")


def query_subjects(folder: Path) -> None:
    """Load the family, and ask for the relatives of every biography's subject."""
    with Archive(folder) as archive:
        family = Family(archive)
        for entry in archive.entries():
            if subject := entry.biography.subject:
                family.relatives(entry.ids[entry.biography.index(subject)])


def tasks(folder: Path, out: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """What to time, by name."""
    for ending in FORMATS:
        yield ending, partial(export, folder, out / f"lives{ending}")
    for ending in (".graphml", ".gexf"):
        yield f"{ending} with co-occurrence", partial(export, folder, out / f"near{ending}", cooccurrence=True)
    yield "review sheet", partial(write_review, folder, out / "review.xlsx")
    yield "every subject's relatives", partial(query_subjects, folder)


def measure(documents: list[Document], folder: Path) -> Iterator[tuple[str, str]]:
    """One column of the table."""
    tables = extract_archive(documents, folder, fast=True)
    yield "characters", f"{sum(len(document.text) for document in documents):,}"
    yield from ((name, f"{len(tables[name]):,}") for name in ("people", "kinship", "mentions"))
    del tables
    with TemporaryDirectory() as out:
        for name, task in tasks(folder, Path(out)):
            start = time.perf_counter()
            task()
            yield name, f"{time.perf_counter() - start:.1f} s"


def main() -> None:
    """Print a Markdown table with one column a size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5000], help="numbers of biographies")
    parser.add_argument("--keep", type=Path, help="a folder for the archives, so that a rerun extracts nothing")
    options = parser.parse_args()
    texts = dict.fromkeys(record["text"] for source in SOURCES for record in read_records(options.data / source))
    documents = [Document(f"life-{number}", text) for number, text in enumerate(texts)]
    if max(options.sizes) > len(documents):
        parser.error(f"{options.data} has only {len(documents)} lives")
    with TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch)
        columns = [dict(measure(documents[:size], home / str(size))) for size in options.sizes]
    print("| biographies |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    print("|---|" + "--:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
