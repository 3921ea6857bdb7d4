"""Score the relation CNN on the public test sets, and print a Markdown table.

usage: python benchmarks/relations.py DATA

DATA holds relations/{percent4,chisiec_re}.{train,test}.jsonl.gz. Needs the `train` extra.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from sections import Table, show

from bioner import RelationClassifier
from bioner.evaluation import Score
from bioner.labelled import Record, read_records
from bioner.training.fit import Schedule
from bioner.training.relations import fit_relations

UNDIRECTED = {"percent4": True, "chisiec_re": False}
# The sets' labels for the bundled model's. In chisiec_re the tail of 父母 is the parent.
KIN = {
    "percent4": {"parent": "父母", "child": "父母", "spouse": "夫妻", "sibling": "兄弟姐妹"}
    | {"grandparent": "祖孙", "grandchild": "祖孙"},
    "chisiec_re": {"parent": "父母", "sibling": "兄弟"},
}


def marked_pairs(path: Path, *, undirected: bool) -> Iterator[Record]:
    """A record for each pair that the set marks. An undirected pair is given in the order of the text."""
    for record in read_records(path):
        for relation in record["relations"]:
            pair = [record["entities"][relation[end]] for end in ("head", "tail")]
            first, second = sorted(pair, key=lambda entity: entity["start"])
            if first["end"] <= second["start"]:
                stated = [{"head": 0, "tail": 1, "type": relation["type"]}] if relation["type"] != "none" else []
                yield {"text": record["text"], "entities": [first, second] if undirected else pair, "relations": stated}


def score(classifier: RelationClassifier, pairs: list[Record], names: Mapping[str, str] | None = None) -> str:
    """Over the classifier's own labels, or over those that `names` translates."""
    right = wrong = missed = 0
    for pair in pairs:
        verdict = classifier.classify(pair["text"], *((entity["start"], entity["end"]) for entity in pair["entities"]))
        truth = next((each["type"] for each in pair["relations"] if not names or each["type"] in names.values()), None)
        guess = names.get(verdict.label) if names else None if verdict.label == "none" else verdict.label
        is_right = guess == truth and not verdict.reverse
        right += bool(truth) and is_right
        wrong += bool(guess) and not is_right
        missed += bool(truth) and not is_right
    result = Score(right, wrong, missed)
    return f"{result.precision:.3f} / {result.recall:.3f} / {result.f1:.3f}"


def public_sets(data: Path) -> Table:
    """Precision / recall / F1, micro-averaged over the marked pairs."""
    yield "test set", "pairs", "bundled, on the kin labels", "trained on the set, on all its labels"
    for name, undirected in UNDIRECTED.items():
        train, test = (
            list(marked_pairs(data / "relations" / f"{name}.{split}.jsonl.gz", undirected=undirected))
            for split in ("train", "test")
        )
        with TemporaryDirectory() as folder:
            fit_relations(train, [], Path(folder), Schedule(epochs=15))
            trained = RelationClassifier.load(folder)
        yield name, len(test), score(RelationClassifier.load(), test, KIN[name]), score(trained, test)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    show(public_sets, parser.parse_args().data)
