"""How a life begins: a name or a title, then the formulas that introduce a person."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from bioner.fold import HAN, fold, fold_pattern
from bioner.lexicon import bundled

# 12.　（三）　五、　【　■
NUMBERING = r"(?:(?:[（(]?(?:\d{1,4}|[一二三四五六七八九十百]{1,4})[、.．）)]|\d{1,3}(?=\s)|[【■◆●◎▲])\s*)?"
REACH = 200  # how much of a paragraph, with its heading, is its opening

_NAME = rf"[{HAN}ぁ-ん]{{2,9}}?|[{HAN}A-Z-]{{1,12}}(?:·[{HAN}A-Z「」-]{{1,12}}?){{1,6}}?"
_STYLE = "先生|女士|將軍|博士|教授|牧師|醫師|法師|和尚|尼師|同志|女?爵士"
_GENRE = "[列小]?傳略?|生平|(?:生平)?事略|簡介"
_CLAUSE = r"(?:[^，。\n]{0,60}[，。\n])"
_W = "[^，。]"  # within a clause

_SHAPES = {
    # 12. 林文德先生（
    "lead": rf"{NUMBERING}(?:姓名： ?)?(?P<name>{_NAME})(?:{_STYLE})?(?:者|(?:{_GENRE})(?!，))?"
    r"(?=[，（ \n：】、\d字是為]|$|出?生於|[原本又]名|名.{1,2}，字|姓.{1,2}氏)",
    # What else a heading holds: （1940-2000）
    "heading": rf"】?[^{HAN}（，。：\n]{{0,50}}(?:（[^）\n]{{0,60}}）)?(?:\n|$)",
    # 同年, 戰後, 他的
    "word": r"[元同是翌次末初晚早一二三四五六七八九十].?[年月]|.[的了在]|[間後時初]$|^[在他她其這該此第]",
    # 君諱時望，
    "given": rf"[諱名](?P<name>{_W}{{1,2}})[，。]",
}
# What may stand right after the name.
_ASIDES = {
    # （Mavis Fan）
    "brackets": r"】? ?（",
    # （1901-1975）
    "years": rf"】?(?:\s?[（ ][^）\n]{{0,50}}?|\s?{_W}{{0,3}})"
    r"(?:\d{3,4}|？|[〇一二九八]{4})[^）\n]{0,16}(?:-|生）)",
}
# What the first few clauses may say, read without their brackets.
_FORMULAS = {
    # ，字子明
    "alias": rf"{_CLAUSE}{{0,3}} *(?:[表小一又別自法]?[字號]|[原本又初譜派幼筆藝學漢俗乳真]?[名諱]|[俗原本]姓)",
    # ，臺北士林人
    "native": rf"{_CLAUSE}{{0,4}}(?:[^，。\n]{{1,18}}(?<![等個族名位敵他夫之的餘一二兩三四\d])人[也氏士]?[，。；]"
    rf"|{_W}{{0,2}}(?:[祖原本]籍|籍貫|世居))",
    # ，1901年生於士林
    "birth": rf"{_CLAUSE}{{0,3}}{_W}{{0,20}}(?:出生|生於|[年月日]生)",
    # ，臺灣企業家。
    "calling": rf"{_CLAUSE}{{0,3}}{_W}{{0,30}}(?:[^於還歸其起]家|人物|[員師手]|[詩藝商]人|學者|皇帝)[，。、]",
    # ，富察氏，
    "descent": rf"{_CLAUSE}{{0,3}}{_W}{{0,16}}(?:[子孫弟女妻裔]也|之.?[子孫弟女妻後]|[氏族旗])[，。]",
    # 。父純仁
    "parents": rf"{_CLAUSE}{{1,6}}(?:[曾高]?祖|父|其先|先世)",
}
# Openings that need no name in front.
_OTHERS = {
    # 裴府君墓誌銘
    "title": r"[^，。：]{2,60}(?:墓[誌表碣]|[墓壙塔]銘|壙[誌記]|碑銘?|行[狀述略]|[家小別公君人生]傳|傳略|事略|略歷"
    rf"|[生士]生平|訃[告聞])(?:{_W}{{0,6}}(?:。|$)|[並并]序)",
    # 公諱宗諤; 有士曰溫君秉和，字仲平
    "taboo": rf".{{0,150}}?(?<![祖父考])(?:公|君|先生|[夫孺宜安]人|先[妣考]|翁)，?(?:姓{_W}{{1,3}}，?)?諱"
    rf"|.{{0,60}}(?:公|君|先生|人|妣)姓|.{{0,30}}[君公]，?名.{{1,2}}，|[^。]{{0,30}}曰{_W}{{2,5}}[，。]字",
    # 顧君卒於家。其孤來請銘
    "burial": r".{0,80}(?:[卒薨歿終]於|既葬|之墓).{0,150}[銘狀碑表]",
    # 顯考游公
    "notice": r"【?(?:訃 *[告聞]|顯[考妣]|先[夫室嚴慈考妣]|本報.?訊)|.{0,60}(?:[慟痛]於|壽終[正內]寢)|[哀泣][啟告]",
    # 十五世　開榮公
    "generation": r"第?[一二三四五六七八九十廿卅]{1,3}世(?![紀孫])",
    # 節婦馬氏; 賀邦達妻陸，
    "woman": rf"[節烈貞孝]婦|[{HAN}]{{2,3}}聘?[妻女母][{HAN}]{{0,3}}，",
    # 弟建，字杓直; 又有孫希賢; 孺人諱淑，公之配也
    "relative": r"[其長次三四五幼季少從族養嗣胞曾玄孝外先祖元原繼續前庶]{0,2}(?:[子男弟兄孫姪女妻父母媳婿配娶]|夫人)"
    r"|[又時後同]?有(?![唐宋元明清])|同[時郡縣里邑]|門人|[-*·]|[^。]{0,12}，[公君]之[配妻室]",
}


class Opening(NamedTuple):
    """The name that a paragraph leads with, if any, and the signs that it introduces someone."""

    name: str
    signs: frozenset[str]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(fold_pattern((_SHAPES | _ASIDES | _FORMULAS | _OTHERS)[name]))


def read_opening(text: str) -> Opening:
    """What the first line of `text` says, and if that is a heading, the line below it."""
    text = text[:REACH].lstrip()
    key = fold(text)
    lead = _pattern("lead").match(key)
    heading = lead and _pattern("heading").match(key, lead.end())
    line = key.partition("\n")[0]
    signs = {sign for sign in _OTHERS if _pattern(sign).match(line)}
    if lead is None:
        return Opening("", frozenset(signs))
    signs.add(kind := _kind(lead["name"]))
    if heading and kind not in ("word", "phrase"):
        signs.add("heading")
        below = key[heading.end() :].lstrip().partition("\n")[0].removeprefix(lead["name"])
        line = key[: heading.end()] + below
    if kind == "surname" and len(lead["name"]) - len(bundled("surnames.tsv").prefix(lead["name"])) < 3:
        signs.discard("relative")  # 孫毓汶 is nobody's grandson
    rest = line[lead.end() :]
    clauses = re.sub("（[^（）]*）", "", rest)
    signs.update(sign for sign in _ASIDES if _pattern(sign).match(rest))
    signs.update(sign for sign in _FORMULAS if _pattern(sign).match(clauses))
    return Opening(text[lead.start("name") : lead.end("name")], frozenset(signs))


def _kind(name: str) -> str:
    """How much a folded string looks like a name: "surname", "foreign", "bare", "phrase" or, least, "word"."""
    if "·" in name:
        return "word" if name[0] in "他她其" else "foreign"
    lists = ("stop_words.txt", "offices.txt", "eras.tsv", "places.txt")
    if any(name in bundled(file) for file in lists) or _pattern("word").search(name):
        return "word"
    chinese, japanese = (len(bundled(file).prefix(name[:-1])) for file in ("surnames.tsv", "japanese_surnames.tsv"))
    if (chinese and len(name) <= 4) or (japanese > 1 and len(name) <= japanese + 4):
        return "surname"
    return "bare" if len(name) <= 4 else "phrase"


def given_name(key: str) -> str:
    """The name that an epitaph gives after 諱, or ""."""
    match = _pattern("given").search(key[:REACH])
    return match["name"] if match else ""


def is_name(line: str) -> bool:
    """Whether a line is a person's name as a heading: 江鵬堅, 江鵬堅（1940-2000）."""
    signs = read_opening(line).signs if len(line) < 40 else frozenset()
    return "heading" in signs and not signs.isdisjoint(("surname", "foreign"))


def opens_life(line: str) -> bool:
    """Whether a line plainly introduces a person: 林文德，字子明."""
    signs = read_opening(line).signs
    named = not signs.isdisjoint(("surname", "foreign"))
    return "title" in signs or (named and not signs.isdisjoint(("heading", "years", "alias", "native")))
