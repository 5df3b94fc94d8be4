"""What the visits of one run share, and the ways in which a visit can end."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..extraction.api.hint_watch import HintWatch
from .explore import Explorer
from .memory import SiteMemory
from .model import DAY, Collection, Outcome, Page
from .urls import site_of, url_key

if TYPE_CHECKING:
    import asyncio

    from ..options.settings import RunOptions
    from .identity import RowIndex, Traits
    from .model import Failure, History, Member, SourceState, Task
    from .ports import Clock, Store, Web
    from .report import Report
    from .sources import Source, Sources

RETRY_DAYS = 30
SECOND_LOOKS = 3
"""In how many runs a doubtful answer must come before it is believed."""

_TRIES_AT_EACH_INTERVAL, _LONGEST_INTERVAL = 3, 8
_FEWEST_TRIES = 5  # a job that runs once a month would otherwise give up at its second try
_DATES_KEPT = 60


def is_retry_due(history: History, run: int, now: float) -> bool:
    """Return whether the interval has passed: 1, then 2, 4 and 8 runs or days, whichever comes first."""
    if history.failures <= _TRIES_AT_EACH_INTERVAL:
        return True
    interval = min(1 << min((history.failures - 1) // _TRIES_AT_EACH_INTERVAL, 8), _LONGEST_INTERVAL)
    return run - history.last_run >= interval or now - (history.last_fetched or 0) >= interval * DAY


class Crawl:
    def __init__(
        self, options: RunOptions, sources: Sources, web: Web, store: Store, clock: Clock, report: Report
    ) -> None:
        self.options, self.sources, self.report = options, sources, report
        self.web, self.store, self.clock = web, store, clock
        self.hints = HintWatch(report.warn)
        self.memories: dict[str, SiteMemory] = {}
        self._sublists: dict[str, int] = {}
        self._explorers: dict[str, Explorer] = {}
        self.article_dates: defaultdict[tuple[str, str], deque[tuple[int, int, str]]] = defaultdict(
            lambda: deque(maxlen=_DATES_KEPT)
        )
        """By source and collection: the page, position and date of its latest new articles."""
        self.row_indexes: dict[str, RowIndex] = {}
        self.rows_met: defaultdict[str, dict[str, Traits]] = defaultdict(dict)
        """By their owner, the rows that this run has seen."""
        self.missing_pages: dict[str, asyncio.Future[Any]] = {}
        """What each site serves for an address that cannot exist."""
        self.pages_read: defaultdict[str, int] = defaultdict(int)

    def source(self, task: Task) -> Source:
        return self.sources[task.source]

    def memory(self, source: Source) -> SiteMemory:
        if source.site not in self.memories:
            self.memories[source.site] = SiteMemory(self.store.memory(source.site))
        return self.memories[source.site]

    def explorer(self, source: Source) -> Explorer:
        if source.id not in self._explorers:
            self._explorers[source.id] = Explorer(source, self.store, self.memory(source))
        return self._explorers[source.id]

    def collection(self, task: Task) -> Collection:
        stored = self.store.collection(task.source, task.collection)
        return stored or Collection(task.source, task.collection, task.root)

    def key_at(self, source: Source, address: str) -> str:
        """Return the key of the detail page that now has the `url_key` *address*."""
        return self.store.look_up("address", key := source.item_key(address)) or key

    def address_of(self, task: Task) -> str:
        """Return the `url_key` of an entry, with the parameters that tell its list's entries apart."""
        return url_key(task.spec.address, self.telling_for(task, task.url))

    def telling_for(self, task: Task, *urls: str) -> tuple[str, ...]:
        """Return the parameters that tell apart the entries of the task's list, if one of *urls* has a query."""
        return tuple(self.collection(task).telling) if any("?" in url for url in urls) else ()

    def member(self, task: Task) -> Member | None:
        """Return what is known of an entry from the list that linked to it."""
        return self.store.member(members_of(task.source, task.collection), task.key)

    def sublists_of(self, source: Source) -> int:
        """Return how many lists below the start URL earlier runs have read."""
        if source.id not in self._sublists:
            self._sublists[source.id] = sum(1 for _ in self.store.collections(source.id)) - 1
        return self._sublists[source.id]

    def dates_of(self, task: Task) -> list[str | None]:
        """Return the dates of a list's articles in its order, for a list that shows none itself."""
        return [when for _, _, when in sorted(self.article_dates.get((task.source, task.collection), ()))]

    @cached_property
    def _earlier_sources(self) -> dict[str, dict[str, SourceState]]:
        by_site: defaultdict[str, dict[str, SourceState]] = defaultdict(dict)
        for source_id, state in self.store.source_states().items():
            for site in {site_of(state.url), site_of(state.landing)}:
                by_site[site][source_id] = state
        return by_site

    def inactive_sources(self, site: str) -> dict[str, SourceState]:
        """Return the sources of *site* that earlier runs had and this one does not."""
        return {
            key: state
            for key, state in self._earlier_sources.get(site, {}).items()
            if key not in self.sources
        }

    def items_left(self, source: Source) -> int:
        limit = source.options.max_items
        return limit - self.store.count(f"items {source.item_counter}") if limit else 10**9

    def count_item(self, source: Source) -> None:
        limit = source.options.max_items
        if limit and self.store.count(f"items {source.item_counter}", 1) == limit:
            self.report.paging_stopped(source.name, "max_items")

    def is_due_for_recheck(self, page: Page, source: Source) -> bool:
        """A thread that is itself a start URL is read in every run, for its new posts."""
        if not (page.state == "done" and page.is_stored and page.history.last_run != self.store.run):
            return False
        is_watched_thread = source.options.each == "post" and page.task.is_start
        return is_watched_thread or source.options.rechecks(page.history.first_stored or 0, self.clock())

    # Endings

    def done(self, page: Page, outcome: str | None = None) -> Outcome:
        """End a page for good. A known page keeps its record, and a later recheck fetches it again."""
        now = int(self.clock())
        history = replace(page.history, last_fetched=now, last_run=self.store.run, first_look="")
        if outcome and (outcome == "stored" or not page.is_stored):
            first_stored = page.history.first_stored or (now if outcome == "stored" else None)
            cleared: dict[str, Any] = dict.fromkeys(("failing_since", "emitted_status", "missing_since"))
            history = replace(
                history, outcome=outcome, first_stored=first_stored, failures=0, doubts=0, **cleared
            )
        return Outcome(Page(replace(page.task, purpose="read"), "done", history))

    def later(self, page: Page) -> Outcome:
        """Leave a page to the next run, through no fault of its own."""
        page = page.without_validators()
        return self.done(page) if page.is_stored else Outcome(replace(page, state="later"))

    def skipped(self, page: Page, reason: str, *, retry: bool = False) -> Outcome:
        """Leave out a page that is not wanted. With *retry*, that may be the site's fault for today."""
        self.report.skipped(self.source(page.task).name, page.task.url, reason)
        if retry and page.history.failures < SECOND_LOOKS:
            return self.retried(page, reason)
        return self.done(page, reason)

    def left(self, page: Page, reason: str, *, is_backlog: bool = False) -> Outcome:
        """Leave out a page that another run, with other limits, may want."""
        name = self.source(page.task).name
        if page.is_stored:
            return self.done(page)
        if page.task.kind == "list":
            self.report.paging_stopped(name, reason)
        elif not is_backlog:  # the run that found it has reported it
            self.report.skipped(name, page.task.url, reason)
        return self.done(page) if page.task.kind == "auto" else self.later(page)

    def retried(self, page: Page, reason: str) -> Outcome:
        """Count a failed attempt. An entry is given up only when its list no longer shows it."""
        if page.is_stored:
            return self.done(page)
        if page.task.kind == "detail":
            self.report.count(name := self.source(page.task).name, "failed_tries")
            self.report.count(name, "first_failures", int(not page.history.failures))
        now, history = int(self.clock()), page.without_validators().history
        since = history.failing_since or now
        history = replace(history, outcome=reason, failures=history.failures + 1, failing_since=since)
        page = replace(
            page, state="later", history=replace(history, last_fetched=now, last_run=self.store.run)
        )
        if history.failures >= _FEWEST_TRIES and now - since > RETRY_DAYS * DAY:
            member = self.member(page.task)
            if member is None or member.absences:
                self.report.skipped(self.source(page.task).name, page.task.url, "given_up")
                page = replace(page, state="done")
        return Outcome(page)

    def failed(self, page: Page, failure: Failure) -> Outcome:
        task, name = page.task, self.source(page.task).name
        if task.found_via == "guess":
            return self.done(page)
        self.report.failed(name, task.url, failure.reason, failure.message)
        if page.is_stored:
            self.report.count(name, "failed_rechecks")
        if task.kind == "list":
            self.report.paging_stopped(name, "failed")
        if task.kind in ("auto", "feed") and failure.lasting:
            return self.done(page)  # the next run meets the link again
        return self.retried(page, failure.reason) if failure.is_of_the_page else self.later(page)


def members_of(source_id: str, collection_id: str) -> str:
    """Return the name under which the store keeps a list's members. A thread's are under its page's key."""
    return f"{source_id} {collection_id}"
