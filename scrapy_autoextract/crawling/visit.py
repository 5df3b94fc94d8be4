"""One page that the crawl means to read, and our bookkeeping in a request's ``meta``."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .url_keys import site_of, url_key

if TYPE_CHECKING:
    from scrapy import Request

    from ..extraction.results import Entry

META_KEY = "_autoextract"
META_VERSION = 1

Kind = Literal["detail", "list", "auto", "feed"]
Lead = Literal["user", "list", "link", "sitemap", "guess"]
EXPLORING = 2
"""Visits of this `Visit.rank` or more wait until the sure ones run low."""


@dataclass(frozen=True)
class Visit:
    """Stored in crawl state and job folders: a new field needs a default."""

    url: str
    kind: Kind
    start: str
    """The start URL that led here."""
    landing: str
    """Where the start URL ended up after redirects, which sets the scope."""
    root: str
    """The first page of the list."""
    run: int
    """The run in which the walk through that list began."""
    lead: Lead = "user"
    parent: str | None = None
    page: int = 1
    position: int = 0
    hops: int = 0
    """Links followed since the last page that gave something new."""
    entry: Entry | None = None
    date: str | None = None
    """Of the page itself, or of the newest entry that a list page can hold, once known."""
    attempts: int = 0

    @cached_property
    def key(self) -> str:
        """An article is read once, any other page once in each run."""
        return item_key(self.url) if self.kind == "detail" else f"page {self.run} {url_key(self.url)}"

    @cached_property
    def site(self) -> str:
        return site_of(self.start)

    @property
    def rank(self) -> int:
        if self.kind == "auto":
            return EXPLORING + (self.lead == "sitemap")
        return 0 if self.kind == "detail" else 1

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def item_key(url: str) -> str:
    return f"item {url_key(url)}"


def notes(request: Request) -> dict[str, Any]:
    """Return our bookkeeping on *request*: plain data, so that it survives a job folder or Redis.

    ``start``: the start URL. ``home``: the URL that the request's headers are meant for.
    ``visit``: the store's entry, on a request of ours. ``own``: the user's headers and meta, on one of theirs.
    """
    found: dict[str, Any] = request.meta.get(META_KEY, {})
    return found


def set_notes(request: Request, **values: Any) -> None:
    request.meta[META_KEY] = {"version": META_VERSION, **values}


def visit_of(request: Request) -> Visit | None:
    stored = notes(request).get("visit")
    return Visit(**stored) if stored else None
