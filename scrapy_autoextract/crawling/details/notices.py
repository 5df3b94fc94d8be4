"""Recognises a notice that a site shows in place of its articles, whatever its language."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ...plugin.reader import REPLAYED
from ...state.store import get_json
from ..crawl_page import History
from ..urls import digest, url_key
from .item_fields import record_id

if TYPE_CHECKING:
    from scrapy.http import Response

    from ...extraction.results import Detail
    from ...state.store import Store
    from ..crawl_page import CrawlPage
    from .holding import Holding
    from .missing_page import MissingPages

_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
)
# Times and reference numbers, which an error page changes on each request.
_VARYING = re.compile(r"[\x21-\x7e]{0,80}?\d[\x21-\x7e]*")
_ASCII_RUN = re.compile(r"[\x21-\x7e]+")
_SHORT_BYTES = 600  # about four sentences; a notice is seldom longer
_TITLE_SHARE = 0.6  # of the list title's words; a list often shortens or rewords a headline
# With no list title to contradict, two addresses are more likely copies of one article.
_ADDRESSES_LISTED, _ADDRESSES_UNLISTED = 2, 3


class Notices:
    def __init__(self, store: Store, holding: Holding, missing: MissingPages) -> None:
        self._store, self._holding, self._missing = store, holding, missing

    def as_asked(self, page: CrawlPage) -> CrawlPage:
        """Return *page* with the title that it should have, which for a known page is the stored one."""
        record = page.is_stored and self._store.record(page.key, record_id(page.key))
        entry: Any = {"title": record.values["title"]} if record else page.entry
        return replace(page, entry=entry)

    async def is_notice(self, page: CrawlPage, response: Response, detail: Detail) -> bool:
        """Record the text of a page that `is_unconfirmed`, and return whether other addresses give it too."""
        holders = self._holders(page, detail)
        if page.key not in holders and len(holders) < _ADDRESSES_UNLISTED:
            holders.append(page.key)
            self._store.put(_name(page, detail), json.dumps(holders))
        is_doubted = is_suspect(page, response.url, detail)
        if is_doubted:
            await self._holding.for_next_pages(page, response, lambda: self._is_shared(page, detail))
        if not self._is_shared(page, detail):
            return is_doubted and await self._is_as_missing_page(page, response, detail)
        for key in holders:  # the first addresses may have passed for articles
            state, other = self._store.find(key) or (None, page)
            if state == "done" and other.history.last_run == self._store.run and not page.is_stored:
                self._store.overwrite(replace(other, history=History(failures=1)), "later")
        return True

    async def _is_as_missing_page(self, page: CrawlPage, response: Response, detail: Detail) -> bool:
        """Return whether the site shows the same text for an address that cannot exist."""
        # A page that needs a browser, a form or a click has no address that a plain request could vary.
        if not page.spec.is_plain or {"playwright", REPLAYED}.intersection(response.flags):
            return False
        if not (missing := await self._missing.near(page)):
            return False
        other = _without_address(missing[1].detail, missing[0].url)
        return _name(page, other) == _name(page, _without_address(detail, response.url))

    def _is_shared(self, page: CrawlPage, detail: Detail) -> bool:
        return len(self._holders(page, detail)) >= (_ADDRESSES_LISTED if page.entry else _ADDRESSES_UNLISTED)

    def _holders(self, page: CrawlPage, detail: Detail) -> list[str]:
        holders: list[str] = get_json(self._store, _name(page, detail), list, "[]")
        return holders


def is_unconfirmed(page: CrawlPage, detail: Detail) -> bool:
    """Return whether nothing shows that the page is the one that was asked for.

    The list's title confirms a page that holds most of its words. With no list, a date does.
    """
    if not detail["content"]:
        return False
    title = page.entry and page.entry["title"]
    if not title:
        return not detail["datetime"]
    words, text = _WORD.findall(title.casefold()), f"{detail['title']} {detail['content'][:5000]}".casefold()
    return sum(len(word) for word in words if word in text) < _TITLE_SHARE * sum(map(len, words))


def is_suspect(page: CrawlPage, url: str, detail: Detail) -> bool:
    """Return whether an unconfirmed page may be a notice even though no other address has given it."""
    return bool(page.entry) and (url_key(url) != url_key(page.url) or _is_short(detail))


def _is_short(detail: Detail) -> bool:
    return len((detail["content"] or "")[:_SHORT_BYTES].encode()) < _SHORT_BYTES


def _without_address(detail: Detail, url: str) -> Detail:
    """An error page often repeats the address that was asked for."""
    last = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    text = _ASCII_RUN.sub(lambda run: "" if last and last in run[0] else run[0], detail["content"] or "")
    return {**detail, "content": text}


def _name(page: CrawlPage, detail: Detail) -> str:
    text = detail["content"] or ""
    is_loose = page.entry and _is_short(detail) and not detail["datetime"]
    # Pages that are little more than a picture or a file differ by that.
    media = [*detail["images"], *detail["videos"], *detail["embeds"], *detail["attachments"]]
    return f"notice {digest(page.site, _VARYING.sub('', text) if is_loose else text, *media)}"
