"""Takes a detail page to its records."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from ...extraction.results import USABLE_STATUSES
from ..failures import Cause
from ..output.delivery import Settlement
from ..retries import SECOND_LOOKS
from ..state.store import Record
from ..url_keys import digest, looks_like_index, url_key
from .duplicates import is_copy
from .item_fields import record_id
from .notices import Notices, is_suspect, is_unconfirmed
from .parts import joined

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ...extraction.results import Detail
    from ...settings import Config
    from ..crawl_page import CrawlPage
    from ..discovery.period import Period
    from ..frontier import Frontier
    from ..output.report import Report
    from ..site_memory import SiteMemory
    from ..state.store import Store
    from .holding import Holding
    from .item_fields import ItemFields
    from .parts import Parts

# A page with one of these gave no good record, and may give one on another day.
_MAY_PASS = ("blocked", "needs_rendering", "error", "empty", "not_found", "list", "garbled")

Found = tuple[list[dict[str, Any]], Settlement]
"""The fields of each record, and what to write to the state once they are stored."""


class Articles:
    def __init__(
        self,
        config: Config,
        store: Store,
        frontier: Frontier,
        report: Report,
        period: Period,
        memories: Mapping[str, SiteMemory],
        parts: Parts,
        holding: Holding,
        fields: ItemFields,
    ) -> None:
        self._config, self._store, self._frontier, self._report = config, store, frontier, report
        self._period, self._memories, self._parts = period, memories, parts
        self._holding, self._fields, self._notices = holding, fields, Notices(store)

    async def records(self, page: CrawlPage, response: Response, result: PageResult) -> Found | None:
        """Return the page's records, or settle *page* and return ``None``."""
        memory, detail, retry_reason = self._memories[page.site], result.detail, None
        if detail["status"] in USABLE_STATUSES:
            if is_unconfirmed(page, detail) and not result.product:
                if await self._is_notice(page, response, detail):
                    self._frontier.fail(page, Cause("notice", "shows the same text as other addresses"))
                    return None
                if is_suspect(page, response.url, detail) and page.history.failures < SECOND_LOOKS:
                    retry_reason = "unconfirmed"
            address = response.url if page.spec.is_plain else page.spec.address
            if is_copy(self._store, page, address, detail, by_text=self._config.mode != "list"):
                self._skip(page, "duplicate", retry=bool(retry_reason))
                return None
            memory.learn_text(detail["title"], detail["content"] or "")
            if page.found_via == "list":
                memory.learn_shape(response.url)
        if self._period.excludes(detail["datetime"]):
            self._frontier.leave(replace(page, date=detail["datetime"]), "date")
            return None
        detail, is_whole = await self._whole_article(page, response, result, memory)
        if not is_whole:
            detail["status"] = retry_reason = "partial"
        elif detail["status"] == "list":
            if self._is_list_again(page, response.url):
                self._frontier.fail(page, Cause("notice", "redirects to the list"))
                return None
            if self._is_index(page, response.url, memory):
                self._skip(page, "index_page", retry=url_key(response.url) != url_key(page.url))
                return None
            if detail["content"] and memory.gave_articles(response.url):
                detail["status"] = "ok"  # an article made mostly of links
        elif detail["status"] == "needs_rendering" and "playwright" in response.flags:
            detail["status"] = "empty"
        if _may_pass(detail):
            retry_reason = detail["status"]
        return self.finish(page, response, replace(result, detail=detail), retry_reason)

    def finish(
        self, page: CrawlPage, response: Response, result: PageResult, retry_reason: str | None = None
    ) -> Found | None:
        found = self._fields.of(response, result) | {"id": record_id(page.key)}
        if page.entry:
            found["title"] = found["title"] or page.entry["title"]
            found["datetime"] = found["datetime"] or page.entry["datetime"]
        if self._period.excludes(found["datetime"]):
            self._frontier.leave(replace(page, date=found["datetime"]), "date")
            return None
        if self._frontier.items_left(page.site) <= 0:
            self._frontier.leave(page, "max_items")
            return None
        if reason := self._fields.skip_reason(page.start, response, found):
            self._frontier.retry_later(page, reason)
            return None
        record = Record(page.key, found["id"], digest(found["title"], found["content"]))
        if retry_reason in (None, "unconfirmed"):
            earlier = page.history.failures and self._store.record(page.key, record.id)
            is_repeat = bool(earlier and earlier.digest == record.digest)
            self._report.coverage(page.start, found)
        else:
            is_repeat = page.history.emitted_status == found["status"]
            page = page.with_history(emitted_status=found["status"])
        settlement = Settlement(page, [record] * (retry_reason in (None, "unconfirmed")), retry_reason)
        return [] if is_repeat else [found], settlement

    async def _is_notice(self, page: CrawlPage, response: Response, detail: Detail) -> bool:
        holders = self._notices.register(page, detail)
        if is_suspect(page, response.url, detail):
            await self._holding.for_next_pages(page, response, lambda: self._notices.is_notice(page, detail))
        if not self._notices.is_notice(page, detail):
            return False
        for key in holders:  # the first addresses may have passed for articles
            state, other = self._store.find(key) or (None, page)
            if state == "done" and other.history.last_run == self._store.run:
                self._store.overwrite(other.with_history(failures=1), "later")
        return True

    async def _whole_article(
        self, page: CrawlPage, response: Response, result: PageResult, memory: SiteMemory
    ) -> tuple[Detail, bool]:
        """Return the article with all of its parts and without the site's text, and whether no part is missing."""
        parts, is_whole = [(response, result)], True
        if result.next_part and result.detail["status"] in ("ok", "empty"):
            parts, is_whole = await self._parts.fetch(page, parts[0])
            for part, _ in parts[1:]:
                self._store.add(page.leading_to(part.url, "detail").with_history(outcome="part"), "done")
        if result.detail["content"]:
            await self._holding.until_learned(page, response, memory)
        details = [
            await self._parts.without_template(part, self._template(memory, part[1])) for part in parts
        ]
        return joined(details), is_whole

    def _skip(self, page: CrawlPage, reason: str, *, retry: bool) -> None:
        if retry and page.history.failures < SECOND_LOOKS:
            self._report.skipped(page.start, page.url, reason)
            self._frontier.retry_later(page, reason)
        else:
            self._frontier.drop(page, reason)

    def _is_list_again(self, page: CrawlPage, url: str) -> bool:
        lists = map(url_key, filter(None, (page.landing, page.root, page.parent)))
        is_redirected = url_key(url) != url_key(page.url)
        return (
            is_redirected and page.found_via != "user" and (url_key(url) in lists or "/" not in url_key(url))
        )

    def _is_index(self, page: CrawlPage, url: str, memory: SiteMemory) -> bool:
        if looks_like_index(url) or url_key(url) in map(url_key, (page.landing, page.root)):
            return page.found_via != "user"
        return self._config.mode == "site" and not memory.gave_articles(url)

    def _template(self, memory: SiteMemory, result: PageResult) -> frozenset[str]:
        content = result.detail["content"]
        return memory.template_in(content) if content and self._config.drop_repeated else frozenset()


def _may_pass(detail: Detail) -> bool:
    has_media = any(
        cast("dict[str, Any]", detail)[name] for name in ("images", "videos", "embeds", "attachments")
    )
    return detail["status"] in _MAY_PASS and not (detail["status"] == "empty" and has_media)
