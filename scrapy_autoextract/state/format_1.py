"""Converts the pages and ``meta`` that format 1 stored."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from ..crawling.crawl_page import CrawlPage, History
from ..crawling.request_spec import RequestSpec
from ..crawling.urls import site_of
from ..options.secrets import without_login

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

GUESSED_URL = "guessed_url"
"""The outcome of a page that format 1 had done. It kept only the key, so the URL is rebuilt from that."""


def upgraded_page(visit: Mapping[str, Any]) -> CrawlPage:
    url, start, landing, root = (without_login(visit[name]) for name in ("url", "start", "landing", "root"))
    entry: Any = visit["entry"] and {**visit["entry"], "url": without_login(visit["entry"]["url"])}
    return CrawlPage(
        RequestSpec(url),
        visit["kind"],
        start,
        landing,
        root,
        walk=visit["run"],
        found_via=visit["lead"],
        parent=visit["parent"] and without_login(visit["parent"]),
        number=visit["page"],
        position=visit["position"],
        hops=visit["hops"],
        entry=entry,
        date=visit["date"],
        history=History(failures=visit["attempts"]),
    )


def done_page(key: str, start: str) -> CrawlPage:
    """*start* is empty where it is not known."""
    start, address = without_login(start), key.removeprefix("item ")
    scheme, netloc = urlsplit(start)[:2]
    if (
        start
        and address.startswith(site := site_of(start))
        and address[len(site) :][:1] in ("", "/", "?", "#")
    ):
        address = netloc + address.removeprefix(site)
    url = f"{scheme or 'https'}://{quote(address, safe=':/?&=#!@+,;[]')}"
    history = History(first_stored=int(time.time()), outcome=GUESSED_URL)
    return CrawlPage(RequestSpec(url), "detail", start, start, start, 0, "list", history=history)


def merged(pages: Iterable[CrawlPage]) -> list[CrawlPage]:
    """Format 1 kept a list page once for each walk. Keep the earliest walk's, which reads furthest."""
    by_key: dict[str, CrawlPage] = {}
    for page in pages:
        other = by_key.setdefault(page.key, page)
        by_key[page.key] = replace(
            min(other, page, key=lambda one: one.rank), walk=min(other.walk, page.walk)
        )
    return list(by_key.values())


def upgraded_meta(stored: Mapping[str, Any]) -> dict[str, Any]:
    visit, options = stored.get("visit"), stored.get("own")
    return {
        "version": 2,
        "start": without_login(stored["start"]),
        "home": without_login(stored["home"]),
        "made_for": stored.get("made_for"),
        "landing": stored.get("landing") and without_login(stored["landing"]),
        "kind": stored.get("role"),
        "page": visit and upgraded_page(visit).to_dict(),
        "options": options and {**options, "home": without_login(options["home"])},
    }
