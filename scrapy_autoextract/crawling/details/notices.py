"""Recognises a notice that a site shows in place of its articles, whatever its language."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from ..state.store import get_json
from ..url_keys import digest, url_key

if TYPE_CHECKING:
    from ...extraction.results import Detail
    from ..crawl_page import CrawlPage
    from ..state.store import Store

_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
)
# Times and reference numbers, which an error page changes on each request.
_VARYING = re.compile(r"[\x21-\x7e]{0,80}?\d[\x21-\x7e]*")
_SHORT_BYTES = 600
_TITLE_SHARE = 0.6
# With no list title to contradict, two addresses are more likely copies of one article.
_ADDRESSES_LISTED, _ADDRESSES_UNLISTED = 2, 3


class Notices:
    def __init__(self, store: Store) -> None:
        self._store = store

    def register(self, page: CrawlPage, detail: Detail) -> list[str]:
        """Note the text of a page that `is_unconfirmed`. Return the keys of the pages that gave it first."""
        holders = self._holders(page, detail)
        if page.key not in holders and len(holders) < _ADDRESSES_UNLISTED:
            holders.append(page.key)
            self._store.put(_name(page, detail), json.dumps(holders))
        return holders

    def is_notice(self, page: CrawlPage, detail: Detail) -> bool:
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


def _name(page: CrawlPage, detail: Detail) -> str:
    text = detail["content"] or ""
    is_loose = page.entry and _is_short(detail) and not detail["datetime"]
    # Pages that are little more than a picture or a file differ by that.
    media = [*detail["images"], *detail["videos"], *detail["embeds"], *detail["attachments"]]
    return f"notice {digest(page.site, _VARYING.sub('', text) if is_loose else text, *media)}"
