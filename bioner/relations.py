"""The kin relations that a tie can have, and what each one implies."""

from __future__ import annotations

from typing import Literal, NamedTuple

Sex = Literal["male", "female"]


class Relation(NamedTuple):
    """What it means that B is A's `name`."""

    name: str
    neutral: str  # the same relation without B's sex: "parent" for "father"
    inverse: str  # the neutral relation of A to B
    sex: Sex | None  # B's
    generation: int | None  # of B above A, at least; None if the relation does not say
    code: str | None  # China Biographical Database notation, where the relation alone settles it


# neutral name, inverse, generation, then name and code for: either sex, a man, a woman
_FAMILIES = (
    ("parent", "child", 1, "G-1", ("father", "F"), ("mother", "M")),
    ("child", "parent", -1, "G+1", ("son", "S"), ("daughter", "D")),
    ("spouse", "spouse", 0, "A", ("husband", "H"), ("wife", "W")),
    ("sibling", "sibling", 0, "K", ("brother", "B"), ("sister", "Z")),
    ("grandparent", "grandchild", 2, "G-2", ("grandfather", "G-2"), ("grandmother", "G-2")),
    ("grandchild", "grandparent", -2, "G+2", ("grandson", "G+2"), ("granddaughter", "G+2")),
    ("ancestor", "descendant", 3, "G-n", None, None),
    ("descendant", "ancestor", -3, "G+n", None, None),
    ("uncle", "nephew", 1, None, ("uncle", "K"), ("aunt", "K")),
    ("nephew", "uncle", -1, None, ("nephew", "K"), ("niece", "K")),
    ("cousin", "cousin", 0, "K", None, None),
    ("father_in_law", "son_in_law", 1, None, ("father_in_law", "A"), ("mother_in_law", "A")),
    ("son_in_law", "father_in_law", -1, None, ("son_in_law", "DH"), ("daughter_in_law", "SW")),
    ("sibling_in_law", "sibling_in_law", 0, "A", None, None),
    ("relative", "relative", None, None, None, None),
)


def _table() -> dict[str, Relation]:
    table = {}
    for neutral, inverse, generation, code, man, woman in _FAMILIES:
        table[neutral] = Relation(neutral, neutral, inverse, None, generation, code)
        if man and woman:
            # Uncle, nephew and the in-laws have no word without a sex, so the man's word names their family.
            table[man[0]] = Relation(man[0], neutral, inverse, "male", generation, man[1])
            table[woman[0]] = Relation(woman[0], neutral, inverse, "female", generation, woman[1])
    return table


RELATIONS = _table()
_BY_SEX = {(relation.neutral, relation.sex): name for name, relation in RELATIONS.items()}


def with_sex(relation: str, sex: Sex | None) -> str:
    """The word for `relation` when the relative has that sex: ("parent", "female") gives "mother"."""
    neutral = RELATIONS[relation].neutral
    return _BY_SEX.get((neutral, sex), neutral)


def inverse(relation: str, sex: Sex | None = None) -> str:
    """What A, who has that sex, is to B when B is A's `relation`."""
    return with_sex(RELATIONS[relation].inverse, sex)
