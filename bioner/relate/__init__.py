"""Relaters find the ties between people. Any function from a biography to ties between its people is one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from bioner.relate.classifier import RelationClassifier
from bioner.relate.grammar import Grammar
from bioner.relate.reader import KinshipReader
from bioner.types import Biography, Tie

__all__ = ["Grammar", "KinshipReader", "Relater", "RelationClassifier"]


class Relater(Protocol):
    """Proposes ties."""

    def __call__(self, biography: Biography, /) -> Iterable[Tie]:
        """Ties between the people of a biography that has its people and subject, and nothing else yet."""
