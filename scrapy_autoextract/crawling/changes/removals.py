"""Reports the records that have gone, unless so many have that the site is more likely broken."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from ...plugin.delivery import Found
from .tracking import removal

if TYPE_CHECKING:
    from ...state.store import Store
    from ..crawl_page import CrawlPage
    from ..discovery.walks import Walks
    from ..frontier import Frontier
    from ..report import Report

HOLD_DAYS = 7


class Removals:
    def __init__(self, store: Store, report: Report, walks: Walks) -> None:
        self._store, self._report, self._walks = store, report, walks
        self._held: dict[str, bool] = {}

    def page_is_missing(self, page: CrawlPage, frontier: Frontier) -> Found | None:
        """The first answer only queues a second request for the end of the run, when all the missing are counted."""
        records = [record for record in self._store.records(page.key) if not record.is_removed]
        if records and page.is_confirming(self._store.run):
            # With its validators, a page that comes back unchanged would be "not modified" and stay removed.
            gone = replace(page, purpose="walk").with_history(etag=None, last_modified=None)
            return Found.of(gone, map(removal, records))
        if records:
            self._store.count(f"missing {page.site}", 1)
            frontier.postpone(replace(page, purpose="removals", queued_in=self._store.run))
        else:
            frontier.keep(page)
        return None

    def are_pages_held(self, page: CrawlPage) -> bool:
        if page.kind != "detail" or not page.is_confirming(self._store.run):
            return False
        missing, checked = (self._store.count(f"{name} {page.site}") for name in ("missing", "rechecked"))
        return self._is_held(page.site, page.start, missing, checked)

    def of_rows(self, page: CrawlPage, owner: str) -> Found:
        """Call once the list that begins at *page* has been read to its end in this run."""
        missing, count = [], 0
        for record in self._store.records(owner):
            count += not record.is_removed
            if not (record.is_removed or self._walks.is_listed_in_this_run(page.root, record.id)):
                missing.append(record)
        is_held = self._is_held(owner, page.start, len(missing), count)
        return Found.of(page, () if is_held else map(removal, missing))

    def _is_held(self, name: str, start: str, missing: int, checked: int) -> bool:
        if name not in self._held:
            # A hold that no run has renewed for its whole length is over.
            now, (since, last) = time.time(), map(float, (self._store.get(f"held {name}") or "0 0").split())
            since = since if now - last < HOLD_DAYS * 86_400 else now
            self._held[name] = _is_much(missing, checked) and now - since < HOLD_DAYS * 86_400
            if since != now or self._held[name]:
                self._store.put(f"held {name}", f"{since} {now}" if self._held[name] else "0 0")
            if self._held[name]:
                self._report.warn(
                    start,
                    f"{missing} of {checked} known entries seem to be gone at once, so none is reported as removed; "
                    f"they will be if that lasts for {HOLD_DAYS} days",
                )
        return self._held[name]


def _is_much(missing: int, checked: int) -> bool:
    """Two of three may well be withdrawn on one day; a quarter of a large site is not."""
    return (
        (missing >= 4 and 2 * missing >= checked)
        or (missing >= 20 and 4 * missing >= checked)
        or 2 < missing == checked
    )
