"""Everything that we use of scrapy-playwright beyond its documented interface."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapy import Request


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
