"""One biography as it was read, and where it came from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from operator import itemgetter
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its file, and its row or pages there.

    `row` counts from 1, as a spreadsheet or an editor shows it. `subject` is whose life it is, where the file says.
    `pages` holds an `(offset, page)` pair for each place where `text` moves to another page.
    """

    id: str
    text: str = field(repr=False)
    path: str | None = None
    row: int | None = None
    subject: str | None = None
    pages: tuple[tuple[int, int], ...] = field(default=(), repr=False)

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, of the character at `offset`; None for a format without pages."""
        index = bisect_right(self.pages, offset, key=itemgetter(0))
        return self.pages[index - 1][1] if index else None

    def excerpt(self, start: int, end: int, *, id: str, subject: str | None) -> Document:
        """`text[start:end]` as a document of its own, still on the same pages."""
        first, last = (bisect_right(self.pages, offset, key=itemgetter(0)) for offset in (start, end - 1))
        pages = tuple((max(offset - start, 0), page) for offset, page in self.pages[max(first - 1, 0) : last])
        return Document(id, self.text[start:end], self.path, self.row, subject, pages)

    def to_dict(self) -> dict[str, Any]:
        """The document as plain JSON data."""
        return asdict(self) | {"pages": [list(pair) for pair in self.pages]}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Document:
        """The reverse of `to_dict`."""
        return cls(**{**data, "pages": tuple((offset, page) for offset, page in data.get("pages", ()))})
