"""Choose among rivals by adding up the weights of their signs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

Rival = TypeVar("Rival")
Signs = dict[str, float]


def strongest(rivals: Mapping[Rival, Signs], weights: Mapping[str, float], enough: float) -> Rival | None:
    """The first rival with the best claim, if that is `enough`."""
    claims = {rival: sum(weights[sign] * value for sign, value in signs.items()) for rival, signs in rivals.items()}
    return max((rival for rival in claims if claims[rival] >= enough), key=claims.__getitem__, default=None)
