"""The tables of an archive, a row at a time. Every row leads back to a file, a page or row, and a quotation."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING

from bioner.archive.sheets import Cell, Rows, Table, csv_writer, write_csv

if TYPE_CHECKING:
    from bioner.archive.contents import Archive, Entry
    from bioner.read import Document
    from bioner.types import Person

_CONTEXT = 16  # characters on each side of a quoted span

# Of the columns of a spreadsheet, in digits.
WIDTHS = {"quotation": 84, "aliases": 22, "evidence": 30, "reason": 60, "decision": 40, "error": 100}
WIDTHS |= dict.fromkeys(("id", "person_id", "relative_id", "first_id", "second_id", "successor"), 18)
WIDTHS |= dict.fromkeys(("document", "first_document", "second_document", "path"), 24)
WIDTHS |= dict.fromkeys(("first_quotation", "second_quotation"), 60)
WIDTHS |= dict.fromkeys(("sex", "born", "died", "page", "row", "start", "end", "code", "score"), 9)


def quote(text: str, start: int, end: int) -> str:
    """The span in 【】 among the words around it, on one line."""
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    return " ".join(f"{before}【{text[start:end]}】{after}".split()) if end > start else ""


def first_span(person: Person) -> tuple[int, int]:
    """Where a person is first mentioned; an empty span for a subject whom only a table's column names."""
    return (person.mentions[0].start, person.mentions[0].end) if person.mentions else (0, 0)


def source(document: Document, start: int, end: int) -> tuple[Cell, ...]:
    """The document, path, page, row and quotation of a span."""
    path = None if document.path is None else str(document.path)
    return document.id, path, document.page_at(start), document.row, quote(document.text, start, end)


def _people(archive: Archive) -> Rows:
    for one in archive.identities():
        documents = len({document for document, _ in one.appearances})
        aliases = "、".join(alias.text for alias in one.aliases)
        facts = one.id, one.name, one.born, one.died, documents, one.sex, one.native_place, aliases
        yield *facts, *archive.sighting(one.appearances[0])[2:]


def _kinship(entry: Entry) -> Rows:
    for person, relative, tie in entry.biography.numbered_kinship():
        ends = entry.ids[person], tie.person.name, tie.relation, entry.ids[relative], tie.relative.name
        details = tie.term, tie.start, tie.end, tie.source, tie.confidence
        yield *ends, tie.code, tie.evidence, *source(entry.document, tie.start, tie.end), *details


def _aliases(entry: Entry) -> Rows:
    for id, person in zip(entry.ids, entry.biography, strict=True):
        for alias in person.aliases:
            text = entry.document.text
            start = text.find(alias.text, first_span(person)[0])
            start = start if start >= 0 else text.rfind(alias.text)
            span = (start, start + len(alias.text)) if start >= 0 else (0, 0)
            yield id, person.name, alias.text, alias.kind, *source(entry.document, *span)


def _mentions(entry: Entry) -> Rows:
    for id, person in zip(entry.ids, entry.biography, strict=True):
        details = int(person is entry.biography.subject), int(person.surname_inferred), person.confidence
        for mention in person.mentions:
            span = mention.start, mention.end
            yield id, person.name, mention.text, *span, *details, *source(entry.document, *span)


def _pairs(archive: Archive, *, joined: bool) -> Rows:
    sighting = lru_cache(archive.sighting)  # the pairs of one name stand together
    for pair in archive.pairs(joined=joined):
        first, second = (
            (one.id, one.name, one.document, one.quotation) for one in map(sighting, (pair.first, pair.second))
        )
        yield *first, *second, pair.reason, pair.score


def _corrections(archive: Archive) -> Rows:
    for correction, status in archive.corrections():
        yield " and ".join(target.document for target in correction.targets), correction.kind, str(correction), status


_SOURCE = "document path page row quotation"
_PAIR = "first_id first first_document first_quotation second_id second second_document second_quotation reason score"
TABLES = {
    "people": f"id name born died documents sex native_place aliases {_SOURCE}",
    "kinship": f"person_id person relation relative_id relative code evidence {_SOURCE}"
    " term start end source confidence",
    "aliases": f"person_id person alias kind {_SOURCE}",
    "mentions": f"person_id person text start end subject surname_inferred confidence {_SOURCE}",
    "joins": _PAIR,
    "doubtful": _PAIR,
    "retired": "id successor",
    "corrections": "document kind decision status",
    "errors": "path error",
}
_OF_AN_ENTRY = {"kinship": _kinship, "aliases": _aliases, "mentions": _mentions}
_OF_THE_WHOLE: dict[str, Callable[[Archive], Rows]] = {
    "people": _people,
    "joins": partial(_pairs, joined=True),
    "doubtful": partial(_pairs, joined=False),
    "retired": lambda archive: archive.retired(),
    "corrections": _corrections,
    "errors": lambda archive: archive.errors(),
}


def table(archive: Archive, name: str) -> Table:
    """One of `TABLES`."""
    if name in _OF_AN_ENTRY:
        return Table(TABLES[name].split(), chain.from_iterable(map(_OF_AN_ENTRY[name], archive.entries())), WIDTHS)
    return Table(TABLES[name].split(), _OF_THE_WHOLE[name](archive), WIDTHS)


def write_tables(archive: Archive) -> None:
    """Every table as a CSV file in the archive's folder, in one pass over the biographies."""
    for name in _OF_THE_WHOLE:
        write_csv(archive.folder / f"{name}.csv", table(archive, name))
    with ExitStack() as files:
        writers = {
            rows_of: files.enter_context(csv_writer(archive.folder / f"{name}.csv", TABLES[name].split()))
            for name, rows_of in _OF_AN_ENTRY.items()
        }
        for entry in archive.entries():
            for rows_of, write in writers.items():
                write(rows_of(entry))
