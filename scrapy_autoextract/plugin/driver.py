"""Runs the crawl on Scrapy: turns leased pages into requests, and responses into visits and items."""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import isasyncgenfunction, isawaitable, iscoroutinefunction
from typing import TYPE_CHECKING, Any, cast

from itemadapter import ItemAdapter, is_item
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.misc import arg_to_iter

from ..crawling.model import Failure, RequestSpec
from ..crawling.ports import StateError
from ..crawling.runs import RunLog
from ..crawling.visit import adopt, start_failed, visit, visit_failed
from ..options.items import shape_item
from .meta import meta_of, source_of, task_of
from .web import failure_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable, Mapping

    from scrapy import Request

    from ..crawling.model import Outcome, Page
    from ..crawling.queue import Queue
    from ..extraction.page_result import Role
    from ..state.job_folder import JobFolder
    from ..state.store import StateStore
    from .delivery import Delivery
    from .internals import Engine
    from .reader import PageReader
    from .requests import Requests

_CHECKPOINT_SECONDS = 0.1
_POLLED_SOURCES = 20  # at each checkpoint, for pages that other workers have found


class Driver:
    """A trial, such as ``scrapy parse``, schedules nothing by itself."""

    def __init__(
        self,
        engine: Engine,
        queue: Queue,
        store: StateStore,
        job: JobFolder | None,
        requests: Requests,
        reader: PageReader,
        delivery: Delivery,
        *,
        is_trial: bool,
    ) -> None:
        self._engine, self._queue, self._crawl, self.store, self._job = engine, queue, queue.crawl, store, job
        self._requests, self._reader, self.delivery, self._is_trial = requests, reader, delivery, is_trial
        self._timer = create_looping_call(self._tick)
        self._visited: dict[Request, Outcome] = {}
        """The visits whose responses an overriding `parse_detail` has now."""
        self._is_waiting = False
        self._run_log = RunLog(queue.crawl) if queue.crawl.options.state else None

    # Responses

    async def handle(self, response: Response, role: Role) -> AsyncIterator[Any]:
        request = cast("Request", response.request)
        with suppress(StateError):
            if not (outcome := self._visited.pop(request, None) or await self._visit(response, role)):
                return
            async for item in self._items(outcome, response):
                yield item
            # Only a list's callback yields requests, so that their depth and referrer are right.
            for follow_up in (
                self._made(self._queue.lease(outcome.page.task.source)) if role != "detail" else ()
            ):
                yield follow_up

    async def handle_overridden(self, response: Response) -> AsyncIterator[Any]:
        """Pass a page to the user's own `parse_detail`, unless it is a known one that has not changed."""
        request = cast("Request", response.request)
        with suppress(StateError):
            page = self._queue.page_of(cast("Any", task_of(request)))
            outcome = cast("Outcome", await self._visit(response, "detail"))
            is_changed = any(item["change"] != "removed" for item in outcome.items)
            self._visited[request] = outcome
            is_shown = is_changed or not (
                page.is_stored or outcome.is_forgotten or outcome.page.task.kind != "detail"
            )
            try:
                result = (
                    self._engine.spider.parse_detail(response)
                    if is_shown
                    else self.handle(response, "detail")
                )
                result = await result if isawaitable(result) else result
                if isinstance(result, AsyncIterable):
                    async for output in result:
                        yield output
                else:
                    for output in arg_to_iter(result):
                        yield output
            finally:
                is_replaced = self._visited.pop(request, None) is not None
            if is_replaced:  # the user's items stand for the page, whatever we made of it
                ended = outcome if outcome.page.is_stored else self._crawl.done(page, "stored")
                self.delivery.expect(request, replace(outcome, page=ended.page))

    async def _visit(self, response: Response, role: Role) -> Outcome | None:
        request, download = cast("Request", response.request), self._reader.download_of(response)
        if task := task_of(request):
            page: Page | None = self._queue.page_of(task)
        else:
            meta, source = meta_of(request), source_of(request, self._crawl.sources)
            content_type = (
                (request.headers.get("Content-Type") or b"").decode("latin-1") if request.body else ""
            )
            spec = RequestSpec(
                response.url, request.method, request.body.decode("latin-1"), content_type or None
            )
            self._requests.remember(source, request, None if role == "detail" else spec.address)
            page = await adopt(self._queue, source, spec, role, download, is_start=not meta or meta.is_start)
        if page is None:
            return None
        self.delivery.began(request, page)
        outcome = await visit(
            self._queue, page, download, lambda entry: self._engine.spider.filter_link(entry, response)
        )
        self._reader.release(response)
        return outcome

    def failed(self, request: Request, error: BaseException | None) -> Any:
        """Return the errback's output. It is a plain iterator unless `amend_item` is asynchronous."""
        response, outcome, meta = Response(request.url, request=request), None, meta_of(request)
        with suppress(StateError):
            if meta and meta.task:
                outcome = visit_failed(self._queue, self._queue.page_of(meta.task), failure_of(error))
            else:
                source = source_of(request, self._crawl.sources)
                self._requests.remember(source, request, None)
                start_failed(
                    self._queue, source, request.url, failure_of(error), is_start=not meta or meta.is_start
                )
        if outcome is None:
            return ()
        # With no response, Scrapy does not pass an errback's output through the spider middleware.
        watched = iter if isinstance(error, HttpError) else partial(self.delivery.watch, request)
        amend_item = self._engine.spider.amend_item

        async def awaited(outcome: Outcome) -> AsyncIterator[Any]:
            for item in watched([item async for item in self._items(outcome, response)]):
                yield item

        if iscoroutinefunction(amend_item) or isasyncgenfunction(amend_item):
            return awaited(outcome)
        amended = (
            (found, amend_item(self._shaped(found, outcome), response))
            for found in self._expected(outcome, request)
        )
        return watched(
            [item for found, result in amended for item in self._listed(result, found, outcome, request)]
        )

    # Items

    def _expected(self, outcome: Outcome, request: Request) -> list[dict[str, Any]]:
        with suppress(StateError):
            now, later = outcome.split() if outcome.items else (outcome, None)
            self._queue.commit(now)
            self.delivery.expect(request, later)
            return outcome.items
        return []

    async def _items(self, outcome: Outcome, response: Response) -> AsyncIterator[Any]:
        request = cast("Request", response.request)
        for found in self._expected(outcome, request):
            result = self._engine.spider.amend_item(self._shaped(found, outcome), response)
            result = await result if isawaitable(result) else result
            result = [item async for item in result] if isinstance(result, AsyncIterable) else result
            for item in self._listed(result, found, outcome, request):
                yield item

    def _shaped(self, found: Mapping[str, Any], outcome: Outcome) -> dict[str, Any]:
        return shape_item(found, self._crawl.source(outcome.page.task).wanted, self._crawl.options.field_map)

    def _listed(self, result: Any, found: dict[str, Any], outcome: Outcome, request: Request) -> list[Any]:
        """Return what the spider's `amend_item` made of one record: no item, one or several."""
        is_several = (
            isinstance(result, Iterable) and not is_item(result) and not isinstance(result, (str, bytes))
        )
        items = [item for item in (result if is_several else [result]) if item is not None]
        if not items:
            self._crawl.report.skipped(self._crawl.source(outcome.page.task).name, found["url"], "hook")
        # Copies of one item have its id, and a database would keep only the last of them.
        name = dict(self._crawl.options.field_map).get("id", "id")
        adapters = [ItemAdapter(item) for item in items if len(items) > 1 and is_item(item)]
        for number, copy in enumerate([one for one in adapters if one.get(name) == found["id"]][1:], 2):
            copy[name] = f"{found['id']}-{number}"
        self.delivery.made(request, found, items)
        return items

    # Requests

    def _made(self, pages: list[Page]) -> list[Request]:
        requests = []
        for page in () if self._engine.aborted else pages:
            try:
                requests.append(self._requests.of_page(page, self._engine.spider))
            except ValueError as error:
                self._queue.commit(
                    self._crawl.failed(page, Failure("bad_url", f"not a valid URL ({error})", True))
                )
        return requests

    def _schedule(self, pages: list[Page]) -> None:
        for request in self._made(pages):
            self._requests.add_referer(request)
            self._engine.schedule(request)

    # The run. These receive Scrapy's signals.

    def open(self) -> None:
        self._mark_job(clean=False)
        if self._run_log:
            with suppress(StateError):
                self._run_log.begin()
        if not self._is_trial:
            self._timer.start(_CHECKPOINT_SECONDS, now=False)

    def _tick(self) -> None:
        with suppress(StateError):
            if self._run_log:
                self._run_log.share_progress()
            self.delivery.checkpoint()
            self._queue.renew()
            if not self._engine.stopping:
                self._schedule(self._queue.top_up(_POLLED_SOURCES * self._crawl.options.uses_redis))
                if self._is_waiting and not self.store.are_others_busy():
                    self._engine.wake()

    def idle(self) -> None:
        with suppress(StateError):
            self.delivery.checkpoint(is_idle=True)
            if self.delivery.is_waiting:
                self._is_waiting = True
                raise DontCloseSpider
            if not (self._is_trial or self._engine.aborted) and (pages := self._queue.advance()) is not None:
                self._is_waiting = not pages
                self._schedule(pages)
                raise DontCloseSpider

    def last_checkpoint(self) -> None:
        """Call when the spider closes, while the feeds are still open."""
        if self._timer.running:
            self._timer.stop()
        with suppress(StateError):
            self.delivery.checkpoint()

    def close(self, notify: Callable[[], None]) -> None:
        """Call once the feeds have closed. The state stays open for *notify*, to keep its warnings."""
        self._crawl.hints.close()
        with suppress(StateError):
            self.delivery.close()
            self._queue.close()
            if self._run_log:
                self._run_log.end(is_resumed=bool(self._job and self._job.resumed_run is not None))
        notify()
        if self._run_log:
            with suppress(StateError):
                self._run_log.note_messages()
        self.store.close()
        if not self.store.breaker.error:
            self._mark_job(clean=True)

    def _mark_job(self, *, clean: bool) -> None:
        try:
            if self._job:
                self._job.mark(self.store.run, clean=clean)
        except OSError as error:
            self._crawl.report.error(f"cannot write to the job folder: {error}")
