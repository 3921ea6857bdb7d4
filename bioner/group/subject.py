"""Whose life a text tells."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.group.entry import Entry
from bioner.lexicon import Lexicons

# What each sign adds to a person's claim. The weights are a logistic fit to the training biographies, rounded.
WEIGHTS = {
    "mentions": 1.1,  # times their logarithm
    "first": 2.2,
    "second": 0.7,
    "opens the text": 1.9,
    "near the opening": 1.5,
    "opens a line": 1.3,  # ⏎林文德
    "introduced": 1.3,  # 林文德（1901-1975）, 林文德，字子明
    "introduced early": 1.9,
    "spoken of": 2.5,  # 公諱宗諤, 夫人姓章氏
    "in a title": 1.8,  # 時氏墓誌銘
    "has an alias": 0.1,
    "is born or dies": 0.9,  # 揭守拙先生，於…逝世
    "has a relative named": -2.0,  # 張良善妻王; 文炳之孫
    "is that relative": 3.8,
    "in a kin slot": -0.2,  # 父林阿水
    "in a long text": 3.8,
    "one character": 0.8,  # 期字世運
}
ENOUGH = 7.3

_INTRODUCES = pattern(
    r"""(?:先生|女士|[公君者])?\ ?
    (?: [（\n】] | [，\ ]?(?:[字號諱名姓]|[本原又初]名|[生出]生?於|[男女]，
                            |[^，。\n]{1,14}人也?[，。]|{han}{0,4}[0-9]{1,4}年[^，。]{0,12}生) )"""
)
_SPOKEN_OF = pattern(
    r"""(?r)(?: (?:{edge}|[按狀銘序誌])(?:先|太|府)?(?:[公君侯翁師]|先生|[夫孺安宜恭淑]人|妣)[\ ，]?
                (?:[諱名姓]\ ?|(?=.氏))
             | 姓.{1,2}氏?，[諱名] | (?:{edge}|公\ ?)諱\ ? | [貞烈節孝][女婦] )"""
)
_TITLE = pattern(r"[^，。\n]{0,6}(?:墓[誌表碣銘]|壙[誌銘]|神道碑|[行事][狀略述]|[家小]?傳[。\n]|略歷|訃告|生平)")
_EVENT = pattern(r"[^。\n]{0,50}?(?:生於|出生|誕生|[逝去離辭]世|享[年壽]|安息|往生|壽終)")
_OWNS = pattern("[公君]?(?:[的之]|[的之]?(?:[長次繼側聘]?[妻妾室母女子弟兄孫婦](?!士)|[一二三四五六七八九十]+世孫))")
_OPENS_LINE = pattern(r"(?r)(?:^|[\n\ 【])")
_CANDIDATES = 40


def find_subject(key: str, entries: Sequence[Entry], lexicons: Lexicons) -> Entry | None:
    """The entry with the best claim, or None if nobody is introduced or dwelt on."""
    claims = [
        sum(weight * sign for weight, sign in zip(WEIGHTS.values(), signs(key, entries, rank, lexicons), strict=True))
        if rank < 4 or len(entry.spans) > 2 or entry.aliases or _SPOKEN_OF.match(key, 0, entry.spans[0].start)
        else 0
        for rank, entry in enumerate(entries[:_CANDIDATES])
    ]
    return entries[claims.index(max(claims))] if claims and max(claims) >= ENOUGH else None


def signs(key: str, entries: Sequence[Entry], rank: int, lexicons: Lexicons) -> tuple[float, ...]:
    """The signs that `WEIGHTS` names, for the person who is named `rank` in order."""
    entry = entries[rank]
    first, early = entry.spans[0], entry.spans[:3]
    introduced = [span.start for span in early if _INTRODUCES.match(key, span.end)]
    before = entries[rank - 1].spans[0] if rank else None
    return (
        log(len(entry.spans)),
        rank == 0,
        rank == 1,
        first.start == 0,
        first.start < 20,
        first.start < 80 and any(_OPENS_LINE.match(key, 0, span.start) for span in early),
        bool(introduced),
        bool(introduced) and introduced[0] < 30,
        any(_SPOKEN_OF.match(key, 0, span.start) for span in early),
        first.start < 80 and _TITLE.match(key, first.end) is not None,
        bool(entry.aliases),
        first.start < 80 and _EVENT.match(key, first.end) is not None,
        _OWNS.match(key, first.end) is not None,
        rank == 1
        and before is not None
        and before.start < 6
        and _OWNS.fullmatch(key, before.end, first.start) is not None,
        kin_terms(lexicons.kin_terms).before(key, first.start) is not None,
        len(key) > 120,
        len(entry.key) == 1,
    )
