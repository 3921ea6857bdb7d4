"""What a list of names says about raw text: where some names are, but nothing of where none is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bioner.errors import InputError
from bioner.features import Features, code_points, is_short_word
from bioner.fold import fold
from bioner.lexicon import Lexicon, as_lexicon
from bioner.model import Floats, Ints, ModelFolder
from bioner.recognize import Tagger
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.recognize.windows import BREAK, read_all

_SURE = 0.9  # a tagger's guess that is this likely is taken for a name
_RULED_OUT = 0.99  # a character that is this likely to be outside a name is taken to be so


@dataclass(frozen=True)
class Matches:
    """The texts, folded and end to end, with what the list and a tagger say of them."""

    key: str
    features: Features
    ids: Ints
    names: list[tuple[int, int]]  # the listed names, and the others that the tagger is sure of
    chances: Floats  # of each character's tags, by the tagger's first reader

    @property
    def ruled_out(self) -> Ints:
        """For each character, 1 if it is in none of the `names` and the tagger is sure that it is in no other."""
        ruled_out = (self.chances[:, 0] > _RULED_OUT).astype(np.int8)
        for start, end in self.names:
            ruled_out[start:end] = 0
        return ruled_out


def match_names(texts: Iterable[str], names: Iterable[str], model: ModelFolder) -> Matches:
    """Find `names` in `texts`. A name of one character is passed over, since it is a word far more often."""
    if isinstance(texts, str):
        raise TypeError("Expected a list of texts, not a single string: put it in a list.")
    texts = list(texts)
    lexicon = Lexicon(name for name in as_lexicon(names) if len(name) > 1)
    key = BREAK + "".join(fold(text) + BREAK for text in texts)
    if not (listed := lexicon.find(key)):
        raise InputError(f"None of the {len(lexicon):,} listed names is in the {len(texts):,} texts.")

    tagger, guessed, at = Tagger(model), [], len(BREAK)
    for text in texts:
        sure = (span for span in tagger(text) if span.confidence >= _SURE and span.label in PERSON_LABELS)
        guessed += [(at + span.start, at + span.end) for span in sure]
        at += len(text) + len(BREAK)
    features = Features.load(model.path)
    ids = features(code_points(key))
    chances = np.exp(read_all(model.network("first"), ids))
    guess_at = {at: span for span in guessed for at in range(*span)}

    def is_mention(start: int, end: int) -> bool:
        if (guess := guess_at.get(start)) and guess[1] >= end:
            return guess == (start, end)  # the listed 王文 only opens 王文德
        return not (is_short_word(ids, start, end) and chances[start:end, 0].min() > _RULED_OUT)  # 為人公正

    listed = [span for span in listed if is_mention(*span)]
    taken = {at for span in listed for at in range(*span)}
    others = [span for span in guessed if taken.isdisjoint(range(*span))]
    if not listed:
        raise InputError("The listed names are in the texts only as everyday words, or inside longer names.")
    return Matches(key, features, ids, sorted(listed + others), chances)
