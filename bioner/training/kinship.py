"""Train the kinship reader. The labels say who is tied and not where, so the network chooses the place itself."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from bioner.features import Vocabulary
from bioner.fold import fold
from bioner.labelled import Record
from bioner.model import ModelFolder
from bioner.relate.candidates import CANDIDATE_FACTS, PLACES, token_sizes
from bioner.relate.classifier import KIN_LABELS
from bioner.relate.pairs import FACT_VALUES, FACTS, HINTS
from bioner.training.fit import Batch, Schedule, export, fit
from bioner.training.kinship_lessons import Lesson, lessons
from bioner.training.start import tagger_vectors
from bioner.training.vectors import fill_table

_WIDTHS = (64, 24, 4, 8, 6, 4, 10, 8)  # of the embeddings of the tokens' columns
_FACT_WIDTH, _HIDDEN, _PAIR = 6, 128, 128
_DROPOUT = 0.28
_UNHINTED = 0.3  # the share of texts shown without the grammar's view, so that the network learns to read for itself


class KinshipNetwork(nn.Module):
    """One BiLSTM reads the tokens; another runs back over each name's candidates, so that they compete."""

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Embedding(*shape) for shape in zip(sizes, _WIDTHS, strict=True))
        self.reader = nn.LSTM(sum(_WIDTHS), _HIDDEN, 2, bidirectional=True, batch_first=True, dropout=_DROPOUT)
        self.places = nn.ModuleList(nn.Linear(2 * _HIDDEN, _PAIR) for _ in range(PLACES))
        self.facts = nn.Embedding(CANDIDATE_FACTS * FACT_VALUES, _FACT_WIDTH)
        self.pair = nn.Linear(4 * _PAIR + CANDIDATE_FACTS * _FACT_WIDTH, _PAIR)
        self.rivals = nn.LSTM(_PAIR, _PAIR // 2, bidirectional=True, batch_first=True)
        self.output = nn.Sequential(nn.Linear(2 * _PAIR, _PAIR), nn.ReLU(), nn.Linear(_PAIR, len(KIN_LABELS)))
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, tokens: Tensor, candidates: Tensor) -> Tensor:
        """Log-probabilities of the labels for each candidate, whose places count through all the rows of `tokens`."""
        columns = [embedding(tokens[:, :, column]) for column, embedding in enumerate(self.embeddings)]
        states = self.dropout(self.reader(self.dropout(torch.cat(columns, dim=-1)))[0]).flatten(0, 1)
        head, first, tail = (
            functional.embedding(candidates[:, :, column], place(states)) for column, place in enumerate(self.places)
        )
        facts = self.facts(candidates[:, :, PLACES:] + torch.arange(CANDIDATE_FACTS).to(tokens) * FACT_VALUES)
        pairs = self.pair(torch.cat([head, first, tail, head * tail, facts.flatten(2)], dim=-1)).relu()
        pairs = pairs * (candidates[:, :, -1:] > 0)
        scores = self.output(torch.cat([pairs, self.rivals(pairs)[0]], dim=-1))
        return functional.log_softmax(scores.float(), dim=-1)


def tie_loss(scores: Tensor, allowed: Tensor, evidence: Tensor) -> Tensor:
    """No candidate may have a label that is not `allowed`, and each tie needs one that has its label.

    A row of `evidence` is a tie's number, then a name, a candidate and a label that would state it.
    """
    wrong = -scores.masked_fill(~allowed, -1e4).logsumexp(dim=-1).sum()
    ties, *where = evidence.T
    chances = scores[tuple(where)].exp() + 1e-8
    squares, sums = (torch.zeros(len(ties)).to(chances).index_add(0, ties, each) for each in (chances**2, chances))
    missed = -(squares[sums > 0] / sums[sums > 0]).log().sum()
    return (wrong + missed) / 100


def _batch(taught: Sequence[Lesson], rng: np.random.Generator | None = None) -> Batch:
    """Lessons side by side; with `rng`, some lose characters and hints."""
    tokens = pad_sequence([torch.tensor(lesson.tokens) for lesson in taught], batch_first=True)
    candidates, evidence, names, ties = [], [], 0, 0
    for row, lesson in enumerate(taught):
        candidates.append(own := lesson.candidates.copy())
        own[:, :, :PLACES] += row * tokens.shape[1]
        evidence.append(lesson.evidence + np.array([ties, names, 0, 0]))
        names, ties = names + len(own), ties + len(set(lesson.evidence[:, 0].tolist()))
        if rng and rng.random() < _UNHINTED:
            tokens[row, :, -2:], own[:, :, PLACES + FACTS - HINTS : PLACES + FACTS] = 0, 0
    if rng:
        tokens[:, :, [0, 3]] *= torch.tensor(rng.random((*tokens.shape[:2], 2)) > (0.05, 0.4))
    rest = (candidates, [lesson.allowed for lesson in taught], evidence)
    return [tokens, *(torch.from_numpy(np.concatenate(arrays)) for arrays in rest)]


def _batches(taught: Sequence[Lesson], device: str, size: int, rng: np.random.Generator | None = None) -> list[Batch]:
    """Lessons of like length go together."""
    lengths = np.array([len(lesson.tokens) for lesson in taught])
    order = np.argsort(lengths * rng.uniform(0.9, 1.1, len(lengths)) if rng else lengths)
    starts = np.arange(0, len(order), size)
    groups = (order[at : at + size] for at in (rng.permutation(starts) if rng else starts))
    return [[tensor.to(device) for tensor in _batch([taught[n] for n in group], rng)] for group in groups]


@torch.no_grad()
def _f1(network: nn.Module, batches: Sequence[Batch]) -> float:
    right = wrong = true = 0
    for tokens, candidates, allowed, evidence in batches:
        guessed = network(tokens, candidates).exp() > 0.5
        ties, *where = evidence.T
        right, true = right + len(ties[guessed[tuple(where)]].unique()), true + len(ties.unique())
        wrong += int((guessed & ~allowed).sum())
    return 2 * right / max(1, right + wrong + true)


def fit_kinship(records: Sequence[Record], dev: Sequence[Record], out: Path, schedule: Schedule) -> None:
    """Train on labelled biographies, and save into `out`."""
    counts = Counter(fold("".join(record["text"] for record in records)))
    vocabulary = Vocabulary("".join(sorted(character for character, count in counts.items() if count > 9)))
    taught, checks = (list(lessons(each, vocabulary)) for each in (records, dev))
    torch.manual_seed(schedule.seed)
    network = KinshipNetwork(token_sizes(vocabulary))
    vectors = tagger_vectors()
    for column in (0, 3):
        table = network.get_parameter(f"embeddings.{column}.weight").detach().numpy()
        fill_table(table[1:], vocabulary.characters, vectors)
    held_out = _batches(checks, schedule.device, 8)
    fit(
        network,
        lambda rng: _batches(taught, schedule.device, schedule.batch_size, rng),
        lambda tokens, candidates, *targets: tie_loss(network(tokens, candidates), *targets),
        schedule,
        lambda: _f1(network, held_out),
    )
    ModelFolder.create(out, "kinship", characters=vocabulary.characters)
    export(network, [len(_WIDTHS), PLACES + CANDIDATE_FACTS], out / "kinship.onnx")
