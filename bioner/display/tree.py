"""Draw a biography's families as SVG, which needs no script."""

from __future__ import annotations

from collections.abc import Iterator
from unicodedata import east_asian_width

from bioner.display.chart import Box, Chart, Route
from bioner.display.generations import Family, Link, families
from bioner.display.layout import BOX_HEIGHT, arrange, points
from bioner.display.wording import Labels, colour, escape, is_doubtful, kin_word
from bioner.relations import inverse
from bioner.types import Biography, Tie

MAX_FAMILY = 200

_NAME_SIZE, _CAPTION_SIZE = 16, 11  # as in biography.css
_PADDING, _MIN_WIDTH = 20, 68
_MIN_SCALE = 0.8  # a tree that would have to shrink further to fit scrolls instead


def trees(biography: Biography, labels: Labels) -> Iterator[str]:
    """One picture a family, the subject's first."""
    for family in families(biography):
        if len(family.generation) > MAX_FAMILY:
            yield f'<p class="note">{labels["too_large"].format(len(family.generation))}</p>'
        else:
            yield _tree(family, biography, labels)


def _tree(family: Family, biography: Biography, labels: Labels) -> str:
    captions = {index: _caption(index, family, biography, labels) for index in family.generation}
    widths = {
        index: max(_MIN_WIDTH, _width(biography[index].name, _NAME_SIZE), _width(caption, _CAPTION_SIZE))
        for index, caption in captions.items()
    }
    chart = Chart(family, widths, {index for index in widths if biography[index].sex == "female"})
    width, height = arrange(chart)
    # Lines share stretches, and the last drawn shows: a sure tie over a doubtful one, a marriage over the rest.
    links = sorted(
        chart.routes, key=lambda link: (not is_doubtful(biography.kinship[link.tie]), link.kind == "marriage")
    )
    lines = "".join(_line(link, chart.routes[link], biography.kinship[link.tie]) for link in links)
    boxes = "".join(_box(index, box, captions[index], family, biography) for index, box in chart.boxes.items())
    return (
        f'<svg role="group" aria-label="{labels["tree"]}" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
        f'style="min-width:{width * _MIN_SCALE:.0f}px"><g>{lines}</g>{boxes}</svg>'
    )


def _width(text: str, size: int) -> int:
    """Enough room for the text in any font, in an even number of pixels."""
    ems = sum(0.56 if east_asian_width(character) in ("Na", "H") else 1 for character in text)
    return 2 * round((ems * size + _PADDING) / 2)


def _caption(index: int, family: Family, biography: Biography, labels: Labels) -> str:
    """What someone is to the person through whom the tree reaches them."""
    person = biography[index]
    if index not in family.reached_by:
        return labels["subject"] if person is biography.subject else ""
    tie = biography.kinship[family.reached_by[index].tie]
    if person is not tie.relative and person is not tie.person:
        return ""
    word = kin_word(tie, labels) if person is tie.relative else labels[inverse(tie.relation, person.sex)]
    return word + " ?" * is_doubtful(tie)


def _line(link: Link, route: Route, tie: Tie) -> str:
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points(route))
    kind = "distant" if any(getattr(stop, "kind", None) == "distant" for stop in route) else link.kind
    return (
        f'<g class="line {kind}{" doubtful" * is_doubtful(tie)}" data-tie="{link.tie}">'
        f'<title>{escape(tie.evidence)}</title><polyline points="{corners}"/><polyline points="{corners}"/></g>'
    )


def _box(index: int, box: Box, caption: str, family: Family, biography: Biography) -> str:
    person, link = biography[index], family.reached_by.get(index)
    classes = "box" + " subject" * (person is biography.subject) + " doubtful" * is_doubtful(person)
    tie = f' data-tie="{link.tie}"' if link else ""
    return (
        f'<g class="{classes}" {colour(index)}{tie} transform="translate({box.x:.0f} {box.y:.0f})">'
        f'<rect x="{-box.width / 2:.0f}" width="{box.width}" height="{BOX_HEIGHT}" rx="6"/>'
        f'<text y="{21 if caption else 29}">{escape(person.name)}</text><text y="38">{caption}</text></g>'
    )
