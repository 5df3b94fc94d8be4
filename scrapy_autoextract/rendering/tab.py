"""One page in the browser: waits for its content, and clicks and scrolls it."""

from __future__ import annotations

import asyncio
import json
import re
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from playwright.async_api import Error
from scrapy.http import HtmlResponse

from ..crawling.ports import Rendering
from ..crawling.urls import url_key
from ..extraction.document.limits import MAX_BYTES
from ..extraction.document.urls import absolute_url
from .job import Interrupted, RenderFailed
from .logging_in import fill_in
from .need import is_unfinished

if TYPE_CHECKING:
    from collections.abc import Callable

    from playwright.async_api import Page

    from ..extraction.page_result import ExtractionRequest, PageResult
    from ..extraction.types.entries import Row
    from .crawl_link import CrawlLink
    from .job import Login, RenderJob
    from .traffic import Traffic

_QUIET = 0.15
# A page that keeps changing is read after this many seconds and this many checks. Both are needed, because a
# busy machine makes fewer checks a second.
_ROUND, _LOOKS = 1.0, 6
_DIGITS = re.compile(r"\d")


@dataclass
class View:
    response: HtmlResponse
    rendering: Rendering
    result: PageResult

    @property
    def rows(self) -> list[Row]:
        return _rows(self.result)

    @property
    def gist(self) -> object:
        return [row["url"] or row["title"] for row in self.rows], _DIGITS.sub(
            "", self.result.detail["content"] or ""
        )


class Tab:
    def __init__(self, crawl: CrawlLink, page: Page, traffic: Traffic, job: RenderJob) -> None:
        self._crawl, self._page, self._traffic, self._job = crawl, page, traffic, job
        self._as_list = replace(job.asked, role="list", entry=None)
        self._signature: str | None = None

    @property
    def is_closed(self) -> bool:
        return self._page.is_closed()

    async def load(self) -> View:
        if self._job.row:
            return await self._settled(self._as_list, lambda result: bool(_rows(result)), insist=True)
        return await self._settled(self._job.asked, lambda result: not is_unfinished(result), insist=True)

    async def log_in(self) -> View:
        """Fill in the page's login form, and return the page as the site's answer leaves it."""
        login = cast("Login", self._job.login)
        view = await self._settled(self._as_list, lambda result: result.gate == "login", insist=True)
        self._traffic.forget()
        self._traffic.paging, self._traffic.login = True, login
        await fill_in(self._page, login)
        if login.problem:
            return view
        return await self._settled(self._as_list, lambda result: result.gate != "login", insist=True)

    async def more(self, view: View, has_new: Callable[[list[Row]], bool]) -> View | None:
        """Click the pager or scroll, and return the list once it `has_new` rows."""
        self._traffic.paging = True
        self._traffic.forget_responses()
        # A jump to the bottom would skip the rows of a virtual list, so it comes last.
        for action in "click", "scroll", "bottom":
            if place := view.result.control if action == "click" else view.result.last_entry:
                self._traffic.forget()
                await self._call("act", action, place)
                view = await self._settled(self._as_list, lambda result: has_new(_rows(result)), insist=False)
                if has_new(view.rows):
                    return view
        return None

    async def open_row(self, view: View, number: int) -> tuple[str | None, bool]:
        """Click a row. Return the address that it leads to, and whether the page shows new text."""
        if (place := view.result.targets[number].place) is None:
            return None, False
        self._traffic.paging, self._traffic.is_opening = False, True
        self._traffic.forget()
        await self._call("open", place)
        deadline = time.monotonic() + self._crawl.config.render_wait
        while True:
            is_quiet = await self._quiet(deadline, 1.5 * _QUIET, 2)
            url, has_text = await self._call("opened") or (None, False)
            url = self._traffic.left_for or self._traffic.popup or url
            if url or is_quiet or time.monotonic() >= deadline:
                self._traffic.is_opening = False
                return url and absolute_url(url, view.response.url), has_text

    async def back_to(self, view: View) -> View:
        """Show the first page of the list again, after `open_row`."""
        self._traffic.left_for = self._traffic.popup = None
        for action in "back", "reload":
            await self._call(action)
            again = await self._settled(
                self._as_list, lambda result: _rows(result) == view.rows, insist=action == "reload"
            )
            if again.rows == view.rows:
                break
        return again

    async def opened(self, view: View, number: int) -> View:
        """Return the page that a row opens. If it has an address of its own, the render ends as a redirect."""
        url, has_text = await self.open_row(view, number)
        if url and url_key(url) != url_key(view.response.url):
            self._traffic.left_for = url
            return view
        if not has_text:
            raise RenderFailed("a click on its row opens nothing")
        await self._call("focus")
        return await self._settled(self._job.asked, lambda result: True, insist=False)

    async def _settled(
        self, asked: ExtractionRequest, is_there: Callable[[PageResult], bool], *, insist: bool
    ) -> View:
        """Return the page once it is quiet, or once its extracted content has stopped changing.

        With *insist*, wait until *is_there* accepts the content, even if nothing suggests that it is loading.
        """
        deadline = time.monotonic() + self._crawl.config.render_wait
        previous, steady_rounds, consent_answered = None, 0, not insist
        snapshot, view = None, None
        while True:
            quiet = await self._quiet(deadline, _ROUND, _LOOKS)
            if not consent_answered and (consent_answered := bool(await self._call("answerConsent"))):
                continue
            if (latest := await self._call("snapshot")) != snapshot:
                snapshot, view = latest, await self._view(latest, asked) if latest else None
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

    async def _quiet(self, deadline: float, seconds: float, looks: int) -> bool:
        """Return whether the page went a while with no change, request or short timer.

        Give up at *deadline*, or once both *seconds* and *looks* are used up.
        """
        since = began = time.monotonic()
        while (now := time.monotonic()) < deadline and (looks > 0 or now < began + seconds):
            looks -= 1
            changed, calm = await self._watch(min(since + _QUIET, deadline) - now)
            now = time.monotonic()
            since = now if changed or self._traffic.busy else max(since, now - calm, self._traffic.idle_since)
            if now - since >= _QUIET:
                return True
        return False

    async def _changed(self, deadline: float) -> None:
        while time.monotonic() < deadline and not self._traffic.left_for:
            if (await self._watch(_QUIET))[0]:
                return

    async def _watch(self, seconds: float) -> tuple[bool, float]:
        """Wait up to *seconds* for a change. Also return for how long no short timer has been set."""
        state = await self._call("watch", self._signature, 1000 * seconds)
        if state is None:
            await asyncio.sleep(_QUIET / 4)
        signature, calm = state or (None, 0)
        if changed := signature != self._signature:
            self._signature = signature
            self._traffic.page_changed()
        return changed, calm / 1000

    async def _view(self, snapshot: list[Any], asked: ExtractionRequest) -> View:
        url, html, boxes = snapshot
        if len(html) > MAX_BYTES:
            raise RenderFailed("the rendered page is too large")
        response = HtmlResponse(url, body=html.encode(errors="replace"), encoding="utf-8")
        rendering = Rendering(boxes)
        result = await self._crawl.read(response, rendering, asked)
        return View(response, rendering, result)

    async def _call(self, function: str, *arguments: object) -> Any:
        """Call a function of ``page.js``. Return ``None`` during a navigation. A page that hangs causes a timeout."""
        if self._crawl.stopping:
            raise Interrupted
        # With no argument and a string for a result, Playwright's own code needs none of the page's built-ins.
        call = self._page.evaluate(
            f"window.__autoextract?.call({json.dumps(function)}, {json.dumps(arguments)})"
        )
        try:
            return json.loads(await asyncio.wait_for(call, self._crawl.config.render_timeout) or "null")
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            return None


def _rows(result: PageResult) -> list[Row]:
    return result.rows or cast("list[Row]", result.entries)
