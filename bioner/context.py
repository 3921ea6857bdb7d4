"""A filter that judges each candidate by the characters around it: 為人公正 has no name, and 父諱公正 has."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike

import numpy as np

from bioner.features import Features, code_points, is_short_word
from bioner.fold import fold
from bioner.model import Ints, ModelFolder
from bioner.recognize.listed import LISTED
from bioner.types import Span

WIDTH = 8  # characters of each context, and of the candidate
_ROWS = 512


def views(ids: Ints, spans: Ints) -> Ints:
    """For each (start, end), WIDTH rows that hold the left context, the span and the right context side by side.

    The last row of `ids`, a line break, is the padding.
    """
    starts, ends = spans.T[..., None]
    steps, padding = np.arange(WIDTH), len(ids) - 1
    own = np.where(starts + steps < ends, starts + steps, padding)
    parts = (starts - WIDTH + steps, own, ends + steps)
    return np.concatenate([ids[np.where((at >= 0) & (at < padding), at, padding)] for at in parts], axis=-1)


class ContextFilter:
    """Keeps the candidates that a context classifier finds at least `threshold` likely to be names.

    A name from the user's list is judged only if it is an everyday word too.
    """

    name = "context"

    def __init__(self, model: ModelFolder, *, threshold: float = 0.5) -> None:
        self.threshold = threshold
        self._features = Features.load(model.path)
        self._network = model.network("context")

    @classmethod
    def load(cls, folder: str | PathLike[str], *, threshold: float = 0.5) -> ContextFilter:
        """The classifier that `bioner train context` wrote to `folder`."""
        return cls(ModelFolder.open(folder, "context"), threshold=threshold)

    def __call__(self, text: str, spans: Sequence[Span]) -> list[Span]:
        """The spans to keep."""
        ids = self._ids(text)
        return [
            span
            for span, chance in zip(spans, self._chances(ids, spans), strict=True)
            if chance >= self.threshold or (span.source == LISTED and not is_short_word(ids, span.start, span.end))
        ]

    def chances(self, text: str, spans: Sequence[Span]) -> list[float]:
        """How likely each span is to be a name."""
        return self._chances(self._ids(text), spans)

    def _ids(self, text: str) -> Ints:
        return self._features(code_points(fold(text) + "\n"))

    def _chances(self, ids: Ints, spans: Sequence[Span]) -> list[float]:
        places = np.array([(span.start, span.end) for span in spans])
        batches = (views(ids, places[first : first + _ROWS]) for first in range(0, len(places), _ROWS))
        return [chance for batch in batches for chance in np.exp(self._network(batch)[:, 1]).tolist()]
