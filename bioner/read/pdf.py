"""The body of a PDF: its lines in order, without running heads and page numbers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from statistics import median
from typing import IO
from unicodedata import normalize

from bioner.errors import InputError
from bioner.read.glyphs import RAISED, Box, Run, page_runs
from bioner.read.lines import Line
from bioner.read.openings import is_name
from bioner.read.streams import MAX_PROSE_BYTES, check_size

_NUMBER = r"(?:\d{1,4}|[〇○零一二三四五六七八九十百]{1,5}|[ivxlc]{1,6})"
# - 12 -, 第3頁，共9頁
_PAGE_NUMBER = re.compile(rf"(?i)\W*(?:第|頁|页|page|p\.)?\s*{_NUMBER}\s*[頁页]?(?:\W*(?:/|of|共)\s*\d+\s*[頁页]?)?\W*")
_SENTENCE = re.compile("[，。]")
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_MARK = re.compile(f"[{RAISED}]+")
_NOTE = re.compile(rf"[\[註注]? ?([{RAISED}]+|\d{{1,3}}(?![\d年月日])|[①-⑳*])")
_SMALL = 0.9  # of the body's size: notes and running heads


def pdf_lines(stream: IO[bytes]) -> list[Line]:
    """The lines of the body of every page, in reading order."""
    import pypdfium2 as pdfium

    runs: list[Run] = []
    size = 0
    try:
        with closing(pdfium.PdfDocument(stream)) as pdf:
            pictured = set()
            for number in range(1, len(pdf) + 1):
                with closing(pdf[number - 1]) as page:
                    found = page_runs(page, number)
                    if next(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]), None):
                        pictured.add(number)
                runs += found
                check_size(
                    size := size + sum(len(run.text.encode()) for run in found), MAX_PROSE_BYTES, "Its text so far"
                )
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF has a password. Save a copy without one.") from None
        raise InputError("The file is damaged, or is not a PDF. Get or save it again.") from None
    body = _without_furniture(runs)
    _check_text(body, pictured)
    return _lines(_notes_after_paragraphs(body))


def _check_text(body: Sequence[Run], pictured: set[int]) -> None:
    """Refuse a scan, even one with a typed cover or a library's stamp, and text in fonts that name no characters."""
    written = {run.page for run in body if run.page not in pictured or len(run.text) > 15 or _SENTENCE.search(run.text)}
    if not written or len(pictured - written) > len(written):
        raise InputError("The PDF is a scan: its pages are pictures with no text. Run it through OCR first.")
    text = "".join(run.text for run in body)
    if len(_UNREADABLE.findall(text)) > len(text) / 5:
        raise InputError("The PDF's fonts do not say which characters they show. Run it through OCR first.")


def _without_furniture(runs: list[Run]) -> list[Run]:
    """Drop what stands outside the block of prose, at a level where most lines repeat or count the pages."""

    def pattern(run: Run) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", run.text), round(run.box.top / 4)

    seen = Counter(key for key, _ in {(pattern(run), run.page) for run in runs})
    prose = [run for run in runs if _SENTENCE.search(run.text) and (seen[pattern(run)] == 1 or "。" in run.text)]
    prose = [run for run in prose if not _PAGE_NUMBER.fullmatch(run.text)]
    prose = prose or [run for run in runs if not run.outlying]
    if not prose:
        return runs
    block = Box(*(pick(run.box[side] for run in prose) for side, pick in enumerate((min, max, min, max))))
    size = median(run.size for run in prose)
    levels = defaultdict(list)
    for run in runs:
        if run.box.bottom < block.top or run.box.top > block.bottom:
            levels["across", round(run.box.top / size)].append(run)
        elif run.box.end < block.start or run.box.start > block.end:
            levels["along", round(run.box.start / size)].append(run)
    furniture: set[int] = set()
    for level in levels.values():
        offsets = Counter(offset for run in level for offset in _page_offsets(run))
        signs = sum(
            seen[pattern(run)] > 1
            or bool(_PAGE_NUMBER.fullmatch(run.text))
            or any(offsets[offset] > 1 for offset in _page_offsets(run))
            or (run.outlying and run.size < size / _SMALL and not is_name(run.text))
            for run in level
        )
        if 2 * signs > len(level):
            furniture.update(map(id, level))
    return [run for run in runs if id(run) not in furniture]


def _page_offsets(run: Run) -> set[int]:
    """How far a number at either end of the line is from the page's own: the same on every page, if it counts them."""
    return {int(number) - run.page for number in re.findall(r"^\d{1,4}(?=\s)|(?<=\s)\d{1,4}$", run.text)}


def _notes_after_paragraphs(runs: list[Run]) -> list[Run]:
    """Move each footnote, which may interrupt a name or another life, to the end of the paragraph that cites it."""
    size = median(run.size for run in runs)
    ordered: list[Run] = []
    held: list[Run] = []
    for _, page in groupby(runs, attrgetter("page")):
        body, notes = _footnotes(list(page), size)
        widest = max(run.box.end - run.box.start for run in body)
        for run in body:
            ordered.append(run)
            for label in list(notes) if run is body[-1] else _MARK.findall(run.text):
                held += notes.pop(normalize("NFKC", label), ())
            if run.text.rstrip(RAISED).endswith("。") and run.box.end - run.box.start < widest - 2.5 * size:
                ordered += held
                held = []
    return ordered + held


def _footnotes(page: list[Run], size: float) -> tuple[list[Run], dict[str, list[Run]]]:
    """A page's body, and the numbered notes in small type below it."""
    foot = max((index for index, run in enumerate(page, 1) if run.size >= _SMALL * size), default=len(page))
    notes: dict[str, list[Run]] = defaultdict(list)
    label = None
    for run in page[foot:]:
        if numbered := _NOTE.match(run.text):
            label = normalize("NFKC", numbered[1])
        if label is None:
            return page, {}
        notes[label].append(run)
    return page[:foot], notes


def _lines(runs: list[Run]) -> list[Line]:
    """Measure each line in columns from the left edge of its paragraph, so that facing pages agree."""
    size = median(run.size for run in runs)
    lines = []
    for index, run in enumerate(runs):
        neighbours = [other for other in runs[max(index - 2, 0) : index + 3] if other.page == run.page]
        edge = min(other.box.start for other in neighbours if run.box.start - other.box.start < 4.5 * size)
        note = run.size < _SMALL * size and _NOTE.match(run.text) is not None
        indented = run.box.start - edge > 0.8 * size or note
        lines.append(Line(_MARK.sub("", run.text).strip(), run.page, 2 * (run.box.end - edge) / size, indented))
    return lines
