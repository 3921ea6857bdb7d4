"""The recogniser protocol, and ways to make one recogniser of several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from bioner.errors import InputError
from bioner.types import Span

PERSON_LABELS = ("PER", "PERSON")


class Recognizer(Protocol):
    """Proposes the names in a text."""

    def __call__(self, text: str, /) -> Iterable[Span]:
        """Spans whose offsets count the code points of `text`."""


class Union:
    """Every span that any member proposes, overlapping or not, as its most confident (then its last) member gave it."""

    def __init__(self, members: Iterable[Recognizer]) -> None:
        self.members = tuple(members)

    def __call__(self, text: str) -> list[Span]:
        """The spans in order."""
        best: dict[tuple[int, int, str], Span] = {}
        for member in self.members:
            for span in member(text):
                if (place := _place(span)) not in best or span.confidence >= best[place].confidence:
                    best[place] = span
        return [best[place] for place in sorted(best)]


class Vote:
    """The spans that members holding more than `quorum` of the weight propose; by default, a simple majority."""

    def __init__(
        self, members: Iterable[Recognizer], *, weights: Sequence[float] | None = None, quorum: float = 0.5
    ) -> None:
        self.members = tuple(members)
        self.weights = (1.0,) * len(self.members) if weights is None else tuple(weights)
        self.quorum = quorum
        if len(self.weights) != len(self.members) or min(self.weights, default=0) <= 0:
            raise InputError(f"A vote needs members and one positive weight for each, not {self.weights}.")
        if not 0 <= quorum < 1:
            raise InputError(f"The quorum is a share of the weight, at least 0 and under 1, not {quorum}.")

    def __call__(self, text: str) -> list[Span]:
        """The winning spans in order, each as confident as its voters were on average."""
        ballots = defaultdict(list)
        for member, weight in zip(self.members, self.weights, strict=True):
            for place, span in {_place(span): span for span in member(text)}.items():
                ballots[place].append((weight, span))
        won = []
        for _, votes in sorted(ballots.items()):
            if (support := sum(weight for weight, _ in votes)) > self.quorum * sum(self.weights):
                confidence = sum(weight * span.confidence for weight, span in votes) / support
                won.append(replace(votes[0][1], confidence=confidence, source="vote"))
        return won


def _place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, "PER" if span.label in PERSON_LABELS else span.label
