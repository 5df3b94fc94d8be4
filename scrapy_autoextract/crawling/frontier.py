"""Turns the store's pending visits into requests, and settles each when its fate is known."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.exceptions import DontCloseSpider
from scrapy.utils.asyncio import create_looping_call

from ..extraction.document.page import MAX_BYTES
from .discovery.feeds import MAX_FEED_BYTES
from .failures import Cause
from .guards.request_defaults import child_request, inherited_options, is_home
from .output.feeds import Feeds
from .state.opening import Storage
from .url_keys import digest, site_of
from .visit import EXPLORING, Visit, notes, visit_of

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from scrapy import Request

    from .runtime import Runtime
    from .state.sqlite import State
    from .visit import Kind

# Requests in the scheduler for each start URL. The rest wait in the store, which keeps memory flat.
_WINDOW = 250
# Few at once, so that what one page shows can still spare the others.
_EXPLORING_WINDOW = 16
_MOST_ATTEMPTS = 3
_CHECKPOINT_SECONDS = 0.1


class Frontier:
    def __init__(self, runtime: Runtime, skip_reason: Callable[[Visit], str | None]) -> None:
        self._runtime, self._crawler, self._config = runtime, runtime.crawler, runtime.config
        self._skip_reason = skip_reason
        self._spider = cast("Any", self._crawler.spider)
        self._storage = Storage(self._config, self._crawler.settings, self._spider.name)
        self.store = self._storage.store
        self.resumed = self._storage.resumed_run is not None
        self._feeds = Feeds(self._crawler)
        self._inherited: dict[str, Mapping[str, Any]] = {}
        self._reopened: set[str] = set()
        self._touched: set[str] = set()
        self._in_hand: dict[str, Visit] = {}
        self._awaited: dict[Request, tuple[Visit, bool]] = {}
        self._delivered: list[tuple[Visit, bool]] = []
        self._renewed = 0.0
        self._timer = create_looping_call(self._tick)
        connect = self._crawler.signals.connect
        connect(self._idle, signals.spider_idle)
        connect(self._item_left, signals.item_scraped)
        connect(self._item_left, signals.item_dropped)
        connect(self._raised, signals.item_error)
        connect(self._raised, signals.spider_error)
        connect(self._requeued, signals.request_scheduled)

    def open(self) -> None:
        self._storage.begin()
        if self._config.state:
            self._feeds.inspect()
        self._timer.start(_CHECKPOINT_SECONDS, now=False)

    def close(self) -> None:
        """Call once the feeds have closed."""
        if self._timer.running:
            self._timer.stop()
        if self._feeds.stored():
            self._settle_delivered()
        self._storage.close()

    # Taking work

    def adopt(self, request: Request, url: str, kind: Kind) -> Visit:
        """Return a visit for a page that the user asked for."""
        start = notes(request).get("start", request.url)
        landing = url if self.is_start(request) else start
        if request.body:
            url = f"{url.partition('#')[0]}#!{digest(request.body.hex())}"  # one address, many pages
        if kind != "detail":
            self._inherited[url] = notes(request).get("own") or inherited_options(request)
        self._runtime.starts.setdefault(start, notes(request).get("own") or inherited_options(request))
        if start not in self._reopened:
            self._reopened.add(start)
            self.store.reopen(start)
        return Visit(url, kind, start, landing, root=url, run=self.store.run)

    def is_start(self, request: Request) -> bool:
        return "visit" not in notes(request) and notes(request).get("home") == notes(request).get("start")

    def take(self, visit: Visit) -> bool:
        """Record a page that is already in hand. Return whether it is new."""
        if new := self.store.add(visit, "leased"):
            self.hold(visit)
        return new

    def hold(self, visit: Visit) -> None:
        self._in_hand[visit.key] = visit
        self.store.renew([visit])

    def requests(self, start: str) -> list[Request]:
        """Lease as many pending visits as the window and the limit on items leave room for."""
        requests: list[Request] = []
        while visits := self._lease(start):
            for visit in visits:
                if reason := self._skip_reason(visit):
                    self.leave(visit, reason)
                elif request := self._request(visit):
                    requests.append(request)
        return requests

    def _lease(self, start: str) -> list[Visit]:
        leased = self.store.leased(start)
        room = min(_WINDOW, self.items_left(site_of(start))) - leased
        if room <= 0:
            return []
        visits = self.store.lease(start, room, EXPLORING - 1)
        if not visits and leased < _EXPLORING_WINDOW:
            return self.store.lease(start, min(room, _EXPLORING_WINDOW - leased), EXPLORING + 1)
        return visits

    def items_left(self, site: str) -> int:
        return self._config.max_items - self.store.count(f"items {site}") if self._config.max_items else 10**9

    def inherited(self, visit: Visit) -> Mapping[str, Any]:
        return self._inherited.get(visit.root) or self._runtime.starts[visit.start]

    def _request(self, visit: Visit) -> Request | None:
        role = "auto" if visit.kind == "feed" else visit.kind
        # Entries go first, which keeps the queue short; a shared queue must be kept full for the other workers.
        priority = visit.rank if self._config.uses_redis else -visit.rank
        try:
            request = child_request(
                visit.url,
                self.inherited(visit),
                {
                    "start": visit.start,
                    "landing": visit.landing,
                    "role": visit.kind,
                    "visit": visit.to_dict(),
                },
                callback=getattr(self._spider, f"parse_{role}"),
                errback=self._spider.autoextract_failed,
                priority=priority,
            )
            port = urlsplit(request.url).port
        except ValueError as error:
            self.fail(visit, Cause("bad_url", f"not a valid URL ({error})", lasting=True))
            return None
        limit = MAX_FEED_BYTES if visit.kind == "feed" else MAX_BYTES
        request.meta.setdefault(
            "download_maxsize", min(limit, self._crawler.settings.getint("DOWNLOAD_MAXSIZE") or limit)
        )
        if port and not self._crawler.settings.getdict("DOWNLOAD_SLOTS"):
            request.meta["download_slot"] = site_of(visit.url)  # another port is another server
        return request

    def _feed(self, start: str) -> bool:
        """Schedule what found no room when its page was read, or was left by an earlier run."""
        requests = self.requests(start)
        for request in requests:
            parent = notes(request)["visit"]["parent"]
            if parent and is_home(request.url, parent) and self._crawler.settings.getbool("REFERER_ENABLED"):
                request.headers["Referer"] = request.replace(url=parent).url.partition("#")[0]
            self._crawler.engine.crawl(request)
        return bool(requests)

    # Settling it

    def settle(self, visit: Visit, state: State) -> None:
        self.store.settle(visit, state)
        self._in_hand.pop(visit.key, None)
        self._touched.add(visit.start)

    def leave(self, visit: Visit, reason: str) -> None:
        """Leave out a visit that another run, with other limits, may want."""
        self.settle(visit, "done" if visit.kind == "auto" else "later")
        if visit.run != self.store.run:
            return  # the run that found it has reported it
        if visit.kind == "list":
            self._runtime.report.paging_stopped(visit.site, reason)
        else:
            self._runtime.report.skipped(visit.site, visit.url, reason)

    def retry_later(self, visit: Visit, *, lasting: bool) -> None:
        attempts = visit.attempts + lasting
        self.settle(replace(visit, attempts=attempts), "later" if attempts < _MOST_ATTEMPTS else "done")

    def fail(self, visit: Visit, cause: Cause) -> None:
        if visit.lead == "guess":
            self.settle(visit, "done")
            return
        self._runtime.report.failed(visit.site, visit.url, cause.reason, cause.message)
        if visit.kind == "list":
            self._runtime.report.paging_stopped(visit.site, "failed")
        if visit.kind in ("auto", "feed") and cause.lasting:
            self.settle(visit, "done")  # the next run meets the link again
        else:
            self.retry_later(visit, lasting=cause.lasting)

    def expect_item(self, request: Request, visit: Visit, *, final: bool) -> None:
        """Settle *visit* once its item is in the feeds. Unless *final*, the next run tries the page again."""
        self._awaited[request] = visit, final

    def expects_item(self, request: Request) -> bool:
        return request in self._awaited

    def _item_left(self, response: Any) -> None:
        if awaited := self._awaited.pop(getattr(response, "request", None), None):  # type: ignore[arg-type]
            self._feeds.flush(to_disk=False)
            self._delivered.append(awaited)
            if not self._feeds.streamed:
                self.settle(awaited[0], "later")  # frees its place in the window until the feeds close

    def _raised(self, response: Any) -> None:
        request: Any = getattr(response, "request", None)
        visit = self._awaited.pop(request)[0] if request in self._awaited else request and visit_of(request)
        if visit and visit.key in self._in_hand:
            self.fail(visit, Cause("error", "a callback or pipeline raised an exception"))

    def _requeued(self, request: Request) -> None:
        if visit := visit_of(request):
            self._in_hand.pop(visit.key, None)  # any worker may take a retry or a redirect

    def _settle_delivered(self) -> None:
        for visit, final in self._delivered:
            if final:
                self.settle(visit, "done")
            else:
                self.retry_later(visit, lasting=True)
        self._delivered.clear()

    def _checkpoint(self) -> None:
        if self._delivered and self._feeds.streamed:
            self._feeds.flush(to_disk=bool(self._config.state))
            self._settle_delivered()
        self.store.commit()

    def _tick(self) -> None:
        self._checkpoint()
        if time.monotonic() - self._renewed > self._config.lease_time / 4:
            self._renewed = time.monotonic()
            self.store.renew(self._in_hand.values())
        touched, self._touched = self._touched, set()
        if self._crawler.engine.running and self._crawler.engine.spider:
            for start in touched:
                self._feed(start)

    def _idle(self) -> None:
        self._delivered += self._awaited.values()  # a spider middleware or an override kept these back
        self._awaited.clear()
        self._checkpoint()
        for visit in list(self._in_hand.values()):
            self.settle(visit, "later")
        busy = False
        for start in self._runtime.starts:
            for visit in self.store.abandoned(start):
                if self._config.uses_redis and visit.attempts < _MOST_ATTEMPTS:
                    self.settle(replace(visit, attempts=visit.attempts + 1), "pending")
                else:
                    self.fail(visit, Cause("dropped", "a middleware or the scheduler dropped the request"))
            busy |= self._feed(start) or self.store.leased(start) > 0
        if busy:
            raise DontCloseSpider
