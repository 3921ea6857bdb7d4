"""`bioner evaluate`: precision, recall and F1 on labelled texts."""

from __future__ import annotations

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bioner.cli import options
from bioner.errors import InputError

if TYPE_CHECKING:
    from bioner.evaluation import Evaluation
    from bioner.labelled import Record
    from bioner.relate.classifier import RelationClassifier


def evaluate(
    gold: Annotated[Path, Argument(metavar="GOLD.jsonl", help="Labelled biographies, or labelled spans.")],
    errors: Annotated[bool, Option("--errors", help="List what was wrong or missed.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    model: options.Model = None,
    fast: options.Fast = False,
    classic: Annotated[bool, Option("--classic", help="Jieba, the grammar and strict filters; no tagger.")] = False,
    names: options.Names = None,
    not_names: options.NotNames = None,
    min_confidence: options.MinConfidence = None,
    person_label: options.PersonLabel = None,
) -> None:
    """Score the pipeline, or a model of your own, on labelled texts."""
    from bioner.evaluation import run
    from bioner.extractor import Extractor
    from bioner.model import ModelFolder
    from bioner.read import read_names
    from bioner.recognize import Tagger

    folders = {ModelFolder.open(folder).manifest["kind"]: folder for folder in model or ()}
    if classic and (fast or "tagger" in folders):
        raise InputError("--classic uses no tagger, so it takes neither --fast nor a tagger as --model.")
    records = run.read_labels(gold)
    given = {
        "names": names and read_names(names),
        "not_names": not_names and read_names(not_names),
        "min_confidence": min_confidence,
        "person_label": person_label,
    }
    settings: dict[str, Any] = {option: value for option, value in given.items() if value is not None}
    system: run.System
    if classic:
        system = Extractor.classic(model=model, **settings)
    elif not run.has_spans(records):
        system = Extractor(model=model, fast=fast, **settings)
    elif settings or "context" in folders:  # mentions need no ties
        system = Extractor(model=model, fast=fast, relaters=[], **settings)
    else:
        system = Tagger.load(folders.get("tagger"), fast=fast)
    _print(run.evaluate(records, system, relations=_classifier(records, folders)), errors=errors, json=json)


def _classifier(records: list[Record], folders: dict[str, Path]) -> RelationClassifier | None:
    """The user's relation model, or the bundled one if the labels speak of kinship in its words."""
    from bioner.relate.classifier import RelationClassifier
    from bioner.relations import RELATIONS

    types = {relation["type"] for record in records for relation in record.get("relations", ())}
    if types and ("relations" in folders or types & RELATIONS.keys()):
        return RelationClassifier.load(folders.get("relations"))
    if types:
        typer.echo("Relations are not scored: the bundled model knows none of their types. Give --model.", err=True)
    return None


def _print(evaluation: Evaluation, *, errors: bool, json: bool) -> None:
    listed = evaluation.errors if errors else []
    if json:
        details = {"errors": [error._asdict() for error in listed]} if errors else {}
        typer.echo(dumps({"scores": evaluation.to_dict(), **details}, ensure_ascii=False))
        return
    for error in listed:
        typer.echo("\t".join((error.document, error.measure, error.verdict, error.text)))
    typer.echo(evaluation)
