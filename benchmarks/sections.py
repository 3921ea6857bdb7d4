"""What the accuracy and speed benchmarks share: sections that yield rows, printed as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "examples" / "labelled.jsonl"

Table = Iterator[Sequence[object]]  # the first row is the header


def show(section: Callable[..., Table], *arguments: object) -> None:
    """Print a section under its name and docstring, each row as it comes."""
    print(f"\n## {section.__name__}\n\n{section.__doc__}\n")
    for number, row in enumerate(section(*arguments)):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if not number:
            print("|---" * len(row) + "|")
