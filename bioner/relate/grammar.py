"""The kinship grammar: reads a skeleton from left to right, keeping track of whom each sentence is about."""

from __future__ import annotations

from bisect import bisect, bisect_left
from typing import NamedTuple

from bioner.cues.kin import Kin, Term, chained, with_mark
from bioner.cues.numerals import parse_number
from bioner.cues.patterns import Match
from bioner.lexicon import Lexicons
from bioner.relate import rules
from bioner.relate.discourse import REACH, Discourse, Owners
from bioner.relate.skeleton import Link, Skeleton
from bioner.types import Biography, Tie

_SPOUSE = Kin("spouse", "A")
_NOUNS = ("noun", "short")


class Grammar:
    """Finds the ties that formulas state: 父X, X之子, 娶X, 育有2子1女，依序為…"""

    def __init__(self, lexicons: Lexicons | None = None) -> None:
        self._lexicons = lexicons or Lexicons()

    def __call__(self, biography: Biography) -> list[Tie]:
        """The ties between the people of `biography`."""
        skeleton = Skeleton(biography, self._lexicons)
        return [skeleton.tie(link, "grammar", rules.TRUST[link.rule]) for link in find_links(skeleton)]


def find_links(skeleton: Skeleton) -> list[Link]:
    """What the grammar reads in a skeleton."""
    return _Reader(skeleton).read() if skeleton.terms else []


class _List(NamedTuple):
    """A list of relatives that later names may join."""

    owners: Owners
    term: Term
    sentence: int
    items: int = 0


class _Reader:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.text, self.who = skeleton, skeleton.text, skeleton.who
        self.terms = chained(self.text, skeleton.terms)
        self.term_starts = [term.start for term in self.terms]
        self.links: list[Link] = []
        self.about = Discourse(skeleton)
        self._before = self.about.before
        self.open: _List | None = None
        self.husbands: dict[int | None, int] = {}  # by wife
        self.filled: dict[int, Term] = {}  # the names that fill a slot
        self.spent: set[int] = set()  # the terms that another's phrase has used

    def read(self) -> list[Link]:
        terms = dict(zip(self.term_starts, self.terms, strict=True))
        sentences = rules.SENTENCE.finditer(self.text)
        end = 0
        for at in sorted([*terms, *self.who]):
            while at >= end:
                start, end = next(sentences).span()
                self.about.begin_sentence(start)
            if at in self.who:
                self._name(at)
            elif at not in self.spent:
                term = terms[at]
                (self._noun if term.use in _NOUNS else self._verb if term.use == "verb" else self._mutual)(term)
        return self.links

    def _name_end(self, at: int) -> int:
        return rules.NAME.match(self.text, at).end()  # type: ignore[union-attr]

    def _term_owned_by(self, at: int) -> Term | None:
        """The term that the name at `at` owns: 之女 in 劉阿秀之女."""
        index = bisect(self.term_starts, at)
        term = self.terms[index] if index < len(self.terms) else None
        if term and term.start - at < REACH and term.use in _NOUNS and not term.bears:
            owned = self._owners(term)
            return term if owned and at in owned.starts("owner") else None
        return None

    def _owners(self, term: Term) -> Match | None:
        """The name before a term, or the two where it may be theirs together: 甲與乙之子."""
        both = term.kin.neutral in rules.PLURAL and self._before(rules.OWNERS, term.start)
        return both or self._before(rules.OWNER, term.start)

    def _link(self, person: int | None, kin: Kin, relative: int | None, term: Term, rule: str, *names: int) -> None:
        if person is None or relative is None or person == relative:
            return
        if person in self.husbands and (in_law := rules.WIFE_SAYS.get(self.text[term.start : term.end])):
            kin = in_law
        if kin.neutral == "spouse":
            self.about.couple = [person, relative]
            wife, husband = (person, relative) if kin.relation == "husband" else (relative, person)
            self.husbands[wife] = husband
        self.links.append(Link(person, kin, relative, term, rule, names))

    # Names

    def _name(self, at: int) -> None:
        person = self.who[at]
        if at not in self.filled and self.open and self.about.sentence - self.open.sentence < 4:
            self._list_item(at, self.open)
        introduced = at in self.skeleton.declares or rules.INTRODUCED.match(self.text, at)
        if term := self.filled.get(at):
            nested = self._term_owned_by(at)  # 乃十四世祖開榮之次子 is still about the subject
            in_predicate = nested and self.text[nested.start - 1] in "之的" and not self._holder(nested, True)
            is_object = (term.use == "verb" and term.kin.neutral != "child") or self._before(rules.VIA, term.start)
            if not (is_object or in_predicate):
                self.about.actor, self.about.role, self.about.married = person, term, None
            elif term.kin.neutral == "spouse" and not nested:
                self.about.married = (person, term.kin.sex)
            if introduced and term.kin.neutral in rules.PLURAL:
                self.about.heir = (person, at)
            if person == self.skeleton.subject and at < 12:  # 張某妻|秦，三原人
                self.about.actor, self.about.role = person, None
        elif self._before(rules.ACTS, at) and (
            introduced or not (self._term_owned_by(at) or rules.AFTER_DEATH.match(self.text, at))
        ):
            self.about.acts(at, introduced=bool(introduced))

    def _list_item(self, at: int, open_: _List) -> None:
        ranked = self._before(rules.RANKED_ITEM, at)
        rank = ranked["rank"] if ranked else None
        announced = rules.ANNOUNCES.fullmatch(self.text, open_.term.end, at) if at - open_.term.end < 9 else None
        if open_.sentence != self.about.sentence and not (rank or announced):
            return
        if (
            not (ranked or self._before(rules.ITEM, at))
            or self._term_owned_by(at)
            or (not ranked and rules.BEARS.match(self.text, at))
        ):
            return
        kin = open_.term.kin
        if rank and kin.code in ("S", "D"):
            order = open_.items + 1 if rank[-1] == "次" and open_.items else rules.RANKS.get(rank[-1])
            kin = Kin(kin.relation, with_mark(kin.code, str(order or parse_number(rank[-1]) or "")))
        items = self._fill(open_.owners, open_.term._replace(kin=kin), at, "ranked" if ranked else "item")
        self.open = open_._replace(sentence=self.about.sentence, items=open_.items + items)

    # Nouns

    def _noun(self, term: Term) -> None:
        owned = self._owners(term)
        pronoun = None if owned else self._before(rules.PRONOUN, term.start)
        stands_free = bool(owned or pronoun or term.bears or self._before(rules.FREE, term.start))
        if self._apposed(term):
            return
        term = self._in_context(term, owned)
        named: Owners = [self.who[at] for at in owned.starts("owner")] if owned else []
        if term.bears and len(named) == 1 and named[0] in self.husbands:  # 側室王氏生一女
            named.insert(0, self.husbands[named[0]])
        owners = named or self._implicit_owners(term, pronoun)
        plural = term.kin.neutral in rules.PLURAL
        if owned and self._before(rules.SAID_TO_BE, owned.start()) and self._unfilled(term, owned, pronoun):
            return
        if found := self._holder(term, stands_free, bool(owned)):
            rule = "owned slot" if owned and found[1] == "slot" else found[1]
            items = self._fill(owners, term, found[0], rule, *(owned.starts("owner")[:1] if owned else ()))
            beside_child = self.about.role and self.about.role.kin.neutral == "child" and not owned
            is_aside = self._before(rules.ASIDE, term.start) or (self.open and self.text[term.start - 1] == "，")
            if beside_child and is_aside and term.kin.neutral == "son_in_law":  # 長甲，醫師，媳乙；次丙
                self._link(self.about.actor, _SPOUSE, self.who[found[0]], term, "made", found[0])
            elif plural or self.about.role is None or term.kin.neutral != "spouse":  # nor does 配乙 end the list
                self.open = _List(owners, term, self.about.sentence, items) if plural else None
        elif not self._unfilled(term, owned, pronoun) and stands_free and self._is_sure(term):
            if plural:
                self.open = _List(owners, term, self.about.sentence)
            if self._before(rules.ACTS, pronoun.start() if pronoun else term.start):
                self.about.actor, self.about.role = None, term  # 妻，某之女也: the clause is about someone unnamed

    def _is_sure(self, term: Term) -> bool:
        """Whether a term with no name beside it is a kin term at all: 男 is only in 男三：."""
        return term.use == "noun" or rules.ANNOUNCES.match(self.text, term.end) is not None

    def _in_context(self, term: Term, owned: Match | None) -> Term:
        """三子 is the third son where it is not a count, and 妣 after 祖X is the grandmother."""
        code = term.kin.code
        counted = term.bears or self._before(rules.COUNTED, term.start) or rules.COUNTS.match(self.text, term.end)
        if term.number and term.number > 1 and code and not counted:
            return term._replace(kin=Kin(term.kin.relation, with_mark(code, str(term.number))), number=None)
        if self.text[term.start : term.end] == "妣" and self.about.role and self.about.role.kin.code and not owned:
            kin = self.about.role.kin.then(Kin("wife", "W"))
            return term._replace(kin=kin._replace(code=self.about.role.kin.code[:-1] + "M"))
        return term

    def _implicit_owners(self, term: Term, pronoun: Match | None) -> Owners:
        beside = self._before(rules.ACCOMPANIED, term.start)  # 承祺與弟承祚, but not 姊姊甲與妹妹乙
        if beside and (beside.start() not in self.filled or self.text[term.start - 1] not in "与和跟"):
            return [self.who[beside.start()]]
        last = self.open
        if last and len(last.owners) > 1 and self.about.sentence - last.sentence < 2 and not (pronoun or term.bears):
            goes_on = term.kin.neutral == last.term.kin.neutral == "child" and not self._before(rules.BORNE, term.start)
            if goes_on:  # 兩人育有二子。長子X
                return last.owners
        return self.about.owners(term, after_pronoun=pronoun is not None)

    def _holder(self, term: Term, stands_free: bool, owned: bool = False) -> tuple[int, str] | None:
        """Where the name that fills the term's slot stands, and by which rule."""
        if term.use == "short" and not stands_free:
            return None
        if found := rules.SLOT.match(self.text, term.end):
            return found.end(), "slot"
        if (term.number or (term.end - term.start > 1 and self.text[term.start - 1] == "的")) and (
            found := rules.AFTER_COMMA.match(self.text, term.end)
        ):
            return found.end(), "item"
        if term.use == "short":
            may_describe = term.kin.neutral == "spouse" or (term.bears and owned)  # 配同邑陳氏; 球生判官文炳
        else:
            may_describe = stands_free or term.end - term.start > 1
        if may_describe and (found := rules.DESCRIBED.match(self.text, term.end)):
            following = bisect_left(self.term_starts, term.end)
            if following == len(self.terms) or self.term_starts[following] >= found.end():
                return found.end(), "described"
        return None

    def _apposed(self, term: Term) -> bool:
        """A term right after a list says what its members are: 育有甲、乙二子; 甲、乙兄弟."""
        if self.text[term.start - 1] not in "_@等两" or not (found := self._before(rules.LISTED, term.start)):
            return False
        names = sorted(found.starts("name"))
        if (
            term.kin.code == "B"
            or term.kin.relation in ("sibling", "spouse")
            or self.text[term.start : term.end] == "姊妹"
        ):
            for at in names[1:]:
                self._link(self.who[names[0]], term.kin, self.who[at], term, "apposed", names[0], at)
            return True
        if term.number and rules.PREDICATE_ENDS.match(self.text, term.end):
            for owner in self.about.parents(names[0]) if term.kin.neutral == "child" else [self.about.owner]:
                for at in names:
                    self._link(owner, term.kin, self.who[at], term, "apposed", at)
            return True
        return False

    def _unfilled(self, term: Term, owned: Match | None, pronoun: Match | None) -> bool:
        """A term without a name after it says what someone already named is."""
        if term.bears or not rules.PREDICATE_ENDS.match(self.text, term.end):
            return False
        if owned:
            if term.use == "short" and not (
                owned["of"] or self.text[term.start] == "之" or self.text.startswith("也", term.end)
            ):
                return False
            for at in owned.starts("owner"):
                if self.about.actor is None and self.about.role:
                    self._link(
                        self.about.owner, self.about.role.kin.then(term.kin.reverse), self.who[at], term, "folded", at
                    )
                else:
                    self._link(self.who[at], term.kin, self.about.described(owned.start(), term), term, "predicate", at)
            return True
        if term.use == "noun" and (made := self._before(rules.MADE, term.start)):
            at = made.start("name")
            first, second = (self.who[at], self.about.actor) if made["passive"] else (self.about.owner, self.who[at])
            self._link(self.about.lead if first == second else first, term.kin, second, term, "made", at)
            return True
        if pronoun and (found := self._before(rules.ARE, pronoun.start())):  # 甲、乙，其婿也
            for at in found.starts("name"):
                self._link(self.about.lead, term.kin, self.who[at], term, "pronoun", at)
            return True
        return False

    # Verbs

    def _verb(self, term: Term) -> None:
        word = self.text[term.start : term.end]
        if len(word) == 1 and word not in "娶嫁" and not self._before(rules.VERB_OPENS, term.start):
            return
        given = self._before(rules.DOES, term.start)
        self.about.lapse(term.start)
        if given and term.kin.neutral == "spouse" and rules.TO_HIM.match(self.text, term.end):  # 將X許配給他
            self._link(self.who[given.start()], term.kin, self.about.lead, term, "pronoun", given.start())
        elif term.kin.neutral == "child" and (by := self._before(rules.BY, term.start)):  # 為X收養
            self._link(self.who[by.start("name")], term.kin, self.about.actor, term, "made", by.start("name"))
        elif found := rules.OBJECT.match(self.text, term.end):
            if term.kin.neutral != "child":
                self._marry(term, found.end(), self.who[given.start()] if given else None)
            elif found.end() <= term.end + 1 and len(word) > 1:  # 育有一子X is the noun's to read
                self._fill(self.about.parents(term.start), term, found.end(), "verb")

    def _marry(self, term: Term, at: int, named: int | None) -> None:
        """娶X, 適X, 過繼X; the one who does so may be `named` right before, or be nameless: 女二，長適X."""
        last = self.open.term if self.open and self.about.sentence - self.open.sentence < 2 else None
        if self.open and last and term.kin.neutral == "spouse" and named is None:
            follows = last.kin.sex == "female" and rules.FOLD.fullmatch(self.text, last.end, term.start)
            if follows or self._before(rules.RANK_BEFORE, term.start):
                kin = last.kin if "female" in (last.kin.sex, term.kin.sex) else Kin("daughter", "D")
                self._fill(self.open.owners[:1], term._replace(kin=kin.then(term.kin)), at, "folded")
                return
        if named is None and self.about.actor is None and self.about.role:
            self._fill([self.about.owner], term._replace(kin=self.about.role.kin.then(term.kin)), at, "folded")
            return
        if named is None and term.kin.code == "W2" and self.about.couple and self.about.role:  # 娶X，生子Y；繼娶Z
            named = self.about.couple[0]
        if named is None:  # not the wife just named: 配X，又娶Y
            named = (
                self.about.owner
                if self.about.role and self.about.role.kin.relation == term.kin.relation
                else self.about.actor
            )
        loose = self.text[term.start] in "归聘纳" and not self._before(rules.BRIDE, term.start)
        self._fill([named], term, at, "loose verb" if loose else "verb")

    def _mutual(self, term: Term) -> None:
        found = rules.PARTNER.search(self.text, max(self.about.start, term.start - 2 * REACH), term.start)
        if not found:
            return
        at = self.text.index("@", found.end("with"))
        self.about.lapse(found.start("with"))
        person = self.who[found.start("name")] if found["name"] else self.about.actor
        if person is None and self.about.role:
            self._fill([self.about.owner], term._replace(kin=self.about.role.kin.then(term.kin)), at, "folded")
        else:
            rule = "far mutual" if "，" in self.text[at : term.start] else "mutual"
            self._fill([self.about.lead if person == self.who[at] else person], term, at, rule)

    # Slots

    def _fill(self, owners: Owners, term: Term, at: int, rule: str, *evidence: int) -> int:
        """Tie the owners to the name at `at` and the rest of its list, and count those."""
        if rules.SURNAME_ONLY.match(self.text, at) or (term.kin.relation == "ancestor" and self._is_a_title(term, at)):
            return 0
        if (nested := self._term_owned_by(at)) and self._is_about_nested(term, at, nested, rule):
            if found := self._holder(nested, True):  # 娶李某之女X
                return self._fill(owners, term, found[0], rule, *evidence)
            self.spent.add(nested.start)  # 娶李某之女
            kin = term.kin.then(nested.kin.reverse)
            self._link(owners[0], kin, self.who[at], term._replace(end=nested.end), "folded", at)
            return 1
        count = 0
        while True:
            for owner in owners:
                self._link(owner, term.kin, self.who[at], term, rule, at, *evidence)
            self.filled.setdefault(at, term)
            count += 1
            more = rules.NEXT_IN_LIST.match(self.text, self._name_end(at))
            if not more or not self._may_join(term, more):
                return count
            at, rule = more.end(), "listed" if more["and"] else "item"

    def _is_a_title(self, term: Term, at: int) -> bool:
        """A genealogy's 乃十四世祖某公之子 counts from the founder, and not from the subject."""
        return "世" in self.text[term.start : term.end] and rules.FATHERS.match(self.text, at) is not None

    def _is_about_nested(self, term: Term, at: int, nested: Term, rule: str) -> bool:
        """Whether a slot is for the relative of the name in it (娶李某之女), and not for that name (弟某之妻)."""
        if self._before(rules.ACCOMPANIED, term.start) and term.use in _NOUNS:
            return False
        if rule not in ("slot", "owned slot", "listed", "ranked", "item") or self.text[at - 1] in "为是":
            return True
        is_lady = self.skeleton.biography[self.who[at]].name.endswith("氏")
        return term.kin.relation == "wife" and nested.kin.sex == "female" and not is_lady and at - term.end < 2

    def _may_join(self, term: Term, more: Match) -> bool:
        at = more.end()
        if bisect_left(self.term_starts, more.start()) != bisect_left(self.term_starts, at):
            return False
        if (nested := self._term_owned_by(at)) and not nested.number:
            return False
        if term.kin.neutral in rules.PLURAL or (term.kin.sex is None and term.use == "noun"):
            return not rules.RANKED_CODE.fullmatch(term.kin.code or "") and (
                more["and"] is not None or self.who[at] != self.about.lead
            )
        return more["and"] == "、" and self.skeleton.biography[self.who[at]].name.endswith("氏")
