"""Fetches a page's requests with the user's download handler, so that the site sees only that handler's address."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.utils.misc import build_from_crawler

from .headers import origin_of

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Mapping

    from scrapy.crawler import Crawler
    from scrapy.http import Response

_MOST_REDIRECTS = 5
_FOR_ONE_ORIGIN = ("cookie", "authorization")
# They would have the service render each script and stylesheet too.
_NOT_INHERITED = ("_", "playwright", "zyte_api")


def is_service(handler: object) -> bool:
    """Return whether *handler* may reach sites in a way that the browser cannot copy."""
    return not type(handler).__module__.startswith(("scrapy.", "scrapy_playwright."))


class Relay:
    """It calls the handler itself. In Scrapy's downloader a request would wait behind the render that needs it.

    *check* refuses a private address.
    """

    def __init__(
        self,
        crawler: Crawler,
        check: Callable[[str], Awaitable[object]],
        download: Callable[[Request], Awaitable[Response]],
    ) -> None:
        self._crawler, self._check, self._download = crawler, check, download

    async def fetch(
        self,
        page: Request,
        url: str,
        method: str,
        headers: Mapping[str, str],
        body: bytes,
        credentials: Mapping[str, str],
    ) -> Response:
        """*credentials* are for the origin of *page*. Redirects are taken here, or the browser would go direct."""
        meta: dict[str, Any] = {k: v for k, v in page.meta.items() if not str(k).startswith(_NOT_INHERITED)}
        if isinstance(automap := page.meta.get("zyte_api_automap"), dict):
            meta["zyte_api_automap"] = {k: v for k, v in automap.items() if k in ("geolocation", "ipType")}
        first, cookies = origin_of(url), []
        for _ in range(_MOST_REDIRECTS + 1):
            await self._check(url)
            sent = {k: v for k, v in headers.items() if origin_of(url) == first or k not in _FOR_ONE_ORIGIN}
            sent |= credentials if origin_of(url) == origin_of(page.url) else {}
            request = Request(url, method=method, headers=sent, body=body, meta=meta)
            request.headers["Accept-Encoding"] = "gzip"
            if "Proxy-Authorization" in page.headers:
                request.headers["Proxy-Authorization"] = page.headers["Proxy-Authorization"]
            response = await self._download(request)
            cookies += response.headers.getlist("Set-Cookie") if origin_of(url) == first else []
            if not (300 < response.status < 400 and (location := response.headers.get("Location"))):
                response.headers.setlist("Set-Cookie", cookies)  # the browser files them under the first URL
                decoder: Any = build_from_crawler(HttpCompressionMiddleware, self._crawler)
                decoded: Response = decoder.process_response(request, response)
                return decoded
            url = urljoin(url, location.decode("latin-1"))
            if response.status not in (307, 308):
                method, body = "GET", b""
        raise OSError("too many redirects")
