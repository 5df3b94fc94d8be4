"""The parts of Scrapy's download path that we wrap. Each delegates to the one that the user had."""

from __future__ import annotations

import asyncio
import inspect
import logging
from collections import Counter
from hashlib import sha1
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object

from .crawling.guards.backoff import LONGEST_PAUSE
from .crawling.guards.private_network import Refused
from .crawling.runtime import Runtime
from .crawling.url_keys import site_of
from .crawling.visit import notes
from .extraction.urls import is_route
from .rendering.job import RENDERING_HEADER

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from .rendering.browser import Browser

logger = logging.getLogger(__name__)


def delegate_setting(name: str) -> str:
    return f"_AUTOEXTRACT_DELEGATE_{name.upper()}"


class DownloadHandler:
    """Every request passes here last, redirects and robots.txt too, so this is where addresses are checked."""

    lazy = False
    _shared: WeakKeyDictionary[Crawler, DownloadHandler] = WeakKeyDictionary()

    def __init__(self, crawler: Crawler) -> None:
        self._runtime = Runtime.of(crawler)
        paths = {scheme: crawler.settings[delegate_setting(scheme)] for scheme in ("http", "https")}
        built = {path: build_from_crawler(load_object(path), crawler) for path in set(paths.values()) if path}
        self._delegates: dict[str, Any] = {scheme: built[path] for scheme, path in paths.items() if path}
        self._browser: Browser | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> DownloadHandler:
        """One for both schemes, so that there is one browser."""
        if crawler not in cls._shared:
            cls._shared[crawler] = cls(crawler)
        return cls._shared[crawler]

    async def download_request(self, request: Request) -> Response:
        host = site_of(request.url)
        await self._runtime.guard.check(request.url, proxied=bool(request.meta.get("proxy")))
        await self._wait_for(host)
        if token := notes(request).get("render"):
            return await self._render(request, token)
        download = self._delegates[urlsplit(request.url).scheme].download_request
        extra = [] if inspect.iscoroutinefunction(download) else [self._runtime.crawler.spider]
        response: Response = await ensure_awaitable(download(request, *extra))
        response.headers.pop(RENDERING_HEADER, None)
        if pause := self._runtime.backoff.note(host, response.status, response.headers.get("Retry-After")):
            self._runtime.crawler.stats.inc_value("autoextract/backoffs")
            logger.info("%s answered %d; leaving it alone for %.0f s", host, response.status, pause)
        return response

    async def _wait_for(self, host: str) -> None:
        while pause := self._runtime.backoff.remaining(host):
            if pause > LONGEST_PAUSE:
                raise Refused("retry_after", f"the server asked for a pause of {pause:.0f} s")
            if self._runtime.stopping:
                raise Refused("interrupted", "the crawl is stopping")
            await asyncio.sleep(min(pause, 0.25))

    async def _render(self, request: Request, token: str) -> Response:
        if self._browser is None:
            from .rendering.browser import Browser  # Playwright takes half a second to import

            self._browser = Browser(self._runtime)
        return await self._browser.render(request, self._runtime.render_jobs[token])

    async def close(self) -> None:
        if self._shared.pop(self._runtime.crawler, None):
            parts: set[Any] = {*self._delegates.values(), self._browser}
            for part in parts:
                if hasattr(part, "close"):
                    await ensure_awaitable(part.close())


class Fingerprinter:
    """Tells ``#/`` routes apart, and a page's render from its plain response."""

    def __init__(self, crawler: Crawler) -> None:
        self._delegate = build_from_crawler(
            load_object(crawler.settings[delegate_setting("fingerprinter")]), crawler
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Fingerprinter:
        return cls(crawler)

    def fingerprint(self, request: Request) -> bytes:
        plain: bytes = self._delegate.fingerprint(request)
        fragment = request.url.partition("#")[2]
        marks = (fragment if is_route(fragment) else "") + notes(request).get("render_mark", "")
        return sha1(plain + marks.encode()).digest() if marks else plain


class FairQueue(DownloaderAwarePriorityQueue):
    """Keeps requests for a busy host in the queue, where they take no place from the other hosts."""

    def pop(self) -> Request | None:
        downloader = self.crawler.engine.downloader
        busy = Counter(map(downloader.get_slot_key, downloader.active))
        for key in self.pqueues:
            slot = downloader.slots.get(key)
            # One more than may transfer, so that the host's next request is always ready.
            if busy[key] <= (slot.concurrency if slot else downloader.domain_concurrency):
                return super().pop()
        return None
