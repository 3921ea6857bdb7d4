"""Train the context classifier from raw texts and a list of names."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioner.context import ContextFilter, views
from bioner.features import WORD_LENGTHS, Features, code_points
from bioner.lexicon import bundled
from bioner.model import Ints, ModelFolder, read_arrays
from bioner.training.fit import Batch, Schedule, export, fit, shuffled
from bioner.training.matching import Matches, match_names
from bioner.training.networks import WIDTHS
from bioner.training.samples import StrPath
from bioner.training.start import open_tagger
from bioner.training.tagger import WEIGHTS

CONTEXT = Schedule(epochs=4, batch_size=64)
_COLUMNS = (0, *range(2, len(WIDTHS)))  # all but the character pairs, which would only memorise
_OWN = slice(len(WIDTHS), 2 * len(WIDTHS))  # the candidate's columns in a view
_PAUSE = re.compile("[，。、；\n]")
_DISGUISED_NAMES, _DISGUISED_WORDS = 0.25, 0.6  # the shares shown as something that can be either
_FEWEST_NAMES = 1000  # in an epoch: few names are shown many times, beside other negatives each time


class ContextClassifier(nn.Module):
    """One BiLSTM each over the left context, the candidate and the right context."""

    def __init__(self, features: Features, hidden: int = 48) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Embedding(features.sizes[column], WIDTHS[column]) for column in _COLUMNS)
        width = sum(WIDTHS[column] for column in _COLUMNS)
        self.readers = nn.ModuleList(nn.LSTM(width, hidden, bidirectional=True, batch_first=True) for _ in range(3))
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Sequential(nn.Linear(6 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, 2))

    def forward(self, ids: Tensor) -> Tensor:
        """Log-probabilities of no name and of a name, for rows made by `views`."""
        ends = []
        for part, reader in enumerate(self.readers):
            columns = (ids[:, :, part * len(WIDTHS) + column] for column in _COLUMNS)
            inputs = torch.cat([embed(column) for embed, column in zip(self.embeddings, columns, strict=True)], dim=-1)
            _, (last, _) = reader(self.dropout(inputs))
            ends += [last[0], last[1]]
        return functional.log_softmax(self.output(self.dropout(torch.cat(ends, dim=-1))), dim=-1)


def train_context(
    texts: Iterable[str], names: Iterable[str], out: StrPath, *, schedule: Schedule | None = None
) -> ContextFilter:
    """Learn where names stand in `texts`; write the classifier to the folder `out`, and load it as a filter.

    The positives are the matches of `names` and the names that the bundled tagger is sure of. The negatives are other
    spans, but none that the tagger thinks might be a name.
    """
    schedule = (schedule or CONTEXT).or_rate(5e-3)
    model = open_tagger(None)
    matches = match_names(texts, names, model)
    folder = ModelFolder.reserve(out, "context")
    examples = _Examples(matches)

    torch.manual_seed(schedule.seed)
    network = ContextClassifier(matches.features)
    weights = read_arrays(model.path / WEIGHTS)
    tables = {f"{n}.weight": torch.from_numpy(weights[f"embeddings.{c}.weight"]) for n, c in enumerate(_COLUMNS)}
    network.embeddings.load_state_dict(tables)

    def batches(rng: np.random.Generator) -> list[Batch]:
        return shuffled(examples.draw(rng), schedule, rng)

    fit(network, batches, lambda ids, is_name: functional.nll_loss(network(ids), is_name), schedule)
    ModelFolder.create(folder, "context")
    matches.features.save(folder)
    export(network, 3 * len(WIDTHS), folder / "context.onnx")
    return ContextFilter.load(folder)


class _Examples:
    """The names of some texts, and the spans that a recogniser might take for names but are none."""

    def __init__(self, matches: Matches) -> None:
        self._ids, self._names = matches.ids, np.array(matches.names)
        outside = np.concatenate([[0], np.cumsum(matches.ruled_out)])

        def clear(spans: Ints) -> Ints:
            spans = spans[spans[:, 1] < len(outside)]
            return spans.compress(outside[spans[:, 1]] - outside[spans[:, 0]] == spans[:, 1] - spans[:, 0], axis=0)

        def of_length(starts: Ints, length: int) -> Ints:
            return np.column_stack([starts, starts + length])

        starts = (np.flatnonzero(self._ids[:, 2 + 2 * which]) for which in range(len(WORD_LENGTHS)))
        words = clear(np.concatenate(list(map(of_length, starts, WORD_LENGTHS))))
        closing = words[np.isin(words[:, 1], [found.start() for found in _PAUSE.finditer(matches.key)])]
        surnames = [ord(name) for name in bundled("surnames.tsv") if len(name) == 1]
        at_surname = np.flatnonzero(np.isin(code_points(matches.key), surnames))
        self._words = [words, closing, closing]  # most names close a clause, so the words that do are shown more
        self._others = [
            clear(np.concatenate([of_length(at_surname, length) for length in (2, 3)])),
            np.concatenate([self._names + shift for shift in ((-1, 0), (0, 1), (1, 1), (-1, -1))]),  # near misses
        ]
        self._disguises = _disguises(matches)

    def draw(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The views of one epoch, and which of them are names."""
        names = np.resize(self._names, (max(len(self._names), _FEWEST_NAMES), 2))
        words, others = (
            [rng.choice(kind, len(names)) for kind in kinds if len(kind)] for kinds in (self._words, self._others)
        )
        ids = views(self._ids, np.concatenate([names, *words, *others]))
        lengths = np.diff(np.concatenate([names, *words])).ravel()
        shares = np.where(np.arange(len(lengths)) < len(names), _DISGUISED_NAMES, _DISGUISED_WORDS)
        rows = np.flatnonzero((rng.random(len(lengths)) < shares) & (lengths > 1))
        ids[rows, :, _OWN] = rng.choice(self._disguises, len(rows))
        return ids, (np.arange(len(ids)) < len(names)).astype(np.int64)


def _disguises(matches: Matches) -> Ints:
    """The candidate's part of the views of words that are also names (秋菊), which only a context can settle."""
    words = [word for word, (kind,) in bundled("written_names.tsv").items() if kind == "everyday"]
    ends = np.cumsum([len(word) + 1 for word in words]) - 1
    ids = matches.features(code_points("".join(word + "\n" for word in words)))
    return views(ids, np.column_stack([ends - list(map(len, words)), ends]))[:, :, _OWN]
