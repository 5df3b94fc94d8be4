"""Builds each part of a crawl once, hands it what it needs, and connects it to Scrapy's signals.

No part holds on to this module's object. The classes that Scrapy builds itself get their instance from `build`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from scrapy import signals
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.misc import build_from_crawler, load_object

from .crawling.changes.removals import Removals
from .crawling.changes.tracking import Tracker
from .crawling.details.articles import Articles
from .crawling.details.holding import Holding
from .crawling.details.item_fields import ItemFields
from .crawling.details.notices import Notices
from .crawling.details.page_records import PageRecords
from .crawling.details.parts import Parts
from .crawling.discovery.content import ContentJudge
from .crawling.discovery.derived_urls import DerivedUrls
from .crawling.discovery.explorer import Explorer
from .crawling.discovery.list_handler import ListHandler
from .crawling.discovery.lists import Lists
from .crawling.discovery.period import Period
from .crawling.discovery.rows import RowRecords
from .crawling.discovery.versions import Versions
from .crawling.discovery.walks import Walks
from .crawling.frontier import Frontier
from .crawling.guards.backoff import Backoff
from .crawling.guards.content_types import EarlyStop
from .crawling.guards.private_network import AddressGuard
from .crawling.guards.request_defaults import RequestDefaults
from .crawling.guards.robots import RobotsRules
from .crawling.guards.scope import Scope
from .crawling.limits import Limits
from .crawling.output.database_feeds import DATABASES_SETTING
from .crawling.output.delivery import Delivery
from .crawling.output.feeds import FeedOutput
from .crawling.output.health import HealthCheck
from .crawling.output.markdown_folder import MarkdownFolder
from .crawling.output.notification import Notifier
from .crawling.output.outputs import Outputs
from .crawling.output.report import Report
from .crawling.output.report_file import ReportFile
from .crawling.reader import PageReader
from .crawling.router import Router
from .crawling.run import Run
from .crawling.site_memory import Memories
from .crawling.state.job_folder import JobFolder
from .crawling.state.sqlite import SqliteStore
from .crawling.state.store import StateError
from .downloading import DownloadHandler, Fingerprinter
from .exporters import CsvLayout
from .extraction.hints.watching import HintWatch
from .extraction.results import Product
from .middlewares import CredentialsMiddleware, RefreshMiddleware, ScopeMiddleware, SpiderMiddleware
from .pipelines import ItemFiller
from .rendering.job import BrowserNeeds
from .rendering.middleware import RenderMiddleware
from .scrapy_internals import Engine, FeedExports, is_trial_command, wrap_fingerprinter
from .settings import Config, SettingError

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings

    from .crawling.details.item_fields import Judged
    from .crawling.output.outputs import Output
    from .crawling.state.redis_connection import RedisConnection
    from .crawling.state.store import Store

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
        self._is_shell = crawler.spider is None
        config = Config.read(self._settings)
        if config.recheck is not None and not config.state:
            raise SettingError(
                "AUTOEXTRACT_RECHECK (--recheck) needs AUTOEXTRACT_STATE (--state) to compare with"
            )
        self._config = config = (
            replace(config, state=None, report=None, recheck=None, notify=()) if self._is_trial else config
        )
        self._engine, self._report = Engine(crawler), Report(crawler.stats)
        self._reader, self._defaults, self._backoff = PageReader(config), RequestDefaults(), Backoff()
        self._scope = Scope(config, getattr(crawler.spider, "allowed_domains", None) or ())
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
        self._run: Run | None = None
        crawler.signals.connect(self._spider_closed, signals.spider_closed)
        crawler.signals.connect(self._engine_stopped, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Wiring:
        return cls(crawler)

    def build(self, kind: type[T]) -> T:
        """Return the crawl's instance of *kind*, or a new one of a middleware's class or subclass."""
        new: Callable[..., T] = kind
        if issubclass(kind, SpiderMiddleware):
            delivery = self._delivery if self._automatic else None
            if self._automatic:
                self._start_crawl()
            else:
                self._start_outputs()
            middleware = new(
                self._crawler, self._config, self._defaults, self._guard, self._report, self._filler, delivery
            )
            if self._is_shell:
                self._connect(request_scheduled=cast("SpiderMiddleware", middleware).typed_in_shell)
            return middleware
        if issubclass(kind, ScopeMiddleware):
            hold = self._frontier.hold if self._automatic else None
            return new(self._engine, self._scope, self._report, self._robots, hold)
        if issubclass(kind, RefreshMiddleware):
            is_on = self._settings.getbool("METAREFRESH_ENABLED")
            return new(self._engine, self._settings.getfloat("METAREFRESH_MAXDELAY") if is_on else 0)
        if issubclass(kind, CredentialsMiddleware):
            domain = self._settings.get("HTTPAUTH_DOMAIN") or getattr(
                self._crawler.spider, "http_auth_domain", None
            )
            return new(self._defaults, domain)
        if issubclass(kind, RenderMiddleware):
            return new(
                self._config,
                self._engine,
                self._reader,
                self._report,
                self._defaults,
                self._walks if self._automatic else None,
            )
        shared = {
            DownloadHandler: "_download_handler",
            Router: "_router",
            ItemFiller: "_filler",
            CsvLayout: "_csv_layout",
            PageReader: "_reader",
            Report: "_report",
        }
        return cast("T", getattr(self, shared.get(kind, "_redis")))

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
        from .explain.doubtful import DoubtfulPages

        return DoubtfulPages(self._config, self._config.explain_dir, self._reader, self._report).judged

    @cached_property
    def _fields(self) -> ItemFields:
        return ItemFields(self._config, self._report, self._hints, self._judged)

    @cached_property
    def _filler(self) -> ItemFiller:
        filler = ItemFiller(self._config, self._reader, self._fields, self._report)
        self._connect(item_scraped=filler.forget, item_dropped=filler.forget, item_error=filler.forget)
        return filler

    # State

    @cached_property
    def _job(self) -> JobFolder | None:
        return JobFolder(self._settings["JOBDIR"]) if self._settings["JOBDIR"] else None

    @cached_property
    def _redis(self) -> RedisConnection:
        from .crawling.state.redis_connection import RedisConnection

        settings = self._settings.copy()
        settings.frozen = False
        settings.setdict({"REDIS_URL": self._config.state, "REDIS_DECODE_RESPONSES": False}, 1000)
        return RedisConnection(settings)

    @cached_property
    def _store(self) -> Store:
        _ = self._outputs  # a wrong output is refused before the state is touched
        try:
            store = self._open_store()
        except StateError as error:
            raise SettingError(str(error)) from None
        store.breaker.on_error = partial(self._abort, "state_failed")
        return store

    def _open_store(self) -> Store:
        config, job = self._config, self._job
        if not config.uses_redis:
            path = Path(config.state).expanduser() if config.state else job.state_file if job else None
            return SqliteStore(path, job.resumed_run if job else None)
        from .crawling.state.redis import RedisStore

        name = self._engine.spider.name
        queue, dupefilter = (
            self._settings.get(f"SCHEDULER_{kind}_KEY", f"%(spider)s:{default}") % {"spider": name}
            for kind, default in (("QUEUE", "requests"), ("DUPEFILTER", "dupefilter"))
        )
        return RedisStore(self._redis, name, config.lease_time, (queue, dupefilter))

    # Outputs

    @cached_property
    def _outputs(self) -> Outputs:
        config = self._config
        outputs: list[Output] = []
        if self._automatic and not self._is_trial and (feeds := self._feed_output()):
            outputs.append(feeds)
        if config.markdown_dir and not self._is_trial:
            outputs.append(
                MarkdownFolder(config.markdown_dir, config.field_map, mirrors=config.mirrors_paths)
            )
        for uri, options in () if self._is_trial else self._settings.getdict(DATABASES_SETTING).items():
            from .crawling.output.database import Database  # SQLAlchemy is slow to import

            if (
                config.state
                and Path(uri.removeprefix("sqlite:///")).resolve() == Path(config.state).resolve()
            ):
                raise SettingError(f"{uri} is the crawl state; expected another file for the items")
            outputs.append(Database(uri, options, config.field_map))
        return Outputs(outputs, self._report, partial(self._abort, "output_failed"))

    def _feed_output(self) -> FeedOutput | None:
        if exports := FeedExports.of(self._crawler):
            return FeedOutput(exports, has_state=bool(self._config.state))
        if self._settings.getdict("FEEDS") and has_component(self._settings, "EXTENSIONS", FeedExporter):
            raise SettingError(
                "Scrapy cannot write the feeds as they are set up, for the reason logged above"
            )
        return None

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

    def _start_outputs(self) -> None:
        """For a spider that uses the pipeline alone."""
        self._connect(item_scraped=self._outputs.write_and_flush)

    # The automatic crawl

    @cached_property
    def _memories(self) -> Memories:
        return Memories(self._store)

    @cached_property
    def _walks(self) -> Walks:
        return Walks(self._store)

    @cached_property
    def _versions(self) -> Versions:
        store = self._store
        return Versions(lambda key: any(store.find(f"{kind} {key}") for kind in ("page", "item")))

    @cached_property
    def _explorer(self) -> Explorer:
        return Explorer(self._config.mode, self._store, self._scope, DerivedUrls(self._store), self._versions)

    @cached_property
    def _removals(self) -> Removals:
        return Removals(self._store, self._report, self._walks)

    @cached_property
    def _health(self) -> HealthCheck:
        return HealthCheck(self._store, self._report)

    @cached_property
    def _frontier(self) -> Frontier:
        limits = Limits(
            self._config.max_pages, self._period, self._scope, self._explorer, self._memories, self._removals
        )
        return Frontier(
            self._config,
            self._settings,
            self._engine,
            self._store,
            self._defaults,
            self._report,
            limits.skip_reason,
        )

    @cached_property
    def _delivery(self) -> Delivery:
        return Delivery(
            self._frontier, self._store, self._outputs, has_state=bool(self._config.state or self._job)
        )

    @cached_property
    def _router(self) -> Router:
        derived = DerivedUrls(self._store)
        return Router(
            config=self._config,
            reader=self._reader,
            frontier=self._frontier,
            lists=self._list_handler(),
            articles=self._articles(),
            content=ContentJudge(
                self._config, self._scope, self._memories, self._health, derived, self._versions
            ),
            explorer=self._explorer,
            delivery=self._delivery,
            report=self._report,
            hints=self._hints,
        )

    def _list_handler(self) -> ListHandler:
        shared = self._config, self._frontier, self._report, self._scope, self._period
        lists = Lists(*shared, self._memories, self._walks)
        rows = RowRecords(*shared, self._walks, Tracker(self._config, self._store))
        return ListHandler(
            self._config,
            self._frontier,
            lists,
            rows,
            self._removals,
            self._explorer,
            self._report,
            self._judged,
        )

    def _articles(self) -> Articles:
        config, store = self._config, self._store
        slot_size = self._settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        holding = Holding(config.hold_time, slot_size, self._engine, self._reader, self._backoff)
        return Articles(
            config=config,
            store=store,
            frontier=self._frontier,
            report=self._report,
            period=self._period,
            memories=self._memories,
            walks=self._walks,
            notices=Notices(store, holding),
            parts=Parts(config, store, self._engine, self._reader, self._defaults, holding),
            fields=self._fields,
            records=PageRecords(config, store, self._report, self._walks, Tracker(config, store)),
            removals=self._removals,
        )

    def _start_crawl(self) -> None:
        delivery = self._delivery
        self._run = run = Run(
            engine=self._engine,
            store=self._store,
            job=self._job,
            frontier=self._frontier,
            delivery=delivery,
            report=self._report,
            health=self._health if self._config.state else None,
            savers=(self._memories.save, self._walks.save),
            is_trial=self._is_trial,
        )
        self._connect(
            spider_opened=run.open,
            spider_idle=run.idle,
            request_scheduled=self._frontier.requeued,
            item_scraped=delivery.item_scraped,
            item_dropped=delivery.item_dropped,
            item_error=delivery.item_error,
            spider_error=delivery.spider_error,
        )

    def _connect(self, **receivers: Callable[..., Any]) -> None:
        for name, receiver in receivers.items():
            self._crawler.signals.connect(receiver, getattr(signals, name))

    def _abort(self, reason: str, message: str) -> None:
        self._report.error(message)
        self._engine.abort(reason)

    def _spider_closed(self, reason: str) -> None:
        self._report.close_reason = reason
        if self._run:
            self._run.last_checkpoint()

    def _warn_of_unused_hints(self) -> None:
        """Only a run that read articles to its end can tell: on a quiet day a hint for them has no page."""
        report = self._report
        fruitful = [start for start, tally in report.starts.items() if tally.filled["records"]]
        if fruitful and report.finished and not self._config.uses_redis:
            for hint in self._config.hints.unused(self._reader.used_hints, fruitful):
                report.warn_of_run(f"{hint} applied to no page of this crawl")

    def _engine_stopped(self) -> None:
        self._reader.close()
        self._hints.close()
        self._warn_of_unused_hints()
        if self._run:
            self._run.close()
        else:
            self._outputs.close()
        self._notifier.send()
        self._report_file.write()


def has_component(settings: BaseSettings, name: str, kind: type) -> bool:
    """Return whether the setting *name* has *kind*, or a subclass of it, switched on."""
    listed = (load_object(path) for path, order in settings.getwithbase(name).items() if order is not None)
    return any(isinstance(component, type) and issubclass(component, kind) for component in listed)
