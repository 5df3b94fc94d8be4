"""Sends each response to the list or the detail handler, and yields the requests and items that come of it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import isasyncgenfunction, iscoroutinefunction
from typing import TYPE_CHECKING, Any, cast

from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from ..extraction.page_result import PageResult
from ..extraction.results import USABLE_STATUSES, blank_detail
from .crawl_meta import meta_of, page_of, start_of
from .details.amending import Amender
from .discovery.feeds import BadFeed, Feed, read_feed
from .discovery.lists import WHOLE_LIST
from .failures import Cause, cause_of
from .reader import is_html_type
from .retries import SECOND_LOOKS
from .state.store import StateError
from .url_keys import looks_like_calendar, looks_like_index

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Mapping

    from scrapy import Request

    from ..extraction.hints.watching import HintWatch
    from ..extraction.page_result import Role
    from ..settings import Config
    from ..spiders import AutoExtractMixin
    from .crawl_page import CrawlPage
    from .details.articles import Articles, Found
    from .details.item_fields import Judged
    from .discovery.explorer import Explorer
    from .discovery.lists import Lists
    from .discovery.walks import Walks
    from .frontier import Frontier
    from .guards.scope import Scope
    from .output.delivery import Delivery
    from .output.health import HealthCheck
    from .output.report import Report
    from .reader import PageReader
    from .site_memory import SiteMemory

_SHORTEST_DAY = 200  # bytes; less on a calendar's page is "No events today"


class Router:
    def __init__(
        self,
        *,
        config: Config,
        reader: PageReader,
        frontier: Frontier,
        lists: Lists,
        walks: Walks,
        explorer: Explorer,
        articles: Articles,
        delivery: Delivery,
        scope: Scope,
        memories: Mapping[str, SiteMemory],
        report: Report,
        health: HealthCheck,
        hints: HintWatch,
        judged: Judged,
    ) -> None:
        self._config, self._reader, self._frontier = config, reader, frontier
        self._lists, self._walks, self._explorer, self._articles = lists, walks, explorer, articles
        self._delivery, self._scope, self._memories = delivery, scope, memories
        self._report, self._health, self._hints, self._judged = report, health, hints, judged
        self._amender = Amender(config)

    async def handle(self, response: Response, role: Role, spider: AutoExtractMixin) -> AsyncIterator[Any]:
        with suppress(StateError):
            page = page_of(response.request) or self._adopt(response, role)
            if page is None:
                return
            found = None
            if page.kind == "feed" or (role != "detail" and _may_be_feed(response)):
                self._feed(page, response, spider)
            else:
                found = await self._page(page, response, role, spider)
                self._reader.release(response)
            async for item in self._items(found, response, spider):
                yield item
            # Only a list's own follow-ups leave through its callback, so that depth and referrer are true.
            if role != "detail":
                for follow_up in self._frontier.requests(page.start):
                    yield follow_up

    def failed(self, request: Request, error: BaseException | None, spider: AutoExtractMixin) -> Any:
        """Return the errback's output. It is a plain iterator unless `amend_item` is asynchronous."""
        response, found = Response(request.url, request=request), None
        with suppress(StateError):
            found = self._failure(response, cause_of(error))
        # With no response, Scrapy does not pass an errback's output through the spider middleware.
        watched = iter if isinstance(error, HttpError) else partial(self._delivery.watch, request)

        async def awaited() -> AsyncIterator[Any]:
            for item in watched([item async for item in self._items(found, response, spider)]):
                yield item

        if iscoroutinefunction(spider.amend_item) or isasyncgenfunction(spider.amend_item):
            return awaited()
        records = self._expected(found, response)
        return watched(
            [item for one in records for item in self._amender.items(one, response, spider.amend_item)]
        )

    def _adopt(self, response: Response, role: Role) -> CrawlPage | None:
        request = cast("Request", response.request)
        page = self._frontier.adopt(request, response.url, role)
        taken = self._frontier.take(page)
        if taken is None and role == "detail":
            self._report.skipped(page.start, page.url, "duplicate")
            return None
        if self._config.mode == "site" and _is_start(request):
            self._explorer.guess_sitemaps(page, response.url)
        return taken or page

    async def _items(
        self, found: Found | None, response: Response, spider: AutoExtractMixin
    ) -> AsyncIterator[Any]:
        for record in self._expected(found, response):
            items = await self._amender.awaited_items(record, response, spider.amend_item)
            if not items:
                self._report.skipped(start_of(cast("Request", response.request)), record["url"], "hook")
            for item in items:
                yield item

    def _expected(self, found: Found | None, response: Response) -> list[dict[str, Any]]:
        if found:
            self._delivery.expect(cast("Request", response.request), found[1])
        return found[0] if found else []

    def _failure(self, response: Response, cause: Cause) -> Found | None:
        request = cast("Request", response.request)
        page = page_of(request)
        if page is None:
            self._report.failed(
                start_of(request), request.url, cause.reason, cause.message, is_start=_is_start(request)
            )
        elif cause.reason == "interrupted":
            self._frontier.settle(page, "pending")
        elif cause.reason == "offsite":
            self._report.skipped(page.start, request.url, "offsite")
            # A site may send every visitor to a status page on another host for a night.
            if page.kind == "detail" and page.history.failures < SECOND_LOOKS:
                self._frontier.retry_later(page, "offsite")
            else:
                self._frontier.finish(page, "offsite")
        elif cause.reason == "too_large" and page.kind == "detail":
            return self._articles.finish(page, response, PageResult(detail=blank_detail("too_large")))
        else:
            if self._config.mode == "site" and cause.reason in ("http_404", "http_410"):
                self._explorer.note_missing(page)
            self._fail(page, cause)
        return None

    def _fail(self, page: CrawlPage, cause: Cause) -> None:
        if page.kind == "list" and page.purpose == "last_page":  # the list may have become shorter
            self._lists.restart(page, WHOLE_LIST)
            self._frontier.settle(page, "done")
        else:
            self._frontier.fail(page, cause)

    async def _page(
        self, page: CrawlPage, response: Response, role: Role, spider: AutoExtractMixin
    ) -> Found | None:
        asked = self._reader.asking(cast("Request", response.request), role)
        result = await self._reader.read(response, asked)
        if role == "auto" and result.is_list and self._has_article_shape(page, response):
            result = await self._reader.read(response, replace(asked, role="detail"))
        if result.is_list or role == "list":
            self._hints.see(page.site, response.url, result)
        article = None
        if result.is_list:
            rendering = self._reader.rendering_of(response)
            fruitful = self._lists.follow(page, response, result, rendering, spider.filter_link) > 0
            # The rest of a list in the browser has no address, so a resumed job opens the list again.
            self._frontier.settle(
                page, "pending" if rendering and rendering.stop == "interrupted" else "done"
            )
        elif role == "detail" and page.kind == "detail":
            article, fruitful = page, result.detail["status"] == "ok"
        elif role == "detail" or (role == "auto" and self._is_article(page, response, result)):
            article = self._frontier.take(replace(page, kind="detail"))
            if not (fruitful := article is not None):
                self._report.skipped(page.start, page.url, "duplicate")
            self._frontier.settle(page, "done")
        else:
            fruitful = False
            self._no_list(page, response, result.detail["status"])
        if asked.explore:
            self._explorer.explore(page, response.url, result, fruitful=fruitful)
        if article is None:
            return None
        if asked.explore and result.detail["status"] == "list" and page.found_via == "list":
            self._explorer.reread_as_list(page)
        self._walks.note_date(article, result.detail["datetime"])
        return await self._articles.records(article, response, result)

    def _has_article_shape(self, page: CrawlPage, response: Response) -> bool:
        unsure = page.found_via == "sitemap" and not looks_like_index(response.url)
        return unsure and self._memories[page.site].gave_articles(response.url)

    def _is_article(self, page: CrawlPage, response: Response, result: PageResult) -> bool:
        """Return whether a page that was not linked from a list is an article."""
        detail = result.detail
        readable = detail["status"] in USABLE_STATUSES
        if page.found_via == "user":
            if not _is_start(cast("Request", response.request)):
                return detail["status"] != "list"
            if self._config.mode == "list":
                return readable and not self._health.was_list(page.start)
        if looks_like_index(response.url) or not self._scope.allows_article(response.url):
            return False
        if looks_like_calendar(response.url) and len((detail["content"] or "").encode()) < _SHORTEST_DAY:
            return False
        if self._memories[page.site].gave_articles(response.url):
            return detail["status"] != "not_html"
        # About, contact and terms pages have a body too, but no date. A home page is never an article.
        is_home = response.url.count("/") <= 3 and response.url.endswith("/")
        return readable and not is_home and bool(detail["datetime"] or result.product)

    def _no_list(self, page: CrawlPage, response: Response, status: str) -> None:
        cause = Cause(
            "no_list", "holds no list" + ("" if status in ("ok", "list") else f" (status {status})"), True
        )
        if page.found_via in ("user", "list"):
            self._judged(response, "list", status, 0.0)
        if page.found_via == "user":
            if self._config.mode == "list" or status not in ("ok", "list", "empty"):
                is_start = _is_start(cast("Request", response.request))
                self._report.failed(page.start, response.url, cause.reason, cause.message, is_start=is_start)
            self._frontier.settle(page, "done")
        elif page.kind == "list" and (page.number > 1 or page.purpose != "walk"):
            self._fail(page, cause)
        else:
            if status in ("ok", "list", "empty", "not_html"):
                self._report.skipped(page.start, response.url, "not_article")
            else:
                self._report.page(page.start, response.url, status)
            self._frontier.settle(page, "done")

    def _feed(self, page: CrawlPage, response: Response, spider: AutoExtractMixin) -> None:
        try:
            feed = read_feed(response.body, response.url)
        except BadFeed as error:
            self._frontier.fail(page, Cause("no_list", f"holds no list ({error})", lasting=True))
            feed = Feed()
        if feed.entries:
            result = PageResult(is_list=True, entries=feed.entries)
            self._lists.follow(page, response, result, None, spider.filter_link)
        source = replace(page, parent=response.url)
        self._explorer.add(source, feed.sitemaps, "feed", "sitemap")
        self._explorer.add(source, feed.pages, "auto", "sitemap")
        self._frontier.settle(page, "done")


def _is_start(request: Request) -> bool:
    meta = meta_of(request)
    return meta is None or meta.is_start


def _may_be_feed(response: Response) -> bool:
    content_type = response.headers.get("Content-Type") or b""
    return not is_html_type(content_type) and (b"xml" in content_type or response.url.endswith(".xml.gz"))
