"""Whose life a text tells."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.group.entry import Entry
from bioner.lexicon import Lexicons

_INTRODUCES = pattern(
    r"""(?:先生|女士|公|君|者)?\ ?
    (?: [（\n】] | ，?(?:[字號諱名姓]|[本原又初]名|[生出]生?於|[男女]，|[^，。\n]{1,14}人也?[，。]|[0-9]{4}年[^，。]{0,12}生) )"""
)
_OWNS = pattern("[公君]?[的之]?(?:[長次繼側]?[妻妾室母女子弟兄孫婦]|[一二三四五六七八九十]+世孫)")  # 張良善妻王
_SPOKEN_OF = pattern("(?r)(?:{edge}|公|君|先生|夫人|孺人|氏，?)諱")  # 公諱宗諤
_OPENS_LINE = pattern(r"(?r)(?:^|\n)[\ 【]*")
_ENOUGH = 2.4


def find_subject(key: str, entries: Sequence[Entry], lexicons: Lexicons) -> Entry | None:
    """The entry with the best claim, or None if nobody is introduced or dwelt on."""
    terms = kin_terms(lexicons.kin_terms)

    def claim(rank: int, entry: Entry) -> float:
        early = [span for span in entry.spans[:3] if span.start < 150] or entry.spans[:1]
        first = entry.spans[0]
        introduced = any(_INTRODUCES.match(key, span.end) for span in early)
        spoken_of = any(_SPOKEN_OF.match(key, max(0, span.start - 4), span.start) for span in entry.spans[:3])
        is_kin = terms.before(key, first.start) is not None
        return (
            1.2 * log(len(entry.spans))
            + 2.0 * introduced * (first.start < 150)
            + 1.0 * (introduced and first.start < 20)
            + 3.5 * spoken_of
            + 2.0 * (first.start == 0)
            + 1.0 * (first.start < 60 and _OPENS_LINE.match(key, max(0, first.start - 4), first.start) is not None)
            + 1.5 * (rank == 0)
            + 0.5 * (rank == 1)
            - 5.0 * (_OWNS.match(key, first.end) is not None and first.start < 12 and _names_another(rank, entries))
            - 2.0 * (is_kin and first.start > 12 and not spoken_of)
        )

    claims = [claim(rank, entry) for rank, entry in enumerate(entries)]
    return entries[claims.index(max(claims))] if claims and max(claims) >= _ENOUGH else None


def _names_another(rank: int, entries: Sequence[Entry]) -> bool:
    return rank + 1 < len(entries) and entries[rank + 1].spans[0].start - entries[rank].spans[0].end <= 3
