"""The neural tagger, which reads twice: a BiLSTM-CRF over everything, then a transformer over what that doubts."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike

import numpy as np

from bioner.features import Features, code_points
from bioner.fold import fold
from bioner.lexicon import bundled
from bioner.model import BUNDLED, Floats, Ints, ModelFolder
from bioner.recognize.tags import decode, span_tags, spans_on
from bioner.recognize.windows import BREAK, read_all, read_windows
from bioner.types import Span

_WINDOW = 20  # of the second reading
_MARGIN = 6  # characters at each end of that window that are only context
_DOUBT = np.log(0.85)  # a character whose best tag is less likely than this is reread
_SECOND_SAY = 0.6  # the second reader's share in the outcome
_LEAST = 0.3  # a span less likely than this is on the best path only for want of a better
_SURE = 0.9  # a name this likely settles its other occurrences
_POSSIBLE = np.log(0.998)  # where O is likelier than this, the context has ruled a name out
_ODDS = (0.0, 3.0, 5.0, 7.0)  # by length: the log-odds that a string gains from being a name elsewhere in the text


class Tagger:
    """Finds names in a text: `Tagger.load()(text)` gives spans."""

    def __init__(self, model: ModelFolder, *, fast: bool = False) -> None:
        self.model = model
        self.labels: list[str] = model.manifest["labels"]
        self._transitions = np.array(model.manifest["transitions"], np.float32)
        self._features = Features.load(model.path)
        self._first = model.network("first")
        self._second = None if fast or not (model.path / "second.onnx").exists() else model.network("second")

    @classmethod
    def load(cls, folder: str | PathLike[str] | None = None, *, fast: bool = False) -> Tagger:
        """The bundled tagger, or the one in `folder`. `fast` skips the second reading."""
        return cls(ModelFolder.open(folder or BUNDLED / "tagger", "tagger"), fast=fast)

    def __call__(self, text: str, *, column: Sequence[str] | None = None) -> list[Span]:
        """The spans in `text`, in order. `column` has a value for each character, if the model learnt from such."""
        key = BREAK + fold(text) + BREAK
        ids = self._features(code_points(key))
        if column is not None:
            ids[len(BREAK) : -len(BREAK), -1] = self._features.value_ids(column, len(text))
        scores = read_all(self._first, ids)
        settled = self._settle(key, scores)
        if self._second and len(doubts := np.flatnonzero(settled.max(axis=1) < _DOUBT)):
            self._reread(ids, scores, doubts)
            settled = self._settle(key, scores)
        return [
            Span(span.start - len(BREAK), span.end - len(BREAK), span.label, span.confidence, "tagger")
            for span in decode(settled, self._transitions, self.labels)
            if span.confidence >= _LEAST and "\n" not in key[span.start : span.end]
        ]

    def _reread(self, ids: Ints, scores: Floats, doubts: Ints) -> None:
        """Mix into `scores` the second reader's, from as few windows as cover the `doubts`."""
        assert self._second
        groups: list[list[int]] = []
        for at in doubts.tolist():
            if groups and at - groups[-1][0] < _WINDOW - 2 * _MARGIN:
                groups[-1][1] = at
            else:
                groups.append([at, at])
        width = min(_WINDOW, len(ids))
        starts = np.clip((np.sum(groups, axis=1) + 1 - width) // 2, 0, len(ids) - width)
        windows = read_windows(self._second, ids, starts, width)
        for (first, last), start, window in zip(groups, starts.tolist(), windows, strict=True):
            # The doubts' neighbours go with them, or a name could not grow or shrink.
            low, high = max(first - 3, start), min(last + 4, start + width)
            second = window[low - start : high - start]
            scores[low:high] = _normalised(_SECOND_SAY * second + (1 - _SECOND_SAY) * scores[low:high])

    def _settle(self, key: str, scores: Floats) -> Floats:
        """The scores, changed to favour the strings that are surely names elsewhere in the text: 楨 after 柴楨."""
        sure = [span for span in spans_on(scores.argmax(axis=1), scores, self.labels) if span.confidence >= _SURE]
        labelled = {key[span.start : span.end]: span.label for span in sure}
        names = {form: label for name, label in labelled.items() for form in _forms(name, label)}
        open_ = scores[:, 0] < _POSSIBLE
        for span in sure:
            open_[span.start : span.end] = False
        lengths, initials = sorted(set(map(len, names)), reverse=True), {name[0] for name in names}
        rows: list[int] = []
        tags: list[int] = []
        odds: list[float] = []
        for at in np.flatnonzero(open_).tolist():
            name = key[at] in initials and next((key[at : at + n] for n in lengths if key[at : at + n] in names), "")
            if name and (not rows or at > rows[-1]):
                rows += range(at, at + len(name))
                tags += span_tags(len(name), self.labels.index(names[name]))
                odds += [_ODDS[min(len(name), 3)]] * len(name)
        scores = scores.copy()
        scores[rows, tags] += odds
        scores[rows] = _normalised(scores[rows])
        return scores


def _forms(name: str, label: str) -> list[str]:
    """A name and the short forms that a text may use for it."""
    if len(name) == 1 or label != "PER" or name.endswith("氏"):
        return [name]
    if "·" in name:
        return [name, *(part for part in name.split("·") if len(part) > 1)]
    surnames = bundled("surnames.tsv" if len(name) < 4 else "japanese_surnames.tsv")
    surname = surnames.prefix(name[:-1])
    return [name, name[len(surname) :], *([surname] if len(surname) > 1 else [])]


def _normalised(scores: Floats) -> Floats:
    shifted: Floats = scores - scores.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted
