"""Decides what each response of an automatic crawl is, and who deals with it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from scrapy import signals
from scrapy.http import Response

from ..extraction.page_result import PageResult
from ..extraction.results import blank_detail
from .details.articles import Articles
from .discovery.explorer import Explorer
from .discovery.feeds import BadFeed, Feed, read_feed
from .discovery.lists import Lists
from .failures import Cause, cause_of
from .frontier import Frontier
from .reader import is_html_type
from .runtime import Runtime
from .site_memory import SiteMemory
from .url_keys import looks_like_calendar, looks_like_index
from .visit import visit_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Iterator

    from scrapy import Request
    from scrapy.crawler import Crawler

    from ..extraction.page_result import Role
    from .state.sqlite import Store
    from .visit import Visit

_SHORTEST_DAY = 200  # bytes; less on a calendar's page is "No events today"


class Memories(dict[str, SiteMemory]):
    def __init__(self, store: Store) -> None:
        self._store = store

    def __missing__(self, site: str) -> SiteMemory:
        return self.setdefault(site, SiteMemory(self._store.get(f"memory {site}")))

    def save(self) -> None:
        for site, memory in self.items():
            self._store.put(f"memory {site}", memory.dumps())


class Router:
    """Built with the spider middleware, when the extensions exist and before any request is made."""

    def __init__(self, crawler: Crawler) -> None:
        self._runtime = runtime = Runtime.of(crawler)
        self._config, self._report = runtime.config, runtime.report
        self.frontier = Frontier(runtime, self._skip_reason)
        self._store = self.frontier.store
        self._memories = Memories(self._store)
        self.lists = Lists(runtime, self._store, self._memories)
        self._articles = Articles(runtime, self.frontier, self._memories)
        self._explorer = Explorer(self._store, runtime.scope)
        crawler.signals.connect(self.frontier.open, signals.spider_opened)
        crawler.signals.connect(self._spider_closed, signals.spider_closed)
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def handle(self, response: Response, role: Role) -> AsyncIterator[Any]:
        request = cast("Request", response.request)
        visit = visit_of(request)
        if visit is None:
            visit = self.frontier.adopt(request, response.url, role)
            if not self.frontier.take(visit) and role == "detail":
                self._report.skipped(visit.site, visit.url, "duplicate")
                return
            if self._config.mode == "site" and self.frontier.is_start(request):
                self._explorer.guess_sitemaps(visit, response.url)
        item = None
        if visit.kind == "feed" or (role != "detail" and _may_be_feed(response)):
            self._feed(visit, response)
        else:
            item = await self._page(visit, response, role)
            self._runtime.reader.release(response)
        if item is not None:
            yield item
        # Only a list's own follow-ups leave through its callback, so that depth and referrer are true.
        if role != "detail":
            for follow_up in self.frontier.requests(visit.start):
                yield follow_up

    def failed(self, request: Request, error: BaseException | None) -> Iterator[Any]:
        visit, cause = visit_of(request), cause_of(error)
        if visit is None:
            start = self.frontier.is_start(request)
            self._report.failed(
                self._runtime.site(request), request.url, cause.reason, cause.message, start=start
            )
        elif cause.reason == "interrupted":
            self.frontier.settle(visit, "pending")
        elif cause.reason == "offsite":
            self._report.skipped(visit.site, request.url, "offsite")
            self.frontier.settle(visit, "done")
        elif cause.reason == "too_large" and visit.kind == "detail":
            result = PageResult(detail=blank_detail("too_large"))
            item = self._articles.finish(visit, Response(request.url, request=request), result, final=True)
            yield from [] if item is None else [item]
        else:
            if self._config.mode == "site" and cause.reason in ("http_404", "http_410"):
                self._explorer.note_missing(visit)
            self.frontier.fail(visit, cause)

    async def _page(self, visit: Visit, response: Response, role: Role) -> Any:
        question = self._runtime.question(cast("Request", response.request), role)
        result = await self._runtime.reader.read(response, question)
        if role == "auto" and result.is_list and self._has_article_shape(visit, response):
            result = await self._runtime.reader.read(response, replace(question, role="detail"))
        if result.is_list or role == "list":
            self._runtime.report_hints(visit.site, response.url, result)
        article = None
        if result.is_list:
            fruitful = self.lists.follow(visit, response, result) > 0
            rendering = self._runtime.reader.rendering_of(response)
            # The rest of a list in the browser has no address, so a resumed job opens the list again.
            self.frontier.settle(
                visit, "pending" if rendering and rendering.stop == "interrupted" else "done"
            )
        elif role == "detail" and visit.kind == "detail":
            article, fruitful = visit, result.detail["status"] == "ok"
        elif role == "detail" or (role == "auto" and self._is_article(visit, response, result)):
            article = replace(visit, kind="detail")
            if not (fruitful := self.frontier.take(article)):
                self._report.skipped(visit.site, visit.url, "duplicate")
                article = None
            self.frontier.settle(visit, "done")
        else:
            fruitful = False
            self._no_list(visit, response, result.detail["status"])
        if question.explore:
            self._explorer.explore(visit, response.url, result, fruitful=fruitful)
        if article is None:
            return None
        if question.explore and result.detail["status"] == "list" and visit.lead == "list":
            self._explorer.reread_as_list(visit)
        self.lists.note_date(article, result.detail["datetime"])
        return await self._articles.item(article, response, result)

    def _has_article_shape(self, visit: Visit, response: Response) -> bool:
        unsure = visit.lead == "sitemap" and not looks_like_index(response.url)
        return unsure and self._memories[visit.site].gave_articles(response.url)

    def _is_article(self, visit: Visit, response: Response, result: PageResult) -> bool:
        """Judge a page that is no list, and that no list vouches for."""
        detail = result.detail
        readable = detail["status"] in ("ok", "partial", "paywalled")
        if visit.lead == "user":
            if not self.frontier.is_start(cast("Request", response.request)):
                return detail["status"] != "list"
            if self._config.mode == "list":
                return readable
        if looks_like_index(response.url) or not self._runtime.scope.allows_article(response.url):
            return False
        if looks_like_calendar(response.url) and len((detail["content"] or "").encode()) < _SHORTEST_DAY:
            return False
        if self._memories[visit.site].gave_articles(response.url):
            return detail["status"] != "not_html"
        # About, contact and terms pages have a body too, but no date. A home page is never an article.
        is_home = response.url.count("/") <= 3 and response.url.endswith("/")
        return readable and not is_home and bool(detail["datetime"] or result.product)

    def _no_list(self, visit: Visit, response: Response, status: str) -> None:
        cause = Cause(
            "no_list", "holds no list" + ("" if status in ("ok", "list") else f" (status {status})"), True
        )
        if visit.lead in ("user", "list"):
            self._runtime.judged(response, "list", status, 0.0)
        if visit.lead == "user":
            if self._config.mode == "list" or status not in ("ok", "list", "empty"):
                start = self.frontier.is_start(cast("Request", response.request))
                self._report.failed(visit.site, response.url, cause.reason, cause.message, start=start)
            self.frontier.settle(visit, "done")
        elif visit.kind == "list" and visit.page > 1:
            self.frontier.fail(visit, cause)
        else:
            if status in ("ok", "list", "empty", "not_html"):
                self._report.skipped(visit.site, response.url, "not_article")
            else:
                self._report.page(visit.site, response.url, status)
            self.frontier.settle(visit, "done")

    def _feed(self, visit: Visit, response: Response) -> None:
        try:
            feed = read_feed(response.body, response.url)
        except BadFeed as error:
            self.frontier.fail(visit, Cause("no_list", f"holds no list ({error})", lasting=True))
            feed = Feed()
        if feed.entries:
            self.lists.follow(visit, response, PageResult(is_list=True, entries=feed.entries))
        source = replace(visit, parent=response.url)
        self._explorer.add(source, feed.sitemaps, "feed", "sitemap")
        self._explorer.add(source, feed.pages, "auto", "sitemap")
        self.frontier.settle(visit, "done")

    def _skip_reason(self, visit: Visit) -> str | None:
        """Return why this run does not fetch a pending visit, which an earlier run may have left."""
        period = self._runtime.period
        if visit.kind == "detail":
            if period.excludes(visit.date) or period.surely_excludes(visit.entry and visit.entry["datetime"]):
                return "date"
        elif visit.kind == "list":
            if 0 < self._config.max_pages < visit.page:
                return "max_pages"
            if visit.date and period.is_before(visit.date):
                return "date"
        elif self._explorer.is_article(visit):
            return "duplicate"
        elif self._explorer.is_trap(visit):
            return "trap"
        if self._explorer.is_dead(visit) and not self._memories[visit.site].gave_articles(visit.url):
            return "dead_links"
        return self._runtime.scope.skip_reason(visit.url, visit.landing, article=visit.kind == "detail")

    def _spider_closed(self, reason: str) -> None:
        # A resumed job sees only part of its run.
        whole_run = reason == "finished" and not self.frontier.resumed
        if self._config.state and whole_run:
            self._report.compare_with_earlier_runs(self._store)

    def _close(self) -> None:
        self._memories.save()
        self.frontier.close()


def _may_be_feed(response: Response) -> bool:
    content_type = response.headers.get("Content-Type") or b""
    return not is_html_type(content_type) and (b"xml" in content_type or response.url.endswith(".xml.gz"))
