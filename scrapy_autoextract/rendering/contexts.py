"""Keeps browser contexts between renders, since making one costs more than rendering most pages."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from playwright.async_api import Error

from .headers import origin_of

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Page, Route
    from playwright.async_api import Request as BrowserRequest

    from .guard_proxy import GuardProxy
    from .traffic import Traffic

CLOSING_SECONDS = 10
_CLEARING_SECONDS = 3
# A tab's process keeps some memory from every page, so it is replaced now and then.
_MOST_RENDERS = 50
_PAGE_SCRIPT = (Path(__file__).parent / "page.js").read_text(encoding="utf-8")


class Context:
    """A browser context, its one page and its proxy. Renders with the same *key* may use it in turn.

    With a *key* of ``None`` it serves one render.
    """

    def __init__(self, key: str | None, proxy: GuardProxy) -> None:
        self.key, self.proxy = key, proxy
        self.page: Page | None = None
        self.traffic: Traffic | None = None
        """The traffic of the current render. Between renders, every request is refused."""
        self._session: CDPSession | None = None
        self._origins: set[str] = set()
        self._renders = 0

    async def adopt(self, page: Page) -> None:
        self.page = page
        page.on("request", self._began)
        page.on("requestfinished", lambda request: self.traffic.ended(request) if self.traffic else None)
        page.on("requestfailed", lambda request: self.traffic.ended(request) if self.traffic else None)
        page.on("response", lambda response: self.traffic.answered(response) if self.traffic else None)
        page.on("popup", self._close_popup)
        page.on("crash", lambda _: self.retire())
        await page.route("**", self._route)
        await page.add_init_script(_PAGE_SCRIPT)

    async def hide_toolbar(self, page: Page) -> None:
        """A headless Chromium still draws its tabs and address bar for each page, except on a full screen."""
        with suppress(Error):  # a build with no windows has nothing to hide
            session = self._session = await page.context.new_cdp_session(page)
            window = (await session.send("Browser.getWindowForTarget"))["windowId"]
            await session.send(
                "Browser.setWindowBounds", {"windowId": window, "bounds": {"windowState": "fullscreen"}}
            )

    def retire(self) -> None:
        self.key = None

    def end_render(self) -> None:
        self.traffic = None
        self.proxy.rest()
        self._renders += 1

    async def clear(self) -> bool:
        """Remove the page and all that it stored. Return whether the context can be reused."""
        if self.key is None or self._renders >= _MOST_RENDERS or self.page is None:
            return False
        try:
            await asyncio.wait_for(self._clear(self.page), _CLEARING_SECONDS)
        except Exception:  # Playwright raises a bare Exception when its driver is gone
            return False
        return self.key is not None

    async def close(self) -> bool:
        """Close the context, and return whether the browser still works."""
        self.proxy.close()
        if self.page is None:
            return False
        try:
            await asyncio.wait_for(self.page.context.close(), CLOSING_SECONDS)
        except Exception:
            return False
        browser = self.page.context.browser
        return browser is not None and browser.is_connected()

    async def _clear(self, page: Page) -> None:
        # The page may store something as it unloads, so it goes first. A blank page that the
        # document itself opens has the document's origin, and so can reach its session storage.
        async with page.expect_navigation(url="about:blank", wait_until="commit"):
            await page.evaluate("void setTimeout(() => location.replace('about:blank'))")
        session = self._session = self._session or await page.context.new_cdp_session(page)
        origins, self._origins = self._origins, set()
        await asyncio.gather(
            page.evaluate("sessionStorage.clear(); window.name = ''"),
            page.context.clear_cookies(),
            session.send("Page.resetNavigationHistory"),
            *(
                session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
                for origin in origins
            ),
        )

    def _began(self, request: BrowserRequest) -> None:
        if request.is_navigation_request():
            scheme, host = origin_of(request.url)
            self._origins.add(f"{scheme}://{host}")
            if request.redirected_from and request.frame.parent_frame is None:
                self.retire()  # the tab may now hold session storage of two origins
        if self.traffic:
            self.traffic.began(request)

    async def _route(self, route: Route, request: BrowserRequest) -> None:
        with suppress(Error):
            if self.traffic:
                await self.traffic.answer(route, request)
                return
        with suppress(Error):  # the page has closed
            await route.abort()

    async def _close_popup(self, popup: Page) -> None:
        self.retire()  # what it stored is not known
        if self.traffic:
            self.traffic.popup = popup.url
        await popup.close()


class Contexts:
    """The contexts of one browser. At most *most* are open, provided that no more are taken at once."""

    def __init__(self, most: int) -> None:
        self._most, self._taken = most, 0
        self._idle: list[Context] = []

    async def take(self, new: Context, *, may_reuse: bool) -> Context:
        """Return an idle context with the key of *new*, or else make room for *new*."""
        self._taken += 1
        for context in reversed(self._idle) if may_reuse and new.key else ():
            if context.key == new.key and context.page and not context.page.is_closed():
                self._idle.remove(context)
                return context
        if self._idle and self._taken + len(self._idle) > self._most:
            await self._idle.pop(0).close()
        return new

    async def give_back(self, context: Context, *, is_last: bool) -> bool:
        """Release a context, and return whether the browser still works. With *is_last*, it closes with the browser."""
        context.end_render()
        try:
            if is_last:
                context.proxy.close()
                return True
            if await context.clear():
                self._idle.append(context)
                return True
            return await context.close()
        finally:
            self._taken -= 1

    def forget(self) -> None:
        """Call when the browser closes."""
        while self._idle:
            self._idle.pop().proxy.close()
