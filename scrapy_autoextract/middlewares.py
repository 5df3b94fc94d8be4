"""The middlewares that follow a request from the spider to the downloader."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.exceptions import StopDownload
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from .crawling.failures import cause_of, http_cause
from .crawling.guards.private_network import Refused
from .crawling.guards.request_defaults import HARMLESS_HEADERS, inherited_options, is_home
from .crawling.guards.scope import host_of, is_under
from .crawling.reader import is_html_type
from .crawling.router import Router
from .crawling.runtime import Runtime
from .crawling.url_keys import site_of
from .crawling.visit import notes, set_notes, visit_of
from .extraction.document.page import MAX_BYTES

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Headers, Response

    from .crawling.failures import Cause


class SpiderMiddleware(BaseSpiderMiddleware):
    """Tells each request which start URL it came from, and pairs each item with its response."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._runtime = Runtime.of(crawler)
        self._spider = cast("Any", crawler.spider)
        self._automatic = hasattr(self._spider, "parse_auto")
        if self._automatic:
            self._spider._autoextract = Router(crawler)
        for signal in signals.item_scraped, signals.item_dropped, signals.item_error:
            crawler.signals.connect(self._forget, signal)

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if notes(request).get("made_for") == request.url:
            return request
        self._runtime.render_mode(request)
        start = notes(response.request).get("start", response.url) if response and response.request else None
        set_notes(request, start=start or request.url, home=request.url)
        if response is None:
            self._runtime.starts.setdefault(request.url, inherited_options(request))
            self._runtime.guard.started_at(request.url)
            self._runtime.report.count(site_of(request.url), "start_urls")
        if self._automatic and self._runtime.role(request):
            notes(request)["own"] = inherited_options(request)
            if isinstance(request.cookies, dict):
                # With no path, a cookie would reach only the list's own folder, and not its articles.
                pairs = request.cookies.items()
                request.cookies = [{"name": name, "value": value, "path": "/"} for name, value in pairs]
            request.errback = request.errback or self._spider.autoextract_failed
        elif self._automatic and response is None:
            request.errback = request.errback or self._spider.autoextract_failed
        return request

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        ours = (
            self._automatic and response and self._spider._autoextract.frontier.expects_item(response.request)
        )
        if response and not ours:
            self._runtime.sources[id(item)] = response
        return item

    def _forget(self, item: Any) -> None:
        self._runtime.sources.pop(id(item), None)


class ScopeMiddleware:
    """Holds redirects to the scope, stops files early, and reports failures that our errback will not see."""

    def __init__(self, crawler: Crawler) -> None:
        self._runtime = Runtime.of(crawler)
        self._spider: Any = crawler.spider
        crawler.signals.connect(self._headers_received, signals.headers_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> ScopeMiddleware:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        own = notes(request)
        if own and urlsplit(request.url).scheme not in ("http", "https") and request.url != own["start"]:
            raise Refused("scheme", "only http and https links are followed")
        if "landing" in own and not self._runtime.scope.includes(request.url, own["landing"]):
            raise Refused("offsite", "it leads off the site")
        if "render" not in own and (visit := visit_of(request)):
            self._spider._autoextract.frontier.hold(visit)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status >= 400:
            self._report(request, http_cause(response.status))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._report(request, cause_of(exception))

    def _report(self, request: Request, cause: Cause) -> None:
        own = notes(request)
        errback = getattr(self._spider, "autoextract_failed", None)
        if "own" in own and "render" not in own and request.errback != errback:
            self._runtime.report.failed(self._runtime.site(request), request.url, cause.reason, cause.message)

    def _headers_received(self, headers: Headers, body_length: Any, request: Request) -> None:
        own = notes(request)
        if "Location" in headers or not ("own" in own or own.get("role") in ("detail", "list", "auto")):
            return
        content_type = headers.get("Content-Type") or b""
        if is_html_type(content_type):
            if isinstance(body_length, int) and body_length > MAX_BYTES:
                raise StopDownload(fail=False)
        elif self._runtime.role(request) == "detail" or not (b"xml" in content_type or ".xml" in request.url):
            raise StopDownload(fail=False)


class CredentialsMiddleware:
    """Keeps the user's headers from following a link or a redirect to another host."""

    def __init__(self, crawler: Crawler) -> None:
        self._runtime = Runtime.of(crawler)
        auth_domain = crawler.settings.get("HTTPAUTH_DOMAIN") or getattr(
            crawler.spider, "http_auth_domain", None
        )
        self._auth_domains = [auth_domain] if isinstance(auth_domain, str) else []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> CredentialsMiddleware:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        home = notes(request).get("home")
        if home is None and request.meta.get("dont_obey_robotstxt"):
            # Scrapy's own request for a robots.txt gets the default headers too.
            home = next((start for start in self._runtime.starts if is_home(request.url, start)), "")
        if home is not None and not is_home(request.url, home):
            kept = {*HARMLESS_HEADERS, b"Content-Type"}
            if is_under(host_of(request.url), self._auth_domains) and host_of(request.url) != host_of(home):
                kept.add(b"Authorization")
            for name in set(request.headers) - kept:
                del request.headers[name]
