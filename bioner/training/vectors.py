"""Pretrained embeddings, from the text formats of word2vec, fastText and GloVe."""

from __future__ import annotations

import gzip
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from bioner.errors import InputError
from bioner.model import Floats


def read_vectors(path: str | PathLike[str]) -> dict[str, Floats]:
    """Each word of a UTF-8 text file (or .gz), as it is written there, with its vector."""
    opener = gzip.open if Path(path).suffix == ".gz" else open
    try:
        # word2vec cuts long words in the middle of a character; such a word matches nothing, and does no harm.
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            vectors = dict(_rows(lines))
    except (OSError, EOFError, InputError) as error:
        raise InputError(f"{path}: {error}") from error
    if not vectors:
        raise InputError(f"{path} holds no vectors.")
    return vectors


def _rows(lines: Iterable[str]) -> Iterator[tuple[str, Floats]]:
    width = 0
    for number, line in enumerate(lines, 1):
        cells = line.replace("\t", " ").rstrip().split(" ")
        if cells == [""]:
            continue
        if not width and len(cells) == 2 and all(map(str.isdecimal, cells)):  # word2vec's header: words, width
            width = int(cells[1])
            continue
        width = width or len(cells) - 1
        try:
            vector = np.array(cells[1:][-width:], np.float32)  # from the end, since a word may hold a space
        except ValueError:
            vector = np.empty(0, np.float32)
        if not 0 < len(vector) == width or not np.isfinite(vector).all():
            raise InputError(
                f"line {number} is not a word followed by {width or 'its'} numbers. "
                "Vectors must be saved as UTF-8 text, not in word2vec's binary format."
            )
        yield " ".join(cells[:-width]), vector


def fill_table(table: Floats, keys: Sequence[str], vectors: Mapping[str, Floats]) -> None:
    """Write the principal components of each key's vector into its row of `table`, if it has a vector."""
    rows = [row for row, key in enumerate(keys) if key in vectors]
    if len(rows) > 1:
        found = np.stack([vectors[keys[row]] for row in rows])
        axes, lengths, _ = np.linalg.svd(found - found.mean(axis=0), full_matrices=False)
        reduced = (axes * lengths)[:, : table.shape[1]]
        table[rows] = 0
        table[rows, : reduced.shape[1]] = reduced / (reduced.std() or 1)
