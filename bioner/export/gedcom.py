"""An archive as GEDCOM 5.5.1, for Gramps and other genealogy programs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from bioner.archive.sheets import replacing
from bioner.display.wording import printable
from bioner.export.pedigree import Couple, Household, Member, Pedigree
from bioner.family import Family, Step
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.link import Identity

# A line may have 255 bytes, a character takes four at most, and readers trim a space at either end of a piece.
_PIECE = re.compile(r".{0,58}[^ ](?! )|.{1,59}")
_SEXES = {"male": "M", "female": "F", None: "U"}


def write_gedcom(family: Family, path: Path) -> None:
    """Write the file, in UTF-8."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8-sig", newline="\r\n") as file:
        file.writelines(f"{line}\n" for line in _Records(family))


def _text(level: int, tag: str, value: str) -> Iterator[str]:
    """A line whose value stays text: it can neither start a new record nor read as a pointer."""
    first, *rest = (piece.replace("@", "@@") for piece in _PIECE.findall(printable(" ".join(value.split()))) or ["?"])
    yield f"{level} {tag} {first}"
    yield from (f"{level + 1} CONC {piece}" for piece in rest)


class _Records:
    """The lines of the file."""

    def __init__(self, family: Family) -> None:
        pedigree = Pedigree(family)
        documents = (document for one in family.people.values() for document, _ in one.appearances)
        self._lexicons = Lexicons()
        self._people = family.people
        self._households = pedigree.households()
        self._individuals = {member: f"@I{number}@" for number, member in enumerate(pedigree.members, 1)}
        self._families = {couple: f"@F{number}@" for number, couple in enumerate(self._households, 1)}
        self._sources = {document: f"@S{number}@" for number, document in enumerate(dict.fromkeys(documents), 1)}
        self._ties: dict[str, list[Step]] = defaultdict(list)
        self._stated: set[frozenset[str | int]] = set()
        for step in family.ties:
            self._ties[step.person.id].append(step)
            self._stated.add(frozenset((step.person.id, step.relative.id)))
        self._homes: dict[Member, list[Couple]] = defaultdict(list)
        for couple, household in self._households.items():
            for member in (*couple, *household.children):
                self._homes[member].append(couple)

    def __iter__(self) -> Iterator[str]:
        yield from ("0 HEAD", "1 SOUR bioner", f"2 VERS {version('bioner')}", "1 SUBM @U1@")
        yield from ("1 GEDC", "2 VERS 5.5.1", "2 FORM LINEAGE-LINKED", "1 CHAR UTF-8", "0 @U1@ SUBM", "1 NAME bioner")
        for member, pointer in self._individuals.items():
            yield f"0 {pointer} INDI"
            if isinstance(member.id, str):
                yield from self._person(self._people[member.id])
            else:
                yield from ("1 NAME 佚名 //", "1 NOTE A placeholder for a link that the texts do not name.")
            yield f"1 SEX {_SEXES[member.sex]}"
            yield from self._memberships(member)
        for couple, household in self._households.items():
            yield from self._family(couple, household)
        for document, pointer in self._sources.items():
            yield f"0 {pointer} SOUR"
            yield from _text(1, "TITL", document)
        yield "0 TRLR"

    def _person(self, one: Identity) -> Iterator[str]:
        name = one.name.replace("/", "／")  # slashes mark the surname
        cut = 0 if "·" in fold(name) else len(self._lexicons.surname(fold(name)))  # 約翰·陶德 is no 約
        yield from _text(1, "NAME", f"/{name[:cut]}/{name[cut:]}" if cut else name)
        if cut:
            yield from _text(2, "GIVN", name[cut:])
            yield from _text(2, "SURN", name[:cut])
        for alias in one.aliases:
            yield from _text(1, "NAME", alias.text.replace("/", "／"))
            yield f"2 TYPE {alias.kind}"
        for tag, year in (("BIRT", one.born), ("DEAT", one.died)):
            if year:
                yield from (f"1 {tag}", f"2 DATE {abs(year):03}{' B.C.' if year < 0 else ''}")
        if one.native_place:
            yield from _text(1, "FACT", one.native_place)
            yield "2 TYPE Native place"  # 籍貫 is where the family is from, not a birthplace
        yield f"1 REFN {one.id}"
        yield from dict.fromkeys(f"1 SOUR {self._sources[document]}" for document, _ in one.appearances)
        yield from self._associations(self._ties[one.id])

    def _associations(self, steps: Iterable[Step]) -> Iterator[str]:
        """Each tie as it was stated, with its code and quotations, whether the tree could draw it or not."""
        statements = defaultdict(list)
        for step in steps:
            words = f"{step.relation} ({step.code})" if step.code else step.relation
            statements[Member.of(step.relative), words].append(step)
        for (relative, words), citations in statements.items():
            yield f"1 ASSO {self._individuals[relative]}"
            yield from _text(2, "RELA", words)
            for step in citations:
                yield f"2 SOUR {self._sources[step.document or '']}"
                if step.page:
                    yield f"3 PAGE {step.page}"
                if step.tie.evidence:
                    yield "3 DATA"
                    yield from _text(4, "TEXT", step.tie.evidence)

    def _memberships(self, member: Member) -> Iterator[str]:
        for couple in self._homes[member]:
            if member in couple:
                yield f"1 FAMS {self._families[couple]}"
                continue
            yield f"1 FAMC {self._families[couple]}"
            if self._households[couple].children[member]:
                yield "2 PEDI adopted"
            for parent in couple:
                if member.named and isinstance(parent.id, str) and {member.id, parent.id} not in self._stated:
                    name = self._people[parent.id].name
                    yield from _text(1, "NOTE", f"That {name} is a parent is inferred, not stated.")

    def _family(self, couple: Couple, household: Household) -> Iterator[str]:
        yield f"0 {self._families[couple]} FAM"
        roles = ["WIFE"] if [member.sex for member in couple] == ["female"] else ["HUSB", "WIFE"]
        yield from (f"1 {role} {self._individuals[member]}" for role, member in zip(roles, couple, strict=False))
        if household.married:
            yield "1 MARR Y"
        yield from (f"1 CHIL {self._individuals[child]}" for child in household.children)
