"""Work out what follows from the results and the user's corrections: entries, identities and the CSV tables."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from bioner.archive.contents import Archive
from bioner.archive.corrections import APPLIED, Correction, Target, correct, locate
from bioner.archive.database import digest, pack, pack_biography, storable, unpack
from bioner.archive.tables import first_span, source, write_tables
from bioner.link import Appearance, Linking, link
from bioner.read import Document
from bioner.types import Biography


class _Corrector:
    """Applies the stored corrections to the biographies that pass through it, and notes where they land."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        rows = connection.execute("SELECT data FROM corrections ORDER BY position")
        self.corrections = [Correction.from_dict(json.loads(data)) for (data,) in rows]
        self._by_text: dict[str, list[tuple[Correction, Target]]] = defaultdict(list)
        for correction in self.corrections:
            for target in correction.targets:
                self._by_text[target.text].append((correction, target))
        self._documents: set[str] = set()
        self._landed: dict[Target, Biography] = {}

    def __call__(self, document: Document, biography: Biography) -> Biography:
        self._documents.add(document.id)
        decisions = self._by_text.get(digest(document.text), []) if self._by_text else []
        biography = correct(biography, decisions)
        for _, target in decisions:
            # A decision follows its text to a renamed file; of two copies, it prefers the one it was made on.
            if target not in self._landed or target.document == document.id:
                self._landed[target] = biography
        return biography

    def appearances(self, correction: Correction) -> list[Appearance]:
        """Where the people of a decision are now, as far as they are still there."""
        landed = [(self._landed[target], target) for target in correction.targets if target in self._landed]
        found = [(str(now.id), locate(now.people, person)) for now, target in landed for person in target.people]
        return [(document, index) for document, index in found if index is not None]

    def pairs(self, *, same: bool) -> list[tuple[Appearance, Appearance]]:
        """The appearances that the user joined, or kept apart."""
        found = ((sorted(set(self.appearances(c))), c.right) for c in self.corrections if c.kind == "pair")
        latest = {(pair[0], pair[1]): right for pair, right in found if len(pair) == 2}
        return [pair for pair, right in latest.items() if right == same]

    def status(self, correction: Correction, linking: Linking) -> str:
        """Whether a decision holds now, and if not, why."""
        for target in correction.targets:
            if target not in self._landed:
                return "the text has changed" if target.document in self._documents else "the document is gone"
        if correction.kind == "pair" and len(pair := self.appearances(correction)) == 2:
            joined = linking.id_of(*pair[0]) == linking.id_of(*pair[1])
            return APPLIED if joined == correction.right else "another decision overrules it"
        return "one of the two was marked wrong" if correction.kind == "pair" and correction.right else APPLIED


def _extracted(connection: sqlite3.Connection) -> Iterator[tuple[Document, Biography]]:
    rows = connection.execute("SELECT document, biography FROM readings WHERE biography IS NOT NULL")
    return (unpack(*row) for row in rows)


def _enter(connection: sqlite3.Connection, corrected: dict[str, Biography]) -> Iterator[Biography]:
    """Store each entry and its appearances on its way to the linker."""
    for document, biography in _extracted(connection):
        key = storable(document.id)
        data = pack_biography(biography := corrected[document.id]) if document.id in corrected else None
        connection.execute("INSERT INTO entries (document, ids, data) VALUES (?, '[]', ?)", (key, data))
        for index, person in enumerate(biography):
            sighting = pack([person.name, *source(document, *first_span(person))])
            connection.execute("INSERT INTO appearances VALUES (?, ?, NULL, ?)", (key, index, sighting))
        yield biography


def _store(connection: sqlite3.Connection, linking: Linking) -> None:
    for document, ids in linking.ids.items():
        key = storable(document)
        connection.execute("UPDATE entries SET ids = ? WHERE document = ?", (pack(ids), key))
        connection.executemany(
            "UPDATE appearances SET identity = ? WHERE document = ? AND person = ?",
            ((id, key, index) for index, id in enumerate(ids)),
        )
    for one in linking.identities:
        aliases = [(alias.text, alias.kind) for alias in one.aliases]
        data = pack([one.id, one.name, one.sex, one.born, one.died, one.native_place, aliases, one.appearances])
        connection.execute("INSERT INTO identities (id, data) VALUES (?, ?)", (one.id, data))
    for joined, pairs in ((True, linking.joins), (False, linking.doubtful)):
        rows = ((joined, pack([pair.first, pair.second, pair.reason, pair.score])) for pair in pairs)
        connection.executemany("INSERT INTO pairs (joined, data) VALUES (?, ?)", rows)
    connection.executemany("INSERT INTO retired VALUES (?, ?)", linking.retired.items())


def settle(folder: Path, connection: sqlite3.Connection, new: Sequence[Correction] = ()) -> Archive:
    """Add `new` corrections, link, commit all that as one step, and write the CSV tables."""
    rows = ((correction.key, correction.kind, pack(correction.to_dict())) for correction in new)
    connection.executemany("INSERT OR REPLACE INTO corrections (key, kind, data) VALUES (?, ?, ?)", rows)
    for table in ("entries", "appearances", "identities", "pairs", "retired", "unfinished"):
        connection.execute(f"DELETE FROM {table}")

    corrector = _Corrector(connection)
    corrected = {
        document.id: after
        for document, before in (_extracted(connection) if corrector.corrections else ())
        if (after := corrector(document, before)) is not before
    }
    same, different = corrector.pairs(same=True), corrector.pairs(same=False)
    linking = link(_enter(connection, corrected), same=same, different=different)
    _store(connection, linking)
    statuses = ((corrector.status(correction, linking), correction.key) for correction in corrector.corrections)
    connection.executemany("UPDATE corrections SET status = ? WHERE key = ?", statuses)
    connection.commit()

    archive = Archive(folder, connection=connection)
    write_tables(archive)
    return archive
