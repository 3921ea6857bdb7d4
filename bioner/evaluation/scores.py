"""Judgements of single items, and the precision and recall that they add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, TypeVar

Verdict = Literal["right", "wrong", "missed"]
Key = TypeVar("Key", bound=Hashable)


class Item(NamedTuple):
    """Something labelled or predicted, in words. A label has no confidence."""

    text: str
    confidence: float | None = None


class Judgement(NamedTuple):
    """A prediction that is right or wrong, or a label that was missed."""

    document: str
    measure: str
    verdict: Verdict
    text: str
    confidence: float | None = None


def compare(
    document: str, measure: str, labelled: Mapping[Key, Item], predicted: Mapping[Key, Item]
) -> Iterator[Judgement]:
    """Judge the items of one document: a prediction is right if a label has its key."""
    for key, item in predicted.items():
        yield Judgement(document, measure, "right" if key in labelled else "wrong", *item)
    for key, item in labelled.items():
        if key not in predicted:
            yield Judgement(document, measure, "missed", *item)


@dataclass(frozen=True, slots=True)
class Score:
    """The counts of one measure over all documents. A ratio with nothing to count is 0."""

    right: int = 0
    wrong: int = 0
    missed: int = 0

    @property
    def labelled(self) -> int:
        """How many items there were to find."""
        return self.right + self.missed

    @property
    def precision(self) -> float:
        """The share of predictions that are right."""
        return self.right / (self.right + self.wrong or 1)

    @property
    def recall(self) -> float:
        """The share of labels that were found."""
        return self.right / (self.labelled or 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.right / (self.right + self.wrong + self.labelled or 1)

    def to_dict(self) -> dict[str, Any]:
        """The score as plain JSON data."""
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}


class Evaluation(Mapping[str, Score]):
    """The score of each measure, with the judgements behind it; `print` gives a table.

    The `measures` come first, even with nothing to count, and any others follow in alphabetical order.
    """

    def __init__(self, judgements: Iterable[Judgement], measures: Iterable[str] = ()) -> None:
        self.judgements = tuple(judgements)
        counts = Counter((each.measure, each.verdict) for each in self.judgements)
        self._scores = {
            measure: Score(counts[measure, "right"], counts[measure, "wrong"], counts[measure, "missed"])
            for measure in (*measures, *sorted(measure for measure, _ in counts))
        }

    def __getitem__(self, measure: str) -> Score:
        return self._scores[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)

    @property
    def errors(self) -> list[Judgement]:
        """What was wrong or missed. An error of `people` is not repeated under `full names`."""
        errors = [each for each in self.judgements if each.verdict != "right"]
        repeated = {each._replace(measure="full names") for each in errors if each.measure == "people"}
        return [each for each in errors if each not in repeated]

    def to_dict(self) -> dict[str, Any]:
        """The scores as plain JSON data."""
        return {measure: score.to_dict() for measure, score in self.items()}

    def __repr__(self) -> str:
        # The measure comes last, because a type of the user's may be in wide characters.
        rows = (
            f"{score.precision:9.3f}{score.recall:8.3f}{score.f1:8.3f}{score.labelled:10}  {measure}"
            for measure, score in self.items()
        )
        return "\n".join(["precision  recall      F1  labelled", *rows])
