"""Decides which of the user's headers, logins and ``meta`` our requests inherit, and which hosts may see them."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy import Request

from ..crawling.urls import site_of
from ..options.secrets import login_of, without_login
from .meta import CrawlMeta

if TYPE_CHECKING:
    from ..crawling.crawl_page import CrawlPage, Kind
    from ..crawling.request_spec import RequestSpec
    from .meta import InheritedOptions

# Any other header may be a credential.
HARMLESS_HEADERS = frozenset(
    {b"Accept", b"Accept-Encoding", b"Accept-Language", b"Proxy-Authorization", b"Referer", b"User-Agent"}
)
PER_REQUEST_HEADERS = frozenset(
    {
        b"Content-Length",
        b"Content-Type",
        b"Host",
        b"If-Modified-Since",
        b"If-None-Match",
        b"Range",
        b"Referer",
    }
)
JSON_HEADERS = {"Accept": "application/json, text/plain, */*", "X-Requested-With": "XMLHttpRequest"}
_PER_REQUEST_META = (
    "_",
    "allow_offsite",
    "cache",
    "depth",
    "dont_redirect",
    "download_latency",
    "download_slot",
    "handle_httpstatus",
    "is_start_request",
    "playwright_include_page",
    "playwright_page",
    "redirect_",
    "retry_times",
)


class RequestDefaults:
    """Remembers the options of the user's requests, and copies them to ours."""

    def __init__(self) -> None:
        self.starts: dict[str, InheritedOptions] = {}
        self.lists: dict[str, InheritedOptions] = {}
        """By the list's first page, where the user asked for that page."""
        self._logins: dict[str, tuple[str, bytes]] = {}

    def take_login(self, url: str) -> str:
        """Return *url* without its password. That stays in memory, as requests are written to disk and logs."""
        if login := login_of(url):
            self._logins[site_of(url)] = without_login(url), b"Basic " + base64.b64encode(login)
        return without_login(url)

    def authorization(self, url: str) -> bytes | None:
        home, header = self._logins.get(site_of(url), ("", None)) if self._logins else ("", None)
        return header if header and is_home(url, home) else None

    def child_request(self, source: CrawlPage, spec: RequestSpec, kind: Kind, **arguments: Any) -> Request:
        """Return a request for *source* itself or for one of its parts.

        It skips Scrapy's filters, as the store and the scope have done their work.
        """
        options = self.lists.get(source.root) or self.starts[source.start]
        headers: dict[Any, Any] = dict(options["headers"])
        if spec.content_type:
            headers[b"Content-Type"] = spec.content_type
        request = Request(
            spec.url,
            method=spec.method,
            body=spec.body.encode("latin-1"),
            headers=headers,
            meta=options["meta"],
            dont_filter=True,
            **arguments,
        )
        page = source if spec is source.spec else None
        if page and page.json_list and page.json_list["is_from_browser"]:
            request.headers.update(JSON_HEADERS)
        CrawlMeta(source.start, options["home"], request.url, source.landing, kind, page).attach(request)
        return request


def inherited_options(request: Request) -> InheritedOptions:
    """Return, as plain data, what the user set on *request* before any downloader middleware did."""
    return {
        "home": request.url,
        "headers": {
            name: value for name, value in request.headers.items() if name not in PER_REQUEST_HEADERS
        },
        "meta": {
            key: value
            for key, value in request.meta.items()
            if not str(key).startswith(_PER_REQUEST_META) and key not in ("rule", "link_text")
        },
    }


def is_home(url: str, home: str) -> bool:
    """Return whether headers meant for *home* may go to *url*."""
    downgraded = (urlsplit(home).scheme, urlsplit(url).scheme) == ("https", "http")
    return site_of(url) == site_of(home) and not downgraded
