"""A linear-chain conditional random field that learns from partly known tags."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from bioner.recognize.tags import FORBIDDEN, constraints

_FLOOR = -30  # keeps a sum finite when a teacher's labels allow no well-formed path


class CRF(nn.Module):
    """Learns the transition scores that `bioner.recognize.tags.best_path` decodes with."""

    forbidden: Tensor

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self.register_buffer("forbidden", torch.from_numpy(constraints(labels)))
        self.learned = nn.Parameter(torch.zeros_like(self.forbidden))

    @property
    def transitions(self) -> Tensor:
        """From row to column."""
        return self.learned + self.forbidden

    def forward(self, scores: Tensor, allowed: Tensor) -> Tensor:
        """The negative log-likelihood, per character, of all the paths that keep to the `allowed` tags."""
        log_sum = self._log_sum_by_halves if scores.is_cuda and scores.shape[-1] < 10 else self._log_sum
        sums = log_sum(torch.stack([scores, scores.masked_fill(~allowed, FORBIDDEN)]))
        return (sums[0] - sums[1]).mean() / scores.shape[1]

    def _log_sum(self, scores: Tensor) -> Tensor:
        """The forward algorithm."""
        steps, chances = (part.double().clamp(min=_FLOOR).exp() for part in (self.transitions, scores))
        state, scales = torch.ones_like(chances[..., 0, :]), []
        for chance in chances.unbind(dim=-2):
            state = state @ steps * chance
            scales.append(state.detach().amax(dim=-1, keepdim=True))
            state = state / scales[-1]
        factors = torch.cat([*scales, state.sum(dim=-1, keepdim=True)], dim=-1)
        return factors.log().sum(dim=-1).float()

    def _log_sum_by_halves(self, scores: Tensor) -> Tensor:
        """The same as a tree of matrix products: more arithmetic, but in log(length) steps, which suits a GPU."""
        steps = (self.transitions + scores[..., None, :]).double().clamp(min=_FLOOR).exp()
        total = torch.zeros(scores.shape[:-2], dtype=steps.dtype, device=steps.device)
        while (count := steps.shape[-3]) > 1:
            pairs = steps[..., : count - 1 : 2, :, :] @ steps[..., 1::2, :, :]
            steps = torch.cat([pairs, steps[..., count - count % 2 :, :, :]], dim=-3)
            scale = steps.detach().amax(dim=(-2, -1), keepdim=True)
            steps, total = steps / scale, total + scale.log().sum(dim=(-3, -2, -1))
        return (total + steps.sum(dim=(-3, -2, -1)).log()).float()
