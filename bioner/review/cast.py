"""The people of one biography as a workbook showed them, and as the user's rows change them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bioner.archive.corrections import Correction, Target, characters
from bioner.archive.database import digest, storable
from bioner.errors import InputError
from bioner.fold import fold
from bioner.review.marks import RIGHT, Row
from bioner.review.workbook import FACTS, facts, labels
from bioner.types import Biography, Mention, Person


def _occurrences(text: str, words: str, start: int, end: int) -> list[Mention]:
    """Where `words` stand in `text[start:end]`, in any script."""
    start = max(start, 0)
    window, key, found = fold(text[start:end]), fold(words), []
    at = window.find(key)
    while at >= 0:
        found.append(Mention(start + at, start + at + len(key), text[start + at : start + at + len(key)]))
        at = window.find(key, at + len(key))
    return found


def _plain(label: str) -> str:
    return label.partition("#")[0].strip()


def _merge(people: Sequence[Person]) -> Person:
    """One person with every mention and alias, and each fact from the first who has it."""
    known: dict[str, Any] = {
        name: next((value for person in people if (value := getattr(person, name)) is not None), None) for name in FACTS
    }
    known["aliases"] = tuple(dict.fromkeys(alias for person in people for alias in person.aliases))
    return replace(people[0], mentions=tuple(sorted({m for person in people for m in person.mentions})), **known)


def edited_facts(row: Row, person: Person) -> Person:
    """`person` with whatever the row says otherwise than it was shown."""
    shown = zip(FACTS, ("" if cell is None else storable(str(cell)).strip() for cell in facts(person)), strict=True)
    return replace(person, **{name: row.fact(name) for name, cell in shown if row.cells.get(name, cell) != cell})


class Cast:
    """Each person is known by a label: the one shown, until the user types another."""

    def __init__(self, biography: Biography) -> None:
        self.biography = biography
        self.shown = labels(biography)
        self.ends = [(person, relative) for person, relative, _ in biography.numbered_kinship()]
        self.corrections: list[Correction] = []
        self._now: dict[int, tuple[str, Person] | None] = dict(enumerate(zip(self.shown, biography, strict=True)))
        self._decided: dict[int, str] = {}  # the key of each row that has a verdict or an edit
        self._by_label = dict(zip(self.shown, biography, strict=True))

    def target(self, *people: Person) -> Target:
        """These people of this text."""
        return Target.of(self.biography, *people)

    def quoted(self, quotation: str) -> Mention:
        """Where the user's quotation stands."""
        words, text = quotation.replace("【", "").replace("】", ""), self.biography.text
        for found in _occurrences(text, quotation, 0, len(text)) or _occurrences(text, words or " ", 0, len(text)):
            return found
        raise InputError(f"The text of {self.biography.id} does not have the words {quotation}.")

    def at(self, index: int) -> Person | None:
        """Who the person shown at `index` is now; None if marked wrong."""
        now = self._now[index]
        return now and self._by_label[now[0]]

    def named(self, label: str) -> Person:
        """The person whom the user calls `label`, in either script."""
        if label not in self._by_label:
            label = next((known for known in self._by_label if fold(known) == fold(label)), label)
        if label not in self._by_label:
            problem = "is marked wrong" if label in self.shown else "is not listed: add the person, or choose from "
            choices = "" if label in self.shown else "、".join(self._by_label)
            raise InputError(f"{label or 'An empty name'}, in {self.biography.id}, {problem}{choices}.")
        return self._by_label[label]

    def mark(self, row: Row, index: int, *, done: bool) -> None:
        """Take the row that showed the person at `index`."""
        old, verdict = self.biography[index], row.choice("verdict", RIGHT)
        label = self.shown[index] if row["name"] == storable(self.shown[index]).strip() else row["name"]
        if verdict is not False and not _plain(label):
            raise InputError("The name is empty. To remove the person, mark the row wrong.")
        new = edited_facts(row, self._renamed(old, _plain(label) or old.name))
        edited = new != old or label not in ("", self.shown[index])
        self._now[index] = None if verdict is False and not edited else (label or self.shown[index], new)
        if edited or done or verdict is not None:
            self._decided[index] = row["key"]

    def _renamed(self, person: Person, name: str) -> Person:
        """A mention grows or shrinks to the new name where the text has it: 林文 to 林文德."""
        if name == person.name:
            return person
        text, reach = self.biography.text, len(name) - 1
        mentions = (
            [*_occurrences(text, name, m.start - reach, m.end + reach), m][0] if m.text == person.name else m
            for m in person.mentions
        )
        inferred = fold(name) not in fold(text)
        return replace(person, name=name, mentions=tuple(sorted(set(mentions))), surname_inferred=inferred)

    def settle(self) -> None:
        """After the last `mark`: merge those who now have one label, and note the decisions."""
        groups: dict[str, list[Person]] = defaultdict(list)
        for label, person in filter(None, self._now.values()):
            groups[label].append(person)
        merged = {label: _merge(people) for label, people in groups.items()}
        self._by_label = {self.shown[index]: merged[now[0]] for index, now in self._now.items() if now} | merged
        # Edits come last, so that a name made longer takes over the part of it that was only confirmed.
        for index in sorted(self._decided, key=lambda index: self.at(index) not in (None, self.biography[index])):
            old, new = replace(self.biography[index], name=self.shown[index]), self.at(index)
            target = self.target(old if new else self.biography[index])
            self.corrections.append(Correction(self._decided[index], "person", (target,), new is not None, new))

    def _spellings(self, row: Row, name: str) -> Iterator[str]:
        yield from (
            [row["written"]] if row["written"] else (name[cut:] for cut in range(3) if not cut or name[cut + 1 :])
        )

    def add(self, row: Row) -> None:
        """Take a row that names someone who was missed."""
        label, name, text = row["name"], _plain(row["name"]), self.biography.text
        if not name:
            raise InputError("The name is missing.")
        within = self.quoted(row["quotation"]) if row["quotation"] else Mention(0, len(text), text)
        found = (_occurrences(text, spelling, within.start, within.end) for spelling in self._spellings(row, name))
        mentions = next(filter(None, found), None)
        if mentions is None:
            raise InputError(f"{name} is not in {row['quotation'] or self.biography.id}. Give its form under written.")
        taken = characters(mention for person in self._by_label.values() for mention in person.mentions)
        free = [mention for mention in mentions if taken.isdisjoint(characters([mention]))]
        anchors = characters(person.mentions[0] for person in self._by_label.values() if person.mentions)
        if label in self._by_label:
            raise InputError(f"{label} is listed already. Call another person of that name {name}#2.")
        if not free and label != name and not anchors.isdisjoint(characters(mentions)):
            raise InputError(f"Under quotation, give words around a later {name} than the one that is listed.")
        person = Person(name, tuple(free or mentions), surname_inferred=fold(name) not in fold(text))
        person, right = edited_facts(row, person), row.choice("verdict", RIGHT) is not False
        key = digest("person", self.target().text, label)
        if right:
            self._by_label[label] = person
        target = self.target(replace(person, name=label))
        self.corrections.append(Correction(key, "person", (target,), right, person if right else None))
