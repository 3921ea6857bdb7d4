"""What linking keeps of a biography: no text, no mentions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from sys import intern

from bioner.fold import fold
from bioner.link.names import name_key
from bioner.link.periods import Years, period_of
from bioner.link.types import Appearance
from bioner.relations import RELATIONS, Sex
from bioner.types import Alias, Biography, Person

MOST_RELATIVES = 24  # that are looked at for one person, which keeps a long genealogy linear
_MOST_WORDINGS = 4
_SHORTEST_COPY = 40  # characters; two people can have the same shorter entry

# My first's second is my third.
_IMPLIED = {
    ("child", "parent"): "spouse",  # 父林阿水，母陳氏
    ("child", "sibling"): "child",  # 父林阿水，弟建國
    ("child", "grandparent"): "parent",  # 祖林海，父林阿水
    ("child", "child"): "grandchild",
    ("child", "spouse"): "son_in_law",
    ("spouse", "child"): "child",  # 娶黃月娥，長子建國
    ("spouse", "parent"): "father_in_law",
    ("parent", "spouse"): "parent",
    ("parent", "child"): "sibling",  # 長子建國，次子建民
    ("parent", "parent"): "grandparent",
    ("sibling", "parent"): "parent",
    ("sibling", "sibling"): "sibling",
    ("grandchild", "parent"): "child",
}


@dataclass(slots=True, eq=False)
class Source:
    """One biography. Its copies, in any script, have the same `digest`."""

    id: str
    digest: bytes
    period: Years | None
    people: tuple[Record, ...] = ()
    subject: int | None = None

    def dissolve(self) -> None:
        """Undo the cycles among the records, so that their memory is free at once."""
        for record in self.people:
            del record.kin, record.leader
        self.people = ()


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """One appearance. `kin` holds its stated ties, each as the relative's neutral relation and record."""

    source: Source
    appearance: Appearance
    name: str
    key: str
    sex: Sex | None
    born: int | None
    died: int | None
    native_place: str | None
    aliases: tuple[Alias, ...]
    kin: tuple[tuple[str, Record], ...] = ()
    wording: tuple[str, ...] = ()  # beside the name of someone named in passing: 僕射…, …奏曰
    marriage: str | None = None  # W1 for 元配, W2 for 繼室
    leader: Record = field(init=False)  # the same for all who are joined

    def __post_init__(self) -> None:
        self.leader = self

    @property
    def is_subject(self) -> bool:
        """Whether the biography is this person's own."""
        return self.source.subject == self.appearance[1]

    @property
    def in_passing(self) -> bool:
        """Whether the person is neither the subject nor anyone's relative, and so may be of another age."""
        return not (self.kin or self.is_subject)

    def relatives(self) -> list[tuple[str, Record]]:
        """The stated ties, then those that two of them imply."""
        return list(dict.fromkeys(islice(self._relatives(), MOST_RELATIVES)))

    def _relatives(self) -> Iterator[tuple[str, Record]]:
        yield from self.kin
        for first, between in self.kin:
            for second, relative in between.kin[:MOST_RELATIVES]:
                if relative is not self and (implied := _IMPLIED.get((first, second))):
                    yield implied, relative


def summarize(biography: Biography, document_id: str) -> Source:
    """The compact form of a biography."""
    key, ties = fold(biography.text), biography.numbered_kinship()
    source = Source(document_id, _digest(biography, key, document_id), period_of(key))
    source.people = people = tuple(
        Record(
            source,
            (document_id, index),
            intern(p.name),
            name_key(p.name),
            p.sex,
            p.born,
            p.died,
            p.native_place,
            p.aliases,
        )
        for index, p in enumerate(biography)
    )
    if biography.subject is not None:
        source.subject = biography.people.index(biography.subject)
    kin: dict[Record, list[tuple[str, Record]]] = {}
    for person, relative, tie in ties:
        first, second, relation = people[person], people[relative], RELATIONS[tie.relation]
        kin.setdefault(first, []).append((relation.neutral, second))
        kin.setdefault(second, []).append((relation.inverse, first))
        second.sex = second.sex or relation.sex
        if tie.relation == "wife" and tie.code and tie.code[-1].isdigit():
            second.marriage = tie.code
    for record, stated in kin.items():
        record.kin = tuple(stated)
    for record, named in zip(people, biography, strict=True):
        if record.in_passing:
            record.wording = tuple(islice(dict.fromkeys(_wording(named, key)), _MOST_WORDINGS))
    return source


def _wording(person: Person, key: str) -> Iterator[str]:
    for mention in person.mentions:
        before, after = key[max(mention.start - 2, 0) : mention.start], key[mention.end : mention.end + 2]
        for words, shown in (before, f"{before}…"), (after, f"…{after}"):
            if len(mention.text) > 1 and len(words) == 2 and words.isalpha():
                yield intern(shown)


def _digest(biography: Biography, key: str, document_id: str) -> bytes:
    people = [(p.name, p.sex, p.born, p.died, p.native_place, p.aliases) for p in biography]
    ties = [(person, tie.relation, relative) for person, relative, tie in biography.numbered_kinship()]
    content = key + fold(repr((people, ties))) if len(key) >= _SHORTEST_COPY else ascii(document_id)
    return blake2b(content.encode(), digest_size=16).digest()
