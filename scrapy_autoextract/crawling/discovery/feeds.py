"""Reads the addresses in RSS and Atom feeds, sitemaps and robots.txt."""

from __future__ import annotations

import gzip
import zlib
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING

from lxml import etree
from scrapy.utils.sitemap import Sitemap

from ...extraction.dates import find_date
from ...extraction.urls import absolute_url

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...extraction.results import Entry

MAX_FEED_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit


class BadFeed(ValueError):
    pass


@dataclass
class Feed:
    entries: list[Entry] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    """A sitemap's addresses, which need not be articles."""
    sitemaps: list[str] = field(default_factory=list)


def read_feed(body: bytes, url: str) -> Feed:
    if url.endswith("/robots.txt"):
        rules = (line.partition(":") for line in body.decode("utf-8-sig", "replace").splitlines())
        named = (absolute_url(value, url) for name, _, value in rules if name.strip().lower() == "sitemap")
        return Feed(sitemaps=list(filter(None, named)))
    try:
        if body.startswith(b"\x1f\x8b"):
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_FEED_BYTES + 1)
        if len(body) > MAX_FEED_BYTES:
            raise BadFeed(f"larger than {MAX_FEED_BYTES >> 20} MiB")
        body = body.lstrip()
        sitemap = Sitemap(body)
        if sitemap.type in ("rss", "feed", "RDF"):
            return Feed(entries=list(_entries(body, url)))
        if sitemap.type not in ("urlset", "sitemapindex"):
            raise BadFeed("not a feed or a sitemap")
        urls = [found for row in sitemap if (found := absolute_url(row["loc"], url))]
    except (etree.LxmlError, OSError, EOFError, zlib.error, StopIteration, AttributeError) as error:
        raise BadFeed("not a feed or a sitemap") from error
    return Feed(pages=urls) if sitemap.type == "urlset" else Feed(sitemaps=urls)


def _entries(body: bytes, base: str) -> Iterator[Entry]:
    tags = ("{*}item", "{*}entry")
    for _, element in etree.iterparse(BytesIO(body), tag=tags, recover=True, resolve_entities=False):
        links = (link for link in element.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
        url = next(
            filter(None, (absolute_url(link.get("href") or link.text or "", base) for link in links)), None
        )
        title = " ".join((element.findtext("{*}title") or "").split())
        when = next(
            filter(None, (element.findtext("{*}" + tag) for tag in ("published", "pubDate", "date"))), ""
        )
        element.clear()
        if url:
            yield {
                "title": title or None,
                "url": url,
                "datetime": find_date(when, language="en"),
                "summary": None,
                "image": None,
                "price": None,
            }
