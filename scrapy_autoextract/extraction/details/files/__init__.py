"""Reads PDF, office and CSV files as detail pages, and the rows of spreadsheets."""

from __future__ import annotations

from .kinds import FileKind, file_kind, may_start_file
from .reading import MAX_FILE_BYTES, FileOptions, ReadFile, read_file

__all__ = [
    "MAX_FILE_BYTES",
    "FileKind",
    "FileOptions",
    "ReadFile",
    "file_kind",
    "may_start_file",
    "read_file",
]
