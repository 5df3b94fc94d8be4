"""Wires the components in, for the spiders that use them."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrapy.utils.misc import load_object

from .crawling.runtime import Runtime
from .downloading import DownloadHandler, FairQueue, Fingerprinter, delegate_setting
from .exporters import CsvExporter, MarkdownFolder
from .middlewares import CredentialsMiddleware, ScopeMiddleware, SpiderMiddleware
from .pipelines import AutoExtractPipeline
from .rendering.middleware import RenderMiddleware
from .settings import Config, SettingError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.settings import Settings


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._automatic = hasattr(crawler.spidercls, "parse_auto")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Addon:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        config = Config.read(settings)
        if not (self._automatic or _has_pipeline(settings)):
            return
        add = settings.setdefault_in_component_priority_dict
        add("EXTENSIONS", Runtime, 0)
        # Nearest the engine, to see items and requests as they finally are.
        add("SPIDER_MIDDLEWARES", SpiderMiddleware, 10)
        add("DOWNLOADER_MIDDLEWARES", ScopeMiddleware, 40)
        # After the default headers and HTTP authentication; before cookies and proxies.
        add("DOWNLOADER_MIDDLEWARES", CredentialsMiddleware, 410)
        # Responses reach it after redirects and retries.
        add("DOWNLOADER_MIDDLEWARES", RenderMiddleware, 540)
        _wrap_download_path(settings)
        if config.markdown_dir:
            add("EXTENSIONS", MarkdownFolder, 0)
        if config.explain_dir:
            add("EXTENSIONS", load_object("scrapy_autoextract.explain.doubtful.DoubtfulPages"), 0)
        if self._automatic:
            settings["FEED_EXPORTERS"].setdefault("csv", CsvExporter)
            settings.set("FEED_EXPORT_ENCODING", "utf-8", "addon")
            settings.set("SCHEDULER_PRIORITY_QUEUE", FairQueue, "addon")
            settings.set("SCRAPER_SLOT_MAX_ACTIVE_SIZE", 32_000_000, "addon")
            if config.uses_redis:
                _share_queue(settings, config)


def _has_pipeline(settings: Settings) -> bool:
    listed = (load_object(name) for name, order in settings["ITEM_PIPELINES"].items() if order is not None)
    return any(
        isinstance(pipeline, type) and issubclass(pipeline, AutoExtractPipeline) for pipeline in listed
    )


def _wrap_download_path(settings: Settings) -> None:
    """These replace the user's own, at whatever priority, and delegate to them."""
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    for scheme in "http", "https":
        if handlers.get(scheme):
            settings.set(delegate_setting(scheme), handlers[scheme], "addon")
            settings["DOWNLOAD_HANDLERS"].set(scheme, DownloadHandler, "cmdline")
    settings.set(delegate_setting("fingerprinter"), settings["REQUEST_FINGERPRINTER_CLASS"], "addon")
    settings.set("REQUEST_FINGERPRINTER_CLASS", Fingerprinter, "cmdline")


def _share_queue(settings: Settings, config: Config) -> None:
    if not find_spec("scrapy_redis"):
        raise SettingError("state in Redis needs scrapy-redis; install scrapy-autospider[redis]")
    if settings["JOBDIR"]:
        raise SettingError("JOBDIR is set; expected none with state in Redis, which resumes by itself")
    settings.set("SCHEDULER", "scrapy_redis.scheduler.Scheduler", "addon")
    settings.set("DUPEFILTER_CLASS", "scrapy_redis.dupefilter.RFPDupeFilter", "addon")
    settings.set("SCHEDULER_PERSIST", True, "addon")
    settings.set("REDIS_URL", config.state, "addon")
