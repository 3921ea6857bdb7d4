"""Train the CNN relation classifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioner.errors import InputError
from bioner.features import Vocabulary
from bioner.fold import fold
from bioner.labelled import Record, read_records
from bioner.model import Floats, Ints, ModelFolder
from bioner.relate.classifier import KIN_LABELS, NONE, RelationClassifier
from bioner.relate.pairs import FACT_VALUES, FACTS, HINTS, PairEncoder, column_sizes
from bioner.training.fit import Batch, Schedule, as_network, export, fit, shuffled
from bioner.training.relation_pairs import Example, examples
from bioner.training.samples import Paths, as_paths
from bioner.training.start import tagger_vectors
from bioner.training.vectors import fill_table, read_vectors

_WIDTHS = (32, 16, 8, 12, 12, 8)  # of the embeddings of the columns of `PairEncoder`
_FILTERS = {2: 64, 3: 64, 4: 48, 6: 32}  # how many of each width
_UNHINTED = 0.2  # the share of pairs shown without the grammar's hints, so that the network can do without
_KIN_REACH, _ANY_REACH = 5, 16  # kinship is told right beside the names and terms; other relations may not be


class RelationNetwork(nn.Module):
    """Embeddings of characters and of the distances to both names, filters of several widths, max pooling, softmax."""

    def __init__(self, sizes: Sequence[int], labels: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Embedding(*shape) for shape in zip(sizes, _WIDTHS, strict=True))
        self.filters = nn.ModuleList(nn.Conv2d(sum(_WIDTHS[:-1]), n, (1, width)) for width, n in _FILTERS.items())
        self.hidden = nn.Linear(sum(_FILTERS.values()) + FACTS * _WIDTHS[-1], 192)
        self.output = nn.Linear(192, labels)
        self.dropout = nn.Dropout(0.25)

    def forward(self, ids: Tensor) -> Tensor:
        """Log-probabilities of the labels, for each pair."""
        *columns, facts = self.embeddings
        if self.training:  # so that it leans on no single rare character
            ids = torch.cat([ids[..., :1] * (torch.rand(*ids.shape[:2], 1, device=ids.device) > 0.1), ids[..., 1:]], -1)
        tokens = torch.cat([embedding(ids[:, :, column]) for column, embedding in enumerate(columns)], dim=-1)
        image = tokens[:, None].permute(0, 3, 1, 2)  # two-dimensional convolutions have the fast kernels
        pooled = [each(image).flatten(2).max(dim=2).values.relu() for each in self.filters]
        summary = torch.cat([*pooled, facts(ids[:, :FACTS, -1]).flatten(1)], dim=-1)
        hidden = self.dropout(functional.relu(self.hidden(self.dropout(summary))))
        return functional.log_softmax(self.output(hidden).float(), dim=-1)


def train_relations(
    data: Paths,
    out: str | PathLike[str],
    *,
    dev: Paths = (),
    schedule: Schedule | None = None,
    embeddings: str | PathLike[str] | None = None,
) -> RelationClassifier:
    """Train on JSON Lines files, and save into `out`.

    Biographies (`people`, `kin`) give a model that can replace the bundled one; spans (`entities`, `relations`) give
    one with their own labels. Characters start from `embeddings`, a word2vec or GloVe file, or the bundled tagger's.
    """
    records, dev_records = ([r for path in as_paths(paths) for r in read_records(path)] for paths in (data, dev))
    vectors = {fold(word): vector for word, vector in read_vectors(embeddings).items()} if embeddings else None
    fit_relations(records, dev_records, ModelFolder.reserve(out, "relations"), schedule or Schedule(), vectors)
    return RelationClassifier.load(out)


def fit_relations(
    records: Sequence[Record],
    dev: Sequence[Record],
    out: Path,
    schedule: Schedule,
    vectors: Mapping[str, Floats] | None = None,
) -> None:
    """The same, from records."""
    if len({"people" in record for record in [*records, *dev]}) > 1:
        raise InputError("Train on biographies or on spans with relations, not on both: their labels differ.")
    taught = list(examples(records))
    if not (found := {label for example in taught for label in example.labels} - {NONE}):
        raise InputError('The training data has no relation. Label "kin", or "entities" and "relations".')
    is_kin = "people" in records[0]
    labels = KIN_LABELS if is_kin else (NONE, *sorted(found))
    counts = Counter(character for example in taught for character in example.skeleton.text)
    characters = "".join(sorted(character for character, count in counts.items() if count > 2))
    encode = PairEncoder(Vocabulary(characters), _KIN_REACH if is_kin else _ANY_REACH)
    ids, targets, weights = _arrays(taught, encode, labels)

    torch.manual_seed(schedule.seed)
    network = RelationNetwork(column_sizes(encode.vocabulary), len(labels))
    table = network.get_parameter("embeddings.0.weight").detach().numpy()
    fill_table(table[1:], characters, vectors or tagger_vectors())

    def batches(rng: np.random.Generator) -> list[Batch]:
        shown, hints = ids.copy(), slice(FACTS - HINTS, FACTS)
        shown[rng.random(len(ids)) < _UNHINTED, hints, -1] = np.arange(FACTS)[hints] * FACT_VALUES
        return shuffled([shown, targets, weights], schedule, rng)

    def loss(ids: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        return (functional.nll_loss(network(ids.int()), targets, reduction="none") * weights).mean()

    held_out = list(examples(dev))
    checks = _arrays(held_out, encode, labels) if held_out else None
    fit(network, batches, loss, schedule, (lambda: _f1(network, *checks)) if checks else None)
    ModelFolder.create(out, "relations", labels=list(labels), reach=encode.reach, characters=characters)
    export(network, len(_WIDTHS), out / "relations.onnx", length=ids.shape[1])


def _arrays(taught: Sequence[Example], encode: PairEncoder, labels: Sequence[str]) -> tuple[Ints, Ints, Floats]:
    numbers = {label: number for number, label in enumerate(labels)}
    ids = np.concatenate(
        [ids.astype(np.int16) for each in taught for ids in encode(each.skeleton, each.pairs, each.links)]
    )
    targets = np.array([numbers.get(label, 0) for each in taught for label in each.labels], np.int64)
    weights = np.array([weight for each in taught for weight in each.weights], np.float32)
    return ids[weights > 0], targets[weights > 0], weights[weights > 0]


def _f1(network: nn.Module, ids: Ints, targets: Ints, weights: Floats) -> float:
    run = as_network(network)
    guesses = np.concatenate([run(ids[at : at + 256]).argmax(axis=1) for at in range(0, len(ids), 256)])
    right, true, guessed = (
        weights[rows].sum() for rows in ((guesses == targets) & (targets > 0), targets > 0, guesses > 0)
    )
    return float(2 * right / max(1, true + guessed))
