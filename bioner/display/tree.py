"""Draw a biography's families as SVG, which needs no script."""

from __future__ import annotations

from collections.abc import Iterator
from unicodedata import east_asian_width

from bioner.display.chart import Bar, Box, Chart, Route
from bioner.display.generations import Family, Link, families
from bioner.display.layout import BOX_HEIGHT, arrange, points
from bioner.display.wording import Labels, colour, escape, is_doubtful, kin_word
from bioner.relations import inverse
from bioner.types import Biography, Person, Tie

MAX_FAMILY = 200

_NAME_SIZE, _CAPTION_SIZE = 16, 11  # as in biography.css
_PADDING, _MIN_WIDTH = 16, 68
_MIN_SCALE = 0.8  # a tree that would have to shrink further to fit scrolls instead


def trees(biography: Biography, labels: Labels) -> Iterator[str]:
    """One picture a family, the subject's first."""
    for family in families(biography):
        if len(family.generation) > MAX_FAMILY:
            yield f'<p class="note">{labels["too_large"].format(len(family.generation))}</p>'
        else:
            yield _tree(family, biography, labels)


def _tree(family: Family, biography: Biography, labels: Labels) -> str:
    ties, introductions = biography.kinship, _introductions(family, biography)
    captions = {index: labels["subject"] * (biography[index] is biography.subject) for index in family.generation}
    captions |= {
        index: _caption(biography[index], ties[tie], biography, labels) for index, tie in introductions.items()
    }
    widths = {
        index: max(_MIN_WIDTH, _width(biography[index].name, _NAME_SIZE), _width(caption, _CAPTION_SIZE))
        for index, caption in captions.items()
    }
    chart = Chart(family, widths, {index for index in widths if biography[index].sex == "female"})
    width, height = arrange(chart)
    # Lines share stretches, and the last drawn shows: a sure tie over a doubtful one, a marriage over the rest.
    links = sorted(chart.routes, key=lambda link: (not is_doubtful(ties[link.tie]), link.kind == "marriage"))
    lines = "".join(_line(link, chart.routes[link], ties[link.tie]) for link in links)
    boxes = (
        _box(index, box, captions[index], introductions.get(index), biography) for index, box in chart.boxes.items()
    )
    return (
        f'<svg role="group" aria-label="{labels["tree"]}" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
        f'style="min-width:{width * _MIN_SCALE:.0f}px"><g>{lines}</g>{"".join(boxes)}</svg>'
    )


def _introductions(family: Family, biography: Biography) -> dict[int, int]:
    """For each person, the tie that says who they are: one with the subject, or else the one that reached them."""
    found: dict[int, int] = {}
    with_subject = (link for link in family.links if biography.kinship[link.tie].person is biography.subject)
    for index, link in (*((link.relative, link) for link in with_subject), *family.reached_by.items()):
        tie, person = biography.kinship[link.tie], biography[index]
        if person is not biography.subject and (person is tie.person or person is tie.relative):
            found.setdefault(index, link.tie)
    return found


def _caption(person: Person, tie: Tie, biography: Biography, labels: Labels) -> str:
    """長子 for the subject's eldest son, 林建國之妻 for that son's wife."""
    if person is tie.relative:
        other, word = tie.person, kin_word(tie, labels)
    else:
        other, word = tie.relative, labels[inverse(tie.relation, person.sex)]
    return (word if other is biography.subject else labels["whose"].format(other.name, word)) + " ?" * is_doubtful(tie)


def _width(text: str, size: int) -> int:
    """Enough room for the text in any font, in an even number of pixels."""
    ems = sum(0.56 if east_asian_width(character) in ("Na", "H") else 1 for character in text)
    return 2 * round((ems * size + _PADDING) / 2)


def _line(link: Link, route: Route, tie: Tie) -> str:
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points(route))
    kind = route[1].kind if isinstance(route[1], Bar) else link.kind
    return (
        f'<g class="line {kind}{" doubtful" * is_doubtful(tie)}" data-tie="{link.tie}">'
        f'<title>{escape(tie.evidence)}</title><polyline points="{corners}"/><polyline points="{corners}"/></g>'
    )


def _box(index: int, box: Box, caption: str, tie: int | None, biography: Biography) -> str:
    person = biography[index]
    classes = "box" + " subject" * (person is biography.subject) + " doubtful" * is_doubtful(person)
    attributes = colour(index) + ("" if tie is None else f' data-tie="{tie}"')
    return (
        f'<g class="{classes}" {attributes} transform="translate({box.x:.0f} {box.y:.0f})">'
        f'<rect x="{-box.width / 2:.0f}" width="{box.width}" height="{BOX_HEIGHT}" rx="6"/>'
        f'<text y="{21 if caption else 29}">{escape(person.name)}</text><text y="38">{escape(caption)}</text></g>'
    )
