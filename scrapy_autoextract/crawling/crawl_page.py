"""A page of the crawl: how to get it, how it was found, and how its last fetch ended."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .request_spec import RequestSpec
from .urls import site_of, url_key

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..extraction.entries import Entry

Kind = Literal["detail", "list", "auto", "feed"]
FoundVia = Literal["user", "list", "link", "sitemap", "guess", "deferred"]

Purpose = Literal["walk", "restart", "browser", "last_page", "removals"]
"""Why a list page is read.

A *walk* is one pass through a list's pages. A page is read in the run's first walk, in a second walk from the
first page, in a second walk that stays in the browser, or to see whether the last page has changed.
``removals`` is a request at the end of a recheck, whose callback reports the removed entries.
"""

WHOLE_LIST = 0
"""A value for `CrawlPage.walk` with which no entry counts as known, so that the whole list is read."""

# The ranks that order the queue. Pages left over from earlier runs have the same ranks plus BACKLOG.
DETAIL_RANK, LIST_RANK, LINK_RANK, SITEMAP_RANK = range(4)
BACKLOG = 4
RECHECK_RANK, REMOVAL_RANK = 8, 9

_TOKEN = re.compile(r"=(?=[^&]*\d)[\w%.=-]{16,}|(?i:cursor|token)\w*=")


@dataclass(frozen=True)
class History:
    """The results of fetching a page so far. Times are seconds since 1970."""

    first_fetched: int | None = None
    first_stored: int | None = None
    last_fetched: int | None = None
    last_run: int = 0
    outcome: str | None = None
    """``stored``, or why the page gave no good record."""
    etag: str | None = None
    last_modified: str | None = None
    parts: int = 1
    """How many pages the stored article or thread had."""
    failures: int = 0
    failing_since: int | None = None
    emitted_status: str | None = None
    """The status of the last failed item that was output, so that the same failure is not output again."""


@dataclass(frozen=True)
class CrawlPage:
    """Stored in crawl state and job folders, so a new field needs a default."""

    spec: RequestSpec
    kind: Kind
    start: str
    """The start URL that led here."""
    landing: str
    """Where the start URL ended up after redirects, which sets the scope."""
    root: str
    """The first page of the list."""
    walk: int
    """The run in which this pass through the list began. Entries from earlier passes count as known."""
    found_via: FoundVia = "user"
    parent: str | None = None
    number: int = 1
    """The page's number in its list. For an entry, the number of the list page that linked to it."""
    position: int = 0
    hops: int = 0
    """Links followed since the last page that gave something new."""
    entry: Entry | None = None
    date: str | None = None
    """The page's date, once known. For a list page, the latest date that its entries can have."""
    purpose: Purpose = "walk"
    found_before: int = 0
    """How many entries the list's earlier pages gave in this walk."""
    queued_in: int = 0
    """The run that queued this list page."""
    json_list: dict[str, Any] | None = None
    """The `JsonList` that says how to read it."""
    history: History = History()

    @property
    def url(self) -> str:
        return self.spec.url

    @cached_property
    def key(self) -> str:
        """The page's key in the store. A detail page is read only once, and any other page once in each run."""
        if self.kind == "detail":
            return f"item {self.spec.key}"
        # A form's hidden fields differ on every visit, so its pages are identified by their numbers.
        is_turned_by_form = self.spec.body and self.found_via == "list"
        name = f"{url_key(self.root)} {self.number}" if is_turned_by_form else self.spec.key
        return f"page {name}" if self.purpose == "walk" else f"page {name} {self.purpose}"

    @cached_property
    def site(self) -> str:
        return site_of(self.start)

    @property
    def rank(self) -> int:
        if self.purpose == "removals":
            return REMOVAL_RANK
        if self.is_stored:
            return RECHECK_RANK
        if self.kind == "auto":
            return SITEMAP_RANK if self.found_via in ("sitemap", "deferred") else LINK_RANK
        return DETAIL_RANK if self.kind == "detail" else LIST_RANK

    @property
    def is_stored(self) -> bool:
        """Whether the page has given its record, so that fetching it now is a recheck."""
        return self.kind == "detail" and self.history.first_stored is not None

    def is_list_or_home(self, url: str) -> bool:
        """Return whether *url* is a list that led to this page, or a site's home page."""
        lists = map(url_key, filter(None, (self.landing, self.root, self.parent)))
        return url_key(url) in lists or "/" not in url_key(url)

    def is_confirming(self, run: int) -> bool:
        return self.purpose == "removals" and self.queued_in == run

    def leading_to(self, target: RequestSpec | str, kind: Kind, **changes: Any) -> CrawlPage:
        """Return a page found on this one."""
        spec = RequestSpec(target) if isinstance(target, str) else target
        blank: dict[str, Any] = {"entry": None, "date": None, "position": 0, "history": History()}
        blank |= {
            "json_list": None,
            "found_before": 0,
            "queued_in": 0,
            "purpose": self.purpose if kind == "list" else "walk",
        }
        return replace(self, spec=spec, kind=kind, **(blank | changes))

    def restarted(self, walk: int, purpose: Purpose = "restart") -> CrawlPage:
        """Return the first page of this page's list, for a second walk in the same run."""
        return self.leading_to(self.root, "list", number=1, walk=walk, purpose=purpose)

    @property
    def may_expire(self) -> bool:
        """Whether this is a later page of a list, whose request holds a token that a later run cannot rely on."""
        has_token = self.spec.body or self.json_list or _TOKEN.search(self.url)
        return bool(has_token) and self.kind == "list" and self.number > 1 and "#!" not in self.root

    def with_history(self, **changes: Any) -> CrawlPage:
        return replace(self, history=replace(self.history, **changes))

    def to_dict(self) -> dict[str, Any]:
        return _without_defaults(self) | {
            "spec": _without_defaults(self.spec),
            "history": _without_defaults(self.history),
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> CrawlPage:
        parts = {"spec": RequestSpec.from_dict(stored["spec"]), "history": History(**stored["history"])}
        return cls(**{**stored, **parts})


def detail_key(url: str) -> str:
    return f"item {url_key(url)}"


def _without_defaults(value: Any) -> dict[str, Any]:
    return {
        field.name: held for field in fields(value) if (held := getattr(value, field.name)) != field.default
    }
