"""Makes our requests, with the headers and ``meta`` that they inherit from the user's."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy import Request
from w3lib.url import safe_url_string

from ..crawling.urls import site_of
from ..extraction.document.limits import MAX_BYTES
from ..extraction.lists.feeds import MAX_FEED_BYTES
from ..rendering.headers import JSON_HEADERS, PER_REQUEST_HEADERS
from .meta import CrawlMeta, is_ours, meta_of, task_of

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

    from ..crawling.model import Kind, Page, RequestSpec, Task
    from ..crawling.sources import Source, Sources
    from .meta import InheritedOptions

_PER_REQUEST_META = (
    "_",
    "allow_offsite",
    "cache",
    "depth",
    "dont_redirect",
    "download_latency",
    "download_slot",
    "handle_httpstatus",
    "is_start_request",
    "playwright_include_page",
    "playwright_page",
    "redirect_",
    "retry_times",
)


class Requests:
    def __init__(self, sources: Sources, settings: BaseSettings, *, has_state: bool) -> None:
        self._sources, self._has_state = sources, has_state
        self._most_bytes, self._has_slots = (
            settings.getint("DOWNLOAD_MAXSIZE"),
            bool(settings.getdict("DOWNLOAD_SLOTS")),
        )
        self._sends_referer = settings.getbool("REFERER_ENABLED")
        self._inherited: dict[tuple[str, str | None], InheritedOptions] = {}

    def remember(self, source: Source, request: Request, root: str | None) -> None:
        """Keep the options of a request of the user's for its source, and for the list that begins at *root*."""
        meta = meta_of(request)
        options = (meta and meta.options) or inherited_options(request)
        self._inherited.setdefault((source.id, None), options)
        if root:
            self._inherited[source.id, root] = options

    def of_page(self, page: Page, spider: Any) -> Request:
        """Raises ``ValueError`` if the page's URL is not valid."""
        task = page.task
        callback = getattr(spider, f"parse_{task.kind}", spider.parse_auto)
        if task.kind == "review" or (task.kind == "detail" and self._has_state and not is_ours(callback)):
            callback = spider.autoextract_visit
        # Entries go first, which keeps the queue short.
        arguments = {"callback": callback, "errback": spider.autoextract_failed, "priority": -page.rank}
        request = self._request(task, task.spec, task.kind, page, arguments)
        request.headers.update({name: value.encode("latin-1") for name, value in page.validators.items()})
        if task.json_list and task.json_list["is_from_browser"]:
            request.headers.update(JSON_HEADERS)
        if task.kind == "review":
            request.meta["dont_cache"] = True
        return request

    def beside(self, task: Task, spec: RequestSpec, kind: Kind, **arguments: Any) -> Request:
        """Return a request for another address that the visit of *task* needs."""
        return self._request(task, spec, kind, None, arguments)

    def _request(
        self, origin: Task, spec: RequestSpec, kind: Kind, page: Page | None, arguments: Any
    ) -> Request:
        """It skips Scrapy's filters, as the store and the scope have done their work."""
        source = self._sources[origin.source]
        options = self._inherited.get((source.id, origin.root)) or self._inherited.get((source.id, None))
        options = options or {"home": source.url, "headers": {}, "meta": {}}
        headers: dict[Any, Any] = dict(options["headers"])
        if spec.content_type:
            headers[b"Content-Type"] = spec.content_type
        body = spec.body.encode("latin-1")
        request = Request(
            spec.url,
            method=spec.method,
            body=body,
            headers=headers,
            meta=options["meta"],
            dont_filter=True,
            **arguments,
        )
        limit = MAX_FEED_BYTES if kind == "feed" else MAX_BYTES
        request.meta.setdefault("download_maxsize", min(limit, self._most_bytes or limit))
        if urlsplit(request.url).port and not self._has_slots:
            request.meta["download_slot"] = site_of(spec.url)  # another port is another server
        meta = CrawlMeta(source.id, source.name, options["home"], False, request.url, origin.landing, kind)
        (replace(meta, task=origin, fingerprint=page.history.fingerprint) if page else meta).attach(request)
        return request

    def add_referer(self, request: Request) -> None:
        """For a request that no callback yields, and so Scrapy's own middleware does not see."""
        task = task_of(request)
        if task and task.parent and is_home(request.url, task.parent) and self._sends_referer:
            request.headers["Referer"] = safe_url_string(task.parent).partition("#")[0]


def inherited_options(request: Request) -> InheritedOptions:
    """Return, as plain data, what the user set on *request* before any downloader middleware did."""
    return {
        "home": request.url,
        "headers": {
            name: value for name, value in request.headers.items() if name not in PER_REQUEST_HEADERS
        },
        "meta": {
            key: value
            for key, value in request.meta.items()
            if not str(key).startswith(_PER_REQUEST_META) and key not in ("rule", "link_text")
        },
    }


def is_home(url: str, home: str) -> bool:
    """Return whether headers meant for *home* may go to *url*."""
    downgraded = (urlsplit(home).scheme, urlsplit(url).scheme) == ("https", "http")
    return site_of(url) == site_of(home) and not downgraded
