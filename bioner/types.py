"""The results: immutable, with offsets that count code points of the untouched text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, overload

from bioner.relations import Sex

if TYPE_CHECKING:
    import pandas as pd

AliasKind = Literal["courtesy", "art", "original", "pen", "posthumous", "foreign", "other"]


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of text that a recogniser takes for a name; `end` is exclusive."""

    start: int
    end: int
    label: str = "PER"
    confidence: float = 1.0
    source: str = ""


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    """One place where a person is named: `text` is `biography.text[start:end]`."""

    start: int
    end: int
    text: str

    def to_dict(self) -> dict[str, Any]:
        """The mention as plain JSON data."""
        return {"start": self.start, "end": self.end, "text": self.text}


@dataclass(frozen=True, slots=True)
class Dropped:
    """A candidate name that a filter stage rejected."""

    start: int
    end: int
    text: str
    stage: str


@dataclass(frozen=True, slots=True)
class Alias:
    """Another name that the text declares for a person: 字子明 is `Alias("子明", "courtesy")`."""

    text: str
    kind: AliasKind

    def to_dict(self) -> dict[str, Any]:
        """The alias as plain JSON data."""
        return {"text": self.text, "kind": self.kind}


@dataclass(frozen=True, slots=True)
class Person:
    """One individual in one biography. What the text does not say is None; years BC are negative."""

    name: str
    mentions: tuple[Mention, ...] = ()
    aliases: tuple[Alias, ...] = ()
    sex: Sex | None = None
    born: int | None = None
    died: int | None = None
    native_place: str | None = None
    surname_inferred: bool = False
    confidence: float = 1.0

    def to_dict(self) -> dict[str, Any]:
        """The person as plain JSON data."""
        return {
            "name": self.name,
            "mentions": [mention.to_dict() for mention in self.mentions],
            "aliases": [alias.to_dict() for alias in self.aliases],
            "sex": self.sex,
            "born": self.born,
            "died": self.died,
            "native_place": self.native_place,
            "surname_inferred": self.surname_inferred,
            "confidence": self.confidence,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Person:
        """The reverse of `to_dict`."""
        mentions = tuple(Mention(**mention) for mention in data.get("mentions", ()))
        aliases = tuple(Alias(**alias) for alias in data.get("aliases", ()))
        return cls(**{**data, "mentions": mentions, "aliases": aliases})


@dataclass(frozen=True, slots=True)
class Tie:
    """`relative` is `person`'s `relation`, as the words `evidence`, at `start:end`, state."""

    person: Person
    relation: str
    relative: Person
    code: str | None = None
    term: str | None = None
    start: int = 0
    end: int = 0
    evidence: str = ""
    source: str = ""
    confidence: float = 1.0

    def __repr__(self) -> str:
        return f"Tie({self.person.name!r}, {self.relation!r}, {self.relative.name!r}, code={self.code!r})"


_TIE_DETAILS = ("code", "term", "start", "end", "evidence", "source", "confidence")


@dataclass(frozen=True, slots=True)
class Biography(Sequence[Person]):
    """The people of one text, in order of first mention, and the ties that it states between them."""

    text: str = field(repr=False)
    people: tuple[Person, ...] = ()
    kinship: tuple[Tie, ...] = ()
    subject: Person | None = None
    id: str | None = None
    dropped: tuple[Dropped, ...] = field(default=(), repr=False, compare=False)

    @overload
    def __getitem__(self, index: int) -> Person: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Person, ...]: ...
    def __getitem__(self, index: int | slice) -> Person | tuple[Person, ...]:
        return self.people[index]

    def __len__(self) -> int:
        return len(self.people)

    def __iter__(self) -> Iterator[Person]:
        return iter(self.people)

    def numbered_kinship(self) -> list[tuple[int, int, Tie]]:
        """Each tie after the indexes in `people` of its person and its relative."""
        number = {id(person): index for index, person in enumerate(self.people)}
        return [(number[id(tie.person)], number[id(tie.relative)], tie) for tie in self.kinship]

    def to_dict(self) -> dict[str, Any]:
        """The biography as plain JSON data, in which people are referred to by their index."""
        return {
            "id": self.id,
            "text": self.text,
            "subject": None if self.subject is None else self.people.index(self.subject),
            "people": [person.to_dict() for person in self.people],
            "kinship": [
                {"person": person, "relation": tie.relation, "relative": relative}
                | {detail: getattr(tie, detail) for detail in _TIE_DETAILS}
                for person, relative, tie in self.numbered_kinship()
            ],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Biography:
        """The reverse of `to_dict`."""
        people = tuple(Person.from_dict(person) for person in data["people"])
        kinship = tuple(
            Tie(**{**tie, "person": people[tie["person"]], "relative": people[tie["relative"]]})
            for tie in data.get("kinship", ())
        )
        subject = None if data.get("subject") is None else people[data["subject"]]
        return cls(data["text"], people, kinship, subject, data.get("id"))

    def people_frame(self) -> pd.DataFrame:
        """A DataFrame with one row a person; its `mentions` column counts them."""
        import pandas as pd

        rows = [
            person.to_dict() | {"aliases": "、".join(a.text for a in person.aliases), "mentions": len(person.mentions)}
            for person in self.people
        ]
        return pd.DataFrame(rows, columns=list(Person("").to_dict())).astype({"born": "Int64", "died": "Int64"})

    def kinship_frame(self) -> pd.DataFrame:
        """A DataFrame with one row a tie."""
        import pandas as pd

        rows = [
            (tie.person.name, tie.relation, tie.relative.name, *(getattr(tie, detail) for detail in _TIE_DETAILS))
            for tie in self.kinship
        ]
        return pd.DataFrame(rows, columns=["person", "relation", "relative", *_TIE_DETAILS])

    def _repr_html_(self) -> str:
        from bioner.display import biography_html

        return biography_html(self)
