"""The lines of one PDF page, found from where its characters stand, whichever way they run."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low
from typing import Any, NamedTuple

from bioner.read.lines import clean

_Place = tuple[float, float, float, float]  # left, right, bottom, top

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FIRST_WIDE = "\u2e80"
_SMALLER = 0.85  # the most that a note's number measures, of the type beside it
_SPACED = 1.17  # times the usual step between characters; a space is at least a fifth of one
_EDGE = 0.09  # the share of the page, at its head and foot, where running heads are


class Box(NamedTuple):
    """A place on the page, turned so that the text runs from `start` to `end` and lines go from `top` down."""

    start: float
    end: float
    top: float
    bottom: float


@dataclass(slots=True)
class Run:
    """Characters that follow each other on one line; `outlying` if it stands alone at the head or foot of its page."""

    text: str
    page: int
    box: Box
    size: float
    outlying: bool = False


def page_runs(page: Any, number: int) -> list[Run]:
    """The lines of a pypdfium2 page, in the order in which they are drawn."""
    with closing(page.get_textpage()) as text:
        characters = _characters(text)
    steps = Counter(_direction(before, after) for (_, before), (_, after) in pairwise(characters))
    direction = max(("right", "down", "up", "left"), key=lambda way: steps[way])
    glyphs = [(character, _turned(place, direction)) for character, place in characters]
    runs = [_run(line, number) for line in _lines(glyphs)]
    left, bottom, right, top = page.get_bbox()
    sheet = _turned((left, right, bottom, top), direction)
    edge = _EDGE * (sheet.bottom - sheet.top)
    levels = {round(run.box.top) for run in runs}
    for run in runs:
        if run.box.bottom < sheet.top + edge or run.box.top > sheet.bottom - edge:
            run.outlying = not any(run.size / 2 < abs(level - run.box.top) < 2.2 * run.size for level in levels)
    return [run for run in runs if run.text]


def _characters(text: Any) -> list[tuple[str, _Place]]:
    """Each drawn character and its place. The number of a note comes in `RAISED` digits: 林文德¹²."""
    from pypdfium2 import raw

    handle, rectangle, matrix = text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    indexes, characters, places = [], [], []
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if not (character.isspace() and (character in "\r\n" or raw.FPDFText_IsGenerated(handle, index))):
            raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
            indexes.append(index)
            characters.append("-" if character == "\2" else character)  # PDFium's mark for a hyphen that ends a line
            places.append((rectangle.left, rectangle.right, rectangle.bottom, rectangle.top))

    def size(at: int) -> float:
        raw.FPDFText_GetMatrix(handle, indexes[at], matrix)
        return float(raw.FPDFText_GetFontSize(handle, indexes[at])) * math.hypot(matrix.a, matrix.b)

    def is_raised(at: int, beside: int) -> bool:
        rise = (places[at][2] - places[beside][2]) / (size(beside) or 1)
        return 0.15 < rise < 0.7 and size(at) < _SMALLER * size(beside)

    for digits in re.finditer("[0-9]+", "".join(characters)):
        start, end = digits.span()
        # A number may follow a note's: ¹²1899年.
        end = next((at for at in range(start + 1, min(start + 4, end)) if size(at) != size(start)), end)
        if end - start < 4 and any(is_raised(start, at) for at in (start - 1, end) if 0 <= at < len(places)):
            characters[start:end] = (RAISED[int(digit)] for digit in characters[start:end])
    return list(zip(characters, places, strict=True))


def _direction(before: _Place, after: _Place) -> str:
    across, upward = after[0] - before[0], after[2] - before[2]
    if abs(across) > abs(upward):
        return "right" if across > 0 else "left"
    return "up" if upward > 0 else "down"


def _turned(place: _Place, direction: str) -> Box:
    left, right, bottom, top = place
    match direction:
        case "right":
            return Box(left, right, -top, -bottom)
        case "down":
            return Box(-top, -bottom, -right, -left)
        case "up":
            return Box(bottom, top, left, right)
    return Box(-right, -left, bottom, top)


def _size(glyphs: Sequence[tuple[str, Box]]) -> float:
    """The side of a Chinese character among `glyphs`. Fonts tell heights in ways of their own, so Latin is a guess."""
    wide = [box.end - box.start for character, box in glyphs if character >= _FIRST_WIDE and character.isalpha()]
    return median(wide or [2 * (box.end - box.start) for _, box in glyphs] or [0]) or 1


def _lines(glyphs: Sequence[tuple[str, Box]]) -> list[list[tuple[str, Box]]]:
    """Put each character on the line that it continues; PDFium may swap the ends of two upright lines."""
    size = _size(glyphs)
    lines: list[list[tuple[str, Box]]] = []
    for glyph in glyphs:
        character, box = glyph
        for age, line in enumerate(reversed(lines[-3:])):
            first, last = line[0][1], line[-1][1]
            drift = abs(box.top + box.bottom - first.top - first.bottom) / 2
            level = drift < 0.75 * max(size, first.end - first.start)
            if level and box.end > last.start - size and (not age or abs(box.start - last.end) < size):
                line.append(glyph)
                break
        else:
            if not character.isspace():
                lines.append([glyph])
    return lines


def _spaces(line: list[tuple[str, Box]], size: float) -> Iterator[str]:
    """What stands between each two characters of a line: a space or nothing."""
    pairs = [(before + character, last, box) for (before, last), (character, box) in pairwise(line)]
    gaps = [(box.start - last.end) / size for _, last, box in pairs]
    spacing = max(median(gaps), 0) if len(gaps) > 3 else 0  # that of a justified or letter-spaced line
    # Some fonts give 日 a narrow box, so between Chinese characters only the step from middle to middle tells.
    steps = {
        index: box.start + box.end - last.start - last.end
        for index, (pair, last, box) in enumerate(pairs)
        if pair.isalpha() and min(pair) >= _FIRST_WIDE
    }
    usual = median_low(steps.values()) if len(steps) > 2 else math.inf
    for index, ((pair, _, _), gap) in enumerate(zip(pairs, gaps, strict=True)):
        if index in steps and usual < math.inf:
            apart = steps[index] > _SPACED * usual  # 建國 建民
        else:  # typesetters pad numbers and punctuation: 民國 35 年
            apart = gap > 0.18 if pair.isascii() else gap - spacing > (0.7 if pair.isalnum() else 1.5)
        yield " " if apart and " " not in pair else ""


def _run(line: list[tuple[str, Box]], page: int) -> Run:
    """Spell a line out, with a space for each real gap."""
    while line[-1][0].isspace():
        line.pop()
    size = _size(line)
    pieces = (character + space for (character, _), space in zip(line, [*_spaces(line, size), ""], strict=True))
    # A character outside the basic plane may come in two halves.
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    middle = median(box.top + box.bottom for _, box in line) / 2
    return Run(clean(text), page, Box(line[0][1].start, line[-1][1].end, middle - size / 2, middle + size / 2), size)
