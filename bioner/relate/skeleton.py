"""A biography with its names blanked, so that patterns can speak of "a name": 父林阿水先生 is 父@____."""

from __future__ import annotations

from bisect import bisect
from typing import NamedTuple

from bioner.cues.kin import Kin, Term, kin_terms
from bioner.cues.patterns import Match, any_of, pattern
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.relations import RELATIONS
from bioner.types import Biography, Tie

_EVIDENCE = 120  # characters at most, far down a long list
_TITLES = "先生 女士 小姐 府君 氏 公 君 醫師 牧師 博士 教授 將軍 同志 長老 執事 太夫人"
_LADIES = "夫人 孺人 安人 宜人 恭人 淑人"
# What belongs to a name: a title, and brackets that name nobody and no kin.
_TRAPPINGS = pattern(
    r"""@_*+ (?: {title} | (?:太?{lady})(?!@) | \ ?（[^（）@父母子女妻夫媳婿兄弟姊姐妹孫\n]{0,80}） | 」 ){1,3}
      | 「(?=@_*+」)""",
    title=any_of(_TITLES.split()),
    lady=any_of(_LADIES.split()),
)
_IS = pattern("{name}，?[^，。@]{0,4}[為是其作][^，。@]{0,4}")
_SAME_BREATH = pattern("府君|先生|[公君]|[公君氏]?，?(?:[一又別自晚初本原小]?[字號名諱])")


class Link(NamedTuple):
    """A tie in a skeleton: `relative` is `person`'s `kin`, by `rule`, from `term` and the names at `names`."""

    person: int
    kin: Kin
    relative: int
    term: Term | None
    rule: str
    names: tuple[int, ...]


class Skeleton:
    """`text` has the biography's offsets; `who` maps the offset of each @ to an index into the people."""

    def __init__(self, biography: Biography, lexicons: Lexicons) -> None:
        self.biography, self.lexicons = biography, lexicons
        self.subject = next((n for n, person in enumerate(biography) if person is biography.subject), None)
        self.who: dict[int, int] = {}
        self.ends: dict[int, int] = {}  # of the name at each @, without its trappings
        self.declares: set[int] = set()  # the names that go on to declare another: 林文德，字子明
        key = fold(biography.text).replace("@", " ").replace("_", " ")
        mentions = sorted((m.start, m.end, n) for n, person in enumerate(biography) for m in person.mentions)
        pieces, done, last = [], 0, -1
        for start, end, number in mentions:
            if start < done:
                continue
            if last >= 0 and self.who[last] == number and _SAME_BREATH.fullmatch(key, done, start):
                pieces.append("_" * (end - done))  # 林文德，字子明 and 鄭君銖 are one name
                self.declares.add(last)
            else:
                pieces += [key[done:start], "@".ljust(end - start, "_")]
                self.who[start], self.ends[start], last = number, end, start
            done = end
        self.text = _TRAPPINGS.sub(_blank, "".join(pieces) + key[done:])
        self.terms = kin_terms(lexicons.kin_terms).find(self.text)

    def link(self, head: int, tail: int, relation: str) -> Link:
        """The link that says the tail is the head's `relation`, told from the side of the nearest term that fits."""
        person, other = self.who[head], self.who[tail]
        index = bisect(self.terms, tail, key=lambda term: term.start)
        names = (head, tail) if abs(tail - head) < 30 else (tail,)
        before = [term for term in reversed(self.terms[max(0, index - 4) : index]) if tail - term.start < 80]
        after = [term for term in self.terms[index : index + 1] if term.start - tail < 36]
        for term in after:  # 李某之女
            if term.kin.neutral == RELATIONS[relation].inverse and self.text[term.start - 1] in "@_之的":
                return Link(other, term.kin, person, term, "", names)
        says = [term for term in after if _IS.fullmatch(self.text, tail, term.start)]  # 招X為夫
        for term in says + before + after:
            if term.kin.neutral == relation:  # its rank, as in 長子, is sure only of a name in its slot
                return Link(person, Kin(term.kin.relation, term.kin.unranked), other, term, "", names)
        return Link(person, Kin(relation, RELATIONS[relation].code), other, next(iter(before + after), None), "", names)

    def tie(self, link: Link, source: str, confidence: float) -> Tie:
        """The link with its people and its evidence."""
        biography, term = self.biography, link.term
        spans = [(at, self.ends[at]) for at in link.names] + ([(term.start, term.end)] if term else [])
        end = max(end for _, end in spans)
        start = max(min(spans)[0], end - _EVIDENCE)
        word = biography.text[term.start : term.end] if term else None
        people = (biography[link.person], link.kin.relation, biography[link.relative])
        return Tie(*people, link.kin.code, word, start, end, biography.text[start:end], source, confidence)


def _blank(found: Match) -> str:
    return " " if found[0] == "「" else "@".ljust(len(found[0]), "_")
