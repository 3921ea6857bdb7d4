"""The notation in which the grammar's patterns are written."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

import regex

from bioner.fold import HAN, fold_pattern

Pattern = regex.Pattern[str]
Match = regex.Match[str]

_PARTS = {
    "han": f"[{HAN}]",
    "stop": "[，、。；：！？\n（）「」《》 ]",  # any punctuation
    "edge": "(?<![^，、。；：！？\n（）「」 ·】-])",  # a clause starts here
    "end": "(?![^，、。；！？\n（）」 ])",  # and ends here
    "name": "@_*+",  # in a skeleton, where each name is blanked
    "count": "(?:[0-9]{1,2}|[一二兩三四五六七八九十]{1,3})",
    "and": "(?:、|[和與及暨跟]|以及)",
}


def pattern(source: str, **parts: str) -> Pattern:
    """Compile a verbose pattern, written in either script, for folded text; `{part}` stands for a named part."""
    known = _PARTS | parts
    expanded = regex.sub(r"\{([a-z_]+)\}", lambda found: f"(?:{known[found[1]]})", source)
    return regex.compile(fold_pattern(expanded), regex.VERBOSE)


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that fits, with shared beginnings tried once."""
    ordered = sorted(set(words))
    branches = [
        regex.escape(first) + any_of(word[1:] for word in group)
        for first, group in groupby(filter(None, ordered), lambda word: word[0])
    ]
    if not branches:
        return "" if ordered else "(?!)"
    return f"(?:{'|'.join(branches)})" + ("?" if ordered[0] == "" else "")
