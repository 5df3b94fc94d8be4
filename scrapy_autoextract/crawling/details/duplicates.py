"""Tells whether an article already came out under another address."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from ..urls import digest, original_key, url_key

if TYPE_CHECKING:
    from ...extraction.results import Detail
    from ...state.store import Store
    from ..crawl_page import CrawlPage

_SKETCHED_LINES = 8  # the longest lines stand for the text, which keeps the stored state small
_SHARED_TEXT = 0.9  # of those lines' length; two copies may differ in a caption or a correction
_SHORTEST_TEXT = 100  # in characters; different notices may share a shorter text


def is_copy(store: Store, page: CrawlPage, url: str, detail: Detail, *, by_text: bool) -> bool:
    """Claim the article at *url* for *page*, and return whether another page of the crawl has it.

    Sites get canonical links wrong, so two pages with the same one are merged only if their title and text agree.
    With *by_text*, the same title, day and whole text are enough.
    """
    owner, address = digest(page.key), f"url {digest(url_key(url))}"
    if store.claim(address, owner) != owner:
        return True
    holder = _holder_of_text(store, page, url, detail, by_text=by_text)
    if holder != owner:
        # If the article has moved here, its old page now redirects to this address and must still be rechecked.
        store.put(address, holder)
    return holder != owner


def _holder_of_text(store: Store, page: CrawlPage, url: str, detail: Detail, *, by_text: bool) -> str:
    """Return the digest of the key of the first page that had this article."""
    owner, content = digest(page.key), detail["content"] or ""
    if not content:
        return owner
    day = (detail["datetime"] or "")[:10]
    is_by_text = by_text and len(content) >= _SHORTEST_TEXT
    text = is_by_text and f"text {digest(page.site, detail['title'], day, content)}"
    # A known copy claims no canonical URL, which the article's first page may come to have.
    if text and (holder := store.get(text) or owner) != owner:
        return holder
    longest = sorted(content.split("\n"), key=len)[-_SKETCHED_LINES:]
    sketch = {digest(line)[:8]: len(line) for line in longest}
    for address in dict.fromkeys(map(original_key, (detail["canonical_url"] or url, url))):
        claim = json.dumps([owner, day, sketch])
        holder, their_day, theirs = json.loads(
            store.claim(f"canonical {digest(address, detail['title'])}", claim)
        )
        shared = sum(length for line, length in sketch.items() if line in theirs)
        agrees = shared >= _SHARED_TEXT * min(sum(sketch.values()), sum(theirs.values()))
        if holder != owner and agrees and (day == their_day or not (day and their_day)):
            return str(holder)
    return store.claim(text, owner) if text else owner
