"""Give a chart its coordinates, in pixels: children under their parents, and nothing on top of anything else."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from bioner.display.chart import Bar, Block, Box, Chart, Route

BOX_HEIGHT = 46

_MARGIN = 2
_SPACE = 14  # between blocks
_COUPLE_SPACE = 26  # between the boxes of a block
_STEM = 15  # from a row to its nearest bar
_LANE = 9  # between bars, and between lines that meet one side of a box
_ROUNDS = 2


def arrange(chart: Chart) -> tuple[float, float]:
    """Set every `x` and `y` of the chart; return its width and height."""
    for row in chart.rows:
        for block in row:
            for box, after in pairwise(block):
                after.x = box.x + (box.width + after.width) / 2 + _COUPLE_SPACE
        _settle(row, [(0, 1)] * len(row))
    for _ in range(_ROUNDS):
        for row in chart.rows:
            row.sort(key=_place_in_row)
            _settle(row, [_pull_from_above(block) for block in row])
        _part_lines(chart)
        for row in reversed(chart.rows):
            _settle(row, [_pull_from_below(block) for block in row])

    boxes = [box for row in chart.rows for block in row for box in block]
    _shift(boxes, _MARGIN - min(box.x - box.width / 2 for box in boxes))
    return max(box.x + box.width / 2 for box in boxes) + _MARGIN, _stack(chart) + _MARGIN


def points(route: Route) -> list[tuple[float, float]]:
    """The corners of a tie's line, from the edge of one box to the edge of the other."""
    boxes = [stop for stop in route if isinstance(stop, Box)]
    bars = [stop for stop in route if isinstance(stop, Bar)]
    if not bars:
        return [_side(boxes[0], boxes[1].x), _side(boxes[1], boxes[0].x)]
    hops = zip(bars, pairwise(boxes), strict=True)
    return [point for bar, (box, other) in hops for point in (*_stem(box, bar), *reversed(_stem(other, bar)))]


def _side(box: Box, towards: float) -> tuple[float, float]:
    return box.x + (box.width if towards > box.x else -box.width) / 2, box.y + BOX_HEIGHT / 2


def _stem(box: Box, bar: Bar) -> list[tuple[float, float]]:
    """The line from a box to a bar."""
    if box in bar.lowers:
        x = box.x + bar.lowers[box]
        return [(x, box.y), (x, bar.y)]
    if bar.from_couple:
        x = _top(bar)
        return [_side(box, x), (x, box.y + BOX_HEIGHT / 2), (x, bar.y)]
    x = box.x + bar.uppers[box]
    return [(x, box.y + BOX_HEIGHT), (x, bar.y)]


def _middle(ends: dict[Box, float]) -> float:
    xs = [box.x + offset for box, offset in ends.items()]
    return (min(xs) + max(xs)) / 2


def _top(bar: Bar) -> float:
    """Where a bar hangs from."""
    if bar.from_couple:
        one, other = bar.uppers
        return (_side(one, other.x)[0] + _side(other, one.x)[0]) / 2
    return _middle(bar.uppers or bar.lowers)


def _bottom(bar: Bar) -> float:
    """The middle of what hangs from a bar."""
    return _middle(bar.lowers or bar.uppers)


def _strength(bar: Bar) -> float:
    """Far apart, so that a weaker pull does not put a kink in the line of a stronger one."""
    return (1 if bar.kind == "descent" else 1e-4) * (1 if bar.uppers and bar.lowers else 1e-2)


def _strongest(pulls: Iterable[tuple[Bar, float]]) -> tuple[float, float]:
    """The mean distance of the strongest pulls on a block, and their strength; with none, it would rather stay."""
    strongest, distances = 1e-8, [0.0]
    for bar, distance in pulls:
        if (strength := _strength(bar)) > strongest:
            strongest, distances = strength, [distance]
        elif strength == strongest:
            distances.append(distance)
    return sum(distances) / len(distances), strongest


def _pull_from_above(block: Block) -> tuple[float, float]:
    return _strongest((bar, _top(bar) - box.x - bar.lowers[box]) for box in block for bar in box.above)


def _pull_from_below(block: Block) -> tuple[float, float]:
    return _strongest((bar, _bottom(bar) - _top(bar)) for box in block for bar in box.below)


def _place_in_row(block: Block) -> tuple[float, float]:
    """Under the parents, or else over the children. Siblings tie, and so keep their order."""
    above = [(bar, _top(bar)) for box in block for bar in box.above]
    x, strength = _strongest(above or ((bar, _bottom(bar)) for box in block for bar in box.below))
    return x, -strength


def _shift(boxes: Iterable[Box], distance: float) -> None:
    for box in boxes:
        box.x += distance


def _settle(row: Sequence[Block], pulls: Sequence[tuple[float, float]]) -> None:
    """Move each block as near to where it is pulled as its neighbours allow.

    With the room that the blocks before it need taken from each wish, this is isotonic regression: blocks that
    would collide are pooled, and move together.
    """
    lefts = [block[0].x - block[0].width / 2 for block in row]
    widths = (block[-1].x + block[-1].width / 2 - left + _SPACE for block, left in zip(row, lefts, strict=True))
    slack = [left - needed for left, needed in zip(lefts, accumulate(widths, initial=0.0), strict=False)]
    pools: list[tuple[float, float, int]] = []
    for own, (distance, weight) in zip(slack, pulls, strict=True):
        wish, size = own + distance, 1
        while pools and pools[-1][0] > wish:
            other_wish, other_weight, other_size = pools.pop()
            wish = (wish * weight + other_wish * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((wish, weight, size))
    granted = (wish for wish, _, size in pools for _ in range(size))
    for block, own, wish in zip(row, slack, granted, strict=True):
        _shift(block, wish - own)


def _part_lines(chart: Chart) -> None:
    """Spread the lines that meet one side of a box, each towards where it leads; the strongest keeps the centre."""
    for box in chart.boxes.values():
        above = [(bar, bar.lowers, _top(bar)) for bar in box.above]
        below = [(bar, bar.uppers, _bottom(bar)) for bar in box.below if not bar.from_couple]
        for lines in (above, below):
            if len(lines) > 1:
                lines.sort(key=lambda line: line[2])
                centre = max(range(len(lines)), key=[_strength(line[0]) for line in lines].__getitem__)
                step = min(_LANE, box.width / 2 / len(lines))
                for place, (_, ends, _) in enumerate(lines):
                    ends[box] = (place - centre) * step


def _stack(chart: Chart) -> float:
    """Set every `y`, giving bars that overlap a lane each; return the bottom."""
    gaps: list[list[Bar]] = [[] for _ in range(len(chart.rows) + 1)]
    for bar in chart.bars.values():
        gaps[bar.row].append(bar)
    y: float = _MARGIN
    for number, (bars, row) in enumerate(zip(gaps, [*chart.rows, []], strict=True)):
        first_lane = y + _STEM * bool(number)
        taken: list[tuple[float, float, float]] = []
        bars.sort(key=_lane_order)
        _step_aside(bars)
        for bar in bars:
            xs = [_stem(box, bar)[-1][0] for box in (*bar.uppers, *bar.lowers)]
            left, right = min(xs) - _LANE / 3, max(xs) + _LANE / 3
            bar.y = max((at + _LANE for start, end, at in taken if start < right and left < end), default=first_lane)
            taken.append((left, right, bar.y))
        y = max((bar.y + _STEM * bool(row) for bar in bars), default=first_lane if row else y)
        for block in row:
            for box in block:
                box.y = y
        y += BOX_HEIGHT * bool(row)
    return y


def _step_aside(bars: Sequence[Bar]) -> None:
    """Move a child's line that would run along the line from other parents to a lower bar, and so seem theirs."""
    taken: list[float] = []
    for bar in reversed(bars):
        for box, offset in bar.lowers.items():
            if any(abs(box.x + offset - x) < _LANE / 2 for x in taken):
                bar.lowers[box] += -_LANE if offset > 0 else _LANE
        taken += (_stem(box, bar)[-1][0] for box in bar.uppers)


def _lane_order(bar: Bar) -> tuple[int, bool, float]:
    """Of bars that lead the same way, the one that starts furthest that way goes on top, so that they do not cross."""
    rightwards = _bottom(bar) > _top(bar)
    return bool(bar.lowers) - bool(bar.uppers), rightwards, -_top(bar) if rightwards else _top(bar)
