"""`bioner evaluate`: precision, recall and F1 on labelled texts."""

from __future__ import annotations

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bioner.errors import InputError

if TYPE_CHECKING:
    from bioner.evaluation import Evaluation


def evaluate(
    gold: Annotated[Path, Argument(metavar="GOLD.jsonl", help="Labelled biographies, or labelled spans.")],
    errors: Annotated[bool, Option("--errors", help="List what was wrong or missed.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    model: Annotated[list[Path] | None, Option(metavar="DIR", help="A model of your own; repeat for more.")] = None,
    fast: Annotated[bool, Option("--fast", help="Skip the tagger's second reading.")] = False,
    classic: Annotated[bool, Option("--classic", help="Jieba, the grammar and strict filters; no model.")] = False,
    names: Annotated[Path | None, Option(metavar="FILE", help="Known names, one a line.")] = None,
    not_names: Annotated[Path | None, Option(metavar="FILE", help="Words that are never names, one a line.")] = None,
    min_confidence: Annotated[float | None, Option(min=0, max=1, metavar="P", help="Drop what scores less.")] = None,
) -> None:
    """Score the pipeline, or a model of your own, on labelled texts."""
    from bioner.evaluation import run
    from bioner.extractor import Extractor
    from bioner.model import ModelFolder
    from bioner.read import read_names
    from bioner.recognize import Tagger

    if classic and (model or fast):
        raise InputError("--classic uses no model, so it takes neither --model nor --fast.")
    records = run.read_labels(gold)
    settings: dict[str, Any] = {
        option: read_names(file) for option, file in (("names", names), ("not_names", not_names)) if file
    }
    if min_confidence is not None:
        settings["min_confidence"] = min_confidence
    folders = {ModelFolder.open(folder).manifest["kind"]: folder for folder in model or ()}
    system: run.System
    if classic:
        system = Extractor.classic(**settings)
    elif settings or not run.has_spans(records):
        system = Extractor(model=model, fast=fast, **settings)
    else:
        system = Tagger.load(folders.get("tagger"), fast=fast)
    _print(run.evaluate(records, system), errors=errors, json=json)


def _print(evaluation: Evaluation, *, errors: bool, json: bool) -> None:
    listed = evaluation.errors if errors else []
    if json:
        details = {"errors": [error._asdict() for error in listed]} if errors else {}
        typer.echo(dumps({"scores": evaluation.to_dict(), **details}, ensure_ascii=False))
        return
    for error in listed:
        typer.echo("\t".join((error.document, error.measure, error.verdict, error.text)))
    typer.echo(evaluation)
