"""Follows each page's items to the outputs, and commits its outcome once all of them are stored."""

from __future__ import annotations

import pickle
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import IO, TYPE_CHECKING, Any

from scrapy import Request
from scrapy.exceptions import DropItem

from ..crawling.model import Failure
from ..crawling.ports import StateError
from .meta import source_of, task_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..crawling.model import Outcome, Page
    from ..crawling.queue import Queue
    from ..outputs.writing import Outputs

_FAILED_ITEM = Failure("failed_item", "")
_NOT_TAKEN = Failure("not_taken", "")


class FailedItem(DropItem):
    """The item's status or confidence is not good enough."""


class NotTaken(DropItem):
    """The caller of `crawl` left before it took the item."""


@dataclass
class _Callback:
    """The output of one callback, on its way through the pipelines."""

    page: Page | None = None
    outcome: Outcome | None = None
    is_ours: bool = False
    """One of our callbacks has dealt with the response."""
    made: dict[int, tuple[Any, dict[str, Any]]] = field(default_factory=dict)
    """Each of our items that no pipeline has dropped, by its ``id()``, with the fields that it was made of."""
    items: int = 0
    in_pipelines: int = 0
    written: int = 0
    has_user_requests: bool = False
    has_ended: bool = False
    failure: Failure | None = None


class Delivery:
    def __init__(self, queue: Queue, outputs: Outputs, *, has_state: bool) -> None:
        self._queue, self._crawl, self._outputs, self._has_state = queue, queue.crawl, outputs, has_state
        self._open: dict[Request, _Callback] = {}
        self._written: list[Outcome] = []
        self._until_close: IO[bytes] | None = None

    # From the driver and the spider middleware

    def began(self, request: Request, page: Page) -> None:
        self._open.setdefault(request, _Callback()).page = page

    def expect(self, request: Request, outcome: Outcome | None) -> None:
        """*outcome* is what waits for the items of *request*, if anything does."""
        callback = self._open.setdefault(request, _Callback())
        callback.outcome, callback.is_ours = outcome, True

    def made(self, request: Request, found: dict[str, Any], items: list[Any]) -> None:
        self._open[request].made.update({id(item): (item, found) for item in items})

    def is_ours(self, request: Request) -> bool:
        return request in self._open and self._open[request].is_ours

    def yielded(self, request: Request, result: Any) -> None:
        """Take note of an item, or of a request of the user's own, from the callback of *request*."""
        if request not in self._open and task_of(request) is None:
            return
        callback = self._open.setdefault(request, _Callback())
        if isinstance(result, Request):
            callback.has_user_requests = True
            return
        callback.items += 1
        callback.in_pipelines += 1
        with suppress(StateError):
            self._crawl.count_item(source_of(request, self._crawl.sources))

    def watch(self, request: Request, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.yielded(request, item)
            yield item
        self.callback_ended(request)

    def callback_ended(self, request: Request) -> None:
        callback, task = self._open.setdefault(request, _Callback()), task_of(request)
        if not callback.is_ours and (page := callback.page or (task and self._queue.held(task))):
            # The user's override did not call ours, or one of them raised an exception.
            callback.outcome = self._crawl.done(page, "stored" if page.task.kind == "detail" else None)
        # With a request of their own and no item, the user may yield the item from that request's callback.
        callback.has_ended = bool(callback.items) or not (callback.has_user_requests and callback.outcome)
        self._check(request)

    # Scrapy's signals. For an errback's item, *response* is the failure.

    def item_scraped(self, item: Any, response: Any) -> None:
        failure = self._outputs.write(item, response)
        if callback := self._open.get(getattr(response, "request", None)):  # type: ignore[arg-type]
            callback.written += failure is None
        self._item_left(response, failure)

    def item_dropped(self, item: Any, response: Any, exception: BaseException) -> None:
        if callback := self._open.get(getattr(response, "request", None)):  # type: ignore[arg-type]
            callback.made.pop(id(item), None)
        failure = _FAILED_ITEM if isinstance(exception, FailedItem) else None
        self._item_left(response, _NOT_TAKEN if isinstance(exception, NotTaken) else failure)

    def item_error(self, response: Any) -> None:
        self._item_left(response, Failure("error", "a pipeline raised an exception"))

    def spider_error(self, response: Any) -> None:
        if request := getattr(response, "request", None):
            self._open.setdefault(request, _Callback()).failure = Failure(
                "error", "a callback raised an exception"
            )
            self.callback_ended(request)

    def _item_left(self, response: Any, failure: Failure | None) -> None:
        request: Any = getattr(response, "request", None)
        if callback := self._open.get(request):
            callback.in_pipelines -= 1
            callback.failure = callback.failure or failure
            self._check(request)

    def _check(self, request: Request) -> None:
        callback, crawl = self._open[request], self._crawl
        if not callback.has_ended or callback.in_pipelines > 0:
            return
        del self._open[request]
        if callback.outcome is None:
            if callback.written:
                crawl.report.count(source_of(request, crawl.sources).name, "items", callback.written)
            return
        if callback.failure is None:
            stored = {id(found): found for _, found in callback.made.values()}.values()
            items = list(stored) if callback.made or not callback.written else callback.outcome.items
            self._written.append(replace(callback.outcome, items=items, stored_items=callback.written))
            return
        page = self._as_leased(callback.outcome)
        with suppress(StateError):
            if self._outputs.broken or callback.failure is _NOT_TAKEN:
                self._queue.commit(crawl.later(page))
            elif callback.failure is _FAILED_ITEM:
                self._queue.commit(crawl.retried(page, _FAILED_ITEM.reason))
            else:
                self._queue.commit(
                    replace(crawl.failed(page, callback.failure), stored_items=callback.written)
                )

    def _as_leased(self, outcome: Outcome) -> Page:
        return self._queue.held(outcome.page.task) or outcome.page

    # Committing

    @property
    def is_waiting(self) -> bool:
        """Whether items wait for an output that another program has locked."""
        return self._outputs.is_busy

    def checkpoint(self, *, is_idle: bool = False) -> None:
        for request, callback in list(self._open.items()) if is_idle else ():
            callback.has_ended, callback.in_pipelines = True, 0  # nothing is in flight, so no more will come
            self._check(request)
        is_flushed = self._outputs.flush(to_disk=self._has_state)
        written, self._written = ([], self._written) if self.is_waiting else (self._written, [])
        for outcome in written:
            if is_flushed and (self._outputs.streamed or not self._has_state):
                self._queue.commit(outcome)
                continue
            if is_flushed:
                self._until_close = self._until_close or tempfile.TemporaryFile()  # noqa: SIM115
                pickle.dump(outcome, self._until_close)
            self._queue.commit(self._crawl.later(self._as_leased(outcome)))
        self._crawl.store.commit()

    def close(self) -> None:
        """Call once Scrapy has closed the feeds."""
        is_stored = self._outputs.close()
        for outcome in self._written:
            self._queue.commit(outcome if is_stored else self._crawl.later(self._as_leased(outcome)))
        if self._until_close:
            with self._until_close as waiting, suppress(EOFError):
                waiting.seek(0)
                while is_stored:
                    self._queue.commit(pickle.load(waiting))
