"""Text that any file can hold."""

from __future__ import annotations

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text`, at the same length, with U+FFFD for the control characters and lone surrogates that XML forbids."""
    return _UNPRINTABLE.sub("\ufffd", text)
