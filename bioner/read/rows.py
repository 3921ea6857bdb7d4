"""The records of CSV, Excel and JSON Lines files and of DataFrames, read a row at a time."""

from __future__ import annotations

import csv
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any

from bioner.errors import InputError
from bioner.read.streams import MAX_LINE_CHARACTERS, open_package
from bioner.read.tables import SAMPLE_ROWS, NoTextError, Record, Row, records

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = "\t,;|"
_EXCEL_ROWS = 1 << 20
_ABSENT = "\0"
_ONE_COLUMN = "\x1f"  # a separator that no text has


def csv_records(lines: Iterator[str], text_column: str | None) -> Iterator[Record]:
    """The rows of a table with commas, tabs, semicolons or bars between its cells."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (declared := re.fullmatch('"?sep=(.)"?\n', sample[0])):  # Excel hides this line
        separator, sample = declared[1], sample[1:]
    else:
        separator = max(_ONE_COLUMN + _SEPARATORS, key=lambda separator: _regularity(sample, separator))
    yield from records(_csv_rows(chain(sample, lines), separator), text_column)


def _csv_rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1):
            yield number, cells
    except csv.Error:
        raise InputError(
            f'A quotation mark (") in row {number + 1} is not closed or not doubled. '
            "Mend it, or save the table again from a spreadsheet."
        ) from None


def _regularity(sample: list[str], separator: str) -> float:
    """The share of rows that `separator` cuts into the usual number of cells; it must beat not cutting at all."""
    if separator == _ONE_COLUMN:
        return 0.1
    rows = [cells for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True) if cells]
    widths = Counter(map(len, rows))
    # Commas in a single column of prose cut it too, but unevenly, and leave no row as bare as a header.
    headed = any(len(cells) > 1 and "。" not in "".join(cells) for cells in rows)
    if separator != "\t" and not headed and len(widths) > 1:
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0) / max(len(rows), 1)


def excel_records(stream: IO[bytes], text_column: str | None) -> Iterator[Record]:
    """The rows of each visible sheet that has a column of text."""
    from openpyxl import load_workbook

    if "xl/workbook.xml" not in open_package(stream).namelist():
        raise InputError("The file is not an Excel workbook. Open it and save it as .xlsx.")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        missing = []
        for sheet in sheets:
            prefix = f"{sheet.title}!" if len(sheets) > 1 else ""
            try:
                for record in records(_sheet_rows(sheet), text_column):
                    yield record._replace(key=prefix + (record.key or str(record.row)))
            except NoTextError as error:
                missing.append(error)
        if sheets and len(missing) == len(sheets):
            raise missing[0]


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare a single cell, and others the whole grid
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _EXCEL_ROWS:
            raise InputError(f"Sheet {sheet.title!r} has more rows than Excel allows. Open it and save it again.")
        yield number, [unescape(_text(value)) if value is not None else "" for value in values]


def jsonl_records(lines: Iterator[str], text_column: str | None) -> Iterator[Record]:
    """One record a line, from objects or bare strings."""
    objects = ((number, _object(line, number)) for number, line in enumerate(lines, 1) if line.strip("\x1a \t\n"))
    sample = list(islice(objects, SAMPLE_ROWS))
    header = list(dict.fromkeys(key for _, fields in sample for key in fields))
    rows = ((number, [_text(fields.get(key, _ABSENT)) for key in header]) for number, fields in chain(sample, objects))
    for record in records(rows, text_column, header):
        if record.text == _ABSENT:
            raise InputError(f"Line {record.row} lacks the key under which the other lines have their text. Add it.")
        yield record._replace(key=record.key.strip(_ABSENT))


def _object(line: str, number: int) -> dict[str, Any]:
    try:
        value = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict | str):
        raise InputError(f'Line {number} is not one whole JSON object, such as {{"text": "…"}}. Mend or remove it.')
    return value if isinstance(value, dict) else {"text": value}


def frame_records(frame: pd.DataFrame, text_column: str | None) -> Iterator[Record]:
    """The rows of a DataFrame, called by its id column or else its index."""
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = ((number, list(map(_text, values))) for number, values in enumerate(cells, 1))
    for record in records(rows, text_column, list(map(str, frame.columns))):
        yield record._replace(key=record.key or str(frame.index[record.row - 1]))


def _text(value: object) -> str:
    """A cell as it shows: 7.0 is 7, a list of strings is paragraphs, and other structures are not text."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if value is None or isinstance(value, list | dict):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
