"""Tells what a caller passed in place of a page: a file or a feed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..details.files import file_kind
from ..document.page import unwrapped, url_of
from ..lists.feeds import BadFeed, is_feed, read_feed

if TYPE_CHECKING:
    from ..document.page import Source
    from ..lists.feeds import Feed

_HTML_START = re.compile(r"\s{0,999}<(?:!doctype html|html\b)", re.IGNORECASE)


def file_bytes(html: Source) -> bytes | None:
    """Return the bytes of *html* if it is a PDF, an office file or a CSV file."""
    data = _bytes_of(html)
    return data if file_kind(data) else None


def feed_of(html: Source, base_url: str | None) -> Feed | None:
    """Return *html* as a feed, if it is an RSS, Atom or JSON feed."""
    if isinstance(html, str) and _HTML_START.match(html):
        return None
    data = html.encode("utf-8-sig", "replace") if isinstance(html, str) else _bytes_of(html)
    if not is_feed(data):
        return None
    try:
        feed = read_feed(data, url_of(html, base_url), _content_type(html))
    except BadFeed:
        return None
    return feed if feed.is_list else None


def declared_encoding(html: Source) -> str | None:
    from w3lib.encoding import http_content_type_encoding  # slow to import

    return http_content_type_encoding(_content_type(html))


def _content_type(html: Source) -> str:
    declared: bytes | str = getattr(unwrapped(html), "headers", {}).get("Content-Type") or ""
    return declared if isinstance(declared, str) else declared.decode("latin-1")


def _bytes_of(html: Source) -> bytes:
    data = html if isinstance(html, bytes) else getattr(unwrapped(html), "body", None)
    return bytes(data) if isinstance(data, bytes) else b""
