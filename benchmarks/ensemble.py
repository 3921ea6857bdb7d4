"""Each member of an ensemble, and their votes: `python benchmarks/ensemble.py [DATA]`.

With DATA, the trees learn from its training biographies and all are scored on its dev biographies. Without, the small
bundled sample serves for both, which only shows that the script runs.
"""

from __future__ import annotations

import argparse
import runpy
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from sections import SAMPLE, Table, show

from bioner import Extractor, Tagger
from bioner.evaluation import score
from bioner.labelled import read_records
from bioner.recognize import HuggingFaceRecognizer, Recognizer, Union, Vote

DEV = ("modern", "literary", "gazetteer-style")


def people(recognizers: Mapping[str, Recognizer], files: Sequence[Path]) -> Table:
    """F1 on people, and characters a second, of the pipeline without relaters around each recogniser."""
    yield "recogniser", *(file.stem for file in files), "speed"
    sets = [read_records(file) for file in files]
    characters = sum(len(life["text"]) for lives in sets for life in lives)
    for name, recognizer in recognizers.items():
        extractor = Extractor(recognizers=[recognizer], relaters=[])
        extractor(sets[0][0]["text"])
        started = time.process_time()
        results = [list(extractor.pipe(life["text"] for life in lives)) for lives in sets]
        speed = characters / (time.process_time() - started)
        scores = (score(lives, result)["people"].f1 for lives, result in zip(sets, results, strict=True))
        yield name, *(f"{f1:.3f}" for f1 in scores), f"{speed:,.0f}"


def main() -> None:
    """Print the table of docs/training.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--teacher", metavar="MODEL", help="a Hugging Face model to add as a member")
    options = parser.parse_args()
    train = sorted(options.data.glob("biographies/*.train.jsonl")) if options.data else [SAMPLE]
    dev = [options.data / "biographies" / f"{name}.dev.jsonl" for name in DEV] if options.data else [SAMPLE]

    forest, boosted = runpy.run_path(str(SAMPLE.with_name("vote_with_trees.py")))["train_trees"](train)
    neural: dict[str, Recognizer] = {"tagger": Tagger.load(), "tagger, `fast`": Tagger.load(fast=True)}
    if options.teacher:
        neural["teacher"] = HuggingFaceRecognizer(options.teacher)
    members = neural | {"random forest": forest, "XGBoost": boosted}
    votes: dict[str, Recognizer] = {
        "union": Union(members.values()),
        "majority": Vote(members.values()),
        "weighted, 2 for a neural member": Vote(members.values(), weights=[2] * len(neural) + [1, 1]),
    }
    show(people, members | votes, dev)


if __name__ == "__main__":
    main()
