"""Takes a detail page to its records."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from ...extraction.page_result import PageResult
from ...extraction.results import USABLE_STATUSES, blank_detail
from ...plugin.meta import redirected_from
from ..changes.snapshots import STOCK_SIGNS
from ..crawl_page import detail_key
from ..failures import Cause
from ..retries import SECOND_LOOKS
from ..urls import looks_like_index, url_key
from .duplicates import is_copy
from .item_fields import record_id
from .notices import is_suspect, is_unconfirmed
from .page_records import limited, needs_second_look, retried, with_validators

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy.http import Response

    from ...extraction.results import Detail
    from ...options.settings import RunOptions
    from ...plugin.delivery import Found
    from ...state.store import Store
    from ..changes.removals import Removals
    from ..crawl_page import CrawlPage
    from ..discovery.period import Period
    from ..discovery.walks import Walks
    from ..frontier import Frontier
    from ..report import Report
    from ..site_memory import SiteMemory
    from .item_fields import ItemFields
    from .notices import Notices
    from .page_records import PageRecords
    from .parts import Article, Parts

# A page with one of these gave no good record, and may give one on another day.
_MAY_PASS = ("blocked", "needs_rendering", "error", "empty", "not_found", "list", "garbled", "broken")


class Articles:
    """Each method that returns no records has settled its page."""

    def __init__(
        self,
        *,
        config: RunOptions,
        store: Store,
        frontier: Frontier,
        report: Report,
        period: Period,
        memories: Mapping[str, SiteMemory],
        walks: Walks,
        notices: Notices,
        parts: Parts,
        fields: ItemFields,
        records: PageRecords,
        removals: Removals,
    ) -> None:
        self._config, self._store, self._frontier, self._report = config, store, frontier, report
        self._period, self._memories, self._walks, self._notices = period, memories, walks, notices
        self._parts, self._fields, self._records, self._removals = parts, fields, records, removals

    async def records(self, page: CrawlPage, response: Response, result: PageResult) -> Found | None:
        memory, detail = self._memories[page.site], result.detail
        self._walks.note_date(page, detail["datetime"])
        if page.is_stored and detail["status"] == "not_found":
            return self._removals.page_is_missing(page, self._frontier)
        if self._is_sent_to_known_page(page, response.url):
            is_sent_back = page.is_list_or_home(response.url)
            if is_sent_back and page.is_stored:
                self._frontier.fail(page, Cause("notice", "redirects to the list"))
            else:
                self._skip(page, "duplicate", retry=is_sent_back)
            return None
        is_doubted = False
        if detail["status"] in USABLE_STATUSES:
            asked = self._notices.as_asked(page)
            if is_unconfirmed(asked, detail) and not result.product:
                if await self._notices.is_notice(asked, response, detail):
                    self._frontier.fail(page, Cause("notice", "shows the same text as other addresses"))
                    return None
                is_doubted = is_suspect(page, response.url, detail) and page.history.failures < SECOND_LOOKS
            if not self._is_first_copy(page, response, detail, memory):
                self._skip(page, "duplicate", retry=is_doubted)
                return None
        if result.stock:
            memory.shop.learn(page.key, result.stock)
        if self._period.excludes(detail["datetime"]):
            self._frontier.leave(replace(page, date=detail["datetime"]), "date")
            return None
        article = await self._parts.whole(page, response, result, memory)
        if not self._is_article(page, response, article.detail, memory):
            return None
        if result.product and result.stock:
            result = replace(result, product=memory.shop.judged(result.product, result.stock))
        if not article.is_whole or _may_pass(article.detail):
            return self._failed(page, response, replace(result, detail=article.detail))
        is_doubted |= article.may_be_cut and page.history.failures < SECOND_LOOKS
        found = await self._good(page, response, replace(result, detail=article.detail), article)
        return retried(found, "unconfirmed") if found and is_doubted and not page.is_stored else found

    def failure(self, page: CrawlPage, response: Response, cause: Cause) -> Found | None:
        """Handle a detail page that could not be downloaded."""
        if page.is_stored and cause.is_gone:
            return self._removals.page_is_missing(page, self._frontier)
        if page.is_stored and cause.reason == "http_304":
            self._report.count(page.start, "not_modified")
            self._frontier.keep(page)
        elif cause.reason == "offsite":
            # A site may send every visitor to a status page on another host for a night.
            self._skip(page, "offsite", retry=True)
        elif cause.reason == "too_large" and not page.is_stored:
            found = self._kept_fields(page, response, PageResult(detail=blank_detail("too_large")))
            return self._records.good(page, found, []) if found else None
        else:
            self._frontier.fail(page, cause)
        return None

    def _is_sent_to_known_page(self, page: CrawlPage, url: str) -> bool:
        """Return whether *page* was redirected to one that has given its own item."""
        found = url_key(url) != url_key(page.url) and self._store.find(detail_key(url))
        return bool(found and found[1].is_stored)

    def _is_first_copy(self, page: CrawlPage, response: Response, detail: Detail, memory: SiteMemory) -> bool:
        address = page.spec.address if url_key(response.url) == url_key(page.url) else response.url
        if is_copy(self._store, page, address, detail, by_text=self._config.mode != "list"):
            return False
        memory.learn_text(detail["title"], detail["content"] or "")
        if page.found_via == "list":
            memory.learn_shape(response.url)
        if self._config.mode != "list" and not page.entry and detail["title"]:
            self._store.put(f"title {record_id(page.key)}", detail["title"])
        return True

    def _is_article(self, page: CrawlPage, response: Response, detail: Detail, memory: SiteMemory) -> bool:
        """Settle the status of a page that looks like a list or a shell. If it is no article, settle the page."""
        url, is_redirected = response.url, url_key(response.url) != url_key(page.url)
        if detail["status"] == "needs_rendering" and "playwright" in response.flags:
            detail["status"] = "empty"
        if detail["status"] != "list":
            return True
        if self._config.mode == "pages":
            detail["status"] = "ok" if detail["content"] else "empty"
            return True
        if is_redirected and page.found_via != "user" and page.is_list_or_home(url):
            self._frontier.fail(page, Cause("notice", "redirects to the list"))
            return False
        if looks_like_index(url) or url_key(url) in map(url_key, (page.landing, page.root)):
            is_index = page.found_via != "user"
        else:
            is_index = self._config.mode == "site" and not memory.gave_articles(url)
        if is_index:
            self._skip(page, "index_page", retry=is_redirected)
        elif detail["content"] and memory.gave_articles(url):
            detail["status"] = "ok"  # an article made mostly of links
        return not is_index

    def _failed(self, page: CrawlPage, response: Response, result: PageResult) -> Found | None:
        if page.is_stored:  # what was stored stays true until the page shows something else
            url = redirected_from(response.request) or response.url
            self._report.page(page.start, url, result.detail["status"])
            self._frontier.keep(page)
            return None
        found = self._kept_fields(page, response, result)
        return self._records.failed(page, found, found["status"]) if found else None

    async def _good(
        self, page: CrawlPage, response: Response, result: PageResult, article: Article
    ) -> Found | None:
        fields = self._kept_fields(page, response, result)
        if fields is None:
            return None
        page = with_validators(page, response if article.pages == 1 and not article.may_be_cut else None)
        page = page.with_history(parts=article.pages)
        if result.stock:
            fields[STOCK_SIGNS] = list(result.stock.shown) if result.stock.is_undecided else None
        found = self._records.good(page, fields, article.lines)
        if needs_second_look(found) and (restless := await self._parts.restless_lines(page, result)):
            found = self._records.good(page, fields, article.lines, restless)
        if not page.is_stored:
            self._report.coverage(page.start, fields)
        return limited(found, max(1, self._frontier.items_left(page.site)))

    def _kept_fields(self, page: CrawlPage, response: Response, result: PageResult) -> dict[str, Any] | None:
        """Return the page's fields, unless a limit or a setting leaves its item out."""
        found: dict[str, Any] = self._fields.of(response, result) | {"id": record_id(page.key)}
        if page.entry:
            found["title"] = found["title"] or page.entry["title"]
            found["datetime"] = found["datetime"] or page.entry["datetime"]
            found["attributes"] = {**page.entry.get("attributes", {}), **found["attributes"]}
        if self._period.excludes(found["datetime"]):
            self._frontier.leave(replace(page, date=found["datetime"]), "date")
        elif self._frontier.items_left(page.site) <= 0:
            self._frontier.leave(page, "max_items")
        elif reason := self._fields.skip_reason(page.start, response, found):
            self._frontier.retry_later(page, reason)
        else:
            return found
        return None

    def _skip(self, page: CrawlPage, reason: str, *, retry: bool) -> None:
        if retry and page.history.failures < SECOND_LOOKS:
            self._report.skipped(page.start, page.url, reason)
            self._frontier.retry_later(page, reason)
        else:
            self._frontier.drop(page, reason)


def _may_pass(detail: Detail) -> bool:
    has_media = any(
        cast("dict[str, Any]", detail)[name] for name in ("images", "videos", "embeds", "attachments")
    )
    is_cut = detail["status"] == "partial" and not detail["confidence"]
    return is_cut or (detail["status"] in _MAY_PASS and not (detail["status"] == "empty" and has_media))
