"""The add-on. It lists our components in Scrapy's settings, for the spiders that use them."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from scrapy.utils.misc import load_object

from ..options.settings import RunOptions, SettingError
from ..outputs.database_feeds import take_database_feeds
from ..outputs.exporters import XmlExporter
from .caching import use_cache
from .component import has_component
from .file_feeds import take_file_feeds
from .internals import FairQueue, is_trial_command
from .logins import LoginMiddleware
from .middlewares import CredentialsMiddleware, RefreshMiddleware, ScopeMiddleware, SpiderMiddleware
from .rendering import RenderMiddleware
from .searching import SearchMiddleware
from .storage import CsvFeedExporter
from .wiring import Wiring

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.settings import Settings


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._automatic = hasattr(crawler.spidercls, "parse_auto")
        self._is_trial, self._spider = is_trial_command(crawler), crawler.spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Addon:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        config = RunOptions.read(settings)
        if not (
            self._automatic
            or has_component(settings, "ITEM_PIPELINES", "scrapy_autoextract.AutoExtractPipeline")
        ):
            return
        take_file_feeds(settings, config, self._spider)
        take_database_feeds(settings)
        use_cache(settings, config)
        add = settings.setdefault_in_component_priority_dict
        add("EXTENSIONS", Wiring, 0)
        if not has_component(settings, "EXTENSIONS", Wiring):
            raise SettingError(
                "EXTENSIONS switches off scrapy_autoextract.plugin.wiring.Wiring, which is required"
            )
        # Nearest the engine, to see items and requests as they finally are.
        add("SPIDER_MIDDLEWARES", SpiderMiddleware, 10)
        add("DOWNLOADER_MIDDLEWARES", ScopeMiddleware, 40)
        # After the default headers and HTTP authentication; before cookies and proxies.
        add("DOWNLOADER_MIDDLEWARES", CredentialsMiddleware, 410)
        # Responses reach these after redirects and retries, the last of them first.
        add("DOWNLOADER_MIDDLEWARES", LoginMiddleware, 535)
        add("DOWNLOADER_MIDDLEWARES", RenderMiddleware, 540)
        add("DOWNLOADER_MIDDLEWARES", SearchMiddleware, 545)
        # Responses reach it after decompression, and before Scrapy's middleware for a meta refresh.
        add("DOWNLOADER_MIDDLEWARES", RefreshMiddleware, 585)
        if self._automatic:
            settings["FEED_EXPORTERS"].setdefault("csv", CsvFeedExporter)
            settings["FEED_EXPORTERS"].setdefault("xml", XmlExporter)
            settings.set("FEED_EXPORT_ENCODING", "utf-8", "addon")
            settings.set("SCHEDULER_PRIORITY_QUEUE", FairQueue, "addon")
            settings.set("SCRAPER_SLOT_MAX_ACTIVE_SIZE", 32_000_000, "addon")
            if self._is_trial:
                settings.set("JOBDIR", None, "cmdline")
            elif config.uses_redis:
                _share_queue(settings, config)


def is_listed(addons: Any) -> bool:
    """Return whether the ``ADDONS`` setting has our add-on switched on, under any of its names."""
    listed = (load_object(name) for name, order in addons.items() if order is not None)
    return any(isinstance(addon, type) and issubclass(addon, Addon) for addon in listed)


def _share_queue(settings: Settings, config: RunOptions) -> None:
    if not find_spec("scrapy_redis"):
        raise SettingError("state in Redis needs scrapy-redis; install scrapy-autospider[redis]")
    if settings["JOBDIR"]:
        raise SettingError("JOBDIR is set; expected none with state in Redis, which resumes by itself")
    settings.set("SCHEDULER", "scrapy_autoextract.plugin.redis_scheduler.RedisScheduler", "addon")
    settings.set("DUPEFILTER_CLASS", "scrapy_redis.dupefilter.RFPDupeFilter", "addon")
    settings.set("SCHEDULER_PERSIST", True, "addon")
    settings.set("REDIS_URL", config.state, "addon")
    # With scrapy-redis's default, the client would wait twice for a frozen server.
    parameters = {"retry_on_timeout": False, **settings.getdict("REDIS_PARAMS")}
    settings.set("REDIS_PARAMS", parameters, settings.getpriority("REDIS_PARAMS") or "addon")
