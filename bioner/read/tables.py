"""Tables of any kind: find the header and the column of text, and give one record a row."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from bioner.errors import InputError
from bioner.fold import HAN, fold
from bioner.read.openings import read_opening
from bioner.read.streams import MAX_COLUMNS

Row = tuple[int, Sequence[str]]  # its number, counted from 1, and its cells

SAMPLE_ROWS = 200
_TEXT_HEADERS = frozenset(
    fold(
        "text biography bio content body fulltext "
        "傳記 傳文 小傳 傳略 生平 事略 事蹟 生平事蹟 簡介 內容 內文 正文 全文 原文 本文 文本 傳記內容"
    ).split()
)
_SUBJECT_HEADERS = fold("subject 傳主 姓名 人名 name").split()
_ID_HEADERS = fold("id 編號").split()
_HAN = re.compile(f"[{HAN}]")
_PROSE = re.compile(f"[{HAN}）)][，。；,;]|[{HAN}]{{20}}")
_NOBODY = fold("不詳 未詳 未知 待考 佚名 闕名 無名 無名氏 同上").split()


class NoTextError(InputError):
    """The table has no such column; in a workbook, another sheet may."""


class Record(NamedTuple):
    """One row's biography, and what the table calls it."""

    row: int
    text: str
    key: str
    subject: str | None


def records(rows: Iterable[Row], text_column: str | None, header: Sequence[str] | None = None) -> Iterator[Record]:
    """The rows that have text. Without `header`, it is looked for in `rows`, which may also have none."""
    filled = _filled(rows)
    sample = list(islice(filled, SAMPLE_ROWS))
    if header is None:
        above = _header_end(sample, text_column)
        header, sample = sample[above - 1][1] if above else (), sample[above:]
    names = [header_key(cell) for cell in header]
    column = _text_column(header, sample, text_column)
    key, subject = (
        next((names.index(name) for name in wanted if name in names and names.index(name) != column), None)
        for wanted in (_ID_HEADERS, _SUBJECT_HEADERS)
    )
    for number, cells in chain(sample, filled):
        if header and any(map(_HAN.search, cells[len(header) :])) and column == len(header) - 1:
            raise InputError(f"Row {number} has more cells than the header. Name every column, and quote the text.")
        if (text := _cell(cells, column)) and cells != header:
            yield Record(number, text, _cell(cells, key), _subject(_cell(cells, subject), text))


def _subject(cell: str, text: str) -> str | None:
    """The name in a cell, without its title or years. One with no surname must be in the text too: 慶桂."""
    name, signs = read_opening("".join(cell.split()))
    if "heading" not in signs or fold(name) in _NOBODY:
        return None
    return name if "surname" in signs or "foreign" in signs or fold(name) in fold(text) else None


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"Row {number} is over the limit of {MAX_COLUMNS:,} cells. Give each biography a row.")
        if any(cell.strip() for cell in cells):
            yield number, cells


def header_key(cell: str) -> str:
    """A column's name without regard to case, script or spacing."""
    return re.sub(r"[\s_*：]+", "", fold(cell)).casefold()


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column].strip() if column is not None and column < len(cells) else ""


def _header_end(sample: Sequence[Row], text_column: str | None) -> int:
    """How many rows the title and the header take."""
    wanted = _TEXT_HEADERS if text_column is None else {header_key(text_column)}
    counts = [sum(bool(cell.strip()) for cell in cells) for _, cells in sample]
    usual = Counter(counts[len(counts) // 2 :]).most_common(1)[0][0] if counts else 0
    above = []
    for index, (_, cells) in enumerate(sample):
        if counts[index] >= min(usual, 2):
            if any(header_key(cell) in wanted for cell in cells if len(cell) < 100):
                return index + 1
            if any(map(_PROSE.search, cells)):
                break
            above.append(index + 1)
    # Of the short rows on top the header is the fullest; in a single column, the last.
    return max(above if usual > 1 else above[::-1], key=lambda end: counts[end - 1], default=0)


def _text_column(header: Sequence[str], sample: Sequence[Row], text_column: str | None) -> int:
    """The column that is named, or is called something like text, or has much the most Chinese prose."""
    names = [header_key(cell) for cell in header]
    listed = f" The columns are: {', '.join(cell for cell in header[:40] if cell)}." if header else ""
    if text_column is not None:
        if header_key(text_column) not in names:
            raise NoTextError(f"There is no column {text_column!r}.{listed}")
        columns = [column for column, name in enumerate(names) if name == header_key(text_column)]
    else:
        columns = [column for column, name in enumerate(names) if name in _TEXT_HEADERS]
    prose: Counter[int] = Counter()
    for _, cells in sample:
        prose.update({column: len(cell) for column, cell in enumerate(cells) if _PROSE.search(cell)})
    if text_column is not None or not prose:
        prose = Counter({column: prose[column] for column in columns})
    else:
        prose.update({column: 3 * prose[column] for column in columns})
    if not prose:
        raise NoTextError(f"No column holds Chinese prose. Name the biographies' column with --text-column.{listed}")
    (best, most), *others = prose.most_common(2)
    if others and 2 * others[0][1] > most:
        first, second = (_cell(header, column) or f"column {column + 1}" for column in (best, others[0][0]))
        raise InputError(f"Both {first!r} and {second!r} hold prose. Name the biographies' column with --text-column.")
    return best
