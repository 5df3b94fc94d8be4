"""Our data about a request. It is kept in ``meta`` as plain data, so that it survives a job folder or Redis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict
from weakref import WeakKeyDictionary

from ..crawling.model import Task
from ..state.migrations import upgraded_meta
from ..state.store import FORMAT_VERSION

if TYPE_CHECKING:
    from scrapy import Request

    from ..crawling.model import Kind
    from ..crawling.sources import Source, Sources
    from ..extraction.page_result import Role

META_KEY = "_autoextract"

_ROLES: dict[str, Role] = {"parse_list": "list", "parse_detail": "detail", "parse_auto": "auto"}


class InheritedOptions(TypedDict):
    """What the user set on a request, for the requests that follow from it."""

    home: str
    headers: dict[bytes, list[bytes]]
    meta: dict[str, Any]


@dataclass(frozen=True)
class CrawlMeta:
    source: str
    """The id of the source that led here."""
    start: str
    """Its name in the report."""
    home: str
    """The URL that the request's headers are meant for."""
    is_start: bool = False
    made_for: str | None = None
    """The URL that we made the request for. A request that the user made with a copy of our ``meta`` has another."""
    landing: str | None = None
    """On our own requests, the start URL after redirects. It decides which links are in scope."""
    kind: Kind | None = None
    task: Task | None = None
    options: InheritedOptions | None = None
    """Set on a request that the user sent to one of our callbacks."""

    fingerprint: str | None = None
    """Of the page as it was last read, on a recheck."""

    def attach(self, request: Request) -> None:
        stored = {name: value for name, value in vars(self).items() if value is not None}
        request.meta[META_KEY] = stored | {
            "version": FORMAT_VERSION,
            "task": self.task and self.task.to_dict(),
        }
        _parsed[request] = request.meta[META_KEY], self


_parsed: WeakKeyDictionary[Request, tuple[dict[str, Any], CrawlMeta]] = WeakKeyDictionary()


def meta_of(request: Request | None) -> CrawlMeta | None:
    """Return ``None`` for a request that no spider made, such as Scrapy's own for a robots.txt."""
    stored = request and request.meta.get(META_KEY)
    if not (request and stored and stored["version"] == FORMAT_VERSION):
        return None
    if request not in _parsed or _parsed[request][0] is not stored:
        values = {name: value for name, value in stored.items() if name != "version"}
        values["task"] = values["task"] and Task.from_dict(values["task"])
        _parsed[request] = stored, CrawlMeta(**values)
    return _parsed[request][1]


def restore(request: Request, sources: Sources) -> CrawlMeta | None:
    """Call when a request leaves the scheduler, which may have got it from a job folder or another worker."""
    if (stored := request.meta.get(META_KEY)) and stored["version"] < FORMAT_VERSION:
        request.meta[META_KEY] = upgraded_meta(stored, sources) | {"version": FORMAT_VERSION}
    if meta := meta_of(request):
        sources.restored(meta.source, meta.start, request.meta.get("autoextract"))
    return meta


def task_of(request: Request | None) -> Task | None:
    meta = meta_of(request)
    return meta.task if meta else None


def source_of(request: Request, sources: Sources) -> Source:
    meta = meta_of(request)
    own = request.meta.get("autoextract")
    return sources.restored(meta.source, meta.start, own) if meta else sources.started(request.url, own)


def start_of(request: Request) -> str:
    meta = meta_of(request)
    return meta.start if meta else request.url


def redirected_from(request: Request | None) -> str | None:
    """Return the URL that was first requested, if redirects led to *request*."""
    return next(iter(request.meta.get("redirect_urls", ())), None) if request else None


def role_of(request: Request, spider: Any) -> Role | None:
    """Return how the response will be read, or ``None`` if it goes to the user's own callback or is a feed."""
    if (meta := meta_of(request)) and meta.kind:
        return _ROLES.get(f"parse_{meta.kind}")
    callback = request.callback
    if "rule" in request.meta and hasattr(spider, "rules"):
        callback = spider.rules[request.meta["rule"]].callback
    elif callback is None and not hasattr(spider, "rules"):
        callback = spider.parse
    if is_ours(callback):
        return _ROLES.get(getattr(callback, "__name__", ""), "auto")
    return _ROLES.get(callback if isinstance(callback, str) else getattr(callback, "__name__", ""))


def is_ours(method: object) -> bool:
    return getattr(method, "__module__", None) == "scrapy_autoextract.spiders"
