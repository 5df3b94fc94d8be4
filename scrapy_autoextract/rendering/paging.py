"""Walks through a list in the browser, until its end or until plain requests can take over."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from ..crawling.forms import pager_request
from ..crawling.json_lists import JsonList, learn_paging, rows_digest
from ..crawling.model import RequestSpec, opening_steps, row_names
from ..crawling.urls import url_key
from ..extraction.lists.json_api.rows import learn_layout
from .clicking import Openings, sample_openings
from .job import Interrupted, RenderFailed

if TYPE_CHECKING:
    from ..extraction.types.entries import Row
    from ..extraction.types.results import Detail
    from .crawl_link import CrawlLink
    from .job import RenderJob
    from .tab import Tab, View
    from .traffic import Traffic

_ONE_SENTENCE, _LONGEST_MESSAGE = 100, 300  # in characters
_DOUBTFUL = 0.5


class BrowserWalk:
    def __init__(self, crawl: CrawlLink, tab: Tab, traffic: Traffic, job: RenderJob) -> None:
        self._crawl, self._tab, self._traffic, self._job = crawl, tab, traffic, job
        self._seen: set[str] = set()
        self._behind: tuple[RequestSpec, Any] | None = None
        """The request and the JSON that brought the last rows."""

    async def read(self) -> View:
        view = await self._tab.load()
        if self._traffic.left_for:
            return view
        if self._job.row:
            return await self._open(view, self._job.row)
        if not view.result.is_list:
            if self._traffic.has_server_error and _may_be_error_message(view.result.detail):
                raise RenderFailed("the server failed the page's request for its data")
            view.rendering.json_urls = [spec.url for spec, _ in await self._traffic.json() if not spec.body]
        elif not (self._following(view) and view.result.entries):
            await self._page_through(view)
            self._traffic.left_for = None
        return view

    def _following(self, view: View) -> RequestSpec | None:
        """Return the next page if it needs no browser."""
        result = view.result
        if result.next_page:
            return RequestSpec(result.next_page)
        return pager_request(result.next_form) if result.next_form and self._job.may_hand_over else None

    async def _open(self, view: View | None, name: str) -> View:
        """Turn the pages until the row called *name* shows, and return what a click on it opens."""
        for _ in range(self._crawl.config.render_max_pages):
            if view is None:
                break
            for n, row in enumerate(view.rows):
                if name in row_names(row):
                    return await self._tab.opened(view, n)
            self._unseen(view.rows)
            view = await self._more(view)
        raise RenderFailed("its row is no longer in the list")

    async def _page_through(self, first: View) -> None:
        """Collect the rows after every click or scroll, because a virtual list or a pager discards the earlier ones."""
        rendering, view, openings = first.rendering, first, Openings()
        responses = await self._traffic.json()
        if view.rows and not view.result.entries and self._job.opens_rows:
            openings, view = await sample_openings(self._tab, view, [data for _, data in responses])
            rendering.opens_on_click = openings.opens and not openings.pattern
        while True:
            rows = self._unseen(view.rows, openings.linked(view, [data for _, data in responses]))
            if not rendering.opens_on_click and (
                handover := self._handover(rows, responses, first.response.url)
            ):
                rendering.following, rendering.json_list = asdict(handover[0]), handover[1].to_dict()
                rendering.pages -= 1  # the plain request reads this page again, which proves that it works
                return
            rendering.rows += rows
            rendering.has_more = view.result.has_more
            if (following := self._following(view)) and (following.is_plain or not rendering.opens_on_click):
                rendering.following = asdict(following)
                return
            rendering.stop = await self._limit(rendering.pages, rendering.rows, rows, first.response.url)
            try:
                more = None if rendering.stop else await self._more(view)
            except (TimeoutError, Error, Interrupted):
                if self._tab.is_closed and not self._crawl.stopping:
                    raise  # the browser died: the whole render is tried again
                more, rendering.stop = None, "interrupted" if self._crawl.stopping else "failed"
            if more is None and not rendering.stop and self._traffic.has_server_error:
                rendering.stop, rendering.has_more = "failed", True
            if more is None:
                # A "more" button may remain at the end of the list. If it made a request and no rows came,
                # the list has ended.
                rendering.has_more &= bool(rendering.stop) or not self._traffic.was_answered
                return
            view, responses = more, await self._traffic.json()
            rendering.pages += 1

    def _unseen(self, shown: list[Row], linked: list[Row] | None = None) -> list[Row]:
        new = {
            key: row
            for key, row in zip(map(_key, shown), linked or shown, strict=True)
            if key not in self._seen
        }
        self._seen.update(new)
        return list(new.values())

    def _handover(
        self, rows: list[Row], responses: list[tuple[RequestSpec, Any]], url: str
    ) -> tuple[RequestSpec, JsonList] | None:
        """Return the request for these *rows*, once two pages in a row show how the JSON behind them is paged."""
        before, self._behind = self._behind, None
        for spec, data in responses if self._job.may_hand_over else ():
            if layout := learn_layout(data, rows, url):
                self._behind = spec, data
                earlier = before and layout.read(before[1], url)
                if before and earlier and (paging := learn_paging(*before, spec, layout.rows)):
                    return spec, JsonList(layout, url, *paging, len(earlier), rows_digest(rows), True)
        return None

    async def _limit(self, pages: int, rows: list[Row], last_page: list[Row], url: str) -> str | None:
        if pages >= self._job.pages:
            return "render_max_pages" if pages >= self._crawl.config.render_max_pages else "max_pages"
        if 0 < self._job.entries <= len(rows):
            return "max_items"
        if self._job.period.is_passed(row["datetime"] for row in rows):
            return "date"
        specs = (RequestSpec(url, steps=steps) for steps in opening_steps(last_page))
        listed = [
            (url_key(row["url"]) if row["url"] else spec.key, row["datetime"])
            for row, spec in zip(last_page, specs, strict=True)
        ]
        reaches_known = self._job.reaches_known
        if reaches_known is not None and bool(await self._crawl.call(reaches_known, listed)):
            return "known"
        return None

    async def _more(self, view: View) -> View | None:
        return await self._tab.more(view, lambda rows: any(_key(row) not in self._seen for row in rows))


def _may_be_error_message(detail: Detail) -> bool:
    longest = _LONGEST_MESSAGE if detail["confidence"] < _DOUBTFUL else _ONE_SENTENCE
    return len(detail["content"] or "") < longest


def _key(row: Row) -> str:
    return url_key(row["url"]) if row["url"] else row_names(row)[-1]
