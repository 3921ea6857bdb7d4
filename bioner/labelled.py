"""Read labelled data: JSON Lines of biographies (`people`, `kin`) or of spans (`entities`, `relations`)."""

from __future__ import annotations

import gzip
import json
from os import PathLike
from pathlib import Path
from typing import Any

from bioner.errors import InputError
from bioner.relations import RELATIONS

Record = dict[str, Any]


def read_records(path: str | PathLike[str]) -> list[Record]:
    """The records of a .jsonl or .jsonl.gz file; a malformed line is reported by number."""
    path = Path(path)
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        lines = data.decode("utf-8-sig").split("\n")
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as UTF-8 JSON Lines: {error}") from error
    records = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                records.append(_checked(json.loads(line)))
            except (ValueError, KeyError, TypeError) as error:
                problem = f"{error} is missing" if isinstance(error, KeyError) else error
                raise InputError(f"{path}, line {number}: {problem}") from error
    return records


def _checked(record: Any) -> Record:
    if not isinstance(record, dict) or not isinstance(record["text"], str):
        raise ValueError('expected an object with a "text" string')
    for entity in record.get("entities", ()):
        if not 0 <= entity["start"] < entity["end"] <= len(record["text"]) or not entity["type"]:
            raise ValueError(f"the entity {entity} is not a span of the text")
    for relation in record.get("relations", ()):
        if not {relation["head"], relation["tail"]} <= set(range(len(record["entities"]))) or not relation["type"]:
            raise ValueError(f"the relation {relation} does not join two entities")
    names = {entry["name"] for entry in record.get("people", ())}
    for person, relation, relative in record.get("kin", ()):
        if relation not in RELATIONS:
            raise ValueError(f"{relation!r} is not a relation; choose from {', '.join(RELATIONS)}")
        if not {person, relative} <= names:
            raise ValueError(f"the tie between {person} and {relative} names someone who is not among the people")
    if record.get("subject") and "people" in record and record["subject"] not in names:
        raise ValueError(f"the subject {record['subject']} is not among the people")
    return record


def plain_name(entry: Record) -> str:
    """The name of an entry of `people`, without the number that tells namesakes apart: 陳氏#2."""
    return str(entry["name"]).partition("#")[0]


def names_of(entry: Record) -> set[str]:
    """Every string that stands for an entry of `people`."""
    return {plain_name(entry), *entry.get("forms", ()), *(alias for alias, _ in entry.get("aliases", ()))}
