"""Sort a text's mentions into people."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from bioner.cues.kin import Kin, kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.group.entry import Entry
from bioner.group.names import A_LADY_IS, full_name, short_forms
from bioner.group.surname import surname_apart
from bioner.lexicon import Lexicons
from bioner.types import Span

_CLAN_AFTER = pattern("家|宗|居|本|祭祀|[一之]?[族先]|世|兄弟|子孫|族譜|支譜|集團|政權|父子|墓園|王朝|為")
_GIVEN_AFTER = pattern("(?r)[諱名曰]")
_GIVEN_BEFORE = pattern("公?[，　 ][諱名字]|公|，官[章名]")  # a genealogy's 承祧公，字潤之
_OPENING = 12  # characters within which a name heads the text
_RECENT = 20  # namesakes that a mention is compared with


class Roster:
    """Full names are entered first. The mentions that need the subject, such as 林氏, wait for `attach_surnames`."""

    def __init__(self, text: str, key: str, spans: Sequence[Span], lexicons: Lexicons) -> None:
        self.text, self.key, self.spans, self.lexicons = text, key, spans, lexicons
        self.entry_at: dict[int, Entry] = {}
        self._terms = kin_terms(lexicons.kin_terms)
        self._entries: list[Entry] = []
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        self._by_short_form: dict[str, list[Entry]] = defaultdict(list)
        self._waiting: list[Span] = []  # bare surnames and clans
        # Longer names first, so that each shorter one can find the name that it is short for.
        named = [(full_name(text, key, span, lexicons), span) for span in spans]
        for name, span in sorted(named, key=lambda pair: -len(pair[0].removesuffix("氏"))):
            if entry := self._entry_for(name, span):
                self.entry_at[span.start] = entry
                entry.spans.append(span)
            else:
                self._waiting.append(span)

    @property
    def entries(self) -> list[Entry]:
        """In order of first mention."""
        living = [entry for entry in self._entries if not entry.merged_into]
        for entry in living:
            entry.spans.sort(key=lambda span: span.start)
        return sorted(living, key=lambda entry: entry.spans[0].start if entry.spans else -1)

    def named(self, name: str) -> Entry:
        """The entry of a name known from outside the text, which may give only part of it."""
        key = fold(name)
        for form in (key, *short_forms(key, self.lexicons)):
            if found := self._by_name.get(form):
                entry = found[0].itself
                if len(form) < len(key) and entry.key == form:
                    self.rename(entry, name)
                return entry
        return next((entry for entry in self.entries if key in entry.aliases), None) or self._new(name)

    def rename(self, entry: Entry, name: str) -> None:
        """Give `entry` a fuller name, and whatever stood under that name."""
        entry.name, entry.key = name, fold(name)
        self.merge(entry, entry.key)
        self._by_name[entry.key] = [entry]

    def as_short_form(self, entry: Entry) -> Entry:
        """The person whom `entry` is short for, who takes it over (本姓王，名阿敏 of 許王阿敏); else `entry`."""
        longer = next(iter(self._by_short_form.get(entry.key, ())), entry).itself
        if longer is not entry:
            longer.absorb(entry)
        return longer

    def merge(self, entry: Entry, key: str) -> None:
        """Let `entry` take over the people called `key`."""
        for other in self._by_name.get(key, ())[:_RECENT]:
            if other.itself is not entry and not other.merged_into:
                entry.absorb(other)

    def attach_surnames(self, subject: Entry | None) -> None:
        """Give the subject a surname that stands apart from the given name, and everyone their 林氏 and 林先生."""
        if subject and subject.spans and self.is_given_only(subject):
            surname = surname_apart(self.text, self.entries, subject, self.lexicons)
            if surname and not (subject.key.startswith(fold(surname)) and len(subject.key) > 1):
                self.rename(subject, surname + subject.name)
                self.merge(subject, fold(surname) + "君")
                self.merge(subject, fold(surname) + "公")
        if self._waiting:
            bearers = [*reversed(self.entries), *([subject] if subject else [])]
            by_surname = {self.lexicons.surname(entry.key): entry for entry in bearers}
            for span in self._waiting:
                if entry := by_surname.get(self.key[span.start : span.end].removesuffix("氏")):
                    entry.spans.append(span)

    def is_given_only(self, entry: Entry) -> bool:
        """君諱惠田 is, and so is a name that starts with no surname; but 慶桂，字樹齋 then finds none apart either."""
        if len(entry.key) > 2 or entry.key.endswith("氏"):
            return False
        spans = [span for span in entry.spans[:4] if span.end - span.start == len(entry.key)]
        declared = any(_GIVEN_AFTER.match(self.key, 0, span.start) for span in spans)
        return (
            declared
            or any(_GIVEN_BEFORE.match(self.key, span.end) and span.start > 3 for span in spans[:1])
            or (not self.lexicons.surname(entry.key))
        )

    def _entry_for(self, name: str, span: Span) -> Entry | None:
        key = fold(name)
        if key.endswith("氏") and len(key) > 1:
            return self._lady(name, span)
        if known := self._by_name.get(key):
            return known[0]
        if longer := self._by_short_form.get(key):
            return _nearest(longer, span)
        if len(key) <= 2 and key in self.lexicons.surnames and not self._is_given_name(key, span):
            return None
        return self._new(name)

    def _new(self, name: str) -> Entry:
        entry = Entry(name, fold(name))
        self._entries.append(entry)
        self._by_name[entry.key].append(entry)
        for form in short_forms(entry.key, self.lexicons):
            self._by_short_form[form].append(entry)
        return entry

    def _is_given_name(self, name: str, span: Span) -> bool:
        """Whether what could be a bare surname is not: 父高，太常博士; 諱琬; 子淇、泳."""
        key = self.key
        if len(name) < span.end - span.start:  # 蔡某
            return False
        if self.lexicons.frequency(name) < (60 if len(name) == 1 else 1):
            return True
        in_slot = _GIVEN_AFTER.match(key, 0, span.start) or self._terms.before(key, span.start)
        in_list = key[span.start - 1 : span.start] in "、次长" and key[span.end : span.end + 1] in "、，。；"
        return bool(in_slot or in_list) and key[span.end : span.end + 1] not in ("家", "姓")

    def _lady(self, name: str, span: Span) -> Entry | None:
        """某氏 is a new person in each new kin slot (母陳氏，娶陳氏), and else the last such person, or a clan."""
        key, known = self.key, self._by_name.get(fold(name), [])
        if kin := self._terms.before(key, span.start):
            return next((entry for entry in known[-_RECENT:] if self._same_slot(entry, kin)), None) or self._new(name)
        if A_LADY_IS.match(key, 0, span.start):
            return known[0] if known else self._new(name)
        if key[max(0, span.start - 1) : span.start] in ("姓", "为") or _CLAN_AFTER.match(key, span.end):
            return None
        if known:
            return known[-1]
        opener = self.spans[0]
        follows_name = opener.end == span.start - 1 and key[opener.end] == "，"  # 馬齊，富察氏
        is_the_man = opener.start < _OPENING and opener is not span and key.startswith(fold(name)[:-1], opener.start)
        titled = "氏" not in key[span.end - 1 : span.end + 1]
        return None if follows_name or (is_the_man and not titled) else self._new(name)

    def _same_slot(self, entry: Entry, kin: Kin) -> bool:
        first = self._terms.before(self.key, entry.spans[0].start)
        return first is None or first.code == kin.code != "W2" or {first.code, kin.code} == {"W", "W1"}


def _nearest(entries: Sequence[Entry], span: Span) -> Entry:
    """Of the people a short form may mean, the one who heads the text; failing that, the last one named before it."""
    if len(entries) == 1:
        return entries[0]
    firsts = [(entry.spans[0].start if entry.spans else 0, index) for index, entry in enumerate(entries[:_RECENT])]
    earliest, before = min(firsts), [first for first in firsts if first[0] < span.start]
    return entries[(earliest if earliest[0] < _OPENING or not before else max(before))[1]]
