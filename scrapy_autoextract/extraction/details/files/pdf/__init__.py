"""Reads a PDF: its words and ruling lines, then its tables, reading order and paragraphs."""

from __future__ import annotations

from .reading import read_pdf

__all__ = ["read_pdf"]
