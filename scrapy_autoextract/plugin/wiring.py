"""Builds the parts that every spider of ours has, and the components that Scrapy asks for."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from scrapy import signals
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.misc import build_from_crawler, load_object

from ..crawling.details.item_fields import ItemFields
from ..crawling.discovery.period import Period
from ..crawling.report import Report
from ..crawling.router import Router
from ..crawling.scope import Scope
from ..extraction.hints.watching import HintWatch
from ..extraction.results import Product
from ..options.settings import RunOptions, SettingError
from ..outputs.exporters import CsvLayout
from ..outputs.notification import Notifier
from ..outputs.report_file import ReportFile
from ..outputs.writing import Outputs
from ..pipelines import ItemFiller
from ..rendering.job import BrowserNeeds
from ..state.job_folder import JobFolder
from ..state.store import Breaker
from .automatic_crawl import AutomaticCrawl, build_crawl
from .component import has_component
from .downloading import DownloadHandler, Fingerprinter
from .early_stop import EarlyStop
from .internals import Engine, is_shell, is_trial_command, wrap_fingerprinter
from .middlewares import CredentialsMiddleware, RefreshMiddleware, ScopeMiddleware, SpiderMiddleware
from .politeness import Backoff, RobotsRules
from .private_network import AddressGuard
from .reader import PageReader
from .rendering import RenderMiddleware
from .requests import RequestDefaults
from .storage import open_outputs, open_store

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.crawler import Crawler

    from ..crawling.details.item_fields import Judged

T = TypeVar("T")
_REQUIRED = (
    ("SPIDER_MIDDLEWARES", SpiderMiddleware),
    ("DOWNLOADER_MIDDLEWARES", ScopeMiddleware),
    ("DOWNLOADER_MIDDLEWARES", CredentialsMiddleware),
)


class Wiring:
    """An extension, as Scrapy builds those after the last add-on has changed the settings."""

    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise SettingError("scrapy-autospider needs Scrapy's default TWISTED_REACTOR, the asyncio one")
        self._crawler, self._settings = crawler, crawler.settings
        for setting, kind in _REQUIRED:
            if not has_component(self._settings, setting, kind):
                raise SettingError(
                    f"{setting} switches off {kind.__module__}.{kind.__name__}, which is required"
                )
        self._automatic, self._is_trial = hasattr(crawler.spidercls, "parse_auto"), is_trial_command(crawler)
        config = RunOptions.read(self._settings)
        if config.recheck is not None and not config.state:
            raise SettingError(
                "AUTOEXTRACT_RECHECK (--recheck) needs AUTOEXTRACT_STATE (--state) to compare with"
            )
        self._config = config = (
            replace(config, state=None, report=None, recheck=None, notify=()) if self._is_trial else config
        )
        self._engine, self._report = Engine(crawler), Report(crawler.stats)
        self._reader, self._defaults, self._backoff = PageReader(config), RequestDefaults(), Backoff()
        self._scope = Scope(
            config, getattr(crawler.spider or crawler.spidercls, "allowed_domains", None) or ()
        )
        self._period, self._guard = Period(config.since, config.until), AddressGuard(config.private_hosts)
        agent = self._settings["ROBOTSTXT_USER_AGENT"] or self._settings["USER_AGENT"] or "*"
        self._robots, self._early_stop = RobotsRules(agent, self._backoff), EarlyStop(self._engine)
        self._connect(
            headers_received=self._early_stop.headers_received, bytes_received=self._early_stop.bytes_received
        )
        self._hints = HintWatch(self._report.warn_of_site)
        self._report_file = ReportFile(
            self._report, config.report, config.state, self._settings.getdict("REDIS_PARAMS")
        )
        self._notifier = Notifier(config.notify, self._report)
        self._user_handlers = self._wrap_download_handlers()
        wrap_fingerprinter(crawler, Fingerprinter)
        crawler.signals.connect(self._spider_closed, signals.spider_closed)
        crawler.signals.connect(self._engine_stopped, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Wiring:
        return cls(crawler)

    def build(self, kind: type[T]) -> T:
        """Return the crawl's instance of *kind*, or a new one of a middleware's class or subclass."""
        builders: dict[type, Callable[[Any], Any]] = {
            SpiderMiddleware: self._spider_middleware,
            ScopeMiddleware: self._scope_middleware,
            CredentialsMiddleware: self._credentials_middleware,
            RefreshMiddleware: self._refresh_middleware,
            RenderMiddleware: self._render_middleware,
            DownloadHandler: lambda _: self._download_handler,
            Router: lambda _: self._crawl and self._crawl.router,
            Breaker: lambda _: self._crawl and self._crawl.store.breaker,
            ItemFiller: lambda _: self._filler,
            CsvLayout: lambda _: self._csv_layout,
            PageReader: lambda _: self._reader,
            Report: lambda _: self._report,
        }
        return cast("T", next(builders[base] for base in kind.__mro__ if base in builders)(kind))

    # Middlewares

    def _spider_middleware(self, new: type[SpiderMiddleware]) -> SpiderMiddleware:
        delivery = self._crawl.delivery if self._crawl else None
        middleware = new(
            self._crawler, self._config, self._defaults, self._guard, self._report, self._filler, delivery
        )
        if not self._crawl:
            self._connect(item_scraped=self._outputs.write_and_flush)
        if is_shell(self._crawler):
            self._connect(request_scheduled=middleware.typed_in_shell)
        return middleware

    def _scope_middleware(self, new: type[ScopeMiddleware]) -> ScopeMiddleware:
        hold = self._crawl.frontier.hold if self._crawl else None
        return new(self._engine, self._scope, self._report, self._robots, hold)

    def _credentials_middleware(self, new: type[CredentialsMiddleware]) -> CredentialsMiddleware:
        domain = self._settings.get("HTTPAUTH_DOMAIN") or getattr(
            self._crawler.spider, "http_auth_domain", None
        )
        return new(self._defaults, domain)

    def _refresh_middleware(self, new: type[RefreshMiddleware]) -> RefreshMiddleware:
        is_on = self._settings.getbool("METAREFRESH_ENABLED")
        return new(self._engine, self._settings.getfloat("METAREFRESH_MAXDELAY") if is_on else 0)

    def _render_middleware(self, new: type[RenderMiddleware]) -> RenderMiddleware:
        walks = self._crawl.walks if self._crawl else None
        return new(self._config, self._engine, self._reader, self._report, self._defaults, walks)

    # Downloading and reading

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
        needs = BrowserNeeds(
            self._crawler, self._config, self._engine, self._guard, self._reader, self._period
        )
        return DownloadHandler(
            delegates, self._engine, self._guard, self._backoff, self._robots, self._defaults, needs
        )

    @cached_property
    def _judged(self) -> Judged:
        if not self._config.explain_dir:
            return lambda *_: None
        from .doubtful import DoubtfulPages

        return DoubtfulPages(self._config, self._config.explain_dir, self._reader, self._report).judged

    @cached_property
    def _fields(self) -> ItemFields:
        return ItemFields(self._config, self._report, self._hints, self._judged)

    @cached_property
    def _filler(self) -> ItemFiller:
        filler = ItemFiller(self._config, self._reader, self._fields, self._report)
        self._connect(item_scraped=filler.forget, item_dropped=filler.forget, item_error=filler.forget)
        return filler

    # Outputs and state

    @cached_property
    def _outputs(self) -> Outputs:
        outputs = (
            [] if self._is_trial else open_outputs(self._crawler, self._config, with_feeds=self._automatic)
        )
        return Outputs(outputs, self._report, partial(self._abort, "output_failed"))

    @cached_property
    def _csv_layout(self) -> CsvLayout:
        names = dict(self._config.field_map)
        nested = {
            "product": tuple(Product.__annotations__),
            "extra": self._config.extra_fields,
            "attributes": (),
        }
        renamed = {names.get(name, name): keys for name, keys in nested.items()}
        return CsvLayout(
            self._config.columns, renamed, names.get("attributes", "attributes"), self._report.warn_of_run
        )

    @cached_property
    def _crawl(self) -> AutomaticCrawl | None:
        """Built with the first middleware, when the other extensions exist."""
        if not self._automatic:
            return None
        outputs = self._outputs  # a wrong output is refused before the state is touched
        job = JobFolder(self._settings["JOBDIR"]) if self._settings["JOBDIR"] else None
        store = open_store(self._crawler, self._config, job)
        store.breaker.on_error = partial(self._abort, "state_failed")
        crawl = build_crawl(
            config=self._config,
            settings=self._settings,
            engine=self._engine,
            store=store,
            job=job,
            outputs=outputs,
            report=self._report,
            reader=self._reader,
            defaults=self._defaults,
            backoff=self._backoff,
            scope=self._scope,
            period=self._period,
            fields=self._fields,
            hints=self._hints,
            judged=self._judged,
            is_trial=self._is_trial,
        )
        self._connect(
            spider_opened=crawl.run.open,
            spider_idle=crawl.run.idle,
            request_scheduled=crawl.frontier.requeued,
            item_scraped=crawl.delivery.item_scraped,
            item_dropped=crawl.delivery.item_dropped,
            item_error=crawl.delivery.item_error,
            spider_error=crawl.delivery.spider_error,
        )
        return crawl

    # Signals

    def _connect(self, **receivers: Callable[..., Any]) -> None:
        for name, receiver in receivers.items():
            self._crawler.signals.connect(receiver, getattr(signals, name))

    def _abort(self, reason: str, message: str) -> None:
        self._report.error(message)
        self._engine.abort(reason)

    def _spider_closed(self, reason: str) -> None:
        self._report.close_reason = reason
        if self._crawl:
            self._crawl.run.last_checkpoint()

    def _warn_of_unused_hints(self) -> None:
        """Warn only after a complete run that read articles. Otherwise a hint may have had no page to match."""
        report = self._report
        fruitful = [start for start, tally in report.starts.items() if tally.filled["records"]]
        if fruitful and report.finished and not self._config.uses_redis:
            for hint in self._config.hints.unused(self._reader.used_hints, fruitful):
                report.warn_of_run(f"{hint} applied to no page of this crawl")

    def _engine_stopped(self) -> None:
        self._reader.close()
        self._hints.close()
        self._warn_of_unused_hints()
        if self._crawl:
            self._crawl.run.close()
        else:
            self._outputs.close()
        self._notifier.send()
        self._report_file.write()
