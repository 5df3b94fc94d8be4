"""A list's next page, and the next part of one article."""

from .next_page import find_next_page
from .next_part import find_next_part
from .totals import stated_total

__all__ = ["find_next_page", "find_next_part", "stated_total"]
