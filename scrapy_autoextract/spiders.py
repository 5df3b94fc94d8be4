"""The spider classes."""

from __future__ import annotations

import difflib
import inspect
import logging
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.http import Response  # scrapy-poet evaluates the callbacks' annotations at run time

from .options.settings import DECLARED, PREFIX, RunOptions, SettingError
from .options.start_file import Start, read_starts
from .plugin.addon import is_listed
from .plugin.component import built_by_addon
from .plugin.driver import Driver

if TYPE_CHECKING:
    from collections.abc import Sequence

    from scrapy.crawler import Crawler
    from twisted.python.failure import Failure

    from .extraction.types.entries import Entry

    _Base = Spider
else:
    _Base = object

logger = logging.getLogger(__name__)


class AutoExtractMixin(_Base):
    """Adds the callbacks `parse_auto`, `parse_list` and `parse_detail`. Put it before the spider class.

    Job folders and Redis queues store the names of the callbacks and of `autoextract_failed`.
    """

    autoextract_starts: Sequence[Start] = ()
    """The start URLs that the settings give, with their own options."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Any:
        _move_arguments_to_settings(cls, crawler, kwargs)
        config = RunOptions.read(crawler.settings)
        if not is_listed(crawler.settings["ADDONS"]):
            if crawler.settings["ADDONS"].get("scrapy_autoextract.Addon", 0) is None:
                raise SettingError(
                    f"ADDONS switches off scrapy_autoextract.Addon, which {cls.__name__} requires"
                )
            crawler.settings["ADDONS"]["scrapy_autoextract.Addon"] = 500
        spider = super().from_crawler(crawler, *args, **kwargs)
        if starts := [*map(Start, config.start_urls), *(read_starts(config.urls) if config.urls else ())]:
            spider.autoextract_starts, spider.start_urls = starts, [start.url for start in starts]
        elif isinstance(spider.start_urls, str):
            raise SettingError(f"start_urls is {spider.start_urls!r}; expected a list of URLs")
        elif not spider.start_urls and cls.start is Spider.start:
            raise SettingError(
                f"{cls.__name__} has nothing to crawl; set start_urls, or pass -a start_urls=URL"
            )
        return spider

    def parse(self, response: Response, **kwargs: Any) -> Any:
        if super().parse.__func__ is Spider.parse:  # type: ignore[attr-defined]
            return self.parse_auto(response)
        return super().parse(response, **kwargs)

    async def parse_auto(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        """Read the page as a list or as a detail page, whichever it is."""
        async for result in built_by_addon(self.crawler, Driver).handle(response, "auto"):
            yield result

    async def parse_list(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        """Request the page's entries and its next page."""
        async for result in built_by_addon(self.crawler, Driver).handle(response, "list"):
            yield result

    async def parse_detail(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        """Yield the page's item."""
        async for result in built_by_addon(self.crawler, Driver).handle(response, "detail"):
            yield result

    async def autoextract_visit(self, response: Response) -> AsyncIterator[Any]:
        """The callback for a page that must not reach an overriding callback unless it has news."""
        async for result in built_by_addon(self.crawler, Driver).handle_overridden(response):
            yield result

    def autoextract_failed(self, failure: Failure) -> Any:
        """The errback: counts and logs a page that could not be downloaded."""
        return built_by_addon(self.crawler, Driver).failed(failure.request, failure.value)  # type: ignore[attr-defined]

    def filter_link(self, entry: Entry, response: Response) -> bool:
        """Hook: return whether to follow *entry* of the list page *response*."""
        return True

    def amend_item(self, item: dict[str, Any], response: Response) -> Any:
        """Hook: return the item to yield, of any type, or several, or ``None``. It may also be a generator."""
        return item


class AutoSpider(AutoExtractMixin, Spider):
    """Yields an item for each entry of the lists at ``start_urls``, over all of their pages."""


def _move_arguments_to_settings(spider_class: type, crawler: Crawler, arguments: dict[str, Any]) -> None:
    """``-a max_pages=2`` is ``AUTOEXTRACT_MAX_PAGES``, unless the spider's ``__init__`` takes that name."""
    own = set(inspect.signature(spider_class).parameters)
    for name in list(arguments):
        setting = PREFIX + name.upper().removeprefix(PREFIX)
        if name in own:
            continue
        if setting in DECLARED or name.upper().startswith(PREFIX):
            crawler.settings.set(setting, arguments.pop(name), "cmdline")
        elif not hasattr(spider_class, name):
            for close in difflib.get_close_matches(
                name, [known.name for known in DECLARED.values()], 1, 0.85
            ):
                logger.warning("The spider argument %s has no meaning here; did you mean %s?", name, close)
