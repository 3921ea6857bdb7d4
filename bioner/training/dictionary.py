"""The dictionary whose matches a tagger sees: Jieba's words by class and frequency, and our own lexicons."""

from __future__ import annotations

from bisect import bisect
from importlib.resources import files

from bioner.features import WORD_LENGTHS, build_dictionary
from bioner.fold import fold
from bioner.lexicon import bundled
from bioner.model import Ints

# Jieba's parts of speech, by their longest prefix here: people, transliterations, places, bodies, and so on.
_PARTS_OF_SPEECH = ("", "nr", "nrt", "nrfg", "ns", "nt", "nz", "n", "v", "a", "d", "m", "t", "i")
_FREQUENCIES = (5, 50, 1000)
_LEXICONS = ("japanese_surnames.tsv", "places.txt", "surnames.tsv", "eras.tsv", "offices.txt", "honorifics.tsv")


def word_classes() -> Ints:
    """The table that `Features` takes."""
    bands = len(_FREQUENCIES) + 1
    counted = []
    for line in files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines():
        word, count, tag = line.split()
        part = _PARTS_OF_SPEECH.index(max((part for part in _PARTS_OF_SPEECH if tag.startswith(part)), key=len))
        counted.append((int(count), fold(word), 1 + part * bands + bisect(_FREQUENCIES, int(count))))
    for kind, file_name in enumerate(_LEXICONS, 1 + len(_PARTS_OF_SPEECH) * bands):
        # A listed word outranks Jieba's class unless it is an everyday word: 大家 is a Japanese surname too.
        count_ = _FREQUENCIES[1 if file_name.startswith("japanese") else 2]
        counted += [(count_, word, kind) for word in bundled(file_name)]
    return build_dictionary((word, kind) for _, word, kind in sorted(counted) if len(word) in WORD_LENGTHS)
