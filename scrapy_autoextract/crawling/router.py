"""Sends each response to the list or the detail handler, and yields the requests and items that come of it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import isasyncgenfunction, iscoroutinefunction
from typing import TYPE_CHECKING, Any, cast

from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from ..extraction.listing.feeds import is_feed
from ..extraction.results import USABLE_STATUSES
from ..plugin.meta import is_start, page_of, start_of
from ..state.store import StateError
from .details.amending import Amender
from .discovery.list_pages import from_html
from .failures import cause_of
from .scope import folder_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from scrapy import Request

    from ..extraction.hints.watching import HintWatch
    from ..extraction.page_result import PageResult, Role
    from ..options.settings import RunOptions
    from ..plugin.delivery import Delivery, Found
    from ..plugin.reader import PageReader
    from ..spiders import AutoExtractMixin
    from .crawl_page import CrawlPage
    from .details.articles import Articles
    from .discovery.content import ContentJudge
    from .discovery.explorer import Explorer
    from .discovery.list_handler import ListHandler, Wanted
    from .discovery.list_pages import ListPage
    from .failures import Cause
    from .frontier import Frontier
    from .report import Report

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s{0,99}(?:\[\s{0,99})?\{\s{0,99}"')


class Router:
    def __init__(
        self,
        *,
        config: RunOptions,
        reader: PageReader,
        frontier: Frontier,
        lists: ListHandler,
        articles: Articles,
        content: ContentJudge,
        explorer: Explorer,
        delivery: Delivery,
        report: Report,
        hints: HintWatch,
    ) -> None:
        self._config, self._reader, self._frontier = config, reader, frontier
        self._lists, self._articles, self._content, self._explorer = lists, articles, content, explorer
        self._delivery, self._report, self._hints = delivery, report, hints
        self._amender = Amender(config)

    # Responses

    async def handle(self, response: Response, role: Role, spider: AutoExtractMixin) -> AsyncIterator[Any]:
        with suppress(StateError):
            page = page_of(response.request) or await self._adopt(response, role)
            if page is None:
                return
            found = await self._route(page, response, role, lambda entry: spider.filter_link(entry, response))
            self._reader.release(response)
            async for item in self._items(found, response, spider):
                yield item
            # Only a list's own entries and next page are yielded from its callback, so that their depth and
            # referrer are right.
            if role != "detail":
                for follow_up in self._frontier.requests(page.start):
                    yield follow_up

    async def _adopt(self, response: Response, role: Role) -> CrawlPage | None:
        request = cast("Request", response.request)
        page = self._frontier.adopt(request, response.url, role)
        if self._config.mode == "pages" and is_start(request):
            links = (await self._reader.read(response, self._reader.asking(request, role))).links
            page = replace(page, landing=folder_of(response.url, links))
        taken = self._frontier.take(page)
        if taken is None and role == "detail":
            self._report.skipped(page.start, page.url, "duplicate")
            return None
        if self._config.mode != "list" and is_start(request):
            self._explorer.guess_sitemaps(page, response.url)
        return taken or page

    async def _route(self, page: CrawlPage, response: Response, role: Role, wanted: Wanted) -> Found | None:
        if role != "detail":
            if page.purpose == "removals":
                return self._lists.removed_rows(page)
            if page.json_list or (
                _JSON.match(response.body) and (page.found_via == "user" or page.kind != "auto")
            ):
                return self._lists.json(page, response, wanted)
            if page.kind == "feed" or is_feed(response.body):
                return self._lists.feed(page, response, wanted)
        asked = self._reader.asking(cast("Request", response.request), role)
        result = await self._reader.read(response, asked)
        if role == "auto" and result.is_list and self._content.has_article_shape(page, response.url):
            as_detail = await self._reader.read(response, replace(asked, role="detail"))
            result = (
                as_detail
                if page.found_via == "sitemap" or as_detail.detail["status"] in USABLE_STATUSES
                else result
            )
        if result.is_list or role == "list":
            self._hints.see(page.site, response.url, result)
        skip_reason = self._content.skip_reason(page, response.url, result) if asked.explore else None
        if asked.explore and not self._is_content(page, response.url, result, skip_reason):
            return None
        found, article = None, None
        if result.is_list:
            listed = from_html(response, result, self._reader.rendering_of(response))
            if asked.explore:
                listed = self._without_tools(listed, is_utility=skip_reason is not None)
            found, new = self._lists.handle(page, listed, wanted)
            fruitful = new > 0
        else:
            article, fruitful = self._article(page, response, result, role)
        if asked.explore:
            self._explorer.note(page, result, fruitful=fruitful, skip_reason=skip_reason)
            if not skip_reason:
                self._explorer.follow_links(page, response.url, result, fruitful=fruitful)
            if article and result.detail["status"] == "list" and page.found_via == "list":
                self._explorer.reread_as_list(page)
        return await self._articles.records(article, response, result) if article else found

    def _without_tools(self, listed: ListPage, *, is_utility: bool) -> ListPage:
        """Leave the doubtful entries to the explorer, which tries a few of each kind as links."""
        explorer = self._explorer
        urls = {row["url"] for row in listed.rows if row["url"]}
        doubtful = {
            url
            for url in urls
            if explorer.adds_parameters(url) or (is_utility and not explorer.is_likely_article(url))
        }
        return (
            replace(listed, rows=[row for row in listed.rows if row["url"] not in doubtful])
            if doubtful
            else listed
        )

    def _is_content(self, page: CrawlPage, url: str, result: PageResult, reason: str | None) -> bool:
        """Return whether the page is content. If it is not, record it as skipped."""
        # A list that is kept from search engines, such as a tag's, may still lead to articles.
        if reason and not (result.is_list and reason == "utility_page"):
            self._explorer.note(page, result, fruitful=False, skip_reason=reason)
            self._frontier.drop(page, reason)
            return False
        if not result.is_list and (plainer := self._content.plainer_address(page, url, result)):
            self._frontier.release(page)
            self._explorer.defer(page, plainer)
            return False
        return True

    def _article(
        self, page: CrawlPage, response: Response, result: PageResult, role: Role
    ) -> tuple[CrawlPage | None, bool]:
        """Return the page as an article, unless it is not one or is a duplicate, and whether to explore its links."""
        if role == "detail" and page.kind == "detail":
            return page, result.detail["status"] == "ok"
        if role == "list" or not (role == "detail" or self._content.is_article(page, response, result)):
            self._lists.no_list(page, response, result)
            return None, False
        if result.looks_like_list and page.found_via == "user" and self._config.mode == "list":
            self._report.warn(page.start, f"{response.url} looks like a list, but no entry was found on it")
        article = self._frontier.take(replace(page, kind="detail"))
        if article is None:
            self._report.skipped(page.start, page.url, "duplicate")
        self._frontier.settle(page, "done")
        return article, article is not None or self._config.mode == "pages"

    async def _items(
        self, found: Found | None, response: Response, spider: AutoExtractMixin
    ) -> AsyncIterator[Any]:
        for fields in self._expected(found, response):
            items = await self._amender.awaited_items(fields, response, spider.amend_item)
            if not items:
                self._report.skipped(start_of(cast("Request", response.request)), fields["url"], "hook")
            for item in items:
                yield item

    def _expected(self, found: Found | None, response: Response) -> list[dict[str, Any]]:
        if found is None:
            return []
        self._delivery.expect(cast("Request", response.request), found.settlement)
        for fields in found.fields:
            self._report.change(found.settlement.page.start, fields)
        return found.fields

    # Failures

    def failed(self, request: Request, error: BaseException | None, spider: AutoExtractMixin) -> Any:
        """Return the errback's output. It is a plain iterator unless `amend_item` is asynchronous."""
        response, found = Response(request.url, request=request), None
        with suppress(StateError):
            found = self._failure(request, response, cause_of(error))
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

    def _failure(self, request: Request, response: Response, cause: Cause) -> Found | None:
        page = page_of(request)
        if page is None:
            if not (cause.is_gone and self._frontier.recheck_start(request)):
                self._report.failed(
                    start_of(request), request.url, cause.reason, cause.message, is_start=is_start(request)
                )
            return None
        if cause.reason == "interrupted":
            self._frontier.settle(page, "pending")
            return None
        if self._config.mode != "list" and cause.is_gone:
            self._explorer.note_missing(page)
        if page.kind == "detail":
            return self._articles.failure(page, response, cause)
        if cause.reason == "offsite" and not page.json_list:
            self._frontier.drop(page, "offsite")
        else:
            self._lists.fail(page, cause)
        return None
