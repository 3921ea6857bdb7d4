"""The command line. Each command imports what it needs when it runs, so that starting is quick."""

from __future__ import annotations

import sys
from io import TextIOWrapper

import typer

from bioner.cli.evaluate import evaluate
from bioner.cli.export import export
from bioner.cli.extract import extract
from bioner.cli.review import review
from bioner.cli.train import train
from bioner.errors import BionerError

app = typer.Typer(
    help="People and family ties from Chinese biographies, offline.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(extract)
app.command()(export)
app.command()(review)
app.command()(evaluate)
app.add_typer(train, name="train")


def main(arguments: list[str] | None = None) -> None:
    """Run a command. The exit status is 1 if some input could not be read, and 2 if the command could not be done."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # whatever the locale, which on Windows may have no Chinese
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="bioner")
    except (BionerError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
