"""Our data about a request. It is kept in ``meta`` as plain data, so that it survives a job folder or Redis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict
from weakref import WeakKeyDictionary

from ..crawling.crawl_page import CrawlPage
from ..state.format_1 import upgraded_meta

if TYPE_CHECKING:
    from scrapy import Request

    from ..crawling.crawl_page import Kind

META_KEY = "_autoextract"
META_VERSION = 2


class InheritedOptions(TypedDict):
    """What the user set on a request, for the requests that follow from it."""

    home: str
    headers: dict[bytes, list[bytes]]
    meta: dict[str, Any]


@dataclass(frozen=True)
class CrawlMeta:
    start: str
    """The start URL that led here."""
    home: str
    """The URL that the request's headers are meant for."""
    made_for: str | None = None
    """The URL that we made the request for. A request that the user made with a copy of our ``meta`` has another."""
    landing: str | None = None
    """On our own requests, the start URL after redirects. It decides which links are in scope."""
    kind: Kind | None = None
    page: CrawlPage | None = None
    options: InheritedOptions | None = None
    """Set on a request that the user sent to one of our callbacks."""

    @property
    def is_start(self) -> bool:
        return self.made_for is None and self.home == self.start

    def attach(self, request: Request) -> None:
        stored = {name: value for name, value in vars(self).items() if value is not None}
        request.meta[META_KEY] = stored | {"version": META_VERSION, "page": self.page and self.page.to_dict()}
        _parsed[request] = request.meta[META_KEY], self


_parsed: WeakKeyDictionary[Request, tuple[dict[str, Any], CrawlMeta]] = WeakKeyDictionary()


def meta_of(request: Request) -> CrawlMeta | None:
    """Return ``None`` for a request that no spider made, such as Scrapy's own for a robots.txt."""
    stored = request.meta.get(META_KEY)
    if stored is None:
        return None
    if request not in _parsed or _parsed[request][0] is not stored:
        values = dict(upgraded_meta(stored) if stored["version"] == 1 else stored)
        del values["version"]
        values["page"] = values["page"] and CrawlPage.from_dict(values["page"])
        _parsed[request] = stored, CrawlMeta(**values)
    return _parsed[request][1]


def page_of(request: Request | None) -> CrawlPage | None:
    meta = request and meta_of(request)
    return meta.page if meta else None


def start_of(request: Request) -> str:
    meta = meta_of(request)
    return meta.start if meta else request.url


def redirected_from(request: Request | None) -> str | None:
    """Return the URL that was first requested, if redirects led to *request*."""
    return next(iter(request.meta.get("redirect_urls", ())), None) if request else None


def is_start(request: Request | None) -> bool:
    meta = request and meta_of(request)
    return meta.is_start if meta else True
