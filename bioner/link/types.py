"""What linking returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from bioner.relations import Sex
from bioner.types import Alias

Appearance = tuple[str, int]
"""One person of one biography: `(biography.id, index in biography.people)`."""


@dataclass(frozen=True, slots=True)
class Identity:
    """One individual across an archive. `id` comes from the first of `appearances`, the anchor."""

    id: str
    name: str
    sex: Sex | None
    born: int | None
    died: int | None
    native_place: str | None
    aliases: tuple[Alias, ...]
    appearances: tuple[Appearance, ...]


@dataclass(frozen=True, slots=True)
class Pair:
    """Two appearances that are, or may be, one person; `score` runs from 0 to 1."""

    first: Appearance
    second: Appearance
    reason: str
    score: float


@dataclass(frozen=True, slots=True, repr=False)
class Linking:
    """The identities of an archive, the joins that made them and the pairs left for a reader to decide.

    `retired` leads from the id that an appearance would have alone to the id of the identity that it joined.
    """

    identities: tuple[Identity, ...]
    joins: tuple[Pair, ...]
    doubtful: tuple[Pair, ...]
    retired: Mapping[str, str]
    ids: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by document, in the order of its people

    def id_of(self, document_id: str, index: int) -> str:
        """The id of the identity that an appearance belongs to."""
        return self.ids[document_id][index]

    def __repr__(self) -> str:
        return f"<Linking of {len(self.identities)} identities, {len(self.joins)} joins, {len(self.doubtful)} doubtful>"
