"""A biography as tables for a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bioner.display.wording import is_doubtful, labels_in, lifespan, printable
from bioner.types import Biography, Person, Tie

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text


def biography_table(biography: Biography) -> RenderableType:
    """The people and ties of a biography, for `rich.print`; columns align with wide characters."""
    from rich.console import Group

    whose = f"the life of {biography.subject.name}" if biography.subject else None
    heading = ": ".join(filter(None, [biography.id, whose]))
    parts: list[RenderableType] = [_cell(heading, "bold underline")] if heading else []
    parts.append(_table(list(map(_person_row, biography))) if biography.people else "No people found.")
    if any(person.surname_inferred for person in biography):
        parts.append(_cell("* surname inferred", "dim"))
    if biography.kinship:
        parts += "", _table(list(map(_tie_row, biography.kinship)))
    return Group(*parts)


def _person_row(person: Person) -> dict[str, str]:
    return {
        "Name": person.name + "*" * person.surname_inferred,
        "Sex": person.sex or "",
        "Years": lifespan(person.born, person.died, labels_in("en")),
        "Native place": person.native_place or "",
        "Other names": ", ".join(f"{alias.text} ({alias.kind})" for alias in person.aliases),
        "Score": _score(person),
    }


def _tie_row(tie: Tie) -> dict[str, str]:
    return {
        "Person": tie.person.name,
        "Relation": tie.relation.replace("_", "-"),
        "Relative": tie.relative.name,
        "Code": tie.code or "",
        "Evidence": tie.evidence,
        "Score": _score(tie),
    }


def _score(item: Person | Tie) -> str:
    return f"{item.confidence:.2f}" + " ?" * is_doubtful(item)


def _cell(text: str, style: str = "") -> Text:
    """Text on one line, in which neither rich's markup nor a terminal's escape codes act."""
    from rich.text import Text

    return Text(" ".join(printable(text).split()), style)


def _table(rows: Sequence[dict[str, str]]) -> RenderableType:
    from rich.table import Table

    # No rules: Chinese terminals disagree on the width of the box-drawing characters.
    table = Table(box=None, pad_edge=False)
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*(_cell(row[column]) for column in columns), style="yellow" if "?" in row["Score"] else None)
    return table
