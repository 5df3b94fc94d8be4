"""Site mode: finds a site's lists from any page, and escapes its traps."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from ..crawl_page import detail_key
from ..url_keys import looks_like_index, shape_of, url_key, worth_exploring

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...extraction.page_result import PageResult
    from ..crawl_page import CrawlPage, FoundVia, Kind
    from ..guards.scope import Scope
    from ..state.store import Store

# Calendars, facets and session links have no end, but they give nothing new. So the crawl goes only a few
# links beyond the last page that did, and gives up a URL shape whose pages keep failing to.
_MOST_HOPS = 3
_MOST_BARREN = 30
_MOST_DEAD = 100
_MOST_SECTIONS = 200
_MOST_SHAPES = 20_000


class Explorer:
    def __init__(self, store: Store, scope: Scope) -> None:
        self._store, self._scope = store, scope
        self._barren: Counter[str] = Counter()
        self._dead: Counter[str] = Counter()
        self._sections: Counter[str] = Counter()
        self._recent: set[str] = set()

    def guess_sitemaps(self, page: CrawlPage, url: str) -> None:
        guesses = [urljoin(url, path) for path in ("/robots.txt", "sitemap.xml", "/sitemap.xml")]
        self.add(page, guesses, "feed", "guess")

    def explore(self, page: CrawlPage, url: str, result: PageResult, *, fruitful: bool) -> None:
        if len(self._barren) > _MOST_SHAPES:
            self._barren.clear()
        family = _family(page.url)
        self._dead.pop(family, None)
        self._barren[family] = 0 if fruitful else self._barren[family] + 1
        hops = 0 if fruitful or page.found_via == "user" else page.hops + 1
        if hops >= _MOST_HOPS:
            return
        # The list's own pages and the article's own parts are reached in their order, not from here.
        pager = {_pager_shape(link) for link in (result.next_page, result.next_part) if link}
        links = (
            link
            for link in result.links
            if self._is_fresh(page, link) and worth_exploring(link) and _pager_shape(link) not in pager
        )
        source = replace(page, parent=url, hops=hops)
        self.add(source, links, "auto", "link")
        if result.is_list or page.found_via == "user":  # an article's feeds are of its comments
            self.add(source, result.feeds, "feed", "guess")

    def add(self, source: CrawlPage, urls: Iterable[str], kind: Kind, found_via: FoundVia) -> None:
        for url in urls:
            page = self._new_root(source, url, kind, found_via)
            if not self._scope.skip_reason(url, source.landing, article=False) and not self.is_article(page):
                self._store.add(page)

    def _new_root(self, source: CrawlPage, url: str, kind: Kind, found_via: FoundVia) -> CrawlPage:
        return source.leading_to(
            url, kind, found_via=found_via, root=url, walk=self._store.run, number=1, purpose="walk"
        )

    def reread_as_list(self, entry: CrawlPage) -> None:
        """A front page's entries may be sections, whose own entries are the articles."""
        self._sections[entry.site] += 1
        if self._sections[entry.site] <= _MOST_SECTIONS:
            self._store.add(self._new_root(entry, entry.url, "list", entry.found_via))

    def is_article(self, page: CrawlPage) -> bool:
        return page.kind == "auto" and self._store.find(detail_key(page.url)) is not None

    def is_trap(self, page: CrawlPage) -> bool:
        vouched = page.found_via == "sitemap" and not looks_like_index(page.url)
        return not vouched and self._barren[_family(page.url)] >= _MOST_BARREN

    def note_missing(self, page: CrawlPage) -> None:
        if len(self._dead) > _MOST_SHAPES:
            self._dead.clear()
        self._dead[_family(page.url)] += 1

    def is_dead(self, page: CrawlPage) -> bool:
        """Return whether so many addresses like this one were missing in a row that it will be too."""
        return bool(self._dead) and self._dead[_family(page.url)] >= _MOST_DEAD

    def _is_fresh(self, page: CrawlPage, link: str) -> bool:
        """Menus repeat on every page; this spares the store most of them."""
        if len(self._recent) > _MOST_SHAPES:
            self._recent.clear()
        name = f"{page.start} {link}"
        fresh = name not in self._recent
        self._recent.add(name)
        return fresh


def _family(url: str) -> str:
    """Facets combine into endless sets of query names, so two or more count as one."""
    path, _, query = shape_of(url).partition("?")
    return f"{path}?{'&' if '&' in query else query}"


def _pager_shape(url: str) -> str:
    """Return *url* without its last number."""
    key = url_key(url)
    end = max((i + 1 for i, character in enumerate(key) if character.isdigit()), default=0)
    return f"{key[:end].rstrip('0123456789')} {key[end:]}"
