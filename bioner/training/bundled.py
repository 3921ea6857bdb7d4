"""Rebuild a bundled model: `python -m bioner.training.bundled tagger|kinship|relations DATA`, in a checkout."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated

import torch
import typer

from bioner.model import BUNDLED
from bioner.training.bundled_data import Sources
from bioner.training.bundled_tagger import TaggerBuild
from bioner.training.fit import Schedule
from bioner.training.kinship import fit_kinship
from bioner.training.relations import fit_relations
from bioner.training.signs import fit_signs

app = typer.Typer(add_completion=False, no_args_is_help=True)
Data = Annotated[Path, typer.Argument(help="The data folder that docs/model-card.md describes.", exists=True)]
Corpus = Annotated[Path, typer.Option(help="The project's own labelled lives.", exists=True)]


@app.callback()
def _start() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("bioner").setLevel(logging.INFO)
    torch.set_flush_denormal(True)


@app.command()
def tagger(
    data: Data, corpus: Corpus = Path("corpus"), work: Path = Path("build/tagger"), out: Path = BUNDLED / "tagger"
) -> None:
    """The teacher, its labels and both readers. A run that was stopped goes on from what is in --work."""
    build = TaggerBuild(Sources(data, corpus), work, out)
    build.first_reader()
    build.second_reader()


@app.command()
def kinship(data: Data, corpus: Corpus = Path("corpus"), out: Path = BUNDLED / "kinship", epochs: int = 18) -> None:
    """The kinship reader."""
    sources = Sources(data, corpus)
    schedule = Schedule(epochs=epochs, patience=epochs, batch_size=16, learning_rate=3e-3, bfloat16=True)
    fit_kinship(sources.biographies(), sources.read("biographies/*.dev.jsonl"), out, schedule)


@app.command()
def relations(data: Data, corpus: Corpus = Path("corpus"), out: Path = BUNDLED / "relations", epochs: int = 10) -> None:
    """The relation classifier."""
    sources = Sources(data, corpus)
    schedule = Schedule(epochs=epochs, patience=epochs, batch_size=128, learning_rate=3e-3, bfloat16=True)
    fit_relations(sources.biographies(), sources.read("biographies/*.dev.jsonl"), out, schedule)


@app.command()
def signs(data: Data, corpus: Corpus = Path("corpus")) -> None:
    """Print the weights of the signs in bioner/group/subject.py and surname.py."""
    for weights in fit_signs(Sources(data, corpus).biographies()):
        typer.echo(weights)


if __name__ == "__main__":
    app()
