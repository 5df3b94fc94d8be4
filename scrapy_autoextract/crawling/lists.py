"""The visit to a page of a list: queues its entries or gives its rows, and goes on to the next page."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from . import levels, removals
from .classify import ListPage
from .compare import is_most
from .context import SECOND_LOOKS, members_of
from .forms import has_relative_day
from .identity import entry_mark, match_entries, telling_parameters
from .model import Failure, Outcome, Page, RequestSpec, SourceState, opening_steps
from .noise import kinds_of_change
from .paging import Follow, Recall, Stop, first_page, next_step, stopped
from .records import Rows, numbering_columns, rows_owner
from .scope import is_newest_first
from .urls import digest, is_nested_in_itself, looks_like_calendar, looks_like_index, shape_of, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..extraction.types.entries import Entry
    from .classify import DetailPage
    from .context import Crawl
    from .identity import Match
    from .model import Member, Task
    from .sources import Source

    Wanted = Callable[[Any], bool]
    """The spider's `filter_link`, for one response."""

_HEAD_KEPT, _FRAME_KEPT = 30, 300


class ListVisit:
    def __init__(self, crawl: Crawl, page: Page) -> None:
        self._crawl, self._page, self._task = crawl, page, page.task
        self._source, self._store, self._run = crawl.source(page.task), crawl.store, crawl.store.run
        self._collection = crawl.collection(page.task)
        self._owner = members_of(self._source.id, self._collection.id)
        self._outcome = crawl.done(page)
        self._members: dict[str, Member] = {}
        self._new = 0
        self._has_due = False

    @property
    def has_news(self) -> bool:
        return self._new > 0

    def read(self, listed: ListPage, wanted: Wanted) -> Outcome:
        task, collection, outcome = self._task, self._collection, self._outcome
        listed = self._begin(listed)
        # JSON and feed rows with no link are output as they are, because there is no page to fetch.
        has_no_pages = listed.json_list and not (
            listed.json_list.is_from_browser or listed.json_list.layout.url
        )
        is_rows = self._source.options.each == "row" or bool(has_no_pages)
        rows = [row for row in listed.rows if is_rows or (listed.is_feed and not row["url"])]
        keys = [] if is_rows else self._queue_entries(listed, wanted)
        if rows or is_rows:
            reader = Rows(self._crawl, self._source, collection, outcome)
            keys += reader.read(listed, rows, wanted)
            self._new += len(outcome.items)
            self._has_due = self._source.options.recheck is not None
            if reader.is_cut:
                outcome.page = replace(outcome.page, state="later")
        if task.purpose != "last_page":
            self._turn(listed, keys)
        elif listed.following or collection.last_digest != digest(*keys):
            outcome.added.append(Page(first_page(task, self._source, "restart")))
        else:
            self._crawl.report.paging_stopped(self._source.name, "known")
        # The rest of a list in the browser has no address, so a resumed job opens the list again.
        if listed.rendering and listed.rendering.stop == "interrupted":
            outcome.page = replace(self._page, state="pending")
        outcome.collection = self._collection
        return outcome

    def _begin(self, listed: ListPage) -> ListPage:
        """Note what the page shows of its list. Return it without a row that may be cut in half."""
        task, collection = self._task, self._collection
        if task.number == 1:
            collection.earlier_head = (
                collection.earlier_head if collection.run == self._run else collection.head
            )
            collection.run, collection.purpose, collection.is_odd = self._run, task.purpose, False
            collection.pages = collection.found = collection.most_found = collection.arrivals = 0
            collection.sublists_run = 0
            if any(dates := [row["datetime"] for row in listed.rows]):
                collection.newest_first = is_newest_first(dates)
            # A search for the last few days drops its old entries, as a feed does.
            collection.is_feed = listed.is_feed or has_relative_day(self._source.options.form)
            # An earlier reading that took a cut page for whole has missed entries.
            collection.is_owed |= listed.is_closed and not collection.is_closed
            is_first_sight = self._crawl.options.state and not collection.whole_run
            collection.is_closed |= (
                listed.is_closed or listed.is_feed or bool(is_first_sight and listed.download.ends_abruptly)
            )
        if collection.is_closed and not listed.is_closed:
            if collection.early_ends >= SECOND_LOOKS:
                collection.is_closed = False
            else:
                collection.is_odd, listed = True, replace(listed, rows=listed.rows[:-1])
                message = f"{listed.url} ends in the middle of its markup, so entries may be missing"
                self._crawl.report.warn(self._source.name, message)
        if task.number == 1 and listed.result and (places := listed.result.places) and places.of_entries:
            own = sorted(set(places.of_entries.values()))
            earlier = collection.places if set(own) & set(collection.places) else []
            collection.places = list(dict.fromkeys([*own, *earlier]))[:_HEAD_KEPT]
            others = (place for place, count in places.counts.items() if place not in collection.places)
            collection.frame = sorted(others, key=lambda place: -places.counts[place])[:_FRAME_KEPT]
        if task.number == 1 and listed.rows and listed.result and listed.result.places:
            collection.title = listed.result.places.title
        linked = cast("list[Entry]", [row for row in listed.rows if row["url"]])
        collection.telling = sorted({*collection.telling, *telling_parameters(linked)})
        collection.numbering = sorted({*collection.numbering, *numbering_columns(listed.rows)})
        return listed

    # Entries

    def _queue_entries(self, listed: ListPage, wanted: Wanted) -> list[str]:
        """Return the keys of the pages that the rows lead to."""
        source, outcome, report = self._source, self._outcome, self._crawl.report
        entries = self._entries(listed)
        matches = match_entries(
            self._store,
            source,
            entries,
            tuple(self._collection.telling),
            self._collection.id,
            self._may_have_moved,
        )
        language = listed.result.language if listed.result else None
        origin = replace(self._task, found_via="list", parent=listed.url, hops=0, language=language)
        has_wanted = any(source.scope.allows_article(spec.url) for spec, _ in entries)
        for position, ((spec, entry), match) in enumerate(zip(entries, matches, strict=True)):
            task = origin.leading_to(match.key, spec, "detail", position=position, entry=entry)
            known = match.known
            if not known or (known.task.spec, known.task.entry) != (spec, entry):
                self._file(task, match)
            if known and known.history.outcome == levels.SUBLIST:
                self._revisit(known, task, is_at_end=position in (0, len(entries) - 1))
                continue
            if known and (known.state == "done" or known.run == self._run):
                self._relist(known, task)
                continue
            page = Page(task, history=known.history) if known else Page(task)
            may_be_list = not (spec.steps or source.scope.skip_reason(task.url, task.landing, article=False))
            if may_be_list and not source.scope.allows_article(task.url):
                if source.explores:
                    continue  # the explorer follows it as a link
                is_unseen = source.options.depth > len(task.trail) and (not known or known.task.is_probe)
                if is_unseen and (levels.is_subfolder(task) or not has_wanted) and wanted(entry):
                    outcome.added.append(page.with_task(is_probe=True))
                    continue
            if reason := source.scope.skip_reason(task.url, task.landing, article=not spec.steps):
                # A later run with other settings may want this entry, and may not page this far.
                outcome.added.append(replace(page, state="later"))
                report.skipped(source.name, task.url, reason)
            elif not wanted(entry):
                report.skipped(source.name, task.url, "hook")
            else:
                outcome.added.append(page)
                self._new += 1
        self._inherit(matches)
        self._note_columns([entry for _, entry in entries], matches)
        return [match.key for match in matches]

    def _revisit(self, known: Page, entry: Task, *, is_at_end: bool) -> None:
        """Queue a known sub-list if it may have news. The newest one stands at one end of its list."""
        source, collection, task = self._source, self._collection, levels.first_page_of(entry, self._source)
        is_ours = known.task.source != source.id or known.task.collection == collection.id
        if not is_ours or len(task.trail) > source.options.depth:
            return
        sub, has_changed = self._crawl.collection(task), known.task.entry != entry.entry
        if has_changed or known.task.source != source.id:
            self._outcome.updated.append(Page(entry, "done", known.history))
        is_one_of_few = self._crawl.sublists_of(source) <= levels.FEW_SUBLISTS
        oldest = levels.oldest_reading(sub)
        if has_changed or is_at_end or is_one_of_few or levels.is_due(sub, source, self._run):
            self._outcome.added.append(Page(task))
            self._has_due |= is_one_of_few or source.options.recheck is not None
            oldest = sub.sublists_run or self._run
        collection.sublists_run = min(collection.sublists_run or oldest, oldest)

    def _entries(self, listed: ListPage) -> list[tuple[RequestSpec, Entry]]:
        rows, task = listed.rows, self._task
        if listed.rendering and listed.rendering.opens_on_click:
            specs = [RequestSpec(listed.url, steps=steps) for steps in opening_steps(rows)]
            return [
                (spec, cast("Entry", {**row, "url": spec.url})) for spec, row in zip(specs, rows, strict=True)
            ]
        linked = cast("list[Entry]", [row for row in rows if row["url"]])
        if rows and not linked and task.found_via == "user" and not listed.is_feed:
            advice = "AUTOEXTRACT_EACH=row gives the rows themselves"
            message = f"{listed.url} has {len(rows)} rows, but none leads to a page; {advice}"
            self._crawl.report.warn(self._source.name, message)
        # The URL patterns of the site's known articles decide the doubtful links.
        memory, telling = self._crawl.memory(self._source), tuple(self._collection.telling)
        by_key: dict[str, Entry] = {}
        for entry in linked + [entry for entry in listed.doubtful if memory.gave_articles(entry["url"])]:
            by_key.setdefault(url_key(entry["url"], telling), entry)
        for own in listed.url, listed.following and listed.following.url, task.root:
            by_key.pop(url_key(own or "", telling), None)
        entries = list(by_key.values())
        plain = _without_index_pages(entries)
        if self._source.options.mode == "site":
            # Such URLs may be endless, so they are left to the explorer, which gives up on useless patterns.
            entries = [
                e for e in plain if not (looks_like_calendar(e["url"]) or is_nested_in_itself(e["url"]))
            ]
        elif 2 * len(plain) > len(entries):
            entries = plain
        return [(RequestSpec(entry["url"]), entry) for entry in entries]

    def _may_have_moved(self, key: str) -> bool:
        member = self._store.member(self._owner, key)
        return member is None or member.run != self._run or self._task.purpose != "read"

    def _file(self, task: Task, match: Match) -> None:
        """Make the entry's page findable by its address, and by its title and day."""
        entries, known = self._outcome.entries, match.known
        if known and (old := self._source.item_key(self._crawl.address_of(known.task))) != match.address:
            is_alias = ("address", old) not in entries and self._store.look_up("address", old) == match.key
            entries.update({("address", old): None} if is_alias else {})
        if known or match.key != match.address:
            entries["address", match.address] = None if match.key == match.address else match.key
        if task.entry and task.entry["title"] and self._crawl.options.state:
            entries["mark", entry_mark(self._source.site, self._source.audience, task.entry)] = match.key

    def _relist(self, known: Page, task: Task) -> None:
        """Give a known page the address and the row that its list shows now."""
        old = known.task
        is_ours = old.source not in self._crawl.sources or (
            old.source == task.source and self._is_its_list(old)
        )
        self._has_due |= self._crawl.is_due_for_recheck(known, self._source)
        if (
            not is_ours
            or self._collection.is_odd
            or known.state == "leased"
            or known.history.last_run == self._run
        ):
            return
        is_same = (old.source, old.root, old.spec) == (task.source, task.root, task.spec)
        if not is_same or ((known.is_stored or known.state == "pending") and old.entry != task.entry):
            # A "not modified" for the page would hide a change in its row.
            is_same_row = (old.entry and old.entry.get("attributes")) == (
                task.entry and task.entry["attributes"]
            )
            history = known.history if is_same_row else known.without_validators().history
            self._outcome.updated.append(Page(task, known.state, history))

    def _note_columns(self, entries: Sequence[Entry], matches: Sequence[Match]) -> None:
        """A column that comes, goes or changes its time zone for most known entries is no entry's change."""
        pairs = [
            (match.known.task.entry.get("attributes", {}), entry.get("attributes", {}))
            for entry, match in zip(entries, matches, strict=True)
            if match.known and match.known.task.entry and match.known.task.collection == self._collection.id
        ]
        changed = Counter(f"{name} {name in new}" for old, new in pairs for name in old.keys() ^ new.keys())
        shifts = (
            kind
            for old, new in pairs
            for name in old.keys() & new.keys()
            if old[name] != new[name]
            for kind in kinds_of_change(old[name], new[name]) or ()
            if kind.startswith("zone ")
        )
        changed.update(shifts)
        for kind, count in changed.items():
            if is_most(count, len(pairs)) or self._collection.early_ends:
                self._outcome.entries["noise", f"{self._source.site} {kind}"] = json.dumps([self._run])

    def _is_its_list(self, entry: Task) -> bool:
        """An entry of several lists stays with the first that had it, while that one shows it."""
        if entry.collection == self._collection.id:
            return True
        member = self._crawl.member(entry)
        return member is None or member.absences > 0

    def _inherit(self, matches: Sequence[Match]) -> None:
        """A list at a new address takes over the rechecks of its old one, also for entries that it no longer shows."""
        owners = Counter(match.known.task.source for match in matches if match.known)
        for owner, count in owners.most_common(1) if self._task.is_start else ():
            if owner not in self._crawl.sources and 2 * count > len(matches):
                state = self._store.source_state(self._source.id) or SourceState()
                older = (self._store.source_state(owner) or SourceState()).inherits
                self._outcome.source_state = replace(state, inherits=sorted({*state.inherits, *older, owner}))

    # Paging

    def _turn(self, listed: ListPage, keys: list[str]) -> None:
        task, collection, source = self._task, self._collection, self._source
        known = self._note_members(keys)
        pages = listed.rendering.pages if listed.rendering else 1
        for name, count in ("lists", pages), ("links", len(keys)), ("new_links", self._new):
            self._crawl.report.count(source.name, name, count)
        if listed.is_feed and not keys:
            self._crawl.report.count(source.name, "empty_feeds")
        collection.pages += pages
        collection.head = keys[:_HEAD_KEPT] if task.number == 1 and keys else collection.head
        recall = Recall(keys, known, self.has_news, self._has_due, self._crawl.dates_of(task))
        step = next_step(collection, source, task, listed, recall, self._run)
        if isinstance(step, Follow):
            other = self._store.page(step.task.key)
            if other is None or other.state == "pending" or other.run != self._run:
                self._outcome.updated.append(Page(step.task))
                return
            # In `site` mode a link may have led there first, and that page goes on with the list.
            leads_back = other.task.collection == collection.id and other.task.number <= task.number
            step = Stop("repeat", "end") if leads_back else Stop("", "limit")
        if step.is_stuck and self._try_browser():
            return
        if step.extent == "shortcut" and task.number > 1 and self._has_gap():
            step = Stop(step.reason, "cut")
        if step.reason:
            self._crawl.report.paging_stopped(source.name, step.reason)
        # The lists that the explorer finds overlap, so their entries may be found even if one ends early.
        if step.warning and (not source.explores or url_key(task.root) == url_key(task.landing)):
            self._crawl.report.warn(source.name, step.warning)
        self._stop(step, keys, last_number=task.number + pages - 1)

    def _note_members(self, keys: list[str]) -> list[bool]:
        """Return, for each entry that this reading has not met on another page, whether an earlier run had it."""
        collection, known = self._collection, list[bool]()
        here = f"{self._task.purpose} {self._task.number}"
        for key in dict.fromkeys(keys):
            member = self._store.member(self._owner, key)
            # Pinned entries repeat on every page.
            if (
                member
                and member.run == self._run
                and member.page != here
                and member.page.split()[0] == here.split()[0]
            ):
                continue
            self._members[key] = removals.seen(member, self._run, collection.found + len(known), here)
            known.append(self._members[key].first_run < self._run)
        collection.found += len(known)
        collection.arrivals += known.count(False)
        collection.news_run = self._run if collection.whole_run and not all(known) else collection.news_run
        collection.last_found = len(known) or collection.last_found
        collection.most_found = max(collection.most_found, len(known))
        self._outcome.members[self._owner] = dict(self._members)
        return known

    def _has_gap(self) -> bool:
        """Between the new entries and the known ones, the reading must have passed the last run's first entries."""
        members = [
            self._members.get(key) or self._store.member(self._owner, key)
            for key in self._collection.earlier_head
        ]
        return 2 * sum(bool(member and member.run == self._run) for member in members) < len(members)

    def _stop(self, stop: Stop, keys: list[str], last_number: int) -> None:
        task, before = self._task, self._collection
        if stop.extent != "shortcut" and (before.run != self._run or before.pages < last_number):
            stop = replace(stop, extent="cut")  # a resumed job of an earlier release began this reading
        self._collection = stopped(before, self._source, task, stop, keys, self._run)
        if stop.extent != "end" or before.is_odd or not self._crawl.options.state:
            return
        members = self._store.members(self._owner) | self._members
        absent = removals.absent(members, self._run, self._crawl.clock(), before)
        self._outcome.members.setdefault(self._owner, {}).update(absent)
        # A row that moved up between two requests is missing by chance, so look again before it counts as gone.
        is_decisive = any(one and 1 < one.absences <= 3 and not one.pushed_off_at for one in absent.values())
        if (
            is_decisive
            and last_number > 1
            and task.purpose == "read"
            and self._store.count(f"rows {self._source.id}")
        ):
            self._outcome.added.append(Page(first_page(task, self._source, "restart")))

    def _try_browser(self) -> bool:
        """If the page is a form or a JSON request that we built, read its list again in the browser."""
        task = self._task
        is_replay = task.json_list and task.json_list["is_from_browser"]
        is_form = task.spec.body and task.number > 1 and not task.json_list
        if not (is_replay or is_form) or task.purpose == "browser" or self._source.options.render == "never":
            return False
        self._outcome.added.append(Page(first_page(task, self._source, "browser")))
        return True

    # Pages that gave no list

    def failed(self, failure: Failure) -> Outcome:
        task, collection = self._task, self._collection
        if task.purpose == "last_page":  # the list may have become shorter
            self._outcome.added.append(Page(first_page(task, self._source, "restart")))
            return self._outcome
        if task.kind == "list" and failure.is_of_the_page and self._try_browser():
            return self._outcome
        outcome = self._crawl.failed(self._page, failure)
        if task.kind == "list" and task.number > 1 and failure.lasting:
            # Some pagers always link to one page more than there is.
            is_end = collection.early_ends >= SECOND_LOOKS or (
                collection.last_is_repeat and collection.last_number == task.number
            )
            self._stop(Stop("failed", "end" if is_end else "cut"), [], last_number=task.number - 1)
            outcome = replace(self._outcome, collection=self._collection)
        return outcome

    def no_list(self, fetched: DetailPage) -> Outcome:
        crawl, task, source, download = self._crawl, self._task, self._source, fetched.download
        status = fetched.result.detail["status"]
        reason, message = _why_no_list(source, fetched)
        if task.found_via in ("user", "list"):
            crawl.web.judged(download, "list", status, 0.0)
        if task.kind == "list" and (task.number > 1 or task.purpose != "read"):
            return self.failed(Failure("no_list", message, lasting=True))
        if source.options.form and reason == "no_list" and self._has_become_empty(fetched):
            crawl.report.count(source.name, "empty_feeds")
        elif task.found_via == "user":
            if not source.explores or status not in ("ok", "list", "empty"):
                crawl.report.failed(source.name, download.url, reason, message, is_start=task.is_start)
        elif task.trail and status in ("ok", "list", "empty") and self._collection.head:
            crawl.report.failed(source.name, download.url, reason, message)
        elif status in ("ok", "list", "empty", "not_html"):
            crawl.report.skipped(source.name, download.url, "not_article")
        else:
            crawl.report.page(source.name, download.url, status)
        if self._has_become_empty(fetched):
            return self.read(
                ListPage(download, download.url, [], is_closed=download.is_closed), lambda _: True
            )
        if self._collection.whole_run:
            self._outcome.collection = replace(self._collection, is_owed=True)
        return self._outcome

    def _has_become_empty(self, fetched: DetailPage) -> bool:
        """The page has the list's title, and none of the text of its entries."""
        collection, places = self._collection, fetched.result.places
        if not (places and collection.head and places.title == collection.title):
            return False
        owner, text = rows_owner(self._store, self._source), " ".join(fetched.result.lines)
        titles = [
            record.values["title"] for key in collection.head if (record := self._store.record(owner, key))
        ]
        titles += [
            p.task.entry["title"] for key in collection.head if (p := self._store.page(key)) and p.task.entry
        ]
        is_shown = 2 * sum(bool(title and title in text) for title in titles) > len(titles)
        return fetched.result.detail["status"] in ("ok", "list", "empty") and not is_shown


def _why_no_list(source: Source, fetched: DetailPage) -> tuple[str, str]:
    """Return the reason for the report, and a message that names the flag that would help."""
    status, gate, options = fetched.result.detail["status"], fetched.result.gate, source.options
    if gate == "login" and status == "blocked":
        if options.login:
            return (
                "login",
                "asks for a login although the crawl has logged in; the account may lack the right",
            )
        expired = "the cookies may have expired, so export them again or " * bool(options.cookies)
        return "login", f"asks for a login; {expired}give your account with --login USER:PASSWORD"
    if options.form:
        return "no_list", "the search gave no list of results"
    if gate == "search":
        return "form", "holds a form and no list; fill it in with --form FIELD=VALUE"
    message = "holds no list" + ("" if status in ("ok", "list") else f" (status {status})")
    is_unrendered = fetched.result.scripted and not fetched.download.is_rendered and options.render == "never"
    return "no_list", message + "; its scripts may load one, so try --render auto" * is_unrendered


def _without_index_pages(entries: list[Entry]) -> list[Entry]:
    """Drop links to tag and archive pages. ``/archives/2019`` is a year, unless ``/archives/2345`` is listed too."""
    suspects = {entry["url"] for entry in entries if looks_like_index(entry["url"])}
    if not suspects:
        return entries
    shapes = {shape_of(entry["url"]) for entry in entries if entry["url"] not in suspects}
    numbered = {shape for shape in shapes if shape.endswith("/0") and shape.count("/") > 1}
    return [entry for entry in entries if entry["url"] not in suspects or shape_of(entry["url"]) in numbered]
