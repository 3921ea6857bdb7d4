"""Cut a file of many lives into biographies, by weighing how each paragraph opens and whom it speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from bioner.fold import fold
from bioner.read.openings import REACH, Opening, read_opening

_WEIGHTS: dict[str, float] = {"surname": 2, "years": 4, "alias": 3, "native": 3, "same": -9, "known": -3}
_CUT = 5
_MEMORY = 3000


class Life(NamedTuple):
    """Where a biography lies in its volume, and whose it is if its opening says."""

    start: int
    end: int
    subject: str | None


class _Paragraph(NamedTuple):
    start: int
    end: int
    opening: Opening


def cut_volume(text: str) -> list[Life]:
    """The lives of a text, in order; together they hold all of it but the white space between them."""
    return [Life(0, len(text), None)]


def _paragraphs(text):
    for m in re.finditer(r"\S.*", text):
        yield _Paragraph(
            m.start(),
            m.end(),
            read_opening(text[m.start() : m.start() + REACH] if len(m[0]) < 40 and "。" not in m[0] else m[0]),
        )


def context(key, p, prev, first, subject):
    s = set()
    name = fold(p.opening.name)
    before = key[max(first.start, p.start - _MEMORY) : p.start]
    after = key[p.end : p.end + 600]
    line = key[p.start : p.end]
    short = lambda n: n.split("·")[-1] if "·" in n else n[1:] if len(n) == 3 else n
    if name:
        if subject and (short(name) in subject or short(subject) in name):
            s.add("same")
        elif name in before:
            s.add("known")
        elif name[-2:] in before:
            s.add("part_known")
        if short(name) in key[p.start + len(name) + 1 : p.start + 500]:
            s.add("recurs")
        if len(line) < 40 and "。" not in line and "，" not in line:
            s.add("heading")
    if subject and "same" not in s:
        if short(subject) in line:
            s.add("speaks")
        elif short(subject) in after:
            s.add("resumes")
    if "。" not in before:
        s.add("early")
    if key[prev.end - 1] == "：":
        s.add("colon")
    if "。" not in key[p.start : p.start + 150]:
        s.add("list")
    return s
