"""The surnames that relatives inherit: 父諱文炳, 長子建國."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Mapping

from bioner.complete.consistency import Numbered
from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.relations import RELATIONS, Sex
from bioner.types import Biography, Person, Tie

_MALE_LINE = pattern("(?:[FBS][0-9y+*°½-]*)*(?:[FBSDZ][0-9y+*°½-]*)|G[+-].°?|K")  # codes that pass through men only
_BANNERMAN = pattern("(?<!漢軍)[鑲正][黃白紅藍]旗|滿洲|蒙古|宗室|覺羅|女真|契丹|唐兀|畏[吾兀]|[部氏]人|{han}{3}氏，")
_IN_FULL = pattern("（|[^。\n]{0,30}[人籍]也?[，。]")  # a native place or dates follow a name that is given in full
_GIVEN_AFTER = pattern("(?r)[諱名曰、次長]")
_NO_SURNAME_BEFORE = pattern(
    ".*[氏·].*|.{1,2}[帝后]|[太高世中文武宣仁英神哲徽孝光理憲穆敬德順肅代玄睿真][宗祖]|[太世王]子|.*公主"
)  # 陳氏, 宣宗
# Bearers per million of a surname at which the first character of a name of two is taken for it.
_EVEN_IN_A_SLOT, _IN_PROSE, _OF_THE_SUBJECT = 6000, 400, 10


def inherited_surnames(
    key: str, draft: Biography, kinship: list[Numbered], sex: Mapping[int, Sex], lexicons: Lexicons
) -> dict[int, str]:
    """By index, the surname of each person whom the text names without one."""
    namesakes = _namesakes(draft, kinship, sex, lexicons)
    subject_first = sorted(namesakes, key=lambda number: (draft[number] is not draft.subject, number))
    brought_in = {relative for _, relative, tie in kinship if _brings_in(tie)}
    surnames = ((number, _own_surname(key, draft, number, lexicons, number in brought_in)) for number in subject_first)
    known = {number: surname for number, surname in surnames if surname}
    inherited: dict[int, str] = {}
    for source, surname in known.items():
        todo = deque([source] if source not in inherited else [])
        while todo:
            for other in namesakes[todo.popleft()]:
                is_open = other not in inherited and other != source and draft[other] is not draft.subject
                own = (
                    known[kin]
                    for kin in [*subject_first[:1], *namesakes[other][:8]]
                    if kin in known and len(draft[other].name) > 1
                )
                if is_open and not draft[other].name.startswith(tuple(own)) and _lacks(draft[other], surname, lexicons):
                    inherited[other] = surname
                    todo.append(other)
    return inherited


def _namesakes(
    draft: Biography, kinship: list[Numbered], sex: Mapping[int, Sex], lexicons: Lexicons
) -> dict[int, list[int]]:
    """For each person, the relatives who have the same surname."""
    married = [(a, b) for a, b, tie in kinship if RELATIONS[tie.relation].neutral == "spouse"]
    # A woman with two surnames bears her husband's first: 許王阿敏.
    two = [
        (n, n) for n in sex if len(name := fold(draft[n].name)) > 2 and min(map(lexicons.frequency, name[:2])) > 2000
    ]
    husbands = dict(reversed([*married, *((b, a) for a, b in married), *two]))
    namesakes: dict[int, list[int]] = defaultdict(list)
    for person, relative, tie in kinship:
        if not _MALE_LINE.fullmatch(tie.code or ""):
            continue
        generation = RELATIONS[tie.relation].generation or 0
        elder, other = (relative, person) if generation > 0 else (person, relative)
        in_line = generation != 0 and RELATIONS[tie.relation].neutral not in ("uncle", "nephew")
        # A woman's children take her husband's.
        if (bearer := husbands.get(elder) if in_line and sex.get(elder) == "female" else elder) is not None:
            namesakes[bearer].append(other)
            namesakes[other].append(bearer)
    return namesakes


def _brings_in(tie: Tie) -> bool:
    """Whether the relative is first named by this tie, after its term: 甲生延齡及安邦."""
    after_term = tie.term is not None and tie.term in tie.evidence[:4]
    return after_term and any(mention.end == tie.end for mention in tie.relative.mentions[:1])


def _own_surname(key: str, draft: Biography, number: int, lexicons: Lexicons, in_slot: bool) -> str:
    """The surname that a person's name certainly starts with, as the text writes it."""
    person = draft[number]
    name = fold(person.name)
    surname = lexicons.surname(name)
    is_too_long = len(surname) == 1 and len(name) > 3 + (name[1:2] == "氏" or lexicons.frequency(name[1:2]) > 400)
    if not surname or "·" in name or is_too_long:  # 林陳秀鑾 is a Lin, but 燕鐵木兒 is no Yan
        return ""
    shortened = any(fold(mention.text) == name[len(surname) :] for mention in person.mentions[:20])
    if person.mentions and not shortened and len(surname) == 1:
        first = person.mentions[0]
        if _BANNERMAN.search(key, first.end, first.end + 24):
            return ""
        if len(name) > 2 or name.endswith("氏"):
            least = 3
        elif (
            in_slot or _GIVEN_AFTER.match(key, 0, first.start) or kin_terms(lexicons.kin_terms).before(key, first.start)
        ):
            least = _EVEN_IN_A_SLOT
        else:
            is_introduced = person is draft.subject and _IN_FULL.match(key, first.end)
            least = _OF_THE_SUBJECT if is_introduced else _IN_PROSE
        if lexicons.frequency(surname) < least:
            return ""
    return person.name[: len(surname)]


def _lacks(person: Person, surname: str, lexicons: Lexicons) -> bool:
    """Whether `person` is named by a given name that `surname` belongs before."""
    name, surname = fold(person.name), fold(surname)
    if _NO_SURNAME_BEFORE.fullmatch(name) or (name.startswith(surname) and name != surname):
        return False
    if len(surname) > 1 and surname not in lexicons.surnames:  # Japanese given names run to four characters
        has_own = len(lexicons.japanese_surnames.prefix(name[:-1])) > 1 or lexicons.frequency(name[0]) > 2000
        return len(name) <= 2 or (len(name) <= 4 and not has_own)
    shortened = any(len(mention.text) < len(name) for mention in person.mentions[:20])  # 孫權 beside 權
    return len(name) == 1 or (len(name) == 2 and not shortened and lexicons.frequency(name[0]) < _EVEN_IN_A_SLOT)
