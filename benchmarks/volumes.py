"""How well volumes are cut: `python benchmarks/volumes.py DATA`, where DATA holds biographies/ and timing/."""

from __future__ import annotations

import argparse
import gzip
import json
import random
import time
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from bioner.read.volumes import cut_volume

Record = dict[str, Any]

FRAGMENTS = "gazetteer.dev"  # mostly pieces from the middle of a life, which have no opening to cut at


def load(path: Path) -> list[Record]:
    """The records of a .jsonl or .jsonl.gz file."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def score_joined(lives: Sequence[Record], separator: str) -> str:
    """Precision, recall and F1 of the cuts in `lives` joined end to end, and how often a named subject is right."""
    texts = [life["text"].strip() for life in lives]
    offsets = accumulate((len(text) + len(separator) for text in texts), initial=0)
    subjects = {offset: life.get("subject") for offset, life in zip(offsets, lives, strict=False)}
    found = cut_volume(separator.join(texts))
    right = sum(life.start in subjects for life in found[1:])
    precision, recall = right / max(len(found) - 1, 1), right / (len(lives) - 1)
    f1 = 2 * right / (len(found) + len(lives) - 2)
    named = [life.subject == subjects[life.start] for life in found if life.subject and life.start in subjects]
    return f"{precision:.3f} | {recall:.3f} | {f1:.3f} | {sum(named)} of {len(named)}"


def count_cut(lives: Sequence[Record]) -> str:
    """How many of the texts are cut when each is a file of its own."""
    return f"{sum(len(cut_volume(life['text'])) > 1 for life in lives)} of {len(lives)}"


def main() -> None:
    """Print the tables of docs/files.md, and the speed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev", choices=("train", "dev"))
    options = parser.parse_args()
    paths = sorted((options.data / "biographies").glob(f"*.{options.split}.jsonl"))
    sets = {path.stem: load(path) for path in paths if not path.name.startswith("sentences")}
    everything = [life for lives in sets.values() for life in lives]
    entire = [life for name, lives in sets.items() if name != FRAGMENTS for life in lives]
    sets["all, shuffled"] = random.Random(0).sample(everything, len(everything))
    sets[f"all but {FRAGMENTS}, shuffled"] = random.Random(0).sample(entire, len(entire))

    print("| lives | joined by | precision | recall | F1 | subjects right | cut when alone |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, lives in sets.items():
        for joint, separator in (("line break", "\n"), ("blank line", "\n\n")):
            print(f"| {name} | {joint} | {score_joined(lives, separator)} | {count_cut(lives)} |")

    whole_lives = load(options.data / "timing" / "biographies.jsonl.gz")
    print(f"\ntiming/biographies, cut when alone: {count_cut(whole_lives)}")
    volumes = [volume["text"] for volume in load(options.data / "timing" / "volumes.jsonl.gz")]
    began = time.perf_counter()
    cuts = [cut_volume(volume) for volume in volumes]
    seconds = time.perf_counter() - began
    # The chapters have no marked cuts, but some of their lives are in the other files.
    heads = {life["text"][:30] for life in (*everything, *whole_lives)}
    known = [
        any(life.start == volume.find(head) for life in lives)
        for volume, lives in zip(volumes, cuts, strict=True)
        for head in heads
        if head in volume
    ]
    print(f"timing/volumes: {len(volumes)} chapters, {sum(map(len, cuts))} pieces")
    print(f"  {sum(known)} of {len(known)} starts known from the other files are found")
    print(f"  {sum(map(len, volumes)) / seconds:,.0f} characters a second")


if __name__ == "__main__":
    main()
