"""The kinship reader: a BiLSTM over the whole skeleton, which decides whose relative each name is."""

from __future__ import annotations

from os import PathLike

import numpy as np

from bioner.features import Vocabulary
from bioner.lexicon import Lexicons
from bioner.model import BUNDLED, Floats, ModelFolder
from bioner.relate.candidates import passages
from bioner.relate.grammar import find_links
from bioner.relate.pairs import NEUTRAL, Pair
from bioner.relate.rules import TRUST
from bioner.relate.skeleton import Skeleton
from bioner.relations import RELATIONS
from bioner.types import Biography, Tie

_LEAST = 0.2  # the chance under which a tie is not even proposed
_TEMPER = 0.6  # what the log-odds are multiplied by, since on new text the network is too sure

Claim = tuple[int, str, int]  # the second person is the first's neutral relation


class KinshipReader:
    """A relater. It is shown the grammar's ties: it keeps, scores or rejects each, and adds its own."""

    def __init__(self, model: ModelFolder, *, lexicons: Lexicons | None = None) -> None:
        self._lexicons = lexicons or Lexicons()
        self._vocabulary = Vocabulary(model.manifest["characters"])
        self._network = model.network("kinship")

    @classmethod
    def load(cls, folder: str | PathLike[str] | None = None, *, lexicons: Lexicons | None = None) -> KinshipReader:
        """The bundled reader, or the one in `folder`."""
        return cls(ModelFolder.open(folder or BUNDLED / "kinship", "kinship"), lexicons=lexicons)

    def __call__(self, biography: Biography) -> list[Tie]:
        """The ties between the people of `biography`."""
        skeleton = Skeleton(biography, self._lexicons)
        if not skeleton.terms:
            return []
        links, who = find_links(skeleton), skeleton.who
        best: dict[Claim, tuple[float, Pair, str]] = {}
        for passage in passages(skeleton, links, self._vocabulary):
            chances = _tempered(np.exp(self._network(passage.tokens[None], passage.candidates)[:, :, 1:]))
            for row, column, label in np.argwhere(chances >= _LEAST).tolist():
                if column < len(passage.rows[row]):
                    pair, chance = passage.rows[row][column], float(chances[row, column, label])
                    claim = _claim(who[pair.head], NEUTRAL[label], who[pair.tail])
                    if claim not in best or chance > best[claim][0]:
                        best[claim] = chance, pair, NEUTRAL[label]
        stated = {_claim(link.person, link.kin.neutral, link.relative): link for link in reversed(links)}
        ties = [
            skeleton.tie(stated[claim], "grammar", chance)
            if claim in stated
            else skeleton.tie(skeleton.link(pair.head, pair.tail, relation), "reader", chance)
            for claim, (chance, pair, relation) in best.items()
        ]
        # The grammar cannot have been overruled about a subject whom the text never names.
        named = set(who.values())
        return ties + [
            skeleton.tie(link, "grammar", TRUST[link.rule])
            for link in links
            if not named >= {link.person, link.relative}
        ]


def _tempered(chances: Floats) -> Floats:
    pro, contra = chances**_TEMPER, (1 - chances).clip(0) ** _TEMPER
    tempered: Floats = pro / (pro + contra)
    return tempered


def _claim(person: int, relation: str, relative: int) -> Claim:
    return (person, relation, relative) if person < relative else (relative, RELATIONS[relation].inverse, person)
