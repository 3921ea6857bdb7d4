"""The surnames that relatives inherit: 父諱文炳, 長子建國."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Mapping

from bioner.complete.consistency import Numbered
from bioner.cues.patterns import pattern
from bioner.fold import fold
from bioner.lexicon import Lexicons
from bioner.relations import RELATIONS, Sex
from bioner.types import Biography, Person

_MALE_LINE = pattern("(?:[FBS][0-9y+*°½-]*)*(?:[FBSDZ][0-9y+*°½-]*)|G[+-].°?|K")  # codes that pass through men only
_BANNERMAN = pattern("[鑲正][黃白紅藍]旗|滿洲|蒙古|宗室|覺羅|女真|契丹|[部氏]人")
_COMMON = 400  # bearers per million of a surname that a two-character name is taken to start with


def inherited_surnames(
    key: str, draft: Biography, kinship: list[Numbered], sex: Mapping[int, Sex], lexicons: Lexicons
) -> dict[int, str]:
    """By index, the surname of each person whom the text names without one."""
    if not kinship:
        return {}
    shares: dict[int, list[int]] = defaultdict(list)
    husbands = {a: b for p, r, tie in kinship if RELATIONS[tie.relation].neutral == "spouse" for a, b in ((p, r), (r, p))}
    relatives = set()
    for person, relative, tie in kinship:
        downward = (RELATIONS[tie.relation].generation or 0) < 0 and (tie.code or "")[:1] != "B"
        if not _MALE_LINE.fullmatch(tie.code or ""):
            continue
        if downward and sex.get(person) == "female":  # a woman's children take her husband's
            if (person := husbands.get(person, -1)) < 0:
                continue
        shares[person].append(relative)
        shares[relative].append(person)
        relatives.update((person, relative))

    known = {
        number: surname
        for number in sorted(relatives, key=lambda number: (draft[number] is not draft.subject, number))
        if (surname := _own_surname(key, draft[number], draft[number] is draft.subject, lexicons))
    }
    inherited: dict[int, str] = {}
    todo = deque(known.items())
    while todo:
        number, surname = todo.popleft()
        for other in shares[number]:
            if other not in inherited and draft[other] is not draft.subject or (other not in known and other not in inherited):
                if _lacks(draft[other], surname, other in known, lexicons):
                    inherited[other] = surname
                    todo.append((other, surname))
    return inherited


def _own_surname(key: str, person: Person, is_subject: bool, lexicons: Lexicons) -> str:
    """The surname that `person`'s name certainly starts with, as the text writes it."""
    name = fold(person.name)
    surname = lexicons.surname(name)
    if not surname or "·" in name or (len(name) - len(surname) > 2 and surname in lexicons.surnames and len(name) > 4):
        return ""
    shortened = any(fold(mention.text) == name[len(surname) :] for mention in person.mentions[:20])
    if not shortened and len(surname) == 1:
        start = person.mentions[0].end if person.mentions else 0
        if _BANNERMAN.search(key, start, start + 30) and "汉军" not in key[start : start + 30]:
            return ""
        least = (_COMMON if not is_subject else 30) if len(name) == 2 else 3
        if lexicons.frequency(surname) < least:
            return ""
    return person.name[: len(surname)]


def _lacks(person: Person, surname: str, has_another: bool, lexicons: Lexicons) -> bool:
    """Whether `person` is named by a given name that `surname` belongs before."""
    name, folded = fold(person.name), fold(surname)
    if name.endswith(("氏", "宗", "帝", "祖")) and (name[-1] == "氏" or name[0] in "太高世") or "·" in name:
        return False
    if name.startswith(folded) and len(name) > len(folded):
        return False
    if len(surname) > 1 and folded not in lexicons.surnames:  # Japanese given names run to four characters
        return len(name) <= 3 or not lexicons.surname(name)
    return len(name) == 1 or (len(name) == 2 and lexicons.frequency(name[0]) < 6000)
