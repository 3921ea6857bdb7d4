"""The surname of a subject whom the text names by the given name alone: 君諱惠田."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.group.entry import Entry
from bioner.group.names import LADY_TITLE, surname_start
from bioner.group.signs import Signs, strongest
from bioner.lexicon import Lexicons

# What each sign adds to a surname's claim; `python -m bioner.training.bundled signs` fits them.
WEIGHTS = {
    "declared": 3.5,
    "of a genealogy": 2.3,
    "in a title": 1.9,
    "dies": 1.7,
    "honoured": -0.8,
    "honoured earlier": 3.2,  # before the subject is named
    "honoured with a name": -2.1,  # 吳公澄, who is someone else
    "honoured with an earlier name": 0.0,
    "honoured with the name": 1.9,  # 林君文德
    "a clan": 1.0,
    "a clan of a place": 2.2,
    "a clan that opens": 2.3,
    "a lady": 0.8,
    "a wife or mother": -4.0,  # 娶陳氏
    "married into": -1.8,
    "with 氏": 1.1,
    "in a heading": 1.0,
    "of the late": 3.3,
    "of the first person": 0.8,
    "of someone earlier": -1.5,
    "of someone also named without it": 1.5,
    "after a taboo name": 3.6,  # 諱文德 surely lacks one
    "frequency": 0.3,  # times its logarithm
}
ENOUGH = 5.6
_CAUTION = 1.0  # a wrong surname passes to the whole family, so none is better than a doubtful one
_OUTRIGHT = frozenset({"of a genealogy", "of the late"})  # signs that need no others

_TITLE = "(?:[府隱徵長次]?[公君]|先生|[處居]士|侯|[伯仲季太]?翁|生(?=[以卒者，。]))"
_CUES = {
    sign: pattern(f"(?r){source}", title=_TITLE, lady=LADY_TITLE, surname="(?<surname>.)")
    for sign, source in {
        "declared": "(?<![本原百改賜同異夫母其俗])姓(?!名){han}?{surname}(?:氏|{end})",  # 君姓汪氏
        # 廖氏族譜
        "of a genealogy": "{surname}氏{han}{0,3}?(?:[族宗支家世]譜|譜|家乘|世系|[長次二三四]房|第?{count}世|..公)",
        "in a title": "{surname}(?:{title}|{lady}|氏){han}{0,3}(?:墓[誌表碣銘]|壙|神道|行[狀述]|家傳)",  # 顧公墓誌銘
        # 武進張君卒於家
        "dies": "{surname}(?:{title}|{lady}|氏)(?:[以之既]{han}{0,4})?[卒歿薨終葬喪]",
        "honoured": "{surname}(?<![國郡縣諸平於]){title}(?![子主司園])",  # 吾友李君
        "a clan": """{surname} (?: 氏[，。]?(?:[者上代世之家宗族祖為自居本出在故有系]|其先)   # 溫氏世居
                                 | 之先 | ，自 | 故{han}{1,3}[望族] )""",  # 王之先
        "a clan of a place": "(?:字{han}{1,2}|諱{han}{1,2})[，。]{han}{0,7}{surname}氏{end}",  # 字茂先，洛陽王氏
        "a clan that opens": "(?:^|\\n){han}{0,4}(?:{surname}氏|之{surname}[，。])",  # 嘉定之黃，
        "a lady": "(?:{lady}{surname}氏|{surname}{lady})",  # 宜人董氏
        "married into": "(?:[歸適嫁嬪]於?{han}{0,4}{surname}(?:氏|{title})|{surname}母.{lady})",  # 歸同里徐氏
        "with 氏": "{surname}(?:氏|其?姓)",  # 管其姓
        "in a heading": "^{surname}{han}{1,3}(?:墓[誌表碣銘]|壙[誌記]|行[狀述])",  # 李景山墓誌銘
        "of the late": "^(?![唐宋元明清隋金遼周齊梁漢魏晉]){surname}[故前]",  # 溫故校長, but 唐故 names a dynasty
    }.items()
}
_WOMAN = pattern("(?r)(?:[娶配妻室繼母妣妾婦得聘]|{lady}){han}{0,5}", lady=LADY_TITLE)  # 娶吳郡|顧氏
_BANNER = pattern("滿洲|蒙古|[鑲正][黃白紅藍]旗")
_BEFORE, _AFTER = 2000, 600  # how far from the name a sign may stand
_PEOPLE = 60

_Sign = tuple[int, int, str]  # the start and end of a surname, and its sign


def surname_apart(text: str, entries: Sequence[Entry], subject: Entry, lexicons: Lexicons) -> str:
    """The subject's surname as the text writes it, or ""."""
    claims = surname_claims(text, entries, subject, lexicons)
    stated = {surname: signs for surname, signs in claims.items() if not _OUTRIGHT.isdisjoint(signs)}
    return strongest(claims, WEIGHTS, ENOUGH + _CAUTION) or strongest(stated, WEIGHTS, 0) or ""


def surname_claims(text: str, entries: Sequence[Entry], subject: Entry, lexicons: Lexicons) -> dict[str, Signs]:
    """The signs of each surname that has any."""
    key = fold(text)
    at = next((span for span in subject.spans if key[span.start - 1] == "讳"), subject.spans[0]).start
    if _BANNER.search(key, at, at + 40):  # a Manchu goes by the given name alone
        return {}
    claims: dict[str, Signs] = defaultdict(dict)
    for find in (_in_formulas, _in_names):
        for start, end, sign in find(key, at, entries, subject, lexicons):
            frequency = log(1 + lexicons.frequency(key[start:end]))
            claims[text[start:end]] |= {sign: 1, "after a taboo name": key[at - 1] in "讳名", "frequency": frequency}
    return claims


def _in_formulas(key: str, at: int, entries: Sequence[Entry], subject: Entry, lexicons: Lexicons) -> Iterator[_Sign]:
    starts = {span.start: entry for entry in entries for span in entry.spans}
    inside = {place for entry in entries for span in entry.spans for place in range(span.start + 1, span.end)}
    for sign, cue in _CUES.items():
        for found in cue.finditer(key, max(0, at - _BEFORE), at + _AFTER):
            end = found.end("surname")
            start = surname_start(key, end, lexicons, per_million=0)
            if key[start:end] not in lexicons.surnames or start in inside:
                continue
            if start > at and sign != "declared" and _WOMAN.match(key, at, start):
                yield start, end, "a wife or mother"
            elif sign != "honoured":
                yield start, end, sign
            elif not (bearer := starts.get(found.end())):
                yield start, end, "honoured earlier" if start < at else sign
            elif bearer is subject:
                yield start, end, "honoured with the name"
            else:
                yield start, end, "honoured with an earlier name" if start < at else "honoured with a name"


def _in_names(key: str, at: int, entries: Sequence[Entry], subject: Entry, lexicons: Lexicons) -> Iterator[_Sign]:
    """The son who asks for an epitaph is named in full before the subject is, and later without his surname."""
    terms = kin_terms(lexicons.kin_terms)
    for entry in entries[:_PEOPLE]:
        surname, first = lexicons.surname(entry.key), entry.spans[0]
        if entry is subject or not surname or entry.key.endswith("氏") or not key.startswith(entry.key, first.start):
            continue
        place = first.start, first.start + len(surname)
        if first.start < at and not key.startswith("生", first.end):
            yield *place, "of the first person" if entry is entries[0] else "of someone earlier"
        shortened = [span for span in entry.spans[:9] if span.end - span.start < len(entry.key)]
        if any(first.start < at or terms.before(key, span.start) for span in shortened):
            yield *place, "of someone also named without it"
