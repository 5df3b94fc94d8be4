"""Takes a picture of a view."""

from __future__ import annotations

import os
import shutil

from playwright.sync_api import Browser, BrowserType, Error, sync_playwright

from ..rendering.job import NoBrowser
from ..rendering.launching import _ON_PATH, first_line

_WIDTH = 1280
_LEAST_HEIGHT = 720
_MOST_HEIGHT = 2400
_FULL_HEIGHT = "page.offsetTop + page.contentDocument.documentElement.scrollHeight"


def picture_of(html: str, browser: str | None) -> bytes:
    """Return a PNG. *browser* is an executable or a CDP URL; with none, one is found."""
    with sync_playwright() as playwright:
        try:
            tab = _open(playwright.chromium, browser).new_page(
                viewport={"width": _WIDTH, "height": _LEAST_HEIGHT}
            )
            tab.set_content(html)
            height = min(max(tab.evaluate(_FULL_HEIGHT), _LEAST_HEIGHT), _MOST_HEIGHT)
            tab.set_viewport_size({"width": _WIDTH, "height": height})
            return tab.screenshot()
        except Error as error:
            raise NoBrowser(first_line(error)) from None


def _open(chromium: BrowserType, browser: str | None) -> Browser:
    if browser and "://" in browser:
        return chromium.connect_over_cdp(browser)
    if browser:
        return chromium.launch(executable_path=shutil.which(browser) or os.path.expanduser(browser))
    if os.path.exists(chromium.executable_path):
        return chromium.launch()
    return chromium.launch(executable_path=next(filter(None, map(shutil.which, _ON_PATH)), None))
