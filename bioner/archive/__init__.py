"""Whole archives: many files in, one resumable SQLite file and its tables out."""

from bioner.archive.contents import Archive, Entry
from bioner.archive.database import ArchiveError
from bioner.archive.run import extract_archive

__all__ = ["Archive", "ArchiveError", "Entry", "extract_archive"]
