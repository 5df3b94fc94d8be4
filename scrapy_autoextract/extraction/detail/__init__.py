"""Reads a detail page: its body, title, date, authors and other fields."""

from __future__ import annotations

from .finder import find_detail

__all__ = ["find_detail"]
