"""The page's kind. Its model lives with the lists: it reads their scores, and the pager asks it."""

from .listing.page_kind import list_probability

__all__ = ["list_probability"]
