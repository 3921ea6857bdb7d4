"""Learning from a name list alone: `python benchmarks/adaptation.py DATA`, where DATA holds names/.

The style is that of the Dharma Drum lives of monks, which the bundled tagger has not seen. The archive is a sample of
their training part, without its labels. Half of its names of two or more characters are listed; the others are
withheld. Names that end alike (釋道安, 道安) fall on the same side.
"""

from __future__ import annotations

import argparse
import random
import tempfile
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from sections import Table, show

from bioner import Extractor, Span, Tagger
from bioner.evaluation import Score
from bioner.evaluation.spans import mention_spans
from bioner.fold import fold
from bioner.labelled import Record, read_records
from bioner.training import adapt_tagger, train_context

System = Callable[[str], Iterable[Span]]


def names_in(life: Record) -> dict[tuple[int, int], str]:
    """The labelled names of two or more characters, by their place."""
    places = ((entity["start"], entity["end"]) for entity in life["entities"] if entity["type"] == "PER")
    return {(start, end): fold(life["text"][start:end]) for start, end in places if end - start > 1}


def is_withheld(name: str) -> bool:
    """True for half of all names."""
    return zlib.crc32(name[-2:].encode()) % 2 == 0


def mentions(systems: Mapping[str, System], sets: Mapping[str, Sequence[Record]]) -> Table:
    """Exact spans of two or more characters. No system is given the list when it reads."""
    yield "lives", "system", "recall, withheld", "recall, other half", "precision", "F1"
    for title, lives in sets.items():
        true = {(row, *place): name for row, life in enumerate(lives) for place, name in names_in(life).items()}
        withheld = {place for place, name in true.items() if is_withheld(name)}
        for name, system in systems.items():
            spans = ((row, span.start, span.end) for row, life in enumerate(lives) for span in system(life["text"]))
            found = {(row, start, end) for row, start, end in spans if end - start > 1}
            score = Score(len(found & true.keys()), len(found - true.keys()), len(true.keys() - found))
            recalls = (len(found & half) / len(half) for half in (withheld, true.keys() - withheld))
            yield title, name, *(f"{figure:.3f}" for figure in (*recalls, score.precision, score.f1))


def main() -> None:
    """Print the table of docs/training.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lives", type=int, default=250, help="how many the archive has")
    parser.add_argument("--split", default="test", choices=("dev", "test"), help="the further lives to score")
    options = parser.parse_args()
    train, further = (
        read_records(options.data / "names" / f"dila_biographies.{split}.jsonl.gz")
        for split in ("train", options.split)
    )
    archive = random.Random(0).sample(train, options.lives)
    texts = [life["text"] for life in archive]
    listed = sorted({name for life in archive for name in names_in(life).values() if not is_withheld(name)})
    print(f"{len(texts):,} lives, {sum(map(len, texts)):,} characters, {len(listed):,} listed names")
    with tempfile.TemporaryDirectory() as folder:
        adapted = adapt_tagger(texts, listed, Path(folder, "tagger"))
        context = train_context(texts, listed, Path(folder, "context"))
    classic, filtered = Extractor.classic(), Extractor.classic(filters=[context])
    systems: dict[str, System] = {
        "bundled tagger": Tagger.load(),
        "adapted tagger": adapted,
        "`classic()`": lambda text: mention_spans(classic(text)),
        "`classic()` with the context filter": lambda text: mention_spans(filtered(text)),
    }
    show(mentions, systems, {"the archive": archive, options.split: further})


if __name__ == "__main__":
    main()
