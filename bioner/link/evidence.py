"""What speaks for two appearances being one person."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from math import log10

from bioner.link.facts import Finding, alike, period, place_key
from bioner.link.groups import Groups
from bioner.link.names import Rarity, is_bare, is_full, is_monarch, is_nameless, name_key
from bioner.link.periods import Years, gap
from bioner.link.records import Record, Source
from bioner.relations import with_sex

ENOUGH = 6.5  # the weight at which two appearances are joined
COMMON_NAME = 4.0  # the least that a full name weighs
_RARE_NAME = ENOUGH + 0.5  # the most: any conflict outweighs what it has to spare
_SHARED_NAME = ENOUGH - 1.3  # the most, without a surname or once the archive is known to hold two bearers
_MONARCH = ENOUGH - 0.5
_PARTIAL_NAME = 3.0
_FAMOUS_TEXTS, _FAMOUS_RARITY = 6, 5.5  # the least of each
_OTHER_NAME = -0.5  # one text has the name only as an alias
_YEAR, _NEXT_YEAR = 2.0, 1.0
_ALIAS = 2.5
_TOWN, _REGION = 1.5, 0.7
_JOINED_RELATIVE, _NAMED_RELATIVE, _OTHER_RELATIVE = 4.0, 3.0, 1.0
_EACH_IN_THE_OTHER = 2.5
_WORDING = 1.5
_COMPANION = 1.0
_MOST_COMPANIONS = 24  # kept for a text
_COUNTED_COMPANIONS = 3
_SAME_TIME = 30  # years
_PRIOR_TEXTS = 20  # so few texts say nothing of what is usual in an archive
# 陳氏 is known by whose wife, mother or grandmother she is; a man's daughters are all 陳氏.
_DEFINING = {"spouse", "child", "grandchild"}


class Census:
    """What is usual in an archive, and so no sign that two people are one."""

    def __init__(self, sources: Collection[Source]) -> None:
        texts = Counter(key for source in sources for key in {record.key for record in source.people})
        self.rarity = cache(Rarity(texts))
        self._texts, self._appearances = texts, texts.total()
        self._wordings = Counter(words for source in sources for record in source.people for words in record.wording)
        self._middles = sorted(sum(source.period) // 2 for source in sources if source.period)
        # Someone whom every other text names, as 蔣中正, is no sign.
        self._companions = {
            key: min(1.0, log10((len(sources) + _PRIOR_TEXTS) / count) / 2, self.rarity(key) / ENOUGH) * _COMPANION
            for key, count in texts.items()
            if count > 1 and is_full(key)
        }
        self._company = {source.digest: self._telling(source) for source in sources}

    def _telling(self, source: Source) -> tuple[str, ...]:
        keys = dict.fromkeys(record.key for record in source.people if record.key in self._companions)
        return tuple(nlargest(_MOST_COMPANIONS, keys, key=self._companions.__getitem__))

    def company(self, record: Record) -> dict[str, float]:
        """The others in a record's text whom more texts name, each with its weight."""
        return {key: self._companions[key] for key in self._company[record.source.digest] if key != record.key}

    def time_weight(self, years: Years) -> float:
        """How unusual it is for a text to speak of that time."""
        middle = sum(years) // 2
        near = bisect_right(self._middles, middle + 50) - bisect_left(self._middles, middle - 50)
        return log10((len(self._middles) + _PRIOR_TEXTS) / (near + _PRIOR_TEXTS))

    def is_famous(self, key: str) -> bool:
        """Whether far more texts have a full name than chance would give it to different people."""
        cited = self._texts[key] >= _FAMOUS_TEXTS and is_full(key) and not is_bare(key)
        return cited and self.rarity(key) >= _FAMOUS_RARITY

    def wording(self, record: Record) -> dict[str, float]:
        """The words next to a name, each with its weight; 先生 says less than 僕射."""
        return {w: min(_WORDING, max(log10(self._appearances / self._wordings[w]) / 2, 0)) for w in record.wording}

    def name_weight(self, key: str, *, shared: bool) -> float:
        """How much it says that two appearances have this name."""
        if is_monarch(key):
            return _MONARCH
        if not is_full(key):
            return 0.0 if is_nameless(key) else _PARTIAL_NAME
        most = _SHARED_NAME if shared or is_bare(key) else _RARE_NAME
        return min(max(self.rarity(key), COMMON_NAME), most)


@dataclass(slots=True, eq=False)
class Profile:
    """A record laid out for comparing."""

    record: Record
    period: Years | None
    time_weight: float
    place: str
    aliases: dict[str, str]
    relatives: dict[tuple[str, str], Record]  # by relation and key
    company: dict[str, float]
    wording: dict[str, float]

    @classmethod
    def of(cls, record: Record, census: Census) -> Profile:
        """Lay a record out."""
        years = period(record)
        return cls(
            record,
            years,
            census.time_weight(years) if years else 0.0,
            place_key(record.native_place or ""),
            {name_key(alias.text): alias.text for alias in record.aliases},
            {(relation, relative.key): relative for relation, relative in record.relatives()},
            census.company(record),
            census.wording(record),
        )

    def clues(self) -> Iterator[Hashable]:
        """Keys under which to find the bearers of the same name who have something else in common."""
        record = self.record
        if is_nameless(record.key):
            yield from ((relation, relative.leader) for relation, relative in record.relatives())
            return
        yield from ((kind, year) for kind, year in (("born", record.born), ("died", record.died)) if year is not None)
        yield from (*self.aliases, *self.relatives, *self.company, *self.wording)
        if self.place:
            yield self.place[-2:]


def support(first: Profile, second: Profile, key: str, groups: Groups) -> list[Finding]:
    """What two appearances that answer to the name `key` have in common besides."""
    a, b = first.record, second.record
    if is_nameless(key):
        theirs = {(relation, relative.leader) for relation, relative in b.relatives() if relation in _DEFINING}
        shared = (tie for tie in a.relatives() if (tie[0], tie[1].leader) in theirs)
        return [_relative(ENOUGH + 1, *tie) for tie in shared][:1]
    found = [*_particulars(first, second, key), *_relatives(first, second, groups), *_company(first, second, key)]
    if not a.key == b.key == key:
        found.append(Finding(_OTHER_NAME, f"{a.name} is {b.name}"))
    return found


def _particulars(first: Profile, second: Profile, key: str) -> Iterator[Finding]:
    a, b = first.record, second.record
    for event, one, other in ("born", a.born, b.born), ("died", a.died, b.died):
        if one is not None and other is not None and abs(one - other) <= 1:
            yield (
                Finding(_YEAR, f"both {event} in {one}")
                if one == other
                else Finding(_NEXT_YEAR, f"{event} a year apart")
            )
    for alias, text in first.aliases.items():
        if alias in second.aliases and not key.endswith(alias):
            yield Finding(_ALIAS, f"both called {text}")
    if first.place and second.place and alike(first.place, second.place):
        town = first.place[-2:] == second.place[-2:] and len(first.place + second.place) > 5
        yield Finding(
            _TOWN if town else _REGION, f"both from {min(a.native_place or '', b.native_place or '', key=len)}"
        )
    if words := max(sorted(first.wording.keys() & second.wording.keys()), key=first.wording.__getitem__, default=""):
        yield Finding(first.wording[words], f"both texts say {words}")
    if first.period and second.period and gap(first.period, second.period) <= _SAME_TIME:
        yield Finding(min(first.time_weight, second.time_weight), "texts of the same time")


def _relatives(first: Profile, second: Profile, groups: Groups) -> Iterator[Finding]:
    for tie, one in first.relatives.items():
        if (other := second.relatives.get(tie)) is None:
            continue
        if one.leader is other.leader:
            yield _relative(_JOINED_RELATIVE, tie[0], one)
        elif groups.may_join(one, other):
            yield _relative(_NAMED_RELATIVE if is_full(one.key) else _OTHER_RELATIVE, tie[0], one)


def _relative(weight: float, relation: str, relative: Record) -> Finding:
    return Finding(weight, f"same {with_sex(relation, relative.sex).replace('_', '-')} {relative.name}")


def _company(first: Profile, second: Profile, key: str) -> Iterator[Finding]:
    shared = first.company.keys() & second.company.keys()
    if not shared:
        return
    shared -= {key, *(name for _, name in first.relatives.keys() & second.relatives.keys())}
    for own, other in (first, second), (second, first):
        text = other.record.source
        if own.record.is_subject and text.subject is not None and (subject := text.people[text.subject]).key in shared:
            shared.remove(subject.key)
            yield Finding(
                _EACH_IN_THE_OTHER * own.company[subject.key], f"named in each other's lives with {subject.name}"
            )
    for name in nlargest(_COUNTED_COMPANIONS, sorted(shared), key=first.company.__getitem__):
        yield Finding(first.company[name], f"both texts name {name}")
