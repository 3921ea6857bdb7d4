"""A linear-chain conditional random field that learns from partly known tags."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from bioner.recognize.tags import FORBIDDEN, constraints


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
        every, kept = self._log_sum(torch.stack([scores, scores.masked_fill(~allowed, FORBIDDEN)]))
        return (every - kept).mean() / scores.shape[1]

    def _log_sum(self, scores: Tensor) -> Tensor:
        """The forward algorithm as a tree of matrix products, so that it takes log(length) steps."""
        # The floor keeps the sum finite when a teacher's labels allow no well-formed path.
        steps = (self.transitions + scores[..., None, :]).double().clamp(min=-30).exp()
        total = torch.zeros(scores.shape[:-2], dtype=steps.dtype, device=steps.device)
        while (count := steps.shape[-3]) > 1:
            pairs = steps[..., : count - 1 : 2, :, :] @ steps[..., 1::2, :, :]
            steps = torch.cat([pairs, steps[..., count - count % 2 :, :, :]], dim=-3)
            scale = steps.detach().amax(dim=(-2, -1), keepdim=True)
            steps, total = steps / scale, total + scale.log().sum(dim=(-3, -2, -1))
        return (total + steps.sum(dim=(-3, -2, -1)).log()).float()
