"""A list page's entries and rows."""

from .entries import find_list
from .rows import find_rows

__all__ = ["find_list", "find_rows"]
