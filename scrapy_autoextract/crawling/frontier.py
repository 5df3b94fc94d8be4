"""Turns the store's pending pages into requests, and records how each ended."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..extraction.document.page import MAX_BYTES
from . import retries
from .crawl_meta import meta_of, page_of
from .crawl_page import BACKLOG, DETAIL_RANK, LINK_RANK, CrawlPage
from .discovery.feeds import MAX_FEED_BYTES
from .failures import Cause
from .guards.request_defaults import inherited_options, is_home
from .request_spec import RequestSpec
from .url_keys import site_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request
    from scrapy.settings import BaseSettings

    from ..scrapy_internals import Engine
    from ..settings import Config
    from .crawl_page import Kind
    from .guards.request_defaults import RequestDefaults
    from .output.report import Report
    from .state.store import State, Store

# Requests in the scheduler for each start URL. The rest wait in the store, which keeps memory flat.
_WINDOW = 250
# Few at once, so that what one page shows can still spare the others.
_EXPLORING_WINDOW = 16
_LISTED, _EXPLORED, _OLD_LISTED, _OLD_EXPLORED = (
    range(first, first + 2) for first in (DETAIL_RANK, LINK_RANK, DETAIL_RANK + BACKLOG, LINK_RANK + BACKLOG)
)
_MOST_TAKEOVERS = 3


class Frontier:
    """*skip_reason* says why this run does not fetch a pending page, if it does not."""

    def __init__(
        self,
        config: Config,
        settings: BaseSettings,
        engine: Engine,
        store: Store,
        defaults: RequestDefaults,
        report: Report,
        skip_reason: Callable[[CrawlPage], str | None],
    ) -> None:
        self._config, self._settings, self._engine, self._store = config, settings, engine, store
        self._defaults, self._report, self._skip_reason = defaults, report, skip_reason
        self._reopened: set[str] = set()
        self._touched: set[str] = set()
        self._in_hand: dict[str, CrawlPage] = {}
        self._takeovers: Counter[str] = Counter()
        self._renewed = 0.0
        # Where the items are limited, the backlog gets only the room that today's entries leave.
        self._backlog_waits = bool(config.max_items)

    # Taking work

    def adopt(self, request: Request, url: str, kind: Kind) -> CrawlPage:
        """Return the page of a request that the user made."""
        meta = meta_of(request)
        start = meta.start if meta else request.url
        options = (meta and meta.options) or inherited_options(request)
        spec = RequestSpec.of(request, url)
        if kind != "detail":
            self._defaults.lists[spec.address] = options
        self._defaults.starts.setdefault(start, options)
        if start not in self._reopened:
            self._reopened.add(start)
            self._store.reopen(start)
        landing = url if meta is None or meta.is_start else start
        page = CrawlPage(spec, kind, start, landing, root=spec.address, walk=self._store.run)
        found = kind != "detail" and self._store.find(page.key)
        # An earlier run may have stopped in the middle of this page.
        return replace(page, walk=found[1].walk) if found and found[0] != "done" else page

    def take(self, page: CrawlPage) -> CrawlPage | None:
        """Record a page that is already downloaded. Return it with its history, unless it is a repeat."""
        if not self._store.add(page, "leased"):
            state, known = self._store.find(page.key) or ("done", page)
            if state != "pending":
                return None
            page = replace(page, history=known.history, entry=page.entry or known.entry)
            self._store.overwrite(page, "leased")
        self.hold(page)
        return page

    def hold(self, page: CrawlPage) -> None:
        self._in_hand[page.key] = page
        self._store.renew([page])

    def holds(self, page: CrawlPage) -> bool:
        return page.key in self._in_hand

    def requeued(self, request: Request) -> None:
        if page := page_of(request):
            self._in_hand.pop(page.key, None)  # any worker may take a retry or a redirect

    def requests(self, start: str) -> list[Request]:
        """Lease as many pending pages as the window and the limit on items leave room for."""
        requests: list[Request] = []
        while not self._engine.aborted and (pages := self._lease(start)):
            for page in pages:
                if reason := self._skip_reason(page):
                    self.leave(page, reason)
                elif page.kind == "detail" and not retries.is_due(page.history, self._store.run, now()):
                    self.settle(page, "later")
                    self._report.skipped(start, page.url, "retry_later")
                elif request := self._request(page):
                    requests.append(request)
        return requests

    def _lease(self, start: str) -> list[CrawlPage]:
        leased = self._store.leased(start)
        room = min(_WINDOW, self.items_left(site_of(start))) - leased
        tiers = (
            (_LISTED, _EXPLORED) if self._backlog_waits else (_LISTED, _OLD_LISTED, _EXPLORED, _OLD_EXPLORED)
        )
        for ranks in tiers:
            most = min(room, _EXPLORING_WINDOW - leased) if ranks in (_EXPLORED, _OLD_EXPLORED) else room
            if most > 0 and (pages := self._store.lease(start, most, ranks)):
                return pages
        return []

    def items_left(self, site: str) -> int:
        limit = self._config.max_items
        return limit - self._store.count(f"items {site}") if limit else 10**9

    def count_item(self, start: str) -> None:
        self._report.count(start, "items")
        limit = self._config.max_items
        if limit and self._store.count(f"items {site_of(start)}", 1) == limit:
            self._report.paging_stopped(start, "max_items")

    def _request(self, page: CrawlPage) -> Request | None:
        spider = self._engine.spider
        try:
            request = self._defaults.child_request(
                page,
                page.spec,
                page.kind,
                callback=getattr(spider, "parse_auto" if page.kind == "feed" else f"parse_{page.kind}"),
                errback=spider.autoextract_failed,
                # Entries go first, which keeps the queue short. A shared queue is kept full for the other workers.
                priority=page.rank if self._config.uses_redis else -page.rank,
            )
            port = urlsplit(request.url).port
        except ValueError as error:
            self.fail(page, Cause("bad_url", f"not a valid URL ({error})", lasting=True))
            return None
        limit = MAX_FEED_BYTES if page.kind == "feed" else MAX_BYTES
        request.meta.setdefault(
            "download_maxsize", min(limit, self._settings.getint("DOWNLOAD_MAXSIZE") or limit)
        )
        if port and not self._settings.getdict("DOWNLOAD_SLOTS"):
            request.meta["download_slot"] = site_of(page.url)  # another port is another server
        return request

    def _schedule(self, start: str) -> bool:
        """Schedule what found no room when its list was read, or was left by an earlier run."""
        requests = self.requests(start)
        for request in requests:
            page = page_of(request)
            parent = page and page.parent
            if parent and is_home(request.url, parent) and self._settings.getbool("REFERER_ENABLED"):
                request.headers["Referer"] = request.replace(url=parent).url.partition("#")[0]
            self._engine.schedule(request)
        return bool(requests)

    def top_up(self) -> None:
        if time.monotonic() - self._renewed > self._config.lease_time / 4:
            self._renewed = time.monotonic()
            self._store.renew(self._in_hand.values())
        touched, self._touched = self._touched, set()
        for start in () if self._engine.stopping else touched:
            self._schedule(start)

    def has_more(self) -> bool:
        """Call when Scrapy is idle. Schedule what is left, and return whether the crawl must stay open."""
        for page in list(self._in_hand.values()):
            self.settle(page, "later")
        busy = False
        for start in self._defaults.starts:
            for page in self._store.abandoned(start):
                self._takeovers[page.key] += 1
                if self._config.uses_redis and self._takeovers[page.key] <= _MOST_TAKEOVERS:
                    self.settle(page, "pending")
                else:
                    self.fail(page, Cause("dropped", "a middleware or the scheduler dropped the request"))
            busy |= self._schedule(start) or self._store.leased(start) > 0
        if not busy and self._backlog_waits:
            self._backlog_waits = False
            return self.has_more()
        return busy

    # Recording how it ended

    def settle(self, page: CrawlPage, state: State) -> None:
        self._store.settle(page, state)
        self.release(page)

    def release(self, page: CrawlPage) -> None:
        self._in_hand.pop(page.key, None)
        self._touched.add(page.start)

    def finish(self, page: CrawlPage, outcome: str) -> None:
        """Mark *page* done for good."""
        first = page.history.first_fetched or now()
        ended = {"last_fetched": now(), "last_run": self._store.run, "failures": 0, "failing_since": None}
        self.settle(
            page.with_history(first_fetched=first, outcome=outcome, emitted_status=None, **ended), "done"
        )

    def drop(self, page: CrawlPage, reason: str) -> None:
        self._report.skipped(page.start, page.url, reason)
        self.finish(page, reason)

    def leave(self, page: CrawlPage, reason: str) -> None:
        """Leave out a page that another run, with other limits, may want."""
        self.settle(page, "done" if page.kind == "auto" else "later")
        if page.walk != self._store.run:
            return  # the run that found it has reported it
        if page.kind == "list":
            self._report.paging_stopped(page.start, reason)
        else:
            self._report.skipped(page.start, page.url, reason)

    def retry_later(self, page: CrawlPage, reason: str) -> None:
        page = replace(page, history=retries.after_failure(page.history, reason, self._store.run, now()))
        if given_up := retries.is_given_up(page.history, now()):
            self._report.warn(page.start, f"gave up on {page.url} after {retries.RETRY_DAYS} days ({reason})")
        self.settle(page, "done" if given_up else "later")

    def fail(self, page: CrawlPage, cause: Cause) -> None:
        if page.found_via == "guess":
            self.settle(page, "done")
            return
        self._report.failed(page.start, page.url, cause.reason, cause.message)
        if page.kind == "list":
            self._report.paging_stopped(page.start, "failed")
        if page.kind in ("auto", "feed") and cause.lasting:
            self.settle(page, "done")  # the next run meets the link again
        elif cause.is_of_the_page:
            self.retry_later(page, cause.reason)
        else:
            self.settle(page, "later")


def now() -> int:
    return int(time.time())
