"""`bioner review`: write a review sheet, or read one back."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bioner.errors import InputError


def review(
    folder: Annotated[Path, Argument(metavar="DIR", help="An archive.")],
    file: Annotated[Path | None, Argument(metavar="[FILE.xlsx]", help="A sheet that you have filled in.")] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="Draw N random biographies to review.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE.xlsx", help="The new sheet; by default in DIR.")] = None,
) -> None:
    """Write a sheet with the most doubtful items first, or, given FILE.xlsx, read your corrections back."""
    from bioner.archive import Archive
    from bioner.review import accuracy, read_review, write_review

    if file is None:
        sheet = write_review(folder, out, sample=sample)
        task = "Correct each biography and mark it done" if sample else "Fill it in"
        typer.echo(f'Wrote {sheet}. {task}, save it, and run: bioner review "{folder}" "{sheet}"')
        return
    if sample or out or not file.exists():
        raise InputError(
            f"{file} is read as a sheet that you have filled in, so it must exist and takes no options. "
            "To write a new sheet: bioner review DIR [--sample N] [--out FILE.xlsx]"
        )
    stored = read_review(folder, file)
    typer.echo(f"Corrections stored: {stored:,}. The tables in {folder} are up to date.")
    with Archive(folder) as archive:
        if count := archive.count_unapplied():
            typer.echo(f"Corrections that could not be applied: {count:,}. See {folder / 'corrections.csv'}.", err=True)
        if estimate := accuracy(archive):
            typer.echo(estimate)
