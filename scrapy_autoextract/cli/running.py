"""Runs a spider with no project."""

from __future__ import annotations

import gc
import logging
from typing import TYPE_CHECKING, Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.utils.asyncio import create_looping_call

from ..version import __version__
from .progress import Progress

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy import Spider
    from scrapy.crawler import Crawler

DEFAULTS = {
    "USER_AGENT": f"scrapy-autospider/{__version__}",
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "DOWNLOAD_DELAY": 0.25,
    "CONCURRENT_REQUESTS": 64,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    # Scrapy starts this many tasks for every response, and a page gives one item.
    "CONCURRENT_ITEMS": 1,
    "DOWNLOAD_TIMEOUT": 60,
    # With Scrapy's "en", a site in several languages would always answer in English.
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}
_YOUNG_OBJECTS = 10_000


def base_settings(overrides: Mapping[str, Any]) -> Settings:
    settings = Settings(DEFAULTS, "project")
    settings.setdict(dict(overrides), "cmdline")
    return settings


def _spare_the_collector() -> None:
    """Tune the garbage collector for a crawl. That is safe here, because the process is ours."""
    gc.freeze()  # what is loaded by now stays to the end
    # Reading a page makes thousands of objects that are freed with it. By default each 700 start a collection.
    gc.set_threshold(_YOUNG_OBJECTS)


def run_spider(
    spider: type[Spider],
    settings: Settings,
    verbosity: int,
    log: logging.Handler | None = None,
    **arguments: Any,
) -> Crawler:
    """Crawl to the end. Twisted allows this once in a process. *log* takes the warnings, in place of the terminal."""
    own_log = not (verbosity or settings["LOG_FILE"] or (settings.getpriority("LOG_LEVEL") or 0) > 0)
    settings.set("LOG_LEVEL", "DEBUG" if verbosity > 1 else "INFO", "project")
    progress = Progress()
    settings.set("LOG_ENABLED", not own_log, "project")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    if own_log:
        logging.root.addHandler(log or progress)
        for name in "scrapy", "scrapy-playwright":
            # Avoids creating a log record for every request.
            logging.getLogger(name).setLevel(logging.WARNING)
    timer = create_looping_call(lambda: progress.update(crawler.stats.get_stats()))

    def show_progress() -> None:
        timer.start(0.2)

    if own_log and progress.live and not log:
        crawler.signals.connect(show_progress, signals.spider_opened)
    crawler.signals.connect(_spare_the_collector, signals.engine_started)
    task = process.crawl(crawler, **arguments)
    process.start()
    if not log:
        progress.clear()
    if task.done() and not task.cancelled():
        task.result()  # raises what stopped the crawl from starting
    return crawler
