"""Bytes to text, and the limits on how many."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from functools import partial
from typing import IO
from zipfile import BadZipFile, ZipFile

from bioner.errors import InputError

MB = 1_000_000
MAX_FILE_BYTES = 1000 * MB
MAX_PROSE_BYTES = 50 * MB  # prose is held whole, while a table is read a row at a time
MAX_UNPACKED_BYTES = 300 * MB
MAX_MARKDOWN_BYTES = 10 * MB  # its parser is slow
MAX_COLUMNS = 16_384  # as in Excel
MAX_LINES = 1_000_000
MAX_LINE_CHARACTERS = 30_000_000

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5hkscs", "gb18030")
_SAMPLE_BYTES = 200_000
_MIN_CONFIDENCE = 0.02  # GB18030 decodes nearly any bytes, so damaged Big5 is "detected" as it, below this
_SUPERSETS = {"ascii": "utf-8", "big5": "cp950", "gb2312": "gb18030", "gbk": "gb18030"}
_WINDOWS_BIG5 = str.maketrans("•∼､", "‧～﹑")
# Where Windows puts the user-defined characters (造字) of Big5: first and last lead byte, first code point.
_USER_DEFINED = ((0xFA, 0xFE, 0xE000), (0x8E, 0xA0, 0xE311), (0x81, 0x8D, 0xEEB8))
_BIG5_TRAILS = bytes([*range(0x40, 0x7F), *range(0xA1, 0xFF)])
_UNDECODABLE = "\udfff"
ENCODING_ADVICE = "Give --encoding (cp950 for Big5, gb18030, utf-16-le), or save the file as UTF-8."


def check_size(size: int, limit: int, what: str = "The file") -> None:
    """Refuse `size` bytes if they are more than `limit`."""
    if size > limit:
        raise InputError(f"{what} is {size / MB:,.1f} MB, over the limit of {limit // MB:,} MB. Split the file.")


def check_lines(count: int) -> None:
    """Refuse a text of `count` lines if they are too many."""
    if count > MAX_LINES:
        raise InputError(f"The text is over the limit of {MAX_LINES:,} lines. Split the file.")


def decode_lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """The lines of a text file, ending in a plain line feed whichever system saved them."""
    try:
        codec = codecs.lookup(encoding or _detect(stream)).name
        text = io.TextIOWrapper(stream, _SUPERSETS.get(codec, codec), errors=__name__)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. {ENCODING_ADVICE}") from None
    with text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(f"Line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters. Split it.")
            if _UNDECODABLE in line:
                raise InputError(f"Line {number} is not valid {codec}. {ENCODING_ADVICE}")
            yield line.translate(_WINDOWS_BIG5) if codec == "big5hkscs" else line.lstrip("\ufeff")


def open_package(stream: IO[bytes]) -> ZipFile:
    """The parts of a .docx or .xlsx file. Pictures are never unpacked, so they do not count towards the limit."""
    try:
        package = ZipFile(stream)
    except BadZipFile:
        raise InputError(
            "The file is damaged, has a password, or is in another format than its name says. "
            "Open it and save it again, without a password."
        ) from None
    unpacked = sum(part.file_size for part in package.infolist() if "/media/" not in part.filename)
    check_size(unpacked, MAX_UNPACKED_BYTES, "Unpacked, the file")
    return package


def _detect(stream: IO[bytes]) -> str:
    import chardet

    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False)
    if not found["encoding"] or found["confidence"] < _MIN_CONFIDENCE:
        raise InputError(f"The file is not text, or its encoding cannot be told. {ENCODING_ADVICE}")
    return found["encoding"]


def _undecodable(error: UnicodeError) -> tuple[str, int]:
    """Keep a user-defined Big5 character as Windows does; mark anything else, so that its line can be named."""
    assert isinstance(error, UnicodeDecodeError)
    code = error.object[error.start : error.start + 2]
    if error.encoding == "cp950" and len(code) == 2 and code[1] in _BIG5_TRAILS:
        for first, last, base in _USER_DEFINED:
            if first <= code[0] <= last:
                return chr(base + (code[0] - first) * len(_BIG5_TRAILS) + _BIG5_TRAILS.index(code[1])), error.start + 2
    return _UNDECODABLE, error.end


codecs.register_error(__name__, _undecodable)
