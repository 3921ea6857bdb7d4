"""The keys under which a name is looked up, and how much a name says about who bears it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from math import log10, prod
from sys import intern

from bioner.fold import fold, fold_pattern
from bioner.lexicon import Lexicons, bundled
from bioner.types import Alias


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile(fold_pattern("|".join(alternatives)))


_NO_PART_OF_A_NAME = _pattern(
    r"\s|·",  # 約翰·陶德
    "^釋(?!迦)(?=..)",  # 釋慧遠
    "(?<=..)(?:[禪法律國大]師|和[尚上]|三藏|居士|先生)$",  # 神會禪師
)
_LADY = _pattern("(?<=.)太?(?:夫人|孺人|安人|宜人|恭人|淑人)$")  # 陳太孺人
_NAMELESS = _pattern(".{1,3}氏", ".{0,2}某")  # 陳氏, 張某
_PARTIAL = _pattern(
    ".?",  # 楨
    ".[公師君翁侯王]",  # 遠公
    ".{1,2}[帝后]|.[宗祖皇]",  # 文帝, 太宗
    ".(?:[禪法律國大]師|和[尚上]|居士|先生|將軍)",  # 張將軍
)
_MONARCH = _pattern(
    "[太高中世睿玄肅代德順憲穆敬文武宣懿僖昭莊明真仁英神哲徽欽孝光寧理度聖興道景熙章成熹]宗",  # 玄宗
    "[秦漢魏晉宋齊梁陳周隋].帝",  # 梁武帝
)
_SHARE_OF_ONE_CHARACTER = 0.3  # of given names
_LEAST_SHARE = 1e-4  # the lists count modern names, and would make any classical character a marvel
_COHESION = 0.7  # 1 if the characters of a given name were chosen one by one
_USUAL_SURNAME = 1e-4  # of the population
_PRIOR_NAMES = 1000  # the lists weigh as much as this many names of the archive

_lexicons = cache(Lexicons)


def name_key(name: str) -> str:
    """What the spellings of one name have in common."""
    return intern(_LADY.sub("氏", _NO_PART_OF_A_NAME.sub("", fold(name).casefold())))


def surname(key: str) -> str:
    """The surname that a key starts with, or ""."""
    return _lexicons().surname(key)


def is_nameless(key: str) -> bool:
    """Whether a key is only a surname with 氏 or 某."""
    return _NAMELESS.fullmatch(key) is not None


def is_full(key: str) -> bool:
    """Whether a key is a name, and not a part of one or a title."""
    return not is_nameless(key) and _PARTIAL.fullmatch(key) is None


def is_monarch(key: str) -> bool:
    """Whether a key is a title that only one person bore in any age."""
    return _MONARCH.fullmatch(key) is not None


def is_bare(key: str) -> bool:
    """Whether a key is likelier a given name, a monk's name or a style than a surname and a name: 僧辯, 文德."""
    return len(key) == 2 and _surname_share(key[0]) < max(_USUAL_SURNAME, _character_shares().get(key[0], 0))


def other_keys(key: str, aliases: Iterable[Alias]) -> list[str]:
    """What else another text may call the bearer of a name."""
    return [other for other in dict.fromkeys(_other_keys(key, aliases)) if len(other) > 1 and other != key]


def _other_keys(key: str, aliases: Iterable[Alias]) -> Iterator[str]:
    if len(key) > 2 and key[1] == "氏":
        yield key[0] + key[2:]  # 簡氏匏 is 簡匏
    if (len(key) == 4 or key[2:] == "氏") and len(surname(key)) == len(surname(key[1:])) == 1:
        yield key[1:]  # 游簡阿敏 was 簡阿敏 before she married
    for alias in aliases:
        other, family = name_key(alias.text), surname(key)
        yield other
        if len(other) <= 2 and not other.startswith(family):
            yield family + other  # 蘇軾，號東坡 is 蘇東坡


@cache
def _character_shares() -> dict[str, float]:
    counts = {key: int(men) + int(women) for key, (men, women) in bundled("given_characters.tsv").items()}
    total = sum(counts.values())
    return {key: count / total for key, count in counts.items()}


def _surname_share(key: str) -> float:
    if key in _lexicons().surnames:
        return _number(_lexicons().surnames[key]) / 1e6
    return _number(_lexicons().japanese_surnames.get(key, ())) / 1.25e8


def _number(columns: tuple[str, ...]) -> int:
    return int(columns[0]) if columns else 0


def _split(key: str) -> tuple[str, str]:
    head = surname(key) or key[:1]
    return head, key[len(head) :]


class Rarity:
    """How rare names are, by the bundled lists and by the archive: in a clan's book its surname says nothing."""

    def __init__(self, keys: Collection[str]) -> None:
        self._heads: Counter[str] = Counter()
        self._characters: Counter[str] = Counter()
        self._givens: Counter[str] = Counter()
        for head, given in map(_split, filter(is_full, keys)):
            self._heads[head] += 1
            self._givens[given] += 1
            self._characters.update(given)
        self._head_total, self._character_total = self._heads.total(), self._characters.total()

    def __call__(self, key: str) -> float:
        """6 for a name that one person in a million bears."""
        head, given = _split(key[:8])
        length = _SHARE_OF_ONE_CHARACTER if len(given) == 1 else 1 - _SHARE_OF_ONE_CHARACTER
        own = self._given(given)
        if len(given) > 1:  # 怡君 is far commoner than its characters make it
            own = max(own**_COHESION, (self._givens[given] - 1) / (self._head_total + _PRIOR_NAMES))
        share = _blend(self._heads[head], self._head_total, _surname_share(head)) * length * own
        # 文德 may be a given name whose surname the text leaves out.
        return -log10(max(share, self._given(key) if len(key) <= 2 else 0))

    def _given(self, given: str) -> float:
        listed = _character_shares()
        return prod(_blend(self._characters[c], self._character_total, listed.get(c, 0)) for c in given)


def _blend(count: int, total: int, listed: float) -> float:
    """A share among the other names of the archive, drawn toward the listed share."""
    return max(_LEAST_SHARE, (max(count - 1, 0) + _PRIOR_NAMES * listed) / (total + _PRIOR_NAMES))
