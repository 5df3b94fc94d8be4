"""A list page's entries."""

from ..pagination.next_part import find_next_part
from .entries import find_list

__all__ = ["find_list", "find_next_part"]
