"""Decides which pages are fetched next, and is the one place that writes what came of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from . import levels, removals
from .context import is_retry_due
from .model import (
    BACKLOG,
    CONFIRM_RANK,
    DETAIL_RANK,
    LINK_RANK,
    RECHECK_RANK,
    SITEMAP_RANK,
    Failure,
    Outcome,
    Page,
    RequestSpec,
    SourceState,
    Task,
    page_key,
    record_id,
)
from .paging import first_page
from .records import hinted_gaps
from .scope import host_of, is_newest_first, registered_domain
from .urls import url_key

if TYPE_CHECKING:
    from .context import Crawl
    from .sources import Source

WINDOW = 250
"""The most pages of one source that are leased at once. The rest wait in the store, which bounds memory."""

# Only a few at once, so that what is learned from one page can save fetching the others.
_LINK_WINDOW, _SITEMAP_WINDOW = 4, 16
_MOST_TAKEOVERS = 3
_FEWEST_DATES_FOR_AN_ORDER = 4

# Each stage begins when the crawl has run out of work. Where items are limited, the backlog gets only the room that
# today's entries leave. One waiting entry of each source is tried before the others. A recheck waits for the lists,
# which say what each row shows now. Edits and removals are confirmed once it is known how many a site has.
FIND, OLD, PROBE, RELEASE, RECHECK, CONFIRM = range(6)


class Queue:
    def __init__(self, crawl: Crawl, window: int = WINDOW) -> None:
        self.crawl, self._store, self._window = crawl, crawl.store, window
        self._stage = FIND
        self._open: dict[str, Source] = {}
        self._in_hand: dict[str, Page] = {}
        self._counts: Counter[str] = Counter()
        self._ahead_of_sitemaps: Counter[str] = Counter()
        self._touched: dict[str, None] = {}
        self._takeovers: Counter[str] = Counter()
        self._waiting: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """By source, the failed entries whose next try is not due, each with the run of its last."""
        self._released: set[str] = set()
        self._has_recovered: dict[str, bool] = {}
        """For each source, whether any entry that had failed before has now been stored."""
        self._renewed = 0.0

    # Taking work

    def open(self, source: Source, landing: str) -> None:
        """Call when a request of the user's has been answered. A site that is down gets no backlog and no recheck."""
        if source.id in self._open:
            return
        self._open[source.id] = source
        self._touched[source.id] = None
        source.scope.homes.update(registered_domain(host_of(url)) for url in (source.url, landing))
        store, state = (
            self._store,
            self._store.source_state(source.id) or SourceState(hints=_hints_of(source)),
        )
        store.put_source_state(source.id, replace(state, url=source.url, landing=landing))
        for page in store.pages(source.id, done=False):
            self.renew()
            task = page.task
            if page.run == store.run:
                continue
            if page.is_stored:  # an unfinished recheck
                store.put_page(Page(replace(task, purpose="read"), "done", page.history))
            elif task.kind == "detail" or (task.kind in ("auto", "feed") and task.found_via != "user"):
                store.put_page(replace(page, state="pending"), page.rank + BACKLOG)
            else:
                # Entries move between pages, so an unfinished list is read again from its start.
                store.forget(task.key)
                store.put_collection(replace(self.crawl.collection(task), is_owed=True))
                if source.explores and url_key(task.root) != url_key(task.landing):
                    store.add(Page(first_page(task, source, "read")))

    def take(self, task: Task) -> Page | None:
        """Claim a page that is already downloaded. Return it with its history, unless it is a repeat."""
        known, source = self._store.page(task.key), self.crawl.source(task)
        page = Page(task, "leased")
        if known:
            page = Page(replace(task, entry=task.entry or known.task.entry), "leased", known.history)
        if not self._store.add(page):
            if not (known and (known.state == "pending" or self.crawl.is_due_for_recheck(known, source))):
                return None
            self._store.put_page(page)
        self._hold(page)
        return page

    def page_of(self, task: Task) -> Page:
        """A resumed job has requests whose pages an earlier process leased."""
        if task.key not in self._in_hand:
            known = self._store.page(task.key)
            self._hold(replace(known, task=task, state="leased") if known else Page(task, "leased"))
        return self._in_hand[task.key]

    def held(self, task: Task) -> Page | None:
        return self._in_hand.get(task.key)

    def lease(self, source_id: str) -> list[Page]:
        """Return the source's pages to fetch now. Each must end in `commit`."""
        source, wanted = self._open.get(source_id), []
        while source and (found := self._next_pages(source)):
            pages, is_backlog = found
            for page in pages:
                if outcome := self._without_fetching(page, source, is_backlog=is_backlog):
                    self.commit(outcome)
                else:
                    self._hold(page)
                    wanted.append(page)
        self._touched.pop(source_id, None)
        return wanted

    def top_up(self, also: int = 0) -> list[Page]:
        """Lease for each source that has changed, and for *also* more, to which other workers may have added."""
        for source_id in list(self._open)[:also] if also else ():
            self._open[source_id] = self._open.pop(source_id)
            self._touched[source_id] = None
        self.renew()
        return [page for source_id in list(self._touched) for page in self.lease(source_id)]

    def renew(self) -> None:
        if (now := self.crawl.clock()) - self._renewed > self.crawl.options.lease_time / 4:
            self._renewed = now
            self._store.renew(list(self._in_hand))

    def advance(self) -> list[Page] | None:
        """Call when nothing is under way. Return the next pages, none while others work, or ``None`` at the end."""
        dropped = Failure("dropped", "a middleware or the scheduler dropped the request")
        for page in list(self._in_hand.values()):
            self.commit(self.crawl.failed(page, dropped))
        for page in self._store.abandoned():
            self._takeovers[page.task.key] += 1
            is_ours = page.task.source in self._open and self._takeovers[page.task.key] <= _MOST_TAKEOVERS
            self._store.put_page(replace(page, state="pending" if is_ours else "later"))
        while True:
            # Asked first, because a worker adds pages before it ends the one that led to them.
            are_others_busy = self._store.are_others_busy()
            self._touched = dict.fromkeys(self._open)
            if (pages := self.top_up()) or are_others_busy:
                return pages
            if self._stage == CONFIRM:
                return None
            self._stage += 1
            for source in list(self._open.values()):
                self._begin_stage(source)

    def _begin_stage(self, source: Source) -> None:
        waiting, store = self._waiting[source.id], self._store
        if self._stage == PROBE and waiting and source.id not in self._has_recovered:
            self._release_waiting(source, [min(waiting, key=waiting.__getitem__)])
        elif self._stage == RELEASE:
            self._release_waiting(source, list(waiting) if self._has_recovered.get(source.id) else [])
            for key in waiting:
                self.crawl.report.skipped(source.name, key.removeprefix("item "), "retry_later")
        elif self._stage == RECHECK:
            self._begin_recheck(source)
        elif self._stage == CONFIRM and store.count(f"rows {source.id}"):
            spec = RequestSpec(source.url)
            store.add(
                Page(Task(page_key("review", source.id), spec, "review", source.id, source.url, source.url))
            )

    def _release_waiting(self, source: Source, keys: list[str]) -> None:
        for key in keys:
            del self._waiting[source.id][key]
            if (page := self._store.page(key)) and page.state == "later":
                self._released.add(key)
                self._store.put_page(replace(page, state="pending"))

    def _begin_recheck(self, source: Source) -> None:
        store, state = self._store, self._store.source_state(source.id) or SourceState()
        has_new_hints = state.hints != _hints_of(source) and bool(self.crawl.options.state)
        if source.options.recheck is None and not has_new_hints and not store.count(f"moved {source.id}"):
            return
        for owner in source.id, *(other for other in state.inherits if other not in self.crawl.sources):
            for page in store.pages(owner, done=True):
                self.renew()
                task, hint = page.task, has_new_hints and source.options.hint_for(page.task.url)
                record = hint and page.is_stored and store.record(task.key, record_id(task.key))
                if record and hint and hinted_gaps(record, hint):
                    page = page.without_validators()
                elif not self.crawl.is_due_for_recheck(page, source):
                    continue
                # Its address may have been used again for another entry.
                if store.look_up("address", source.item_key(self.crawl.address_of(task))) in (None, task.key):
                    store.put_page(Page(replace(task, source=source.id), "pending", page.history))
        if has_new_hints:
            store.put_source_state(source.id, replace(state, hints=_hints_of(source)))

    def _next_pages(self, source: Source) -> tuple[list[Page], bool] | None:
        leased, most_items = self._counts[source.id], self.crawl.items_left(source)
        offsets = (0, BACKLOG) if self._stage > FIND or not source.options.max_items else (0,)
        groups = [(range(DETAIL_RANK + offset, LINK_RANK + offset), self._window) for offset in offsets]
        for offset in offsets:
            groups.append((range(LINK_RANK + offset, SITEMAP_RANK + offset), _LINK_WINDOW))
            # A page is read better with its row in the list, and should have the URL that the list gives.
            if not self._ahead_of_sitemaps[source.id]:
                groups.append((range(SITEMAP_RANK + offset, BACKLOG + offset), _SITEMAP_WINDOW))
        if self._stage >= RECHECK:
            groups.append((range(RECHECK_RANK, CONFIRM_RANK + (self._stage == CONFIRM)), self._window))
        for ranks, window in groups:
            most = min(most_items, window) - leased
            if most > 0 and (pages := self._store.lease(source.id, most, ranks)):
                return pages, BACKLOG <= ranks.start < RECHECK_RANK
        return None

    def _without_fetching(self, page: Page, source: Source, *, is_backlog: bool) -> Outcome | None:
        """End a page that this run does not want. An earlier run with other settings may have queued it."""
        crawl, task, history = self.crawl, page.task, page.history
        if reason := self._skip_reason(page, source):
            return crawl.left(page.with_task(is_probe=False), reason, is_backlog=is_backlog)
        is_due = task.key in self._released or is_retry_due(history, self._store.run, crawl.clock())
        if task.kind == "detail" and not (is_due or page.is_stored):
            self._waiting[source.id][task.key] = history.last_run
            return crawl.later(page)
        if task.purpose == "confirm" and history.missing_since:
            missing, checked = (
                self._store.count(f"{name} {source.site}") for name in ("missing", "rechecked")
            )
            if removals.is_much(missing, checked) and removals.is_recent(
                history.missing_since, crawl.clock()
            ):
                crawl.report.warn(source.name, removals.held_back(missing, checked))
                return crawl.done(page)
        return None

    def _skip_reason(self, page: Page, source: Source) -> str | None:
        task, period = page.task, source.page_period
        if task.kind == "review":
            return None
        if task.kind == "detail":
            if period.excludes(task.date) or period.surely_excludes(task.entry and task.entry["datetime"]):
                return "date"
        elif task.date and source.period.is_before(task.date):  # a sitemap says that it has not changed since
            return "date"
        reason = self.crawl.explorer(source).skip_reason(page) if task.kind != "list" else None
        is_probe = task.is_probe and levels.is_worth_probing(self.crawl, task)
        is_article = task.kind == "detail" and not (task.spec.steps or is_probe)
        return reason or source.scope.skip_reason(task.url, task.landing, article=is_article)

    def _hold(self, page: Page) -> None:
        task = page.task
        self._release(task.key)
        self._in_hand[task.key] = page
        self._counts[task.source] += 1
        self._ahead_of_sitemaps[task.source] += page.rank < SITEMAP_RANK
        if page.is_stored and task.purpose != "confirm":
            source = self.crawl.source(task)
            self._store.count(f"rechecked {source.site}", 1)
            self.crawl.report.count(source.name, "rechecked")

    def _release(self, key: str) -> Page | None:
        if page := self._in_hand.pop(key, None):
            self._counts[page.task.source] -= 1
            self._ahead_of_sitemaps[page.task.source] -= page.rank < SITEMAP_RANK
        return page

    # Writing

    def commit(self, outcome: Outcome) -> None:
        """Write *outcome*. If it has items, every output must have stored them.

        The page's own ending comes last, so that a worker that is killed meanwhile leaves it to be fetched again.
        """
        store, page = self._store, outcome.page
        task, source = page.task, self.crawl.source(page.task)
        for record in outcome.records:
            store.put_record(record)
        for owner, members in outcome.members.items():
            store.put_members(owner, members)
        for (table, key), value in outcome.entries.items():
            store.enter(table, key, value)
        if outcome.collection:
            store.put_collection(outcome.collection)
        if outcome.source_state:
            store.put_source_state(source.id, outcome.source_state)
        for other in outcome.updated:
            store.put_page(other)
        if outcome.is_forgotten:
            store.forget(task.key)
        for other in outcome.added:
            store.add(other)
        self._touched[source.id] = None
        self.crawl.report.stored(source.name, outcome.items, outcome.stored_items)
        if page.state == "leased" and not outcome.is_forgotten:
            return
        if not outcome.is_forgotten:
            store.put_page(page)
        before = self._release(task.key)
        if before and before.history.failures and task.kind == "detail":
            self._has_recovered[source.id] = page.is_stored or self._has_recovered.get(source.id, False)

    def close(self) -> None:
        """Store what the run has learned of its sites and lists."""
        for site, memory in self.crawl.memories.items():
            self._store.put_memory(site, memory.to_dict())
        for names, found in self.crawl.article_dates.items():
            if len(found) >= _FEWEST_DATES_FOR_AN_ORDER and (collection := self._store.collection(*names)):
                newest_first = is_newest_first(when for _, _, when in sorted(found))
                self._store.put_collection(replace(collection, newest_first=newest_first))


def _hints_of(source: Source) -> str:
    return source.options.hints.digest
