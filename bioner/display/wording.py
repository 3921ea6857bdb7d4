"""What every view says in the same way."""

from __future__ import annotations

import re

DOUBT = 0.7  # a person or tie with less confidence than this is marked

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with U+FFFD for each lone surrogate and each control character that is not white space."""
    return _UNPRINTABLE.sub("\ufffd", text)


def lifespan(born: int | None, died: int | None, before_christ: str = "{} BC") -> str:
    """1901-1975, or 1901-? if the text gives one year, or nothing if it gives neither."""
    if born is None and died is None:
        return ""
    years = ("?" if year is None else before_christ.format(-year) if year < 0 else str(year) for year in (born, died))
    return "-".join(years)
