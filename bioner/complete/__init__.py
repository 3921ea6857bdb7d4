"""What the ties and formulas imply about each person, after the ties have been made consistent."""

from __future__ import annotations

from collections.abc import Iterable

from bioner.complete.consistency import consistent
from bioner.complete.sex import sexes
from bioner.complete.surnames import inherited_surnames
from bioner.complete.vitals import Vitals
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.relations import RELATIONS, with_sex
from bioner.types import Biography, Dropped, Person, Tie

_LIKELY = 0.5  # a tie less likely than this says nothing of anyone's sex or surname


def complete(
    draft: Biography, ties: Iterable[Tie], lexicons: Lexicons, id: str | None = None, dropped: Iterable[Dropped] = ()
) -> Biography:
    """The finished biography, from one that has only people, and the ties proposed between them."""
    key = fold(draft.text)
    proposed = Biography(draft.text, draft.people, tuple(ties)).numbered_kinship()
    kinship = consistent(key, proposed)
    likely = [each for each in kinship if each[2].confidence >= _LIKELY]
    sex = sexes(key, draft, likely, lexicons)
    surnames = inherited_surnames(key, draft, likely, sex, lexicons)
    vitals = Vitals(key, draft, lexicons)
    people = tuple(
        Person(
            surnames.get(number, "") + person.name,
            person.mentions,
            person.aliases,
            sex.get(number),
            *vitals.years(person),
            vitals.native_place(person),
            surname_inferred=number in surnames,
            confidence=round(person.confidence, 4),
        )
        for number, person in enumerate(draft)
    )

    def finished(person: int, relative: int, tie: Tie) -> Tie:
        relation, code = tie.relation, tie.code
        if relative in sex and (gendered := with_sex(relation, sex[relative])) != relation:
            vague = code == RELATIONS[relation].code or RELATIONS[relation].sex is not None
            relation, code = gendered, RELATIONS[gendered].code if vague else code
        # Only the root of the doubt about a name counts, since a kin formula speaks for the name too.
        confidence = round(tie.confidence * min(people[person].confidence, people[relative].confidence) ** 0.5, 4)
        details = (tie.term, tie.start, tie.end, tie.evidence, tie.source, confidence)
        return Tie(people[person], relation, people[relative], code, *details)

    subject = next((new for old, new in zip(draft, people, strict=True) if old is draft.subject), None)
    return Biography(draft.text, people, tuple(finished(*tie) for tie in kinship), subject, id, tuple(dropped))
