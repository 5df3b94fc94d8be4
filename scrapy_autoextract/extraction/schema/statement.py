"""What every source of named values yields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Source = Literal["hint", "JSON-LD", "microdata", "meta tag", "label", "heading", "class", "list row", "page"]


@dataclass(frozen=True)
class Statement:
    """A label and its values, as found on a page."""

    label: str
    values: tuple[str, ...]
    source: Source
    trust: float
    """How likely it is to be about the page's own subject, from 0 to 1."""
    node: int | None = None
    whole_only: bool = False
    """Only the whole label may match: an ``author name`` is not the page's ``name``."""

    @property
    def is_for_machines(self) -> bool:
        """Whether it is machine-readable data, whose numbers use a decimal point whatever the language."""
        return self.source in ("JSON-LD", "microdata", "meta tag", "page")
