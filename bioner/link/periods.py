"""The time that a text speaks of."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from statistics import median_low

from bioner.cues.dates import years_in
from bioner.fold import fold, fold_pattern
from bioner.lexicon import bundled

Years = tuple[int, int]  # the first and the last

_STRAY_YEARS = 80  # from a text's median year, past which a year is an aside
_IN_A_REIGN = re.compile(fold_pattern("(?<=(..))(?:[中初末間]|年[中間]|之[初末])"))  # 永徽中, 乾隆年間
_LONGER = 3  # times as long as its namesakes, a reign is the one that a text means


def period_of(key: str) -> Years | None:
    """The first and last year of a folded text, but for asides; without years, the middles of its reigns."""
    years = years_in(key) or [_reigns()[name] for name in _IN_A_REIGN.findall(key) if name in _reigns()]
    if not years:
        return None
    middle = median_low(years)
    near = [year for year in years if abs(year - middle) <= _STRAY_YEARS]
    return min(near), max(near)


def gap(first: Years | None, second: Years | None) -> int:
    """The years between two stretches of time: none if they overlap or one is unknown."""
    return max(first[0] - second[1], second[0] - first[1], 0) if first and second else 0


@cache
def _reigns() -> dict[str, int]:
    """The middle year of each Chinese reign that its name alone tells."""
    spans = defaultdict(list)
    for name, first, last, region in bundled("eras.tsv").rows:
        if region == "china" and int(last) < 2000:
            spans[fold(name)].append((int(last) - int(first) + 1, (int(first) + int(last)) // 2))
    ranked = {name: sorted(reigns, reverse=True) for name, reigns in spans.items()}
    return {
        name: middle
        for name, ((length, middle), *others) in ranked.items()
        if not others or length >= _LONGER * others[0][0]
    }
