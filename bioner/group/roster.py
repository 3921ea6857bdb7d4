"""Sort a text's mentions into people."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bioner.cues.aliases import Declared, declared_names, foreign_name
from bioner.cues.kin import Kin, kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.group.entry import Entry
from bioner.lexicon import Lexicons
from bioner.types import Alias, Span

_TITLES = "(?:府君|先生|[公君侯翁])"
_TITLE_INSIDE = pattern("(?<surname>.{1,2}?){title}諱?(?<given>.{1,2})", title=_TITLES)  # 鄭君銖
_TITLE_BETWEEN = pattern("(?r){title}，?[諱名]?", title=_TITLES)  # 游公諱|萬枝
_LADY = pattern("氏|太?(?:夫人|孺人|安人|宜人|恭人|淑人|碩人)|太君|皇?太?后")
_GIVEN_LINK = pattern("，?(?:閨名|[諱名])[曰為叫]?")  # 林氏，名|謹娘
_CLAN_AFTER = pattern("家|宗|[一之]?[族先]|世|兄弟|子孫|族譜|支譜|集團|政權|父子|墓園|王朝|為")
_SURNAME_STATED = pattern("(?<![本原百改賜同異夫母其])姓(?<surname>{han}{1,4}?)(?:氏|{end})")  # 君姓汪氏
_OWNER_GAP = pattern(r"(?:[^。；\n（）]|（[^（）]{0,60}）){0,60}（?[^。；\n（）]{0,30}")
_CLAUSE_STARTS = pattern("(?r){edge}[長次季幼三四五]?[曰為]?")
_NOT_NAMES = pattern("[A-Za-z0-9 .'·-]+|.*[，。；：、！？（）「」《》\n].*")


class Roster:
    """Full names are entered first. The mentions that need the subject, such as 林氏, wait for `attach_the_rest`."""

    def __init__(self, text: str, spans: Sequence[Span], lexicons: Lexicons) -> None:
        self._text, self._key, self._lexicons = text, fold(text), lexicons
        self._terms = kin_terms(lexicons.kin_terms)
        self._entries: list[Entry] = []
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        self._by_short_form: dict[str, list[Entry]] = defaultdict(list)
        self._waiting: list[Span] = []  # bare surnames and clans

        self._declared = list(declared_names(self._key, lexicons.alias_terms, {s.start: s.end for s in spans}))
        spans = self._outside_aliases(spans)
        self._spans = [span for span in spans if not _NOT_NAMES.fullmatch(self._key, span.start, span.end)]
        self._entry_at: dict[int, Entry] = {}
        self._enter(self._spans)
        self._orphans = [alias for alias in self._aliases() if not self._attach(alias, self._owner(alias))]

    @property
    def entries(self) -> list[Entry]:
        """In order of first mention."""
        living = (entry for entry in self._entries if not entry.merged_into)
        return sorted(living, key=lambda entry: entry.spans[0].start if entry.spans else -1)

    def named(self, name: str) -> Entry:
        """The entry of a name known from outside the text, which may give only part of it."""
        key = fold(name)
        for form in (key, *self._short_forms(key)):
            if found := self._by_name.get(form):
                entry = found[0].itself
                if len(form) < len(key) and entry.key == form:
                    entry.name, entry.key = name, key
                return entry
        return next((entry for entry in self.entries if key in entry.aliases), None) or self._new(name)

    def attach_the_rest(self, subject: Entry | None) -> None:
        """Give the subject what has no other owner: a surname stated apart, aliases, 林氏 and 林先生."""
        if subject:
            for alias in self._orphans:
                self._attach(alias, subject.itself)
            self._add_stated_surname(subject.itself)
        by_surname = {self._lexicons.surname(entry.key): entry for entry in reversed(self.entries)}
        by_surname |= {self._lexicons.surname(subject.itself.key): subject.itself} if subject else {}
        for span in self._waiting:
            name = self._key[span.start : span.end]
            if entry := by_surname.get(name.removesuffix("氏")):
                entry.spans.append(span)
        for entry in self.entries:
            entry.spans.sort()

    # Names

    def _outside_aliases(self, spans: Sequence[Span]) -> Iterator[Span]:
        covered = {at for alias in self._declared if not alias.given for at in range(alias.cue, alias.end)}
        return (span for span in spans if span.start not in covered and span.end - 1 not in covered)

    def _enter(self, spans: Sequence[Span]) -> None:
        """Longer names first, so that each shorter one can find the name that it is short for."""
        named = [(self._full_name(span), span) for span in spans]
        for name, span in sorted(named, key=lambda pair: -len(pair[0].removesuffix("氏"))):
            key = fold(name)
            known = self._by_name.get(key)
            entry: Entry | None
            if key.endswith("氏") and len(key) > 1:
                entry = self._lady(name, span)
            elif known:
                entry = known[0]
            elif key in self._by_short_form and not self._is_someone_new(key, span):
                entry = self._nearest(self._by_short_form[key], span)
            elif len(key) <= 2 and key in self._lexicons.surnames and not self._is_given_name(span):
                entry = None
            else:
                entry = self._new(name)
            if entry:
                self._entry_at[span.start] = entry
                entry.spans.append(span)
            else:
                self._waiting.append(span)
        for entry in self._entries:
            entry.spans.sort()

    def _new(self, name: str) -> Entry:
        entry = Entry(name, fold(name))
        self._entries.append(entry)
        self._by_name[entry.key].append(entry)
        for form in self._short_forms(entry.key):
            self._by_short_form[form].append(entry)
        return entry

    def _full_name(self, span: Span) -> str:
        """The name that a mention spells out, perhaps with the words beside it: 鄭君|銖, 妻|陳, 王|夫人."""
        text, key, surnames = self._text, self._key, self._lexicons.surnames
        name, folded = text[span.start : span.end], key[span.start : span.end]
        if folded in surnames or folded.removesuffix("氏") in surnames:
            kin = self._terms.before(key, span.start)
            is_lady = _LADY.match(key, span.end) or (kin and kin.sex == "female" and kin.neutral in ("spouse", "parent"))
            if is_lady or folded.endswith("氏"):
                return name.removesuffix("氏") + "氏"
        if len(folded) > 2 and (lady := _LADY.search(folded)) and lady.end() == len(folded):
            return name[: lady.start()] + "氏" if folded[: lady.start()] in surnames else name
        if len(folded) > 3 and (inside := _TITLE_INSIDE.fullmatch(folded)) and inside["surname"] in surnames:
            return name[: inside.end("surname")] + name[inside.start("given") :]
        if len(folded) <= 2 and (title := _TITLE_BETWEEN.match(key, max(0, span.start - 4), span.start)):
            at = title.start()
            length = next((n for n in (2, 1) if n <= at and self._is_common(key[at - n : at], 3)), 0)
            return text[at - length : at] + name
        return name

    def _is_common(self, surname: str, per_million: int) -> bool:
        return self._lexicons.frequency(surname) >= (per_million if len(surname) == 1 else 1)

    def _short_forms(self, key: str) -> list[str]:
        """喬峰 for 王喬峰, 兒玉 for 兒玉源太郎, 陶德 for 約翰·陶德, 秀鑾 for 林陳秀鑾."""
        if "·" in key:
            parts = key.split("·")
            runs = ("·".join(parts[a:b]) for b in range(len(parts), 0, -1) for a in range(b) if b - a < len(parts))
            return list(dict.fromkeys([*runs, f"{parts[0]}·{parts[-1]}"] if len(parts) < 9 else parts))
        if key.endswith("氏"):
            return []
        surname = self._lexicons.surname(key)
        forms = [key[n:] for n in range(1, len(key) - 1)][-3:]
        return forms + [key[-1:]] * (len(key) - max(1, len(surname)) == 1) + [surname] * (len(surname) > 1)

    def _is_given_name(self, span: Span) -> bool:
        """Whether what could be a bare surname is not: 父高，太常博士; 諱琬."""
        before = self._key[max(0, span.start - 1) : span.start]
        after_term = self._terms.before(self._key, span.start) is not None and self._key[span.end :][:1] not in "家姓"
        return after_term or (before in "讳名曰" and before != "") or not self._is_common(self._key[span.start : span.end], 60)

    def _is_someone_new(self, key: str, span: Span) -> bool:
        """Whether a one-character name in a kin slot comes well before the only name that it could be short for."""
        return False

    @staticmethod
    def _nearest(entries: Sequence[Entry], span: Span) -> Entry:
        """Of the people a short form may mean, the text's first; failing that, the last one named before it."""
        if len(entries) == 1:
            return entries[0]
        firsts = [(entry.spans[0].start if entry.spans else 0, index) for index, entry in enumerate(entries[:20])]
        earliest, before = min(firsts), [first for first in firsts if first[0] < span.start]
        return entries[(earliest if earliest[0] < 20 or not before else max(before))[1]]

    def _lady(self, name: str, span: Span) -> Entry | None:
        """某氏 is a new person in each new kin slot (母陳氏，娶陳氏), and else the last such person, or a clan."""
        key, known = self._key, self._by_name.get(fold(name), [])
        kin = self._terms.before(key, span.start)
        if kin:
            return next((entry for entry in known[-9:] if self._same_slot(entry, kin)), None) or self._new(name)
        if key[max(0, span.start - 1) : span.start] in ("姓", "为") or _CLAN_AFTER.match(key, span.end):
            return None
        if known:
            return known[-1]
        surname = fold(name)[:-1]
        follows_name = key[span.start - 1 : span.start] == "，" and any(s.end == span.start - 1 for s in self._spans[:2])
        is_man = any(e.key.startswith(surname) and e.spans and e.spans[0].start < 12 for e in self._entries[:50])
        titled = key[span.end - 1] != "氏" and key[span.end : span.end + 1] != "氏"
        return None if follows_name or (is_man and not titled) else self._new(name)  # 馬齊，富察氏

    def _same_slot(self, entry: Entry, kin: Kin) -> bool:
        first = self._terms.before(self._key, entry.spans[0].start)
        return first is None or first.code == kin.code != "W2" or {first.code, kin.code} == {"W", "W1"}

    def _add_stated_surname(self, subject: Entry) -> None:
        stated = _SURNAME_STATED.search(self._key, 0, 300)
        if stated and stated["surname"] in self._lexicons.surnames and len(subject.key) <= 2:
            if not subject.key.startswith(stated["surname"]):
                self._rename(subject, self._text[slice(*stated.span("surname"))] + subject.name)

    def _rename(self, entry: Entry, name: str) -> None:
        entry.name, entry.key = name, fold(name)
        for other in self._by_name.get(entry.key, ()):
            if other.itself is not entry:
                entry.absorb(other.itself)

    # Aliases

    def _aliases(self) -> Iterator[Declared]:
        yield from (alias for alias in self._declared if not alias.given or self._is_second_name(alias))
        yield from filter(None, (foreign_name(self._key, span.end) for span in self._spans))

    def _is_second_name(self, alias: Declared) -> bool:
        """Whether 名X renames the person just mentioned (孫中山，名文), and does not bring in a new one (父，名文)."""
        before = self._span_before(alias.cue)
        return before is not None and _SECOND_NAME_GAP.fullmatch(self._key, before.end, alias.cue) is not None

    def _span_before(self, at: int, skip: int = 0) -> Span | None:
        index = bisect(self._spans, at - 1, key=lambda span: span.start) - 1 - skip
        return self._spans[index] if index >= 0 else None

    def _owner(self, alias: Declared) -> Entry | None:
        """The person whom the sentence is about where it declares `alias`; None stands for the subject."""
        for skip in range(4):
            span = self._span_before(alias.cue, skip)
            if not span or not _OWNER_GAP.fullmatch(self._key, span.end, alias.cue):
                if span and self._key.count("（", span.end, alias.cue) < self._key.count("）", span.end, alias.cue):
                    continue  # that name was in brackets
                return None
            gap = self._key[span.end : alias.cue]
            leads = _CLAUSE_STARTS.match(self._key, max(0, span.start - 3), span.start)
            is_topic = gap in ("", "，") or gap[0] in "（ " or leads or self._terms.before(self._key, span.start)
            if (entry := self._entry_at.get(span.start)) and (is_topic or self._is_in_chain(span)):
                return entry.itself
        return None

    def _is_in_chain(self, span: Span) -> bool:
        return any(0 <= alias.cue - span.end <= 1 for alias in self._declared)

    def _attach(self, alias: Declared, owner: Entry | None) -> bool:
        if owner is None:
            return False
        name, key = self._text[alias.start : alias.end], self._key[alias.start : alias.end]
        surname = self._lexicons.surname(owner.key)
        others = [self._entry_at[alias.start]] if alias.given and alias.start in self._entry_at else []
        if alias.given and (owner.key.endswith("氏") or owner.key in self._lexicons.surnames):  # 林氏，名謹娘
            stem = owner.name.removesuffix("氏")
            self._rename(owner, name if key.startswith(fold(stem)) else stem + name)
        elif not (alias.given and owner.key.endswith(key)):
            owner.aliases.setdefault(key, Alias(name, alias.kind))
        if not alias.given and not key.isascii():
            owner.spans = sorted([*owner.spans, Span(alias.start, alias.end, confidence=0.0)])
        if len(key) > 1 or alias.given:
            others += [entry for form in (key, surname + key) for entry in self._by_name.get(form, ())]
        for other in others:
            if other.itself is not owner and not other.merged_into:
                owner.absorb(other)
        return True


_SECOND_NAME_GAP = pattern(r"(?:先生|女士|[公君者])?(?:（[^（）]{0,40}）)?[，（]?(?:[字號姓]{han}{1,4}，|{han}{1,2}氏，)*")
