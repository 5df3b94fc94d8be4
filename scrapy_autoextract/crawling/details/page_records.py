"""Makes the records of a detail page that has been read, and compares them with the stored ones."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...extraction.results import blank_detail
from ...plugin.delivery import Found, Settlement
from ...plugin.reader import REPLAYED
from ...state.format_1 import GUESSED_URL
from ..changes.tracking import removal
from .item_fields import record_id

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from scrapy.http import Response

    from ...extraction.results import Post
    from ...options.settings import RunOptions
    from ...state.store import Store
    from ..changes.tracking import Tracker
    from ..crawl_page import CrawlPage
    from ..discovery.period import Period
    from ..discovery.walks import Walks
    from ..report import Report

_SHARED_BY_POSTS = ("title", "language", "site_name", "breadcrumbs", "canonical_url", "status", "confidence")


class PageRecords:
    def __init__(
        self, config: RunOptions, store: Store, report: Report, period: Period, walks: Walks, tracker: Tracker
    ) -> None:
        self._config, self._store, self._report = config, store, report
        self._period, self._walks, self._tracker = period, walks, tracker

    def failed(self, page: CrawlPage, found: dict[str, Any], reason: str) -> Found:
        """Return the item that says why the page gave no good record, unless it has come out before."""
        is_repeat = page.history.emitted_status == found["status"] or self._config.each == "post"
        fields = [] if is_repeat else [found | {"change": "new" if self._tracker.has_state else None}]
        return Found(
            fields, Settlement(page.with_history(emitted_status=found["status"]), retry_reason=reason)
        )

    def good(
        self, page: CrawlPage, found: dict[str, Any], lines: Sequence[str], restless: Collection[str] = ()
    ) -> Found:
        if self._config.each == "post":
            tracked = self._posts(page, found, restless)
            # A recheck with another period has to read the thread, even if it is "not modified".
            if any(self._period.excludes(post["datetime"]) for post in found["posts"]):
                page = with_validators(page, None)
        else:
            lines = [*lines, *(page.entry.get("attributes", {}).values() if page.entry else ())]
            ignored = self._walks.numbering(page.root) if page.is_stored else ()
            tracked = [self._tracker.track(page.key, found, lines, restless=restless, ignored=ignored)]
        if (
            page.history.outcome == GUESSED_URL
        ):  # format 1 kept no values, so there is nothing to compare with
            tracked = [(None, record) for _, record in tracked]
        elif not page.is_stored:  # what came out on an earlier try may have been a notice
            tracked = [(fields and _as_new(fields), record) for fields, record in tracked]
        return Found.of(page, tracked)

    def _posts(self, page: CrawlPage, found: dict[str, Any], restless: Collection[str]) -> list[Any]:
        posts = [
            _post_fields(found, post, record_id(page.key, name)) for name, post in _named(found["posts"])
        ]
        if not posts:
            self._report.skipped(page.start, page.url, "no_posts")
        tracked = [
            self._tracker.track(
                page.key, post, [*post["content"].splitlines(), *post["authors"]], restless=restless
            )
            for post in posts
            if self._is_in_period(page, post)
        ]
        ids = {post["id"] for post in posts}
        stored = self._store.records(page.key) if page.is_stored and posts else ()
        return tracked + [removal(record) for record in stored if not (record.id in ids or record.is_removed)]

    def _is_in_period(self, page: CrawlPage, post: dict[str, Any]) -> bool:
        is_excluded = self._period.excludes(post["datetime"])
        if is_excluded and not page.is_stored:
            self._report.skipped(page.start, post["url"], "date")
        return not is_excluded


def with_validators(page: CrawlPage, response: Response | None) -> CrawlPage:
    """The validators of a page's first part, or of a script's empty shell, say nothing of its content."""
    is_whole = response is not None and not {"playwright", REPLAYED}.intersection(response.flags)
    etag, modified = (
        response.headers.get(name) if response and is_whole else None for name in ("ETag", "Last-Modified")
    )
    return page.with_history(
        etag=etag and etag.decode("latin-1"), last_modified=modified and modified.decode("latin-1")
    )


def needs_second_look(found: Found) -> bool:
    return any(
        fields["change"] == "edited" and set(fields["changes"]) != {"product"} for fields in found.fields
    )


def limited(found: Found, most: int) -> Found:
    """Leave the items past the first *most* to a later run."""
    left_out = {fields["id"] for fields in found.fields[most:]}
    records = [record for record in found.settlement.records if record.id not in left_out]
    return Found(found.fields[:most], replace(found.settlement, records=records, is_cut=bool(left_out)))


def retried(found: Found, reason: str | None) -> Found:
    return replace(found, settlement=replace(found.settlement, retry_reason=reason))


def _as_new(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"change": fields["change"] and "new", "changes": None}


def _named(posts: list[Post]) -> list[tuple[str, Post]]:
    """A post goes by its anchor, else by its author and which of that author's posts it is."""
    seen: Counter[str] = Counter()
    named = []
    for post in posts:
        name = (post["url"] or "").partition("#")[2] or post["url"] or f"by {post['author']}"
        seen[name] += 1
        named.append((f"{name} {seen[name]}", post))
    return named


def _post_fields(thread: dict[str, Any], post: Post, post_id: str) -> dict[str, Any]:
    return {
        **thread,
        **blank_detail("ok"),
        **{name: thread[name] for name in _SHARED_BY_POSTS},
        "id": post_id,
        "url": post["url"] or thread["url"],
        "authors": [post["author"]] if post["author"] else [],
        "datetime": post["datetime"],
        "content": post["content"] or "",
        "content_markdown": None,
        "product": None,
        "html": None,
    }
