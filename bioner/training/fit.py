"""The one training loop, and the export of what it trained."""

from __future__ import annotations

import hashlib
import logging
import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from bioner.errors import InputError
from bioner.model import Floats, Ints, Network

logger = logging.getLogger(__name__)

Batch = Sequence[Tensor]

_RATE = 2e-3


def _best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and where to train."""

    epochs: int = 8
    batch_size: int = 32
    learning_rate: float | None = None  # at its peak; by default, what suits the model and its start
    patience: int = 3  # epochs without a better dev score before stopping
    seed: int = 0
    device: str = field(default_factory=_best_device)
    bfloat16: bool = False  # about twice as fast for a transformer, where the processor has it
    checkpoint: Path | None = None  # written after each epoch; training resumes from it

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "learning_rate"):
            if getattr(self, name) is not None and not getattr(self, name) > 0:
                raise InputError(f"{name} must be above 0, not {getattr(self, name)}.")
        if min(self.patience, self.seed) < 0:
            raise InputError("patience and seed must not be negative.")
        try:
            torch.zeros(1, device=self.device)
        except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each for some missing device
            raise InputError(f"torch cannot use the device {self.device!r} here. Choose cpu.") from error

    def or_rate(self, learning_rate: float) -> Schedule:
        """The schedule with this rate, unless it has one."""
        return replace(self, learning_rate=self.learning_rate or learning_rate)


def fit(
    network: nn.Module,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    loss: Callable[..., Tensor],
    schedule: Schedule,
    dev_score: Callable[[], float] | None = None,
) -> None:
    """Train `network` in place on each epoch's `batches`, ending with the weights of the best `dev_score`."""
    network.to(schedule.device)
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    scores: list[float] = []
    best = network.state_dict()
    if schedule.checkpoint:
        run = _run_id(network, batches(np.random.default_rng(schedule.seed)), schedule)
        Path(schedule.checkpoint).parent.mkdir(parents=True, exist_ok=True)
        if Path(schedule.checkpoint).exists():
            weights, moments, scores, best = _resume(Path(schedule.checkpoint), run, schedule.device)
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)
    console = Console(stderr=True)
    while (epoch := len(scores)) < schedule.epochs and not _stalled(scores, schedule.patience):
        torch.manual_seed(schedule.seed * 1000 + epoch)
        network.train()
        steps = batches(np.random.default_rng([schedule.seed, epoch]))
        title = f"Epoch {epoch + 1} of {schedule.epochs}"
        for step, batch in enumerate(track(steps, title, console=console, disable=not console.is_terminal)):
            done = (epoch + (step + 0.5) / len(steps)) / schedule.epochs
            optimizer.param_groups[0]["lr"] = (schedule.learning_rate or _RATE) * min(done / 0.05, (1 - done) / 0.95)
            with torch.autocast(torch.device(schedule.device).type, torch.bfloat16, enabled=schedule.bfloat16):
                value = loss(*batch)
            optimizer.zero_grad()
            value.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
        network.eval()
        scores.append(float(dev_score()) if dev_score else epoch)
        logger.info("%s%s", title, f": dev score {scores[-1]:.4f}" if dev_score else "")
        if scores[-1] == max(scores):
            best = deepcopy(network.state_dict())
        if schedule.checkpoint:
            unfinished = Path(f"{schedule.checkpoint}.part")
            torch.save((run, network.state_dict(), optimizer.state_dict(), scores, best), unfinished)
            unfinished.replace(schedule.checkpoint)
    network.load_state_dict(best)
    network.eval()


def _stalled(scores: list[float], patience: int) -> bool:
    """Whether `patience` epochs have passed since the best. A network that finds nothing yet has not begun."""
    return max(scores, default=0) != 0 and len(scores) - 1 - scores.index(max(scores)) >= max(patience, 1)


def _run_id(network: nn.Module, batches: Sequence[Batch], schedule: Schedule) -> str:
    """Tells apart the runs that differ in data, starting weights or rate, so that none resumes from another."""
    digest = hashlib.sha256(f"checkpoint 1, {schedule.learning_rate}".encode())
    for tensor in (*network.state_dict().values(), *(tensor for batch in batches for tensor in batch)):
        digest.update(tensor.float().cpu().numpy().tobytes())
    return digest.hexdigest()


def _resume(checkpoint: Path, run: str, device: str) -> list[Any]:
    advice = "Delete it, or name another checkpoint file."
    try:
        found, *state = torch.load(checkpoint, device, weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, ValueError, TypeError, LookupError) as error:
        raise InputError(f"{checkpoint} is not a checkpoint, or is damaged. {advice}") from error
    if found != run:
        raise InputError(f"{checkpoint} is from a run with other data or settings. {advice}")
    return list(state)


def shuffled(arrays: Sequence[Ints | Floats], schedule: Schedule, rng: np.random.Generator) -> list[Batch]:
    """The rows of parallel arrays, in batches of a random order."""
    order = torch.from_numpy(rng.permutation(len(arrays[0]))).to(schedule.device)
    columns = (torch.split(torch.tensor(a, device=schedule.device)[order], schedule.batch_size) for a in arrays)
    return list(zip(*columns, strict=True))


def as_network(module: nn.Module, *, bfloat16: bool = False) -> Network:
    """Run a torch module wherever its ONNX export would run."""

    @torch.no_grad()
    def run(ids: Ints) -> Floats:
        device = next(module.parameters()).device
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            scores: Floats = module(torch.from_numpy(ids.astype(np.int64)).to(device)).cpu().numpy()
        return scores

    return run


@contextmanager
def _quietly() -> Iterator[None]:
    """The tracing exporter is deprecated, though the new one cannot export an LSTM; the quantiser logs advice."""
    handler, level = logging.NullHandler(), logging.root.manager.disable
    logging.root.addHandler(handler)  # without one, that advice would configure the user's logging
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
        logging.root.removeHandler(handler)


def export(module: nn.Module, columns: int | Sequence[int], file: Path, *, length: int = 16) -> None:
    """Write `module` as an int8 ONNX network, with an input for each number of `columns`."""
    from onnxruntime.quantization import quantize_dynamic

    inputs = {f"ids{n}": width for n, width in enumerate([columns] if isinstance(columns, int) else columns)}
    with tempfile.TemporaryDirectory() as folder, _quietly():
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            deepcopy(module).cpu().eval(),
            tuple(torch.zeros(2, length, width, dtype=torch.long) for width in inputs.values()),
            full,
            input_names=list(inputs),
            dynamic_axes={name: {0: f"{name}_rows", 1: f"{name}_length"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits a weight cannot overflow on processors without VNNI, so every machine gives the same answers.
        quantize_dynamic(
            full, file, op_types_to_quantize=["MatMul", "LSTM", "GRU", "Gather"], per_channel=True, reduce_range=True
        )
