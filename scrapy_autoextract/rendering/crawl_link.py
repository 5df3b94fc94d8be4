"""What a page in the browser may ask of the crawl. On Windows the two run on different threads."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine

    from scrapy import Request
    from scrapy.http import Response

    from ..crawling.ports import Rendering
    from ..extraction.page_result import ExtractionRequest, PageResult
    from .job import BrowserNeeds

T = TypeVar("T")


async def run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class CrawlLink:
    """Build it on the crawl's thread. Its methods can then be awaited on either."""

    def __init__(self, needs: BrowserNeeds) -> None:
        self._needs, self._loop = needs, asyncio.get_running_loop()
        self.config = needs.config
        self.is_relayed = needs.relay is not None

    @property
    def stopping(self) -> bool:
        return self._needs.engine.stopping

    def count(self, name: str) -> None:
        self._loop.call_soon_threadsafe(self._needs.crawler.stats.inc_value, f"autoextract/render/{name}")

    async def check_address(self, url: str, *, proxied: bool) -> list[str]:
        return await run_on(self._loop, self._needs.guard.check(url, proxied=proxied))

    async def check_robots(self, request: Request) -> None:
        await run_on(self._loop, self._needs.engine.check_robots(request))

    async def relay(self, *arguments: Any) -> Response:
        assert self._needs.relay
        return await run_on(self._loop, self._needs.relay.fetch(*arguments))

    async def read(self, response: Response, rendering: Rendering, asked: ExtractionRequest) -> PageResult:
        async def read() -> PageResult:
            reader = self._needs.reader
            reader.attach(response, rendering)
            result = await reader.read(response, asked)
            reader.release(response)
            return result

        return await run_on(self._loop, read())

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        async def call() -> T:
            return function(*arguments)

        return await run_on(self._loop, call())
