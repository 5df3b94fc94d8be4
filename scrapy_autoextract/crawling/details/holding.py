"""Holds a page's item back for a while, so that it gains from what the site's next pages show."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from ...plugin.meta import start_of
from ..urls import site_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.http import Response

    from ...plugin.internals import Engine
    from ...plugin.politeness import Backoff
    from ...plugin.reader import PageReader
    from ..crawl_page import CrawlPage
    from ..site_memory import SiteMemory

# Held pages count against Scrapy's SCRAPER_SLOT_MAX_ACTIVE_SIZE, which must leave room for the others.
_SHARE_OF_SCRAPER_SLOT = 0.6
_POLL_SECONDS = 0.05  # short beside a download, so that waiting adds little to a crawl
_QUIET_POLLS = 3  # one poll with no download may fall between two requests
_NEXT_PAGES = 2  # a site that shows a notice shows it on the next pages too


class Holding:
    def __init__(
        self, seconds: float, slot_size: int, engine: Engine, reader: PageReader, backoff: Backoff
    ) -> None:
        self._seconds, self._engine, self._reader, self._backoff = seconds, engine, reader, backoff
        self._room = _SHARE_OF_SCRAPER_SLOT * slot_size
        self._pages_read: dict[str, int] = {}

    async def until_learned(self, page: CrawlPage, response: Response, memory: SiteMemory) -> None:
        """Wait until the site's first pages are in, which show its repeated text."""
        self._count(page)
        await self._hold(page, response, lambda: memory.has_learned)

    async def for_next_pages(
        self, page: CrawlPage, response: Response, is_settled: Callable[[], bool]
    ) -> None:
        enough = self._count(page) + _NEXT_PAGES
        await self._hold(page, response, lambda: self._pages_read[page.site] >= enough or is_settled())

    def _count(self, page: CrawlPage) -> int:
        self._pages_read[page.site] = self._pages_read.get(page.site, 0) + 1
        return self._pages_read[page.site]

    async def _hold(self, page: CrawlPage, response: Response, is_over: Callable[[], bool]) -> None:
        if is_over() or len(response.body) > self._room:
            return
        self._reader.release(response)
        self._room -= len(response.body)
        deadline, quiet_polls = time.monotonic() + self._seconds, 0
        try:
            while not (is_over() or self._engine.stopping) and time.monotonic() < deadline:
                await asyncio.sleep(_POLL_SECONDS)
                quiet_polls = 0 if self._is_downloading(page) else quiet_polls + 1
                if quiet_polls >= _QUIET_POLLS:
                    break
        finally:
            self._room += len(response.body)

    def _is_downloading(self, page: CrawlPage) -> bool:
        starts = {start_of(request) for request in self._engine.downloading}
        return self._backoff.remaining(page.site) < self._seconds and page.site in map(site_of, starts)
