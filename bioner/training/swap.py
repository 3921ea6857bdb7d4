"""Swap names for others, so that a tagger learns where names stand instead of which names it has seen."""

from __future__ import annotations

import random
from collections import defaultdict
from itertools import accumulate

import numpy as np

from bioner.features import code_points
from bioner.fold import fold
from bioner.lexicon import bundled
from bioner.recognize.tags import constraints, decode, span_tags
from bioner.training.stream import Stream

# For each shape of name, the recipes of its stand-ins with their weights. A recipe's parts are word lists or text.
_RECIPES = {
    "full": {
        "surname character character": 34,  # 林文德
        "surname character": 16,  # 江濬
        "surname everyday": 9,  # 邱秋菊
        "surname classical": 8,
        "surname rare": 2,
        "surname character rare": 2,
        "japanese japanese_male": 9,  # 兒玉源太郎
        "japanese japanese_female": 2,
        "manchu": 4,  # 慶桂
        "foreign": 4,
        "foreign · foreign": 5,  # 約翰·陶德
        "indigenous · indigenous": 2,  # 莫那·魯道
        "surname indigenous": 1,
    },
    "given": {"character character": 6, "everyday": 2, "manchu": 1},
    "single": {"character": 6, "rare": 1},
    "wife": {"surname 氏": 1},
}
_STAND_INS = 60_000


class NameSwapper:
    """Makes copies of a PER-tagged stream in which a `share` of the names are others of the same shape."""

    def __init__(self, stream: Stream, share: float, seed: int = 0) -> None:
        self._share = share
        key = stream.codes.tobytes().decode("utf-32-le")
        scores = np.log(stream.targets.astype(np.float32) + 1e-4)
        scores[~stream.targets.any(axis=1), 0] = 0
        spans = [span for span in decode(scores, constraints(["PER"]), ["PER"]) if span.confidence > 0.9]
        shaped = [(s.start, s.end, shape) for s in spans if (shape := _shape(key[s.start : s.end])) is not None]
        self._starts, self._ends, self._shapes = np.array(shaped, np.int64).reshape(-1, 3).T

        names = _stand_ins(random.Random(seed))
        tags = np.eye(stream.targets.shape[1], dtype=np.float16)[[t for name in names for t in span_tags(len(name))]]
        self._length = len(stream)
        self._source = Stream.join([stream, Stream(code_points("".join(names)), tags)])
        self._edges = np.cumsum([len(stream), *map(len, names)])

    def __call__(self, rng: np.random.Generator) -> Stream:
        """A fresh copy."""
        chosen = np.flatnonzero(rng.random(len(self._starts)) < self._share)
        stand_ins = self._shapes[chosen] * _STAND_INS + rng.integers(_STAND_INS, size=len(chosen))
        # The copy is a run of slices of the source: text, stand-in, text, ...
        starts, ends = np.zeros((2, 2 * len(chosen) + 1), np.int64)
        starts[1::2], ends[1::2] = self._edges[stand_ins], self._edges[stand_ins + 1]
        starts[2::2], ends[:-1:2], ends[-1] = self._ends[chosen], self._starts[chosen], self._length
        lengths = ends - starts
        positions = np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
        return Stream(self._source.codes[positions], self._source.targets.take(positions, axis=0))


def _shape(name: str) -> int | None:
    frequency = int(bundled("surnames.tsv").get(name[0], ("0",))[0])
    if len(name) == 1:
        shape = None if frequency > 500 else "single"  # 林 may be a bare surname
    elif name.endswith("氏"):
        shape = "wife"
    elif name[-1] in "帝宗祖王公后" or name.isascii():  # 太宗 and its like have contexts of their own
        shape = None
    else:
        shape = "full" if len(name) > 2 or frequency > 500 else "given"
    return None if shape is None else list(_RECIPES).index(shape)


def _stand_ins(rng: random.Random) -> list[str]:
    weighted: dict[str, dict[str, float]] = defaultdict(dict)
    for word, kind in bundled("given_names.tsv").rows + bundled("written_names.tsv").rows:
        weighted[kind][word] = 1
    # Roots flatten the counts, so that rare surnames and characters get their turn.
    weighted["surname"] = {word: int(count) ** 0.45 for word, count in bundled("surnames.tsv").rows}
    weighted["japanese"] = {word: (int(count) + 300) ** 0.7 for word, count in bundled("japanese_surnames.tsv").rows}
    weighted["character"] = {c: (int(m) + int(f)) ** 0.45 for c, m, f in bundled("given_characters.tsv").rows}
    weighted["rare"] = dict.fromkeys(map(chr, range(0x3400, 0x9FA6)), 1)
    lists = {part: (list(words), list(accumulate(words.values()))) for part, words in weighted.items()}

    def draw(part: str) -> str:
        return rng.choices(lists[part][0], cum_weights=lists[part][1])[0] if part in lists else part

    return [
        fold("".join(map(draw, recipe.split())))
        for recipes in _RECIPES.values()
        for recipe in rng.choices(list(recipes), list(recipes.values()), k=_STAND_INS)
    ]
