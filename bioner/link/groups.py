"""The appearances that are joined so far."""

from __future__ import annotations

from collections.abc import Iterable

from bioner.link.facts import VETO, Facts, Finding
from bioner.link.records import Record

_COSTLY = 16  # members, from which a group's facts are worth their memory


class Groups:
    """Disjoint sets of records, each named by its `leader`; no join puts a pair of `different` in one."""

    def __init__(self, different: Iterable[tuple[Record, Record]]) -> None:
        self._members: dict[Record, list[Record]] = {}
        self._barred: dict[Record, list[Record]] = {}
        self._facts: dict[Record, Facts] = {}
        self._costly_facts: dict[Record, Facts] = {}
        for first, second in different:
            self._barred.setdefault(first, []).append(second)
            self._barred.setdefault(second, []).append(first)

    def members(self, record: Record) -> list[Record]:
        """All who are joined with a record, itself included."""
        return self._members.get(record.leader) or [record]

    def barred(self, first: Record, second: Record) -> bool:
        """Whether the user keeps the two groups apart."""
        if first.leader not in self._barred or second.leader not in self._barred:
            return False
        return any(record.leader is second.leader for record in self._barred[first.leader])

    def conflicts(self, first: Record, second: Record) -> list[Finding]:
        """What speaks against joining the two groups."""
        return [] if first.leader is second.leader else self._facts_of(first).conflicts(self._facts_of(second))

    def may_join(self, first: Record, second: Record) -> bool:
        """Whether neither the user nor a veto keeps the two groups apart."""
        return not self.barred(first, second) and all(f.weight > VETO for f in self.conflicts(first, second))

    def join(self, first: Record, second: Record) -> None:
        """Make one group of two."""
        large, small = sorted((first.leader, second.leader), key=lambda leader: -len(self.members(leader)))
        if large in self._facts or large in self._costly_facts:
            self._facts_of(large).absorb(self._facts_of(small))
        self._facts.pop(small, None)
        self._costly_facts.pop(small, None)
        if small in self._barred:
            self._barred.setdefault(large, []).extend(self._barred.pop(small))
        for record in self._members.pop(small, [small]):
            record.leader = large
            self._members.setdefault(large, [large]).append(record)

    def release(self) -> None:
        """Forget the facts that are quick to gather again."""
        self._costly_facts |= {key: facts for key, facts in self._facts.items() if len(self.members(key)) >= _COSTLY}
        self._facts.clear()

    def _facts_of(self, record: Record) -> Facts:
        facts = self._facts.get(record.leader) or self._costly_facts.get(record.leader)
        if facts is None:
            first, *others = {(r.source.digest, r.appearance[1]): r for r in self.members(record)}.values()
            facts = self._facts[record.leader] = Facts.of(first)
            for other in others:
                facts.absorb(Facts.of(other))
        return facts
