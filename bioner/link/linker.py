"""Join the appearances of an archive into identities."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from bioner.errors import InputError
from bioner.link.evidence import Census
from bioner.link.groups import Groups
from bioner.link.identities import name_groups
from bioner.link.names import is_nameless, other_keys
from bioner.link.namesakes import Namesakes
from bioner.link.records import Record, Source, summarize
from bioner.link.types import Appearance, Linking, Pair
from bioner.types import Biography

Decisions = Iterable[tuple[Appearance, Appearance]]


def link(biographies: Iterable[Biography], *, same: Decisions = (), different: Decisions = ()) -> Linking:
    """Tell who is the same person in biographies that each have an `id`; their order does not matter.

    `same` and `different` are pairs of appearances that a user has decided, and win over all evidence.
    """
    sources = _read(biographies)
    groups = Groups(_resolve(different, sources))
    decided, contradicted = _obey(_resolve(same, sources), groups)
    copied = list(_join_copies(sources.values(), groups))
    found, doubts = _compare(sources.values(), {pair.second for pair in copied}, groups)
    doubtful = (*contradicted, *_open_doubts(doubts, sources, groups))
    identities, retired, ids = name_groups(sources.values(), groups)
    return Linking(identities, (*decided, *copied, *found), doubtful, retired, ids)


def _read(biographies: Iterable[Biography]) -> dict[str, Source]:
    """The compact form of each biography, in the order of their ids."""
    sources: dict[str, Source] = {}
    for biography in biographies:
        if not isinstance(biography, Biography):
            raise TypeError(f"link takes Biography objects, not {type(biography).__name__}: pass a list of them.")
        if biography.id is None:
            raise InputError("A biography has no id. Give each its own: extractor(text, id=...).")
        if biography.id in sources:
            raise InputError(f"Two biographies have the id {biography.id!r}. Give each its own.")
        sources[biography.id] = summarize(biography, biography.id)
    return dict(sorted(sources.items()))


def _resolve(decisions: Decisions, sources: dict[str, Source]) -> list[tuple[Record, Record]]:
    def record(appearance: Appearance) -> Record:
        document_id, index = appearance
        if document_id not in sources or not 0 <= index < len(sources[document_id].people):
            raise InputError(f"A decision names {appearance!r}, but no biography of that id has such a person.")
        return sources[document_id].people[index]

    return [(record(first), record(second)) for first, second in sorted(map(sorted, decisions))]


def _obey(same: list[tuple[Record, Record]], groups: Groups) -> tuple[list[Pair], list[Pair]]:
    """The joins that the user decided, and those that other decisions forbid."""
    joins, contradicted = [], []
    for first, second in same:
        if groups.barred(first, second):
            contradicted.append(Pair(first.appearance, second.appearance, "decisions contradict each other", 0.5))
        elif first.leader is not second.leader:
            groups.join(first, second)
            joins.append(Pair(first.appearance, second.appearance, "decided by the user", 1.0))
    return joins, contradicted


def _join_copies(sources: Iterable[Source], groups: Groups) -> Iterator[Pair]:
    originals: dict[bytes, Source] = {}
    for source in sources:
        for original, copy in zip(originals.setdefault(source.digest, source).people, source.people, strict=True):
            apart = original.leader is not copy.leader and not groups.barred(original, copy)
            if apart and (copy.kin or not is_nameless(copy.key)):
                groups.join(original, copy)
                yield Pair(original.appearance, copy.appearance, "copies of one text", 1.0)


def _compare(sources: Collection[Source], copies: set[Appearance], groups: Groups) -> tuple[list[Pair], list[Pair]]:
    """The joins and doubts that the evidence gives."""
    census = Census({source.digest: source for source in sources}.values())
    bearers = _bearers(record for source in sources for record in source.people if record.appearance not in copies)
    joins: list[Pair] = []
    doubts: list[Pair] = []
    # Rare names first, so that those whom they join can vouch for relatives with common names or none.
    for key in sorted(bearers, key=lambda key: (-census.name_weight(key, shared=False), key)):
        joined, doubted = Namesakes(key, bearers.pop(key), census, groups).settle()
        joins += joined
        doubts += doubted
        groups.release()
    return joins, doubts


def _bearers(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Who answers to each name that more than one does."""
    first: dict[str, Record] = {}  # most names have one bearer, and need no list
    bearers: dict[str, list[Record]] = {}
    for record in records:
        for key in (record.key, *other_keys(record.key, record.aliases)):
            if first.setdefault(key, record) is not record:
                bearers.setdefault(key, [first[key]]).append(record)
    return bearers


def _open_doubts(doubts: list[Pair], sources: dict[str, Source], groups: Groups) -> Iterator[Pair]:
    """The best doubt about each two identities, the likeliest first."""
    seen = set()
    for doubt in sorted(doubts, key=lambda doubt: -doubt.score):
        first, second = (
            sources[document_id].people[index].leader for document_id, index in (doubt.first, doubt.second)
        )
        pair = (first, second) if first.appearance < second.appearance else (second, first)
        if first is not second and pair not in seen and not groups.barred(first, second):
            seen.add(pair)
            yield doubt
