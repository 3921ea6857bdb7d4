"""Which files there are, and which reader each needs."""

from __future__ import annotations

import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING
from zipfile import BadZipFile

from bioner.errors import InputError
from bioner.fold import HAN
from bioner.read.document import Document
from bioner.read.lines import Line, clean, split_lines, unwrap
from bioner.read.markup import html_text, markdown_text, word_text
from bioner.read.pdf import pdf_lines
from bioner.read.rows import csv_records, excel_records, frame_records, jsonl_records
from bioner.read.streams import (
    ENCODING_ADVICE,
    MAX_FILE_BYTES,
    MAX_MARKDOWN_BYTES,
    MAX_PROSE_BYTES,
    check_size,
    decode_lines,
)
from bioner.read.tables import Record
from bioner.read.volumes import cut_volume

if TYPE_CHECKING:
    import pandas as pd

StrPath = str | PathLike[str]

_PROSE: dict[str, Callable[[str], str]] = {
    ".txt": str,
    **dict.fromkeys((".md", ".markdown"), markdown_text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html_text),
}
_TABLES = {".csv": csv_records, ".tsv": csv_records, ".jsonl": jsonl_records, ".ndjson": jsonl_records}
# Files that may well hold biographies are named as unread, not passed over.
_ADVICE = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".wps", ".pages"), "Save it as .docx."),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx."),
    **dict.fromkeys((".epub", ".mht", ".mhtml", ".xml"), "Save it as .txt or .html."),
    **dict.fromkeys((".zip", ".rar", ".7z", ".gz"), "Unpack it."),
    ".json": "Save it as .jsonl, one object a line.",
}
_SUFFIXES = {*_PROSE, *_TABLES, ".docx", ".pdf", ".xlsx", ".xlsm", *_ADVICE}
_BEFORE_NAME = re.compile(r"^\W*(?:\d+\W*)?")  # 12. 林獻堂
_AFTER_NAME = re.compile(rf"[\t,，;；（(…】]|(?<=[{HAN}])[\s.]*\d|\s\d")  # 林獻堂 12, 45


def find_files(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    """The files named, and the documents and tables anywhere in the folders named: in order, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        for file in sorted(_walk(path), key=lambda file: file.parts) if path.is_dir() else [path]:
            found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def _walk(root: Path) -> Iterator[Path]:
    """Pass over hidden files, Office's lock files, the parts of saved web pages, and bioner's own archives."""
    seen = set()
    closed: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=closed.append, followlinks=True):
        seen.add(os.path.realpath(folder))
        parts = {f"{PurePath(name).stem}_files" for name in names} | {"__MACOSX"}
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in parts or os.path.realpath(Path(folder, name)) in seen)
            and not os.path.exists(Path(folder, name, "archive.sqlite"))  # noqa: PTH110 (never raises)
        )
        for name in names:
            if PurePath(name).suffix.lower() in _SUFFIXES and not name.startswith((".", "~$")):
                yield Path(folder, name)
    yield from (Path(error.filename) for error in closed)  # reading it will say why it is closed


def read_file(
    path: StrPath, *, encoding: str | None = None, text_column: str | None = None, name: str | None = None
) -> Iterator[Document]:
    """The biographies of a file, by its ending; their ids start with `name`, which is the path unless given."""
    path = Path(path)
    with _naming(path), path.open("rb") as stream:
        source = Document(name or path.as_posix(), "", str(path))
        yield from _read(stream if stream.seekable() else io.BytesIO(stream.read()), source, encoding, text_column)


def read_bytes(
    data: bytes, name: str = "-", *, encoding: str | None = None, text_column: str | None = None
) -> Iterator[Document]:
    """The biographies of a file called `name` that holds `data`; a name without a known ending means plain text."""
    with _naming(name):
        yield from _read(io.BytesIO(data), Document(name, "", name), encoding, text_column)


def read_frame(frame: pd.DataFrame | pd.Series[str], *, text_column: str | None = None) -> Iterator[Document]:
    """One biography for each row of a DataFrame, or of one column, that has text."""
    import pandas as pd

    if isinstance(frame, pd.Series):
        frame, text_column = frame.to_frame("text"), "text"
    return _rows(frame_records(frame, text_column), "", None)


def read_names(path: StrPath) -> list[str]:
    """The names of a text file with one a line, without the page numbers, dates or other columns after them."""
    with _naming(path), Path(path).open("rb") as stream:
        lines = split_lines(_decode(stream, None))
    listed = (_BEFORE_NAME.sub("", line.text) for line in lines if not line.text.startswith("#"))
    entries = (_AFTER_NAME.split(line, maxsplit=1)[0] for line in listed)
    names = (clean(name.strip(' "\u3000')) for entry in entries for name in entry.split("、"))
    return list(dict.fromkeys(filter(None, names)))


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    """Whatever is wrong with a file becomes an `InputError` that starts with its path."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError as error:  # UTF-16 without its byte-order mark
        raise InputError(f"{path}: The encoding does not fit ({error}). {ENCODING_ADVICE}") from None
    except MemoryError:
        raise InputError(f"{path}: There is not enough memory to read the file. Split it.") from None
    except OSError as error:
        raise InputError(f"{path}: The file cannot be read: {error.strerror or error}.") from None
    # What zipfile, the XML parsers and openpyxl raise on the parts of a broken package.
    except (BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{path}: The file is damaged ({error}). Open it and save it again.") from error


def _read(stream: IO[bytes], source: Document, encoding: str | None, text_column: str | None) -> Iterator[Document]:
    suffix = PurePath(source.path or "").suffix.lower()
    if suffix in _ADVICE:
        raise InputError(f"A {suffix} file cannot be read. {_ADVICE[suffix]}")
    if not (size := _size(stream)):
        raise InputError("The file is empty.")
    check_size(size, MAX_MARKDOWN_BYTES if _PROSE.get(suffix) is markdown_text else MAX_FILE_BYTES)
    if suffix in _TABLES:
        return _rows(_TABLES[suffix](decode_lines(stream, encoding), text_column), f"{source.id}#", source.path)
    if suffix in (".xlsx", ".xlsm"):
        return _rows(excel_records(stream, text_column), f"{source.id}#", source.path)
    if suffix == ".pdf":
        return _lives(pdf_lines(stream), source)
    text = word_text(stream) if suffix == ".docx" else _PROSE.get(suffix, str)(_decode(stream, encoding))
    return _lives(split_lines(text), source)


def _size(stream: IO[bytes]) -> int:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


def _decode(stream: IO[bytes], encoding: str | None) -> str:
    check_size(_size(stream), MAX_PROSE_BYTES)
    text = io.StringIO()
    text.writelines(decode_lines(stream, encoding))
    return text.getvalue()


def _lives(lines: list[Line], source: Document) -> Iterator[Document]:
    text, pages = unwrap(lines)
    if not text:
        raise InputError("The file has no text. If it holds pictures of pages, run them through OCR first.")
    whole = Document(source.id, text, source.path, pages=pages)
    lives = cut_volume(text)
    if len(lives) == 1:
        yield whole
        return
    seen: Counter[str] = Counter()
    for start, end, subject in lives:
        yield whole.excerpt(start, end, id=f"{source.id}#{_unique(subject or 'untitled', seen)}", subject=subject)


def _rows(records: Iterable[Record], prefix: str, path: str | None) -> Iterator[Document]:
    seen: Counter[str] = Counter()
    for row, cell, key, subject in records:
        text, _ = unwrap(split_lines(cell))
        yield Document(prefix + _unique(key or str(row), seen), text, path, row, subject)
    if path and not seen:
        raise InputError("The table's column of text is empty. If the text is elsewhere, give --text-column.")


def _unique(key: str, seen: Counter[str]) -> str:
    """`key`, then `key~2`, `key~3`."""
    seen[key] += 1
    return key if seen[key] == 1 else _unique(f"{key}~{seen[key]}", seen)
