"""Everything that we use of Scrapy and scrapy-playwright beyond their documented interfaces.

When a new release of either breaks this package, the cause is most likely here.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydispatch.robustapply import robustApply
from scrapy import signals
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage, StdoutFeedStorage
from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.settings import SETTINGS_PRIORITIES

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator
    from http.cookiejar import Cookie

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.extensions.feedexport import FeedSlot
    from scrapy.http import Response


def is_shell(crawler: Crawler) -> bool:
    """The shell builds its crawler before it has a spider, and with defaults of its own."""
    priorities = map(crawler.settings.getpriority, ("DUPEFILTER_CLASS", "LOGSTATS_INTERVAL"))
    return crawler.spider is None and SETTINGS_PRIORITIES["command"] in priorities


def is_trial_command(crawler: Crawler) -> bool:
    """Return whether this is ``scrapy shell``, ``parse``, ``fetch``, ``view`` or ``check``, and not a crawl."""
    start = getattr(crawler.spidercls, "start", None)
    return is_shell(crawler) or getattr(start, "__module__", "").startswith("scrapy.commands.")


def wrap_fingerprinter(crawler: Crawler, wrapper: Callable[[Any], Any]) -> None:
    """Scrapy builds the fingerprinter right after the last add-on has run, so it is wrapped once built."""
    crawler.request_fingerprinter = wrapper(crawler.request_fingerprinter)


class Engine:
    """Scrapy's engine and downloader. They do not exist yet when this is built."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler: Any = crawler
        self._closing: asyncio.Future[None] | None = None
        self.aborted = False

    @property
    def spider(self) -> Any:
        return self._crawler.spider

    @property
    def stopping(self) -> bool:
        engine = self._crawler.engine
        return self.aborted or not engine.running or engine._slot is None or engine._slot.closing is not None

    @property
    def downloading(self) -> Collection[Request]:
        active: Collection[Request] = self._crawler.engine.downloader.active
        return active

    def schedule(self, request: Request) -> None:
        self._crawler.engine.crawl(request)

    async def download(self, request: Request) -> Response:
        response: Response = await self._crawler.engine.download_async(request)
        return response

    def abort(self, reason: str) -> None:
        engine = self._crawler.engine
        if engine.running and not self.stopping:
            self._closing = asyncio.ensure_future(engine.close_spider_async(reason=reason))
        self.aborted = True

    def exempt_from_concurrency(self, count: int) -> None:
        """Let *count* waiting requests take no share of ``CONCURRENT_REQUESTS``."""
        engine, limit = self._crawler.engine, self._crawler.settings.getint("CONCURRENT_REQUESTS")
        if limit and engine.downloader.total_concurrency != limit + count and not self.stopping:
            engine.downloader.total_concurrency = limit + count
            engine._slot.nextcall.schedule()

    def cookies(self, request: Request) -> list[Cookie] | None:
        """Return the cookies of the jar that *request* uses, or ``None`` if it uses none."""
        middleware = self._crawler.get_downloader_middleware(CookiesMiddleware)
        if middleware is None or request.meta.get("dont_merge_cookies"):
            return None
        return list(middleware.jars[request.meta.get("cookiejar")])

    def redirect(self, request: Request, response: Response) -> Request | None:
        """Return the request that Scrapy would make of the redirect *response*."""
        middleware = self._crawler.get_downloader_middleware(RedirectMiddleware)
        target: Any = middleware and middleware.process_response(request, response)
        return None if target is response else target

    async def check_robots(self, request: Request) -> None:
        """Raise `IgnoreRequest` if robots.txt is obeyed and forbids *request*."""
        if middleware := self._crawler.get_downloader_middleware(RobotsTxtMiddleware):
            await middleware.process_request(request)


class FairQueue(DownloaderAwarePriorityQueue):
    """Leaves requests for a busy host in the queue, so that they do not fill the downloader and block other hosts."""

    def pop(self) -> Request | None:
        downloader = self.crawler.engine.downloader
        busy = Counter(map(downloader.get_slot_key, downloader.active))
        for key in self.pqueues:
            slot = downloader.slots.get(key)
            # One more than the host's concurrency, so that its next request is always ready.
            if busy[key] <= (slot.concurrency if slot else downloader.domain_concurrency):
                return super().pop()
        return None


class FeedExports:
    """Scrapy's feed exporter, called by us and not by its signal, which would hide its errors."""

    def __init__(self, crawler: Crawler, exporter: FeedExporter) -> None:
        self._crawler, self._exporter = crawler, exporter
        crawler.signals.disconnect(exporter.item_scraped, signals.item_scraped)

    @classmethod
    def of(cls, crawler: Crawler) -> FeedExports | None:
        exporter = crawler.get_extension(FeedExporter)
        return cls(crawler, exporter) if exporter else None

    def feeds(self) -> Iterator[tuple[dict[str, Any], str | None, bool]]:
        """Yield each feed's options, its path if it is a local file, and whether it is standard output."""
        exporter: Any = self._exporter
        for template, options in exporter.feeds.items():
            uri = template
            with suppress(KeyError, TypeError, ValueError):  # a "%" that begins no parameter
                uri = template % exporter._get_uri_params(self._crawler.spider, options["uri_params"])
            storage = exporter._get_storage(uri, options)
            path = storage.path if isinstance(storage, FileFeedStorage) else None
            yield options, path, isinstance(storage, StdoutFeedStorage)

    @property
    def slots(self) -> list[FeedSlot]:
        return list(self._exporter.slots)

    def export(self, item: Any, response: Any) -> None:
        robustApply(self._exporter.item_scraped, item=item, response=response, spider=self._crawler.spider)

    def abandon(self, slot: FeedSlot) -> None:
        """Keep Scrapy from writing to *slot* again when the crawl closes."""
        self._exporter.slots = [other for other in self._exporter.slots if other is not slot]

    @property
    def failed_to_store(self) -> bool:
        return any(key.startswith("feedexport/failed_count") for key in self._crawler.stats.get_stats())


async def playwright_loop(handler: Any) -> asyncio.AbstractEventLoop:
    """Return the event loop that scrapy-playwright's *handler* uses. On Windows it has a thread of its own."""

    async def current() -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    loop: asyncio.AbstractEventLoop = await handler._maybe_future_from_coro(current())
    return loop


def disable_playwright_retries(handler: Any) -> None:
    """When its browser closes under a page, *handler* would start another, even as the crawl stops."""
    handler.config.target_closed_max_retries = 0


async def playwright_download(handler: Any, request: Request) -> None:
    """Open *request*. Call it on the handler's own loop, where it can be cancelled."""
    await handler._download_request(request)


async def close_playwright_browser(handler: Any) -> None:
    """Close the browser but keep the handler's thread, which scrapy-playwright cannot start twice."""
    await handler._close()


def forget_playwright_browser(handler: Any) -> None:
    """Make `close` skip a browser that is already closed or does not answer."""
    handler.context_wrappers.clear()
    vars(handler).pop("browser", None)
    handler.browser_provider = None
