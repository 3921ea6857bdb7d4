"""Read years in the Western calendar, 民國, and Chinese and Japanese reigns."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from statistics import median
from typing import NamedTuple

from bioner.cues.numerals import NUMBER, NUMERALS, parse_number
from bioner.cues.patterns import Match, pattern
from bioner.fold import fold
from bioner.lexicon import Lexicon, bundled

_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", fold("子丑寅卯辰巳午未申酉戌亥")
_YEAR = pattern(
    r"""(?={opener})
    (?: (?<![0-9]) (?<number>{number}) (?:\ ?[年載]|(?=（[0-9]{4}年?）年)) (?![代級])    # 光緒七年, 1905年
        (?:歲次)? (?:{cycle})?
      | (?<![0-9.]) (?<number>[12][0-9]{3}) (?=[-./）?？]|\ -|$|(?<=-....)[，。\n])      # 1901-1975
      | (?<number>[一二][〇一二三四五六七八九]{3}) (?=\ ?[-）])                              # 一九〇七～一九九〇
      | (?<cycle>{cycle}) 年?                                                         # 道光丙戌
    )
    (?:\ ?（ (?:[西公][元曆])? (?<gloss>[0-9]{3,4}|[一二][〇一二三四五六七八九]{3}) 年? [），])?   # 昭和三年（1928）
    """,
    opener=f"[0-9元{NUMERALS}{_STEMS}]",
    number=NUMBER,
    cycle=f"[{_STEMS}][{_BRANCHES}]",
)
_DATES_ALONE = pattern("(?<![^。\n；於])|(?<=，)[^，。]{1,4}年(?:[正閏一二三四五六七八九十]{1,3}月|[春夏秋冬卒薨])")
_IN_A_REIGN = pattern("(?r)[初中末間]|年間")
_BEFORE_ERA = pattern(
    r"(?r)(?: (?<republic>民國?前) | (?<bc>(?:[西公紀]元|(?<!{han}))前|[於在]前) | (?<ad>[西公]元|西曆) )\ ?"
)


class Year(NamedTuple):
    """A year that a text gives at `start:end`; years BC are negative."""

    start: int
    end: int
    value: int


class _Era(NamedTuple):
    first: int
    last: int
    foreign: bool


@cache
def _index(eras: Lexicon) -> dict[str, list[_Era]]:
    index = defaultdict(list)
    for name, first, last, *region in eras.rows:
        index[fold(name)].append(_Era(int(first), int(last), region not in ([], ["china"])))
    return dict(index)


def _in_era(era: _Era, found: Match) -> int | None:
    """The year in `era`, if the era lasted that long; texts run a year or two past a reign's end."""
    if cycle := found["cycle"]:
        place = 6 * _STEMS.index(cycle[0]) - 5 * _BRANCHES.index(cycle[1])
        year = era.first + (place + 4 - era.first - (era.first < 0)) % 60
    else:
        year = era.first + (parse_number(found["number"]) or 9999) - 1
    year += era.first < 0 <= year  # there was no year 0
    return year if year <= min(era.last + 2, 2200) else None


def find_years(key: str, eras: Lexicon | None = None) -> list[Year]:
    """Every year in a folded text. Where reigns share a name, the text's other years choose between them."""
    index = _index(bundled("eras.tsv") if eras is None else eras)
    readings: list[tuple[int, int, list[int]]] = []
    reign: list[_Era] = []
    done = 0
    for found in _YEAR.finditer(key):
        start, number = found.start(), parse_number(found["number"] or "")
        before = key[max(0, start - 6) : start].removesuffix(" ")
        name = next((before[-n:] for n in (4, 3, 2) if before[-n:] in index), "")
        prefix = _BEFORE_ERA.match(key, max(0, start - 4), start)
        if not name and number and number < 70:  # 天啟初…三年卒
            vague = (key[each.start() - 2 : each.start()] for each in _IN_A_REIGN.finditer(key, done, start))
            reign = next((index[word] for word in vague if word in index), reign)
        reign, done = index.get(name, reign), found.end()
        values: list[int | None] = []
        if found["gloss"]:
            values = [parse_number(found["gloss"])]
        elif number and prefix:
            values = [1912 - number if prefix["republic"] else -number if prefix["bc"] else number]
        elif number and not name and 200 < number < 2200 and not {"百", "千"} & set(found["number"]):
            values = [number]
        elif name or (number and (_DATES_ALONE.match(key, start) or found["number"] == "元")):  # 。十七年，卒
            values = [_in_era(era, found) for era in sorted(reign, key=lambda era: (era.foreign, era.first - era.last))]
        if possible := [value for value in values if value]:
            readings.append((prefix.start() if prefix else start - len(name), found.end(), possible))
    certain = [values[0] for _, _, values in readings if len(values) == 1]
    period = median(certain) if certain else None
    return [
        Year(start, end, values[0] if period is None else min(values, key=lambda value: abs(value - period)))
        for start, end, values in readings
    ]


def years_in(key: str) -> list[int]:
    """The years that a folded text speaks of."""
    return [year.value for year in find_years(key)]
