"""Sort out the appearances that answer to one name."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from sys import intern

from bioner.link.evidence import COMMON_NAME, ENOUGH, Census, Profile, support
from bioner.link.facts import OTHER_TIMES, VETO, Finding
from bioner.link.groups import Groups
from bioner.link.names import is_nameless
from bioner.link.records import Record
from bioner.link.types import Pair

_NEIGHBOURS = 3  # compared with an appearance: so many of the subjects, and so many next to it in time
_HOLDERS = 2  # and so many who share each of its clues
_MOST_SUITORS = 12  # an appearance's best matches, among which a rival is looked for
_CLEAR_LEAD = 1.0  # of one match over another that excludes it
_FAMOUS = Finding(ENOUGH + 0.5, "same name, which many texts cite")
_RIVAL = Finding(0.0, "another bearer of the name fits as well")


class Namesakes:
    """The bearers of one name."""

    def __init__(self, key: str, records: Sequence[Record], census: Census, groups: Groups) -> None:
        self._key, self._groups = key, groups
        pairs = list(_candidates(key, [Profile.of(record, census) for record in records]))
        against = [groups.conflicts(a.record, b.record) for a, b in pairs]
        conflicts = {
            finding
            for (a, b), findings in zip(pairs, against, strict=True)
            if a.record.key == b.record.key
            for finding in findings
            if finding is not OTHER_TIMES or not (a.record.in_passing or b.record.in_passing)
        }
        # Texts of any age cite 孫綽, and nothing shows a second bearer of the name.
        self._famous = not conflicts and census.is_famous(key)
        weight = census.name_weight(key, shared=any(finding.weight <= VETO for finding in conflicts))
        self._name = _FAMOUS if self._famous else Finding(weight, "same rare name" if weight >= ENOUGH else "same name")
        weighed = (
            (_weight(self._support(*pair), self._counted(findings)), *pair)
            for pair, findings in zip(pairs, against, strict=True)
        )
        self._matches = sorted((match for match in weighed if match[0] >= COMMON_NAME), key=lambda match: -match[0])
        self._suitors: dict[Profile, list[tuple[float, Record]]] = {}
        for weight, first, second in self._matches:
            for own, other in (first, second), (second, first):
                if weight >= ENOUGH and len(suitors := self._suitors.setdefault(own, [])) < _MOST_SUITORS:
                    suitors.append((weight, other.record))

    def settle(self) -> tuple[list[Pair], list[Pair]]:
        """Join those who are one person, best match first. Returns the joins, and an appearance's best other match."""
        groups = self._groups
        joins, doubts = [], dict[Profile, Pair]()
        for promise, first, second in self._matches:
            a, b = first.record, second.record
            if a.leader is b.leader or groups.barred(a, b) or (promise < ENOUGH and second in doubts):
                continue
            # Weighed anew, since the groups have grown.
            found, against = self._support(first, second), self._counted(groups.conflicts(a, b))
            weight = _weight(found, against)
            if weight >= ENOUGH and all(finding.weight > VETO for finding in against):
                if not (self._has_rival(first, second, weight) or self._has_rival(second, first, weight)):
                    groups.join(a, b)
                    joins.append(_pair(a, b, found, against, weight))
                    continue
                against.append(_RIVAL)
            if weight >= COMMON_NAME:
                doubts.setdefault(second, _pair(a, b, found, against, min(weight, ENOUGH - 0.1)))
        return joins, list(doubts.values())

    def _support(self, first: Profile, second: Profile) -> list[Finding]:
        return [self._name, *support(first, second, self._key, self._groups)]

    def _counted(self, conflicts: list[Finding]) -> list[Finding]:
        return [finding for finding in conflicts if not (self._famous and finding is OTHER_TIMES)]

    def _has_rival(self, own: Profile, other: Profile, weight: float) -> bool:
        """Whether `own` fits someone about as well who is not `other`."""
        return any(
            self._counted(self._groups.conflicts(rival, other.record))
            for lead, rival in self._suitors.get(own, ())
            if lead > weight - _CLEAR_LEAD and rival.leader is not own.record.leader
        )


def _candidates(key: str, profiles: list[Profile]) -> Iterator[tuple[Profile, Profile]]:
    """The pairs worth weighing: a bounded number for each profile, never all."""
    profiles.sort(key=lambda profile: sum(profile.period) if profile.period else float("inf"))
    near = 0 if is_nameless(key) else _NEIGHBOURS
    subjects = [profile for profile in profiles if profile.record.is_subject][:near]
    profiles.sort(key=lambda profile: profile not in subjects)
    holders: dict[Hashable, tuple[Profile, ...]] = {}
    for place, profile in enumerate(profiles):
        earlier = [*subjects[:place], *profiles[max(place - near, 0) : place]]
        for clue in dict.fromkeys(profile.clues()):
            latest = holders.get(clue, ())
            earlier += latest
            holders[clue] = (*latest, profile)[-_HOLDERS:]
        yield from (
            (other, profile) for other in dict.fromkeys(earlier) if _comparable(key, other.record, profile.record)
        )


def _comparable(key: str, first: Record, second: Record) -> bool:
    if key in (first.key, second.key):
        return first.leader is not second.leader
    # An alias of both, as 字子明, brings two different names together only with a year of birth.
    return first.key != second.key and first.born is not None and first.born == second.born


def _weight(found: list[Finding], against: list[Finding]) -> float:
    return sum([finding.weight for finding in found + against])


def _pair(first: Record, second: Record, found: list[Finding], against: list[Finding], weight: float) -> Pair:
    reason = "; ".join(finding.reason for finding in found if finding.weight)
    if against:
        reason += "; but " + "; ".join(finding.reason for finding in against)
    return Pair(first.appearance, second.appearance, intern(reason), round(1 / (1 + 2 ** (ENOUGH - weight)), 3))
