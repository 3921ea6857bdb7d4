"""Fold a text into a look-up key of the same length, so that offsets into the key are offsets into the text."""

from __future__ import annotations

import sys
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# An install has the word lists inside the package; a checkout has them beside it.
LEXICONS = files("bioner.lexicons") if find_spec("bioner.lexicons") else Path(__file__).parents[1] / "lexicons"

# The characters of a name in a key, for use inside a character class of `re` or `regex`. Private-use characters
# are in it because archives keep rare name characters there.
HAN = "々〇ヶ\u3400-\u4dbf\u4e00-\u9fff\ue000-\ufaff\U00020000-\U000323af"

_MARKS = {
    "，": ",﹐",
    "、": "､﹑",
    "。": "｡",
    "；": ";﹔",
    "：": ":﹕︰",
    "！": "!",
    "？": "?",
    "（": "(﹙〔",
    "）": ")﹚〕",
    "「": "“『‘｢",
    "」": "”』’｣",
    "《": "〈",
    "》": "〉",
    "·": "‧•・･．∙⋅﹒",
    "-": "－—–─―‐‑−～~〜",
    "〇": "○◯",
    " ": "\t\u00a0\u2002\u2003\u2009\u200b\u3000\ufeff",
    "\n": "\r\v\f\u0085\u2028\u2029",
}


@cache
def _table() -> list[int]:
    """Code point to code point; `str.translate` is faster with a list, and leaves alone what is past its end."""
    rows = LEXICONS.joinpath("fold.tsv").read_text("utf-8").splitlines()
    pairs = {row[0]: row[2] for row in rows if row and not row.startswith("#")}
    pairs |= {chr(ord(narrow) + 0xFEE0): narrow for narrow in map(chr, range(0x21, 0x7F))}
    pairs |= {variant: mark for mark, variants in _MARKS.items() for variant in mark + variants}
    table = list(range(ord(max(pairs)) + 1))
    table[0xD800:0xE000] = [0xFFFD] * 0x800  # lone surrogates, which cannot be encoded
    for variant, key in pairs.items():
        table[ord(variant)] = ord(key)
    return table


@cache
def _array() -> NDArray[np.uint32]:
    array = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    array[: len(_table())] = _table()
    return array


def fold(text: str) -> str:
    """The key in which scripts, variant characters and widths meet: 兒玉 and 児玉 both give 儿玉."""
    if len(text) < 100:
        return text.translate(_table())
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)  # ten times as fast on a long text
    return _array().take(codes).tobytes().decode("utf-32-le")


def fold_pattern(pattern: str) -> str:
    """Fold a regular expression written in either script, leaving its ASCII syntax alone."""
    return "".join(character if character.isascii() else fold(character) for character in pattern)
