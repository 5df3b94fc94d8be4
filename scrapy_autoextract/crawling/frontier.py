"""Moves each page through its states in the store, from ``pending`` to ``done`` or ``later``."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from ..plugin.meta import meta_of, page_of
from ..plugin.requests import inherited_options
from ..state.format_1 import GUESSED_URL
from . import retries
from .crawl_page import CrawlPage, detail_key
from .failures import Cause
from .leasing import Leasing
from .page_requests import PageRequests
from .request_spec import RequestSpec
from .urls import site_of, url_key

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request
    from scrapy.settings import BaseSettings

    from ..options.settings import RunOptions
    from ..plugin.internals import Engine
    from ..plugin.requests import RequestDefaults
    from ..state.store import State, Store
    from .crawl_page import Kind
    from .report import Report

_MOST_TAKEOVERS = 3


class Frontier:
    """The crawl's queue. *skip_reason* returns why this run should not fetch a pending page, or ``None``."""

    def __init__(
        self,
        config: RunOptions,
        settings: BaseSettings,
        engine: Engine,
        store: Store,
        defaults: RequestDefaults,
        report: Report,
        skip_reason: Callable[[CrawlPage], str | None],
    ) -> None:
        self._config, self._engine, self._store = config, engine, store
        self._defaults, self._report, self._skip_reason = defaults, report, skip_reason
        self._leasing, self._requests = Leasing(config, store), PageRequests(config, settings, defaults)
        self._reopened: set[str] = set()
        self._touched: set[str] = set()
        self._in_hand: dict[str, CrawlPage] = {}
        self._takeovers: Counter[str] = Counter()
        self._renewed = 0.0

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
            if state != "pending" and not (state == "done" and self.is_due_for_recheck(known)):
                return None
            self._count_recheck(known)
            page = replace(page, history=known.history, entry=page.entry or known.entry)
            self._store.overwrite(page, "leased")
        self.hold(page)
        return page

    def is_due_for_recheck(self, page: CrawlPage) -> bool:
        first = page.history.first_stored
        return first is not None and page.history.last_run != self._store.run and self._config.rechecks(first)

    def recheck_start(self, request: Request) -> bool:
        """Return whether a missing start URL is a known article, in which case the recheck deals with it."""
        found = self._config.recheck is not None and self._store.find(detail_key(request.url))
        if not (found and self.is_due_for_recheck(found[1])):
            return False
        self.adopt(request, request.url, "detail")
        return True

    def _count_recheck(self, page: CrawlPage) -> None:
        if page.is_stored and not page.is_confirming(self._store.run):
            self._store.count(f"rechecked {page.site}", 1)
            self._report.count(page.start, "rechecked")

    def relist(self, page: CrawlPage) -> bool:
        """Update a known entry with its current row in the list. Return whether it is due for a recheck."""
        state, known = self._store.find(page.key) or (None, page)
        if state != "done" or not self.is_due_for_recheck(known):
            return False
        is_guessed = known.history.outcome == GUESSED_URL
        if is_guessed or (url_key(known.root) == url_key(page.root) and known.queued_in != self._store.run):
            page = replace(page, history=known.history, queued_in=self._store.run)
            # A "not modified" for the page would hide a change in its row.
            is_same = (known.entry and known.entry.get("attributes")) == (
                page.entry and page.entry["attributes"]
            )
            self._store.overwrite(
                page if is_same else page.with_history(etag=None, last_modified=None), "done"
            )
        return True

    def queue(self, page: CrawlPage, state: State = "pending") -> bool:
        """Return whether *page* is new to the crawl."""
        return self._store.add(page, state)

    def queue_list(self, page: CrawlPage) -> bool:
        """Queue a list's page. Return whether it is new to this walk."""
        page = replace(page, queued_in=self._store.run)
        if self._store.add(page):
            return True
        state, earlier = self._store.find(page.key) or ("done", page)
        if state == "pending":
            # An earlier run stopped here, or a link led here. The earlier walk reads further, so only it is
            # kept.
            self._store.overwrite(replace(page, walk=min(page.walk, earlier.walk)), "pending")
        return state == "pending"

    def queue_next(self, page: CrawlPage) -> str | None:
        """Queue a list's next page. Return why the walk ends here, or ``None`` if a walk goes on from *page*."""
        if self.queue_list(page):
            return None
        _, earlier = self._store.find(page.key) or ("done", page)
        # A page that an earlier run left has been taken up already, and is not the end of the list.
        leads_back = earlier.walk >= page.walk and earlier.number < page.number
        return "repeat" if leads_back else self._skip_reason(page)

    def is_left_from_earlier_walk(self, page: CrawlPage) -> bool:
        """Return whether an earlier run's first walk left this list page, and nothing in this run has led to it."""
        is_later_page = page.kind == "list" and page.number > 1 and page.purpose == "walk"
        return is_later_page and self._store.run not in (page.walk, page.queued_in)

    def hold(self, page: CrawlPage) -> None:
        self._in_hand[page.key] = page
        self._store.renew([page])

    def holds(self, page: CrawlPage) -> bool:
        return page.key in self._in_hand

    def requeued(self, request: Request) -> None:
        if page := page_of(request):
            self._in_hand.pop(page.key, None)  # any worker may take a retry or a redirect

    def requests(self, start: str) -> list[Request]:
        """Lease as many pending pages as the scheduler's share and the limit on items allow."""
        requests: list[Request] = []
        while not self._engine.aborted and (pages := self._lease(start)):
            for page in pages:
                if reason := self._skip_reason(page):
                    self.leave(page, reason)
                elif page.kind == "detail" and not retries.is_due(page.history, self._store.run, now()):
                    self.settle(page, "later")
                    self._report.skipped(start, page.url, "retry_later")
                elif page.may_expire and page.queued_in != self._store.run:
                    self._store.forget(page)
                    self.queue_list(page.restarted(page.walk))
                elif request := self._request(page):
                    requests.append(request)
                    self._count_recheck(page)
                    self._leasing.requested(page)
        return requests

    def items_left(self, site: str) -> int:
        limit = self._config.max_items
        return limit - self._store.count(f"items {site}") if limit else 10**9

    def count_item(self, start: str) -> None:
        self._report.count(start, "items")
        limit = self._config.max_items
        if limit and self._store.count(f"items {site_of(start)}", 1) == limit:
            self._report.paging_stopped(start, "max_items")

    def _lease(self, start: str) -> list[CrawlPage]:
        return self._leasing.lease(start, self.items_left(site_of(start)))

    def _request(self, page: CrawlPage) -> Request | None:
        try:
            return self._requests.make(page, self._engine.spider)
        except ValueError as error:
            self.fail(page, Cause("bad_url", f"not a valid URL ({error})", lasting=True))
            return None

    def _schedule(self, start: str) -> bool:
        """Schedule the pages that did not fit in the scheduler earlier, or that an earlier run left."""
        requests = self.requests(start)
        for request in requests:
            self._requests.add_referer(request)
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
        self._leasing.idle()
        busy = False
        for start in self._defaults.starts:
            for page in self._store.abandoned(start):
                self._takeovers[page.key] += 1
                if self._config.uses_redis and self._takeovers[page.key] <= _MOST_TAKEOVERS:
                    self.settle(page, "pending")
                else:
                    self.fail(page, Cause("dropped", "a middleware or the scheduler dropped the request"))
            busy |= self._schedule(start) or self._store.leased(start) > 0
        if busy or not self._leasing.next_stage():
            return busy
        if self._leasing.begins_recheck:
            # A site whose start URL failed is not rechecked: it would only fail on every page.
            for start in self._reopened:
                self._store.recheck(start, max(0, now() - (self._config.recheck or 0)))
        return self.has_more()

    # Recording how it ended

    def settle(self, page: CrawlPage, state: State) -> None:
        self._store.settle(page, state)
        self.release(page)

    def release(self, page: CrawlPage) -> None:
        self._in_hand.pop(page.key, None)
        self._leasing.ended(page)
        self._touched.add(page.start)

    def postpone(self, page: CrawlPage) -> None:
        """Queue *page* again, under the rank that it has now."""
        self._store.overwrite(page, "pending")
        self.release(page)

    def keep(self, page: CrawlPage) -> None:
        """End a recheck that found nothing to store."""
        self.settle(
            replace(page, purpose="walk").with_history(last_fetched=now(), last_run=self._store.run), "done"
        )

    def finish(self, page: CrawlPage, outcome: str) -> None:
        """Mark *page* as done, in this run and all later ones."""
        if page.kind == "detail" and outcome == "stored":
            page = replace(page, purpose="walk").with_history(first_stored=page.history.first_stored or now())
        first = page.history.first_fetched or now()
        ended = {"last_fetched": now(), "last_run": self._store.run, "failures": 0, "failing_since": None}
        self.settle(
            page.with_history(first_fetched=first, outcome=outcome, emitted_status=None, **ended), "done"
        )

    def drop(self, page: CrawlPage, reason: str) -> None:
        self._report.skipped(page.start, page.url, reason)
        if page.is_stored:
            self.keep(page)
        else:
            self.finish(page, reason)

    def leave(self, page: CrawlPage, reason: str) -> None:
        """Leave out a page that another run, with other limits, may want."""
        if page.is_stored:
            self.keep(page)
            return
        self.settle(page, "done" if page.kind == "auto" else "later")
        if self._store.run not in (page.walk, page.queued_in):
            return  # the run that found it has reported it
        if page.kind == "list":
            self._report.paging_stopped(page.start, reason)
        else:
            self._report.skipped(page.start, page.url, reason)

    def retry_later(self, page: CrawlPage, reason: str) -> None:
        if page.is_stored:
            self.keep(page)
            return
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
