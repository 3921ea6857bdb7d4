"""What a network is told about each character: itself, the pair it opens, and the dictionary words at its edges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import regex

from bioner.errors import InputError
from bioner.model import Ints, read_arrays

PAIR_BITS = 17
WORD_LENGTHS = (2, 3, 4)
WORD_CLASSES = 64
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"  # for use inside a character class
SPACED_WORD = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}--[{UNSPACED_SCRIPTS}]]+", regex.V1)

# The dictionary is a hash table that loads in milliseconds and is read with whole-array operations. A slot holds
# ten more bits of its word's hash, as a check, above the word's class.
_SLOT_BITS = 22
_CHECKS = 1024
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def code_points(key: str) -> Ints:
    """A folded text as an array."""
    return np.frombuffer(key.encode("utf-32-le"), np.uint32)


def from_code_points(codes: Ints) -> str:
    """The reverse of `code_points`."""
    return codes.astype(np.uint32).tobytes().decode("utf-32-le")


def _hashes(codes: Ints) -> list[Ints]:
    """For each word length, the hash of the word of that length at each position along the last axis."""
    wide = codes.astype(np.uint64)
    hashes = [wide * _MIXER]
    for extra in range(1, max(WORD_LENGTHS)):
        shorter = hashes[-1][..., :-1]
        hashes.append((shorter ^ (shorter >> np.uint64(29)) ^ wide[..., extra:]) * _MIXER)
    return [(hashes[length - 1] >> np.uint64(32)).astype(np.int64) for length in WORD_LENGTHS]


def build_dictionary(words: Iterable[tuple[str, int]]) -> Ints:
    """The table for (folded word, class above 0) pairs. Of two words that want one slot, the later has it."""
    table = np.zeros(1 << _SLOT_BITS, np.uint16)
    words = list(words)
    hashes = np.zeros(len(words), np.int64)
    for which, length in enumerate(WORD_LENGTHS):
        rows = [row for row, (word, _) in enumerate(words) if len(word) == length]
        hashes[rows] = _hashes(code_points("".join(words[row][0] for row in rows)).reshape(-1, length))[which][:, 0]
    table[hashes // _CHECKS] = hashes % _CHECKS * WORD_CLASSES + np.array([kind for _, kind in words], np.int64)
    return table


def is_short_word(ids: Ints, start: int, end: int) -> bool:
    """Whether a span of the rows that `Features` gave is a dictionary word of two characters, such as 公正."""
    return end - start == 2 and bool(ids[start, 2])


class Vocabulary:
    """Numbers the known characters from 1; any other is 0."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        codes = code_points(characters)
        self._ids = np.zeros(int(codes.max(initial=0)) + 2, np.int32)
        self._ids[codes] = np.arange(1, len(codes) + 1)

    def __len__(self) -> int:
        return len(self.characters) + 1

    def __call__(self, codes: Ints) -> Ints:
        """The id of each code point."""
        return self._ids.take(codes, mode="clip")


class Features:
    """Turns code points into columns of ids.

    Two more columns are there only for a model that has `words` (lower-case words of scripts that are written with
    spaces) or `values` (those of the user's own column, such as parts of speech). Both are numbered from 1.
    """

    FILE = "features.npz"

    def __init__(
        self, vocabulary: Vocabulary, dictionary: Ints, words: Sequence[str] = (), values: Sequence[str] = ()
    ) -> None:
        self.vocabulary = vocabulary
        self.dictionary = dictionary
        self.words = {word: number for number, word in enumerate(words, 1)}
        self.values = {value: number for number, value in enumerate(values, 1)}

    @property
    def sizes(self) -> list[int]:
        """How many ids each column has."""
        extra = (len(table) + 1 for table in (self.words, self.values) if table)
        return [len(self.vocabulary), 1 << PAIR_BITS, *[WORD_CLASSES] * (2 * len(WORD_LENGTHS)), *extra]

    def __call__(self, codes: Ints) -> Ints:
        """One row a character: its id, its pair's, then the classes of the words that start and end with it."""
        ids = np.zeros((len(self.sizes), len(codes)), np.int32)
        ids[0] = self.vocabulary(codes)
        hashes = _hashes(codes)
        ids[1, :-1] = hashes[0] >> (32 - PAIR_BITS)
        for which, (length, hashed) in enumerate(zip(WORD_LENGTHS, hashes, strict=True)):
            slots = self.dictionary[hashed // _CHECKS]
            classes = slots % WORD_CLASSES * (slots // WORD_CLASSES == hashed % _CHECKS)
            ids[2 + 2 * which, : len(classes)] = ids[3 + 2 * which, length - 1 :] = classes
        if self.words:
            for word in SPACED_WORD.finditer(from_code_points(codes)):
                ids[2 + 2 * len(WORD_LENGTHS), word.start() : word.end()] = self.words.get(word[0].lower(), 0)
        return ids.T

    def value_ids(self, column: Sequence[str], length: int) -> Ints:
        """The last column of a text of `length` characters, from the user's value for each of them."""
        if not self.values:
            raise InputError("This model was trained without a feature column, so it cannot be given one.")
        if len(column) != length:
            raise InputError(f"The column must have one value a character: {length}, not {len(column)}.")
        return np.array([self.values.get(value, 0) for value in column], np.int32)

    def save(self, folder: Path) -> None:
        """Write the tables into a model folder."""
        characters = code_points(self.vocabulary.characters)
        words, values = np.array(list(self.words), str), np.array(list(self.values), str)
        np.savez_compressed(
            folder / self.FILE, characters=characters, dictionary=self.dictionary, words=words, values=values
        )

    @classmethod
    def load(cls, folder: Path) -> Features:
        """The reverse of `save`."""
        arrays = read_arrays(folder / cls.FILE)
        words, values = (arrays[name].tolist() if name in arrays else () for name in ("words", "values"))
        return cls(Vocabulary(from_code_points(arrays["characters"])), arrays["dictionary"], words, values)
