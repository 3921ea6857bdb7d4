"""A whole archive as one HTML page that needs no other file and no network.

The page opens quickly however large it is, because it holds the biographies as ready-made articles in compressed
bundles, and its script unpacks only the bundle that the reader turns to.
"""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from os import PathLike
from string import Template
from typing import Any

from bioner.archive import Archive, Entry
from bioner.archive.sheets import replacing
from bioner.display.article import Article, facts, title
from bioner.display.wording import Labels, asset, is_doubtful, labels_in, lifespan
from bioner.fold import fold

FORMAT = 1

_BUNDLE = 25  # biographies
_LAST_FOLDED = 0x323AF  # the last Han character


def write_report(archive: Archive, path: str | PathLike[str], *, language: str = "zh") -> None:
    """Write the report, with labels in "zh" (Traditional Chinese), "zh-Hans" or "en"."""
    labels = labels_in(language)
    index, script = _Index(labels), asset("report.js")
    fields = {"format": FORMAT, "style": asset("biography.css") + asset("report.css"), "script": script}
    fields["script_hash"] = b64encode(sha256(script.encode()).digest()).decode()
    head, tail = (Template(part).substitute({**labels, **fields}) for part in asset("report.html").split("$data"))
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as page:
        page.write(head)
        for number, entries in enumerate(_bundles(archive)):
            page.write(_packed(f"bundle-{number}", [_record(entry, labels) for entry in entries]))
            for entry in entries:
                index.add(entry)
        page.write(_packed("index", index.finish(archive)))
        page.write(tail)


def _bundles(archive: Archive) -> Iterator[list[Entry]]:
    entries = archive.entries()
    while bundle := list(islice(entries, _BUNDLE)):
        yield bundle


def _record(entry: Entry, labels: Labels) -> dict[str, Any]:
    return {"html": Article(entry.biography, labels, entry.document).html(), "ids": entry.ids}


def _packed(name: str, data: object) -> str:
    """An inert element that holds the data as JSON, gzipped, in Base64; no text can break out of that."""
    raw = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
    packed = b64encode(gzip.compress(raw, compresslevel=4, mtime=0)).decode()
    return f'<script type="application/gzip" id="{name}">{packed}</script>\n'


class _Index:
    """What the page keeps in memory: a row for each biography and each person, in the order that report.js reads."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._biographies: list[tuple[str, str, str, int, str]] = []
        self._numbers: dict[str, int] = {}
        self._ids: list[tuple[str, ...]] = []
        self._names: dict[str, set[str]] = defaultdict(set)
        self._doubted: set[str] = set()

    def add(self, entry: Entry) -> None:
        """Take in the next biography."""
        biography, subject = entry.biography, entry.biography.subject
        names = [title(biography), entry.document.id, *(alias.text for alias in (subject.aliases if subject else ()))]
        years = lifespan(subject.born, subject.died, self._labels) if subject else ""
        doubts = sum(map(is_doubtful, biography.people)) + sum(map(is_doubtful, biography.kinship))
        self._numbers[entry.document.id] = len(self._biographies)
        self._biographies.append((entry.document.id, title(biography), years, doubts, _key(names)))
        self._ids.append(entry.ids)
        for id, person in zip(entry.ids, biography, strict=True):
            self._names[id].add(person.name)
            if is_doubtful(person):
                self._doubted.add(id)

    def finish(self, archive: Archive) -> dict[str, Any]:
        """The index, once every biography has been added."""
        joins, namesakes = self._pairs(archive, joined=True), self._pairs(archive, joined=False)
        people = [
            (
                one.id,
                one.name,
                facts(one, self._labels),
                one.id in self._doubted or one.id in namesakes,
                _key([one.name, *sorted(self._names[one.id] - {one.name}), *(alias.text for alias in one.aliases)]),
                sorted((self._numbers[document], index) for document, index in one.appearances),
                list(dict.fromkeys(reason for _, reason in joins.get(one.id, ()))),
                list(dict(namesakes.get(one.id, ())).items()),
            )
            for one in archive.identities()
        ]
        people.sort(key=lambda row: -len(row[5]))
        return {
            "labels": dict(self._labels),
            "bundleSize": _BUNDLE,
            "biographies": self._biographies,
            "people": people,
            "retired": dict(archive.retired()),
            "errors": list(archive.errors()),
            "variants": _variants({*"".join([row[4] for row in self._biographies] + [row[4] for row in people])}),
        }

    def _pairs(self, archive: Archive, *, joined: bool) -> dict[str, list[tuple[str, str]]]:
        """For each identity, the other one of each of its pairs, and the reason."""
        found = defaultdict(list)
        for pair in archive.pairs(joined=joined):
            one, other = (self._ids[self._numbers[document]][index] for document, index in (pair.first, pair.second))
            found[one].append((other, pair.reason))
            found[other].append((one, pair.reason))
        return found


def _key(names: list[str]) -> str:
    """What a search looks through: the names, each after a line break, in the form that report.js gives a query."""
    return "".join("\n" + "".join(fold(name).lower().split()) for name in names)


def _variants(wanted: set[str]) -> dict[str, str]:
    """The part of `fold` that leads to these characters, so that 陈 finds 陳."""
    characters = "".join(map(chr, range(_LAST_FOLDED + 1)))
    pairs = zip(characters, fold(characters), strict=True)
    return {variant: key for variant, key in pairs if variant != key and key.lower() in wanted and key != "\ufffd"}
