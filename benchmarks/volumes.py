"""How well volumes are cut: `python benchmarks/volumes.py DATA`, where DATA holds biographies/, text/ and timing/."""

from __future__ import annotations

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from bioner.labelled import Record, read_records
from bioner.read.volumes import cut_volume

ORDERS = 10
FRAGMENTS = "gazetteer.dev"  # mostly pieces from the middle of a life, which have no opening to cut at


def tally(lives: Sequence[Record], separator: str) -> Counter[str]:
    """The cuts and subjects found in `lives` joined end to end, and how many of them are right."""
    texts = [life["text"].strip() for life in lives]
    offsets = accumulate((len(text) + len(separator) for text in texts), initial=0)
    subjects = {offset: life.get("subject") for offset, life in zip(offsets, lives, strict=False)}
    found = cut_volume(separator.join(texts))
    named = [life.subject == subjects[life.start] for life in found if life.subject and life.start in subjects]
    right = sum(life.start in subjects for life in found[1:])
    return Counter(true=len(lives) - 1, found=len(found) - 1, right=right, named=len(named), named_right=sum(named))


def score_joined(lives: Sequence[Record], separator: str) -> str:
    """Precision, recall and F1 of the cuts, and the share of named subjects that are right, over random orders."""
    orders = (random.Random(seed).sample(lives, len(lives)) for seed in range(ORDERS))
    total = sum((tally(order, separator) for order in orders), Counter[str]())
    right, found, true = total["right"], total["found"], total["true"]
    scores = right / found, right / true, 2 * right / (found + true), total["named_right"] / max(total["named"], 1)
    return " | ".join(f"{score:.3f}" for score in scores)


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
    sets = {path.stem: read_records(path) for path in paths if not path.name.startswith("sentences")}
    everything = [life for lives in sets.values() for life in lives]
    entire = [life for name, lives in sets.items() if name != FRAGMENTS for life in lives]
    sets |= {"all": everything, f"all but {FRAGMENTS}": entire}

    print("| lives | joined by | precision | recall | F1 | subjects right | cut when alone |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, lives in sets.items():
        for joint, separator in (("line break", "\n"), ("blank line", "\n\n")):
            print(f"| {name} | {joint} | {score_joined(lives, separator)} | {count_cut(lives)} |")

    whole_lives = read_records(options.data / "timing" / "biographies.jsonl.gz")
    print(f"\ntiming/biographies, cut when alone: {count_cut(whole_lives)}")
    modern = read_records(options.data / "text" / "modern_biographies.jsonl.gz")
    print(f"text/modern_biographies, cut when alone: {count_cut(modern)}")
    volumes = [volume["text"] for volume in read_records(options.data / "timing" / "volumes.jsonl.gz")]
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
