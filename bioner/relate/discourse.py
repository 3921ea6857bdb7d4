"""Whom a paragraph, a sentence and a clause are about, which is what an omitted subject or a 其 stands for."""

from __future__ import annotations

from bioner.cues.kin import Term
from bioner.cues.patterns import Match, Pattern
from bioner.relate import rules
from bioner.relate.skeleton import Skeleton
from bioner.relations import Sex

REACH = 60  # of any pattern that looks back
_OPENING = 12  # characters within which a word opens its sentence

Owners = list[int | None]  # None is someone whom the text does not name


class Discourse:
    """The state of a reading. People are indexes into the biography."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._text, self._who, self._subject = skeleton.text, skeleton.who, skeleton.subject
        self.lead = skeleton.subject  # whom this part of the text is about
        self.owner = self.lead  # whose father a bare 父 is, in this sentence
        self.actor = self.lead  # who marries or is someone's son, in this clause
        self.role: Term | None = None  # the term that brought the actor in
        self.married: tuple[int, Sex | None] | None = None  # whom the actor has married in this sentence
        self.heir: tuple[int, int] | None = None  # a relative who may become the lead, and from where
        self.couple: Owners = []  # the last marriage
        self.start = self.sentence = 0  # the sentence's offset and number

    def begin_sentence(self, start: int) -> None:
        """A sentence is about the lead until it says otherwise."""
        self.start, self.sentence = start, self.sentence + 1
        self.owner, self.actor, self.role, self.married = self.lead, self.lead, None, None

    def before(self, rule: Pattern, at: int) -> Match | None:
        """Match a reverse pattern that ends at `at`, within the sentence."""
        return rule.match(self._text, max(self.start - 1, at - REACH, 0), at)

    def acts(self, at: int, *, introduced: bool) -> None:
        """The name at `at` heads a clause. If it is `introduced` (吳雯，蒲州人), a life of its own may start."""
        person = self._who[at]
        opens = self._text.find("，", self.start, at) < 0 or (self.role is None and self._text[at - 1] in "，；")
        self.actor, self.role = person, None
        if opens or person == self.lead:
            self.owner = person
        if person == self._subject or (introduced and at - self.start < _OPENING) or self.lead is None:
            self.lead, self.heir = person, None
        elif self.heir and person == self.heir[0]:
            self.lead = person

    def owners(self, term: Term, *, after_pronoun: bool) -> Owners:
        """Whose relative a term means when no name stands before it."""
        kind, role = term.kin.neutral, self.role
        if kind == "child" and (term.bears or self.before(rules.BORNE, term.start)):
            return self.parents(term.start)
        if kind == "spouse" and role and role.kin.neutral != "spouse" and self.actor is not None:
            is_aside = after_pronoun or term.use == "short" or self.before(rules.ASIDE, term.start)
            return [self.actor if is_aside else self.owner]  # 次女X，其夫Y; 祖X，配Y
        succeeds = self._text[term.start : term.end] in "子弟孙" and term.start - self.start < _OPENING
        if succeeds and self.heir and self.owner == self.lead and self.heir[1] < self.start - 1:  # 子X襲。卒，子Y襲
            self.lead, self.owner, self.heir = self.heir[0], self.heir[0], None
        return [self.owner]

    def parents(self, at: int) -> Owners:
        """Who has the children of the 生 or 育有 at `at`."""
        if found := self.before(rules.TOGETHER, at):  # 與X育有, 兩人育有
            return [self.lead, self._who[found.start("name")]] if found["name"] else self.couple or [self.owner]
        if found := self.before(rules.DOES_BEAR, at):
            return [self._who[found.start()]]
        if self.married and self.married[1] == "female" and self._text[at] == "生":  # 娶X，生Y
            return [self.actor, self.married[0]]
        if not self.role or self.actor is None:
            return [self.owner]
        return [self.owner, self.actor] if self.role.kin.neutral == "spouse" else [self.actor]  # 配X，生Y; 父X，生Y

    def lapse(self, at: int) -> None:
        """Before a verb at `at`: a relative stops being the actor after a semicolon, a 他, or several clauses."""
        if self.role and self.actor is not None and rules.LAPSES.search(self._text, max(self.role.end, at - REACH), at):
            self.actor, self.role = self.owner, None

    def described(self, at: int, term: Term) -> int | None:
        """Whom a predicate describes: the name before its bracket or 是, the bride (娶X，Y之女), or the actor."""
        if found := self.before(rules.DESCRIBES, at):
            return self._who[found.start()]
        return self.married[0] if self.married and self.married[1] in ("female", term.kin.sex) else self.actor
