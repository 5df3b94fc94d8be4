"""Reads the addresses in RSS and Atom feeds, sitemaps and robots.txt."""

from __future__ import annotations

import gzip
import re
import zlib
from dataclasses import dataclass, field
from datetime import datetime, timezone
from io import BytesIO
from typing import TYPE_CHECKING, Any

from lxml import etree

from ..dates import find_date, machine_moment
from ..json_api.values import as_text
from ..urls import absolute_url

if TYPE_CHECKING:
    from ..entries import Entry

MAX_FEED_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(
    rb"(?:\s|\xef\xbb\xbf|<\?[^>]*>|<!--.{0,2000}?-->|<!DOCTYPE[^>\[]*(?:\[.{0,4000}?\]\s*)?>){0,200}"
    rb"<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex)[\s>]",
    re.DOTALL,
)
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*\[.{0,4000}?\]\s*>", re.DOTALL)
_LIST_OF_URLS = re.compile(rb"(?:\xef\xbb\xbf)?\s*https?://[^\s<>]+[ \t]*(?:[\r\n]|$)")
_HEAD_BYTES = 8192


class BadFeed(ValueError):
    pass


@dataclass
class Feed:
    entries: list[Entry] = field(default_factory=list)
    next_page: str | None = None
    pages: dict[str, str | None] = field(default_factory=dict)
    """A sitemap's addresses, which need not be articles, each with its ``lastmod``."""
    sitemaps: dict[str, str | None] = field(default_factory=dict)


def is_feed(body: bytes) -> bool:
    """Servers give feeds any content type, so the first bytes decide."""
    head = _head(body)
    return body.startswith(_GZIP) or bool(_ROOT.match(head) or _LIST_OF_URLS.match(head))


def read_feed(body: bytes, url: str, content_type: str = "") -> Feed:
    if url.endswith("/robots.txt"):
        rules = (line.partition(":") for line in body.decode("utf-8-sig", "replace").splitlines())
        named = (absolute_url(value, url) for name, _, value in rules if name.strip().lower() == "sitemap")
        return Feed(sitemaps=dict.fromkeys(filter(None, named)))
    try:
        if body.startswith(_GZIP):
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_FEED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFeed("not a feed or a sitemap") from error
    if len(body) > MAX_FEED_BYTES:
        raise BadFeed(f"larger than {MAX_FEED_BYTES >> 20} MiB")
    if _LIST_OF_URLS.match(body):
        lines = body.decode("utf-8-sig", "replace").split()
        return Feed(
            pages=dict.fromkeys(
                found for line in lines if "://" in line and (found := absolute_url(line, url))
            )
        )
    if not (root := _ROOT.match(_head(body))):
        raise BadFeed("not a feed or a sitemap")
    if root[1] in (b"urlset", b"sitemapindex"):
        return _sitemap(body.lstrip(), url, is_index=root[1] == b"sitemapindex")
    # feedparser would expand the entities that the document itself declares.
    return _syndication(_DOCTYPE.sub(b"", body.lstrip(), 1), url, content_type)


def _head(body: bytes) -> bytes:
    is_utf_16 = body.startswith((b"\xff\xfe", b"\xfe\xff"))
    return body[:_HEAD_BYTES].decode("utf-16", "replace").encode() if is_utf_16 else body[:_HEAD_BYTES]


def _sitemap(body: bytes, base: str, *, is_index: bool) -> Feed:
    parser = etree.XMLParser(recover=True, remove_comments=True, resolve_entities=False)
    try:
        rows = [
            (absolute_url(place, base), machine_moment(row.findtext("{*}lastmod", "").strip()))
            for row in etree.fromstring(body, parser).iterchildren("*")
            if (place := row.findtext("{*}loc"))
        ]
    except (etree.LxmlError, AttributeError) as error:
        raise BadFeed("not a feed or a sitemap") from error
    except UnicodeDecodeError as error:  # the parser lets a reference such as &#xD800; through
        raise BadFeed("a damaged sitemap, with a character that is not valid") from error
    urls = {url: str(changed) if changed else None for url, changed in rows if url}
    return Feed(sitemaps=urls) if is_index else Feed(pages=urls)


def _syndication(body: bytes, url: str, content_type: str) -> Feed:
    import feedparser  # slow to import, and most crawls meet no feed

    charset = content_type.partition(";")[2]
    headers = {"content-location": url, "content-type": f"application/xml;{charset}"}
    try:
        # Given bytes, it would first try them as a file's name.
        parsed = feedparser.parse(
            BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, AssertionError, RecursionError) as error:
        raise BadFeed(f"a damaged feed: {error}") from error
    onward = (link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") == "next")
    entries = [entry for item in parsed.entries if (entry := _entry(item, url))]
    return Feed(entries, absolute_url(next(onward, ""), url))


def _entry(item: Any, base: str) -> Entry | None:
    url = absolute_url(item.get("link", ""), base)
    if url is None:
        return None
    is_markup = "html" in item.get("title_detail", {}).get("type", "")
    title = as_text(item.get("title")) if is_markup else " ".join(item.get("title", "").split())
    return {
        "title": title or None,
        "url": url,
        "datetime": _published(item),
        "summary": as_text(item.get("summary")) or None,
        "image": None,
        "price": None,
        "attributes": {},
    }


def _published(item: dict[str, Any]) -> str | None:
    """Keep the feed's own zone, which feedparser converts to UTC, where we can read the date ourselves."""
    # Atom's `updated` may be years after the publication, but RSS 1.0 has no other date.
    name = "published" if "published" in item or "id" in item else "updated"
    written, parsed = dict.get(item, name, ""), dict.get(item, f"{name}_parsed")
    ours = find_date(written, language="en")
    if not parsed or (
        ours and abs(int(ours[:4]) - parsed[0]) <= 1 and (len(ours) > 10 or ":" not in written)
    ):
        return ours
    return str(datetime(*parsed[:5], min(parsed[5], 59), tzinfo=timezone.utc))  # type: ignore[misc]
