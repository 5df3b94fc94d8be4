"""Builds the parts that only a spider with the mixin has, in the order in which they depend on one another."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..crawling.changes.removals import Removals
from ..crawling.changes.tracking import Tracker
from ..crawling.details.articles import Articles
from ..crawling.details.holding import Holding
from ..crawling.details.missing_page import MissingPages
from ..crawling.details.notices import Notices
from ..crawling.details.page_records import PageRecords
from ..crawling.details.parts import Parts
from ..crawling.discovery.content import ContentJudge
from ..crawling.discovery.derived_urls import DerivedUrls
from ..crawling.discovery.explorer import Explorer
from ..crawling.discovery.list_handler import ListHandler
from ..crawling.discovery.lists import Lists
from ..crawling.discovery.period import Period
from ..crawling.discovery.rows import RowRecords
from ..crawling.discovery.versions import Versions
from ..crawling.discovery.walks import Walks
from ..crawling.frontier import Frontier
from ..crawling.health import HealthCheck
from ..crawling.limits import Limits
from ..crawling.router import Router
from ..crawling.run import Run
from ..crawling.site_memory import Memories
from .delivery import Delivery

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

    from ..crawling.details.item_fields import ItemFields, Judged
    from ..crawling.report import Report
    from ..crawling.scope import Scope
    from ..extraction.hints.watching import HintWatch
    from ..options.settings import RunOptions
    from ..outputs.writing import Outputs
    from ..state.job_folder import JobFolder
    from ..state.store import Store
    from .internals import Engine
    from .politeness import Backoff
    from .reader import PageReader
    from .requests import RequestDefaults


@dataclass(frozen=True)
class AutomaticCrawl:
    """The parts that Scrapy's components and signals reach."""

    store: Store
    walks: Walks
    frontier: Frontier
    delivery: Delivery
    router: Router
    run: Run


def build_crawl(
    *,
    config: RunOptions,
    settings: BaseSettings,
    engine: Engine,
    store: Store,
    job: JobFolder | None,
    outputs: Outputs,
    report: Report,
    reader: PageReader,
    defaults: RequestDefaults,
    backoff: Backoff,
    scope: Scope,
    period: Period,
    fields: ItemFields,
    hints: HintWatch,
    judged: Judged,
    is_trial: bool,
) -> AutomaticCrawl:
    memories, walks, tracker = Memories(store), Walks(store), Tracker(config, store)
    health, removals = HealthCheck(store, report), Removals(store, report, walks)
    derived, versions = (
        DerivedUrls(store),
        Versions(lambda key: any(store.find(f"{kind} {key}") for kind in ("page", "item"))),
    )
    explorer = Explorer(config.mode, store, scope, derived, versions)
    # A thread's own date says nothing of its replies, so each post is judged by itself.
    detail_period = Period(None, None) if config.each == "post" else period
    limits = Limits(config.max_pages, period, detail_period, scope, explorer, memories, removals)
    frontier = Frontier(config, settings, engine, store, defaults, report, limits.skip_reason)
    delivery = Delivery(frontier, store, outputs, has_state=bool(config.state or job))

    lists = Lists(config, frontier, report, scope, period, memories, walks)
    rows = RowRecords(config, frontier, report, scope, period, walks, tracker)
    holding = Holding(
        config.hold_time, settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE"), engine, reader, backoff
    )
    parts = Parts(config, store, engine, reader, defaults, holding)
    articles = Articles(
        config=config,
        store=store,
        frontier=frontier,
        report=report,
        period=detail_period,
        memories=memories,
        walks=walks,
        notices=Notices(store, holding, MissingPages(parts)),
        parts=parts,
        fields=fields,
        records=PageRecords(config, store, report, period, walks, tracker),
        removals=removals,
    )
    router = Router(
        config=config,
        reader=reader,
        frontier=frontier,
        lists=ListHandler(config, frontier, lists, rows, removals, explorer, report, judged),
        articles=articles,
        content=ContentJudge(config, scope, memories, health, derived, versions),
        explorer=explorer,
        delivery=delivery,
        report=report,
        hints=hints,
    )
    run = Run(
        engine=engine,
        store=store,
        job=job,
        frontier=frontier,
        delivery=delivery,
        report=report,
        health=health if config.state else None,
        savers=(memories.save, walks.save),
        is_trial=is_trial,
    )
    return AutomaticCrawl(store, walks, frontier, delivery, router, run)
