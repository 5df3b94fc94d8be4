"""Builds each part of a crawl once, hands it what it needs, and connects it to Scrapy's signals."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from scrapy import signals
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.misc import build_from_crawler, load_object

from ..crawling.context import Crawl
from ..crawling.queue import WINDOW, Queue
from ..crawling.report import Report
from ..crawling.sources import Sources
from ..extraction.types.results import Product
from ..options.settings import RunOptions, SettingError
from ..options.start_file import Start
from ..outputs.exporters import CsvLayout
from ..outputs.notification import Notifier
from ..outputs.report_file import ReportFile
from ..outputs.writing import Outputs
from ..rendering.job import BrowserNeeds
from ..state.job_folder import JobFolder
from ..state.store import Breaker
from .component import Builder, has_component
from .delivery import Delivery
from .doubtful import DoubtfulPages
from .downloading import DownloadHandler, Fingerprinter
from .driver import Driver
from .early_stop import EarlyStop
from .file_feeds import audience_labels
from .filling import ItemFiller
from .internals import Engine, is_shell, is_trial_command, wrap_fingerprinter
from .logins import LoginMiddleware
from .middlewares import CredentialsMiddleware, RefreshMiddleware, ScopeMiddleware, SpiderMiddleware
from .politeness import Backoff, RobotsRules
from .private_network import AddressGuard
from .reader import PageReader
from .rendering import RenderMiddleware
from .requests import Requests
from .searching import SearchMiddleware
from .storage import open_outputs, open_store
from .web import ScrapyWeb

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.crawler import Crawler

T = TypeVar("T")

_REQUIRED = (
    ("SPIDER_MIDDLEWARES", SpiderMiddleware),
    ("DOWNLOADER_MIDDLEWARES", ScopeMiddleware),
    ("DOWNLOADER_MIDDLEWARES", CredentialsMiddleware),
)
_SMALLEST_SHARED_WINDOW = 16


class Wiring(Builder):
    """An extension, as Scrapy builds those after the last add-on has changed the settings."""

    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise SettingError("scrapy-autospider needs Scrapy's default TWISTED_REACTOR, the asyncio one")
        self._crawler, self._settings = crawler, (settings := crawler.settings)
        for setting, kind in _REQUIRED:
            if not has_component(settings, setting, kind):
                raise SettingError(
                    f"{setting} switches off {kind.__module__}.{kind.__name__}, which is required"
                )
        self._automatic, self._is_trial = hasattr(crawler.spidercls, "parse_auto"), is_trial_command(crawler)
        options = RunOptions.read(settings)
        if options.recheck is not None and not options.state:
            raise SettingError(
                "AUTOEXTRACT_RECHECK (--recheck) needs AUTOEXTRACT_STATE (--state) to compare with"
            )
        if self._is_trial:
            options = replace(options, state=None, report=None, recheck=None, notify=())
        self._options, self._engine = options, Engine(crawler)
        self._sources = sources = self._read_sources()
        self._report = report = Report(crawler.stats.inc_value)
        self._reader, self._backoff = PageReader(options, sources), Backoff()
        self._requests = Requests(sources, settings, has_state=bool(options.state))
        self._storages: dict[object, list[Any]] = {}
        self._guard = AddressGuard(options.private_hosts)
        self._robots = RobotsRules(
            settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*", self._backoff
        )
        doubtful = (
            DoubtfulPages(options, options.explain_dir, self._reader, report) if options.explain_dir else None
        )
        slot_size = settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._web = ScrapyWeb(
            self._engine,
            self._requests,
            self._reader,
            sources,
            self._backoff,
            doubtful,
            options.hold_time,
            slot_size,
        )
        self._filler, self._early_stop = (
            ItemFiller(options, sources, self._reader, self._web, report),
            EarlyStop(self._engine),
        )
        self._report_file = ReportFile(
            report, options.report, options.state, settings.getdict("REDIS_PARAMS")
        )
        self._notifier = Notifier(options.notify, report)
        self._user_handlers = self._wrap_download_handlers()
        wrap_fingerprinter(crawler, Fingerprinter)
        self._connect(
            headers_received=self._early_stop.headers_received,
            bytes_received=self._early_stop.bytes_received,
            **dict.fromkeys(("item_scraped", "item_dropped", "item_error"), self._filler.forget),
            spider_closed=self._spider_closed,
            engine_stopped=self._engine_stopped,
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Wiring:
        return cls(crawler)

    def build(self, kind: type[T]) -> T:
        """Return the crawl's instance of *kind*, or a new one of a middleware's class or subclass."""
        return cast("T", next(self._builders[base] for base in kind.__mro__ if base in self._builders)(kind))

    @cached_property
    def _builders(self) -> dict[type, Callable[[Any], Any]]:
        engine, sources, settings = self._engine, self._sources, self._settings
        auth_domain = settings.get("HTTPAUTH_DOMAIN") or getattr(
            self._crawler.spider, "http_auth_domain", None
        )
        longest_refresh = (
            settings.getfloat("METAREFRESH_MAXDELAY") if settings.getbool("METAREFRESH_ENABLED") else 0
        )
        return {
            SpiderMiddleware: self._spider_middleware,
            ScopeMiddleware: lambda new: new(engine, sources, self._report, self._robots),
            CredentialsMiddleware: lambda new: new(sources, auth_domain),
            RefreshMiddleware: lambda new: new(engine, longest_refresh),
            RenderMiddleware: self._renderer,
            LoginMiddleware: lambda new: new(
                engine,
                sources,
                self._reader,
                self._report,
                self._renderer(),
                self._options,
            ),
            SearchMiddleware: lambda new: new(engine, sources, self._reader, self._renderer()),
            DownloadHandler: lambda _: self._download_handler,
            Driver: lambda _: self._driver,
            Breaker: lambda _: self._driver and self._driver.store.breaker,
            ItemFiller: lambda _: self._filler,
            CsvLayout: lambda _: self._csv_layout,
            PageReader: lambda _: self._reader,
            Report: lambda _: self._report,
        }

    def _read_sources(self) -> Sources:
        spider = self._crawler.spider or self._crawler.spidercls
        urls = getattr(spider, "start_urls", ())
        own = [Start(url) for url in urls if isinstance(url, str)] if isinstance(urls, (list, tuple)) else []
        starts = () if self._is_trial else getattr(spider, "autoextract_starts", ()) or own
        domains = getattr(spider, "allowed_domains", None) or ()
        return Sources(self._options, starts, domains, audience_labels(self._settings))

    def _renderer(self, new: type[RenderMiddleware] = RenderMiddleware) -> RenderMiddleware:
        store = self._driver.store if self._driver else None
        return new(
            self._options,
            self._engine,
            self._reader,
            self._report,
            self._sources,
            self._requests,
            store,
            self._storages,
        )

    def _spider_middleware(self, new: type[SpiderMiddleware]) -> SpiderMiddleware:
        delivery = self._driver.delivery if self._driver else None
        middleware = new(
            self._crawler, self._sources, self._requests, self._guard, self._report, self._filler, delivery
        )
        if not self._driver:
            self._connect(item_scraped=self._outputs.write_and_flush)
        if is_shell(self._crawler):
            self._connect(request_scheduled=middleware.typed_in_shell)
        return middleware

    def _wrap_download_handlers(self) -> dict[str, Any]:
        """Put ours in place of the user's, at whatever priority, and return theirs."""
        handlers = self._settings.getwithbase("DOWNLOAD_HANDLERS")
        theirs = {scheme: handlers[scheme] for scheme in ("http", "https") if handlers.get(scheme)}
        for scheme in theirs:
            self._settings["DOWNLOAD_HANDLERS"].set(scheme, DownloadHandler, 1000)
        return theirs

    @cached_property
    def _download_handler(self) -> DownloadHandler:
        """One for both schemes, so that there is one browser."""
        built = {
            path: build_from_crawler(load_object(path), self._crawler)
            for path in {*self._user_handlers.values()}
        }
        delegates = {scheme: built[path] for scheme, path in self._user_handlers.items()}
        needs = BrowserNeeds(self._crawler, self._options, self._engine, self._guard, self._reader)
        return DownloadHandler(
            delegates, self._engine, self._guard, self._backoff, self._robots, self._sources, needs
        )

    @cached_property
    def _outputs(self) -> Outputs:
        outputs = (
            []
            if self._is_trial
            else open_outputs(
                self._crawler, self._options, self._sources, self._report, with_feeds=self._automatic
            )
        )
        return Outputs(outputs, self._report, partial(self._abort, "output_failed"))

    @cached_property
    def _csv_layout(self) -> CsvLayout:
        names, all_options = (
            dict(self._options.field_map),
            [self._options, *(one.options for one in self._sources)],
        )
        nested = {
            "product": tuple(Product.__annotations__),
            "extra": tuple(dict.fromkeys(name for options in all_options for name in options.extra_fields)),
            "labels": tuple(dict.fromkeys(name for source in self._sources for name in source.labels)),
            "attributes": (),
        }
        renamed = {names.get(name, name): keys for name, keys in nested.items()}
        open_ended = names.get("attributes", "attributes")
        return CsvLayout(self._options.columns, renamed, open_ended, self._report.warn_of_run)

    @cached_property
    def _driver(self) -> Driver | None:
        """Built with the first middleware, when the other extensions exist. A spider without the mixin has none."""
        if not self._automatic:
            return None
        options, outputs = (
            self._options,
            self._outputs,
        )  # a wrong output is refused before the state is touched
        job = JobFolder(self._settings["JOBDIR"]) if self._settings["JOBDIR"] else None
        store = open_store(self._crawler, options, self._sources, job)
        store.breaker.on_error = partial(self._abort, "state_failed")
        # A worker leases only what it will soon fetch, and leaves the rest to the others.
        shared_window = max(
            _SMALLEST_SHARED_WINDOW, 2 * self._settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        )
        crawl = Crawl(options, self._sources, self._web, store, time.time, self._report)
        queue = Queue(crawl, shared_window if options.uses_redis else WINDOW)
        delivery = Delivery(queue, outputs, has_state=bool(options.state or job))
        driver = Driver(
            self._engine, queue, store, job, self._requests, self._reader, delivery, is_trial=self._is_trial
        )
        self._connect(
            spider_opened=driver.open,
            spider_idle=driver.idle,
            item_scraped=delivery.item_scraped,
            item_dropped=delivery.item_dropped,
            item_error=delivery.item_error,
            spider_error=delivery.spider_error,
        )
        return driver

    def _connect(self, **receivers: Callable[..., Any]) -> None:
        for name, receiver in receivers.items():
            self._crawler.signals.connect(receiver, getattr(signals, name))

    def _abort(self, reason: str, message: str) -> None:
        self._report.error(message)
        self._engine.abort(reason)

    def _spider_closed(self, reason: str) -> None:
        self._report.close_reason = reason
        if self._driver:
            self._driver.last_checkpoint()

    def _warn_of_unused_hints(self) -> None:
        """Warn only after a complete run that read articles. Otherwise a hint may have had no page to match."""
        report = self._report
        fruitful = [start for start, tally in report.starts.items() if tally.filled["records"]]
        if fruitful and report.finished and not self._options.uses_redis:
            for hint in self._options.hints.unused(self._reader.used_hints, fruitful):
                report.warn_of_run(f"{hint} applied to no page of this crawl")

    def _engine_stopped(self) -> None:
        self._reader.close()
        self._filler.hints.close()
        self._warn_of_unused_hints()
        if self._driver:
            self._driver.close(self._notifier.send)
        else:
            self._outputs.close()
            self._notifier.send()
        self._report_file.write()
