"""`bioner export`: an archive in another form."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="An archive.")],
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="By its ending: .html (a report), .xlsx, .parquet, .graphml, .gexf, .ged, .xml (TEI), "
            ".txt (the subjects, for --names) or .jsonl (the reviewed biographies, as labels).",
        ),
    ],
    language: Annotated[Literal["zh", "zh-Hans", "en"], Option(help="Of a report's labels.")] = "zh",
    cooccurrence: Annotated[
        bool, Option("--cooccurrence", help="In a graph, also join people named close together.")
    ] = False,
) -> None:
    """Write an archive as a report, a workbook, a graph, a family tree or a list."""
    from bioner.archive import Archive

    written = [file]
    with Archive(folder) as archive:
        if file.suffix.lower() == ".txt":
            archive.write_subjects(file)
        elif file.suffix.lower() == ".jsonl":
            from bioner.review import write_labels

            write_labels(archive, file)
        else:
            from bioner.export import export

            written = export(archive, file, language=language, cooccurrence=cooccurrence)
    typer.echo(f"Wrote {', '.join(map(str, written))}.")
