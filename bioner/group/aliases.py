"""Give each declared name to its owner."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from bioner.cues.aliases import Declared, bracketed_names
from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.group.entry import Entry
from bioner.group.roster import Roster
from bioner.types import Alias, Span

_SECOND_NAME_GAP = pattern(
    r"(?:先生|女士|[公君者翁])?(?:（[^（）]{0,40}）)?[，（\n\ ]?(?:俗?[字號姓]{han}{1,4}，|{han}{1,2}氏，)*"
)
_BESIDE = pattern(r"(?:先生|女士|[公君者翁])?(?:（[^（）]{0,80}）)?[，（\ ]?|\ ?（[^（）]{0,80}")
_SAME_SENTENCE = pattern(r"(?:[^。；\n（）]|（[^（）]{0,60}）){0,60}（?[^。；\n（）]{0,30}")
_LEADS_CLAUSE = pattern("(?r){edge}(?<![、（])[長次季幼三四五]?[曰為]?")
_OWNS = pattern("[公君]?(?:[的之]|[長次三四五季幼]?[子女孫弟兄](?=[也，。]))")  # 文炳公之子
_SOVEREIGN = pattern(".*[帝后]|.{1,2}[宗祖]")  # 仁宗震悼，諡壯節
_TAKES_OVER = pattern("，?[字嗣襲]|者?，[^，。]{1,10}人[，。]")  # a life within a life: 子淇嗣; ⏎吳雯，蒲州人
_LOOK_BACK = 40  # names


def attach_aliases(roster: Roster, declared: Sequence[Declared]) -> list[Declared]:
    """Attach those that have an owner in the text, and return the rest, which are the subject's."""
    owners = _Owners(roster, declared)
    return [alias for alias in owners.aliases() if not attach(roster, alias, owners.of(alias))]


def attach(roster: Roster, alias: Declared, owner: Entry | None) -> bool:
    """Give `alias` to `owner`, along with whatever stood under that name; say whether there was an owner."""
    if owner is None:
        return False
    name, key = roster.text[alias.start : alias.end], roster.key[alias.start : alias.end]
    surname = roster.lexicons.surname(owner.key) if len(owner.key) > 2 or not alias.given else ""
    leads = bool(surname) and bool(owner.spans) and owner.spans[0].start == 0  # the text's own choice of name
    if alias.given and (other := roster.entry_at.get(alias.start)):
        if other.itself is owner:
            return True
        owner.absorb(other.itself)
    if alias.given and (owner.key.endswith("氏") or owner.key in roster.lexicons.surnames):  # 林氏，名謹娘
        stem = owner.name.removesuffix("氏")
        roster.rename(owner, name if key.startswith(fold(stem)) and len(key) > 1 else stem + name)
        owner = roster.as_short_form(owner)
    elif alias.given and owner.key.endswith(key):
        pass  # 林文德，名文德 adds nothing
    elif alias.given and roster.key[alias.cue] == "讳" and not leads:  # 劉君彥純，諱承弼
        known_as = owner.name[len(surname) :]
        owner.aliases.setdefault(fold(known_as), Alias(known_as, "other"))
        roster.rename(owner, owner.name[: len(surname)] + name)
    elif alias.kind == "courtesy" or key not in owner.aliases:
        owner.aliases[key] = Alias(name, alias.kind)
    if not alias.given and not key.isascii() and alias.start not in roster.entry_at:
        owner.spans.append(Span(alias.start, alias.end, confidence=0.0))
    for form in (key, surname + key) if len(key) > 1 or alias.given else ():
        roster.merge(owner, form)
    return True


class _Owners:
    def __init__(self, roster: Roster, declared: Sequence[Declared]) -> None:
        self._roster, self._key, self._declared = roster, roster.key, declared
        self._terms = kin_terms(roster.lexicons.kin_terms)
        self._starts = [span.start for span in roster.spans]
        self._cues = {alias.cue for alias in declared}

    def aliases(self) -> Iterable[Declared]:
        stated = (alias for alias in self._declared if not alias.given or self._is_second_name(alias))
        return sorted([*stated, *bracketed_names(self._key, self._roster.spans)])

    def _spans_before(self, at: int) -> Iterator[Span]:
        index = bisect_left(self._starts, at)
        return reversed(self._roster.spans[max(0, index - _LOOK_BACK) : index])

    def _is_second_name(self, alias: Declared) -> bool:
        """Whether 名X renames the person just mentioned (孫中山，名文), and does not bring in a new one (父，名文)."""
        before = next(self._spans_before(alias.cue), None)
        return before is not None and _SECOND_NAME_GAP.fullmatch(self._key, before.end, alias.cue) is not None

    def of(self, alias: Declared) -> Entry | None:
        """The name beside the alias, or else whom its sentence is about, or else its paragraph; None is the subject."""
        key, in_sentence = self._key, True
        for span in self._spans_before(alias.cue):
            if not (entry := self._roster.entry_at.get(span.start)):
                continue
            if _BESIDE.fullmatch(key, span.end, alias.cue) and not key.startswith("赐", span.end):
                return entry.itself
            gap = key[span.end : min(alias.cue, span.end + 400)]
            if gap.count("（") < gap.count("）") or _OWNS.match(key, span.end) or _SOVEREIGN.fullmatch(entry.key):
                continue
            in_sentence = in_sentence and _SAME_SENTENCE.fullmatch(key, span.end, alias.cue) is not None
            if self._is_topic(span, entry.itself, alias, in_sentence=in_sentence):
                return entry.itself
            if "\n" in gap:
                break
        return None

    def _is_topic(self, span: Span, entry: Entry, alias: Declared, *, in_sentence: bool) -> bool:
        key = self._key
        declares = not self._cues.isdisjoint((span.end, span.end + 1))
        in_slot = self._terms.before(key, span.start) is not None
        leads = _LEADS_CLAUSE.match(key, max(0, span.start - 3), span.start) is not None
        if in_sentence:
            is_set_off = key.startswith(("，", "（", " "), span.end)
            return declares or (
                (in_slot or leads) and (is_set_off or alias.kind != "posthumous" or key[span.end] in "嗣袭卒")
            )
        heads_paragraph = key[span.start - 1 : span.start] in "\n" or key[span.start - 2 : span.start] in (
            "\n子",
            "\n弟",
            "\n孙",
        )
        return (heads_paragraph or (in_slot and key[span.end] in "嗣袭")) and (
            _TAKES_OVER.match(key, span.end) is not None or len(entry.spans) > 2
        )
