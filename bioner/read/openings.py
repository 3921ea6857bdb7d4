"""How a life begins: a name or a title, then the formulas that introduce a person."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from bioner.fold import HAN, fold, fold_pattern
from bioner.lexicon import bundled

# 12.　（三）　五、　【　■
NUMBERING = r"(?:(?:[（(]?(?:\d{1,4}|[一二三四五六七八九十百]{1,4})[、.．）)]|\d{1,3}(?=\s)|[【■◆●◎○▲])\s*)?"
REACH = 160  # how much of a paragraph, or of a heading and its paragraph, is its opening

_LEAD = re.compile(
    fold_pattern(
        rf" *(?:\d{{1,4}}[ 、.）]|（?[一二三四五六七八九十百\d]{{1,4}}[、.）]|[【■◆●◎〇▲])? *"
        rf"(?P<name>[{HAN}]{{2,9}}?|[{HAN}A-Z-]{{1,12}}(?:·[{HAN}A-Z「」-]{{1,12}}?){{1,6}}?)"
        r"(?:先生|女士|將軍|博士|教授|牧師|醫師|法師|和尚|尼師|同志|爵士)?(?:者|列?傳|小傳|傳略|生平|事略|生平事略)?"
        r"(?=[，（ \n：】、]|$|\d|字|是|為|出?生[於于]|[原本又]名)"
    )
)
_CLAUSE = r"(?:[^，。\n]{0,40}[，。\n])"
_ERA = r"[^，。]{0,8}"

# What may follow the name. A formula counts only in the first few clauses.
_FORMULAS = {
    "years": r" ?[（ ](?:[^）\n]{0,40}[，；])?[^）\n]{0,8}(?:\d{3,4}|？|[〇一二九八]{4})[^）\n]{0,16}(?:-|生）)",  # （1901-1975）
    "brackets": r" ?（",  # （Mavis Fan）
    "alias": rf"{_CLAUSE}{{0,3}}[ （]*(?:[表小一又別自法]?[字號]|[原本又初譜幼筆藝學漢俗乳]?[名諱姓])[^，。]",  # ，字子明
    "native": rf"{_CLAUSE}{{0,4}}(?:[^，。\n]{{1,24}}人[也氏]?[，。（；]|[^，。]{{0,2}}(?:[祖原本]籍|籍貫|世居))",  # ，士林人
    "birth": rf"{_CLAUSE}{{0,3}}[^，。]{{0,20}}(?:出生|生[於于]|[年月日]生)",  # ，1901年生於士林
    "calling": rf"{_CLAUSE}{{0,3}}[^，。]{{0,30}}(?:家|人物|[員師手]|詩人|藝人|商人|學者|皇帝)[，。、]",  # ，臺灣企業家
    "descent": rf"{_CLAUSE}{{0,3}}[^，。]{{0,16}}(?:[子孫弟女妻裔]也|之.?[子孫弟女妻後]|[氏族旗])[，。]",  # ，富察氏
    "parents": rf"{_CLAUSE}{{1,6}}(?:[曾高]?祖|父|其先|先世)",  # 。父純仁
    "sex": rf"{_CLAUSE}{{1,2}}[男女]，",  # ，女，
    "copula": r"(?:（[^）]{0,60}）)?，?[是為]",  # 是一位
}
# Openings that lead with something other than the name.
_OTHER_OPENINGS = {
    "title": rf"[^，。\n]{{2,50}}(?:墓[誌表碣]|[墓壙塔]銘|壙[誌記]|神道碑|碑銘|行[狀述略]|[家小別公君人生]傳|傳略|事略|[略簡]歷)[^，。\n]{{0,6}}(?:[。\n]|$)",  # 裴府君墓誌銘
    "taboo": rf"{_CLAUSE}{{0,2}}[^，。祖父考\n]{{0,6}}(?:公|君|先生|夫人|孺人|先妣|先考)，?(?:姓{_ERA}，?)?[諱姓]",  # 公諱宗諤
    "notice": r"[【]?(?:訃[ ]*[告聞]|顯[考妣]|先[夫室嚴慈考妣]|本報訊)",  # 顯考游公
    "woman": rf"(?:[節烈貞孝][婦女]|[{HAN}]{{2,3}}[妻女母][{HAN}]{{1,3}}，)",  # 節婦馬氏, 賀邦達妻陸，
    "relative": r"(?:[其長次三四幼季少從族養嗣胞之的]{0,2}(?:[子弟兄孫姪女妻父母]|曾孫|夫人)|其|[又時同]|[- *])",  # 弟建，字杓直
}


class Opening(NamedTuple):
    """The name that a paragraph leads with, if any, and the signs that it introduces someone."""

    name: str
    signs: frozenset[str]


@cache
def _compiled() -> tuple[dict[str, re.Pattern[str]], ...]:
    return tuple(
        {sign: re.compile(fold_pattern(pattern)) for sign, pattern in table.items()}
        for table in (_FORMULAS, _OTHER_OPENINGS)
    )


def read_opening(text: str) -> Opening:
    """What the start of a paragraph, or of a heading and the paragraph below it, says."""
    text = text[:REACH].lstrip()
    key = fold(text)
    formulas, others = _compiled()
    signs = {sign for sign, pattern in others.items() if pattern.match(key)}
    lead = _LEAD.match(key)
    if lead is None or not (kind := _kind(lead["name"])):
        return Opening("", frozenset(signs))
    signs |= {kind, *(sign for sign, pattern in formulas.items() if pattern.match(key, lead.end()))}
    if kind == "surname":
        signs.discard("relative")  # 孫毓汶 is nobody's grandson
    return Opening(text[lead.start("name") : lead.end("name")], frozenset(signs))


def _kind(name: str) -> str:
    """How much a folded string looks like a name: "surname", "foreign", "bare", or "" for not at all."""
    if "·" in name:
        return "foreign"
    if (
        name in bundled("stop_words.txt")
        or name in bundled("offices.txt")
        or re.search("[一二三四五六七八九十元同是翌次末初晚早].?[年月]|[的了]|[间后时]$", name)
    ):
        return ""
    chinese, japanese = (len(bundled(file).prefix(name[:-1])) for file in ("surnames.tsv", "japanese_surnames.tsv"))
    if (chinese and len(name) <= max(chinese + 2, 4)) or (japanese and len(name) <= japanese + 4):
        return "surname"
    return "bare" if name not in bundled("places.txt") and name not in bundled("eras.tsv") else ""


def is_name(text: str) -> bool:
    """Whether a line is a name and nothing else, as a heading is."""
    opening = read_opening(text) if len(text) < 12 else None
    return opening is not None and opening.name == text.strip() and "bare" not in opening.signs


def opens_life(text: str) -> bool:
    """Whether a line plainly introduces a person: 林文德，字子明."""
    name, signs = read_opening(text)
    return (
        is_name(text) or "title" in signs or bool(name and signs & {"years", "alias", "native"} and "bare" not in signs)
    )
