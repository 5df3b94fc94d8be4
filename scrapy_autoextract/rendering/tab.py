"""One page in the browser: waits for its content, and works its list."""

from __future__ import annotations

import asyncio
import json
import re
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error
from scrapy.http import HtmlResponse

from ..crawling.reader import Rendering
from ..crawling.url_keys import url_key
from ..extraction.document.page import MAX_BYTES
from .job import RenderFailed
from .need import is_unfinished

if TYPE_CHECKING:
    from collections.abc import Callable

    from playwright.async_api import Page

    from ..extraction.page_result import ExtractionRequest, PageResult
    from ..extraction.results import Entry
    from .crawl_link import CrawlLink
    from .job import RenderJob
    from .traffic import Traffic

_POLL = 0.04
_QUIET = 0.15
_ROUND = 1.0
_DIGITS = re.compile(r"\d")


@dataclass
class View:
    response: HtmlResponse
    rendering: Rendering
    result: PageResult

    @property
    def gist(self) -> object:
        return [entry["url"] for entry in self.result.entries], _DIGITS.sub(
            "", self.result.detail["content"] or ""
        )


class Tab:
    def __init__(self, crawl: CrawlLink, page: Page, traffic: Traffic, job: RenderJob) -> None:
        self._crawl, self._page, self._traffic, self._job = crawl, page, traffic, job
        self._signature: str | None = None

    async def read(self) -> View:
        asked = self._job.asked

        def is_there(result: PageResult) -> bool:
            return not is_unfinished(result)

        view = await self._settled(asked, is_there, insist=True)
        if view.result.is_list and not view.result.next_page and not self._traffic.left_for:
            self._traffic.paging = True
            await self._page_through(view)
            self._traffic.left_for = None
        return view

    async def _page_through(self, first: View) -> None:
        """Gather the entries of every state of the list, since a virtual list or a pager drops the old ones."""
        gathered = {url_key(entry["url"]): entry for entry in first.result.entries}
        rendering, view = first.rendering, first
        while not view.result.next_page:
            if stop := await self._limit(rendering.pages, list(gathered.values()), len(first.result.entries)):
                rendering.stop = stop
                break
            try:
                following = await self._more(view, gathered)
            except (Error, asyncio.TimeoutError):
                if self._page.is_closed():
                    raise  # the browser died: the whole render is tried again
                rendering.stop = "failed"
                break
            if following is None:
                break
            view = following
            rendering.pages += 1
            gathered |= {url_key(entry["url"]): entry for entry in view.result.entries}
        if view is not first:
            rendering.entries, rendering.next_page = list(gathered.values()), view.result.next_page

    async def _limit(self, pages: int, entries: list[Entry], page_size: int) -> str | None:
        if pages >= self._job.pages:
            return "render_max_pages" if pages >= self._crawl.config.render_max_pages else "max_pages"
        if 0 < self._job.entries <= len(entries):
            return "max_items"
        if self._crawl.period.is_passed(entry["datetime"] for entry in entries):
            return "date"
        last_page = [(url_key(entry["url"]), entry["datetime"]) for entry in entries[-page_size:]]
        reaches_known = self._job.reaches_known
        if reaches_known is not None and bool(await self._crawl.call(reaches_known, last_page)):
            return "known"
        return "interrupted" if self._crawl.stopping else None

    async def _more(self, view: View, gathered: dict[str, Entry]) -> View | None:
        def has_new(result: PageResult) -> bool:
            return any(url_key(entry["url"]) not in gathered for entry in result.entries)

        asked = replace(self._job.asked, role="list")
        # A jump to the bottom would skip the rows of a virtual list, so it comes last.
        for action in "click", "scroll", "bottom":
            if place := view.result.control if action == "click" else view.result.last_entry:
                self._traffic.forget()
                await self._call("act", action, place)
                view = await self._settled(asked, has_new, insist=False)
                if has_new(view.result):
                    return view
        return None

    async def _settled(
        self, asked: ExtractionRequest, is_there: Callable[[PageResult], bool], *, insist: bool
    ) -> View:
        """Return the page once it is quiet, or its content has stopped changing however restless the rest is.

        With *insist*, wait for content that *is_there* even if nothing shows that it is on its way.
        """
        deadline = time.monotonic() + self._crawl.config.render_wait
        previous, steady_rounds, consent_answered = None, 0, not insist
        while True:
            quiet = await self._quiet(min(deadline, time.monotonic() + _ROUND))
            if not consent_answered and (consent_answered := bool(await self._call("answerConsent"))):
                continue
            view = await self._view(asked)
            late = time.monotonic() >= deadline or self._traffic.left_for
            if view is None:
                if late:
                    raise RenderFailed("the page keeps reloading")
                continue
            steady_rounds = steady_rounds + 1 if view.gist == previous else 0
            previous = view.gist
            at_rest = quiet or steady_rounds > self._traffic.busy
            if late or (at_rest and (is_there(view.result) or not (insist or self._traffic.busy))):
                return view
            if quiet:
                await self._changed(deadline)

    async def _quiet(self, deadline: float) -> bool:
        since = time.monotonic()
        while (now := time.monotonic()) < deadline:
            changed, timers = await self._poll()
            if changed or timers or self._traffic.busy:
                since = time.monotonic()
            elif now - since >= _QUIET:
                return True
            await asyncio.sleep(_POLL)
        return False

    async def _changed(self, deadline: float) -> None:
        while time.monotonic() < deadline and not self._traffic.left_for and not (await self._poll())[0]:
            await asyncio.sleep(3 * _POLL)

    async def _poll(self) -> tuple[bool, int]:
        signature, timers = await self._call("state") or (None, 1)
        if changed := signature != self._signature:
            self._signature = signature
            self._traffic.page_changed()
        return changed, timers

    async def _view(self, asked: ExtractionRequest) -> View | None:
        snapshot = await self._call("snapshot")
        if snapshot is None:
            return None
        if len(snapshot) > 2 * MAX_BYTES:
            raise RenderFailed("the rendered page is too large")
        url, html, boxes = json.loads(snapshot)
        response = HtmlResponse(url, body=html.encode(errors="replace"), encoding="utf-8")
        rendering = Rendering(boxes)
        result = await self._crawl.read(response, rendering, asked)
        return View(response, rendering, result)

    async def _call(self, function: str, *arguments: object) -> Any:
        """Return ``None`` while the page is between documents. A script that never yields meets the timeout."""
        call = self._page.evaluate(f"given => window.__autoextract?.{function}(...given)", list(arguments))
        try:
            return await asyncio.wait_for(call, self._crawl.config.render_timeout)
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            return None
