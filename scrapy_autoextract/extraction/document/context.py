"""What extraction may know that is not in the HTML."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from datetime import datetime

    from ..types.entries import Entry
    from .layout import Layout


@dataclass(frozen=True)
class Context:
    now: datetime | None = None
    """Anchors relative and year-less dates, and gives them its zone. ``None`` is the local clock."""
    entry: Entry | None = None
    """What the list said of this page."""
    template: frozenset[str] = frozenset()
    """Lines of ``content`` that repeat across the site, and so belong to no article."""
    layout: Layout | None = None
    """Where the browser drew each element."""
    redirected_from: str | None = None
    """The URL that was requested, if it redirected to this page."""
    with_attributes: bool = True
    """Whether to read each row's ``attributes``. They stay empty otherwise."""
    with_candidates: bool = True
    """Whether to give a detail page's `candidates`, which only the explain view shows."""
