"""Answers, watches and limits the requests of one page in the browser."""

from __future__ import annotations

import asyncio
import logging
import re
import time
from collections import Counter, deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote_plus, urljoin

from playwright.async_api import Error
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from w3lib.url import canonicalize_url

from ..crawling.model import Refusal, RequestSpec
from ..extraction.lists.json_api.values import parse_json
from .headers import HARMLESS_HEADERS, PER_REQUEST_HEADERS, origin_of

if TYPE_CHECKING:
    from playwright.async_api import Request as BrowserRequest
    from playwright.async_api import Response as BrowserResponse
    from playwright.async_api import Route
    from scrapy.http import Response

    from .crawl_link import CrawlLink
    from .job import Login

logger = logging.getLogger(__name__)

TRANSFER_HEADERS = (b"Content-Encoding", b"Content-Length", b"Transfer-Encoding", b"Set-Cookie", b"Refresh")
_CONTENT_BEARING = ("document", "script", "xhr", "fetch")
_POLICY_HEADER = "Content-Security-Policy"
_POLICIES = {"image": "img-src data: blob:", "font": "font-src data: blob:", "media": "media-src data: blob:"}
_DIGITS = re.compile(r"\d+")
_MOST_REDIRECTS = 5
_MOST_RESPONSES = 20
_LARGEST_JSON = 4 * 1024 * 1024
_BODY_SECONDS = 1


class Traffic:
    def __init__(self, crawl: CrawlLink, request: Request, document: Response) -> None:
        self._crawl, self._request = crawl, request
        self._document: Response | None = document
        self._credentials = {
            name.decode(): b", ".join(values).decode("latin-1")
            for name, values in request.headers.items()
            if name not in HARMLESS_HEADERS | PER_REQUEST_HEADERS | {b"Cookie", b"Cache-Control"}
        }
        self._pending: set[BrowserRequest] = set()
        self._asked: Counter[str] = Counter()
        self.paging = False
        """Whether a click may load another page of the same origin."""
        self.left_for: str | None = None
        """Where a script tried to send the page."""
        self.is_opening = False
        """Whether a row has been clicked, which must change nothing on the site."""
        self.popup: str | None = None
        self.login: Login | None = None
        """Set once the page has been given a password."""
        self._responses: deque[BrowserResponse] = deque(maxlen=_MOST_RESPONSES)
        self._data_paths: set[str] = set()
        self.has_server_error = False
        """Whether the site has failed a script's request for data since `forget_responses`."""
        self.left = asyncio.Event()
        self.idle_since = 0.0
        """When the last request that may bring content ended."""

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def forget(self) -> None:
        """Start afresh before a click or a scroll."""
        self._pending.clear()
        self._asked.clear()

    def forget_responses(self) -> None:
        self._responses.clear()
        self.has_server_error = False

    @property
    def was_answered(self) -> bool:
        return bool(self._responses)

    async def json(self) -> list[tuple[RequestSpec, Any]]:
        """Return the JSON that the page's scripts have fetched since `forget_responses`, with its requests."""
        found = []
        for response in list(self._responses):
            request = response.request
            if request in self._pending or request.method not in ("GET", "POST"):
                continue
            with suppress(Error, TimeoutError):  # the browser has dropped the body, or it never ends
                body = await asyncio.wait_for(response.body(), _BODY_SECONDS)
                if len(body) <= _LARGEST_JSON and (data := parse_json(body)) is not None:
                    sent = (request.post_data_buffer or b"").decode("latin-1")
                    found.append(
                        (
                            RequestSpec(
                                request.url, request.method, sent, request.headers.get("content-type")
                            ),
                            data,
                        )
                    )
        return found

    def answered(self, response: BrowserResponse) -> None:
        request = response.request
        if request.resource_type not in ("xhr", "fetch"):
            return
        path = _DIGITS.sub("", request.url.partition("?")[0])
        if response.ok:
            self._responses.append(response)
            self._data_paths.add(path)
        elif response.status >= 500 or response.status == 429:
            # Counters and adverts fail too, but they are seldom fetched from the page's own origin.
            is_own = request.method == "GET" and origin_of(request.url) == origin_of(self._request.url)
            self.has_server_error |= is_own or path in self._data_paths

    def page_changed(self) -> None:
        self._asked.clear()

    def began(self, request: BrowserRequest) -> None:
        # Asking the same thing again and again while nothing changes is polling.
        pattern = _DIGITS.sub("", request.url)
        self._asked[pattern] += 1
        if request.resource_type in _CONTENT_BEARING and self._asked[pattern] <= 2:
            self._pending.add(request)

    def ended(self, request: BrowserRequest) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self.idle_since = time.monotonic()

    async def answer(self, route: Route, request: BrowserRequest) -> None:
        own = origin_of(request.url) == origin_of(self._request.url)
        may_change = (
            ("POST", "PUT", "PATCH", "DELETE")
            if request.is_navigation_request()
            else ("PUT", "PATCH", "DELETE")
        )
        if self.login and not self.login.may_see(request.url) and _carries(request, self.login.password):
            self.refused(request.url, "password")
            await route.abort()
            return
        if self.is_opening and request.method in may_change:
            await route.fulfill(status=204)
            return
        if request.is_navigation_request() and request.frame.parent_frame is None:
            if self._document is not None:
                document, self._document = self._document, None
                headers = {
                    k.decode(): (v[-1]).decode("latin-1")
                    for k, v in document.headers.items()
                    if v and k not in TRANSFER_HEADERS
                }
                # The page then refuses these by itself, which is much cheaper than asking us about each.
                skipped = (_POLICIES[kind] for kind in self._crawl.config.render_skip if kind in _POLICIES)
                if policies := ", ".join(filter(None, [headers.get(_POLICY_HEADER), "; ".join(skipped)])):
                    headers[_POLICY_HEADER] = policies
                await route.fulfill(headers={"Content-Type": "text/html", **headers}, body=document.body)
                return
            reload = canonicalize_url(request.url) == canonicalize_url(self._request.url)
            if not (reload or (own and self.paging)):
                self.left_for = request.url
                await route.fulfill(status=204)  # the browser stays on the page
                self.left.set()
                return
        if _kind(request) in self._crawl.config.render_skip or not await self._is_allowed(request, own):
            await route.abort()
        elif self._crawl.is_relayed:
            await self._relay(route, request)
        elif own and self._credentials and request.resource_type != "eventsource":
            await self._fetch_with_credentials(route, request)
        elif request.is_navigation_request() and request.method != "GET":
            await route.continue_()  # scrapy-playwright would give it the method of our own request
        else:
            await route.fallback()

    async def _is_allowed(self, request: BrowserRequest, own: bool) -> bool:
        is_obeyed = own and not self._request.meta.get("dont_obey_robotstxt")
        try:
            await self._crawl.check_address(request.url, proxied=True)
            if is_obeyed and request.resource_type in ("document", "xhr", "fetch"):
                await self._crawl.check_robots(Request(request.url, headers=self._request.headers))
        except IgnoreRequest as error:
            self.refused(request.url, error.reason if isinstance(error, Refusal) else "robots")
            return False
        return True

    def refused(self, url: str, reason: str = "private_address") -> None:
        self._crawl.count(f"refused/{reason}")
        logger.info("%s was not allowed to load %s (%s)", self._request.url, url, reason)

    async def _relay(self, route: Route, request: BrowserRequest) -> None:
        sent = request.url, request.method, await request.all_headers(), request.post_data_buffer or b""
        try:
            response = await self._crawl.relay(self._request, *sent, self._credentials)
        except Exception as error:  # the user's handler may raise anything
            if isinstance(error, Refusal):
                self.refused(request.url, error.reason)
            logger.debug("%s could not load %s (%r)", self._request.url, request.url, error)
            await route.abort()
            return
        headers = {
            name.decode(): (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1")
            for name, values in response.headers.items()
            if values and (name == b"Set-Cookie" or name not in TRANSFER_HEADERS)
        }
        await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _fetch_with_credentials(self, route: Route, request: BrowserRequest) -> None:
        """Headers given to the browser would follow a redirect to any host, so redirects are taken here."""
        url, headers = (
            request.url,
            {**request.headers, **{k.lower(): v for k, v in self._credentials.items()}},
        )
        for _ in range(_MOST_REDIRECTS):
            response = await route.fetch(url=url, headers=headers, max_redirects=0)
            url = urljoin(url, response.headers.get("location", ""))
            followed = (
                300 < response.status < 400 and request.method == "GET" and "location" in response.headers
            )
            if not followed or origin_of(url) != origin_of(request.url):
                break
        await route.fulfill(response=response)


def _carries(request: BrowserRequest, password: str) -> bool:
    """A script may encode the password in any way, so every request with a body counts."""
    return bool(request.post_data_buffer) or password in unquote_plus(request.url)


def _kind(request: BrowserRequest) -> str:
    """Chromium files a page's icon under "other"."""
    is_icon = request.resource_type == "other" and request.headers.get("accept", "").startswith("image/")
    return "image" if is_icon else request.resource_type
