"""Recognises a message that a site shows in place of its articles, whatever its language."""

from __future__ import annotations

import asyncio
import json
import re
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote, urlsplit

from .model import DAY, Failure, History
from .noise import share_within
from .urls import digest, url_key

if TYPE_CHECKING:
    from ..extraction.types.results import Detail
    from .assemble import Assembler
    from .context import Crawl
    from .model import Page, Task
    from .ports import Download

_ASCII_RUN = re.compile(r"[\x21-\x7e]+")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_REFERENCE = re.compile(r"\d{3,}")
_SHORT_BYTES = 600  # about four sentences; a message is seldom longer
_TITLE_SHARE = 0.6  # of the list title's words; a list often shortens or rewords a headline
# With no list title to contradict, two addresses are more likely copies of one article.
_ADDRESSES_LISTED, _ADDRESSES_UNLISTED = 2, 3
_NEXT_PAGES = 2  # a site that shows a message shows it on the next pages too

_NUMBER = "987654321"
_NAME = f"no-such-page-{_NUMBER}"
_SUFFIX = re.compile(r"\.[a-z]{3,5}$")
_INDEX = re.compile(r"(?<=/)index\.[a-z]{3,5}$")
_SECTION = re.compile(r"[^\d%-]{0,20}")


def is_unconfirmed(task: Task, detail: Detail) -> bool:
    """Return whether nothing shows that the page is the one that was asked for.

    A page is confirmed by most words of the list's title, or by its reference. With no list, any date will do.
    """
    entry, content = task.entry, detail["content"]
    if not (content and entry and entry["title"]):
        return bool(content) and not detail["datetime"]
    text = f"{detail['title']} {content[:5000]}"
    shown = " ".join([entry["title"], *entry.get("attributes", {}).values()])
    references = set(_REFERENCE.findall(shown)) - set(_REFERENCE.findall(f"{task.url} {entry['datetime']}"))
    references = {number for number in references if len(number) != 4}
    has_reference = bool(references) and not references.isdisjoint(_REFERENCE.findall(text))
    return not has_reference and share_within(entry["title"], text) < _TITLE_SHARE


def _has_listed_date(task: Task, detail: Detail, now: float) -> bool:
    own, listed = detail["datetime"] or "", (task.entry and task.entry["datetime"]) or ""
    # A message may bear today's date, as today's entries do.
    is_recent = own[:10] >= str(date.fromtimestamp(now - DAY))
    return bool(own) and own[:10] == listed[:10] and (not is_recent or own[11:16] == listed[11:16] != "")


def _is_suspect(task: Task, url: str, detail: Detail) -> bool:
    """Return whether an unconfirmed page may be a message even though no other address has given it."""
    return bool(task.entry) and (url_key(url) != url_key(task.url) or is_short(detail["content"]))


def is_short(content: str | None) -> bool:
    return len((content or "")[:_SHORT_BYTES].encode(errors="replace")) < _SHORT_BYTES


class Messages:
    """Judges one page that `is_unconfirmed` by what other addresses give."""

    def __init__(self, crawl: Crawl, task: Task, assembler: Assembler) -> None:
        self._crawl, self._task, self._assembler = crawl, task, assembler
        self._site, self._name = crawl.source(task).site, ""

    async def judge(self, download: Download) -> Literal["article", "doubtful", "message"]:
        crawl, task = self._crawl, self._task
        # Read without its entry, so that the list does not lend it a date.
        detail = (await self._assembler.read_alone(download)).detail
        if _has_listed_date(task, detail, download.fetched_at):
            return "article"
        is_doubted, is_plain = _is_suspect(task, download.url, detail), self._can_vary_address(download)
        text = _own_text(detail, download.url)
        self._name = self._name_of(detail, text, is_loose=False)
        # An error page may show a new reference number on each request. A notice keeps its numbers.
        if is_doubted and not detail["datetime"] and any(map(str.isdigit, text)):
            again = await self._assembler.fetch(task.url) if is_plain else Failure("", "")
            if isinstance(again, Failure) or _own_text(again[1].detail, again[0].url) != text:
                self._name = self._name_of(detail, text, is_loose=True)
        holders = self._holders()
        if task.key not in holders and len(holders) < _ADDRESSES_UNLISTED:
            crawl.store.enter("notice", self._name, json.dumps([*holders, task.key]))
        if is_doubted:
            enough = crawl.pages_read[self._site] + _NEXT_PAGES
            await crawl.web.wait(
                task, download, lambda: crawl.pages_read[self._site] >= enough or self._is_shared()
            )
        if self._is_shared() or (is_doubted and is_plain and await self._is_as_missing_page(detail, text)):
            return "message"
        return "doubtful" if is_doubted else "article"

    def mistaken_pages(self) -> list[Page]:
        """Return the first addresses that had this text, which passed for articles, as pages to try again."""
        store = self._crawl.store
        pages = filter(None, map(store.page, self._holders()))
        return [
            replace(page, state="later", history=History(failures=1))
            for page in pages
            if page.state == "done"
            and page.history.last_run == store.run
            and page.history.outcome == "stored"
        ]

    def _can_vary_address(self, download: Download) -> bool:
        """A page that needs a browser, a form or a click cannot be had with a plain request."""
        return self._task.spec.is_plain and not (download.is_rendered or download.is_replayed)

    async def _is_as_missing_page(self, detail: Detail, text: str) -> bool:
        """Return whether the site shows the same text for an address that cannot exist. It is asked once in a run."""
        asked = self._crawl.missing_pages
        if self._site not in asked:
            asked[self._site] = asyncio.ensure_future(self._assembler.fetch(impossible_url(self._task.url)))
        if isinstance(missing := await asked[self._site], Failure):
            return False
        other = missing[1].detail
        theirs = self._name_of(other, _own_text(other, missing[0].url), is_loose=True)
        return theirs == self._name_of(detail, text, is_loose=True)

    def _is_shared(self) -> bool:
        return len(self._holders()) >= (_ADDRESSES_LISTED if self._task.entry else _ADDRESSES_UNLISTED)

    def _holders(self) -> list[str]:
        holders: list[str] = json.loads(self._crawl.store.look_up("notice", self._name) or "[]")
        return holders

    def _name_of(self, detail: Detail, text: str, *, is_loose: bool) -> str:
        if is_loose:
            text = _ASCII_RUN.sub(lambda run: "" if any(map(str.isdigit, run[0])) else run[0], text)
        # Pages that are little more than a picture or a file differ by that, and notices by their own dates.
        media = [*detail["images"], *detail["videos"], *detail["embeds"], *detail["attachments"]]
        return digest(
            self._site, self._crawl.source(self._task).audience, (detail["datetime"] or "")[:10], text, *media
        )


def _own_text(detail: Detail, url: str) -> str:
    """An error page often repeats the address that was asked for, and the time."""
    last = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    text = _CLOCK.sub("", f"{detail['title']}\n{detail['content']}")
    return _ASCII_RUN.sub(lambda run: "" if last and last in run[0] and run[0] != last else run[0], text)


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
