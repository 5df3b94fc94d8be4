"""Reads RSS, Atom and JSON feeds, sitemaps, and the sitemap lines of robots.txt."""

from __future__ import annotations

import gzip
import re
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from xml.sax import SAXException

from lxml import etree

from ..document.urls import absolute_url
from ..types.entries import Row
from ..values.dates import find_date, machine_moment
from .json_api.values import as_date, as_string, as_text, parse_json

MAX_FEED_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit

_GZIP = b"\x1f\x8b"
_FEED_ROOTS = ("rss", "feed", "RDF")
_SITEMAP_ROOTS = ("urlset", "sitemapindex")
_FIRST_URL = re.compile(rb"https?://[^\s<>]+[ \t]*(?:[\r\n]|$)")
_FIRST_TAG = re.compile(rb"<\w")
_HEAD_BYTES, _STEP = 16384, 512
_NOT_A_FEED = "not a feed or a sitemap"


class BadFeed(ValueError):
    pass


class FeedRow(Row):
    """One entry of a feed. Its ``url`` is ``None`` if it has no link."""

    modified: str | None


@dataclass
class Feed:
    is_list: bool = False
    """True for an RSS, Atom or JSON feed, also one with no entries. False for a sitemap or robots.txt."""
    entries: list[FeedRow] = field(default_factory=list)
    next_page: str | None = None
    is_cut: bool = False
    """The document ends early, so entries may be missing."""
    pages: dict[str, str | None] = field(default_factory=dict)
    """A sitemap's addresses, which need not be articles, each with its ``lastmod``."""
    sitemaps: dict[str, str | None] = field(default_factory=dict)


def is_feed(body: bytes) -> bool:
    """Return whether *body* is a feed or a sitemap. Servers give them any content type, so the bytes decide."""
    if body.startswith(_GZIP):
        return True
    head, _ = _without_mark(body[:_HEAD_BYTES])
    if head.startswith(b"{"):
        return _json_feed(body) is not None
    return bool(_FIRST_URL.match(head)) or _root(head) in (*_FEED_ROOTS, *_SITEMAP_ROOTS)


def read_feed(body: bytes, url: str | None, content_type: str = "") -> Feed:
    """Read what `is_feed` accepts, or a robots.txt. Raise `BadFeed`, which names the cause, for anything else."""
    if url and url.endswith("/robots.txt"):
        from protego import Protego

        named = Protego.parse(body.decode("utf-8-sig", "replace")).sitemaps
        return Feed(sitemaps=dict.fromkeys(filter(None, (absolute_url(each, url) for each in named))))
    body, encoding = _without_mark(_unpacked(body))
    if (document := _json_feed(body)) is not None:
        entries = [_json_entry(item, url) for item in document["items"] if isinstance(item, dict)]
        return Feed(True, entries, absolute_url(as_string(document.get("next_url")), url))
    if _FIRST_URL.match(body):
        words = body.decode("utf-8", "replace").split()
        return Feed(pages=dict.fromkeys(filter(None, (absolute_url(w, url) for w in words if "://" in w))))
    root = _root(body[:_HEAD_BYTES])
    if root in _SITEMAP_ROOTS:
        listed = _sitemap(body, url, encoding)
        feed = Feed(sitemaps=listed) if root == "sitemapindex" else Feed(pages=listed)
    elif root in _FEED_ROOTS:
        feed = _syndication(body, url, f"charset={encoding}" if encoding else content_type.partition(";")[2])
    else:
        raise BadFeed(_NOT_A_FEED)
    has_entries = bool(feed.entries or feed.pages or feed.sitemaps)
    feed.is_cut = has_entries and root.encode() not in body[-_HEAD_BYTES:].rpartition(b"</")[2]
    return feed


def _unpacked(body: bytes) -> bytes:
    try:
        if body.startswith(_GZIP):
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_FEED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFeed(_NOT_A_FEED) from error
    if len(body) > MAX_FEED_BYTES:
        raise BadFeed(f"larger than {MAX_FEED_BYTES >> 20} MiB")
    return body


def _without_mark(body: bytes) -> tuple[bytes, str | None]:
    """Drop the white space and byte order mark at the start. A mark overrules any declared encoding."""
    body = body.lstrip()
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return body.decode("utf-16", "replace").lstrip().encode(), "utf-8"
    return (body[3:].lstrip(), "utf-8") if body.startswith(b"\xef\xbb\xbf") else (body, None)


def _root(head: bytes) -> str:
    """Return the name of the first element, without its namespace."""
    parser = etree.XMLPullParser(["start"], encoding="iso-8859-1", recover=True, resolve_entities=False)
    for start in range(0, len(head), _STEP):
        parser.feed(head[start : start + _STEP])
        for _, element in parser.read_events():
            return str(element.tag).rpartition("}")[2].rpartition(":")[2]
    return ""


def _sitemap(body: bytes, base: str | None, encoding: str | None) -> dict[str, str | None]:
    parser = etree.XMLParser(encoding=encoding, recover=True, remove_comments=True, resolve_entities=False)
    try:
        rows = [
            (absolute_url(place, base), machine_moment(row.findtext("{*}lastmod", "")))
            for row in etree.fromstring(body, parser).iterchildren("*")
            if (place := row.findtext("{*}loc"))
        ]
    except (etree.LxmlError, AttributeError) as error:
        raise BadFeed(_NOT_A_FEED) from error
    except UnicodeDecodeError as error:  # the parser lets a reference such as &#xD800; through
        raise BadFeed("a damaged sitemap, with a character that is not valid") from error
    return {url: str(changed) if changed else None for url, changed in rows if url}


def _syndication(body: bytes, url: str | None, charset: str) -> Feed:
    import feedparser  # slow to import, and most crawls meet no feed

    # feedparser would expand the entities that the document itself declares.
    if (first := _FIRST_TAG.search(body)) and b"<!ENTITY" in (prolog := body[: first.start()]):
        body = prolog.partition(b"<!")[0] + body[first.start() :]
    # If the feed is cut inside a character, feedparser reads all of it in another encoding.
    body = body[: body.rfind(b">") + 1]
    try:
        # Given bytes, it would first try them as a file's name.
        parsed = feedparser.parse(
            BytesIO(body),
            response_headers={"content-type": f"application/xml;{charset}"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, AssertionError, RecursionError) as error:
        raise BadFeed(f"a damaged feed: {error}") from error
    if not parsed.entries and not parsed.version:
        raise BadFeed(_NOT_A_FEED)
    if not parsed.entries and isinstance(damage := parsed.get("bozo_exception"), SAXException):
        raise BadFeed(f"a damaged feed: {damage.getMessage()}")
    onward = (link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") == "next")
    is_atom = parsed.version.startswith("atom")
    entries = [_entry(item, url, is_atom=is_atom) for item in parsed.entries if item]
    return Feed(True, entries, absolute_url(next(onward, ""), url))


def _entry(item: Any, base: str | None, *, is_atom: bool) -> FeedRow:
    link = item.get("link", "")
    # feedparser gives the id of an entry that has no link, even an id such as "4711".
    if item.get("guidislink") and link == item.get("id") and not link.startswith(("http", "/")):
        link = next(
            (each.get("href", "") for each in item.get("links", ()) if each["rel"] == "alternate"), ""
        )
    is_markup = "html" in item.get("title_detail", {}).get("type", "")
    title = as_text(item.get("title")) if is_markup else " ".join(item.get("title", "").split())
    published, updated = _date(item, "published"), _date(item, "updated")
    # feedparser calls `dc:date` "updated", but in RSS it is the date of publication.
    if not (is_atom or published):
        published, updated = updated, None
    return _row(title, absolute_url(link, base), published, updated, as_text(item.get("summary")), None)


def _date(item: dict[str, Any], name: str) -> str | None:
    """Keep the feed's own zone, which feedparser converts to UTC, where we can read the date ourselves."""
    # Its own `get` answers with the other date if this one is missing.
    written, parsed = dict.get(item, name, ""), dict.get(item, f"{name}_parsed")
    ours = find_date(written, language="en")
    if not (parsed and 1 < parsed[0] < 9999) or (
        ours and abs(int(ours[:4]) - parsed[0]) <= 1 and (len(ours) > 10 or ":" not in written)
    ):
        return ours
    return str(datetime(*parsed[:5], min(parsed[5], 59), tzinfo=UTC))  # type: ignore[misc]


def _json_feed(body: bytes) -> dict[str, Any] | None:
    document = parse_json(body) if b"jsonfeed.org" in body else None
    if not isinstance(document, dict) or "jsonfeed.org" not in as_string(document.get("version")):
        return None
    return document if isinstance(document.get("items"), list) else None


def _json_entry(item: dict[str, Any], base: str | None) -> FeedRow:
    return _row(
        " ".join(as_string(item.get("title")).split()),
        absolute_url(as_string(item.get("url") or item.get("external_url")), base),
        as_date(item.get("date_published")),
        as_date(item.get("date_modified")),
        as_text(item.get("summary") or item.get("content_text") or item.get("content_html")),
        absolute_url(as_string(item.get("image")), base),
    )


def _row(
    title: str, url: str | None, published: str | None, modified: str | None, summary: str, image: str | None
) -> FeedRow:
    return {
        "title": title or None,
        "url": url,
        "datetime": published,
        "modified": modified,
        "summary": summary or None,
        "image": image,
        "price": None,
        "currency": None,
        "attributes": {},
    }
