"""The CNN relation classifier (Nguyen and Grishman 2015), alone or as the judge of the grammar's ties."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import NamedTuple

import numpy as np

from bioner.errors import InputError
from bioner.features import Vocabulary
from bioner.lexicon import Lexicons
from bioner.model import BUNDLED, Floats, ModelFolder
from bioner.relate.grammar import find_links
from bioner.relate.pairs import NEUTRAL, Pair, PairEncoder, kin_pairs, relation_to
from bioner.relate.rules import TRUST
from bioner.relate.skeleton import Link, Skeleton
from bioner.relations import RELATIONS
from bioner.types import Biography, Mention, Person, Tie

NONE = "none"
REVERSE = "~"  # before a label of the user's: the earlier name is the later one's
KIN_LABELS = (NONE, *NEUTRAL)
_LEAST = 0.2  # the chance under which a tie is not even proposed
_GRAMMAR_SAY = 0.3  # the grammar's own share in the confidence of its ties


class Verdict(NamedTuple):
    """The second person is the first's `label`, or with `reverse` the first is the second's."""

    label: str
    confidence: float
    reverse: bool = False


class RelationClassifier:
    """A relater, and with `classify` a classifier of single pairs.

    With `grammar=True` it is shown the grammar's ties: it keeps, scores or rejects each, and adds its own.
    """

    def __init__(self, model: ModelFolder, *, grammar: bool = False, lexicons: Lexicons | None = None) -> None:
        self.labels: list[str] = model.manifest["labels"]
        self._grammar, self._lexicons = grammar, lexicons or Lexicons()
        self._encode = PairEncoder(Vocabulary(model.manifest["characters"]), model.manifest["reach"])
        self._network = model.network("relations")

    @classmethod
    def load(
        cls, folder: str | PathLike[str] | None = None, *, grammar: bool = False, lexicons: Lexicons | None = None
    ) -> RelationClassifier:
        """The bundled classifier, or the one in `folder`."""
        return cls(ModelFolder.open(folder or BUNDLED / "relations", "relations"), grammar=grammar, lexicons=lexicons)

    def classify(self, text: str, first: tuple[int, int], second: tuple[int, int]) -> Verdict:
        """The relation between the people at two (start, end) spans of `text`; "none" if there is none."""
        (start, end), (later_start, later_end) = spans = sorted([first, second])
        if not 0 <= start < end <= later_start < later_end <= len(text):
            raise InputError(f"{first} and {second} must be separate spans of the text of {len(text)} characters.")
        chances = self.chances(Skeleton(marked(text, spans), self._lexicons), [Pair(start, later_start)])[0]
        label, reverse = self.labels[chances.argmax()], second < first
        if label.startswith(REVERSE):
            label, reverse = label[1:], not reverse
        if reverse and tuple(self.labels) == KIN_LABELS and label != NONE:
            label, reverse = RELATIONS[label].inverse, False
        return Verdict(label, float(chances.max()), reverse and label != NONE)

    def chances(self, skeleton: Skeleton, pairs: Sequence[Pair], links: Sequence[Link] | None = None) -> Floats:
        """For each pair, the chance of each label."""
        return np.concatenate([np.exp(self._network(ids)) for ids in self._encode(skeleton, pairs, links)])

    def __call__(self, biography: Biography) -> list[Tie]:
        """The ties between the people of `biography`."""
        if tuple(self.labels) != KIN_LABELS:
            raise InputError(
                "This relation model has labels of its own, so it cannot give kinship. "
                "Use its `classify`, or train one on biographies labelled with `people` and `kin`."
            )
        skeleton = Skeleton(biography, self._lexicons)
        links = find_links(skeleton) if self._grammar else None
        if not skeleton.terms or not (pairs := kin_pairs(skeleton, links or ())):
            return []
        chances = self.chances(skeleton, pairs, links)
        best = chances[:, 1:].argmax(axis=1) + 1
        stated: dict[tuple[int, str, int], tuple[Link, float]] = {}
        ties = []
        for row, (head, tail, link) in enumerate(pairs):  # those of the grammar come first
            person, other, label = skeleton.who[head], skeleton.who[tail], int(best[row])
            if link:
                relation = relation_to(person, link)
                chance = float(chances[row, KIN_LABELS.index(relation)])
                ties.append(skeleton.tie(link, "grammar", chance + _GRAMMAR_SAY * (TRUST[link.rule] - chance)))
                stated[person, relation, other] = stated[other, RELATIONS[relation].inverse, person] = (link, chance)
            if (chance := float(chances[row, label])) < _LEAST:
                continue
            if not (known := stated.get((person, KIN_LABELS[label], other))):
                ties.append(skeleton.tie(skeleton.link(head, tail, KIN_LABELS[label]), "cnn", chance))
            elif chance > known[1] and not link:
                ties.append(skeleton.tie(known[0], "grammar", chance))
        return ties


def marked(text: str, spans: Sequence[tuple[int, int]]) -> Biography:
    """A text in which each span is a person."""
    return Biography(text, tuple(Person(text[a:b], (Mention(a, b, text[a:b]),)) for a, b in spans))
