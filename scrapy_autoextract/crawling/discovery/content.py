"""Decides which of a site's pages are its content."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...extraction.results import USABLE_STATUSES
from ...plugin.meta import is_start
from ..urls import looks_like_calendar, looks_like_index, namespace_of, url_key
from .derived_urls import shorter_urls

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ...options.settings import RunOptions
    from ..crawl_page import CrawlPage
    from ..health import HealthCheck
    from ..scope import Scope
    from ..site_memory import SiteMemory
    from .derived_urls import DerivedUrls
    from .versions import Versions

_SHORTEST_DAY = 200  # bytes; a calendar page with less text says only "No events today"
_SHORTEST_BODY = 60
_NAMES_ONE_PAGE = re.compile(r"\d[^.]*$")


class ContentJudge:
    def __init__(
        self,
        config: RunOptions,
        scope: Scope,
        memories: Mapping[str, SiteMemory],
        health: HealthCheck,
        derived: DerivedUrls,
        versions: Versions,
    ) -> None:
        self._config, self._scope, self._memories = config, scope, memories
        self._health, self._derived, self._versions = health, derived, versions
        self._unindexed: set[str] = set()
        """The start URLs that are marked ``noindex`` themselves. On their sites the mark is ignored."""

    def has_article_shape(self, page: CrawlPage, url: str) -> bool:
        """Return whether a page that looks like a list should be read as an article all the same."""
        if page.found_via != "user" and self._scope.names_article(url):
            return True
        is_unsure = page.found_via == "sitemap" and not looks_like_index(url)
        return is_unsure and self._memories[page.site].gave_articles(url)

    def is_article(self, page: CrawlPage, response: Response, result: PageResult) -> bool:
        """Return whether a page that was not linked from a list is an article."""
        detail, url = result.detail, response.url
        readable = detail["status"] in USABLE_STATUSES
        if self._config.mode == "pages":
            return self._scope.allows_article(url) and detail["status"] != "not_html"
        if page.found_via == "user":
            if not is_start(response.request):
                return detail["status"] != "list"
            if self._config.mode == "list":
                return readable and not self._health.was_list(page.start)
        if self._scope.names_article(url):
            return True
        if looks_like_index(url) or not self._scope.allows_article(url):
            return False
        size = len((detail["content"] or "").encode())
        if looks_like_calendar(url) and size < _SHORTEST_DAY:
            return False
        if self._memories[page.site].gave_articles(url):
            return detail["status"] != "not_html"
        # About, contact and terms pages have a body too, but no date. A home page is never an article.
        is_home = url.count("/") <= 3 and url.endswith("/")
        has_body = size >= _SHORTEST_BODY or detail["images"] or detail["videos"] or detail["embeds"]
        return readable and not is_home and bool((detail["datetime"] and has_body) or result.product)

    def skip_reason(self, page: CrawlPage, url: str, result: PageResult) -> str | None:
        """In `site` and `pages` mode, return why a page is not content, if the page itself shows that."""
        if page.found_via == "user":
            self._unindexed.update([page.start] * result.is_noindex)
            return None
        if self._scope.names_article(url) or page.is_stored:
            return None
        if self._versions.is_other(url, result.links):
            return "other_version"
        if self._is_further_address(url, result):
            return "further_address"
        if not (result.is_form or (result.is_noindex and page.start not in self._unindexed)):
            return None
        # Some sites keep old or syndicated articles from search engines.
        is_vouched = page.found_via in ("list", "sitemap") and (result.detail["datetime"] or result.product)
        is_tool = namespace_of(url) or self._derived.is_view_of_known_page(url)
        return None if is_vouched and not is_tool else "utility_page"

    def _is_further_address(self, url: str, result: PageResult) -> bool:
        derivation = None if result.is_list else self._derived.of(url)
        if derivation is None:
            return False
        if url_key(result.detail["canonical_url"] or "") == url_key(derivation.base_url):
            return derivation.is_by_query or self._config.mode != "pages"
        if result.is_thread and derivation.is_by_query:
            return True
        title, base = _letters(result.detail["title"]), _letters(derivation.base_title)
        if self._config.mode == "pages" and not derivation.is_by_query:
            return title == base  # "Install" may well have a page "Install on Windows" below it
        return bool(base) and (base in title or (derivation.is_by_query and title in base) or not title)

    def plainer_address(self, page: CrawlPage, url: str, result: PageResult) -> str | None:
        """Return a simpler URL that probably leads to the same page, and that the item should have."""
        derivation = self._derived.of(url)
        if (
            page.found_via in ("user", "deferred")
            or page.is_stored
            or (derivation and derivation.is_by_query)
        ):
            return None
        canonical = url_key(result.detail["canonical_url"] or url)
        for base, addition in shorter_urls(url):
            is_post = result.is_thread and "?" not in base and _NAMES_ONE_PAGE.search(urlsplit(base).path)
            if addition.startswith("?") and (url_key(base) == canonical or is_post):
                return base
        is_elsewhere = result.is_thread and canonical != url_key(url) and page.found_via == "link"
        return result.detail["canonical_url"] if is_elsewhere else None


def _letters(title: str | None) -> str:
    return "".join(filter(str.isalnum, (title or "").casefold()))
