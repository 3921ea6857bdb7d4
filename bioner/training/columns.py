"""Column files, as in CoNLL: a token and its tag on each line, and an empty line after each sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from bioner.errors import InputError
from bioner.features import UNSPACED_SCRIPTS
from bioner.labelled import Record
from bioner.read.streams import decode_lines
from bioner.recognize.tags import FOREIGN_TAG, tagged_runs

_WIDE = rf"{UNSPACED_SCRIPTS}\u3000-\u303f\uff00-\uffef"
# Words are joined as they are written: 林文德 / 的, ( / Lin / ), Lin / 's.
_CLINGS_TO_NEXT = regex.compile(rf"[{_WIDE}\p{{Ps}}\p{{Pi}}]")
_CLINGS_TO_LAST = regex.compile(rf"[{_WIDE}\p{{Pe}}\p{{Pf}}]|[,.;:!?%]+$|['’]s$|n't$")


def read_columns(path: Path, feature_column: int | None = None) -> list[Record]:
    """A record of `text` and `entities` for each sentence, and its `column` if `feature_column` (from 1) is given."""
    try:
        with path.open("rb") as stream:
            sentences = list(_sentences(decode_lines(stream, None)))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if feature_column is not None and sentences and not 1 < feature_column < len(sentences[0][0]):
        raise InputError(
            f"{path} has {len(sentences[0][0])} columns, of which the first is the token and the last the tag; "
            f"column {feature_column} cannot be a feature."
        )
    words = any(len(cells[0]) > 1 for sentence in sentences for cells in sentence)
    return [_record(sentence, words, feature_column) for sentence in sentences]


def _sentences(lines: Iterable[str]) -> Iterator[list[list[str]]]:
    sentence: list[list[str]] = []
    width = 0
    for number, line in enumerate(lines, 1):
        cells = _cells(line, width)
        tagged = len(cells) > 1 and (cells[-1] == "O" or FOREIGN_TAG.fullmatch(cells[-1]))
        if not line.strip() or line.startswith("-DOCSTART-") or (line.startswith("#") and not tagged):
            yield from [sentence] if sentence else []
            sentence = []
        elif not tagged or len(cells) != (width := width or len(cells)):
            problem = f"has {len(cells)} columns, not {width}" if tagged else "does not end with a tag"
            raise InputError(
                f"line {number} {problem}: {line.strip()[:60]!r}. "
                "A line is a token and a tag such as O or B-PER, with tabs or spaces between the columns."
            )
        else:
            sentence.append(cells)
    yield from [sentence] if sentence else []


def _cells(line: str, width: int) -> list[str]:
    cells = [cell for part in line.split("\t" if "\t" in line.strip() else " ") if (cell := part.strip(" \t\n"))]
    return [" ", *cells] if line[0] == " " and len(cells) == width - 1 else cells  # a space can be a token


def _record(sentence: list[list[str]], words: bool, feature_column: int | None) -> Record:
    characters: list[str] = []
    column: list[str] = []
    edges = []
    for cells in sentence:
        token = cells[0]
        if words and characters and not (_CLINGS_TO_NEXT.match(characters[-1]) or _CLINGS_TO_LAST.match(token)):
            characters.append(" ")
            column.append("")
        edges.append((len(characters), len(characters) + len(token)))
        characters += token
        column += [cells[feature_column - 1] if feature_column else ""] * len(token)
    runs = tagged_runs(cells[-1] for cells in sentence)
    entities = [{"start": edges[first][0], "end": edges[end - 1][1], "type": label} for first, end, label in runs]
    return {"text": "".join(characters), "entities": entities} | ({"column": column} if feature_column else {})
