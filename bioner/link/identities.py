"""Turn groups of appearances into identities with ids."""

from __future__ import annotations

from base64 import b32encode
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b

from bioner.link.groups import Groups
from bioner.link.names import is_full, name_key
from bioner.link.records import Record, Source
from bioner.link.types import Identity
from bioner.types import Alias


def name_groups(
    sources: Collection[Source], groups: Groups
) -> tuple[tuple[Identity, ...], dict[str, str], dict[str, tuple[str, ...]]]:
    """The identities, the retired ids, and each document's ids. Uses the sources up."""
    ids = {source.id: list(_own_ids(source)) for source in sources}
    identities, retired = [], {}
    for source in sources:
        for leader in (record for record in source.people if record.leader is record):
            members = sorted(groups.members(leader), key=lambda member: (not member.is_subject, member.appearance))
            anchor, *others = (member.appearance for member in members)
            identities.append(identity := _identity(ids[anchor[0]][anchor[1]], members))
            for document_id, index in others:
                retired[ids[document_id][index]] = identity.id
                ids[document_id][index] = identity.id
        source.dissolve()
    identities.sort(key=lambda identity: identity.appearances[0])
    return tuple(identities), retired, {document_id: tuple(own) for document_id, own in ids.items()}


def _own_ids(source: Source) -> Iterator[str]:
    """Ids from the names, not the indexes, which shift when a better model finds one more person."""
    seen: Counter[str] = Counter()
    for record in source.people:
        seen[record.key] += 1
        digest = blake2b(ascii((source.id, record.key, seen[record.key])).encode(), digest_size=10).digest()
        yield "P" + b32encode(digest)[:12].decode()


def _identity(identity_id: str, members: Sequence[Record]) -> Identity:
    """Each fact from the first of the members that states it."""
    named = next((member for member in members if is_full(member.key)), members[0])
    aliases: dict[str, Alias] = {}
    for alias in (alias for member in members for alias in member.aliases):
        aliases.setdefault(name_key(alias.text), alias)
    for member in members:
        if member.key != named.key and is_full(member.key):
            aliases.setdefault(member.key, Alias(member.name, "other"))
    aliases.pop(named.key, None)
    return Identity(
        identity_id,
        named.name,
        next((member.sex for member in members if member.sex), None),
        next((member.born for member in members if member.born is not None), None),
        next((member.died for member in members if member.died is not None), None),
        next((member.native_place for member in members if member.native_place), None),
        tuple(aliases.values()),
        tuple(member.appearance for member in members),
    )
