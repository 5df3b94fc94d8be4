"""Records a list page's entries, and decides whether to turn the page."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..url_keys import digest, is_nested_in_itself, looks_like_calendar, looks_like_index, shape_of, url_key
from .period import is_oldest_first

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ...extraction.results import Entry
    from ..runtime import Runtime
    from ..site_memory import SiteMemory
    from ..state.sqlite import Store
    from ..visit import Visit


class Lists:
    def __init__(self, runtime: Runtime, store: Store, memories: Mapping[str, SiteMemory]) -> None:
        self._runtime, self._store, self._memories = runtime, store, memories
        self._report = runtime.report
        self._spider: Any = runtime.crawler.spider
        self._page_dates: defaultdict[str, deque[tuple[int, int, str]]] = defaultdict(
            lambda: deque(maxlen=60)
        )

    def follow(self, visit: Visit, response: Response, result: PageResult) -> int:
        """Return how many of the page's entries are new to the crawl."""
        rendering = self._runtime.reader.rendering_of(response)
        pages = rendering.pages if rendering else 1
        entries = self._settled(visit, response.url, result)
        onward = replace(visit, lead="list", parent=response.url, hops=0, entry=None, date=None, attempts=0)
        new = sum(
            self._record(replace(onward, url=entry["url"], kind="detail", position=n, entry=entry), response)
            for n, entry in enumerate(entries)
        )
        self._report.count(visit.site, "lists", pages)
        self._report.count(visit.site, "links", len(entries))
        self._report.count(visit.site, "new_links", new)
        known, repeated = self._recall(visit, entries)
        dates = [entry["datetime"] for entry in entries]
        if not result.next_page:
            is_whole = rendering and rendering.stop in (None, "known")
            self._store.put(_walk_note(response.url), "whole" if is_whole else "cut short")
        if not (result.next_page and entries):
            stop: str | None = (rendering and rendering.stop) or "last_page"
        elif repeated:
            stop = "repeat"
        elif known and not is_oldest_first(dates):
            stop = "known"
        else:
            following = replace(onward, url=result.next_page, kind="list", page=visit.page + pages)
            added = self._store.add(replace(following, date=self._passed_date(visit, dates)))
            stop = None if added else "repeat"
        if stop:
            self._report.paging_stopped(visit.site, stop)
        return new

    def earlier_walk(self, root: str, url: str) -> Callable[[list[Entry]], bool] | None:
        """Return a test for where the browser may leave the list at *url*, if it once read it to the end.

        A walk in the browser that was cut short leaves no next page in the store, so it is begun again.
        """

        def reaches_known(page: list[Entry]) -> bool:
            known = [self._store.get(_entry_note(root, entry)) is not None for entry in page]
            return _ends_known(known) and not is_oldest_first([entry["datetime"] for entry in page])

        return reaches_known if self._store.get(_walk_note(url)) == "whole" else None

    def note_date(self, visit: Visit, when: str | None) -> None:
        """An article's own date stands in for that of a list which shows none."""
        if when and self._runtime.period.since and visit.lead == "list":
            self._page_dates[visit.root].append((visit.page, visit.position, when))

    def _passed_date(self, visit: Visit, dates: list[str | None]) -> str | None:
        """Return the list's last date if it is before the period: no later page can be newer."""
        if not any(dates):
            dates = [when for _, _, when in sorted(self._page_dates.get(visit.root, ()))]
        return next(filter(None, reversed(dates))) if self._runtime.period.is_passed(dates) else None

    def _settled(self, visit: Visit, url: str, result: PageResult) -> list[Entry]:
        """Let the shapes of the site's articles decide the doubtful links."""
        memory = self._memories[visit.site]
        doubtful = [entry for entry in result.doubtful if memory.gave_articles(entry["url"])]
        by_key = {url_key(entry["url"]): entry for entry in reversed(result.entries + doubtful)}
        for page in url, result.next_page, visit.root:
            by_key.pop(url_key(page or ""), None)
        entries = list(reversed(by_key.values()))
        plain = _without_index_pages(entries)
        if self._runtime.config.mode == "site":
            # These may have no end, so they are left to the explorer, which knows when to give up.
            return [e for e in plain if not (looks_like_calendar(e["url"]) or is_nested_in_itself(e["url"]))]
        return plain if 2 * len(plain) > len(entries) else entries

    def _record(self, article: Visit, response: Response) -> bool:
        """Return whether *article* is new and wanted."""
        if reason := self._runtime.scope.skip_reason(article.url, article.landing, article=True):
            self._store.add(article, "later")  # a run with other settings may want it, and not page this far
        elif self._spider.filter_link(article.entry, response):
            return self._store.add(article)
        self._report.skipped(article.site, article.url, reason or "hook")
        return False

    def _recall(self, visit: Visit, entries: list[Entry]) -> tuple[bool, bool]:
        """Return whether an earlier walk through this list got here, and whether this walk did.

        An earlier walk that was cut short left its next page in the store, so stopping leaves no gap.
        """
        page = digest(visit.key)
        walk = f"{visit.run} {self._store.run}"
        known, repeated = [], []
        for entry in entries:
            name = _entry_note(visit.root, entry)
            earlier_walk, _, earlier_page = self._store.claim(name, f"{walk} {page}").rpartition(" ")
            known.append(int(earlier_walk.split()[0]) < visit.run)
            repeated.append(earlier_walk == walk and earlier_page != page)
            if earlier_walk != walk:
                self._store.put(name, f"{walk} {page}")
        return _ends_known(known), all(repeated)


def _ends_known(known: list[bool]) -> bool:
    """Pinned entries stand first, so it is the end of the page that tells."""
    return bool(known) and all(known[-max(3, len(known) // 2) :])


def _entry_note(root: str, entry: Entry) -> str:
    return f"listed {digest(url_key(root), url_key(entry['url']))}"


def _walk_note(url: str) -> str:
    return f"walked {digest(url_key(url))}"


def _without_index_pages(entries: list[Entry]) -> list[Entry]:
    """``/archives/2019`` is a year, except beside ``/archives/2345``."""
    suspects = {entry["url"] for entry in entries if looks_like_index(entry["url"])}
    if not suspects:
        return entries
    shapes = {shape_of(entry["url"]) for entry in entries if entry["url"] not in suspects}
    numbered = {shape for shape in shapes if shape.endswith("/0") and shape.count("/") > 1}
    return [entry for entry in entries if entry["url"] not in suspects or shape_of(entry["url"]) in numbered]
