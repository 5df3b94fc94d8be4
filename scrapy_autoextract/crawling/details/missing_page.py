"""Finds out what a site serves for an address that cannot exist."""

from __future__ import annotations

import asyncio
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from ..crawl_page import CrawlPage
    from .parts import Part, Parts

_NUMBER = "987654321"
_NAME = f"no-such-page-{_NUMBER}"
_SUFFIX = re.compile(r"\.[a-z]{3,5}$")
_INDEX = re.compile(r"(?<=/)index\.[a-z]{3,5}$")
_SECTION = re.compile(r"[^\d%-]{0,20}")


class MissingPages:
    """Asks each site once in a run."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._asked: dict[str, asyncio.Future[Part | str]] = {}

    async def near(self, page: CrawlPage) -> Part | None:
        """Return the page that the site serves as content, or ``None`` if it answers with an error."""
        if page.site not in self._asked:
            self._asked[page.site] = asyncio.ensure_future(self._parts.fetch(page, impossible_url(page.url)))
        answer = await self._asked[page.site]
        return None if isinstance(answer, str) else answer


def impossible_url(url: str) -> str:
    """Return an address like *url* in which nothing is left that could name an article.

    Many sites find an article by its number alone, or by its slug alone, so both are replaced.

    >>> impossible_url("https://news.example/world/4711/ferry-fares.html")
    'https://news.example/world/987654321/no-such-page-987654321.html'
    >>> impossible_url("https://news.example/view.php?id=7")
    'https://news.example/view.php?id=987654321'
    """
    parts = urlsplit(url)._replace(fragment="")
    names = [pair.partition("=")[0] for pair in parts.query.split("&") if "=" in pair]
    query = "&".join(f"{name}={_NUMBER}" for name in names)
    path = _INDEX.sub("", parts.path)
    *folders, last = path.rstrip("/").split("/")
    if names and (not last or (_SUFFIX.search(last) and _SECTION.fullmatch(last))):
        return parts._replace(query=query).geturl()  # the path names a script
    # Only the first folder is kept, as the section. A later one may be the article's slug.
    kept = [name if place < 2 and _SECTION.fullmatch(name) else _NUMBER for place, name in enumerate(folders)]
    stem = _SUFFIX.sub("", last)
    name = (_NUMBER if stem.isdecimal() else _NAME) + last[len(stem) :]
    return parts._replace(path="/".join([*kept, name]) + "/" * path.endswith("/"), query=query).geturl()
