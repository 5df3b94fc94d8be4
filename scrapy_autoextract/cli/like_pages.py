"""Downloads more pages while the explain view is served."""

from __future__ import annotations

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor
from typing import TYPE_CHECKING, Any

from scrapy.http import TextResponse

from ..explain.editing import Page
from ..extraction.document.page import parse
from ..plugin.component import built_by_addon
from ..plugin.reader import PageReader
from .fetcher import PageFetcher
from .running import base_settings, run_spider

if TYPE_CHECKING:
    from collections.abc import Mapping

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


def download(urls: list[str], role: Role, settings: Mapping[str, Any], verbosity: int) -> dict[str, Page]:
    """Return the pages that could be downloaded. Twisted runs once in a process, so each call starts one."""
    ignore_interrupt = signal.SIGINT, signal.SIG_IGN
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), signal.signal, ignore_interrupt
    ) as pool:
        sources = pool.submit(_sources, urls, role, dict(settings), verbosity).result()
    return {asked: Page(url, parse(text, url), boxes, role) for asked, (text, url, boxes) in sources.items()}


def _sources(urls: list[str], role: Role, settings: dict[str, Any], verbosity: int) -> Sources:
    sources: Sources = {}
    these_pages = {"AUTOEXTRACT_START_URLS": urls, "AUTOEXTRACT_MAX_PAGES": 1, "AUTOTHROTTLE_START_DELAY": 0}
    role = "list" if role == "list" else "detail"
    run_spider(_SourceFetcher, base_settings(these_pages | settings), verbosity, role=role, sources=sources)
    return sources
