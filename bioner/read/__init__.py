"""Files in, one `Document` a biography out."""

from bioner.read.document import Document
from bioner.read.files import find_files, read_bytes, read_file, read_frame, read_names

__all__ = ["Document", "find_files", "read_bytes", "read_file", "read_frame", "read_names"]
