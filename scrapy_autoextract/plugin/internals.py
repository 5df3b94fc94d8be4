"""Everything that we use of Scrapy's engine beyond its documented interface.

When a new release breaks this package, the cause is most likely here.
"""

from __future__ import annotations

import asyncio
from collections import Counter, OrderedDict
from typing import TYPE_CHECKING, Any

from scrapy import exceptions
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.internet import defer, error

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable
    from http.cookiejar import Cookie

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response


# Scrapy 2.14 passes on Twisted's exceptions. Later releases have their own.
TIMEOUTS = (
    TimeoutError,
    error.TimeoutError,
    getattr(exceptions, "DownloadTimeoutError", error.TCPTimedOutError),
)
UNKNOWN_HOST = (error.DNSLookupError, getattr(exceptions, "CannotResolveHostError", error.DNSLookupError))
TOO_LARGE = (defer.CancelledError, getattr(exceptions, "DownloadCancelledError", defer.CancelledError))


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


def cache_entry_folder(storage: Any, spider: Any, request: Request) -> str:
    return str(storage._get_request_path(spider, request))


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
    def is_closing(self) -> bool:
        """Unlike `stopping`, this is false before the engine has started."""
        slot = self._crawler.engine._slot
        return slot is not None and slot.closing is not None

    @property
    def downloading(self) -> Collection[Request]:
        active: Collection[Request] = self._crawler.engine.downloader.active
        return active

    def schedule(self, request: Request) -> None:
        self._crawler.engine.crawl(request)

    async def download(self, request: Request) -> Response:
        response: Response = await self._crawler.engine.download_async(request)
        return response

    def wake(self) -> None:
        """Have the engine look for work now, and not at its next heartbeat."""
        self._crawler.engine._slot.nextcall.schedule()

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

    def add_cookies(self, request: Request, cookies: Iterable[Cookie]) -> None:
        if middleware := self._crawler.get_downloader_middleware(CookiesMiddleware):
            for cookie in cookies:
                middleware.jars[request.meta.get("cookiejar")].set_cookie(cookie)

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
    """Takes the hosts in turn, at a cost that does not grow with their number.

    Requests for a busy host stay in the queue, so that they do not fill the downloader and block other hosts.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.pqueues = self._in_turn = OrderedDict(self.pqueues)
        self._size = super().__len__()

    def __len__(self) -> int:
        return self._size

    def push(self, request: Request) -> None:
        super().push(request)
        self._size += 1

    def pop(self) -> Request | None:
        if not self._size:
            return None
        downloader = self.crawler.engine.downloader
        busy = Counter(map(downloader.get_slot_key, downloader.active))
        for key, queue in self._in_turn.items():
            slot = downloader.slots.get(key)
            # One more than the host's concurrency, so that its next request is always ready.
            if busy[key] <= (slot.concurrency if slot else downloader.domain_concurrency):
                request = queue.pop()
                self._size -= request is not None
                self._in_turn.move_to_end(key)
                if not len(queue):
                    self._in_turn.pop(key).close()
                return request
        return None
