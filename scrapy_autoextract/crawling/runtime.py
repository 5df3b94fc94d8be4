"""What the components of one crawl share."""

from __future__ import annotations

import json
import logging
from typing import TYPE_CHECKING, Any

from scrapy import signals
from scrapy.utils.asyncio import is_asyncio_available

from ..extraction.hints.watching import HintWatch
from ..extraction.page_result import ExtractionRequest
from ..settings import RENDER_MODES, Config, SettingError
from .discovery.period import Period
from .guards.backoff import Backoff
from .guards.private_network import AddressGuard
from .guards.scope import Scope
from .output.report import Report
from .reader import PageReader
from .url_keys import site_of
from .visit import notes, visit_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from ..extraction.page_result import PageResult, Role
    from ..rendering.job import RenderJob

logger = logging.getLogger(__name__)

page_judged = object()
"""A signal with ``response``, ``role``, ``status`` and ``confidence``, sent for every page that should give an item
and for a list page with no list."""

_ROLES: dict[str, Role] = {"parse_list": "list", "parse_detail": "detail", "parse_auto": "auto"}


class Runtime:
    """A Scrapy extension, so that each component finds the same one."""

    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise SettingError("scrapy-autospider needs Scrapy's default TWISTED_REACTOR, the asyncio one")
        self.crawler = crawler
        self.config = config = Config.read(crawler.settings)
        self.wanted = config.wanted
        self.reader = PageReader(config.workers)
        self.report = Report(crawler.stats)
        self.scope = Scope(config, getattr(crawler.spider, "allowed_domains", None) or ())
        self.period = Period(config.since, config.until)
        self.guard = AddressGuard(config.private_hosts)
        self.backoff = Backoff()
        self.starts: dict[str, Mapping[str, Any]] = {}
        """Each start URL, with what its follow-up requests inherit."""
        self.sources: dict[int, Response] = {}
        """The response of each item on its way to the pipeline, by the item's ``id``."""
        self.render_jobs: dict[str, RenderJob] = {}
        self.extra_fields = config.hints.extra_fields
        """The names under `extra`, which CSV needs before the first item."""
        self._hint_watch = HintWatch(self.report.warn)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Runtime:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: Crawler) -> Runtime:
        runtime = crawler.get_extension(cls)
        if runtime is None:
            raise SettingError('add ADDONS = {"scrapy_autoextract.Addon": 500} to the settings')
        return runtime

    @property
    def stopping(self) -> bool:
        return not self.crawler.engine.running

    def site(self, request: Request) -> str:
        return site_of(notes(request).get("start") or request.url)

    def role(self, request: Request) -> Role | None:
        """Return how the response will be read, or ``None`` if it goes to the user's own callback."""
        spider: Any = self.crawler.spider
        if "role" in notes(request):
            return _ROLES.get(f"parse_{notes(request)['role']}")
        callback = request.callback
        if "rule" in request.meta and hasattr(spider, "rules"):
            callback = spider.rules[request.meta["rule"]].callback
        elif callback is None and not hasattr(spider, "rules"):
            callback = spider.parse
        if getattr(callback, "__module__", None) == "scrapy_autoextract.spiders":
            return _ROLES.get(getattr(callback, "__name__", ""), "auto")
        return _ROLES.get(callback if isinstance(callback, str) else getattr(callback, "__name__", ""))

    def question(self, request: Request, role: Role) -> ExtractionRequest:
        visit = visit_of(request)
        return ExtractionRequest(
            role,
            self.wanted,
            visit.entry if visit else None,
            explore=self.config.mode == "site",
            hint=self.config.hints.for_page(request.url),
        )

    def render_mode(self, request: Request) -> str:
        options = request.meta.get("autoextract", {})
        mode = options.get("render") if isinstance(options, dict) else ""
        if mode not in (None, *RENDER_MODES) or set(options) - {"render"}:
            raise SettingError(
                f'meta["autoextract"] is {options!r}; expected {{"render": one of {", ".join(RENDER_MODES)}}}'
            )
        if mode or request.meta.get("playwright"):
            return mode or "always"
        hint = self.config.hints.for_page(request.url)
        return (hint and hint.render) or self.config.render

    def report_hints(self, site: str, url: str, result: PageResult) -> None:
        """Warn of the hints that matched nothing, once for each site and hint."""
        self._hint_watch.see(site, url, result)

    def fields(self, response: Response, result: PageResult) -> dict[str, Any]:
        """Return every item field of a page, under our own names."""
        visit = response.request and visit_of(response.request)
        if response.request and (result.stale_hints or result.drops):
            self.report_hints(self.site(response.request), response.url, result)
        return {
            "url": response.url,
            **result.detail,
            "list_url": visit.parent if visit and visit.lead == "list" else None,
            "rendered": "playwright" in response.flags,
            "product": result.product,
            "extra": result.extra,
            "html": getattr(response, "text", None) if "html" in self.wanted else None,
        }

    def judged(self, response: Response, role: Role, status: str, confidence: float) -> None:
        send = self.crawler.signals.send_catch_log
        send(page_judged, response=response, role=role, status=status, confidence=confidence)

    def skip_reason(self, site: str, response: Response, found: Mapping[str, Any]) -> str | None:
        """Count and log a page's status. Return why its item is not kept, if it is not."""
        self.judged(response, "detail", found["status"], found["confidence"])
        self.report.page(site, found["url"], found["status"])
        if found["status"] != "ok" and not self.config.keep_failed:
            reason = "failed_item"
        elif found["confidence"] < self.config.min_confidence:
            reason = "low_confidence"
        else:
            return None
        self.report.skipped(site, found["url"], reason)
        return reason

    def _close(self) -> None:
        self.reader.close()
        self._hint_watch.close()
        logger.info("Account of the crawl:\n%s", self.report.table())
        if self.config.report:
            self.config.report.parent.mkdir(parents=True, exist_ok=True)
            report = json.dumps(self.report.to_dict(), ensure_ascii=False, indent=2)
            self.config.report.write_text(report + "\n", encoding="utf-8")
