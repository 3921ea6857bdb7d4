"""Choose the writer by the file's ending."""

from __future__ import annotations

from contextlib import nullcontext
from os import PathLike
from pathlib import Path

from bioner.archive import Archive
from bioner.archive.sheets import replacing, write_xlsx
from bioner.archive.tables import TABLES, table
from bioner.display import write_report
from bioner.errors import InputError
from bioner.export.gedcom import write_gedcom
from bioner.export.graph import WINDOW, to_graph, write_graph
from bioner.export.tei import write_tei
from bioner.family import Family

_GRAPHS = (".graphml", ".gexf")
FORMATS = (".xlsx", ".parquet", *_GRAPHS, ".ged", ".xml", ".html")


def export(
    archive: Archive | str | PathLike[str],
    path: str | PathLike[str],
    *,
    cooccurrence: bool = False,
    window: int = WINDOW,
    language: str = "zh",
) -> list[Path]:
    """Write an archive, or the one in a folder, in the format that `path` ends with; return the files written.

    `cooccurrence` adds to a graph the people named within `window` characters of each other. `language` is that of
    the report's labels.
    """
    path = Path(path)
    ending = path.suffix.lower()
    if ending not in FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name with one of: {' '.join(FORMATS)}")
    if cooccurrence and ending not in _GRAPHS:
        raise InputError(f"Only a graph has co-occurrence edges. Export to {' or '.join(_GRAPHS)}, not {ending}.")
    with nullcontext(archive) if isinstance(archive, Archive) else Archive(archive) as source:
        source.check_target(path)
        match ending:
            case ".parquet":
                return _write_parquet(source, path)
            case ".xlsx":
                write_xlsx(path, {name: table(source, name) for name in TABLES})
            case ".ged":
                write_gedcom(Family(source), path)
            case ".xml":
                write_tei(source, path)
            case ".html":
                write_report(source, path, language=language)
            case _:
                write_graph(to_graph(source, cooccurrence=cooccurrence, window=window), path)
    return [path]


def _write_parquet(archive: Archive, path: Path) -> list[Path]:
    """A Parquet file holds one table: the people go to lives.parquet, the ties to lives.kinship.parquet, and so on."""
    written = []
    for name in TABLES:
        frame = table(archive, name).to_frame()
        blank = {column: "string" for column, kind in frame.dtypes.items() if kind == "object"}  # else it has no type
        written.append(path if name == "people" else path.with_suffix(f".{name}{path.suffix}"))
        with replacing(written[-1]) as partial:
            frame.astype(blank).to_parquet(partial, index=False)
    return written
