"""BIOES tags: from per-character scores to spans.

Tag 0 is O; the four tags of label `n` follow from `4 * n + 1`, in the order begin, inside, end, single.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import regex

from bioner.model import Floats, Ints
from bioner.types import Span

BEGIN, INSIDE, END, SINGLE = range(4)
FORBIDDEN = -1e4
# A tag of anyone's scheme: IOB, IOB2, BIOES, BMES or BILOU.
FOREIGN_TAG = regex.compile(r"(?<place>[BIESMLU])[-_](?<label>.+)")
_CERTAIN = np.log(0.99)


def tag_names(labels: Sequence[str]) -> list[str]:
    """O, B-PER, I-PER, E-PER, S-PER, and so on."""
    return ["O", *(f"{place}-{label}" for label in labels for place in "BIES")]


def span_tags(length: int, label: int = 0) -> list[int]:
    """The tags of one span."""
    places = [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
    return [4 * label + 1 + place for place in places]


def tagged_runs(tags: Iterable[str]) -> list[tuple[int, int, str]]:
    """The (start, end, label) runs of tags in any scheme. A bare label is an inside tag, and one may open a run."""
    runs: list[tuple[int, int, str]] = []
    unfinished = None
    for at, tag in enumerate(tags):
        place, label = found.groups() if (found := FOREIGN_TAG.fullmatch(tag)) else ("I", tag)
        if label == unfinished and place in "IMEL":
            runs[-1] = (runs[-1][0], at + 1, label)
        elif tag != "O":
            runs.append((at, at + 1, label))
        unfinished = label if tag != "O" and place in "BIM" else None
    return runs


def constraints(labels: Sequence[str]) -> Floats:
    """The transition scores, from row to column, that only forbid ill-formed sequences."""
    tags = tag_names(labels)

    def allowed(first: str, second: str) -> bool:
        return second[0] in "IE" and first[1:] == second[1:] if first[0] in "BI" else second[0] in "OBS"

    return np.array([[0 if allowed(a, b) else FORBIDDEN for b in tags] for a in tags], np.float32)


def best_path(scores: Floats, transitions: Floats) -> Ints:
    """The Viterbi path through log-probabilities, between two O tags.

    Nearly every character is certain of its tag. Those are fixed, and the short runs between them are searched side
    by side, one step for all runs at a time.
    """
    path = np.zeros(len(scores) + 2, np.intp)
    best = scores.argmax(axis=1)
    path[1:-1] = best
    open_ = np.zeros(len(path), bool)
    open_[1:-1] = scores[np.arange(len(scores)), best] < _CERTAIN
    firsts = np.flatnonzero(open_[1:] & ~open_[:-1]) + 1
    totals = transitions[path[firsts - 1]] + scores[firsts - 1]
    steps = []
    at = firsts
    while len(at):
        path[at] = (totals + transitions.T[path[at + 1]]).argmax(axis=1)  # final only where the run ends here
        goes_on = open_[at + 1]
        at = at[goes_on] + 1
        ways = totals[goes_on, :, None] + transitions
        steps.append((at, ways.argmax(axis=1)))
        totals = ways.max(axis=1) + scores[at - 1]
    for at, previous in reversed(steps):
        path[at - 1] = previous[np.arange(len(at)), path[at]]
    return path[1:-1]


def decode(scores: Floats, transitions: Floats, labels: Sequence[str]) -> list[Span]:
    """The spans on the best path."""
    return spans_on(best_path(scores, transitions), scores, labels)


def spans_on(path: Ints, scores: Floats, labels: Sequence[str]) -> list[Span]:
    """The well-formed spans of a path; each is as confident as its least likely tag."""
    inside = np.flatnonzero(path)
    tags = path[inside]
    spans = []
    start, expected, confidence = 0, (-1, -1), 1.0
    for at, tag, chance in zip(inside.tolist(), tags.tolist(), np.exp(scores[inside, tags]).tolist(), strict=True):
        label, place = divmod(tag - 1, 4)
        if place in (BEGIN, SINGLE):
            start, confidence = at, chance
        elif (at, label) != expected:
            continue
        confidence = min(confidence, chance)
        if place in (END, SINGLE):
            spans.append(Span(start, at + 1, labels[label], confidence))
        else:
            expected = (at + 1, label)
    return spans
