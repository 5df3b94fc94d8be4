"""Owns the browser: starts it late, gives each render a context of its own, and replaces it when it dies."""

from __future__ import annotations

import asyncio
import copy
import logging
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from ..crawling.guards.scope import host_of
from ..crawling.url_keys import site_of
from ..scrapy_internals import (
    close_playwright_browser,
    forget_playwright_browser,
    playwright_download,
    playwright_loop,
)
from .cookies import cookies_for, set_cookie_headers
from .crawl_link import CrawlLink, run_on
from .guard_proxy import GuardProxy, upstream_for
from .job import RENDERING_HEADER, NoBrowser, RenderFailed, pack
from .launching import first_line, has_own_proxy, is_remote, playwright_settings
from .paging import BrowserWalk
from .tab import Tab
from .traffic import TRANSFER_HEADERS, Traffic

if TYPE_CHECKING:
    from collections.abc import Awaitable

    from playwright.async_api import Page

    from .cookies import Cookie
    from .job import BrowserNeeds, RenderJob

logger = logging.getLogger(__name__)

_PAGE_SCRIPT = (Path(__file__).parent / "page.js").read_text(encoding="utf-8")
_ATTEMPTS = 3
_STARTING_SECONDS = 30
_CLOSING_SECONDS = 10


class Browser:
    def __init__(self, needs: BrowserNeeds) -> None:
        self._crawler, self._engine, self._config = needs.crawler, needs.engine, needs.config
        self._crawl = CrawlLink(needs)
        self._settings = playwright_settings(needs.crawler.settings, self._config.browser)
        self._loop = asyncio.get_running_loop()
        """The event loop that Playwright runs on."""
        self._discarded: list[Any] = []
        self._tabs = asyncio.Semaphore(self._config.render_tabs)
        self._lock = asyncio.Lock()
        self._handler: Any = None
        self._missing: str | None = None
        self._has_started = False

    async def render(self, request: Request, job: RenderJob) -> Response:
        async with self._tabs:
            for attempt in range(_ATTEMPTS):
                handler = await self._started()
                pages: list[Page] = []
                try:
                    cookies = cookies_for(self._engine, request)
                    return await run_on(self._loop, self._attempt(handler, request, job, cookies, pages))
                except Exception as error:
                    # A launch also fails when another tab closes the handler of a browser that was killed.
                    if isinstance(error, NoBrowser) and not self._has_started:
                        self._missing = str(error)
                        await self._discard(handler)
                        raise
                    cause = "it hung" if isinstance(error, asyncio.TimeoutError) else first_line(error)
                finally:
                    healthy = await run_on(self._loop, _close_contexts(pages))
                if self._crawl.stopping or (
                    healthy and (attempt or not self._settings.getbool("RETRY_ENABLED"))
                ):
                    break  # the fault is the page's own
                if not healthy:
                    await self._discard(handler, restarting=True)
        raise RenderFailed(cause)

    async def close(self) -> None:
        await self._discard(self._handler)
        for handler in self._discarded:
            await handler.close()

    async def _started(self) -> Any:
        async with self._lock:
            if self._missing:
                raise NoBrowser(self._missing)
            if self._handler is None:
                # The handler starts on engine_started, which is long past. It gets a signal manager of its own,
                # as sending the real signal again would restart other components too.
                crawler = copy.copy(self._crawler)
                crawler.settings, crawler.signals = self._settings, SignalManager(crawler)
                handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
                for _, result in await crawler.signals.send_catch_log_async(signals.engine_started):
                    if result is not None:
                        self._missing = (
                            f"Playwright could not start ({first_line(getattr(result, 'value', result))})"
                        )
                        raise NoBrowser(self._missing)
                self._handler, self._loop = handler, await playwright_loop(handler)
            return self._handler

    async def _discard(self, handler: Any, *, restarting: bool = False) -> None:
        async with self._lock:
            if handler is None or handler is not self._handler:
                return
            self._handler = None
            if restarting:
                self._crawl.count("restarts")
                logger.warning("The browser stopped answering; starting another")
            await run_on(self._loop, _close_browser(handler))
            self._discarded.append(handler)

    async def _attempt(
        self, handler: Any, request: Request, job: RenderJob, cookies: list[Cookie], pages: list[Page]
    ) -> Response:
        upstream = partial(
            upstream_for, request, from_environment=self._crawler.settings.getbool("HTTPPROXY_ENABLED")
        )
        traffic = Traffic(self._crawl, request, job.document)
        guard_proxy = GuardProxy(self._crawl, upstream, traffic.refused)

        async def prepare(page: Page, _: Request) -> None:
            self._has_started = True
            pages.append(page)
            await traffic.install(page)
            await page.add_init_script(_PAGE_SCRIPT)
            await page.context.add_cookies(cookies)  # type: ignore[arg-type]

        try:
            options = self._context_options(request)
            proxy = upstream(request.url)
            own_proxy = "proxy" in options or has_own_proxy(self._crawler.settings)
            if proxy and (is_remote(self._settings) or not proxy.server.startswith("http")):
                options["proxy"] = proxy.for_playwright()
            elif proxy or not (own_proxy or is_remote(self._settings)):
                options["proxy"] = await guard_proxy.open()
            opening = playwright_download(handler, self._playwright_request(request, options, prepare))
            await self._loaded_or_left(opening, traffic)
            walk = BrowserWalk(self._crawl, Tab(self._crawl, pages[-1], traffic, job), traffic, job)
            view = None if traffic.left_for else await walk.read()
            kept = await asyncio.wait_for(pages[-1].context.cookies(), self._config.render_timeout)
        finally:
            guard_proxy.close()
        if view and not traffic.left_for and site_of(view.response.url) == site_of(request.url):
            response: Response = view.response
            for name in set(job.document.headers).difference(TRANSFER_HEADERS):
                response.headers.setlist(name, job.document.headers.getlist(name))
            response.headers["Content-Type"] = "text/html; charset=utf-8"
            response.headers[RENDERING_HEADER] = pack(view.rendering)
        else:
            response = Response(
                request.url, status=302, headers={"Location": traffic.left_for or pages[-1].url}
            )
        own = [dict(c) for c in kept if c["domain"].startswith(".") or c["domain"] == host_of(request.url)]
        if set_cookies := set_cookie_headers(cookies, own):
            response.headers.setlist("Set-Cookie", set_cookies)
        return response

    async def _loaded_or_left(self, opening: Awaitable[None], traffic: Traffic) -> None:
        loading, timeout = asyncio.ensure_future(opening), self._config.render_timeout
        try:
            # The time that a browser takes to start is not the page's.
            await _until(loading, traffic.installed, max(timeout, _STARTING_SECONDS))
            # A page that a script leaves while it is parsed never finishes loading.
            await _until(loading, traffic.left, timeout)
        finally:
            loading.cancel()

    def _context_options(self, request: Request) -> dict[str, Any]:
        """A context for each render keeps cookie jars and proxies apart, and frees all that the page held."""
        headers = request.headers.to_unicode_dict()
        contexts = self._crawler.settings.getdict("PLAYWRIGHT_CONTEXTS")
        options = {
            "accept_downloads": False,
            "service_workers": "block",
            "user_agent": headers.get("User-Agent"),
            "extra_http_headers": {name: headers[name] for name in ["Accept-Language"] if name in headers},
            "ignore_https_errors": not self._settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            **contexts.get(request.meta.get("playwright_context", "default"), {}),
            **request.meta.get("playwright_context_kwargs", {}),
        }
        options.pop("user_data_dir", None)  # a profile serves one context at a time
        return options

    def _playwright_request(self, request: Request, options: dict[str, Any], prepare: Any) -> Request:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": uuid.uuid4().hex,
            "playwright_context_kwargs": options,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded", "timeout": 0},
            "playwright_page_methods": request.meta.get("playwright_page_methods"),
        }
        return Request(request.url, headers=request.headers, meta=meta)


async def _until(task: asyncio.Future[Any], event: asyncio.Event, timeout: float) -> None:
    """Wait for either. Raise what *task* raises, or a timeout."""
    waiting = asyncio.ensure_future(event.wait())
    try:
        done, _ = await asyncio.wait([task, waiting], timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
    if not done:
        raise asyncio.TimeoutError
    if task.done():
        task.result()


async def _close_browser(handler: Any) -> None:
    try:
        await asyncio.wait_for(close_playwright_browser(handler), _CLOSING_SECONDS)
    except Exception:
        with suppress(Exception):  # it no longer answers; closing the driver ends the browser too
            await asyncio.wait_for(handler.browser_provider.close(), _CLOSING_SECONDS)
    forget_playwright_browser(handler)


async def _close_contexts(pages: list[Page]) -> bool:
    """Return whether the browser is still well."""
    try:
        for page in pages:
            await asyncio.wait_for(page.context.close(), _CLOSING_SECONDS)
        browser = pages[-1].context.browser if pages else None
        if browser is None:
            return False
    except Exception:
        return False
    return browser.is_connected()
