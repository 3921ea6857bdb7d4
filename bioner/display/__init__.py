"""Show results to a reader: in a terminal, in Jupyter, or as one HTML page for a whole archive."""

from bioner.display.article import biography_html
from bioner.display.report import write_report
from bioner.display.terminal import biography_table

__all__ = ["biography_html", "biography_table", "write_report"]
