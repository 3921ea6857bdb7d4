import csv
import json
from functools import partial
from pathlib import Path

import pytest

from bioner.archive.job import Job
from bioner.archive.run import update_archive

LIVES = {
    "lin.txt": "林文德，臺北人，為人公正。父林阿水，母陳氏。曾師事伊能嘉矩。娶黃月娥，生子建國，女淑芬適張添財。",
    "more/huang.txt": "黃月娥，士林人。母陳氏，繼母亦陳氏。與伊能嘉矩相識。",
}


class Site:
    """A folder of lives, and its archive."""

    def __init__(self, root):
        self.root, self.lives, self.out, self.notes = root, root / "lives", root / "out", root / "notes"
        self.notes.mkdir()
        for name, text in LIVES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.lives / name).parent.mkdir(parents=True, exist_ok=True)
        (self.lives / name).write_text(text, "utf-8")

    def fill(self, count=40, marks=None):
        """A table of lives long enough for several batches; `marks` adds words to some rows."""
        texts = (f"林文德，第{n}號。父林阿水。{(marks or {}).get(n, '')}{'其事不詳。' * 400}" for n in range(count))
        self.write("many.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))

    def run(self, sources=None, out=None, workers=None, scheduler=None, **settings):
        from toy_extractor import ToyExtractor

        job = Job(partial(ToyExtractor, **settings), workers=workers, scheduler=scheduler)
        return update_archive(sources or [self.lives], out or self.out, job, settings=settings)

    def table(self, name, *columns):
        with (self.out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return [tuple(row[column] for column in columns) for row in rows] if columns else rows

    def tables(self, out=None):
        return {path.name: path.read_bytes() for path in (out or self.out).glob("*.csv")}

    def clean_tables(self, **settings):
        """The tables of an undisturbed run in one process."""
        self.run(out=self.root / "clean", workers=1, **settings)
        return self.tables(self.root / "clean")


@pytest.fixture(autouse=True)
def importable_toy(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)
