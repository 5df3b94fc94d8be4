"""A list page's entries and rows."""

from ..pagination.next_part import find_next_part
from .entries import find_list
from .rows import find_rows

__all__ = ["find_list", "find_next_part", "find_rows"]
