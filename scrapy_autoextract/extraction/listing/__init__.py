"""A list page's entries and its next page."""

from .entries import find_list
from .pager import find_next_page
from .parts import find_next_part

__all__ = ["find_list", "find_next_page", "find_next_part"]
