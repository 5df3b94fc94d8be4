"""Builds scripted detail pages from their JSON, once that has given the same result as the browser."""

from __future__ import annotations

import asyncio
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..extraction.lists.json_api.page_template import PageTemplate
from ..extraction.values.url_patterns import fill_pattern

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable

    from scrapy.http import Response

    from ..crawling.ports import Rendering

    FetchJson = Callable[[str], Awaitable[Any]]
    Agrees = Callable[[str], Awaitable[bool]]

_SEPARATOR = re.compile(r"([/?&=#]|\.(?=[a-z]{2,5}(?:[?#]|$)))")
# After the page that the template is learned from, this many must give the same item with and without the
# browser.
_CHECKS = 2
_MOST_FAILURES = 3
_CHECK_EVERY = 50
_MOST_CANDIDATES = 4


class Replay:
    """For the pages of one URL shape."""

    def __init__(self) -> None:
        self._pattern = ""
        self._template: PageTemplate | None = None
        self._agreed = self._failures = self._built = self._rendering = 0
        self._changed = asyncio.Event()

    @property
    def _is_trusted(self) -> bool:
        return self._agreed >= _CHECKS

    @property
    def _is_learning(self) -> bool:
        return not self._is_trusted and self._failures < _MOST_FAILURES

    async def page(self, url: str, fetch: FetchJson) -> str | None:
        """Return the page at *url* without the browser. After ``None``, render it and call `rendered`."""
        while self._is_learning and self._rendering > _CHECKS - self._agreed - bool(self._template):
            self._changed.clear()
            await self._changed.wait()
        if self._is_trusted:
            self._built += 1
            template = self._template
            data = await self._data(url, fetch) if self._built % _CHECK_EVERY else None
            if (
                template
                and data is not None
                and template.is_proven_for(data)
                and (markup := template.fill(data))
            ):
                return markup
        self._rendering += 1
        return None

    async def rendered(
        self, url: str, shown: tuple[Response, Rendering] | None, fetch: FetchJson, agrees: Agrees
    ) -> None:
        """Learn from a render, or check against it. *shown* is ``None`` if it failed or holds no article."""
        try:
            if self._failures < _MOST_FAILURES:
                is_learned = shown and not self._template and await self._learn(url, *shown, fetch, agrees)
                is_useful = is_learned or (shown and await self._check(url, fetch, agrees))
                self._failures += not (is_useful or self._is_trusted)
        finally:
            self._rendering -= 1
            self._changed.set()

    async def _learn(
        self, url: str, response: Response, rendering: Rendering, fetch: FetchJson, agrees: Agrees
    ) -> bool:
        patterns = {
            json_url: pattern for json_url in rendering.json_urls if (pattern := _pattern(url, json_url))
        }
        for json_url, pattern in list(patterns.items())[:_MOST_CANDIDATES]:
            if (data := await fetch(json_url)) is not None:
                template = PageTemplate(response.text, [bool(box[-1]) for box in rendering.boxes], data)
                # If another page was learned from meanwhile, this one checks that template.
                if await agrees(template.fill(data) or "") and not self._template:
                    self._pattern, self._template = pattern, template
                    return True
        return False

    async def _check(self, url: str, fetch: FetchJson, agrees: Agrees) -> bool:
        template, data = self._template, await self._data(url, fetch)
        if not template or data is None or not (markup := template.fill(data)):
            return False
        if await agrees(markup):
            template.accept(data)
            self._agreed += 1
            return True
        if template.is_proven_for(data):  # so it would have built this page wrongly
            self._template, self._agreed = None, 0
        return False

    async def _data(self, url: str, fetch: FetchJson) -> Any:
        json_url = self._template and fill_pattern(self._pattern, _words(url))
        return await fetch(json_url) if json_url else None


def _words(url: str) -> dict[str, str]:
    """Return the parts of an address after its host, by their places."""
    return {str(place): word for place, word in enumerate(_SEPARATOR.split(url)[::2]) if word and place > 2}


def _pattern(url: str, json_url: str) -> str | None:
    """Return *json_url* with a slot for each part that it shares with *url*.

    >>> _pattern("https://a.example/#/notice/17", "https://a.example/api/view?id=17")
    'https://a.example/api/view?id={=6}'
    """
    slots = {unquote(word): "{=" + place + "}" for place, word in _words(url).items()}
    parts = _SEPARATOR.split(json_url)
    filled = [
        slots.get(unquote(part), part) if n > 4 and n % 2 == 0 else part for n, part in enumerate(parts)
    ]
    return "".join(filled) if filled != parts else None
