"""Which of the user's headers and ``meta`` the requests that we make take over, and where they may go."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy import Request

from ..url_keys import site_of
from ..visit import set_notes

if TYPE_CHECKING:
    from collections.abc import Mapping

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


def inherited_options(request: Request) -> dict[str, Any]:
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


def child_request(
    url: str, inherited: Mapping[str, Any], own_notes: Mapping[str, Any], **options: Any
) -> Request:
    """Return a request of ours. It skips Scrapy's filters, as the store and the scope have done their work."""
    request = Request(url, headers=inherited["headers"], meta=inherited["meta"], dont_filter=True, **options)
    set_notes(request, **own_notes, home=inherited["home"], made_for=request.url)
    return request


def is_home(url: str, home: str) -> bool:
    """Return whether headers meant for *home* may go to *url*."""
    downgraded = (urlsplit(home).scheme, urlsplit(url).scheme) == ("https", "http")
    return site_of(url) == site_of(home) and not downgraded
