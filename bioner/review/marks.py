"""Read the cells of a filled-in workbook, as Excel or LibreOffice saved it."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args
from unicodedata import normalize
from zipfile import ZipFile, is_zipfile

from bioner.errors import InputError
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.read.streams import MB, check_size
from bioner.relations import RELATIONS
from bioner.types import Alias, AliasKind

MAX_UNPACKED_BYTES = 2000 * MB


def _words(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(), True) | dict.fromkeys(no.split(), False)


RIGHT = _words("right yes y ok true 1 ✓ ✔ √ 對 正確 是", "wrong no n false 0 ✗ ✘ × 錯 錯誤 否")
SAME = _words("same join 同 相同 同一人", "different split 不同 不同人")
_SEXES = {"male": "male", "female": "female", "男": "male", "女": "female"}
_ALIAS = re.compile(r"(.+?)\s*(?:[(（](\w+)[)）])?")
# The columns without which a sheet cannot be understood.
_COLUMNS = {
    "people": ("verdict", "name", "key"),
    "ties": ("verdict", "person", "relation", "relative", "key"),
    "pairs": ("verdict", "key"),
    "add people": ("document", "name"),
    "add ties": ("document", "person", "relation", "relative"),
    "join or split": ("first_document", "first", "second_document", "second", "verdict"),
    "biographies": ("done", "document", "subject", "key"),
}


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells as text, by column; "" for an empty or absent one."""

    sheet: str
    number: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.number}"

    def choice(self, column: str, choices: Mapping[str, Any]) -> Any:
        """What the cell's word stands for, in any case, width or script; None if the cell is empty."""
        if not self[column]:
            return None
        word = re.sub(r"[ -]", "_", fold(self[column]).lower())
        for choice, meaning in choices.items():
            if fold(choice) == word:
                return meaning
        raise InputError(f"{self[column]!r} is not understood under {column}. Choose from: {', '.join(choices)}.")

    def relation(self) -> tuple[str, str | None]:
        """The relation and its code, from its English name or a Chinese kin term: 伯父 gives uncle and FB+."""
        if not self["relation"]:
            raise InputError("The relation is missing.")
        match Lexicons().kin_terms.get(fold(self["relation"])):
            case (name, code, "noun" | "short", *_) if name in RELATIONS:
                return name, code or None
        relation = self.choice("relation", RELATIONS)
        return relation.name, relation.code

    def fact(self, column: str) -> Any:
        """The value of one of a person's fields."""
        if column == "sex":
            return self.choice(column, _SEXES)
        if column == "aliases":
            parts = (_ALIAS.fullmatch(part.strip()) for part in re.split(r"[、;；\n]", self[column]))
            return tuple(_alias(*part.groups("other")) for part in parts if part)
        if column in ("born", "died") and self[column]:
            if not re.fullmatch(r"-?\d{1,4}", year := normalize("NFKC", self[column])):
                raise InputError(f"{column} must be a Western year such as 1901 or -551, not {year!r}.")
            return int(year)
        return self[column] or None


def _alias(text: str, kind: Any) -> Alias:
    if kind not in get_args(AliasKind):
        raise InputError(f"{kind!r} is not a kind of alias. Choose from: {', '.join(get_args(AliasKind))}.")
    return Alias(text, kind)


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare the wrong size
    lines = (
        (number, ["" if value is None else unescape(str(value)).strip() for value in values])
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1)
    )
    filled = ((number, cells) for number, cells in lines if any(cells))
    header = next((cells for _, cells in filled if set(_COLUMNS[name]) <= set(cells)), None)
    if header is None:
        raise InputError(f"The sheet {sheet.title!r} must keep its header, with: {', '.join(_COLUMNS[name])}.")
    return (Row(sheet.title, number, dict(zip(header, cells, strict=False))) for number, cells in filled)


def read_rows(path: Path) -> dict[str, list[Row]]:
    """The rows of each sheet; a sheet that goes on in `name 2` is one."""
    from openpyxl import load_workbook

    rows: dict[str, list[Row]] = {}
    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            if not is_zipfile(stream) or "xl/workbook.xml" not in (package := ZipFile(stream)).namelist():
                raise InputError(
                    "The file is not an Excel workbook, or is damaged. Save it as .xlsx, with no password."
                )
            check_size(sum(part.file_size for part in package.infolist()), MAX_UNPACKED_BYTES, "Unpacked, the file")
            with closing(load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as book:
                for sheet in book.worksheets:
                    if (name := sheet.title.rstrip("0123456789 ")) in _COLUMNS:
                        rows.setdefault(name, []).extend(_rows(sheet, name))
    except Exception as error:  # openpyxl lets through whatever zipfile and the XML parser raise
        cause = error if isinstance(error, InputError) else f"The file cannot be read ({error})."
        raise InputError(f"{path}: {cause}") from error
    if missing := [name for name in _COLUMNS if name not in rows]:
        raise InputError(
            f"{path} has no sheet {missing[0]!r}. Hand back a workbook from `bioner review`, with its sheets."
        )
    return rows
