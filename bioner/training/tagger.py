"""Train a tagger on a stream."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bioner.features import Features
from bioner.model import Floats, Ints, ModelFolder
from bioner.recognize import Tagger
from bioner.recognize.tags import constraints, decode
from bioner.recognize.windows import read_all
from bioner.training.fit import Batch, Schedule, as_network, export, fit, shuffled
from bioner.training.networks import RecurrentTagger
from bioner.training.stream import Stream

WEIGHTS = "weights.npz"
WINDOW = 64  # characters in a training row of the recurrent tagger
_STEPS = 25  # the fewest in an epoch: little text is read in smaller batches

# Gives the text of one epoch, which may differ from the last one's.
Source = Callable[[np.random.Generator], Stream]
# Of log-probabilities and their targets.
Loss = Callable[[Tensor, Tensor], Tensor]


def crops(
    source: Source, encode: Callable[[Ints], Ints], width: int, schedule: Schedule
) -> Callable[[np.random.Generator], list[Batch]]:
    """Batches of (ids, targets): the stream cut into windows, at other places in each epoch."""

    def batches(rng: np.random.Generator) -> list[Batch]:
        stream = source(rng)
        shift, rows = int(rng.integers(width)), -(-len(stream) // width)
        arrays: tuple[NDArray[Any], ...] = (stream.ids(encode), stream.targets)
        return shuffled([np.resize(np.roll(a, shift, 0), (rows, width, *a.shape[1:])) for a in arrays], schedule, rng)

    return batches


def tag_loss(scores: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy against hard or soft targets; a character whose tag is unknown adds nothing."""
    return -(scores * targets).sum(dim=-1).mean()


def focal_loss(scores: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy that counts a tag the less, the surer the network already is of it (Lin et al. 2017)."""
    return tag_loss(scores, targets * (1 - scores.exp()) ** 2)


def weighted_loss(stream: Stream) -> Loss:
    """Cross-entropy that counts a tag the more, the rarer it is in `stream`: by the root, and at most tenfold."""
    counts = torch.from_numpy(stream.targets.sum(axis=0, dtype=np.float32)) + 1
    weights = (counts.max() / counts).sqrt().clamp(max=10)
    return lambda scores, targets: tag_loss(scores, targets * weights.to(targets.device))


def right_and_guessed(
    scores: Floats, truth: Stream, labels: Sequence[str], transitions: Floats | None = None
) -> tuple[set[tuple[int, int, str]], set[tuple[int, int, str]]]:
    """The true spans and those that `scores` give, leaving out guesses that touch an unknown tag."""
    known = truth.targets.max(axis=1) > 0
    targets = np.log(truth.targets.astype(np.float32) + 1e-6)
    targets[~known, 0] = 0
    well_formed = constraints(labels)
    right, guessed = (
        {(s.start, s.end, s.label) for s in decode(table, steps, labels) if known[s.start : s.end].all()}
        for table, steps in ((targets, well_formed), (scores, well_formed if transitions is None else transitions))
    )
    return right, guessed


def span_f1(scores: Floats, truth: Stream, labels: Sequence[str] = ("PER",)) -> float:
    """F1 on exact spans."""
    right, guessed = right_and_guessed(scores, truth, labels)
    return 2 * len(right & guessed) / max(1, len(right) + len(guessed))


def dev_scorer(
    network: nn.Module, encode: Callable[[Ints], Ints], dev: Stream, labels: Sequence[str] = ("PER",), width: int = 128
) -> Callable[[], float]:
    """Scores `network` on `dev` as it is when called."""
    ids = dev.ids(encode)
    return lambda: span_f1(read_all(as_network(network), ids, width=width), dev, labels)


def fit_recurrent(
    network: RecurrentTagger,
    features: Features,
    source: Source,
    schedule: Schedule,
    dev_score: Callable[[], float] | None = None,
    single_loss: Loss = tag_loss,
) -> None:
    """Train a recurrent tagger. The loss on single tags keeps its scores usable as probabilities."""

    def loss(ids: Tensor, targets: Tensor) -> Tensor:
        scores = network(ids)
        if not network.choices.crf:
            return single_loss(scores, targets)
        allowed = targets >= 0.05 * targets.amax(dim=-1, keepdim=True)
        path_loss: Tensor = network.crf(scores, allowed)
        return single_loss(scores, targets) + 0.1 * path_loss

    fit(network, crops(source, features, WINDOW, schedule), loss, schedule, dev_score)


def fit_stream(
    network: RecurrentTagger,
    features: Features,
    stream: Stream,
    schedule: Schedule,
    dev_score: Callable[[], float] | None = None,
    single_loss: Loss = tag_loss,
) -> None:
    """Train on the same text in each epoch, however little it is."""
    batch_size = min(schedule.batch_size, max(2, len(stream) // WINDOW // _STEPS))
    fit_recurrent(network, features, lambda _: stream, replace(schedule, batch_size=batch_size), dev_score, single_loss)


def save_recurrent(network: RecurrentTagger, features: Features, labels: Sequence[str], folder: Path) -> None:
    """Write a model folder, with the weights that further training starts from."""
    transitions = network.crf.transitions.round(decimals=3).tolist()
    ModelFolder.create(folder, "tagger", labels=list(labels), encoder=str(network.choices), transitions=transitions)
    features.save(folder)
    export(network, len(features.sizes), folder / "first.onnx")
    weights = {name: tensor.to("cpu", torch.float16).numpy() for name, tensor in network.state_dict().items()}
    np.savez_compressed(folder / WEIGHTS, allow_pickle=False, **weights)


def save_tagger(network: RecurrentTagger, features: Features, labels: Sequence[str], folder: Path) -> Tagger:
    """Write a tagger that reads once, and load it."""
    save_recurrent(network, features, labels, folder)
    (folder / "second.onnx").unlink(missing_ok=True)  # the second reader of a model that was here before
    return Tagger.load(folder)
