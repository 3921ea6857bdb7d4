"""The kinship grammar: reads a skeleton from left to right, keeping track of whom each sentence is about."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from bioner.cues.kin import Kin, Term, with_mark
from bioner.cues.numerals import parse_number
from bioner.cues.patterns import Match, Pattern
from bioner.lexicon import Lexicons
from bioner.relate import rules
from bioner.relate.skeleton import Skeleton
from bioner.relations import RELATIONS, inverse
from bioner.types import Biography, Tie

_PLURAL = ("child", "grandchild", "descendant", "sibling", "nephew", "son_in_law", "cousin")
_RANKS = {"长": "1", "伯": "1", "次": "2", "仲": "2", "季": "y", "幼": "y", "少": "y"}
_REACH = 60  # of any pattern that looks back


class Grammar:
    """Finds the ties that formulas state: 父X, X之子, 娶X, 育有2子1女，依序為…"""

    def __init__(self, lexicons: Lexicons | None = None) -> None:
        self._lexicons = lexicons or Lexicons()

    def __call__(self, biography: Biography) -> list[Tie]:
        """The ties between the people of `biography`."""
        return self.read(Skeleton(biography, self._lexicons))

    def read(self, skeleton: Skeleton) -> list[Tie]:
        """The same, from a skeleton already made."""
        return _Reader(skeleton).read() if skeleton.terms else []


class _List(NamedTuple):
    """A list of relatives that later names may join."""

    owner: int | None
    term: Term
    sentence: int
    items: int = 0


class _Reader:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.text, self.who = skeleton, skeleton.text, skeleton.who
        self.terms = self._chained(skeleton.terms)
        self.term_starts = [term.start for term in self.terms]
        self.ties: list[Tie] = []
        self.lead = skeleton.subject  # whom this part of the text is about
        self.owner = self.lead  # whose father a bare 父 is, in this sentence
        self.actor = self.lead  # who marries or is someone's son, in this clause
        self.role: Term | None = None  # the term that brought the actor in
        self.heir: tuple[int, int] | None = None  # a relative who may become the lead, and from where
        self.open: _List | None = None
        self.filled: dict[int, Term] = {}  # the names that fill a slot
        self.spent: set[int] = set()  # the terms that another's phrase has used
        self.start = self.sentence = 0

    def read(self) -> list[Tie]:
        events: list[tuple[int, Term | None]] = [(term.start, term) for term in self.terms]
        events = sorted(events + [(at, None) for at in self.who], key=lambda event: event[0])
        sentences = self.skeleton.sentences()
        end = 0
        for at, term in events:
            while at >= end:
                self.start, end = next(sentences)
                self.sentence += 1
                self.owner = self.actor = self.lead
                self.role = None
            if term is None:
                self._name(at)
            elif term.start not in self.spent:
                {"verb": self._verb, "mutual": self._mutual}.get(term.use, self._noun)(term)
        return self.ties

    def _chained(self, terms: list[Term]) -> list[Term]:
        """Join 妻|弟 and 兄之|子 into one term, and 育有|2子|1女 into one for children of either sex."""
        joined: list[Term] = []
        for term in terms:
            last = joined[-1] if joined else None
            if last and last.use in ("noun", "short") and term.use in ("noun", "short"):
                gap = self.text[last.end : term.start]
                if last.count and term.count and gap in ("", "、", "和", "及", "与"):
                    neutral = RELATIONS[last.kin.neutral]
                    kin = Kin(neutral.name, neutral.code)
                    joined[-1] = Term(last.start, term.end, kin, "noun", last.count + term.count)
                    continue
                if gap in ("", "的", "之") and self.text[term.start] != "生" and (gap or last.kin.neutral != "child"):
                    joined[-1] = Term(last.start, term.end, last.kin.then(term.kin), last.use, None)
                    continue
            joined.append(term)
        return joined

    def _before(self, rule: Pattern, at: int) -> Match | None:
        return rule.match(self.text, max(self.start - 1, at - _REACH, 0), at)

    def _name_end(self, at: int) -> int:
        return rules.NAME.match(self.text, at).end()  # type: ignore[union-attr]

    def _term_owned_by(self, at: int) -> Term | None:
        """The term that the name at `at` owns: 之女 in 劉阿秀之女."""
        index = bisect(self.term_starts, at)
        term = self.terms[index] if index < len(self.terms) else None
        if term and term.use in ("noun", "short") and self.text[term.start] != "生":
            owner = self._before(rules.OWNER, term.start)
            return term if owner and at in owner.starts("owner") else None
        return None

    def _tie(self, person: int | None, kin: Kin, relative: int | None, term: Term, rule: str, *names: int) -> None:
        if person is None or relative is None or person == relative:
            return
        biography = self.skeleton.biography
        start, end = min(term.start, *names), max(term.end, *(self.skeleton.ends[at] for at in names))
        word, evidence = biography.text[term.start : term.end], biography.text[start:end]
        people = (biography[person], kin.relation, biography[relative])
        self.ties.append(Tie(*people, kin.code, word, start, end, evidence, "grammar", rules.TRUST[rule]))
        self.skeleton.debug[id(self.ties[-1])] = rule

    # Names

    def _name(self, at: int) -> None:
        person = self.who[at]
        if at not in self.filled and self.open and not self._term_owned_by(at):
            self._list_item(at, self.open)
        introduced = rules.INTRODUCED.match(self.text, at) or at in self.skeleton.declares
        if term := self.filled.get(at):
            if term.use != "verb" or term.kin.neutral == "child":
                self.actor, self.role = person, term
            if introduced and term.kin.neutral in _PLURAL:
                self.heir = (person, at)
        elif self._before(rules.ACTS, at) and (introduced or not self._term_owned_by(at)):
            first = "，" not in self.text[self.start : at] or self.role is None and self.text[at - 1] in "，；"
            self.actor, self.role = person, None
            if first or person == self.lead:
                self.owner = person
            if person == self.skeleton.subject or (introduced and at - self.start < 8) or self.lead is None:
                self.lead, self.heir = person, None
            elif self.heir and person == self.heir[0]:
                self.lead = person

    def _list_item(self, at: int, open_: _List) -> None:
        ranked = self._before(rules.RANKED_ITEM, at)
        same_sentence = open_.sentence == self.sentence
        ends_clause = self.text[self._name_end(at) :][:1] in "，；。、" or at in self.skeleton.declares
        plain = same_sentence and self.text[at - 1] in "；：" and ends_clause and self.text[at - 2] != "曰"
        if plain or (ranked and (same_sentence or (ranked["rank"] and self.sentence - open_.sentence < 4))):
            kin = open_.term.kin
            if ranked and ranked["rank"] and kin.code in ("S", "D"):
                rank = ranked["rank"][-1]
                order = str(open_.items + 1) if rank == "次" and open_.items else _RANKS.get(rank, parse_number(rank))
                kin = Kin(kin.relation, with_mark(kin.code, str(order or "")))
            items = self._fill(open_.owner, open_.term._replace(kin=kin), at, "listed")
            self.open = open_._replace(sentence=self.sentence, items=open_.items + items)

    # Terms

    def _noun(self, term: Term) -> None:
        owned = self._before(rules.OWNER, term.start)
        bears = self.text[term.start] == "生" and term.kin.neutral == "child"
        pronoun = None if owned else self._before(rules.PRONOUN, term.start)
        stands_free = bool(owned or pronoun or bears or self._before(rules.FREE, term.start))
        counted = bears or self._before(rules.COUNTED, term.start) or self.text[term.end : term.end + 1] == "："
        if term.count and not counted and term.kin.code:
            term = term._replace(kin=Kin(term.kin.relation, with_mark(term.kin.code, str(term.count))), count=None)
        owners = [self.who[at] for at in owned.starts("owner")] if owned else [self._implicit_owner(term, pronoun)]
        if self.text[term.start : term.end] == "妣" and self.role and self.role.kin.code and not owned:
            term = term._replace(kin=self.role.kin.then(Kin("wife", "W"))._replace(code=self.role.kin.code[:-1] + "M"))
        if (found := self._holder(term, stands_free)) is not None:
            rule = "owned slot" if owned and found[1] == "slot" else found[1]
            for owner in owners:
                items = self._fill(owner, term, found[0], rule, *(owned.starts("owner")[:1] if owned else ()))
            self.open = _List(owners[0], term, self.sentence, items) if term.kin.neutral in _PLURAL else None
        elif not self._unfilled(term, owned, pronoun) and term.use == "noun" and stands_free:
            if term.kin.neutral in _PLURAL:
                self.open = _List(owners[0], term, self.sentence)
            if self._before(rules.ACTS, pronoun.start() if pronoun else term.start):
                self.actor, self.role = None, term  # 妻，某之女也: the clause is about someone unnamed

    def _implicit_owner(self, term: Term, pronoun: Match | None) -> int | None:
        kind, role = term.kin.neutral, self.role
        if kind == "child" and self.heir and self.owner == self.lead and self.heir[1] < self.start - 1:
            if self.text[term.start : term.end] == "子" and term.start - self.start < 12:  # 子X，襲。卒，子Y襲
                self.lead = self.owner = self.heir[0]
                self.heir = None
        if role and self.actor is not None:
            follows_verb = self.text[term.start] == "生" or self.text[term.start - 1] in "有生育下"
            if kind == "child" and follows_verb and role.kin.neutral != "child":
                return self.actor  # 父X，生三子
            if kind == "spouse" and role.kin.neutral != "spouse" and (pronoun or term.use == "short"):
                return self.actor  # 次女X，其夫Y; 祖X，配Y
        return self.actor if pronoun and not role and self._is_about_actor(term) else self.owner

    def _is_about_actor(self, term: Term) -> bool:
        return self.actor == self.owner or self.text[term.start - 2 : term.start - 1] in "与及和_@"

    def _holder(self, term: Term, stands_free: bool) -> tuple[int, str] | None:
        """Where the name that fills the term's slot stands, and by which rule."""
        if term.use == "short" and not stands_free:
            return None
        if found := rules.SLOT.match(self.text, term.end):
            return found.end(), "slot"
        if term.count and (found := rules.AFTER_COMMA.match(self.text, term.end)):
            return found.end(), "listed"
        may_describe = term.kin.neutral == "spouse" if term.use == "short" else stands_free or term.end - term.start > 1
        if may_describe and (found := rules.DESCRIBED.match(self.text, term.end)):
            following = bisect_left(self.term_starts, term.end)
            if following == len(self.terms) or self.term_starts[following] >= found.end():
                return found.end(), "described"
        return None

    def _unfilled(self, term: Term, owned: Match | None, pronoun: Match | None) -> bool:
        """A term without a name after it says what someone already named is."""
        if not rules.PREDICATE_ENDS.match(self.text, term.end):
            return False
        if owned:
            if term.use == "short" and not (owned["of"] or self.text[term.start] == "之" or self.text[term.end] == "也"):
                return False
            for at in owned.starts("owner"):
                if self.actor is None and self.role:
                    self._tie(self.owner, self.role.kin.then(_reverse(term.kin)), self.who[at], term, "folded", at)
                else:
                    self._tie(self.who[at], term.kin, self._described(owned.start()), term, "predicate", at)
            return True
        if term.use == "noun" and (made := self._before(rules.MADE, term.start)):
            at = made.start("name")
            first, second = (self.who[at], self.actor) if made["passive"] else (self.owner, self.who[at])
            self._tie(self.lead if first == second else first, term.kin, second, term, "made", at)
            return True
        if pronoun and self.text[pronoun.start() - 1] in "是为乃" and self.actor is not None:
            at = max((at for at in self._names(self.start, term.start) if self.who[at] == self.actor), default=None)
            if at is not None:
                self._tie(self.lead, term.kin, self.actor, term, "predicate", at)
            return True
        return False

    def _described(self, at: int) -> int | None:
        """Whom a predicate at `at` describes: the name before its bracket or its 是, or else the actor."""
        found = self._before(rules.DESCRIBES, at)
        return self.who[found.start()] if found else self.actor

    def _names(self, start: int, end: int) -> Iterator[int]:
        while (start := self.text.find("@", start, end) + 1) > 0:
            yield start - 1

    def _verb(self, term: Term) -> None:
        single = term.end - term.start == 1 and self.text[term.start] not in "娶嫁"
        found = rules.OBJECT.match(self.text, term.end)
        if not found or (single and not self._before(rules.VERB_OPENS, term.start)):
            return
        at, rule = found.end(), "verb"
        if term.kin.neutral == "child" and (at > term.end + 1 or single):
            return  # 育有一子X is the noun's to read
        if self.text[term.start] in "归聘纳" and not self._before(rules.BRIDE, term.start):
            rule = "loose verb"
        ranked = self._before(rules.RANK_BEFORE, term.start)
        unnamed = self.role if self.actor is None else None
        if term.kin.neutral == "spouse" and self.open and self.sentence - self.open.sentence < 2:
            last = self.open.term
            if ranked or (last.kin.sex == "female" and rules.FOLD.fullmatch(self.text, last.end, term.start)):
                kin = last.kin if last.kin.sex == "female" or term.kin.sex == "female" else Kin("daughter", "D")
                self._fill(self.open.owner, term._replace(kin=kin.then(term.kin)), at, "folded")
                return
        if unnamed:
            self._fill(self.owner, term._replace(kin=unnamed.kin.then(term.kin)), at, "folded")
        else:
            self._fill(self._bride(term), term, at, rule)

    def _bride(self, term: Term) -> int | None:
        """Who does what the verb says: the name right before it, or the actor, unless that is the wife just named."""
        if found := self._before(rules.DOES, term.start):
            return self.who[found.start()]
        return self.owner if self.role and self.role.kin.relation == term.kin.relation else self.actor

    def _mutual(self, term: Term) -> None:
        found = None
        for found in rules.PARTNER.finditer(self.text, max(self.start, term.start - 2 * _REACH), term.start):  # noqa: B007
            break
        if found:
            at = self.text.index("@", found.end("with"))
            person = self.who[found.start("name")] if found["name"] else self.actor
            rule = "far mutual" if "，" in self.text[at : term.start] else "mutual"
            if person is None and self.role:
                self._fill(self.owner, term._replace(kin=self.role.kin.then(term.kin)), at, "folded")
            else:
                self._fill(self.lead if person == self.who[at] else person, term, at, rule)

    def _fill(self, owner: int | None, term: Term, at: int, rule: str, *evidence: int) -> int:
        """Tie `owner` to the name at `at` and the rest of its list, and count them."""
        if rules.SURNAME_ONLY.match(self.text, at):
            return 0
        if nested := self._term_owned_by(at):  # 娶李某之女, 娶李某之女X
            if found := self._holder(nested, True):
                return self._fill(owner, term, found[0], rule, *evidence)
            if rule != "slot" or term.kin.neutral == "spouse" and self.text[term.end] in "为是":
                self.spent.add(nested.start)
                kin = term.kin.then(_reverse(nested.kin))
                self._tie(owner, kin, self.who[at], term._replace(end=nested.end), "folded", at)
                return 1
        count = 0
        while True:
            self._tie(owner, term.kin, self.who[at], term, rule, at, *evidence)
            self.filled.setdefault(at, term)
            count += 1
            more = rules.NEXT_IN_LIST.match(self.text, self._name_end(at))
            if not more or not self._may_join(term, more):
                return count
            at, rule = more.end(), "listed"

    def _may_join(self, term: Term, more: Match) -> bool:
        at = more.end()
        if bisect_left(self.term_starts, more.start()) != bisect_left(self.term_starts, at) or self._term_owned_by(at):
            return False
        if term.kin.neutral in _PLURAL or term.kin.sex is None and term.use == "noun":
            return not (term.kin.code or "")[-1:].isdigit() and (more["and"] is not None or self.who[at] != self.lead)
        return more["and"] == "、" and self.skeleton.biography[self.who[at]].name.endswith("氏")


def _reverse(kin: Kin) -> Kin:
    """What the owner of a term is to its holder. Formulas name a woman by her father: 李某之女."""
    relation = inverse(kin.relation, "male")
    return Kin(relation, RELATIONS[relation].code)
