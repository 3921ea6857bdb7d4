"""How long training takes: `python benchmarks/training.py DATA`, where DATA holds names/."""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from sections import Table, show

from bioner.evaluation import evaluate
from bioner.labelled import read_records
from bioner.training import train_tagger
from bioner.training.from_labels import FROM_LABELS


def training(names: Path, sentences: int, epochs: int) -> Table:
    """Seconds to train on the start of the résumé corpus, and F1 on exact spans of its test set."""
    yield "start", "seconds", "F1, people", "F1, organisations", "F1, titles"
    records = read_records(names / "resume.train.jsonl.gz")[:sentences]
    schedule = replace(FROM_LABELS, epochs=epochs)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "train.jsonl")
        data.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
        for title, from_scratch in (("the bundled tagger", False), ("from scratch", True)):
            started = time.perf_counter()
            tagger = train_tagger(data, Path(folder, "model"), from_scratch=from_scratch, schedule=schedule)
            seconds = time.perf_counter() - started
            scores = evaluate(names / "resume.test.jsonl.gz", tagger)
            yield title, f"{seconds:.0f}", *(f"{scores[label].f1:.3f}" for label in ("PER", "ORG", "TITLE"))


def main() -> None:
    """Print the table of docs/training.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--epochs", type=int, default=4)
    options = parser.parse_args()
    show(training, options.data / "names", options.sentences, options.epochs)


if __name__ == "__main__":
    main()
