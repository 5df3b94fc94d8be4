"""Takes a detail page to its item."""

from __future__ import annotations

import asyncio
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from ...items import shape_item
from ..url_keys import looks_like_index, url_key
from .duplicates import is_copy
from .parts import fetch_parts, joined, without_template

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy import Request
    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ..frontier import Frontier
    from ..runtime import Runtime
    from ..site_memory import SiteMemory
    from ..visit import Visit

# Held pages count against Scrapy's SCRAPER_SLOT_MAX_ACTIVE_SIZE, which must leave room for the others.
_SHARE_OF_SCRAPER_SLOT = 0.6
_POLL_SECONDS = 0.05
_HAS_ARTICLE = ("ok", "partial", "paywalled")
_MAY_PASS = ("blocked", "needs_rendering", "error")


class Articles:
    def __init__(self, runtime: Runtime, frontier: Frontier, memories: Mapping[str, SiteMemory]) -> None:
        self._runtime, self._frontier, self._memories = runtime, frontier, memories
        self._config, self._report = runtime.config, runtime.report
        self._spider: Any = runtime.crawler.spider
        slot_size = runtime.crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._room_to_hold = _SHARE_OF_SCRAPER_SLOT * slot_size

    async def item(self, visit: Visit, response: Response, result: PageResult) -> Any:
        """Return the page's item, or settle *visit* and return ``None``."""
        memory, detail = self._memories[visit.site], result.detail
        if detail["status"] in _HAS_ARTICLE:
            address = visit.url if response.request and response.request.body else response.url
            if is_copy(self._frontier.store, visit, address, detail, by_text=self._config.mode == "site"):
                return self._drop(visit, "duplicate")
            memory.learn_text(detail["title"], detail["content"] or "")
            if visit.lead == "list":
                memory.learn_shape(response.url)
        if self._runtime.period.excludes(detail["datetime"]):
            return self._frontier.leave(replace(visit, date=detail["datetime"]), "date")
        parts, whole = [(response, result)], True
        if result.next_part and detail["status"] in ("ok", "empty"):
            parts, whole = await fetch_parts(self._runtime, visit, self._frontier.inherited(visit), parts[0])
            for part, _ in parts[1:]:
                self._frontier.store.add(replace(visit, url=part.url), "done")
        if detail["content"]:
            await self._hold(memory, response)
        details = [
            await without_template(self._runtime, part, self._template(memory, part[1])) for part in parts
        ]
        detail = joined(details)
        if not whole:
            detail["status"] = "partial"
        elif detail["status"] == "list":
            if self._is_index(visit, response.url, memory):
                return self._drop(visit, "index_page")
            if detail["content"] and memory.gave_articles(response.url):
                detail["status"] = "ok"  # an article made mostly of links
        elif detail["status"] == "needs_rendering" and "playwright" in response.flags:
            detail["status"] = "empty"
        final = whole and detail["status"] not in _MAY_PASS
        return self.finish(visit, response, replace(result, detail=detail), final=final)

    def finish(self, visit: Visit, response: Response, result: PageResult, *, final: bool) -> Any:
        found = self._runtime.fields(response, result)
        if visit.entry:
            found["title"] = found["title"] or visit.entry["title"]
            found["datetime"] = found["datetime"] or visit.entry["datetime"]
        if self._runtime.period.excludes(found["datetime"]):
            return self._frontier.leave(replace(visit, date=found["datetime"]), "date")
        if self._frontier.items_left(visit.site) <= 0:
            return self._frontier.leave(visit, "max_items")
        if self._runtime.skip_reason(visit.site, response, found):
            return self._frontier.retry_later(visit, lasting=True)
        item = self._spider.amend_item(
            shape_item(found, self._runtime.wanted, self._config.field_map), response
        )
        if item is None:
            return self._drop(visit, "hook")
        self._report.item(visit.site, found)
        if (
            self._config.max_items
            and self._frontier.store.count(f"items {visit.site}", 1) == self._config.max_items
        ):
            self._report.paging_stopped(visit.site, "max_items")
        self._frontier.expect_item(cast("Request", response.request), visit, final=final)
        return item

    def _drop(self, visit: Visit, reason: str) -> None:
        self._report.skipped(visit.site, visit.url, reason)
        self._frontier.settle(visit, "done")

    def _is_index(self, visit: Visit, url: str, memory: SiteMemory) -> bool:
        if looks_like_index(url) or url_key(url) in map(url_key, (visit.landing, visit.root)):
            return visit.lead != "user"
        return self._config.mode == "site" and not memory.gave_articles(url)

    def _template(self, memory: SiteMemory, result: PageResult) -> frozenset[str]:
        content = result.detail["content"]
        return memory.template_in(content) if content and self._config.drop_repeated else frozenset()

    async def _hold(self, memory: SiteMemory, response: Response) -> None:
        """Wait until the site's first pages are in, so that the first items gain from them too."""
        if memory.has_learned or len(response.body) > self._room_to_hold:
            return
        self._runtime.reader.release(response)
        self._room_to_hold -= len(response.body)
        deadline, quiet_polls = time.monotonic() + self._config.hold_time, 0
        while (
            not (memory.has_learned or self._runtime.stopping or quiet_polls > 2)
            and time.monotonic() < deadline
        ):
            await asyncio.sleep(_POLL_SECONDS)
            quiet_polls = 0 if self._runtime.crawler.engine.downloader.active else quiet_polls + 1
        self._room_to_hold += len(response.body)
