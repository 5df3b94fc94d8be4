"""Handles the responses that are lists, or should have been: pages, feeds, sitemaps and JSON."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from ...extraction.json_api.values import parse_json
from ...extraction.listing.feeds import BadFeed, read_feed
from ...plugin.meta import is_start
from ..crawl_page import WHOLE_LIST
from ..failures import Cause
from ..request_spec import RequestSpec
from .list_pages import ListPage, from_json
from .rows import rows_owner

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.http import Response

    from ...extraction.entries import Row
    from ...extraction.page_result import PageResult
    from ...options.settings import RunOptions
    from ...plugin.delivery import Found
    from ..changes.removals import Removals
    from ..crawl_page import CrawlPage
    from ..details.item_fields import Judged
    from ..frontier import Frontier
    from ..report import Report
    from .explorer import Explorer
    from .lists import Lists
    from .rows import RowRecords

    Wanted = Callable[[Any], bool]
    """The spider's `filter_link`, for one response."""


class ListHandler:
    def __init__(
        self,
        config: RunOptions,
        frontier: Frontier,
        lists: Lists,
        rows: RowRecords,
        removals: Removals,
        explorer: Explorer,
        report: Report,
        judged: Judged,
    ) -> None:
        self._config, self._frontier, self._lists, self._rows = config, frontier, lists, rows
        self._removals, self._explorer, self._report, self._judged = removals, explorer, report, judged

    def handle(self, page: CrawlPage, listed: ListPage, wanted: Wanted) -> tuple[Found | None, int]:
        """Return the page's own records, and how many of its entries are new."""
        if self._frontier.is_left_from_earlier_walk(page) and listed.is_first_page_for(page):
            self.fail(page, Cause("notice", "redirects to the list's first page"))
            return None, 0
        # JSON rows with no link are output as they are, because there is no page to fetch.
        has_no_pages = listed.json_list and not (
            listed.json_list.is_from_browser or listed.json_list.layout.url
        )
        if self._config.each == "row" or has_no_pages:
            return self._as_rows(page, listed, wanted)
        entries, new = self._lists.entries(page, listed), 0
        keys = [spec.key for spec, _ in entries]
        if page.purpose == "last_page":
            self._lists.look_at_last_page(page, listed, keys)
        else:
            new, rechecked = self._lists.queue(page, listed, entries, wanted)
            self._lists.turn(page, listed, keys, new, must_go_on=rechecked > 0)
        # The rest of a list in the browser has no address, so a resumed job opens the list again.
        is_interrupted = listed.rendering and listed.rendering.stop == "interrupted"
        self._frontier.settle(page, "pending" if is_interrupted else "done")
        return None, new

    def _as_rows(self, page: CrawlPage, listed: ListPage, wanted: Wanted) -> tuple[Found, int]:
        found, keys = self._rows.records(page, listed, wanted)
        if page.purpose == "last_page":
            self._lists.look_at_last_page(page, listed, keys)
        else:
            is_recheck = self._config.recheck is not None
            is_whole = self._lists.turn(page, listed, keys, len(found.fields), must_go_on=is_recheck)
            if is_whole and is_recheck and self._config.mode == "list":
                self._frontier.queue_list(page.restarted(page.walk, "removals"))
        return found, len(found.fields)

    def removed_rows(self, page: CrawlPage) -> Found:
        return self._removals.of_rows(page, rows_owner(page))

    def feed(self, page: CrawlPage, response: Response, wanted: Wanted) -> Found | None:
        try:
            content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
            feed = read_feed(response.body, response.url, content_type)
        except BadFeed as error:
            self.fail(page, Cause("no_list", f"holds no list ({error})", lasting=True))
            return None
        source = replace(page, parent=response.url)
        self._explorer.add(source, feed.sitemaps, "feed", "sitemap")
        self._explorer.add(source, feed.pages, "auto", "sitemap")
        if feed.entries and self._config.mode != "pages":
            following = RequestSpec(feed.next_page) if feed.next_page else None
            return self.handle(
                page, ListPage(response.url, cast("list[Row]", feed.entries), following), wanted
            )[0]
        self._frontier.settle(page, "done")
        return None

    def json(self, page: CrawlPage, response: Response, wanted: Wanted) -> Found | None:
        data = parse_json(getattr(response, "text", None) or response.body)
        if listed := from_json(page, response, data):
            return self.handle(page, listed, wanted)[0]
        self.no_list(page, response, None)
        return None

    def fail(self, page: CrawlPage, cause: Cause) -> None:
        is_missing = cause.is_gone or cause.reason in ("no_list", "notice")
        # The list may have become shorter. If it still leads to the page, the second walk reports that.
        if page.purpose == "last_page" or (is_missing and self._frontier.is_left_from_earlier_walk(page)):
            self._frontier.queue_list(page.restarted(WHOLE_LIST))
        elif not (page.kind == "list" and cause.is_of_the_page and self._lists.try_browser(page)):
            self._frontier.fail(page, cause)
            return
        self._frontier.settle(page, "done")

    def no_list(self, page: CrawlPage, response: Response, result: PageResult | None) -> None:
        status = result.detail["status"] if result else "not_html"
        cause = Cause(
            "no_list", "holds no list" + ("" if status in ("ok", "list") else f" (status {status})"), True
        )
        if page.found_via in ("user", "list"):
            self._judged(response, "list", status, 0.0)
        if page.kind == "list" and (page.number > 1 or page.purpose != "walk"):
            self.fail(page, cause)
            return
        if page.found_via == "user":
            if self._config.mode == "list" or status not in ("ok", "list", "empty"):
                self._report.failed(
                    page.start, response.url, cause.reason, cause.message, is_start=is_start(response.request)
                )
        elif status in ("ok", "list", "empty", "not_html"):
            self._report.skipped(page.start, response.url, "not_article")
        else:
            self._report.page(page.start, response.url, status)
        self._frontier.settle(page, "done")
