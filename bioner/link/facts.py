"""What is known of a person from all their appearances, and what speaks against two people being one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bioner.fold import fold, fold_pattern
from bioner.link.names import is_nameless, name_key, other_keys, surname
from bioner.link.periods import Years, gap
from bioner.link.records import MOST_RELATIVES, Record
from bioner.relations import Sex


class Finding(NamedTuple):
    """One point for or against a join. A weight of 1 stands for odds of about ten to one."""

    weight: float
    reason: str


VETO = -5.0  # a finding of this weight forbids a join, whatever speaks for it

_SAME_TEXT = Finding(VETO, "two people in one text")
_SEX = Finding(VETO, "different sexes")
_LIFE = Finding(VETO, "life years that cannot be one person's")
OTHER_TIMES = Finding(-2.0, "texts of different times")
# Texts can rightly differ on these: a place is renamed, a son is adopted.
_DETAILS = {
    "native place": Finding(-2.5, "different native places"),  # 臺北士林人, 彰化鹿港人
    "courtesy": Finding(-3.0, "different courtesy names"),  # 字子明, 字伯修
    "father": Finding(-4.0, "different fathers"),  # 父阿水, 父天來
    "mother": Finding(-2.0, "mothers of different surnames"),  # 母陳氏, 母黃氏
    "husband": Finding(-2.0, "different husbands"),  # 簡建國妻陳秀英, 簡志明妻陳秀英
    "marriage": Finding(-4.0, "different marriages"),  # 元配陳氏, 繼室陳氏
}
_MOST_VALUES = 8  # of one detail
_LONGEST_LIFE = 120
_SLACK = 1  # year, which the lunar calendar and ages counted in 歲 put between two sources
_FAR_APART = 80  # years between two texts
# How many years after such a relative a person can be born.
_BORN_AFTER = {
    "parent": (12, 75),
    "child": (-75, -12),
    "grandparent": (28, 140),
    "grandchild": (-140, -28),
    "spouse": (-60, 60),
    "sibling": (-50, 50),
}
_DIVISION = re.compile(fold_pattern("(?<=..)[省縣市郡府廳鄉鎮區庄街]"))


@dataclass(slots=True)
class Facts:
    """`birth` and `death` are the years in which these can lie; `period` is the time that the texts speak of."""

    texts: set[bytes]
    sex: Sex | None
    birth: Years | None
    death: Years | None
    period: Years | None
    details: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, record: Record) -> Facts:
        """What one appearance says."""
        death = None if record.died is None else (record.died, record.died)
        details: dict[str, tuple[str, ...]] = {}
        for detail, value in _details(record):
            details[detail] = (*details.get(detail, ()), value)[:_MOST_VALUES]
        return cls({record.source.digest}, record.sex, _birth(record), death, period(record), details)

    def absorb(self, other: Facts) -> None:
        """Add what is known of someone who turns out to be the same person."""
        self.texts |= other.texts
        self.sex = self.sex or other.sex
        self.birth, self.death = _narrow(self.birth, other.birth), _narrow(self.death, other.death)
        periods = (*(self.period or ()), *(other.period or ()))
        self.period = (min(periods), max(periods)) if periods else None
        for detail, values in other.details.items():
            self.details[detail] = tuple(dict.fromkeys(self.details.get(detail, ()) + values))[:_MOST_VALUES]

    def conflicts(self, other: Facts) -> list[Finding]:
        """All that speaks against these being facts of one person."""
        found = [
            _DETAILS[detail]
            for detail, values in self.details.items()
            if detail in other.details and not any(alike(a, b) for a in values for b in other.details[detail])
        ]
        if not self.texts.isdisjoint(other.texts):
            found.append(_SAME_TEXT)
        if self.sex and other.sex and self.sex != other.sex:
            found.append(_SEX)
        if gap(self.birth, other.birth) > _SLACK or gap(self.death, other.death) > _SLACK:
            found.append(_LIFE)
        elif gap(self.period, other.period) > _FAR_APART:
            found.append(OTHER_TIMES)
        return found


def alike(first: str, second: str) -> bool:
    """Whether one name can be the other, written more fully: 士林 and 臺北士林, 文炳 and 廖文炳."""
    return first[-2:] in second or second[-2:] in first


def place_key(place: str) -> str:
    """What 臺北市士林區 and 台北士林 have in common."""
    return _DIVISION.sub("", fold(place))


def period(record: Record) -> Years | None:
    """The time of a person's life, or else of the text; a remote ancestor is not of the text's time."""
    if record.born is not None and record.died is not None:
        return record.born, record.died
    if not record.is_subject and any(relation == "descendant" for relation, _ in record.kin):
        return None
    return record.source.period


def _narrow(first: Years | None, second: Years | None) -> Years | None:
    if not (first and second):
        return first or second
    start, end = sorted((max(first[0], second[0]), min(first[1], second[1])))
    return start, end


def _own_birth(record: Record) -> Years | None:
    if record.born is not None:
        return record.born, record.born
    return None if record.died is None else (record.died - _LONGEST_LIFE, record.died)


def _birth(record: Record) -> Years | None:
    if own := _own_birth(record):
        return own
    for relation, relative in record.kin:
        if (after := _BORN_AFTER.get(relation)) and (birth := _own_birth(relative)):
            return birth[0] + after[0], birth[1] + after[1]
    return None


def _details(record: Record) -> Iterator[tuple[str, str]]:
    if record.native_place:
        yield "native place", place_key(record.native_place)
    if record.marriage:
        yield "marriage", record.marriage
    yield from (("courtesy", name_key(alias.text)) for alias in record.aliases if alias.kind == "courtesy")
    for relation, man in record.relatives():
        father, husband = relation == "parent" and man.sex == "male", relation == "spouse" and record.sex == "female"
        if (father or husband) and not is_nameless(man.key):
            keys = (man.key, *other_keys(man.key, man.aliases))
            yield from (("father" if father else "husband", key) for key in keys)
    for relation, parent in record.kin[:MOST_RELATIVES]:  # stated ties only: a father's wife may be a stepmother
        if relation == "parent" and parent.sex == "female":
            yield from (("mother", surname(key)) for key in (parent.key, *other_keys(parent.key, ())))
