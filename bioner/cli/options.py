"""The options that set up an extractor, for the commands that use one."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[list[Path] | None, Option(metavar="DIR", help="A model of your own; repeat for more.")]
PersonLabel = Annotated[str | None, Option(metavar="TYPE", help="That model's label for people.")]
Fast = Annotated[bool, Option("--fast", help="Skip the tagger's second reading and the kinship reader.")]
Names = Annotated[Path | None, Option(metavar="FILE", help="Known names, one a line.")]
NotNames = Annotated[Path | None, Option(metavar="FILE", help="Words that are never names, one a line.")]
MinConfidence = Annotated[float | None, Option(min=0, max=1, metavar="P", help="Drop what scores less.")]
