"""Recognisers of your own: a random forest and XGBoost over character windows, voting beside the neural tagger.

It needs scikit-learn and xgboost.
"""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

from bioner import Extractor, Lexicons, Span, Tagger
from bioner.features import code_points
from bioner.fold import fold
from bioner.model import Floats, Ints
from bioner.recognize import Vote
from bioner.recognize.tags import constraints, decode
from bioner.training.samples import Paths, read_samples
from bioner.training.stream import Stream, from_record

REACH = 3  # characters on either side


class TreeRecognizer:
    """Any scikit-learn classifier, taught each character's tag from how its neighbours are usually tagged."""

    def __init__(self, classifier: Any, data: Paths) -> None:
        stream = Stream.join(map(from_record, read_samples(data)))
        self.counts = np.zeros((0x110000, stream.targets.shape[1]), np.float32)
        np.add.at(self.counts, stream.codes, stream.targets)
        self.surnames, lexicons = np.zeros(len(self.counts), np.float32), Lexicons()
        for surname in lexicons.surnames:
            self.surnames[ord(surname[0])] += lexicons.frequency(surname)

        known = stream.targets.any(axis=1)
        self.tags, classes = np.unique(stream.targets[known].argmax(axis=1), return_inverse=True)
        # Each tenth of the text is described by the counts of the rest, or a rare character would give its tag away.
        parts = []
        for codes, targets in zip(np.array_split(stream.codes, 10), np.array_split(stream.targets, 10), strict=True):
            others = self.counts.copy()
            np.subtract.at(others, codes, targets)
            parts.append(self.windows(codes, others))
        self.classifier = classifier.fit(np.concatenate(parts)[known], classes)

    def windows(self, codes: Ints, counts: Floats) -> Floats:
        """One row a character: for it and its neighbours, the share of each tag, and how common it is as a surname."""
        seen = counts[codes].sum(axis=1, keepdims=True)
        described = np.column_stack([counts[codes] / (seen + 1), seen, self.surnames[codes]])
        padded = np.pad(described, ((REACH, REACH), (0, 0)))
        return np.hstack([padded[shift : shift + len(codes)] for shift in range(2 * REACH + 1)])

    def __call__(self, text: str) -> list[Span]:
        """This is all that a recogniser needs: a text in, spans out."""
        codes = code_points(fold(text) + "\n")
        chances = np.full((len(codes), self.counts.shape[1]), 1e-6)
        chances[:, self.tags] += self.classifier.predict_proba(self.windows(codes, self.counts))
        return decode(np.log(chances[:-1]).clip(max=0), constraints(["PER"]), ["PER"])


def train_trees(data: Paths) -> tuple[TreeRecognizer, TreeRecognizer]:
    """The forest and the boosted trees."""
    forest = RandomForestClassifier(40, min_samples_leaf=2, max_samples=0.5, random_state=0)
    return TreeRecognizer(forest, data), TreeRecognizer(XGBClassifier(n_estimators=60, n_jobs=1), data)


if __name__ == "__main__":
    forest, boosted = train_trees(Path(__file__).parent / "labelled.jsonl")
    vote = Vote([Tagger.load(), forest, boosted], weights=[2, 1, 1], quorum=0.4)
    print([person.name for person in Extractor(recognizers=[vote])("林文德，臺北人。父林阿水，母陳氏。")])
