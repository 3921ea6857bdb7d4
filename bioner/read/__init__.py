"""Files in, one `Document` a biography out."""

from bioner.read.document import Document

__all__ = ["Document"]
