"""The labelled text that the bundled models learn from: a data folder, and the project's own `corpus/`."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bioner.fold import fold
from bioner.labelled import Record, read_records


@dataclass(frozen=True)
class Sources:
    """The folders."""

    data: Path
    corpus: Path

    def read(self, pattern: str) -> list[Record]:
        """The records of the data files that match."""
        if not (paths := sorted(self.data.glob(pattern))):
            raise FileNotFoundError(f"{self.data} has no {pattern}; docs/model-card.md lists the files needed.")
        return [record for path in paths for record in read_records(path)]

    @cached_property
    def rates(self) -> dict[str, float]:
        """Each folded character's share of the raw biographies."""
        counts = Counter(fold("".join(record["text"] for record in self.read("text/*_biographies.*"))))
        total = counts.total()
        return {character: count / total for character, count in counts.items()}

    def written(self) -> list[Record]:
        """The model-written lives."""
        return [record for path in sorted(self.corpus.glob("*.jsonl")) for record in read_records(path)]

    def excerpts(self) -> list[Record]:
        """The model-labelled excerpts of `text/`. The corpus holds their labels and offsets, and not their text."""
        records = []
        for path in sorted(self.corpus.glob("labels/*.jsonl")):
            texts = {record["id"]: record["text"] for record in self.read(f"text/{path.name}.gz")}
            for record in map(json.loads, path.read_text("utf-8").splitlines()):
                text = texts[record["id"]]
                records.append(record | {"text": "\n".join(text[a:b].strip() for a, b in record["spans"])})
        return records

    def biographies(self) -> list[Record]:
        """Every training text that is labelled with people and kin."""
        return [*self.read("biographies/*.train.jsonl"), *self.written(), *self.excerpts()]
