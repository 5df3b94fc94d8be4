"""Reads a detail page's label and value pairs."""

from __future__ import annotations

from .finder import all_pairs, find_attributes, page_pairs
from .pair import Pair

__all__ = ["Pair", "all_pairs", "find_attributes", "page_pairs"]
