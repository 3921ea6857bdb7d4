"""The archive's SQLite file: opening it, locking it, and saying plainly what is wrong with it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Any

from bioner.errors import BionerError, InputError
from bioner.read import Document
from bioner.types import Biography

DATABASE = "archive.sqlite"
FORMAT = 1
_APPLICATION = int.from_bytes(b"BIOG")
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class ArchiveError(BionerError):
    """An archive that is in use, damaged, unfinished or cannot be written."""


_FULL = "cannot be written: the disk is full or failing. Nothing saved is lost: make room and run the command again."
_DAMAGED = "is damaged, or is not a bioner archive. Restore it from a copy, or extract into a new folder."
_DENIED = "cannot be opened for writing. Check the permissions of the file and its folder."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is in use by another run. Wait for that one to end.",
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_CANTOPEN: _DENIED,
}


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn the SQLite errors that a user can mend into `ArchiveError`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise ArchiveError(f"{folder / DATABASE} {cause}") from error


def connect(folder: Path, *, lock: bool = False, create: bool = False) -> sqlite3.Connection:
    """Open an archive. A `lock` keeps everyone else out until the connection closes or its process dies."""
    if not create and not (folder / DATABASE).is_file():
        raise InputError(f"{folder} is not an archive: it has no {DATABASE}. Make one: bioner extract PATH --out DIR")
    with explained(folder):
        connection = sqlite3.connect(folder / DATABASE, timeout=1)
        try:
            _prepare(connection, folder, lock)
        except BaseException:
            connection.close()
            raise
    return connection


def _prepare(connection: sqlite3.Connection, folder: Path, lock: bool) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    if lock:
        connection.executescript("BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT")
    if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        schema = files("bioner.archive").joinpath("schema.sql").read_text("utf-8")
        marks = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}"
        connection.executescript(f"BEGIN; {schema} {marks}; INSERT INTO unfinished VALUES (1); COMMIT")
    application, version = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != _APPLICATION:
        raise ArchiveError(f"{folder / DATABASE} {_DAMAGED}")
    if version != FORMAT:
        raise ArchiveError(f"{folder / DATABASE} has format {version}; this bioner reads {FORMAT}. Upgrade bioner.")


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """The archive, locked for one writer; what is not committed at the end is rolled back."""
    with explained(folder), closing(connect(folder, lock=True, create=create)) as connection:
        yield connection


def storable(text: str) -> str:
    """`text` with its lone surrogates, which UTF-8 cannot hold, written as escapes."""
    return text.encode("utf-8", "backslashreplace").decode()


def pack(data: Any) -> str:
    """Compact JSON that `json.loads` reads back whole, lone surrogates too."""
    return storable(_JSON.encode(data))


def digest(*data: Any) -> str:
    """A key for plain data."""
    return blake2b(pack(data).encode(), digest_size=12).hexdigest()


def pack_biography(biography: Biography) -> str:
    """What was found, without the text and id, which the document keeps."""
    return pack(biography.to_dict() | {"id": None, "text": None})


def unpack(document_data: str, biography_data: str) -> tuple[Document, Biography]:
    """A stored document and what was found in it."""
    document = Document.from_dict(json.loads(document_data))
    return document, Biography.from_dict(json.loads(biography_data) | {"id": document.id, "text": document.text})
