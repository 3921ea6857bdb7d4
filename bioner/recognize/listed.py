"""The user's own list of names."""

from __future__ import annotations

from collections.abc import Iterable

from bioner.lexicon import as_lexicon
from bioner.types import Span

LISTED = "names"


class NameList:
    """Finds the listed names, in either script."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = as_lexicon(names)

    def __call__(self, text: str) -> list[Span]:
        """The leftmost longest matches."""
        return [Span(start, end, source=LISTED) for start, end in self.names.find(text)]
