"""Owns the browser: starts it when first needed, gives each render a clean context, and restarts it if it dies."""

from __future__ import annotations

import asyncio
import copy
import logging
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast
from urllib.parse import urlsplit

from playwright.async_api import Error
from scrapy import Request, signals
from scrapy.http import Response
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from ..crawling.model import Refusal
from ..crawling.scope import host_of
from ..crawling.urls import site_of
from .contexts import CLOSING_SECONDS, Context, Contexts
from .cookies import cookies_for, set_cookie_headers
from .crawl_link import CrawlLink, run_on
from .guard_proxy import GuardProxy, upstream_for
from .internals import (
    close_playwright_browser,
    disable_playwright_retries,
    forget_playwright_browser,
    playwright_download,
    playwright_loop,
)
from .job import RENDERING_HEADER, Interrupted, NoBrowser, RenderFailed, job_of, pack
from .launching import first_line, has_own_proxy, is_own_and_headless, is_remote, playwright_settings
from .paging import BrowserWalk
from .tab import Tab
from .traffic import TRANSFER_HEADERS, Traffic

if TYPE_CHECKING:
    from collections.abc import Coroutine

    from playwright.async_api import Page, WebSocketRoute

    from .cookies import Cookie
    from .guard_proxy import Upstream
    from .job import BrowserNeeds, RenderJob
    from .relay import Relay

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ATTEMPTS = 3
_STARTING_SECONDS = 30
# Once the crawl is stopping, a list has this long to hand over the rows that it has.
_STOPPING_SECONDS = 2
_POLL_SECONDS = 0.25
_LOADED: Any = {"wait_until": "domcontentloaded", "timeout": 0}


class Browser:
    def __init__(self, needs: BrowserNeeds, relay: Relay, *, has_service: bool) -> None:
        self._crawler, self._engine, self._config = needs.crawler, needs.engine, needs.config
        self._settings = playwright_settings(needs.crawler.settings, self._config.browser)
        # A remote browser cannot reach our proxy, which would check where each redirect leads.
        is_relayed = has_service or is_remote(self._settings)
        self._crawl, self._has_service = (
            CrawlLink(replace(needs, relay=relay) if is_relayed else needs),
            has_service,
        )
        self._loop = asyncio.get_running_loop()
        """The event loop that Playwright runs on."""
        self._discarded: list[Any] = []
        tabs = self._config.render_tabs
        self._most_tabs = min(tabs, self._settings.getint("PLAYWRIGHT_MAX_CONTEXTS") or tabs)
        self._tabs, self._contexts = asyncio.Semaphore(self._most_tabs), Contexts(self._most_tabs)
        self._lock = asyncio.Lock()
        self._handler: Any = None
        self._missing: str | None = None
        self._has_started = False

    async def render(self, request: Request, job: RenderJob) -> Response:
        async with self._tabs:
            for attempt in range(_ATTEMPTS):
                handler, contexts = await self._unless_stopping(self._started())
                new = Context(self._reuse_key(request), GuardProxy(self._crawl))
                context = await run_on(self._loop, contexts.take(new, may_reuse=not attempt))
                try:
                    cookies = cookies_for(self._engine, request)
                    attempting = self._attempt(handler, request, job, cookies, context)
                    return await run_on(self._loop, self._unless_stopping(attempting))
                except Exception as error:
                    context.retire()
                    # A launch also fails when another tab closes the handler of a browser that was killed.
                    if isinstance(error, NoBrowser) and not (self._has_started or self._crawl.stopping):
                        self._missing = str(error)
                        await self._discard(handler)
                        raise
                    cause = "it hung" if isinstance(error, TimeoutError) else first_line(error)
                finally:
                    healthy = await run_on(
                        self._loop, contexts.give_back(context, is_last=self._crawl.stopping)
                    )
                if self._crawl.stopping:
                    raise Interrupted  # the signal that stops the crawl may have ended the browser too
                if job.login and job.login.is_sent:
                    break  # a second attempt could lock the account
                if healthy and (attempt or not self._settings.getbool("RETRY_ENABLED")):
                    break  # the fault is the page's own
                if not healthy:
                    await self._discard(handler, restarting=True)
        raise RenderFailed(cause)

    async def _unless_stopping(self, work: Coroutine[Any, Any, T]) -> T:
        """A driver that got the crawl's signal may never answer, and its timeouts would add up to minutes."""
        if self._crawl.stopping:
            work.close()
            raise Interrupted
        task = asyncio.ensure_future(work)
        try:
            while not (task.done() or self._crawl.stopping):
                await asyncio.wait([task], timeout=_POLL_SECONDS)
            await asyncio.wait([task], timeout=_STOPPING_SECONDS)
            if not task.done():
                raise Interrupted
            return task.result()
        finally:
            task.cancel()

    async def close(self) -> None:
        await self._discard(self._handler)
        for handler in self._discarded:
            await handler.close()

    async def _started(self) -> tuple[Any, Contexts]:
        async with self._lock:
            if self._missing:
                raise NoBrowser(self._missing)
            if self._handler is None:
                # The handler starts on the engine_started signal, which has already been sent. It gets a
                # signal manager of its own, because sending the real signal again would restart other
                # components too.
                crawler = copy.copy(self._crawler)
                crawler.settings, crawler.signals = self._settings, SignalManager(crawler)
                handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
                disable_playwright_retries(handler)
                for _, result in await crawler.signals.send_catch_log_async(signals.engine_started):
                    if result is not None:
                        self._missing = (
                            f"Playwright could not start ({first_line(getattr(result, 'value', result))})"
                        )
                        raise NoBrowser(self._missing)
                self._handler, self._loop = handler, await playwright_loop(handler)
                self._contexts = Contexts(self._most_tabs)
            return self._handler, self._contexts

    async def _discard(self, handler: Any, *, restarting: bool = False) -> None:
        async with self._lock:
            if handler is None or handler is not self._handler:
                return
            self._handler = None
            if restarting:
                self._crawl.count("restarts")
                logger.warning("The browser stopped answering; starting another")
            await run_on(self._loop, _close_browser(handler, self._contexts))
            self._discarded.append(handler)

    async def _attempt(
        self, handler: Any, request: Request, job: RenderJob, cookies: list[Cookie], context: Context
    ) -> Response:
        traffic = context.traffic = Traffic(self._crawl, request, job.document)
        context.proxy.serve(partial(self._upstream, request), traffic.refused)
        page = await self._open(handler, request, cookies, context, traffic)
        tab = Tab(self._crawl, page, traffic, job)
        reading = tab.log_in if job.login else BrowserWalk(self._crawl, tab, traffic, job).read
        view = None if traffic.left_for else await reading()
        if job.storage is not None and (job.login or job.storage):
            job.storage[:] = (await page.context.storage_state())["origins"]
        if view and view.rendering.stop == "interrupted":
            request.meta["dont_cache"], kept = True, []
        else:
            kept = await asyncio.wait_for(page.context.cookies(), self._config.render_timeout)
            if self._crawl.stopping:
                raise Interrupted  # the page's requests may have failed with the browser's network process
        if view and not traffic.left_for and site_of(view.response.url) == site_of(request.url):
            response: Response = view.response
            for name in set(job.document.headers).difference(TRANSFER_HEADERS):
                response.headers.setlist(name, job.document.headers.getlist(name))
            response.headers["Content-Type"] = "text/html; charset=utf-8"
            response.headers[RENDERING_HEADER] = pack(view.rendering)
        else:
            response = Response(request.url, status=302, headers={"Location": traffic.left_for or page.url})
        own = [dict(c) for c in kept if c["domain"].startswith(".") or c["domain"] == host_of(request.url)]
        if set_cookies := set_cookie_headers(cookies, own):
            response.headers.setlist("Set-Cookie", set_cookies)
        return response

    async def _open(
        self, handler: Any, request: Request, cookies: list[Cookie], context: Context, traffic: Traffic
    ) -> Page:
        """Return the page once it has loaded, or once a script has navigated away from it."""
        prepared = asyncio.Event()

        async def prepare(page: Page, _: Request) -> None:
            self._has_started = True
            if page is not context.page:
                await context.adopt(page)
                if is_remote(self._settings):
                    await page.route_web_socket("**", self._open_socket)
                if context.key and is_own_and_headless(self._settings):
                    await context.hide_toolbar(page)
            prepared.set()
            await _add_cookies(page, cookies)

        async def load() -> None:
            if context.page:
                await prepare(context.page, request)
                await context.page.goto(request.url, **_LOADED)
            else:
                options = self._context_options(request) | await self._proxy_option(request, context.proxy)
                await playwright_download(handler, self._playwright_request(request, options, prepare))

        loading, timeout = asyncio.ensure_future(load()), self._config.render_timeout
        try:
            # The browser's start-up time does not count towards the page's timeout.
            await _until(loading, prepared, max(timeout, _STARTING_SECONDS))
            # If a script navigates away while the page is being parsed, the page never finishes loading.
            await _until(loading, traffic.left, timeout)
        finally:
            if loading.cancel():
                context.retire()
        return cast("Page", context.page)

    async def _open_socket(self, socket: WebSocketRoute) -> None:
        try:
            await self._crawl.check_address(socket.url, proxied=True)
        except Refusal as refusal:
            self._crawl.count(f"refused/{refusal.reason}")
            await socket.close()
            return
        if self._has_service:
            await socket.close()
        else:
            socket.connect_to_server()

    def _upstream(self, request: Request, url: str) -> Upstream | None:
        return upstream_for(request, url, from_environment=self._settings.getbool("HTTPPROXY_ENABLED"))

    async def _proxy_option(self, request: Request, guard_proxy: GuardProxy) -> dict[str, Any]:
        proxy = self._upstream(request, request.url)
        own_proxy = "proxy" in self._context_options(request) or has_own_proxy(self._crawler.settings)
        if proxy and (is_remote(self._settings) or not proxy.server.startswith("http")):
            return {"proxy": proxy.for_playwright()}
        if proxy or not (own_proxy or is_remote(self._settings)):
            return {"proxy": await guard_proxy.open()}
        return {}

    def _reuse_key(self, request: Request) -> str | None:
        """Return what renders must share to use one context, or ``None`` if this one needs its own."""
        options = self._context_options(request)
        if (
            self._settings.get("PLAYWRIGHT_BROWSER_TYPE", "chromium") != "chromium"  # clearing needs CDP
            or self._settings["PLAYWRIGHT_PROCESS_REQUEST_HEADERS"]  # it is bound to a page's first request
            or request.meta.get("playwright_page_methods")
            or any(name == "storage_state" or name.startswith("record_") for name in options)
        ):
            return None
        proxy = self._upstream(request, request.url)
        # The browser remembers a login that was part of a URL, and that cannot be cleared.
        login = request.headers.get("Authorization"), request.meta.get("cookiejar")
        return repr((urlsplit(request.url)[:2], login, options, proxy))

    def _context_options(self, request: Request) -> dict[str, Any]:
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
        if (job := job_of(request)) and (job.storage or job.login):
            options["storage_state"] = {"cookies": [], "origins": job.storage or []}
        options.pop("user_data_dir", None)  # a profile serves one context at a time
        return options

    def _playwright_request(self, request: Request, options: dict[str, Any], prepare: Any) -> Request:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": uuid.uuid4().hex,
            "playwright_context_kwargs": options,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": dict(_LOADED),
            "playwright_page_methods": request.meta.get("playwright_page_methods"),
        }
        return Request(request.url, headers=request.headers, meta=meta)


async def _add_cookies(page: Page, cookies: list[Any]) -> None:
    """Playwright refuses the whole list for one cookie that browsers ignore."""
    try:
        if cookies:
            await page.context.add_cookies(cookies)
    except Error:
        for cookie in cookies:
            with suppress(Error):
                await page.context.add_cookies([cookie])


async def _until(task: asyncio.Future[Any], event: asyncio.Event, timeout: float) -> None:
    """Wait for either. Raise what *task* raises, or a timeout."""
    waiting = asyncio.ensure_future(event.wait())
    try:
        done, _ = await asyncio.wait([task, waiting], timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
    if not done:
        raise TimeoutError
    if task.done():
        task.result()


async def _close_browser(handler: Any, contexts: Contexts) -> None:
    contexts.forget()
    try:
        await asyncio.wait_for(close_playwright_browser(handler), CLOSING_SECONDS)
    except Exception:
        with suppress(Exception):  # it no longer answers; closing the driver ends the browser too
            await asyncio.wait_for(handler.browser_provider.close(), CLOSING_SECONDS)
    forget_playwright_browser(handler)
