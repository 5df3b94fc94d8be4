"""Decides whether this run fetches a pending page, which an earlier run with other settings may have left."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping

    from .changes.removals import Removals
    from .crawl_page import CrawlPage
    from .discovery.explorer import Explorer
    from .discovery.period import Period
    from .scope import Scope
    from .site_memory import SiteMemory


class Limits:
    def __init__(
        self,
        max_pages: int,
        period: Period,
        detail_period: Period,
        scope: Scope,
        explorer: Explorer,
        memories: Mapping[str, SiteMemory],
        removals: Removals,
    ) -> None:
        self._max_pages, self._period, self._scope = max_pages, period, scope
        self._detail_period = detail_period
        self._explorer, self._memories, self._removals = explorer, memories, removals

    def skip_reason(self, page: CrawlPage) -> str | None:
        period = self._detail_period if page.kind == "detail" else self._period
        if page.kind == "detail":
            if period.excludes(page.date) or period.surely_excludes(page.entry and page.entry["datetime"]):
                return "date"
        elif page.kind == "list":
            if 0 < self._max_pages < page.number:
                return "max_pages"
            if page.date and period.is_before(page.date):
                return "date"
        elif self._explorer.is_article(page):
            return "duplicate"
        elif page.date and period.is_before(page.date):  # a sitemap says that it has not changed since
            return "date"
        if page.kind != "list" and (reason := self._explorer.skip_reason(page)):
            return reason
        if self._removals.are_pages_held(page):
            return "held_back"
        if self._explorer.is_dead(page) and not self._memories[page.site].gave_articles(page.url):
            return "dead_links"
        return self._scope.skip_reason(page.url, page.landing, article=page.kind == "detail")
