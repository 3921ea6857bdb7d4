"""Whose life a text tells."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.group.entry import Entry
from bioner.group.names import LADY_TITLE
from bioner.group.signs import Signs, strongest
from bioner.lexicon import Lexicons

# What each sign adds to a person's claim; `python -m bioner.training.bundled signs` fits them.
WEIGHTS = {
    "mentions": 0.6,  # times their logarithm
    "first": 1.9,
    "second": 0.9,
    "opens the text": 3.7,
    "near the opening": 1.6,
    "opens a line": 1.1,  # ⏎林文德
    "introduced": 2.5,  # 林文德（1901-1975）, 林文德，字子明
    "introduced early": 1.3,
    "spoken of": 2.7,  # 公諱宗諤, 夫人姓章氏
    "mourned": 1.4,  # 。君諱惠田
    "asks for an epitaph": -2.1,  # 林建國以狀來請銘
    "in a title": 3.6,  # 時氏墓誌銘
    "has an alias": 0.4,
    "is born or dies": 2.0,  # 揭守拙先生，於…逝世
    "has a relative named": -1.4,  # 張良善妻王; 文炳之孫
    "is that relative": 2.8,
    "in a kin slot": -0.2,  # 父林阿水
    "in an epitaph": 3.1,
    "introduced in an epitaph": -1.1,
    "styled in an epitaph": 2.4,  # 諱惠田，字子明
    "a lady in an epitaph": 3.6,  # 。夫人陳氏, if no other is named before her
    "in a long text": 3.8,
    "one character": 0.4,  # 期字世運
}
ENOUGH = 6.7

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
_MOURNED = pattern(
    """(?r){edge} (?:[按狀][，：]?)?
    (?:[府先]?[公君]|[侯翁生師]|先[生人考妣]|.氏|[處居]士|太?[夫孺安宜恭淑碩]人) (?:姓.{1,3}[，。])? [諱名]"""
)
_HEADS = pattern("(?r)(?:^|[。：\n]|[按狀]，|[其之][母妻配]曰?)(?:[先故]?{lady}姓?|母)?", lady=LADY_TITLE)
_EPITAPH = pattern("銘曰|[請乞求來為][^，。]{0,2}銘|墓[誌表碣]|壙[誌銘]|神道碑|[將既]葬|按狀|[公君人]諱")
_ASKS = pattern(
    "[^。\n]{0,30}(?:[請乞求屬][^，。]{0,3}[銘文表]|[以奉持][^，。]{0,12}狀|[衰縗]絰|泣[而曰且]|[將既]葬其)"
)
_TITLE = pattern(r"[^，。\n]{0,6}(?:墓[誌表碣銘]|壙[誌銘]|神道碑|[行事][狀略述]|[家小]?傳[。\n]|略歷|訃告|生平)")
_EVENT = pattern(r"[^。\n]{0,50}?(?:生於|出生|誕生|[逝去離辭]世|享[年壽]|安息|往生|壽終)")
_OWNS = pattern("[公君]?(?:[的之]|[的之]?(?:[長次繼側聘]?[妻妾室母女子弟兄孫婦](?!士)|[一二三四五六七八九十]+世孫))")
_OPENS_LINE = pattern(r"(?r)(?:^|[\n\ 【])")
_CANDIDATES = 40


def find_subject(key: str, entries: Sequence[Entry], lexicons: Lexicons) -> Entry | None:
    """The entry with the best claim, or None if nobody is introduced or dwelt on."""
    return strongest(subject_claims(key, entries, lexicons), WEIGHTS, ENOUGH)


def subject_claims(key: str, entries: Sequence[Entry], lexicons: Lexicons) -> dict[Entry, Signs]:
    """The signs of those who stand out in any way."""
    is_epitaph = _EPITAPH.search(key, 0, 3000) is not None
    return {
        entry: _signs(key, entries, rank, lexicons) | (_in_an_epitaph(key, entries, rank) if is_epitaph else {})
        for rank, entry in enumerate(entries[:_CANDIDATES])
        if rank < 4
        or len(entry.spans) > 2
        or entry.aliases
        or (is_epitaph and rank < 12)
        or _SPOKEN_OF.match(key, 0, entry.spans[0].start)
    }


def _signs(key: str, entries: Sequence[Entry], rank: int, lexicons: Lexicons) -> Signs:
    """Of the person who is named `rank` in order."""
    entry = entries[rank]
    first, early = entry.spans[0], entry.spans[:3]
    introduced = [span.start for span in early if _INTRODUCES.match(key, span.end)]
    before = entries[rank - 1].spans[0] if rank else None
    follows_opener = rank == 1 and before is not None and before.start < 6
    return {
        "mentions": log(len(entry.spans)),
        "first": rank == 0,
        "second": rank == 1,
        "opens the text": first.start == 0,
        "near the opening": first.start < 20,
        "opens a line": first.start < 80 and any(_OPENS_LINE.match(key, 0, span.start) for span in early),
        "introduced": bool(introduced),
        "introduced early": bool(introduced) and introduced[0] < 30,
        "spoken of": any(_SPOKEN_OF.match(key, 0, span.start) for span in early),
        "mourned": any(_MOURNED.match(key, 0, span.start) for span in early),
        "asks for an epitaph": first.start < 200 and any(_ASKS.match(key, span.end) for span in early),
        "in a title": first.start < 80 and _TITLE.match(key, first.end) is not None,
        "has an alias": bool(entry.aliases),
        "is born or dies": first.start < 80 and _EVENT.match(key, first.end) is not None,
        "has a relative named": _OWNS.match(key, first.end) is not None,
        "is that relative": bool(before and follows_opener and _OWNS.fullmatch(key, before.end, first.start)),
        "in a kin slot": kin_terms(lexicons.kin_terms).before(key, first.start) is not None,
        "in a long text": len(key) > 120,
        "one character": len(entry.key) == 1,
    }


def _in_an_epitaph(key: str, entries: Sequence[Entry], rank: int) -> Signs:
    """An epitaph may open with anyone, and name its subject late."""
    first, early = entries[rank].spans[0], entries[rank].spans[:3]
    ladies = [entry.key[1:2] == "氏" for entry in entries[: rank + 1]]
    return {
        "in an epitaph": True,
        "introduced in an epitaph": any(_INTRODUCES.match(key, span.end) for span in early),
        "styled in an epitaph": any(key[span.end + 1 : span.end + 2] == "字" for span in early),
        "a lady in an epitaph": ladies[-1] and sum(ladies) == 1 and _HEADS.match(key, 0, first.start) is not None,
    }
