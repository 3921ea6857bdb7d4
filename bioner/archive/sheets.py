"""Write tables for spreadsheets, so that text stays text and a file is whole or absent."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from math import ceil
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bioner.archive.database import ArchiveError, storable

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_WIDTH, _WRAPPING_WIDTH = 14, 40  # of a column, in digits
_LINE_HEIGHT, _MAX_HEIGHT = 17, 409  # of a row, in points
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_WHOLE_NUMBERS = frozenset({"born", "died", "page", "row"})


@dataclass(frozen=True)
class Table:
    """Rows under named columns. The rest is for .xlsx: `widths` (wide columns wrap), menus and columns to fill in."""

    columns: Sequence[str]
    rows: Rows
    widths: Mapping[str, int] = field(default_factory=dict)
    choices: Mapping[str, list[str] | str] = field(default_factory=dict)  # a short list, or a range of cells
    editable: Sequence[str] = ()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Table:
        """The rows of a DataFrame, with None for what is missing."""
        cells = frame.astype(object).where(frame.notna(), None)
        return cls([str(column) for column in frame.columns], cells.itertuples(index=False, name=None))

    def to_frame(self) -> pd.DataFrame:
        """A DataFrame in which years, pages and rows stay whole numbers despite gaps."""
        import pandas as pd

        rows = [[storable(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]
        frame = pd.DataFrame(rows, columns=list(self.columns))
        return frame.astype(dict.fromkeys(_WHOLE_NUMBERS.intersection(self.columns), "Int64"))


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """A temporary path to write to, which becomes `path` only when the writing succeeded."""
    partial = Path(f"{path}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        advice = " If it is open in Excel, close it and try again." if isinstance(error, PermissionError) else ""
        raise ArchiveError(f"Cannot write {path}: {error.strerror}.{advice}") from error
    finally:
        partial.unlink(missing_ok=True)


def write_lines(path: str | PathLike[str], lines: Iterable[str]) -> None:
    """A UTF-8 text file."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(f"{line}\n" for line in lines)


@contextmanager
def csv_writer(path: str | PathLike[str], columns: Sequence[str]) -> Iterator[Callable[[Rows], None]]:
    """UTF-8 with the mark that Excel needs; an apostrophe goes before text that it would run as a formula."""
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(columns)
        yield lambda rows: writer.writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
        )


def write_csv(path: str | PathLike[str], table: Table) -> None:
    """A whole table at once."""
    with csv_writer(path, table.columns) as write:
        write(table.rows)


def write_xlsx(path: str | PathLike[str], tables: Mapping[str, Table | pd.DataFrame]) -> None:
    """One sheet a table; a table too long for Excel goes on in `name 2`, `name 3`…"""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = BytesIO()
    with replacing(path) as partial:
        try:
            with Workbook(packed, {"constant_memory": True}) as book:
                for name, table in tables.items():
                    _write_table(book, name, table if isinstance(table, Table) else Table.from_frame(table))
        except FileCreateError as error:  # wraps the OSError of one of its temporary files
            raise error.args[0] from None
        partial.write_bytes(packed.getbuffer())


def _write_table(book: Any, name: str, table: Table) -> None:
    sheet = _add_sheet(book, name, table)
    widths = (table.widths.get(title, _WIDTH) for title in table.columns)
    wrapping = [(column, width) for column, width in enumerate(widths) if width >= _WRAPPING_WIDTH]
    for index, row in enumerate(table.rows):
        part, line = divmod(index, SHEET_ROWS)
        if part and not line:
            sheet = _add_sheet(book, f"{name} {part + 1}", table)
        # LibreOffice does not fit rows to wrapped text by itself.
        if (lines := max((_lines(row[column], width) for column, width in wrapping), default=1)) > 1:
            sheet.set_row(line + 1, min(lines * _LINE_HEIGHT, _MAX_HEIGHT))
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if not isinstance(cell, str):
                sheet.write_number(line + 1, column, cell)
            elif cell.startswith("<r>"):  # XlsxWriter would take it for its own markup and not escape it
                sheet.write_rich_string(line + 1, column, "<", "r", storable(cell[2:]))
            else:
                sheet.write_string(line + 1, column, storable(cell))


def _lines(cell: Cell, width: int) -> int:
    """About how many lines a cell wraps into. A Chinese character has three bytes and the width of two digits."""
    text = str(cell)
    return ceil((len(text) + len(text.encode(errors="replace"))) / 2 / (0.9 * width))


def _add_sheet(book: Any, name: str, table: Table) -> Any:
    sheet = book.add_worksheet(name)
    for column, title in enumerate(table.columns):
        width = table.widths.get(title, _WIDTH)
        style = {"text_wrap": width >= _WRAPPING_WIDTH, "valign": "top", "align": "left"}
        sheet.set_column(column, column, width, book.add_format(style))
        colour = "#FFE699" if title in table.editable else "#E7E6E6"
        sheet.write_string(0, column, title, book.add_format({"bold": True, "bg_color": colour}))
        if title in table.choices:
            menu = {"validate": "list", "source": table.choices[title], "show_error": False}
            sheet.data_validation(1, column, SHEET_ROWS, column, menu)
    sheet.set_default_row(_LINE_HEIGHT)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, SHEET_ROWS, len(table.columns) - 1)
    return sheet
