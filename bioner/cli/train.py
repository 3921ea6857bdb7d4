"""`bioner train`: a tagger, a context classifier or a relation classifier of your own."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from bioner.errors import InputError

if TYPE_CHECKING:
    from bioner.training import Schedule

train = typer.Typer(help="Train a model of your own.", no_args_is_help=True)

_PANEL = "Schedule"
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write the model to.")]
Dev = Annotated[list[Path] | None, Option(metavar="FILE", help="Labelled text that picks the best epoch.")]
Embeddings = Annotated[Path | None, Option(metavar="FILE", help="Pretrained vectors, as word2vec or GloVe text.")]
FeatureColumn = Annotated[int | None, Option(metavar="N", help="Also read this column, such as parts of speech.")]
Balance = Annotated[Literal["weights", "focal"] | None, Option(help="Favour rare tags: class weights or focal loss.")]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The column of a table that has the raw text.")]
Epochs = Annotated[int | None, Option(help="Passes over the text, at most.", rich_help_panel=_PANEL)]
BatchSize = Annotated[int | None, Option(help="Rows in a step, at most.", rich_help_panel=_PANEL)]
Rate = Annotated[float | None, Option(help="At its peak.", rich_help_panel=_PANEL)]
Patience = Annotated[int | None, Option(help="Stop after so many epochs without gain.", rich_help_panel=_PANEL)]
Seed = Annotated[int | None, Option(help="The same seed gives the same model.", rich_help_panel=_PANEL)]
Device = Annotated[str | None, Option(help="cpu, cuda, ...; by default cuda if there is one.", rich_help_panel=_PANEL)]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Saved after each epoch, and resumed from.", rich_help_panel=_PANEL)
]


@train.command()
def tagger(
    command: typer.Context,
    data: Annotated[list[Path], Argument(help="Column or .jsonl files; with --names, raw biographies.")],
    out: Out,
    names: Annotated[Path | None, Option(metavar="FILE", help="Learn from these names, not from labels.")] = None,
    text_column: TextColumn = None,
    dev: Dev = None,
    base: Annotated[Path | None, Option(metavar="DIR", help="Fine-tune this tagger, not the bundled one.")] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Start from no tagger.")] = False,
    encoder: Annotated[str | None, Option(metavar="NAME", help="Such as bilstm-crf or gru-attention.")] = None,
    embeddings: Embeddings = None,
    feature_column: FeatureColumn = None,
    person_label: Annotated[str | None, Option(metavar="TYPE", help="Marks people in DATA; becomes PER.")] = None,
    balance: Balance = None,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    patience: Patience = None,
    seed: Seed = None,
    device: Device = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Fine-tune the bundled tagger on labels or a list of names, or train a new one."""
    from bioner.read import read_names
    from bioner.training import from_labels, from_names

    options: dict[str, Any] = {
        "dev": dev or (),
        "base": base,
        "from_scratch": from_scratch,
        "encoder": encoder,
        "embeddings": embeddings,
        "feature_column": feature_column,
        "person_label": person_label,
        "balance": balance,
    }
    if names and (unused := next((name for name, value in options.items() if value), None)):
        raise InputError(f"--{unused.replace('_', '-')} is for labelled data, so it cannot go with --names.")
    with _reporting(out):
        if names:
            schedule = _schedule(from_names.ADAPTING, command)
            from_names.adapt_tagger(_texts(data, text_column), read_names(names), out, schedule=schedule)
        else:
            schedule = _schedule(from_labels.FROM_LABELS, command)
            from_labels.train_tagger(data, out, schedule=schedule, **options)


@train.command()
def context(
    command: typer.Context,
    data: Annotated[list[Path], Argument(help="Raw biographies: files or folders.")],
    names: Annotated[Path, Option(metavar="FILE", help="Known names, one a line.")],
    out: Out,
    text_column: TextColumn = None,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = None,
    device: Device = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Train a filter that tells names from words by what stands around them."""
    from bioner.read import read_names
    from bioner.training.context import CONTEXT, train_context

    with _reporting(out):
        train_context(_texts(data, text_column), read_names(names), out, schedule=_schedule(CONTEXT, command))


@train.command()
def relations(
    command: typer.Context,
    data: Annotated[list[Path], Argument(help="JSON Lines of people and kin, or of entities and relations.")],
    out: Out,
    dev: Dev = None,
    embeddings: Embeddings = None,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    patience: Patience = None,
    seed: Seed = None,
    device: Device = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Train the relation classifier, on kinship or on labels of your own."""
    from bioner.training import Schedule, train_relations

    schedule = _schedule(Schedule(), command)
    with _reporting(out):
        train_relations(data, out, dev=dev or (), embeddings=embeddings, schedule=schedule)


@train.command()
def compare(
    command: typer.Context,
    data: Annotated[list[Path], Argument(help="Column or .jsonl files.")],
    encoder: Annotated[list[str] | None, Option(metavar="NAME", help="Repeat for more; by default all 16.")] = None,
    folds: Annotated[int, Option(metavar="K", help="Parts to cut the data into.")] = 5,
    embeddings: Embeddings = None,
    feature_column: FeatureColumn = None,
    balance: Balance = None,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = None,
    device: Device = None,
) -> None:
    """Compare encoders by cross-validation: precision, recall and F1 for each type."""
    from bioner.training.from_labels import FROM_LABELS, compare_encoders
    from bioner.training.networks import ENCODERS

    with _reporting():
        table = compare_encoders(
            data,
            encoder or ENCODERS,
            folds=folds,
            embeddings=embeddings,
            feature_column=feature_column,
            balance=balance,
            schedule=_schedule(FROM_LABELS, command),
        )
    typer.echo(table.to_string(index=False, float_format="{:.3f}".format))


def _schedule(default: Schedule, command: typer.Context) -> Schedule:
    """`default` with the options that were given under the names of its fields."""
    given = {name: value for name, value in command.params.items() if hasattr(default, name) and value is not None}
    return replace(default, **given)


def _texts(paths: list[Path], text_column: str | None) -> list[str]:
    from bioner.read import find_files, read_file

    return [document.text for file in find_files(paths) for document in read_file(file, text_column=text_column)]


@contextmanager
def _reporting(out: Path | None = None) -> Iterator[None]:
    """Show each epoch's line on standard error, and at the end where the model is."""
    logger, handler = logging.getLogger("bioner.training"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
    if out:
        typer.echo(f"The model is in {out}.")
