"""Follows each page's items to the outputs, and marks the page done once all of them are stored."""

from __future__ import annotations

import pickle
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Any

from scrapy import Request

from ..crawling.details.item_fields import FailedItem
from ..crawling.failures import Cause
from ..state.store import StateError
from .meta import page_of, start_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..crawling.changes.tracking import Tracked
    from ..crawling.crawl_page import CrawlPage
    from ..crawling.frontier import Frontier
    from ..outputs.writing import Outputs
    from ..state.store import Record, Store


@dataclass(frozen=True)
class Settlement:
    """What to write to the state once a page's items are stored."""

    page: CrawlPage
    records: list[Record] = field(default_factory=list)
    retry_reason: str | None = None
    """Why a later run should fetch the page again, although its items are stored."""
    is_cut: bool = False
    """A limit of this run left some of the page's records out."""

    @property
    def unfinished(self) -> CrawlPage:
        """The page without its validators, with which the next run would get "not modified" and lose its items."""
        return self.page.with_history(etag=None, last_modified=None)


@dataclass(frozen=True)
class Found:
    """The items and records that one page gave."""

    fields: list[dict[str, Any]]
    """Of each item to emit."""
    settlement: Settlement

    @classmethod
    def of(cls, page: CrawlPage, tracked: Iterable[Tracked]) -> Found:
        pairs = list(tracked)
        return cls(
            [fields for fields, _ in pairs if fields], Settlement(page, [one for _, one in pairs if one])
        )


@dataclass
class _Output:
    """The output of one callback, on its way through the pipelines."""

    settlement: Settlement | None = None
    items: int = 0
    in_pipelines: int = 0
    has_user_requests: bool = False
    has_ended: bool = False
    failure: Cause | None = None


class Delivery:
    def __init__(self, frontier: Frontier, store: Store, outputs: Outputs, *, has_state: bool) -> None:
        self._frontier, self._store, self._outputs, self._has_state = frontier, store, outputs, has_state
        self._open: dict[Request, _Output] = {}
        self._written: list[Settlement] = []
        self._until_close: IO[bytes] | None = None

    # From the router and the spider middleware

    def expect(self, request: Request, settlement: Settlement) -> None:
        self._open.setdefault(request, _Output()).settlement = settlement

    def is_expected(self, request: Request) -> bool:
        return request in self._open and self._open[request].settlement is not None

    def yielded(self, request: Request, result: Any) -> None:
        """Take note of an item, or of a request of the user's own, from the callback of *request*."""
        if request not in self._open and page_of(request) is None:
            return
        output = self._open.setdefault(request, _Output())
        if isinstance(result, Request):
            output.has_user_requests = True
            return
        output.items += 1
        output.in_pipelines += 1
        with suppress(StateError):
            self._frontier.count_item(start_of(request))

    def watch(self, request: Request, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.yielded(request, item)
            yield item
        self.callback_ended(request)

    def callback_ended(self, request: Request) -> None:
        output, page = self._open.setdefault(request, _Output()), page_of(request)
        if output.settlement is None and page and self._frontier.holds(page):
            output.settlement = Settlement(page)  # the user's override did not call ours
        # With a request of their own and no item, the user may yield the item from that request's callback.
        output.has_ended = bool(output.items) or not (output.has_user_requests and output.settlement)
        self._check(request)

    # Scrapy's signals. For an errback's item, *response* is the failure.

    def item_scraped(self, item: Any, response: Any) -> None:
        cause = self._outputs.write(item, response)
        self._item_left(response, cause)

    def item_dropped(self, response: Any, exception: BaseException) -> None:
        failed = isinstance(exception, FailedItem)
        self._item_left(response, Cause("failed_item", "", is_reported=True) if failed else None)

    def item_error(self, response: Any) -> None:
        self._item_left(response, Cause("error", "a pipeline raised an exception"))

    def spider_error(self, response: Any) -> None:
        if request := getattr(response, "request", None):
            self._open.setdefault(request, _Output()).failure = Cause(
                "error", "a callback raised an exception"
            )
            self.callback_ended(request)

    def _item_left(self, response: Any, failure: Cause | None) -> None:
        request: Any = getattr(response, "request", None)
        if output := self._open.get(request):
            output.in_pipelines -= 1
            output.failure = output.failure or failure
            self._check(request)

    def _check(self, request: Request) -> None:
        output = self._open[request]
        if not output.has_ended or output.in_pipelines > 0:
            return
        del self._open[request]
        if output.settlement is None:
            return
        page = output.settlement.unfinished
        with suppress(StateError):
            if output.failure is None:
                self._written.append(output.settlement)
            elif self._outputs.broken:
                self._frontier.settle(page, "later")
            elif output.failure.is_reported:
                self._frontier.retry_later(page, output.failure.reason)
            else:
                self._frontier.fail(page, output.failure)

    # Marking pages done

    def checkpoint(self, *, is_idle: bool = False) -> None:
        for request, output in list(self._open.items()) if is_idle else ():
            output.has_ended, output.in_pipelines = True, 0  # nothing is in flight, so no more will come
            self._check(request)
        written, self._written = self._written, []
        if not self._outputs.flush(to_disk=self._has_state):
            for settlement in written:
                self._frontier.settle(settlement.unfinished, "later")
        elif self._outputs.streamed or not self._has_state:
            for settlement in written:
                self._confirm(settlement)
        else:
            self._until_close = self._until_close or tempfile.TemporaryFile()  # noqa: SIM115
            for settlement in written:
                pickle.dump(settlement, self._until_close)
                # Makes room in the scheduler for another page.
                self._frontier.settle(settlement.unfinished, "later")
        self._store.commit()

    def close(self) -> None:
        """Call once Scrapy has closed the feeds."""
        is_stored = self._outputs.close()
        if self._until_close:
            with self._until_close as waiting, suppress(EOFError):
                waiting.seek(0)
                while is_stored:
                    self._confirm(pickle.load(waiting))

    def _confirm(self, settlement: Settlement) -> None:
        for record in settlement.records:
            self._store.put_record(record)
        if settlement.is_cut:
            self._frontier.settle(settlement.unfinished, "later")
        elif settlement.retry_reason:
            self._frontier.retry_later(settlement.unfinished, settlement.retry_reason)
        else:
            self._frontier.finish(settlement.page, "stored")
