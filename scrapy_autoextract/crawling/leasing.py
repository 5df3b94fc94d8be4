"""Decides which pending pages are fetched next, and how many at once."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from .crawl_page import BACKLOG, DETAIL_RANK, LINK_RANK, RECHECK_RANK, REMOVAL_RANK, SITEMAP_RANK

if TYPE_CHECKING:
    from ..options.settings import RunOptions
    from ..state.store import Store
    from .crawl_page import CrawlPage

# The most requests in the scheduler for each start URL. The rest wait in the store, to bound memory.
_WINDOW = 250
# Only a few at once, so that what is learned from one page can save fetching the others.
_EXPLORING_WINDOW = 4
_SITEMAP_WINDOW = 16
# The ranks that are leased together, and how many pages may then be in the scheduler.
_LISTED = range(DETAIL_RANK, LINK_RANK), _WINDOW
_EXPLORED = (
    (range(LINK_RANK, SITEMAP_RANK), _EXPLORING_WINDOW),
    (range(SITEMAP_RANK, BACKLOG), _SITEMAP_WINDOW),
)
_OLD_LISTED, *_OLD_EXPLORED = (
    (range(ranks.start + BACKLOG, ranks.stop + BACKLOG), window) for ranks, window in (_LISTED, *_EXPLORED)
)
_RECHECKED, _CONFIRMED = ((range(rank, rank + 1), _WINDOW) for rank in (RECHECK_RANK, REMOVAL_RANK))


class Leasing:
    def __init__(self, config: RunOptions, store: Store) -> None:
        self._store = store
        self._ahead_of_sitemaps: defaultdict[str, set[str]] = defaultdict(set)
        # Each stage begins when the crawl has run out of work. Where the items are limited, the backlog gets only
        # the room that today's entries leave. A recheck waits for the lists, which say what each row shows now.
        everything = (_LISTED, _OLD_LISTED, *_EXPLORED, *_OLD_EXPLORED)
        self._stages = [(_LISTED, *_EXPLORED)] * bool(config.max_items) + [everything]
        if config.recheck is not None:
            self._stages += [(*everything, _RECHECKED), (*everything, _RECHECKED, _CONFIRMED)]

    def lease(self, start: str, items_left: int) -> list[CrawlPage]:
        leased = self._store.leased(start)
        for ranks, window in self._stages[0]:
            # Lists go first, because a page is read better with its row in the list, and should have the URL
            # that the list gives.
            if ranks.start % BACKLOG == SITEMAP_RANK and self._ahead_of_sitemaps[start]:
                continue
            most = min(items_left, window) - leased
            if most > 0 and (pages := self._store.lease(start, most, ranks)):
                return pages
        return []

    def requested(self, page: CrawlPage) -> None:
        if page.rank < SITEMAP_RANK:
            self._ahead_of_sitemaps[page.start].add(page.key)

    def ended(self, page: CrawlPage) -> None:
        self._ahead_of_sitemaps[page.start].discard(page.key)

    def idle(self) -> None:
        """Call when no request is under way."""
        self._ahead_of_sitemaps.clear()

    def next_stage(self) -> bool:
        """Move to the next stage, and return whether there was one."""
        if len(self._stages) == 1:
            return False
        del self._stages[0]
        return True

    @property
    def begins_recheck(self) -> bool:
        return self._stages[0][-1] == _RECHECKED
