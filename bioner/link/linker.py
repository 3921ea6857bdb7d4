"""Join appearances into identities."""

from __future__ import annotations

from base64 import b32encode
from collections.abc import Iterable
from hashlib import blake2b

from bioner.link.types import Appearance, Identity, Linking, Pair
from bioner.types import Biography


def link(
    biographies: Iterable[Biography],
    *,
    same: Iterable[tuple[Appearance, Appearance]] = (),
    different: Iterable[tuple[Appearance, Appearance]] = (),
) -> Linking:
    """One identity an appearance, but for those that the user calls the same."""
    people = {(str(b.id), index): person for b in biographies for index, person in enumerate(b)}
    own = {at: "P" + b32encode(blake2b(ascii(at).encode()).digest())[:12].decode() for at in people}
    groups = {at: (at,) for at in sorted(people)}
    joins = tuple(Pair(first, second, "decided by the user", 1.0) for first, second in sorted(same))
    for join in joins:
        group = tuple(sorted({*groups[join.first], *groups[join.second]}))
        groups.update(dict.fromkeys(group, group))
    identities = tuple(
        Identity(own[group[0]], p.name, p.sex, p.born, p.died, p.native_place, p.aliases, group)
        for group in sorted(set(groups.values()))
        for p in [people[group[0]]]
    )
    ids: dict[str, tuple[str, ...]] = {}
    for (document, _), group in groups.items():
        ids[document] = (*ids.get(document, ()), own[group[0]])
    return Linking(identities, joins, (), {own[at]: own[g[0]] for at, g in groups.items() if at != g[0]}, ids)
