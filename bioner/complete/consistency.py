"""Settle contradictions between ties, in favour of the more confident."""

from __future__ import annotations

from collections import Counter, defaultdict

from bioner.cues.numerals import parse_number
from bioner.cues.patterns import pattern
from bioner.relations import RELATIONS, Sex
from bioner.types import Tie

Numbered = tuple[int, int, Tie]  # the indexes of a tie's person and relative, and the tie

_CHILDREN = pattern(
    "(?:育有?|[生有]|生有|生下)(?:(?<count>{count})[個名]?(?:兒子|女兒|[子男女])[、及和與]?){1,2}(?![子女])"
)
_MORE_CHILDREN = pattern("[；生育有養繼嗣另又]|[子女男]{count}|{count}[子女男][：，]|，{count}?女|，{count}[子男]")
_SEARCH = 200  # people looked at when checking for a cycle


def consistent(key: str, proposed: list[Numbered]) -> list[Numbered]:
    """The ties that can all be true, each once, in the order of the text.

    A pair has one relation, unless the text gives two (a nephew adopted as son); nobody is their own ancestor; a
    person has one sex; and 育有2子1女 is followed by at most three children.
    """
    kept: list[Numbered] = []
    between: dict[tuple[int, int], list[Tie]] = defaultdict(list)
    elders: dict[int, set[int]] = defaultdict(set)
    sex: dict[int, Sex] = {}
    counts = _counts(key) if proposed else {}
    listed: Counter[tuple[int, int]] = Counter()
    for person, relative, tie in sorted(proposed, key=lambda each: (-each[2].confidence, each[2].start)):
        relation = RELATIONS[tie.relation]
        same_way, other_way = between[person, relative], between[relative, person]
        if (
            person == relative
            or any(RELATIONS[other.relation].neutral == relation.neutral for other in same_way)
            or any(RELATIONS[other.relation].inverse == relation.neutral for other in other_way)
            or ((same_way or other_way) and tie.source != "grammar")
            or (relation.sex and sex.get(relative, relation.sex) != relation.sex and tie.source != "grammar")
        ):
            continue
        if relation.generation:
            junior, senior = (person, relative) if relation.generation > 0 else (relative, person)
            if _descends(senior, junior, elders):
                continue
            if relation.neutral == "child" and (count := counts.get(tie.end)):
                listed[person, count[0]] += 1
                if listed[person, count[0]] > count[1]:
                    continue
            elders[junior].add(senior)
        if relation.sex:
            sex.setdefault(relative, relation.sex)
        same_way.append(tie)
        kept.append((person, relative, tie))
    return sorted(kept, key=lambda each: (each[2].end, each[2].start, each[0], each[1]))


def _counts(key: str) -> dict[int, tuple[int, int]]:
    """For each offset in the rest of a sentence that counts children once: where it counts them, and how many."""
    counts: dict[int, tuple[int, int]] = {}
    for found in _CHILDREN.finditer(key):
        rest = key[found.end() : found.end() + 100].partition("。")[0]
        if found.end() in counts or _MORE_CHILDREN.search(rest):
            continue
        total = sum(parse_number(count) or 0 for count in found.captures("count"))
        counts |= dict.fromkeys(range(found.end(), found.end() + len(rest) + 1), (found.start(), total))
    return counts


def _descends(junior: int, senior: int, elders: dict[int, set[int]]) -> bool:
    seen, todo = {junior}, [junior]
    while todo and len(seen) < _SEARCH:
        new = elders[todo.pop()] - seen
        seen |= new
        todo += sorted(new)
    return senior in seen
