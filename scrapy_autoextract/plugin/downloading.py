"""The parts of Scrapy's download path that we wrap. Each delegates to the one that the user had."""

from __future__ import annotations

import asyncio
import base64
import inspect
import logging
import time
from functools import partial
from hashlib import sha1
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy.utils.defer import ensure_awaitable

from ..crawling.urls import site_of
from ..extraction.document.urls import is_route
from ..options.secrets import expanded
from ..rendering.job import RENDERING_HEADER, Interrupted, job_of
from ..rendering.relay import Relay, is_service
from .component import Component
from .logins import JAR_PREFIX
from .meta import meta_of
from .politeness import LONGEST_PAUSE
from .private_network import Refused
from .reader import FETCHED_HEADER
from .requests import is_home
from .stopping import StopDeadline

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy import Request
    from scrapy.http import Response

    from ..crawling.sources import Sources
    from ..rendering.browser import Browser
    from ..rendering.job import BrowserNeeds
    from .internals import Engine
    from .politeness import Backoff, RobotsRules
    from .private_network import AddressGuard

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25


class DownloadHandler(Component):
    """Every request passes here last, redirects and robots.txt too, so this is where addresses are checked."""

    lazy = False

    def __init__(
        self,
        delegates: Mapping[str, Any],
        engine: Engine,
        guard: AddressGuard,
        backoff: Backoff,
        robots: RobotsRules,
        sources: Sources,
        browser_needs: BrowserNeeds,
    ) -> None:
        self._delegates, self._engine, self._guard = dict(delegates), engine, guard
        self._backoff, self._sources, self._browser_needs = backoff, sources, browser_needs
        self._robots, self._stop_deadline = robots, StopDeadline(engine)
        self._browser: Browser | None = None
        self._watcher: asyncio.Task[None] | None = None
        self._waiting = 0

    async def download_request(self, request: Request) -> Response:
        self._robots.check(request)
        async with self._stop_deadline.limiting(request):
            return await self._send(request)

    async def _send(self, request: Request) -> Response:
        await self._guard.check(request.url, proxied=bool(request.meta.get("proxy")))
        await self._wait_for(site_of(request.url))
        # Secrets are on the request only while it is sent, so that no queue or cache stores them.
        secrets = self._own_headers(request)
        replaced = {name: request.headers.getlist(name) for name in secrets if name in request.headers}
        request.headers.update(secrets)
        try:
            response = await self._download(request)
        finally:
            for name in secrets:
                request.headers.pop(name, None)
            request.headers.update(replaced)
        response.headers[FETCHED_HEADER] = str(int(time.time()))
        return response

    def _own_headers(self, request: Request) -> dict[str, bytes]:
        meta = meta_of(request)
        source = self._sources[meta.source] if meta else self._sources.by_site.get(site_of(request.url))
        if not (source and (source.password or source.options.header) and is_home(request.url, source.url)):
            return {}
        headers = {name.title(): expanded(value).encode() for name, value in source.options.header}
        if request.headers.get(
            "Cookie"
        ):  # the jar began with the user's cookies, and has the site's newer ones
            headers.pop("Cookie", None)
        if source.password and "Authorization" not in request.headers:
            headers.setdefault("Authorization", b"Basic " + base64.b64encode(source.password))
        return headers

    async def _download(self, request: Request) -> Response:
        if job := job_of(request):
            if self._browser is None:
                from ..rendering.browser import Browser  # Playwright takes half a second to import

                needs, check = self._browser_needs, partial(self._guard.check, proxied=True)
                relay = Relay(needs.crawler, check, self._delegate)
                self._browser = Browser(
                    needs, relay, has_service=any(map(is_service, self._delegates.values()))
                )
            return await self._browser.render(request, job)
        response = await self._delegate(request)
        response.headers.pop(RENDERING_HEADER, None)
        host = site_of(request.url)
        if pause := self._backoff.note(host, response.status, response.headers.get("Retry-After")):
            self._browser_needs.crawler.stats.inc_value("autoextract/backoffs")
            logger.info("%s answered %d; leaving it alone for %.0f s", host, response.status, pause)
        return response

    async def _delegate(self, request: Request) -> Response:
        download = self._delegates[urlsplit(request.url).scheme].download_request
        extra = [] if inspect.iscoroutinefunction(download) else [self._engine.spider]
        response: Response = await ensure_awaitable(download(request, *extra))
        return response

    async def _wait_for(self, host: str) -> None:
        self._waiting += 1
        try:
            while self._backoff.until_turn(host) or self._engine.aborted:
                if self._engine.stopping:
                    raise Interrupted
                if self._backoff.is_too_long(host):
                    raise Refused(
                        "retry_after", f"the server asked for pauses of more than {LONGEST_PAUSE:.0f} s"
                    )
                if self._watcher is None or self._watcher.done():
                    self._watcher = asyncio.create_task(self._make_room_for_other_hosts())
                await asyncio.sleep(min(self._backoff.until_turn(host), _POLL_SECONDS))
        finally:
            self._waiting -= 1
        self._backoff.take_turn(host)

    async def _make_room_for_other_hosts(self) -> None:
        """Requests that wait for a paused host would otherwise fill the downloader."""
        while self._waiting:
            hosts = (site_of(request.url) for request in self._engine.downloading)
            self._engine.exempt_from_concurrency(sum(self._backoff.until_turn(host) > 0 for host in hosts))
            await asyncio.sleep(_POLL_SECONDS)
        self._engine.exempt_from_concurrency(0)

    async def close(self) -> None:
        """Scrapy calls this once for each scheme."""
        parts: set[Any] = {*self._delegates.values(), self._browser}
        self._delegates, self._browser = {}, None
        if self._watcher:
            self._watcher.cancel()
        for part in parts:
            if hasattr(part, "close"):
                await ensure_awaitable(part.close())


class Fingerprinter:
    """Tells ``#/`` routes and accounts apart, and a page's render from its plain response."""

    def __init__(self, delegate: Any) -> None:
        self._delegate = delegate

    def fingerprint(self, request: Request) -> bytes:
        plain: bytes = self._delegate.fingerprint(request)
        fragment, job = request.url.partition("#")[2], job_of(request)
        marks = (fragment if is_route(fragment) else "") + (job.mark if job else "")
        if str(jar := request.meta.get("cookiejar")).startswith(JAR_PREFIX):
            marks += str(jar)
        return sha1(plain + marks.encode()).digest() if marks else plain
