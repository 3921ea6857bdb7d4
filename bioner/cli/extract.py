"""`bioner extract`: a table, JSON lines or an archive."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bioner.cli import options
from bioner.errors import InputError

if TYPE_CHECKING:
    from bioner.archive.job import Job
    from bioner.archive.run import Progress, Source
    from bioner.read import Document


def extract(
    paths: Annotated[list[Path], Argument(help="Files or folders; - is standard input.", readable=False)],
    out: Annotated[Path | None, Option(metavar="DIR", help="Write a resumable archive and its CSV tables.")] = None,
    json: Annotated[bool, Option("--json", help="Print one line of JSON a biography.")] = False,
    workers: Annotated[int | None, Option(min=1, help="Processes; by default every core for a large job.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Extract on this Dask cluster.")] = None,
    text_column: Annotated[str | None, Option(metavar="NAME", help="The column of a table that has the text.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Of text files; by default it is detected.")] = None,
    model: options.Model = None,
    person_label: options.PersonLabel = None,
    fast: options.Fast = False,
    names: options.Names = None,
    not_names: options.NotNames = None,
    min_confidence: options.MinConfidence = None,
) -> None:
    """Find the people and kinship in biographies."""
    from bioner.archive.job import Job
    from bioner.extractor import Extractor
    from bioner.read import read_bytes, read_names

    if json and out:
        raise InputError("Choose --json or --out, not both.")
    settings: dict[str, Any] = {
        "model": [folder.absolute() for folder in model] if model else None,
        "person_label": person_label,
        "fast": fast,
        "names": read_names(names) if names else [],
        "not_names": read_names(not_names) if not_names else [],
        "min_confidence": min_confidence,
    }
    make_extractor = partial(Extractor, **settings)
    job = Job(make_extractor, encoding=encoding, text_column=text_column, workers=workers, scheduler=scheduler)
    sources: list[Source] = [path for path in paths if str(path) != "-"]
    if len(sources) < len(paths):
        sources += read_bytes(sys.stdin.buffer.read(), "-", encoding=encoding, text_column=text_column)
    if out:
        errors = _archive(sources, out, job, settings | {"names": names, "not_names": not_names})
    else:
        with closing(job):
            errors = _print(sources, job, json=json)
    raise typer.Exit(1 if errors else 0)


def _print(sources: Sequence[Source], job: Job, *, json: bool) -> int:
    """Print each biography as it comes, and each error on standard error; count the errors."""
    from bioner.archive.database import pack
    from bioner.archive.run import split_sources
    from bioner.archive.workers import Failure
    from bioner.types import Biography

    files, given = split_sources(sources)
    errors: list[str] = []

    def fail(cause: str) -> None:
        errors.append(cause)
        typer.echo(f"Error: {cause}", err=True)

    def read() -> Iterator[Document]:
        for _, outcome in job.read(files):
            if isinstance(outcome, Failure):
                fail(outcome.cause)
            else:
                yield from outcome

    for document, outcome in job.extract(chain(read(), given), Biography.to_dict):
        if isinstance(outcome, Failure):
            fail(f"{document.id}: {outcome.cause}")
        elif json:
            typer.echo(pack(outcome | {"path": document.path, "row": document.row, "pages": document.pages}))
        else:
            import rich

            from bioner.display import biography_table

            rich.print(biography_table(Biography.from_dict(outcome)), "")
    return len(errors)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """One bar a stage, with the time left; nothing unless standard error is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars:
        tasks = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total or None)
            bars.update(tasks[stage], completed=done)

        yield show


def _archive(sources: Sequence[Source], folder: Path, job: Job, settings: dict[str, Any]) -> int:
    """Bring the archive up to date and say how it went; count the errors."""
    from bioner.archive.run import update_archive

    with _progress_bar() as progress:
        run = update_archive(sources, folder, job, settings=settings, progress=progress)
    typer.echo(
        f"Biographies: {run.extracted + run.reused:,} ({run.extracted:,} extracted, {run.reused:,} reused). "
        f"People: {run.people:,}. The tables are in {folder}."
    )
    if run.files_forgotten:
        typer.echo(f"Files forgotten because they are gone or were not given this time: {run.files_forgotten:,}.")
    if run.corrections_not_applied:
        where = folder / "corrections.csv"
        typer.echo(f"Corrections that could not be applied: {run.corrections_not_applied:,}. See {where}.", err=True)
    if run.errors:
        typer.echo(f"Errors: {run.errors:,}. See {folder / 'errors.csv'} for what could not be read.", err=True)
    return run.errors
