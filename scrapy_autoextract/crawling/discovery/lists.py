"""Queues a list page's entries, and decides whether to read the next page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from ..crawl_page import WHOLE_LIST
from ..request_spec import RequestSpec, opening_steps
from ..retries import SECOND_LOOKS
from ..urls import is_nested_in_itself, looks_like_calendar, looks_like_index, shape_of, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ...extraction.entries import Entry
    from ...options.settings import RunOptions
    from ..crawl_page import CrawlPage
    from ..frontier import Frontier
    from ..report import Report
    from ..scope import Scope
    from ..site_memory import SiteMemory
    from .list_pages import ListPage
    from .period import Period
    from .walks import Walks

# A stated total may include entries that the list does not show, such as pinned or private ones.
_SHARE_OF_TOTAL = 0.9


class Lists:
    def __init__(
        self,
        config: RunOptions,
        frontier: Frontier,
        report: Report,
        scope: Scope,
        period: Period,
        memories: Mapping[str, SiteMemory],
        walks: Walks,
    ) -> None:
        self._config, self._frontier, self._report, self._scope = config, frontier, report, scope
        self._period, self._memories, self._walks = period, memories, walks

    def entries(self, page: CrawlPage, listed: ListPage) -> list[tuple[RequestSpec, Entry]]:
        """Return the pages that the rows lead to."""
        rows = listed.rows
        if listed.rendering and listed.rendering.opens_on_click:
            specs = [RequestSpec(listed.url, steps=steps) for steps in opening_steps(rows)]
            return [
                (spec, cast("Entry", {**row, "url": spec.url})) for spec, row in zip(specs, rows, strict=True)
            ]
        linked = cast("list[Entry]", [row for row in rows if row["url"]])
        if rows and not linked and page.found_via == "user":
            advice = "AUTOEXTRACT_EACH=row gives the rows themselves"
            self._report.warn(
                page.start, f"{listed.url} has {len(rows)} rows, but none leads to a page; {advice}"
            )
        return [(RequestSpec(entry["url"]), entry) for entry in self._settled(page, listed, linked)]

    def queue(
        self,
        page: CrawlPage,
        listed: ListPage,
        entries: Sequence[tuple[RequestSpec, Entry]],
        wanted: Callable[[Entry], bool],
    ) -> tuple[int, int]:
        """Return how many of the *entries* are new and wanted, and how many are due for a recheck."""
        new = due = 0
        self._walks.note_numbering(page.root, listed.rows)
        source = replace(page, found_via="list", parent=listed.url, hops=0)
        for position, (spec, entry) in enumerate(entries):
            article = source.leading_to(spec, "detail", position=position, entry=entry)
            if reason := self._scope.skip_reason(article.url, article.landing, article=not spec.steps):
                # A later run with other settings may want this entry, and may not page this far.
                self._frontier.queue(article, "later")
                self._report.skipped(page.start, article.url, reason)
            elif not wanted(entry):
                self._report.skipped(page.start, article.url, "hook")
            elif self._frontier.queue(article):
                new += 1
            elif self._config.recheck is not None:
                due += self._frontier.relist(article)
        return new, due

    def look_at_last_page(self, page: CrawlPage, listed: ListPage, keys: Sequence[str]) -> None:
        if listed.following or not self._walks.is_unchanged(page, keys):
            self._frontier.queue_list(page.restarted(WHOLE_LIST))
        else:
            self._report.paging_stopped(page.start, "known")

    def turn(
        self, page: CrawlPage, listed: ListPage, keys: Sequence[str], new: int, *, must_go_on: bool
    ) -> bool:
        """Count the page, whose entries have *keys*, and queue the next one unless the walk ends here.

        Return whether the list has now been read from its first page to its last in this run.
        """
        rendering, dates = listed.rendering, [row["datetime"] for row in listed.rows]
        pages = rendering.pages if rendering else 1
        for name, count in ("lists", pages), ("links", len(keys)), ("new_links", new):
            self._report.count(page.start, name, count)
        recall, has_read_all = self._walks.recall(page, keys), self._walks.count_pages(page, pages)
        is_known = recall.is_known and not (must_go_on or self._walks.early_ends(page.root))
        found = page.found_before + recall.unseen
        source = replace(page, found_via="list", parent=listed.url, hops=0)
        if rendering and not listed.following:
            self._walks.note_browser_walk(listed.url, is_whole=rendering.stop in (None, "known"))
        had_entries = recall.is_repeat and self._had_entries(page, is_empty=not keys)
        is_early = recall.is_repeat and self._is_early_end(page, listed, had_entries=had_entries)
        if is_early or (rendering and rendering.stop == "failed"):
            self._walks.note_early_end(page.root)
            stop: str | None = "repeat" if is_early and keys else "failed"
        elif not (listed.following and keys):
            self._walks.note_end(page, keys, is_repeat=recall.is_repeat)
            stop = (rendering and rendering.stop) or "last_page"
        elif recall.is_repeat:
            self._walks.note_end(page, keys, is_repeat=True)
            stop = "repeat"
        elif is_known and self._walks.is_newest_first(page.root, dates):
            stop = "known"
        elif is_known and not new and (last := self._walks.last_page(source)):
            stop = None if self._frontier.queue(last) else "known"
        else:
            following = source.leading_to(
                listed.following,
                "list",
                number=page.number + pages,
                date=self._passed_date(page, dates),
                json_list=listed.json_list and listed.json_list.to_dict(),
                found_before=found,
            )
            stop = self._frontier.queue_next(following)
        is_short = bool(listed.total and found < _SHARE_OF_TOTAL * listed.total - 1)
        is_stuck = recall.is_repeat and (page.number == 2 or is_short)
        if not stop or (is_stuck and self.try_browser(page)):
            return False
        self._report.paging_stopped(page.start, stop)
        if stop not in ("last_page", "repeat", "failed", "render_max_pages") or not found:
            return False
        warning = _shortfall(page, listed, found, is_short=is_short, is_stuck=is_stuck and bool(keys))
        if is_early and had_entries and not warning:
            warning = f"page {page.number} of {page.root} used to have entries of its own, but has none"
        # The lists that the explorer finds overlap, so their entries may be found even if one ends early.
        if warning and (self._config.mode == "list" or url_key(page.root) == url_key(page.landing)):
            self._report.warn(page.start, warning)
        return not (warning or is_early) and stop in ("last_page", "repeat") and has_read_all

    def _had_entries(self, page: CrawlPage, *, is_empty: bool) -> bool:
        """A list that has become a little shorter may end with one empty page, so that page does not count."""
        return page.number > 1 and self._walks.had_entries_on(page.root, page.number + is_empty)

    def _is_early_end(self, page: CrawlPage, listed: ListPage, *, had_entries: bool) -> bool:
        """Return whether a page with no entries of its own is more likely a fault than the end of the list."""
        is_sent_back = listed.is_first_page_for(page) and not self._walks.ends_with_repeat(page.root)
        return (had_entries or is_sent_back) and self._walks.early_ends(page.root) < SECOND_LOOKS

    def try_browser(self, page: CrawlPage) -> bool:
        """If *page* is a form or a JSON request that we built, walk its list again in the browser."""
        is_replay = page.json_list and page.json_list["is_from_browser"]
        is_form = page.spec.body and page.found_via == "list" and not page.json_list
        if not (is_replay or is_form) or page.purpose == "browser" or self._config.render == "never":
            return False
        self._frontier.queue_list(page.restarted(page.walk, "browser"))
        return True

    def _passed_date(self, page: CrawlPage, dates: list[str | None]) -> str | None:
        """Return the list's last date if it is before the period: no later page can be newer."""
        # Threads are listed by their last reply, and dated by their first post.
        if not any(dates) and self._config.each != "post":
            dates = self._walks.article_dates(page.root)
        return next(filter(None, reversed(dates))) if self._period.is_passed(dates) else None

    def _settled(self, page: CrawlPage, listed: ListPage, linked: list[Entry]) -> list[Entry]:
        """Return the entries, using the URL patterns of the site's known articles to decide the doubtful links."""
        memory = self._memories[page.site]
        doubtful = [entry for entry in listed.doubtful if memory.gave_articles(entry["url"])]
        by_key = {url_key(entry["url"]): entry for entry in reversed(linked + doubtful)}
        for own in listed.url, listed.following and listed.following.url, page.root:
            by_key.pop(url_key(own or ""), None)
        entries = list(reversed(by_key.values()))
        plain = _without_index_pages(entries)
        if self._config.mode == "site":
            # Such URLs may be endless, so they are left to the explorer, which gives up on useless patterns.
            return [e for e in plain if not (looks_like_calendar(e["url"]) or is_nested_in_itself(e["url"]))]
        return plain if 2 * len(plain) > len(entries) else entries


def _shortfall(
    page: CrawlPage, listed: ListPage, found: int, *, is_short: bool, is_stuck: bool
) -> str | None:
    """Return a warning if the list seems to continue beyond the last page that was read."""
    if is_short:
        return f"{page.root} says that it has {listed.total} entries, but {found} were found"
    if listed.has_more and not listed.following:
        return f"{listed.url} shows a further page, which could not be reached"
    return f"the second page of {page.root} only repeats the first" if is_stuck else None


def _without_index_pages(entries: list[Entry]) -> list[Entry]:
    """Drop links to tag and archive pages. ``/archives/2019`` is a year, unless ``/archives/2345`` is listed too."""
    suspects = {entry["url"] for entry in entries if looks_like_index(entry["url"])}
    if not suspects:
        return entries
    shapes = {shape_of(entry["url"]) for entry in entries if entry["url"] not in suspects}
    numbered = {shape for shape in shapes if shape.endswith("/0") and shape.count("/") > 1}
    return [entry for entry in entries if entry["url"] not in suspects or shape_of(entry["url"]) in numbered]
