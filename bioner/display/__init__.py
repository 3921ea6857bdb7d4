"""Show results to a reader: in a terminal, in Jupyter, or as one HTML page for a whole archive."""

from bioner.display.terminal import biography_table

__all__ = ["biography_table"]
