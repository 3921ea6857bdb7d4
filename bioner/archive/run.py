"""Bring an archive up to date with its files. Every step is committed as it goes, so a run can die anywhere."""

from __future__ import annotations

import json
import os
import sqlite3
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from bioner.archive.contents import REVIEW_SHEETS, Archive
from bioner.archive.database import DATABASE, FORMAT, digest, pack, pack_biography, storable, writing
from bioner.archive.job import File, Job
from bioner.archive.settle import settle
from bioner.archive.sheets import write_lines
from bioner.archive.tables import TABLES
from bioner.archive.workers import Failure
from bioner.errors import InputError
from bioner.read import Document, find_files, read_frame

if TYPE_CHECKING:
    import pandas as pd

    from bioner.extractor import Extractor

Item = TypeVar("Item")
Source = str | PathLike[str] | Document
Progress = Callable[[str, int, int], None]
"""Told a stage's name, how much of it is done, and how much there is."""

_WRITTEN = ("run.json", *(f"{name}.csv" for name in TABLES))
_IN_MEMORY = "(no file)"  # the path under which documents that were handed over are kept


@dataclass(frozen=True, slots=True)
class Run:
    """The counts of a run. Biographies are `extracted` now or `reused` from an earlier run."""

    files: int
    files_forgotten: int
    extracted: int
    reused: int
    people: int
    errors: int
    corrections_not_applied: int


def split_sources(sources: Iterable[Source]) -> tuple[list[File], list[Document]]:
    """The files among or under `sources`, and the ready documents.

    A file is named from the folder that was given, so that ids stay the same wherever that folder is.
    """
    documents: list[Document] = []
    files: dict[Path, File] = {}
    names: set[str] = set()
    for source in sources:
        if isinstance(source, Document):
            documents.append(source)
            continue
        root = Path(source)
        if "。" in str(root) and not os.path.exists(root):  # noqa: PTH110 (`Path.exists` raises on a long name)
            raise InputError(f"{str(root)[:20]}… is a text, not a path. Pass texts as a Series, or as Documents.")
        ours = (root / DATABASE).exists()  # the archive stands among its own inputs
        for path in find_files([root]):
            if ours and (path.name in _WRITTEN or path.match(REVIEW_SHEETS)):
                continue
            real = Path(os.path.realpath(path))
            choices = (path.name if path == root else path.relative_to(root).as_posix(), path.as_posix(), str(real))
            file = File(path, next((name for name in choices if name not in names), choices[-1]))
            names.add(files.setdefault(real, file).name)
    if not files and not documents:
        raise InputError("There is nothing to read: no .txt, .md, .docx, .pdf, .html, .csv, .tsv, .xlsx or .jsonl.")
    return list(files.values()), documents


def _committing(connection: sqlite3.Connection, items: Iterable[Item]) -> Iterator[Item]:
    """Commit between items, twice a second."""
    last = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - last > 0.5:
            connection.commit()
            last = time.monotonic()
    connection.commit()


class _FileRow(NamedTuple):
    path: str
    position: int
    stamp: str = ""  # changes with the file, and with the way of reading it
    location: str = ""

    @classmethod
    def of(cls, file: File, position: int, job: Job) -> _FileRow:
        status, location = file.status(), storable(str(file.path.absolute()))
        state = status and (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        stamp = digest(state, location, file.name, job.fingerprint, job.encoding, job.text_column)
        return cls(storable(str(file.path)), position, stamp, location)


def _put_file(connection: sqlite3.Connection, job: Job, file: _FileRow, outcome: Sequence[Document] | Failure) -> None:
    error, documents = (storable(outcome.cause), ()) if isinstance(outcome, Failure) else (None, outcome)
    connection.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (*file, error))
    for position, document in enumerate(documents):
        key = digest(job.fingerprint, document.subject, document.text)
        row = storable(document.id), file.path, position, len(document.text), key, pack(document.to_dict())
        if not connection.execute("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?, ?)", row).rowcount:
            raise InputError(f"Two documents have the id {document.id}. Give each its own.")


def _read(
    connection: sqlite3.Connection, job: Job, files: list[File], documents: list[Document], progress: Progress
) -> int:
    """Forget the files that are gone, changed or were bad, and read those that the archive then lacks.

    Return how many are gone.
    """
    rows = {file: _FileRow.of(file, position, job) for position, file in enumerate(files)}
    current = {(row.path, row.stamp): row.position for row in rows.values()}
    gone = {location for (location,) in connection.execute("SELECT location FROM files WHERE location != ''")}
    gone -= {row.location for row in rows.values()}
    kept = set()
    for path, stamp, error in connection.execute("SELECT path, stamp, error FROM files").fetchall():
        if error is None and (path, stamp) in current:
            connection.execute("UPDATE files SET position = ? WHERE path = ?", (current[path, stamp], path))
            kept.add(path)
        else:
            connection.execute("DELETE FROM files WHERE path = ?", (path,))
    if documents:
        _put_file(connection, job, _FileRow(_IN_MEMORY, len(files)), documents)
    new = [file for file in files if rows[file].path not in kept]
    for done, (file, outcome) in enumerate(_committing(connection, job.read(new)), 1):
        _put_file(connection, job, rows[file], outcome)
        progress("Reading files", done, len(new))
    return len(gone)


def _extract(connection: sqlite3.Connection, job: Job, progress: Progress) -> int:
    """Extract from each text that has no result yet, and count the biographies that had one."""
    connection.execute("DELETE FROM results WHERE error IS NOT NULL")
    reused = connection.execute("SELECT count(*) FROM documents JOIN results ON key = result").fetchone()[0]
    rows = connection.execute("SELECT key, id, characters FROM readings WHERE biography IS NULL")
    waiting = {key: (id, characters) for key, id, characters in rows}
    documents = (
        Document.from_dict(
            json.loads(connection.execute("SELECT data FROM documents WHERE id = ?", [id]).fetchone()[0])
        )
        for id, _ in waiting.values()
    )
    done, total = 0, sum(characters for _, characters in waiting.values())
    outcomes = _committing(connection, job.extract(documents, pack_biography))
    for key, (document, outcome) in zip(waiting, outcomes, strict=True):
        result = (storable(outcome.cause), None) if isinstance(outcome, Failure) else (None, outcome)
        connection.execute("INSERT INTO results VALUES (?, ?, ?)", (key, *result))
        progress("Finding people", done := done + len(document.text), total)
    return int(reused)


def _count_unread(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM files WHERE error IS NOT NULL").fetchone()[0])


def _claim(folder: Path) -> None:
    """Make the folder, unless the archive would overwrite someone's files there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    taken = [name for name in _WRITTEN if (folder / name).exists()]
    if taken and not (folder / DATABASE).exists():
        raise InputError(f"{folder} is not an archive, and its {taken[0]} would be overwritten. Choose another folder.")


def update_archive(
    sources: Iterable[Source],
    folder: Path,
    job: Job,
    *,
    settings: Mapping[str, Any],
    progress: Progress = lambda stage, done, total: None,
) -> Run:
    """Make the archive in `folder` hold `sources` and nothing else; `settings` are for the record in run.json."""
    files, documents = split_sources(sources)
    _claim(folder)
    with writing(folder, create=True) as connection:
        connection.execute("INSERT OR IGNORE INTO unfinished VALUES (1)")
        unread = _count_unread(connection)
        with closing(job):
            forgotten = _read(connection, job, files, documents, progress)
            reused = _extract(connection, job, progress)
        if _count_unread(connection) <= unread:  # else a mistyped option may be the cause, and must cost no results
            connection.execute("DELETE FROM results WHERE key NOT IN (SELECT result FROM documents)")
        progress("Linking and writing tables", 0, 0)
        archive = settle(folder, connection)
        run = Run(
            files=len(files),
            files_forgotten=forgotten,
            extracted=len(archive) - reused,
            reused=reused,
            people=connection.execute("SELECT count(*) FROM identities").fetchone()[0],
            errors=sum(1 for _ in archive.errors()),
            corrections_not_applied=archive.count_unapplied(),
        )
        reading = {name: getattr(job, name) for name in ("encoding", "text_column", "workers", "scheduler")}
        record = {"format": FORMAT, **asdict(run), "settings": {**settings, **reading, "fingerprint": job.fingerprint}}
        write_lines(folder / "run.json", [json.dumps(record, ensure_ascii=False, indent=2, default=str)])
    return run


def extract_archive(
    sources: Source | Iterable[Source] | pd.DataFrame | pd.Series[str],
    out: str | PathLike[str] | None = None,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    make_extractor: Callable[..., Extractor] | None = None,
    progress: Progress = lambda stage, done, total: None,
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    """The tables of people and kinship of files, folders, documents, a DataFrame or its column of texts.

    `out` keeps them as an archive. `settings` (`fast`, `model`, `names`, `not_names`, `min_confidence`…) go to
    `Extractor`, or to `make_extractor`, which must be a function that workers can import.
    """
    import pandas as pd

    from bioner.extractor import Extractor

    if isinstance(sources, pd.DataFrame | pd.Series):
        sources = list(read_frame(sources, text_column=text_column))
    elif isinstance(sources, str | PathLike | Document):
        sources = [sources]
    # Each worker needs the names again, so an iterator must not be used up here.
    settings = {name: list(value) if isinstance(value, Iterator) else value for name, value in settings.items()}
    make = partial(make_extractor or Extractor, **settings)
    job = Job(make, encoding=encoding, text_column=text_column, workers=workers, scheduler=scheduler)
    with TemporaryDirectory() if out is None else nullcontext(out) as folder:
        run = update_archive(sources, Path(folder), job, settings=settings, progress=progress)
        with Archive(folder) as archive:
            tables = archive.tables()
    for count, table in ((run.errors, "errors"), (run.corrections_not_applied, "corrections")):
        if count:
            what = "inputs could not be read" if table == "errors" else "corrections were not applied"
            warnings.warn(f"{count} {what}: see the table {table!r}.", stacklevel=2)
    return tables
