"""Follows a site's links in `site` and `pages` mode, and learns which URL patterns are not worth fetching."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from ..crawl_page import detail_key
from ..urls import looks_like_index, namespace_of, shape_of, site_of, url_key, worth_exploring

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ...extraction.page_result import PageResult
    from ...state.store import Store
    from ..crawl_page import CrawlPage, FoundVia, Kind
    from ..scope import Scope
    from .derived_urls import DerivedUrls
    from .versions import Versions

# Calendars, search filters and session links are endless but give nothing new. So the crawl follows only a
# few links beyond the last useful page, and gives up on a URL pattern after many useless pages.
_MOST_HOPS = 3
_MOST_BARREN = 30
# A page that turns out to be an action or a copy counts as this many useless pages, so three of them are
# enough.
_WEIGHT_OF_NO_CONTENT = 10
# A pattern is also given up sooner if it has given nothing in this run and its pages are not lists.
_WEIGHT_OF_NO_LIST = 3
_MOST_DEAD = 100
_MOST_SECTIONS = 200
_MOST_SHAPES = 20_000
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx)$")
# A pattern such as "/anything" covers too many kinds of page to be judged by a few of them.
_ANY_PAGE = re.compile(r"[^/? ]*(?:/\*(?:\.\w+)?)?")


class Explorer:
    def __init__(
        self, mode: str, store: Store, scope: Scope, derived: DerivedUrls, versions: Versions
    ) -> None:
        self._mode, self._store, self._scope, self._derived, self._versions = (
            mode,
            store,
            scope,
            derived,
            versions,
        )
        self._barren: Counter[str] = Counter()
        self._fruitful: set[str] = set()
        self._gave_articles: set[str] = set()
        self._dead: Counter[str] = Counter()
        self._sections: Counter[str] = Counter()
        self._recent: set[str] = set()

    def guess_sitemaps(self, page: CrawlPage, url: str) -> None:
        guesses = [urljoin(url, path) for path in ("/robots.txt", "sitemap.xml", "/sitemap.xml")]
        self.add(page, dict.fromkeys(guesses), "feed", "guess")

    def note(self, page: CrawlPage, result: PageResult, *, fruitful: bool, skip_reason: str | None) -> None:
        """Learn from what a page gave."""
        if len(self._barren) > _MOST_SHAPES:
            self._barren.clear()
            self._fruitful.clear()
            self._gave_articles.clear()
        family, facets = self._family(page.url), _facets(page.url)
        self._dead.pop(_shape(page.url), None)
        self._barren[facets] = 0 if fruitful else self._barren[facets] + 1
        if fruitful:
            self._barren[family] = 0
            self._fruitful.add(family)
            self._gave_articles.update([] if result.is_list else [family])
        elif (
            family in self._gave_articles
            or (family in self._fruitful and not skip_reason)
            or _ANY_PAGE.fullmatch(family)
        ):
            self._barren[family] += 1
        elif skip_reason or family.startswith(("?", "/")):
            self._barren[family] += _WEIGHT_OF_NO_CONTENT
        else:
            self._barren[family] += 1 if result.is_list else _WEIGHT_OF_NO_LIST

    def adds_parameters(self, url: str) -> bool:
        """Return whether *url* is a known article's with more parameters, and none like it has been an article."""
        return (
            "?" in url and (family := self._family(url)).startswith("?") and family not in self._gave_articles
        )

    def is_likely_article(self, url: str) -> bool:
        """Return whether to follow an entry of a list that is not content, such as a list of tools or revisions."""
        family = self._family(url)
        return family in self._gave_articles or not (self._gave_articles or " " in family or "&" in url)

    def follow_links(self, page: CrawlPage, url: str, result: PageResult, *, fruitful: bool) -> None:
        hops = 0 if fruitful or page.found_via == "user" else page.hops + 1
        if hops >= _MOST_HOPS:
            return
        self._versions.note(url, result.links)
        # A list's further pages and an article's further parts are fetched in order elsewhere.
        own = () if self._mode == "pages" else (result.next_page, result.next_part)
        pager = {_pager_shape(link) for link in own if link}
        links = (
            link
            for link in result.links
            if self._is_fresh(page, link) and self._is_worth_it(link) and _pager_shape(link) not in pager
        )
        source = replace(page, parent=url, hops=hops)
        self.add(source, dict.fromkeys(links), "auto", "link")
        if (result.is_list or page.found_via == "user") and self._mode == "site":
            # The feeds of other pages are left out, because an article's feed lists its comments.
            self.add(source, dict.fromkeys(result.feeds), "feed", "guess")

    def _is_worth_it(self, url: str) -> bool:
        if self._mode == "pages":  # a manual may well have a page called "search" or "login"
            return bool(_DOCUMENT.search(urlsplit(url).path)) or worth_exploring(url, by_name=False)
        return self._scope.names_article(url) or worth_exploring(url)

    def add(self, source: CrawlPage, urls: Mapping[str, str | None], kind: Kind, found_via: FoundVia) -> None:
        """Queue *urls*, which come with the time of their last change where that is known."""
        for url, changed in urls.items():
            page = replace(self._new_root(source, url, kind, found_via), date=changed)
            is_inside = (
                kind == "feed" or self._mode != "pages" or self._scope.is_in_folder(url, source.landing)
            )
            if is_inside and not (
                self._scope.skip_reason(url, source.landing, article=False) or self.is_article(page)
            ):
                self._store.add(page)

    def defer(self, page: CrawlPage, plainer_url: str) -> None:
        """Read *plainer_url* first, and *page* again once all the links have been followed."""
        self._store.forget(page)
        self.add(page, {plainer_url: None}, "auto", "link")
        self._store.add(self._new_root(page, page.url, "auto", "deferred"))

    def _new_root(self, source: CrawlPage, url: str, kind: Kind, found_via: FoundVia) -> CrawlPage:
        run = self._store.run
        return source.leading_to(url, kind, found_via=found_via, root=url, walk=run, number=1, purpose="walk")

    def reread_as_list(self, entry: CrawlPage) -> None:
        """Queue an entry again as a list, because a front page's entries may be sections and not articles."""
        self._sections[entry.site] += 1
        if self._sections[entry.site] <= _MOST_SECTIONS:
            self._store.add(self._new_root(entry, entry.url, "list", entry.found_via))

    def is_article(self, page: CrawlPage) -> bool:
        """In `pages` mode a known page is read again in each run, as any of them may link to a new one."""
        return (
            page.kind == "auto"
            and self._mode != "pages"
            and self._store.find(detail_key(page.url)) is not None
        )

    def skip_reason(self, page: CrawlPage) -> str | None:
        """Return why a page is not worth fetching, judged by those like it."""
        if self._mode == "list" or page.is_stored or self._scope.names_article(page.url):
            return None
        if self._versions.is_other(page.url):
            return "other_version"
        # A URL from a list or a sitemap is fetched, unless all pages like it have been actions or copies.
        is_vouched = page.kind == "detail" or (page.found_via == "sitemap" and not looks_like_index(page.url))
        family = self._family(page.url)
        if is_vouched and (" " not in family or family in self._fruitful):
            return None
        barren = max(self._barren[family], self._barren[_facets(page.url)] * ("&" in page.url))
        return "trap" if barren >= _MOST_BARREN else None

    def note_missing(self, page: CrawlPage) -> None:
        if len(self._dead) > _MOST_SHAPES:
            self._dead.clear()
        self._dead[_shape(page.url)] += 1

    def is_dead(self, page: CrawlPage) -> bool:
        """Return whether so many similar URLs in a row were missing that this one probably is too."""
        return bool(self._dead) and self._dead[_shape(page.url)] >= _MOST_DEAD

    def _family(self, url: str) -> str:
        """Return the name that addresses of one kind share: what they add to an article's, or else their shape.

        Only the names of additions and of namespaces hold a space.
        """
        derivation = self._derived.of(url)
        return f"{derivation.addition} {urlsplit(url).netloc}" if derivation else _shape(url)

    def _is_fresh(self, page: CrawlPage, link: str) -> bool:
        """Return whether a link was not seen recently. Menus repeat on every page, so this saves most store lookups."""
        if len(self._recent) > _MOST_SHAPES:
            self._recent.clear()
        name = f"{page.start} {link}"
        fresh = name not in self._recent
        self._recent.add(name)
        return fresh


def _shape(url: str) -> str:
    """Return the URL's pattern. Each wiki namespace, as in ``Talk:Mill``, has its own."""
    namespace = namespace_of(url)
    return f"{site_of(url)} {namespace}" if namespace else shape_of(url)


def _facets(url: str) -> str:
    """Search filters combine into endless sets of parameters, so all sets of two or more also count as one pattern."""
    path, _, query = shape_of(url).partition("?")
    return f"{path}?&" if "&" in query else ""


def _pager_shape(url: str) -> str:
    """Return *url* without its last number."""
    key = url_key(url)
    end = max((i + 1 for i, character in enumerate(key) if character.isdigit()), default=0)
    return f"{key[:end].rstrip('0123456789')} {key[end:]}"
