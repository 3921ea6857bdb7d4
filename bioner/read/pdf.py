"""The lines of a PDF, found from where its characters stand, without running heads and page numbers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median
from typing import IO, Any, NamedTuple

from bioner.errors import InputError
from bioner.read.lines import Line, clean
from bioner.read.streams import MAX_PROSE_BYTES, check_size

_NUMBER = r"(?:\d{1,4}|[〇○零一二三四五六七八九十百]{1,5}|[ivxlc]{1,6})"
_PAGE_NUMBER = re.compile(
    rf"(?i)\W*(?:第|頁|页|page|p\.)?\s*{_NUMBER}\s*[頁页]?(?:\W*(?:/|of|共)\s*\d+\s*[頁页]?)?\W*"  # - 12 -, 第3頁，共9頁
)
_SENTENCE = re.compile("[，。]")
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_NOTE = re.compile(r"\s*[\[註注]?\s*[\d①-⑳*]")
_SMALL = 0.9  # of the body's size: notes and running heads
_TINY = 0.72  # of the size beside it: a note's raised number
_EDGE = 0.09  # of the page


class _Box(NamedTuple):
    """A place on the page, turned so that the text runs from `start` to `end` and lines go from `top` down."""

    start: float
    end: float
    top: float
    bottom: float


@dataclass(slots=True)
class _Run:
    """Characters that follow each other on one line."""

    text: str
    page: int
    box: _Box
    size: float
    at_edge: bool


def pdf_lines(stream: IO[bytes]) -> list[Line]:
    """The lines of the body of every page, in reading order."""
    import pypdfium2 as pdfium

    runs: list[_Run] = []
    size = 0
    try:
        with closing(pdfium.PdfDocument(stream)) as pdf:
            pictured = set()
            for number in range(1, len(pdf) + 1):
                with closing(pdf[number - 1]) as page:
                    found = list(_runs(page, number))
                    if next(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]), None):
                        pictured.add(number)
                runs += found
                check_size(size := size + sum(len(run.text.encode()) for run in found), MAX_PROSE_BYTES, "Its text")
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF has a password. Save a copy without one.") from None
        raise InputError("The file is damaged, or is not a PDF. Get or save it again.") from None
    body = _without_furniture(runs)
    _check_text(body, pictured)
    return _lines(_notes_after_sentences(body))


def _check_text(body: Sequence[_Run], pictured: set[int]) -> None:
    """Refuse a scan, even one with a typed cover or a library's stamp, and text in fonts that name no characters."""
    written = {run.page for run in body if run.page not in pictured or len(run.text) > 15 or _SENTENCE.search(run.text)}
    if not written or len(pictured - written) > len(written):
        raise InputError("The PDF is a scan: its pages are pictures with no text. Run it through OCR first.")
    text = "".join(run.text for run in body)
    if len(_UNREADABLE.findall(text)) > len(text) / 5:
        raise InputError("The PDF's fonts do not say which characters they show. Run it through OCR first.")


def _characters(page: Any) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    """Each drawn character with its left, right, bottom and top."""
    from pypdfium2 import raw

    rectangle = raw.FS_RECTF()
    with closing(page.get_textpage()) as text:
        handle = text.raw
        for index in range(text.count_chars()):
            character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
            if character.isspace() and (character in "\r\n" or raw.FPDFText_IsGenerated(handle, index)):
                continue
            raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
            yield (
                "-" if character == "\2" else character,
                (rectangle.left, rectangle.right, rectangle.bottom, rectangle.top),
            )


def _turned(left: float, right: float, bottom: float, top: float, direction: str) -> _Box:
    match direction:
        case "right":
            return _Box(left, right, -top, -bottom)
        case "down":
            return _Box(-top, -bottom, -right, -left)
        case "up":
            return _Box(bottom, top, left, right)
    return _Box(-right, -left, bottom, top)


def _direction(before: Sequence[float], after: Sequence[float]) -> str:
    across, upward = after[0] - before[0], after[2] - before[2]
    if abs(across) > abs(upward):
        return "right" if across > 0 else "left"
    return "up" if upward > 0 else "down"


def _runs(page: Any, number: int) -> Iterator[_Run]:
    """The page's lines, whichever way most of its text runs."""
    characters = list(_characters(page))
    steps = Counter(_direction(before, after) for (_, before), (_, after) in pairwise(characters))
    direction = max(("right", "down", "up", "left"), key=lambda way: steps[way])
    left, bottom, right, top = page.get_bbox()
    sheet = _turned(left, right, bottom, top, direction)
    edge = _EDGE * (sheet.bottom - sheet.top)
    for line in _split([(character, _turned(*place, direction)) for character, place in characters]):
        if inked := [box for character, box in line if not character.isspace()]:
            wide = [box for character, box in line if character >= "\u2e80"]
            size = median([box.end - box.start for box in wide] or [box.bottom - box.top for box in inked]) or 1
            middle = inked[len(inked) // 2]
            box = _Box(inked[0].start, inked[-1].end, middle.top, middle.bottom)
            at_edge = box.bottom < sheet.top + edge or box.top > sheet.bottom - edge
            yield _Run(_spell(line, size), number, box, size, at_edge)


def _split(characters: list[tuple[str, _Box]]) -> Iterator[list[tuple[str, _Box]]]:
    """Start a line wherever a character is not beside and after the one before."""
    line: list[tuple[str, _Box]] = []
    last = _Box(0, 0, 0, 0)
    for character, box in characters:
        if not character.isspace():
            height = min(box.bottom - box.top, last.bottom - last.top)
            if min(box.bottom, last.bottom) - max(box.top, last.top) <= height / 4 or box.end < last.start - height:
                yield line
                line = []
            last = box
        line.append((character, box))
    yield line


def _spell(line: list[tuple[str, _Box]], size: float) -> str:
    """The text of a line, with a space for each real gap and without the numbers of notes."""
    height = median(box.bottom - box.top for _, box in line)
    pieces = [line[0][0]]
    for (before, last), (character, box) in pairwise(line):
        if character.isdigit() and box.bottom - box.top < _TINY * height:
            continue
        gap = (box.start - last.end) / size
        latin = before.isascii() and character.isascii()
        pieces += " " * (gap > (0.15 if latin else 0.7) and not (before + character).count(" ")), character
    # Characters outside the basic plane may come as two halves.
    return clean("".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip())


def _without_furniture(runs: list[_Run]) -> list[_Run]:
    """Drop what stands outside the block of prose, at a level where most lines repeat or count the pages."""

    def pattern(run: _Run) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", run.text), round(run.box.top / 4)

    seen = Counter(key for key, _ in {(pattern(run), run.page) for run in runs})
    prose = [run for run in runs if _SENTENCE.search(run.text) and (seen[pattern(run)] == 1 or "。" in run.text)]
    prose = [run for run in prose if not _PAGE_NUMBER.fullmatch(run.text)]
    prose = prose or [run for run in runs if not run.at_edge]
    if not prose:
        return runs
    block = _Box(*(pick(run.box[side] for run in prose) for side, pick in enumerate((min, max, min, max))))
    size = median(run.size for run in prose)
    levels = defaultdict(list)
    for run in runs:
        if run.box.bottom < block.top or run.box.top > block.bottom:
            levels["across", round(run.box.top / size)].append(run)
        elif run.box.end < block.start - size or run.box.start > block.end + size:
            levels["along", round(run.box.start / size)].append(run)
    furniture: set[int] = set()
    for level in levels.values():
        offsets = Counter(offset for run in level for offset in _page_offsets(run))
        signs = sum(
            seen[pattern(run)] > 1
            or bool(_PAGE_NUMBER.fullmatch(run.text))
            or any(offsets[offset] > 1 for offset in _page_offsets(run))
            or (run.at_edge and run.size < _SMALL * size)
            for run in level
        )
        if 2 * signs > len(level):
            furniture.update(map(id, level))
    return [run for run in runs if id(run) not in furniture]


def _page_offsets(run: _Run) -> set[int]:
    """How far a number at either end of the line is from the page's own: the same on every page, if it counts them."""
    return {int(number) - run.page for number in re.findall(r"^\d{1,4}(?=\s)|(?<=\s)\d{1,4}$", run.text)}


def _notes_after_sentences(runs: list[_Run]) -> list[_Run]:
    """Hold a page's footnotes until the sentence that they interrupt has ended."""
    size = median(run.size for run in runs)
    ordered: list[_Run] = []
    held: list[_Run] = []
    for _, group in groupby(runs, attrgetter("page")):
        page = list(group)
        foot = max((index + 1 for index, run in enumerate(page) if run.size >= _SMALL * size), default=len(page))
        if foot < len(page) and not _NOTE.match(page[foot].text):
            foot = len(page)
        for run in [*page[:foot], None]:
            if run is None:
                held += page[foot:]
            else:
                ordered.append(run)
            if ordered[-1].text.endswith("。"):
                ordered += held
                held = []
    return ordered + held


def _lines(runs: list[_Run]) -> list[Line]:
    """Measure each line in columns from the left edge of its paragraph, so that facing pages agree."""
    size = median(run.size for run in runs)
    lines = []
    for index, run in enumerate(runs):
        neighbours = [other for other in runs[max(index - 2, 0) : index + 3] if other.page == run.page]
        edge = min(other.box.start for other in neighbours if run.box.start - other.box.start < 4.5 * size)
        note = run.size < _SMALL * size and _NOTE.match(run.text) is not None
        indented = run.box.start - edge > 0.8 * size or note
        lines.append(Line(run.text, run.page, 2 * (run.box.end - edge) / size, indented))
    return lines
