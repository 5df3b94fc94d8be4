"""Downloads more pages while the explain view is served."""

from __future__ import annotations

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import TextResponse

from ..explain.other_pages import Page
from ..extraction.document.page import parse
from ..plugin.component import built_by_addon
from ..plugin.reader import PageReader
from .fetcher import PageFetcher
from .running import base_settings, run_spider

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Mapping

    from scrapy.http import Response

    from ..extraction.document.layout import Box
    from ..extraction.page_result import Role

    Sources = dict[str, tuple[str, str, list[Box]]]
    """By the URL that was asked for: the page's text, its own URL and its layout."""


class _SourceFetcher(PageFetcher):
    """Keeps each page as text, because a parsed page cannot be sent to another process."""

    sources: Sources

    def parse_auto(self, response: Response, **kwargs: Any) -> Any:
        if isinstance(response, TextResponse):
            rendering = built_by_addon(self.crawler, PageReader).rendering_of(response)
            self.sources[kwargs["asked"]] = response.text, response.url, rendering.boxes if rendering else []


class _EnteringFetcher(_SourceFetcher):
    """Comes to the pages from the user's own URL, as a crawl does, so that the login and the form are used there."""

    wanted: list[str]

    async def start(self) -> AsyncIterator[Any]:
        yield Request(self.start_urls[0], self._entered, dont_filter=True)

    def _entered(self, response: Response) -> list[Request]:
        callback = getattr(self, f"parse_{self.role}")
        return [Request(url, callback, cb_kwargs={"asked": url}, dont_filter=True) for url in self.wanted]


def download(
    urls: list[str], role: Role, settings: Mapping[str, Any], verbosity: int, entrance: str | None
) -> dict[str, Page]:
    """Return the pages that could be downloaded. Twisted runs once in a process, so each call starts one."""
    ignore_interrupt = signal.SIGINT, signal.SIG_IGN
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), signal.signal, ignore_interrupt
    ) as pool:
        sources = pool.submit(_sources, urls, role, dict(settings), verbosity, entrance).result()
    return {asked: Page(url, parse(text, url), boxes, role) for asked, (text, url, boxes) in sources.items()}


def _sources(
    urls: list[str], role: Role, settings: dict[str, Any], verbosity: int, entrance: str | None
) -> Sources:
    sources: Sources = {}
    spider, starts = (_EnteringFetcher, [entrance]) if entrance else (_SourceFetcher, urls)
    these_pages = {
        "AUTOEXTRACT_START_URLS": starts,
        "AUTOEXTRACT_MAX_PAGES": 1,
        "AUTOTHROTTLE_START_DELAY": 0,
    }
    role = "list" if role == "list" else "detail"
    run_spider(
        spider, base_settings(these_pages | settings), verbosity, role=role, sources=sources, wanted=urls
    )
    return sources
