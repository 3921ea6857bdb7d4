"""Take an archive elsewhere: spreadsheets, graphs, family trees, TEI and a report."""

from bioner.export.formats import FORMATS, export
from bioner.export.graph import to_graph

__all__ = ["FORMATS", "export", "to_graph"]
