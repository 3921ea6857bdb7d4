"""Measure speed on one core, and print Markdown tables.

usage: python benchmarks/speed.py [DATA] [--only SECTION ...] [--bert]

DATA holds timing/biographies.jsonl.gz; without it, examples/labelled.jsonl is repeated. Each time is the best of
`--rounds`, in which the systems take turns. Holding to one core needs Linux, and peak memory Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import accumulate, cycle, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from sections import SAMPLE, Table, show

from bioner.labelled import read_records

# Everything else is imported when it is needed, because a child's peak memory starts from its parent's.

FIRST_RESULT = """
import resource, sys, time
start = time.perf_counter()
from bioner import Extractor
Extractor(fast={fast})({text!a})
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - start, peak)
"""


def best_times(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The least seconds that each job takes."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: min(seconds) for name, seconds in times.items()}


def first(texts: Iterable[str], characters: int) -> list[str]:
    """Whole texts, repeated if need be, until there are that many characters."""
    texts = list(texts)
    starts = takewhile(lambda start: start < characters, accumulate(map(len, cycle(texts)), initial=0))
    return [text for text, _ in zip(cycle(texts), starts, strict=False)]


def one_by_one(read: Callable[[str], object], texts: list[str]) -> None:
    """Read the texts, keeping nothing."""
    deque(map(read, texts), maxlen=0)


def start(texts: list[str], options: argparse.Namespace) -> Table:
    """Import plus the first result, in a new process."""
    yield "pipeline", "seconds", "peak MB"
    for name, fast in (("default", False), ("fast", True)):
        command = [sys.executable, "-c", FIRST_RESULT.format(fast=fast, text=texts[0])]
        runs = [tuple(map(float, subprocess.check_output(command).split())) for _ in range(options.rounds)]
        yield name, f"{min(seconds for seconds, _ in runs):.2f}", f"{max(peak for _, peak in runs):.0f}"


def throughput(texts: list[str], options: argparse.Namespace) -> Table:
    """Characters a second with the models loaded; the command line's time includes its start. Peers get Simplified."""
    from peers import bert, load_lac

    from bioner import Extractor
    from bioner.recognize.peers import JiebaRecognizer, simplified

    texts = first(texts, options.characters or sum(map(len, texts)))
    converted = [simplified(text) for text in texts]
    default, fast = Extractor(), Extractor(fast=True)
    # The slow ones read a sample.
    systems: dict[str, tuple[Callable[[list[str]], object], list[str]]] = {
        "LAC (names only)": (partial(one_by_one, load_lac().run), converted),
        "default, pipe": (lambda batch: deque(default.pipe(batch), maxlen=0), texts),
        "default, one at a time": (partial(one_by_one, default), texts),
        "fast, pipe": (lambda batch: deque(fast.pipe(batch), maxlen=0), texts),
        "fast, one at a time": (partial(one_by_one, fast), texts),
        "classic": (partial(one_by_one, Extractor.classic()), texts[::10]),
        "Jieba posseg (names only)": (partial(one_by_one, JiebaRecognizer()), converted[::10]),
    }
    if options.bert:
        for floats in ("float32", "bfloat16"):  # which is faster depends on the processor
            systems[f"BERT, {floats} (names only)"] = (partial(one_by_one, bert(floats)), converted[::100])
    for read, batch in systems.values():
        read(batch[:1])
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "lives.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
        command = [sys.executable, "-m", "bioner", "extract", str(file), "--json", "--workers", "1"]
        systems["default, command line"] = (lambda _: subprocess.check_call(command, stdout=subprocess.DEVNULL), texts)
        seconds = best_times({name: partial(read, batch) for name, (read, batch) in systems.items()}, options.rounds)
    sizes = {name: sum(map(len, batch)) for name, (_, batch) in systems.items()}
    speeds = {name: sizes[name] / seconds[name] for name in systems}
    yield "system", "characters read", "characters a second", "times LAC"
    for name, speed in speeds.items():
        yield name, f"{sizes[name]:,}", f"{speed:,.0f}", f"{speed / speeds['LAC (names only)']:.2f}"


def hostile_texts(lives: list[str], size: int) -> dict[str, str]:
    """Texts of `size` characters. The same words are drawn whatever the size."""
    from bioner import Lexicons

    def drawn(*choices: Iterable[str]) -> str:
        draw, lists = random.Random(0).choice, [list(words) for words in choices]
        return "".join(draw(words) for _ in range(size // len(lists) + 1) for words in lists)[:size]

    name = (
        "陳林黃張李王吳劉蔡楊許鄭謝郭洪邱曾廖賴徐",
        "文國建志德明永家世宗維景承紹廷鴻",
        "雄華明輝榮賢祥福英芳玉蘭忠義仁傑",
    )
    return {
        "ordinary lives": "\n".join(first(lives, size))[:size],
        "kin words": drawn(row[0] for row in Lexicons().kin_terms.rows),
        "names without punctuation": drawn(*name),
        "one list of children": ("育有三子：" + drawn(*name, "、"))[:size],
        "kin words and names": drawn(["父", "母", "長子", "娶", "之女", "，其弟", "，字"], *name),
        "women of one surname": drawn(["母", "娶", "繼室", "妾"], ["陳氏，"]),
        "numerals and years": drawn(["光緒", "民國", "生於", "卒", "十", "二", "1901", "年", "-"]),
        "open brackets": drawn(*name, "（「"),
        "one character": "子" * size,
    }


def growth(texts: list[str], options: argparse.Namespace) -> Table:
    """Seconds for one long text and for a tenth of it, by the default pipeline. Linear growth gives a ratio of 10."""
    from bioner import Extractor

    extractor = Extractor()
    extractor(texts[0])
    yield "text", f"{options.longest // 10:,} characters", f"{options.longest:,} characters", "ratio"
    for name, text in hostile_texts(texts, options.longest).items():
        jobs = {"tenth": partial(extractor, text[: len(text) // 10]), "whole": partial(extractor, text)}
        tenth, whole = best_times(jobs, options.rounds).values()
        yield name, f"{tenth:.2f}", f"{whole:.2f}", f"{whole / tenth:.1f}"


def main() -> None:
    """Print the chosen sections."""
    sections = {section.__name__: section for section in (start, throughput, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--bert", action="store_true", help="time the teacher's architecture too")
    parser.add_argument("--characters", type=int, help="to read for the throughput; by default all of DATA's")
    parser.add_argument("--longest", type=int, default=200_000, help="characters of each text for the growth")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    path = options.data / "timing" / "biographies.jsonl.gz" if options.data else SAMPLE
    texts = [record["text"] for record in read_records(path)]
    texts = texts if options.data else first(texts, 100_000)
    random.Random(0).shuffle(texts)  # so that any part has all the styles
    for name, section in sections.items():
        if name in options.only:
            show(section, texts, options)


if __name__ == "__main__":
    main()
