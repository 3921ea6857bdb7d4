"""Find kin terms, with their marks (次子, 養母), and say what a chain of them means (妻弟)."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from bioner.cues.numerals import parse_number
from bioner.cues.patterns import any_of, pattern
from bioner.errors import InputError
from bioner.fold import fold
from bioner.lexicon import Lexicon
from bioner.relations import RELATIONS, Sex, inverse, with_sex

# What the second's relative is to the first's owner. Any pair not listed gives "relative".
_CHAINS = {
    ("parent", "parent"): "grandparent",  # 母親的父親
    ("parent", "sibling"): "uncle",  # 母弟 is read as this, 同母弟 as a brother
    ("parent", "grandparent"): "ancestor",
    ("parent", "spouse"): "parent",  # 父親的繼室
    ("parent", "child"): "sibling",
    ("grandparent", "parent"): "ancestor",
    ("grandparent", "sibling"): "uncle",
    ("grandparent", "spouse"): "grandparent",
    ("ancestor", "spouse"): "ancestor",
    ("child", "child"): "grandchild",
    ("child", "spouse"): "son_in_law",  # 女適張某
    ("sibling", "child"): "nephew",  # 兄子
    ("child", "grandchild"): "descendant",
    ("grandchild", "child"): "descendant",
    ("cousin", "child"): "nephew",  # 從兄子
    ("parent", "cousin"): "uncle",
    ("sibling", "grandchild"): "nephew",
    ("sibling", "spouse"): "sibling_in_law",
    ("spouse", "parent"): "father_in_law",  # 娶李某之女
    ("spouse", "sibling"): "sibling_in_law",  # 妻弟
    ("spouse", "child"): "child",  # 前妻之子
    ("uncle", "child"): "cousin",  # 姑子
    ("uncle", "spouse"): "uncle",
}
_FEMALE_STEPS = "MZDWC"
_LINK_BEFORE = pattern("(?r)，?(?:[諱名曰為是叫：]|名[為叫]|\\ )")
_ORDER = pattern("第?(?<number>{count})(?:[個位任名]|(?<generations>[世代]))?")


class Kin(NamedTuple):
    """A relation with its finer code."""

    relation: str
    code: str | None

    @property
    def neutral(self) -> str:
        """The relation without the relative's sex."""
        return RELATIONS[self.relation].neutral

    @property
    def sex(self) -> Sex | None:
        """The relative's, which the code may tell where the relation does not: 曾祖母 is FFM."""
        step = (self.code or "").rstrip("0123456789y+-*°^½")[-1:]
        return RELATIONS[self.relation].sex or (
            None if not step or step in "GKPAn" else "female" if step in _FEMALE_STEPS else "male"
        )

    @property
    def unranked(self) -> str | None:
        """The code without a birth order: S for S1."""
        return self.code if not self.code or self.code[0] == "G" else self.code.rstrip("0123456789y")

    @property
    def reverse(self) -> Kin:
        """What the owner of a term is to its holder. Formulas name a woman by her father: 李某之女."""
        relation = inverse(self.relation, "male")
        return Kin(relation, RELATIONS[relation].code)

    def then(self, other: Kin) -> Kin:
        """Our relative's `other`: 妻 then 弟 is a sibling-in-law, WB-."""
        relation = with_sex(_CHAINS.get((self.neutral, other.neutral), "relative"), other.sex)
        exact = all(code and code[0] not in "GKPA" for code in (self.code, other.code))
        return Kin(relation, f"{self.code}{other.code}" if exact else RELATIONS[relation].code)


class Term(NamedTuple):
    """A kin term in a text. `use` is its column in `kin_terms.tsv`; `number` is the 三 of 三子."""

    start: int
    end: int
    kin: Kin
    use: str
    number: int | None
    bears: bool = False  # 生, 生三子


class KinTerms:
    """Finds the terms of one lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        for row in lexicon.rows:
            if len(row) != 4 or (row[3] not in ("mark", "none") and row[1] not in RELATIONS):
                raise InputError(f"The kin term {row[0]} needs a relation, a code and a use: 阿爹, father, F, noun.")
        self._marks = {fold(word): code for word, _, code, use in lexicon.rows if use == "mark"}
        self._words = Lexicon(row for row in lexicon.rows if row[3] != "mark")
        self._slots = {
            word: None if use in ("none", "mutual") else Kin(relation, code or None)
            for word, (relation, code, use) in self._words.items()
        }
        self._marks_before = pattern("(?r)(?<mark>{mark}|第?{count}[個位任名世代]?){1,3}", mark=any_of(self._marks))

    def find(self, key: str) -> list[Term]:
        """The terms of a folded text in order, leaving out look-alikes such as 師父."""
        terms: list[Term] = []
        floor = 0  # marks reach back no further than the last term, unless that is part of a mark: 生母, 異母弟
        for start, end in self._words.find(key):
            word = key[start:end]
            relation, code, use = self._words[word]
            if use != "none":
                term = Term(start, end, Kin(relation, code or None), use, None, word == "生")
                if use in ("noun", "short") and (marks := self._marks_before.match(key, max(floor, start - 9), start)):
                    term = self._marked(term._replace(start=marks.start(), use="noun"), marks.captures("mark"))
                    while terms and terms[-1].end > term.start:
                        terms.pop()
                terms.append(term)
            floor = floor if word in self._marks or key[start - 1 : start] in "同异" else end
        return terms

    def _marked(self, term: Term, marks: list[str]) -> Term:
        relation, code = term.kin.relation, term.kin.code or ""
        for mark in marks:
            order = _ORDER.fullmatch(mark)
            term = term._replace(bears=term.bears or (mark == "生" and term.kin.neutral == "child"))
            if order and order["generations"]:  # 五世孫: texts count from either end, so the code says only G+n
                relation = "ancestor" if (RELATIONS[relation].generation or 0) > 0 else "descendant"
                return term._replace(kin=Kin(relation, RELATIONS[relation].code))
            if order and not mark.startswith("第"):  # 三子 is the third son or three sons; the context will tell
                term = term._replace(number=parse_number(order["number"]))
            else:
                code = with_mark(code, str(parse_number(order["number"])) if order else self._marks[mark])
        return term._replace(kin=Kin(relation, code or None))

    def before(self, key: str, start: int) -> Kin | None:
        """The kin whose slot a name at `start` would fill: 父諱|文炳, 娶|陳氏."""
        link = _LINK_BEFORE.match(key, 0, start)
        for end in (link.start(), start) if link else (start,):
            word = key[max(0, end - 3) : end]
            while word and word not in self._slots:
                word = word[1:]
            if kin := self._slots.get(word):
                return kin
        return None


def chained(key: str, terms: list[Term]) -> list[Term]:
    """Join 妻|弟 and 兄之|子 into one term, and 育有|2子|1女 into one for children of either sex."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined else None
        if last and term.start - last.end < 2 and {last.use, term.use} <= {"noun", "short"}:
            gap = key[last.end : term.start]
            if last.number and term.number and gap in "、和及与":
                neutral = RELATIONS[last.kin.neutral]
                kin = Kin(neutral.name, neutral.code)
                joined[-1] = last._replace(end=term.end, kin=kin, number=last.number + term.number)
                continue
            if gap in "的之" and not term.bears and (gap or last.kin.neutral != "child"):
                joined[-1] = Term(last.start, term.end, last.kin.then(term.kin), last.use, None)
                continue
        joined.append(term)
    return joined


def with_mark(code: str, mark: str) -> str:
    """養子 is S° and 長子 S1; but the 大 of 大哥 or 大姑 ranks them among their own kind, which no code says."""
    ranks = mark.isdigit() or mark == "y"
    return code if ranks and code not in ("S", "D", "W", "H") else code + mark


@cache
def kin_terms(lexicon: Lexicon) -> KinTerms:
    """The finder for `lexicon`, built once."""
    return KinTerms(lexicon)
