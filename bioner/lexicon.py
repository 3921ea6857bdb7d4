"""Word lists that match across scripts and variant characters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import ahocorasick

from bioner.errors import InputError
from bioner.fold import LEXICONS, fold

Row = tuple[str, ...]


class Lexicon(Mapping[str, Row]):
    """A mapping from folded words to their other columns; `fold` a word before you look it up.

    An entry is a word, a line of tab-separated columns that starts with the word, or a sequence of such columns.
    """

    def __init__(self, entries: Iterable[str | Sequence[str]] = ()) -> None:
        if isinstance(entries, str):
            raise TypeError(f"Expected a list of words, not the single string {entries[:20]!r}: put it in a list.")
        rows = (entry.split("\t") if isinstance(entry, str) else _checked(entry) for entry in entries)
        self.rows: tuple[Row, ...] = tuple((word, *row[1:]) for row in rows if (word := row[0].strip()))
        self._columns = {fold(row[0]): row[1:] for row in self.rows}

    @classmethod
    def parse(cls, text: str) -> Lexicon:
        """One entry a line; `#` starts a comment line."""
        return cls(line for line in text.splitlines() if not line.startswith("#"))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Lexicon:
        """Read a UTF-8 file in the format of `parse`."""
        try:
            return cls.parse(Path(path).read_text("utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8. Save the word list as UTF-8.") from None

    def __getitem__(self, key: str) -> Row:
        return self._columns[key]

    def __contains__(self, key: object) -> bool:
        return key in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    # By identity, so that what is compiled from a lexicon can be cached at no cost.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self)} words>"

    def __or__(self, more: Iterable[str | Sequence[str]]) -> Lexicon:
        return Lexicon(self.rows + as_lexicon(more).rows)

    @cached_property
    def _automaton(self) -> Any:
        automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        for key in self._columns:
            automaton.add_word(key)
        automaton.make_automaton()
        return automaton

    def find_all(self, key: str) -> list[tuple[int, int]]:
        """The start and end of every word in a folded text, overlapping ones too."""
        return [(last + 1 - length, last + 1) for last, length in self._automaton.iter(key)] if self else []

    def find(self, text: str) -> list[tuple[int, int]]:
        """The start and end of the leftmost longest words in `text`, which may be in any script."""
        # The automaton's own `iter_long` loses matches, so the choice is made here.
        found: list[tuple[int, int]] = []
        for start, end in sorted(self.find_all(fold(text)), key=lambda span: (span[0], -span[1])):
            if not found or start >= found[-1][1]:
                found.append((start, end))
        return found

    def prefix(self, key: str, longest: int = 4) -> str:
        """The longest word that a folded string starts with, or ""."""
        word = key[:longest]
        while word and word not in self._columns:
            word = word[:-1]
        return word


def _checked(row: Sequence[str]) -> Sequence[str]:
    if not isinstance(row, tuple | list) or not row or not isinstance(row[0], str):
        raise TypeError(f"A name or word must be a str, not {row!r}. From a DataFrame column, drop the gaps first.")
    return row


def as_lexicon(words: Iterable[str | Sequence[str]]) -> Lexicon:
    """`words` itself if it is a lexicon already."""
    return words if isinstance(words, Lexicon) else Lexicon(words)


@cache
def bundled(file_name: str) -> Lexicon:
    """One of the lists in `lexicons/`."""
    return Lexicon.parse(LEXICONS.joinpath(file_name).read_text("utf-8"))


def _default(file_name: str) -> Any:
    return field(default_factory=lambda: bundled(file_name))


@dataclass(frozen=True)
class Lexicons:
    """The lists that an extractor consults. `Lexicons(places=Lexicon([...]))` replaces one; `extend` adds to it."""

    surnames: Lexicon = _default("surnames.tsv")
    japanese_surnames: Lexicon = _default("japanese_surnames.tsv")
    places: Lexicon = _default("places.txt")
    eras: Lexicon = _default("eras.tsv")
    kin_terms: Lexicon = _default("kin_terms.tsv")
    alias_terms: Lexicon = _default("alias_terms.tsv")
    offices: Lexicon = _default("offices.txt")
    honorifics: Lexicon = _default("honorifics.tsv")
    stop_words: Lexicon = _default("stop_words.txt")

    def extend(self, **more: Iterable[str | Sequence[str]]) -> Lexicons:
        """A copy with more entries: `extend(places=["葫蘆墩"])`."""
        known = [lexicon.name for lexicon in fields(self)]
        if unknown := more.keys() - known:
            raise InputError(f"There is no lexicon {min(unknown)!r}. Choose from: {', '.join(known)}.")
        return replace(self, **{name: getattr(self, name) | entries for name, entries in more.items()})

    def surname(self, key: str) -> str:
        """The Chinese or Japanese surname that a folded name starts with, leaving a given name; else ""."""
        chinese = self.surnames.prefix(key[:-1])
        japanese = self.japanese_surnames.prefix(key[:-1])
        # 林田生 is a Lin, not a Hayashida; 林田正治 is not.
        if len(japanese) > len(chinese) and len(key) - len(chinese) > 2:
            return japanese
        return chinese

    def frequency(self, surname: str) -> int:
        """Bearers per million of a folded Chinese surname; one that a user added without a figure counts as common."""
        columns = self.surnames.get(surname, ("0",))
        return int(columns[0]) if columns else 1000
