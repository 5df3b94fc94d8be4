"""Makes the Scrapy request for a page of the crawl."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..extraction.document.limits import MAX_BYTES
from ..extraction.listing.feeds import MAX_FEED_BYTES
from ..plugin.meta import page_of
from ..plugin.requests import is_home
from .urls import site_of

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.settings import BaseSettings

    from ..options.settings import RunOptions
    from ..plugin.requests import RequestDefaults
    from .crawl_page import CrawlPage


class PageRequests:
    def __init__(self, config: RunOptions, settings: BaseSettings, defaults: RequestDefaults) -> None:
        self._config, self._settings, self._defaults = config, settings, defaults

    def make(self, page: CrawlPage, spider: Any) -> Request:
        """Raises ``ValueError`` if the page's URL is not valid."""
        request = self._defaults.child_request(
            page,
            page.spec,
            page.kind,
            callback=getattr(spider, "parse_auto" if page.kind == "feed" else f"parse_{page.kind}"),
            errback=spider.autoextract_failed,
            # Entries go first, which keeps the queue short. A shared queue is kept full for the other workers.
            priority=page.rank if self._config.uses_redis else -page.rank,
        )
        validators = {"If-None-Match": page.history.etag, "If-Modified-Since": page.history.last_modified}
        request.headers.update(
            {name: value for name, value in validators.items() if value and page.is_stored}
        )
        limit = MAX_FEED_BYTES if page.kind == "feed" else MAX_BYTES
        request.meta.setdefault(
            "download_maxsize", min(limit, self._settings.getint("DOWNLOAD_MAXSIZE") or limit)
        )
        if urlsplit(request.url).port and not self._settings.getdict("DOWNLOAD_SLOTS"):
            request.meta["download_slot"] = site_of(page.url)  # another port is another server
        return request

    def add_referer(self, request: Request) -> None:
        """For a request that no callback yields, and so Scrapy's own middleware does not see."""
        page = page_of(request)
        parent = page and page.parent
        if parent and is_home(request.url, parent) and self._settings.getbool("REFERER_ENABLED"):
            request.headers["Referer"] = request.replace(url=parent).url.partition("#")[0]
