"""Writes a body as text, HTML or Markdown."""

from __future__ import annotations

from .document import document_of
from .markdown import as_markdown
from .safe_html import as_html
from .text import as_text, without_template

__all__ = ["as_html", "as_markdown", "as_text", "document_of", "without_template"]
