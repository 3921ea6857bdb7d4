"""Time `bioner extract --out` beside `Extractor.pipe`, with two workers, and at ten times the size.

usage: python benchmarks/archive.py DATA [--lives 2000] [--scale 5000]

DATA holds timing/biographies.jsonl.gz. Peak memory comes from `os.wait4`, so this needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bioner.labelled import read_records

_GIVEN_NAMES = "德仁義忠孝廷宗彥景世永承紹維鴻瑞祥福榮華俊傑偉志良賢芳玉英美"


class Timing(NamedTuple):
    """One run of the command line."""

    seconds: float
    megabytes: float  # of its largest process
    biographies: int


def write_lives(texts: list[str], count: int, folder: Path) -> Path:
    """One file a life. Each round of copies is a different text, so none is reused, with some names changed."""
    folder.mkdir()
    for number in range(count):
        copy, index = divmod(number, len(texts))
        swapped = "".join(random.Random(copy).sample(_GIVEN_NAMES, len(_GIVEN_NAMES)))
        text = f"{texts[index].translate(str.maketrans(_GIVEN_NAMES, swapped))}（卷{copy}）" if copy else texts[index]
        (folder / f"{number:06}.txt").write_text(text, "utf-8")
    return folder


def extract(lives: Path, out: Path, *options: str) -> Timing:
    """Run the command line from its start to its exit."""
    command = [sys.executable, "-m", "bioner", "extract", str(lives), "--out", str(out), *options]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    run = json.loads((out / "run.json").read_text("utf-8"))
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Timing(seconds, megabytes, run["extracted"] + run["reused"])


def pipe(archive_folder: Path) -> float:
    """The seconds that a loaded extractor takes over the very texts of an archive."""
    from bioner.archive import Archive
    from bioner.extractor import Extractor

    with Archive(archive_folder) as archive:
        texts = [entry.document.text for entry in archive.entries()]
    extractor = Extractor()
    extractor(texts[0])
    start = time.perf_counter()
    for _ in extractor.pipe(texts):
        pass
    return time.perf_counter() - start


def show(name: str, timing: Timing) -> Timing:
    """Print a row of the table."""
    print(f"{name:28}{timing.biographies:12,}{timing.seconds:10.1f}{timing.megabytes:10.0f}", flush=True)
    return timing


def main() -> None:
    """Print the runs, then the ratios."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lives", type=int, default=2000, help="for the runs with one and two workers; 0 skips them")
    parser.add_argument("--scale", type=int, default=5000, help="for the smaller of the two --fast runs; 0 skips them")
    arguments = parser.parse_args()
    texts = [record["text"] for record in read_records(arguments.data / "timing" / "biographies.jsonl.gz")]

    print(f"{'run':28}{'biographies':>12}{'seconds':>10}{'peak MB':>10}")
    with TemporaryDirectory() as name:
        work, ratios = Path(name), {}
        if arguments.scale:
            small, large = (
                show("--fast", extract(write_lives(texts, count, work / str(count)), work / f"{count}.out", "--fast"))
                for count in (arguments.scale, 10 * arguments.scale)
            )
            ratios["time at ten times the size"] = large.seconds / small.seconds
        if arguments.lives:
            lives = write_lives(texts, arguments.lives, work / "lives")
            one, two = (show(f"--workers {n}", extract(lives, work / f"workers{n}", "--workers", n)) for n in "12")
            show("again, nothing changed", extract(lives, work / "workers1"))
            ratios["speed of two workers over one"] = one.seconds / two.seconds
            # Last, because a child's peak memory starts from its parent's.
            ratios["speed of the command line over pipe"] = pipe(work / "workers1") / one.seconds
    for what, ratio in ratios.items():
        print(f"{what:40}{ratio:6.2f}")


if __name__ == "__main__":
    main()
