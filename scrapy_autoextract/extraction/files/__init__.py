"""Reads PDF, office and CSV files as detail pages, and the rows of spreadsheets."""

from __future__ import annotations

from .kinds import FileKind, file_kind, may_start_file
from .reading import FileOptions, ReadFile, read_file

__all__ = ["FileKind", "FileOptions", "ReadFile", "file_kind", "may_start_file", "read_file"]
