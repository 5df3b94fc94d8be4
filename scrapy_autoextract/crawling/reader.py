"""The one place where a crawl extracts, so that each response is parsed once whoever asks."""

from __future__ import annotations

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy.http import TextResponse

from ..extraction.document.page import MAX_BYTES, parse, tree_of
from ..extraction.page_result import ExtractionRequest, PageResult, read
from ..extraction.results import blank_detail

if TYPE_CHECKING:
    from scrapy.http import Response

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.results import Entry, Status

logger = logging.getLogger(__name__)


@dataclass
class Rendering:
    """What the browser knows of a response that is not in its body."""

    boxes: list[Box]
    entries: list[Entry] = field(default_factory=list)
    """The whole list, where scrolling or clicking brought more."""
    next_page: str | None = None
    pages: int = 1
    stop: str | None = None
    """Why the browser left the list before its end."""


@dataclass
class _Known:
    tree: Tree | None = None
    rendering: Rendering | None = None
    results: list[tuple[ExtractionRequest, PageResult]] = field(default_factory=list)


class PageReader:
    def __init__(self, workers: int = 0) -> None:
        self._workers = workers
        self._pool: ProcessPoolExecutor | None = None
        self._known: WeakKeyDictionary[Response, _Known] = WeakKeyDictionary()

    def attach(self, response: Response, rendering: Rendering) -> None:
        self._known.setdefault(response, _Known()).rendering = rendering

    def rendering_of(self, response: Response) -> Rendering | None:
        return self._known[response].rendering if response in self._known else None

    def tree(self, response: Response) -> Tree:
        known = self._known.setdefault(response, _Known())
        known.tree = known.tree or tree_of(response)
        return known.tree

    async def read(self, response: Response, question: ExtractionRequest) -> PageResult:
        """Never raises: a fault of ours is logged, and becomes the status ``error``."""
        known = self._known.setdefault(response, _Known())
        result = next((result for asked, result in known.results if asked == question), None)
        if result is None:
            try:
                result = await self._extract(response, question, known.rendering)
            except Exception:
                logger.exception("Extraction failed on %s", response.url)
                result = PageResult(detail=blank_detail("error"))
            known.results.append((question, result))
        if known.rendering and known.rendering.entries:
            return replace(result, entries=known.rendering.entries, next_page=known.rendering.next_page)
        return result

    def release(self, response: Response) -> None:
        """Free the tree now. A response sits in reference cycles, so it would linger until they are collected."""
        if response in self._known:
            self._known[response].tree = None

    async def _extract(
        self, response: Response, question: ExtractionRequest, rendering: Rendering | None
    ) -> PageResult:
        if refusal := _refusal(response):
            return PageResult(detail=blank_detail(refusal))
        boxes = rendering.boxes if rendering else []
        if not self._workers:
            return read(self.tree(response), question, boxes)
        job = response.body, response.url, getattr(response, "encoding", None), question, boxes
        pool = self._pool = self._pool or _start_pool(self._workers)
        try:
            return await asyncio.wrap_future(pool.submit(_read_bytes, *job))
        except BrokenExecutor:
            # A dead worker fails every page in the pool. Each tries again alone, so only the culprit is lost.
            if self._pool is pool:
                self._pool = None
            with _start_pool(1) as spare:
                return await asyncio.wrap_future(spare.submit(_read_bytes, *job))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def is_html_type(content_type: bytes | None) -> bool:
    """A server that names no type may still send HTML."""
    return not content_type or b"html" in content_type.partition(b";")[0].lower()


def _refusal(response: Response) -> Status | None:
    if not is_html_type(response.headers.get("Content-Type")):
        return "not_html"
    if "download_stopped" in response.flags or len(response.body) > MAX_BYTES:
        return "too_large"
    return None if isinstance(response, TextResponse) or not response.body else "not_html"


def _start_pool(workers: int) -> ProcessPoolExecutor:
    # A fork would copy the reactor's threads and sockets.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)


def _prepare_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the crawl still finishes the pages in hand
    threading.Thread(target=end_with_parent, daemon=True).start()


def _read_bytes(
    body: bytes, url: str, encoding: str | None, question: ExtractionRequest, boxes: list[Box]
) -> PageResult:
    return read(parse(body, url, encoding), question, boxes)
