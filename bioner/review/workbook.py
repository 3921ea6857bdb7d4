"""Write the review workbook. The archive remembers each biography as it was shown, and a row's key points there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from importlib.resources import files
from itertools import count
from os import PathLike
from pathlib import Path

from bioner.archive import Archive, Entry
from bioner.archive.database import digest, pack, writing
from bioner.archive.sheets import Cell, Table, write_xlsx
from bioner.archive.tables import WIDTHS, first_span, source
from bioner.errors import InputError
from bioner.link import Appearance
from bioner.relations import RELATIONS
from bioner.types import Biography, Person

Row = tuple[Cell, ...]

SHOWN, SAMPLED = "v1", "v1s"  # how a key starts: the format's version, and whether the biography was drawn at random
FACTS = ("sex", "born", "died", "native_place", "aliases")
_SOURCE = ("document", "path", "page", "row")
_SIDES = ("first_document", "first", "second_document", "second")
_QUOTED_SIDES = ("first", "first_quotation", "second", "second_quotation", "first_document", "second_document")
_WIDTHS = WIDTHS | {"text": 100, "English": 70, "中文": 70, "verdict": 10, "done": 9, "now": 9}
_MENUS: dict[str, list[str] | str] = {
    "relation": f"=relations!$A$2:$A${len(RELATIONS) + 1}",  # too many for a list
    "sex": ["male", "female"],
    "done": ["yes", "no"],
}
_LINE = re.compile(".{1,500}")  # as much of a biography as one row can show whole


def labels(people: Iterable[Person]) -> list[str]:
    """The people's names, with a number for each later namesake: 陳氏, 陳氏#2."""
    seen: Counter[str] = Counter()
    numbered = []
    for person in people:
        seen[person.name] += 1
        numbered.append(person.name if seen[person.name] == 1 else f"{person.name}#{seen[person.name]}")
    return numbered


def facts(person: Person) -> Row:
    """The cells under `FACTS`."""
    aliases = "、".join(f"{alias.text} ({alias.kind})" for alias in person.aliases)
    return person.sex, person.born, person.died, person.native_place, aliases


def _table(columns: Sequence[str], rows: Iterable[Row], editable: Sequence[str], verdicts: Sequence[str]) -> Table:
    return Table(columns, rows, _WIDTHS, {**_MENUS, "verdict": list(verdicts)}, editable)


class _Workbook:
    def __init__(self, *, sampled: bool) -> None:
        self._prefix = SAMPLED if sampled else SHOWN
        self._sampled = sampled
        self._people: list[tuple[float, Row]] = []
        self._ties: list[tuple[float, Row]] = []
        self._biographies: list[Row] = []
        self._shown: dict[str, tuple[str, list[str]]] = {}  # the key and the labels of each document

    def add(self, entry: Entry, snapshot: str) -> None:
        document, biography, key = entry.document, entry.biography, f"{self._prefix}-{snapshot}"
        names = labels(biography)
        self._shown[document.id] = key, names
        for index, person in enumerate(biography):
            *place, quotation = source(document, *first_span(person))
            cells: Row = None, names[index], quotation, *facts(person), person.confidence, *place
            self._people.append((person.confidence, (*cells, f"{key}-p{index}")))
        for index, (first, second, tie) in enumerate(biography.numbered_kinship()):
            *place, quotation = source(document, tie.start, tie.end)
            cells = None, names[first], tie.relation, names[second], quotation, tie.confidence, *place
            self._ties.append((tie.confidence, (*cells, f"{key}-t{index}")))
        lines = _LINE.findall(biography.text) or [""]
        self._biographies.append((None, document.id, subject_label(biography), lines[0], f"{key}-b0"))
        self._biographies += [(None, None, None, line, None) for line in lines[1:]]

    def _ordered(self, rows: list[tuple[float, Row]]) -> Iterator[Row]:
        """A sample is read a biography at a time; otherwise the most doubtful rows come first."""
        return (row for _, row in (rows if self._sampled else sorted(rows, key=lambda item: item[0])))

    def _pairs(self, archive: Archive) -> Iterator[Row]:
        """The likeliest of the pairs left apart, then the weakest of the joins."""

        def side(appearance: Appearance) -> tuple[str, str, str]:
            key, names = self._shown[appearance[0]]
            return names[appearance[1]], archive.sighting(appearance).quotation, f"{key}-p{appearance[1]}"

        for joined in () if self._sampled else (False, True):
            for pair in sorted(archive.pairs(joined=joined), key=lambda pair: pair.score, reverse=not joined):
                (*first, first_key), (*second, second_key) = side(pair.first), side(pair.second)
                cells: Row = *first, *second, pair.first[0], pair.second[0], pair.reason, pair.score
                yield None, "joined" if joined else "apart", *cells, f"{first_key} {second_key}"

    def tables(self, archive: Archive) -> dict[str, Table]:
        guide = files("bioner.review").joinpath("guide.tsv").read_text("utf-8").splitlines()
        marks, pair_marks = ("right", "wrong"), ("same", "different")
        person, tie = ("verdict", "name", *FACTS), ("verdict", "person", "relation", "relative")
        rest = ("confidence", *_SOURCE, "key")
        new_person = ("document", "name", "written", "quotation", *FACTS, "verdict")
        new_tie = ("document", *tie[1:], "quotation", "verdict")
        pair = ("verdict", "now", *_QUOTED_SIDES, "reason", "score", "key")
        return {
            "guide": Table(("sheet", "English", "中文"), (line.split("\t") for line in guide), _WIDTHS),
            "people": _table((*person[:2], "quotation", *FACTS, *rest), self._ordered(self._people), person, marks),
            "ties": _table((*tie, "quotation", *rest), self._ordered(self._ties), tie, marks),
            "pairs": _table(pair, self._pairs(archive), ("verdict",), pair_marks),
            "add people": _table(new_person, (), new_person, marks),
            "add ties": _table(new_tie, (), new_tie, marks),
            "join or split": _table((*_SIDES, "verdict"), (), (*_SIDES, "verdict"), pair_marks),
            "biographies": _table(
                ("done", "document", "subject", "text", "key"), self._biographies, ("done", "subject"), ()
            ),
            "relations": Table(("relation",), ((name,) for name in RELATIONS), {"relation": 20}),
        }


def subject_label(biography: Biography) -> str:
    """The subject's label, or ""."""
    named = zip(biography, labels(biography), strict=True)
    return next((label for person, label in named if person is biography.subject), "")


def done_texts(archive: Archive) -> dict[str, bool]:
    """The digest of each text that is marked done, and whether it was drawn at random."""
    texts: dict[str, bool] = {}
    for correction, _ in archive.corrections():
        if correction.kind == "done":
            sampled = texts.pop(text := correction.targets[0].text, False)
            if correction.right:
                texts[text] = sampled or correction.sampled
    return texts


def _draw(archive: Archive, size: int) -> list[Entry]:
    """The order of the texts' digests is random, but the same on every run; a second sample goes on from the first."""
    done = done_texts(archive)
    keyed = ((digest(entry.document.text), entry) for entry in archive.entries())
    chosen = nsmallest(size, (item for item in keyed if not done.get(item[0])), key=lambda item: item[0])
    if not chosen:
        raise InputError(f"There is no biography left to draw in {archive.folder}.")
    return [entry for _, entry in chosen]


def write_review(
    folder: str | PathLike[str], path: str | PathLike[str] | None = None, *, sample: int | None = None
) -> Path:
    """Write a workbook of the whole archive, or of a random `sample` of biographies, and return its path.

    A workbook may hold hours of work, so none is overwritten: the default is review.xlsx, then review-2.xlsx…
    """
    folder = Path(folder)
    numbered = (folder / ("review.xlsx" if number == 1 else f"review-{number}.xlsx") for number in count(1))
    path = Path(path) if path else next(path for path in numbered if not path.exists())
    if path.exists() or path.suffix.lower() != ".xlsx":
        raise InputError(f"The sheet must be a new file that ends in .xlsx, which {path} is not.")
    with writing(folder) as connection:
        archive = Archive(folder, connection=connection)
        workbook = _Workbook(sampled=sample is not None)
        for entry in archive.entries() if sample is None else _draw(archive, sample):
            snapshot = digest(data := pack(entry.biography.to_dict()))
            connection.execute("INSERT OR IGNORE INTO shown VALUES (?, ?)", (snapshot, data))
            workbook.add(entry, snapshot)
        connection.commit()
        write_xlsx(path, workbook.tables(archive))
    return path
