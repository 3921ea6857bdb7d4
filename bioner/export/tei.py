"""An archive as one TEI P5 document: the texts with their names marked, and stand-off lists of people and ties."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from bioner.archive import Archive, Entry
from bioner.archive.sheets import replacing
from bioner.display.wording import printable
from bioner.link import Identity
from bioner.relations import RELATIONS

_TEI = "{http://www.tei-c.org/ns/1.0}"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_ID = f"{_XML}id"

Element = Any  # lxml has no types


def write_tei(archive: Archive, path: Path) -> None:
    """Write the document."""
    from lxml import etree

    root = etree.Element(f"{_TEI}TEI", nsmap={None: _TEI.strip("{}")})
    _add_header(root, archive.folder.resolve().name)
    stand_off = _add(root, "standOff")
    people, relations = _add(stand_off, "listPerson"), _add(stand_off, "listRelation", type="kinship")
    body = _add(_add(root, "text", **{f"{_XML}lang": "zh"}), "body")
    for identity in archive.identities():
        _add_person(people, identity)
    for number, entry in enumerate(archive.entries(), 1):
        _add_biography(body, entry, f"text-{number}")
        _add_relations(relations, entry, f"text-{number}")
    for element in (relations, people, stand_off):  # the schema allows no empty lists
        if not len(element):
            element.getparent().remove(element)
    if not len(body):
        _add(body, "p")
    with replacing(path) as partial, partial.open("wb") as file:
        root.getroottree().write(file, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    known = {name: printable(str(value)) for name, value in attributes.items() if value is not None}
    element = parent.makeelement(_TEI + tag, known)
    element.text = text and printable(text)
    parent.append(element)
    return element


def _add_header(root: Element, title: str) -> None:
    header = _add(root, "teiHeader")
    description = _add(header, "fileDesc")
    _add(_add(description, "titleStmt"), "title", title)
    _add(_add(description, "publicationStmt"), "p", "Unpublished. Names and ties were marked by bioner.")
    _add(_add(description, "sourceDesc"), "p", "Each biography names the file that it was read from.")
    note = "In a relation, @active is the @name of @passive, and @subtype is the China Biographical Database code."
    _add(_add(header, "encodingDesc"), "p", note)


def _add_person(people: Element, one: Identity) -> None:
    person = _add(people, "person", **{_ID: f"person-{one.id}"}, sex=one.sex and one.sex[0].upper())
    _add(person, "persName", one.name)
    for alias in one.aliases:
        _add(person, "persName", alias.text, type=alias.kind)
    for tag, year in (("birth", one.born), ("death", one.died)):
        if year:
            _add(person, tag, when=f"{'-' if year < 0 else ''}{abs(year):04}")
    if one.native_place:
        _add(_add(person, "state", type="native_place"), "label", one.native_place)


def _add_relations(relations: Element, entry: Entry, text_id: str) -> None:
    for person, relative, tie in entry.biography.numbered_kinship():
        relation = _add(
            relations,
            "relation",
            name=tie.relation,
            active=f"#person-{entry.ids[relative]}",
            passive=f"#person-{entry.ids[person]}",
            type="kinship",
            subtype=tie.code or RELATIONS[tie.relation].code,
            cert=f"{tie.confidence:.3f}",
            source=f"#string-range({text_id},{tie.start},{tie.end - tie.start})" if tie.evidence else f"#{text_id}",
        )
        if tie.evidence:
            _add(_add(relation, "desc"), "quote", tie.evidence)


def _add_biography(body: Element, entry: Entry, text_id: str) -> None:
    document, biography = entry.document, entry.biography
    division = _add(body, "div", type="biography", n=document.id)
    if biography.subject:
        division.set("corresp", f"#person-{entry.ids[biography.people.index(biography.subject)]}")
        _add(division, "head", biography.subject.name)
    if document.path:
        citation = _add(division, "bibl")
        _add(citation, "idno", document.path, type="path")
        if document.row:
            _add(citation, "biblScope", str(document.row), unit="row")
    text = printable(document.text)
    marks = [*_marks(entry), (len(text), len(text), "", {})]
    block = _add(division, "ab", text[: marks[0][0]], **{_ID: text_id, f"{_XML}space": "preserve"})
    for (start, end, tag, attributes), following in pairwise(marks):
        _add(block, tag, text[start:end] or None, **attributes).tail = text[end : following[0]]


def _marks(entry: Entry) -> Iterator[tuple[int, int, str, dict[str, str]]]:
    """The names, pages and line breaks of a text, in order. A page that turns inside a name is marked after it."""
    marks = [(offset, offset, "pb", {"n": str(page)}) for offset, page in entry.document.pages]
    marks += [(line.end(), line.end(), "lb", {}) for line in re.finditer("\n", entry.document.text)]
    for id, person in zip(entry.ids, entry.biography, strict=True):
        marks += [(mention.start, mention.end, "persName", {"ref": f"#person-{id}"}) for mention in person.mentions]
    done = 0
    for start, end, tag, attributes in sorted(marks, key=lambda mark: mark[:2]):
        if start >= done or start == end:  # XML cannot hold names that overlap
            start, done = max(start, done), max(end, done)
            yield start, done, tag, attributes
