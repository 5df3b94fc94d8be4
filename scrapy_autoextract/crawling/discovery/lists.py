"""Records a list page's entries, and decides whether to turn the page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..url_keys import is_nested_in_itself, looks_like_calendar, looks_like_index, shape_of, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from scrapy.http import Response

    from ...extraction.entries import Entry
    from ...extraction.page_result import PageResult
    from ...settings import Config
    from ..crawl_page import CrawlPage
    from ..guards.scope import Scope
    from ..output.report import Report
    from ..reader import Rendering
    from ..site_memory import SiteMemory
    from ..state.store import Store
    from .period import Period
    from .walks import Walks

    LinkFilter = Callable[[Entry, Response], bool]

WHOLE_LIST = 0
"""As a page's `walk`, it makes no entry count as known."""


class Lists:
    def __init__(
        self,
        config: Config,
        store: Store,
        report: Report,
        scope: Scope,
        period: Period,
        memories: Mapping[str, SiteMemory],
        walks: Walks,
    ) -> None:
        self._config, self._store, self._report, self._scope = config, store, report, scope
        self._period, self._memories, self._walks = period, memories, walks

    def follow(
        self,
        page: CrawlPage,
        response: Response,
        result: PageResult,
        rendering: Rendering | None,
        wanted: LinkFilter,
    ) -> int:
        """Return how many of the page's entries are new to the crawl."""
        entries = self._settled(page, response.url, result)
        keys = [url_key(entry["url"]) for entry in entries]
        source = replace(page, found_via="list", parent=response.url, hops=0)
        if page.purpose == "last_page":
            if result.next_page or not self._walks.is_unchanged(page, keys):
                self.restart(page, WHOLE_LIST)
            else:
                self._report.paging_stopped(page.start, "known")
            return 0
        new = sum(
            self._record(source.leading_to(entry["url"], "detail", position=n, entry=entry), response, wanted)
            for n, entry in enumerate(entries)
        )
        pages = rendering.pages if rendering else 1
        for name, count in ("lists", pages), ("links", len(entries)), ("new_links", new):
            self._report.count(page.start, name, count)
        recall, dates = self._walks.recall(page, keys), [entry["datetime"] for entry in entries]
        if not result.next_page:
            self._walks.note_browser_walk(
                response.url, is_whole=bool(rendering and rendering.stop in (None, "known"))
            )
        if not (result.next_page and entries):
            self._walks.note_end(page, keys)
            stop: str | None = (rendering and rendering.stop) or "last_page"
        elif recall.is_repeat:
            stop = "repeat"
        elif recall.is_known and self._walks.is_newest_first(page.root, dates):
            stop = "known"
        elif recall.is_known and not new and (last := self._walks.last_page(source)):
            stop = None if self._store.add(last) else "known"
        else:
            following = source.leading_to(result.next_page, "list", number=page.number + pages)
            stop = None if self._turn(replace(following, date=self._passed_date(page, dates))) else "repeat"
        if stop:
            self._report.paging_stopped(page.start, stop)
        return new

    def restart(self, page: CrawlPage, walk: int) -> None:
        """Walk through the list of *page* again from its first page."""
        self._turn(page.leading_to(page.root, "list", number=1, walk=walk, purpose="restart"))

    def _turn(self, page: CrawlPage) -> bool:
        """Queue a list page. Return whether it is new to this walk."""
        if self._store.add(page):
            return True
        state, earlier = self._store.find(page.key) or ("done", page)
        if state == "pending":
            # An earlier run stopped here, or a link led here. The earlier walk goes further, so it stands for both.
            self._store.overwrite(replace(page, walk=min(page.walk, earlier.walk)), "pending")
        return state == "pending"

    def _passed_date(self, page: CrawlPage, dates: list[str | None]) -> str | None:
        """Return the list's last date if it is before the period: no later page can be newer."""
        if not any(dates):
            dates = self._walks.article_dates(page.root)
        return next(filter(None, reversed(dates))) if self._period.is_passed(dates) else None

    def _settled(self, page: CrawlPage, url: str, result: PageResult) -> list[Entry]:
        """Let the shapes of the site's articles decide the doubtful links."""
        memory = self._memories[page.site]
        doubtful = [entry for entry in result.doubtful if memory.gave_articles(entry["url"])]
        by_key = {url_key(entry["url"]): entry for entry in reversed(result.entries + doubtful)}
        for own in url, result.next_page, page.root:
            by_key.pop(url_key(own or ""), None)
        entries = list(reversed(by_key.values()))
        plain = _without_index_pages(entries)
        if self._config.mode == "site":
            # These may have no end, so they are left to the explorer, which knows when to give up.
            return [e for e in plain if not (looks_like_calendar(e["url"]) or is_nested_in_itself(e["url"]))]
        return plain if 2 * len(plain) > len(entries) else entries

    def _record(self, article: CrawlPage, response: Response, wanted: LinkFilter) -> bool:
        """Return whether *article* is new and wanted."""
        if reason := self._scope.skip_reason(article.url, article.landing, article=True):
            self._store.add(article, "later")  # a run with other settings may want it, and not page this far
        elif article.entry and wanted(article.entry, response):
            return self._store.add(article)
        self._report.skipped(article.start, article.url, reason or "hook")
        return False


def _without_index_pages(entries: list[Entry]) -> list[Entry]:
    """``/archives/2019`` is a year, except beside ``/archives/2345``."""
    suspects = {entry["url"] for entry in entries if looks_like_index(entry["url"])}
    if not suspects:
        return entries
    shapes = {shape_of(entry["url"]) for entry in entries if entry["url"] not in suspects}
    numbered = {shape for shape in shapes if shape.endswith("/0") and shape.count("/") > 1}
    return [entry for entry in entries if entry["url"] not in suspects or shape_of(entry["url"]) in numbered]
