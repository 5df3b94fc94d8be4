"""How to get a page, as plain data."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .urls import digest, url_key

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from scrapy import Request

    from ..extraction.entries import Row

Step = tuple[str, str]
"""An action in the browser and its target. ``("open", name)`` clicks the list's row with that name."""


@dataclass(frozen=True)
class RequestSpec:
    """Stored in crawl state and job folders, so a new field needs a default."""

    url: str
    method: str = "GET"
    body: str = ""
    """The bytes decoded as Latin-1, so that JSON can hold any of them."""
    content_type: str | None = None
    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, request: Request, url: str) -> RequestSpec:
        content_type = (request.headers.get("Content-Type") or b"").decode("latin-1") if request.body else ""
        return cls(url, request.method, request.body.decode("latin-1"), content_type or None)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> RequestSpec:
        return cls(**{**stored, "steps": tuple(map(tuple, stored.get("steps", ())))})

    @property
    def is_plain(self) -> bool:
        """Whether the URL alone leads to the page."""
        return not (self.body or self.steps)

    @cached_property
    def address(self) -> str:
        """The URL, with a fragment that tells apart the pages that share it."""
        if self.is_plain:
            return self.url
        parts = [self.body.encode("latin-1").hex(), *(word for step in self.steps for word in step)]
        page, _, fragment = self.url.partition("#")
        return f"{page}#!{digest(*parts, *[fragment] * bool(self.steps))}"

    @cached_property
    def key(self) -> str:
        return url_key(self.address)


def row_names(row: Row) -> tuple[str, str]:
    """Return a name for each row with no link: its title and day, or else all of its text."""
    name = f"{row['title']}\n{(row['datetime'] or '')[:10]}"
    return name, "\n".join([name, *row["attributes"].values()])


def opening_steps(rows: Sequence[Row]) -> list[tuple[Step, ...]]:
    counts = Counter(row_names(row)[0] for row in rows)
    return [(("open", names[counts[names[0]] > 1]),) for names in map(row_names, rows)]
