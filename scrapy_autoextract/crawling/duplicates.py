"""Tells whether an article has already come out under another address: as a copy, or because it has moved."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from .assemble import Assembler
from .identity import is_reworded, is_same_article, text_marks, title_of
from .model import Failure, Page, record_id
from .urls import digest, original_key, site_of, url_key

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..extraction.types.results import Detail
    from .context import Crawl
    from .model import Task
    from .ports import Download

_MOST_POSTS = 20
_SKETCHED_LINES = 8  # the longest lines stand for the text, which keeps the stored state small
_SHARED_TEXT = 0.9  # of those lines' length; two copies may differ in a caption or a correction
_SHORTEST_TEXT = 100  # in characters; different notices may share a shorter text


async def moved_page(crawl: Crawl, task: Task, download: Download, found: Mapping[str, Any]) -> Page | None:
    """Return the stored page that this article is, if its old address agrees."""
    source, store = crawl.source(task), crawl.store
    if not crawl.options.state:
        return None
    is_thread = source.options.each == "post"
    readings = [{**found, **post} for post in found["posts"][:_MOST_POSTS]] if is_thread else [found]
    keys = [
        store.look_up("mark", mark) for values in readings for mark in text_marks(source.audience, values)
    ]
    if download.redirected_from:
        keys.insert(0, crawl.key_at(source, url_key(download.redirected_from)))
    for key in dict.fromkeys(keys):
        known = store.page(key) if key and key != task.key else None
        if not (known and known.is_stored and known.history.last_run != store.run):
            continue
        old, member = known.task, crawl.member(known.task)
        # A start URL that the run also crawls has not moved, even if another site shows the same posts.
        is_elsewhere = _site_of(crawl, old) != source.site and (
            urlsplit(old.url).path != urlsplit(task.url).path
            or (old.is_start and old.source in crawl.sources)
        )
        records = (
            store.records(old.key) if is_thread else filter(None, [store.record(old.key, record_id(old.key))])
        )
        record = next(
            (one for one in records if any(is_same_article(one.values, new) for new in readings)), None
        )
        if record is None or is_elsewhere or (member and member.run == store.run):
            continue
        if await _old_address_agrees(crawl, task, download, old, record.values, found):
            return known
    return None


def _site_of(crawl: Crawl, task: Task) -> str:
    return crawl.source(task).site if task.source in crawl.sources else site_of(task.url)


async def _old_address_agrees(
    crawl: Crawl,
    task: Task,
    download: Download,
    old: Task,
    stored: Mapping[str, Any],
    found: Mapping[str, Any],
) -> bool:
    titles = title_of(stored), title_of(found)
    is_same_title = titles[0] == titles[1] or is_reworded(*titles)
    if url_key(old.url) == url_key(task.url) or not (old.spec.is_plain and task.spec.is_plain):
        return titles[0] == titles[1] or (is_same_title and stored["datetime"] == found["datetime"])
    answer = await Assembler(crawl, Page(task)).fetch(old.url)
    if isinstance(answer, Failure):
        is_same_page = (
            urlsplit(old.url).path == urlsplit(task.url).path or stored.get("content") == found["content"]
        )
        return titles[0] == titles[1] or (is_same_title and is_same_page)
    if url_key(answer[0].url) == url_key(download.url):
        return True
    # With no list to say which address is the current one, a page that is at both is a copy.
    there = answer[1].detail
    if is_same_article(there, found) and title_of(there) in titles:
        return bool(task.entry) and is_same_title and there["title"] in (found["title"], None)
    return titles[0] == titles[1]


def is_copy(crawl: Crawl, task: Task, url: str, detail: Detail) -> bool:
    """Claim the article at *url* for *task*, and return whether another page of the crawl has it."""
    store, source = crawl.store, crawl.source(task)
    own = task.key if url_key(url) == url_key(task.url) else source.item_key(url_key(url))
    owner, address = digest(task.key), f"url {digest(own.removeprefix('item '))}"
    if store.claim(address, owner) != owner:
        return True
    holder = _holder_of_text(crawl, task, url, detail)
    if holder != owner:
        store.enter("claim", address, holder)
    return holder != owner


def _holder_of_text(crawl: Crawl, task: Task, url: str, detail: Detail) -> str:
    """Return the digest of the key of the first page that had this article.

    Sites get canonical links wrong, so two pages with the same one are merged only if their title and text agree.
    Where links are explored, the same title, day and whole text are enough.
    """
    store, source = crawl.store, crawl.source(task)
    owner, content = digest(task.key), detail["content"] or ""
    if not content:
        return owner
    day, audience = (detail["datetime"] or "")[:10], source.audience
    is_by_text = source.explores and len(content) >= _SHORTEST_TEXT
    text = is_by_text and f"text {digest(source.site + audience, detail['title'], day, content)}"
    # A known copy claims no canonical URL, which the article's first page may come to have.
    if text and (holder := store.look_up("claim", text) or owner) != owner:
        return holder
    longest = sorted(content.split("\n"), key=len)[-_SKETCHED_LINES:]
    sketch = {digest(line)[:8]: len(line) for line in longest}
    urls = detail["canonical_url"] or url, url
    telling = crawl.telling_for(task, *urls)
    for address in dict.fromkeys(original_key(one, telling) for one in urls):
        claim = store.claim(
            f"canonical {digest(address + audience, detail['title'])}", json.dumps([owner, day, sketch])
        )
        holder, their_day, theirs = json.loads(claim)
        shared = sum(length for line, length in sketch.items() if line in theirs)
        agrees = shared >= _SHARED_TEXT * min(sum(sketch.values()), sum(theirs.values()))
        if holder != owner and agrees and (day == their_day or not (day and their_day)):
            return str(holder)
    return store.claim(text, owner) if text else owner
