"""Turn a filled-in workbook into corrections, and store all of them or none.

Rows are read against the biographies as they were shown, not as they are now. So a workbook can be handed back
after the model or the files have changed, and more than once.
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from bioner.archive import Archive
from bioner.archive.corrections import Correction
from bioner.archive.database import digest, storable, writing
from bioner.archive.settle import settle
from bioner.archive.tables import first_span
from bioner.errors import InputError
from bioner.review.cast import Cast
from bioner.review.marks import RIGHT, SAME, Row, read_rows
from bioner.review.workbook import SAMPLED, SHOWN, subject_label
from bioner.types import Biography, Person, Tie

_KEY = re.compile(rf"({SHOWN}|{SAMPLED})-(\w+)-([ptb])(\d+)")
_PROBLEMS_SHOWN = 20


class _Place(NamedTuple):
    """What a key points to."""

    cast: Cast
    number: int
    snapshot: str
    sampled: bool


def _details(tie: Tie) -> dict[str, Any]:
    return {name: getattr(tie, name) for name in ("relation", "code", "term", "start", "end", "evidence")}


class _Reader:
    def __init__(self, archive: Archive, connection: sqlite3.Connection) -> None:
        self._archive, self._connection = archive, connection
        self._casts: dict[str, Cast] = {}  # by snapshot
        self._documents: dict[str, Cast] = {}
        self._done: set[Cast] = set()
        self._keys: dict[str, Row] = {}
        self._added: Counter[str] = Counter()
        self._later: list[Correction] = []  # all but the corrections to people, which come first
        self.problems: list[str] = []

    def read(self, sheets: dict[str, list[Row]]) -> list[Correction]:
        biographies = [row for row in sheets["biographies"] if row["key"] or row["done"] or row["subject"]]
        people, ties = sheets["people"] + sheets["add people"], sheets["ties"] + sheets["add ties"]
        self._each(self._open, biographies)
        self._each(self._person, (row for row in people if row["key"]))
        for cast in self._casts.values():
            cast.settle()
        self._each(lambda row: self._cast(row["document"]).add(row), (row for row in people if not row["key"]))
        self._each(lambda row: self._tie(row) if row["key"] else self._new_tie(row), ties)
        self._each(self._pair, sheets["pairs"] + sheets["join or split"])
        self._each(self._close, () if self.problems else biographies)
        casts = dict.fromkeys([*self._casts.values(), *self._documents.values()])
        return [correction for cast in casts for correction in cast.corrections] + self._later

    def _each(self, take: Callable[[Row], None], rows: Iterable[Row]) -> None:
        for row in rows:
            try:
                take(row)
            except InputError as problem:
                self.problems.append(f"{row}: {problem}")

    def _place(self, key: str, kind: str) -> _Place:
        match = _KEY.fullmatch(key)
        if match and match[2] not in self._casts:
            for (data,) in self._connection.execute("SELECT data FROM shown WHERE key = ?", [match[2]]):
                self._casts[match[2]] = Cast(Biography.from_dict(json.loads(data)))
        if match and match[3] == kind and (cast := self._casts.get(match[2])):
            sizes = {"p": len(cast.biography), "t": len(cast.biography.kinship), "b": 1}
            if int(match[4]) < sizes[kind]:
                return _Place(cast, int(match[4]), match[2], match[1] == SAMPLED)
        if not key:
            raise InputError("Mark the biography's first row, which has its key.")
        raise InputError("Its key was changed, or the workbook is from another archive.")

    def _claim(self, row: Row, kind: str) -> _Place:
        if (first := self._keys.setdefault(row["key"], row)) is not row:
            raise InputError(f"It has the key of row {first.number}. In a row that you add, leave the key empty.")
        return self._place(row["key"], kind)

    def _cast(self, document: str) -> Cast:
        if not document:
            raise InputError("The document is missing.")
        if document not in self._documents:
            self._documents[document] = Cast(self._archive.entry(document).biography)
        return self._documents[document]

    def _open(self, row: Row) -> None:
        cast = self._place(row["key"], "b").cast
        self._documents[storable(str(cast.biography.id))] = cast
        if row.choice("done", RIGHT):
            self._done.add(cast)

    def _person(self, row: Row) -> None:
        place = self._claim(row, "p")
        place.cast.mark(row, place.number, done=place.cast in self._done)

    def _decide(self, key: str, cast: Cast, ends: list[Person], details: dict[str, Any], right: bool) -> None:
        if right and ends[0] is ends[1]:
            raise InputError(f"{ends[0].name} stands on both sides of the tie.")
        self._later.append(Correction(key, "tie", (cast.target(*ends),), right, tie=details))

    def _tie(self, row: Row) -> None:
        cast, number, *_ = self._claim(row, "t")
        verdict, tie = row.choice("verdict", RIGHT), cast.biography.kinship[number]
        indexes = cast.ends[number]
        before = [cast.at(index) for index in indexes]
        typed = row["person"], row["relative"]
        after = [
            person if label == storable(cast.shown[index]).strip() else cast.named(label)
            for label, index, person in zip(typed, indexes, before, strict=True)
        ]
        relation, code = (tie.relation, tie.code) if row["relation"] == tie.relation else row.relation()
        edited = after != before or (relation, code) != (tie.relation, tie.code)
        old = [person or cast.biography[index] for person, index in zip(before, indexes, strict=True)]
        if edited or verdict is False:
            self._decide(row["key"] + "-old" * edited, cast, old, _details(tie), False)
        stands = None not in after and after[0] is not after[1]
        if edited or verdict or (verdict is None and stands and cast in self._done):
            ends = [person or cast.named(label) for person, label in zip(after, typed, strict=True)]
            self._decide(row["key"], cast, ends, _details(tie) | {"relation": relation, "code": code}, True)

    def _new_tie(self, row: Row) -> None:
        cast, (relation, code) = self._cast(row["document"]), row.relation()
        person, relative = cast.named(row["person"]), cast.named(row["relative"])
        start, end = first_span(relative)
        if row["quotation"]:
            start, end = (quoted := cast.quoted(row["quotation"])).start, quoted.end
        tie = Tie(person, relation, relative, code, None, start, end, cast.biography.text[start:end])
        # Without the relation in the key, mending a mistyped one and handing the sheet back again replaces the tie.
        self._added[pair := digest("tie", cast.target().text, sorted((row["person"], row["relative"])))] += 1
        right = row.choice("verdict", RIGHT) is not False
        self._decide(f"{pair}-{self._added[pair]}", cast, [person, relative], _details(tie), right)

    def _pair(self, row: Row) -> None:
        same = row.choice("verdict", SAME)
        if same is None and row["key"]:
            return
        if same is None:
            raise InputError("The verdict is missing: same or different.")
        if row["key"]:
            places = [self._place(key, "p") for key in row["key"].partition(" ")[::2]]
            sides = [(p.cast, p.cast.at(p.number) or p.cast.named(p.cast.shown[p.number])) for p in places]
        else:
            casts = {side: self._cast(row[f"{side}_document"]) for side in ("first", "second")}
            sides = [(cast, cast.named(row[side])) for side, cast in casts.items()]
        if sides[0][0] is sides[1][0]:
            raise InputError("Both are in one biography. To merge them, give one the other's name on the sheet people.")
        targets = tuple(cast.target(person) for cast, person in sides)
        key = digest("pair", sorted((target.text, first_span(target.people[0])) for target in targets))
        self._later.append(Correction(key, "pair", targets, same))

    def _close(self, row: Row) -> None:
        cast, _, snapshot, sampled = self._claim(row, "b")
        biography, text, done = cast.biography, cast.target().text, row.choice("done", RIGHT)
        edited = row["subject"] != storable(subject_label(biography))
        if edited or done:
            subject = [cast.named(row["subject"])] if row["subject"] else []
            self._later.append(Correction(digest("subject", text), "subject", (cast.target(*subject),)))
        stem = f"{SAMPLED if sampled else SHOWN}-{snapshot}"
        shown = [f"{stem}-p{n}" for n in range(len(biography))] + [
            f"{stem}-t{n}" for n in range(len(biography.kinship))
        ]
        if done and not all(key in self._keys for key in shown):
            raise InputError("It is marked done, but some of its rows were deleted. Mark rows wrong instead.")
        if done is not None:
            self._later.append(
                Correction(digest("done", text, sampled), "done", (cast.target(),), done, sampled=sampled)
            )


def read_review(folder: str | PathLike[str], path: str | PathLike[str]) -> int:
    """Store the corrections of a workbook in the archive, bring its tables up to date, and count them."""
    folder = Path(folder)
    with writing(folder) as connection:
        reader = _Reader(Archive(folder, connection=connection), connection)
        corrections = reader.read(read_rows(Path(path)))
        if problems := reader.problems:
            more = [f"…and {len(problems) - _PROBLEMS_SHOWN:,} more."] * (len(problems) > _PROBLEMS_SHOWN)
            heading = f"Nothing was stored. Mend these rows of {path} and hand it back again:"
            raise InputError("\n  ".join([heading, *problems[:_PROBLEMS_SHOWN], *more]))
        settle(folder, connection, corrections)
    return len(corrections)
