"""The tables of an archive, a row at a time. Every row leads back to a file, a page or row, and a quotation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from bioner.archive.sheets import Cell, Table

if TYPE_CHECKING:
    from bioner.archive.contents import Archive
    from bioner.read import Document
    from bioner.types import Person

Rows = Iterator[tuple[Cell, ...]]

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


def _kinship(archive: Archive) -> Rows:
    for entry in archive.entries():
        for person, relative, tie in entry.biography.numbered_kinship():
            ends = entry.ids[person], tie.person.name, tie.relation, entry.ids[relative], tie.relative.name
            details = tie.term, tie.start, tie.end, tie.source, tie.confidence
            yield *ends, tie.code, tie.evidence, *source(entry.document, tie.start, tie.end), *details


def _aliases(archive: Archive) -> Rows:
    for entry in archive.entries():
        for id, person in zip(entry.ids, entry.biography, strict=True):
            for alias in person.aliases:
                text = entry.document.text
                start = text.find(alias.text, first_span(person)[0])
                start = start if start >= 0 else text.rfind(alias.text)
                span = (start, start + len(alias.text)) if start >= 0 else (0, 0)
                yield id, person.name, alias.text, alias.kind, *source(entry.document, *span)


def _mentions(archive: Archive) -> Rows:
    for entry in archive.entries():
        for id, person in zip(entry.ids, entry.biography, strict=True):
            details = int(person is entry.biography.subject), int(person.surname_inferred), person.confidence
            for mention in person.mentions:
                span = mention.start, mention.end
                yield id, person.name, mention.text, *span, *details, *source(entry.document, *span)


def _pairs(archive: Archive, *, joined: bool) -> Rows:
    for pair in archive.pairs(joined=joined):
        first, second = (
            (one.id, one.name, one.document, one.quotation) for one in map(archive.sighting, (pair.first, pair.second))
        )
        yield *first, *second, pair.reason, pair.score


def _corrections(archive: Archive) -> Rows:
    for correction, status in archive.corrections():
        yield " and ".join(target.document for target in correction.targets), correction.kind, str(correction), status


def _table(columns: str, rows: Callable[[Archive], Rows]) -> Callable[[Archive], Table]:
    return lambda archive: Table(columns.split(), rows(archive), WIDTHS)


_SOURCE = "document path page row quotation"
_PAIR = "first_id first first_document first_quotation second_id second second_document second_quotation reason score"
TABLES = {
    "people": _table(f"id name born died documents sex native_place aliases {_SOURCE}", _people),
    "kinship": _table(
        f"person_id person relation relative_id relative code evidence {_SOURCE} term start end source confidence",
        _kinship,
    ),
    "aliases": _table(f"person_id person alias kind {_SOURCE}", _aliases),
    "mentions": _table(f"person_id person text start end subject surname_inferred confidence {_SOURCE}", _mentions),
    "joins": _table(_PAIR, partial(_pairs, joined=True)),
    "doubtful": _table(_PAIR, partial(_pairs, joined=False)),
    "retired": _table("id successor", lambda archive: archive.retired()),
    "corrections": _table("document kind decision status", _corrections),
    "errors": _table("path error", lambda archive: archive.errors()),
}
