"""Reads PDF and DOCX files as detail pages."""

from __future__ import annotations

from .kinds import FileKind, file_kind
from .reading import read_file

__all__ = ["FileKind", "file_kind", "read_file"]
