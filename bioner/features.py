"""What a network is told about each character: itself, the pair it opens, and the dictionary words at its edges."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from bioner.model import Ints

PAIR_BITS = 17
WORD_LENGTHS = (2, 3, 4)
WORD_CLASSES = 64

# The dictionary is a hash table that loads in milliseconds and is read with whole-array operations. A slot holds
# ten more bits of its word's hash, as a check, above the word's class.
_SLOT_BITS = 22
_CHECKS = 1024
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def code_points(key: str) -> Ints:
    """A folded text as an array."""
    return np.frombuffer(key.encode("utf-32-le"), np.uint32)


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
    """Turns code points into columns of ids."""

    FILE = "features.npz"

    def __init__(self, vocabulary: Vocabulary, dictionary: Ints) -> None:
        self.vocabulary = vocabulary
        self.dictionary = dictionary

    @property
    def sizes(self) -> list[int]:
        """How many ids each column has."""
        return [len(self.vocabulary), 1 << PAIR_BITS, *[WORD_CLASSES] * (2 * len(WORD_LENGTHS))]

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
        return ids.T

    def save(self, folder: Path) -> None:
        """Write the tables into a model folder."""
        characters = code_points(self.vocabulary.characters)
        np.savez_compressed(folder / self.FILE, characters=characters, dictionary=self.dictionary)

    @classmethod
    def load(cls, folder: Path) -> Features:
        """The reverse of `save`."""
        with np.load(folder / cls.FILE) as arrays:
            return cls(Vocabulary(arrays["characters"].tobytes().decode("utf-32-le")), arrays["dictionary"])
