"""The middlewares that follow a request from the spider to the downloader."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.utils.response import get_meta_refresh

from ..crawling.model import Failure
from ..crawling.scope import host_of, is_under
from ..crawling.sources import without_secrets
from ..crawling.urls import site_of, url_key
from ..options.secrets import without_login
from ..rendering.headers import HARMLESS_HEADERS
from ..rendering.job import job_of
from .component import Component
from .meta import CrawlMeta, meta_of, restore, role_of, source_of
from .private_network import Refused
from .requests import inherited_options, is_home
from .web import failure_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Iterable

    from scrapy.crawler import Crawler

    from ..crawling.report import Report
    from ..crawling.sources import Source, Sources
    from .delivery import Delivery
    from .filling import ItemFiller
    from .internals import Engine
    from .politeness import RobotsRules
    from .private_network import AddressGuard
    from .requests import Requests

_REFRESH = re.compile(
    r"""\s*(\d+(?:\.\d*)?)\s*[;,]\s*(?:url\s*=\s*)?["']?([^"'\s]+)["']?\s*""", re.IGNORECASE
)
# Scrapy looks for a meta refresh in the first 4,096 characters alone.
_REFRESH_BYTES = 4 * 4096


class SpiderMiddleware(Component, BaseSpiderMiddleware):
    """Tells each request which start URL it came from, and pairs each item with its response.

    *delivery* is ``None`` for a spider without the mixin.
    """

    def __init__(
        self,
        crawler: Crawler,
        sources: Sources,
        requests: Requests,
        guard: AddressGuard,
        report: Report,
        filler: ItemFiller,
        delivery: Delivery | None,
    ) -> None:
        super().__init__(crawler)
        self._sources, self._requests, self._guard = sources, requests, guard
        self._report, self._filler, self._delivery = report, filler, delivery

    def process_spider_output(self, response: Response, result: Iterable[Any]) -> Iterable[Any]:  # type: ignore[override]
        yield from super().process_spider_output(response, result)
        self._ended(response)

    async def process_spider_output_async(  # type: ignore[override]
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in super().process_spider_output_async(response, result):
            yield output
        self._ended(response)

    def _ended(self, response: Response) -> None:
        if self._delivery and response.request:
            self._delivery.callback_ended(response.request)

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if (copied := meta_of(request)) and copied.made_for == request.url:
            return request
        own, parent = request.meta.get("autoextract"), response.request if response else None
        if parent is None:
            source = self._sources.started(request.url, own)
        else:
            source = self._sources.derived(source_of(parent, self._sources), own)
            if self._delivery:
                self._delivery.yielded(parent, request)
        if isinstance(own, dict):  # requests are written to disk and logs
            request.meta["autoextract"] = without_secrets(own)
        request = request if parent else self._started(request, source)
        meta = CrawlMeta(source.id, source.name, request.url, is_start=parent is None)
        meta.attach(request)
        spider: Any = self.crawler.spider
        if self._delivery and role_of(request, spider):
            replace(meta, options=inherited_options(request)).attach(request)
            if isinstance(request.cookies, dict):
                # With no path, a cookie would reach only the list's own folder, and not its articles.
                pairs = request.cookies.items()
                request.cookies = [{"name": name, "value": value, "path": "/"} for name, value in pairs]
            request.errback = request.errback or spider.autoextract_failed
        elif self._delivery and response is None:
            request.errback = request.errback or spider.autoextract_failed
        return request

    def typed_in_shell(self, request: Request) -> None:
        """``scrapy shell`` schedules its requests itself. Each counts as a start URL."""
        if meta_of(request) is None:
            self.get_processed_request(request, None)

    def _started(self, request: Request, source: Source) -> Request:
        # A password stays in memory, as requests are written to disk and logs.
        if (url := without_login(request.url)) != request.url:
            request = request.replace(url=url)
        self._requests.remember(source, request, None)
        self._guard.started_at(request.url)
        self._report.count(source.name, "start_urls")
        return request

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if response and response.request:
            if not (self._delivery and self._delivery.is_ours(response.request)):
                self._filler.pair(item, response)
            if self._delivery:
                self._delivery.yielded(response.request, item)
        return item


class ScopeMiddleware(Component):
    """Checks that redirects stay in scope, and reports failures that our errback will not see."""

    def __init__(self, engine: Engine, sources: Sources, report: Report, robots: RobotsRules) -> None:
        self._engine, self._sources, self._report, self._robots = engine, sources, report, robots

    def process_request(self, request: Request) -> Response | None:
        if (meta := restore(request, self._sources)) is None:
            return None
        if meta.kind == "review":
            return Response(request.url)
        if urlsplit(request.url).scheme not in ("http", "https") and not (
            meta.is_start and request.url == meta.home
        ):
            raise Refused("scheme", "only http and https links are followed")
        if meta.landing and not self._sources[meta.source].scope.includes(request.url, meta.landing):
            raise Refused("offsite", "it leads off the site")
        if meta.made_for not in (None, request.url):
            # The page that a redirect leads to may answer 304 to the validators of another.
            for name in "If-None-Match", "If-Modified-Since":
                request.headers.pop(name, None)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        self._robots.note(request, response)
        if response.status >= 400:
            self._note_failure(request, Failure.of_status(response.status))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._robots.note_failure(request, failure := failure_of(exception))
        self._note_failure(request, failure)

    def _note_failure(self, request: Request, cause: Failure) -> None:
        meta, errback = meta_of(request), getattr(self._engine.spider, "autoextract_failed", None)
        if meta and meta.options and not job_of(request) and request.errback != errback:
            self._report.failed(meta.start, request.url, cause.reason, cause.message)


class RefreshMiddleware(Component):
    """Follows a ``Refresh`` header, and keeps Scrapy from following a page's refresh to itself."""

    def __init__(self, engine: Engine, longest_delay: float) -> None:
        self._engine, self._longest_delay = engine, longest_delay

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if not meta_of(request) or job_of(request) or not isinstance(response, HtmlResponse):
            return response
        header = _REFRESH.fullmatch((response.headers.get("Refresh") or b"").decode("latin-1"))
        if (
            header
            and float(header[1]) < self._longest_delay
            and url_key(response.urljoin(header[2])) != url_key(response.url)
        ):
            redirect = Response(response.url, status=302, headers={"Location": header[2]})
            return self._engine.redirect(request, redirect) or response
        may_refresh = b"refresh" in response.body[:_REFRESH_BYTES].lower()
        target = get_meta_refresh(response, ())[1] if may_refresh else None
        if target and url_key(target) == url_key(response.url):
            request.meta["dont_redirect"] = True
        return response


class CredentialsMiddleware(Component):
    """Keeps the user's headers from following a link or a redirect to another host."""

    def __init__(self, sources: Sources, auth_domain: object) -> None:
        self._sources = sources
        self._auth_domains = [auth_domain] if isinstance(auth_domain, str) else []

    def process_request(self, request: Request) -> None:
        meta = meta_of(request)
        home = meta.home if meta else None
        if home is None and request.meta.get("dont_obey_robotstxt"):
            # Scrapy's own request for a robots.txt gets the default headers too.
            source = self._sources.by_site.get(site_of(request.url))
            home = source.url if source else ""
        if meta and (referer := (request.headers.get("Referer") or b"").decode("latin-1")):
            # A list's address may hold a key, so other hosts learn only its origin, as from a browser.
            with suppress(ValueError):
                request.headers["Referer"] = (
                    referer if is_home(request.url, referer) else urljoin(referer, "/")
                )
        if home is not None and not is_home(request.url, home):
            kept = {*HARMLESS_HEADERS, b"Content-Type"}
            if is_under(host_of(request.url), self._auth_domains) and host_of(request.url) != host_of(home):
                kept.add(b"Authorization")
            for name in set(request.headers) - kept:
                del request.headers[name]
