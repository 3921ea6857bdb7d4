"""Read an archive."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bioner.archive.corrections import APPLIED, Correction
from bioner.archive.database import ArchiveError, connect, explained, storable, unpack
from bioner.archive.sheets import write_lines
from bioner.archive.tables import TABLES, table
from bioner.errors import InputError
from bioner.link import Appearance, Identity, Pair
from bioner.link.names import is_full, name_key
from bioner.read import Document
from bioner.types import Alias, Biography

if TYPE_CHECKING:
    import pandas as pd

REVIEW_SHEETS = "review*.xlsx"

_ENTRIES = """
    SELECT documents.data, coalesce(entries.data, results.data), ids FROM entries
    CROSS JOIN documents ON documents.id = entries.document CROSS JOIN results ON results.key = documents.result"""


@dataclass(frozen=True, slots=True)
class Entry:
    """One biography with the user's corrections applied; `ids[i]` is the identity of `biography.people[i]`."""

    document: Document
    biography: Biography
    ids: tuple[str, ...]


class Sighting(NamedTuple):
    """A person's name in one biography, and the way back to its first mention."""

    id: str
    name: str
    document: str
    path: str | None
    page: int | None
    row: int | None
    quotation: str


def _entry(document_data: str, biography_data: str, ids: str) -> Entry:
    return Entry(*unpack(document_data, biography_data), tuple(json.loads(ids)))


def _identity(data: str) -> Identity:
    *facts, aliases, appearances = json.loads(data)
    facts += tuple(Alias(*alias) for alias in aliases), tuple(map(tuple, appearances))
    return Identity(*facts)


class Archive:
    """The folder that `extract_archive` wrote, open for reading. A writer passes its own `connection`."""

    def __init__(self, folder: str | PathLike[str], *, connection: sqlite3.Connection | None = None) -> None:
        self.folder = Path(folder)
        self._connection = connection or connect(self.folder)
        if any(self._rows("SELECT * FROM unfinished")):
            self.close()
            raise ArchiveError(f"The last run on {folder} did not finish. Run the same extract command to resume it.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return int(self._one("SELECT count(*) FROM entries")[0])

    def close(self) -> None:
        """Let go of the file."""
        self._connection.close()

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with explained(self.folder):
            # Not `yield from`, which would close the cursor of an abandoned iterator after the connection.
            for row in self._connection.execute(query, values):  # noqa: UP028
                yield row

    def _one(self, query: str, *values: str | int) -> Any:
        for row in self._rows(query, *(storable(value) if isinstance(value, str) else value for value in values)):
            return row
        raise InputError(f"{values[0]} is not in the archive {self.folder}.")

    def entries(self) -> Iterator[Entry]:
        """Every biography, in the order of the files."""
        return (_entry(*row) for row in self._rows(f"{_ENTRIES} ORDER BY entries.position"))

    def entry(self, document_id: str) -> Entry:
        """One biography by the id of its document."""
        return _entry(*self._one(f"{_ENTRIES} WHERE entries.document = ?", document_id))

    def uncorrected(self, document_id: str) -> Biography:
        """One biography as the models read it."""
        query = "SELECT documents.data, results.data FROM documents JOIN results ON key = result WHERE id = ?"
        return unpack(*self._one(query, document_id))[1]

    def identities(self) -> Iterator[Identity]:
        """Every individual."""
        return (_identity(data) for (data,) in self._rows("SELECT data FROM identities ORDER BY position"))

    def identity(self, id: str) -> Identity:
        """One individual by id, also by an id that a later join retired."""
        query = "SELECT data FROM identities WHERE id = coalesce((SELECT successor FROM retired WHERE id = ?1), ?1)"
        return _identity(self._one(query, id)[0])

    def sighting(self, appearance: Appearance) -> Sighting:
        """Where one appearance of an identity stands."""
        query = "SELECT identity, data FROM appearances WHERE document = ? AND person = ?"
        identity, data = self._one(query, *appearance)
        return Sighting(identity, *json.loads(data))

    def pairs(self, *, joined: bool) -> Iterator[Pair]:
        """The joins that made the identities, or the doubtful pairs that were left apart."""
        for (data,) in self._rows("SELECT data FROM pairs WHERE joined = ? ORDER BY position", joined):
            first, second, reason, score = json.loads(data)
            yield Pair(tuple(first), tuple(second), reason, score)

    def retired(self) -> Iterator[tuple[str, str]]:
        """Each id that a join retired, and the id that it leads to."""
        return self._rows("SELECT id, successor FROM retired ORDER BY id")

    def errors(self) -> Iterator[tuple[str, str]]:
        """The path and cause of each file or biography that could not be read."""
        yield from self._rows("SELECT path, error FROM files WHERE error IS NOT NULL ORDER BY position")
        yield from self._rows("SELECT path, id || ': ' || error FROM readings WHERE error IS NOT NULL")

    def corrections(self) -> Iterator[tuple[Correction, str]]:
        """Each of the user's decisions and its status: "applied", or why not."""
        for data, status in self._rows("SELECT data, status FROM corrections ORDER BY position"):
            yield Correction.from_dict(json.loads(data)), status

    def count_unapplied(self) -> int:
        """How many of the user's decisions do not hold now."""
        return int(self._one("SELECT count(*) FROM corrections WHERE status != ?", APPLIED)[0])

    def subjects(self) -> list[str]:
        """The names of the biographies' subjects, as a list of known names for a second pass.

        A listed name is found wherever it stands, so one that is only a part of a name (興, 王氏) is left out.
        """
        subjects = (entry.biography.subject for entry in self.entries())
        return list(dict.fromkeys(one.name for one in subjects if one and is_full(name_key(one.name))))

    def check_target(self, path: str | PathLike[str]) -> None:
        """Refuse to write where there is no folder, or over a file that the archive was read from or a review sheet."""
        path = Path(path)
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not path.exists():
            return
        sources = (Path(location) for (location,) in self._rows("SELECT location FROM files WHERE location != ''"))
        if any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} was read into this archive, and would be lost. Choose another name.")
        if any(map(path.samefile, self.folder.glob(REVIEW_SHEETS))):
            raise InputError(f"{path} is a review sheet, and would be lost. Choose another name.")

    def write_subjects(self, path: str | PathLike[str]) -> None:
        """Write `subjects` one a line, as `--names` reads them."""
        self.check_target(path)
        write_lines(path, self.subjects())

    def tables(self) -> dict[str, pd.DataFrame]:
        """The same tables as the archive's CSV files."""
        return {name: table(self, name).to_frame() for name in TABLES}
