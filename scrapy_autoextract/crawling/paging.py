"""Decides whether to read a list's next page.

Stopping at known entries is a shortcut. Every list is read whole in one run of seven, and at once after a run that
was cut short or saw something odd.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from .context import SECOND_LOOKS
from .model import RequestSpec, page_key
from .scope import is_newest_first, is_oldest_first
from .urls import digest, has_token, url_key

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .classify import ListPage
    from .model import Collection, Purpose, Task
    from .sources import Source

RUNS_BETWEEN_WHOLE_READINGS = 7
_SHARE_OF_TOTAL = 0.9  # a stated total may include entries that the list does not show, such as private ones
_LENGTHS_KEPT = 3
_SHORTEST_WINDOW = 10


@dataclass(frozen=True)
class Recall:
    """How one page compares with what the list showed before."""

    keys: Sequence[str]
    known: Sequence[bool]
    """For each entry that this reading has not met on another page, whether an earlier run had it."""
    has_news: bool = False
    must_go_on: bool = False
    """Entries on later pages are due for a recheck."""
    article_dates: Sequence[str | None] = ()

    @property
    def is_repeat(self) -> bool:
        return not self.known


@dataclass(frozen=True)
class Follow:
    task: Task


@dataclass(frozen=True)
class Stop:
    reason: str
    extent: Literal["end", "limit", "shortcut", "cut"]
    """Whether the reading reached the list's end or a limit of the user's, skipped known pages, or fell short."""
    warning: str | None = None
    is_stuck: bool = False
    """The request for this page did not turn it, which a browser might."""


def must_read_whole(collection: Collection, source: Source, run: int) -> bool:
    max_pages, since, filters = collection.limits
    wanted_pages, wanted_since, wanted_filters = limits_of(source)
    is_wider = (
        (max_pages and not 0 < wanted_pages <= max_pages)
        or (since and (wanted_since or "") < since)
        or filters != wanted_filters
    )
    is_due = not collection.whole_run or run - collection.whole_run >= RUNS_BETWEEN_WHOLE_READINGS
    return bool(collection.is_owed or is_wider or is_due)


def limits_of(source: Source) -> list[Any]:
    options = source.options
    filters = [
        options.each,
        options.until,
        *options.domains,
        *(one.pattern for one in options.allow + options.deny),
    ]
    return [options.max_pages, options.since, digest(*filters)[:8]]


def ends_known(known: Sequence[bool]) -> bool:
    """Return whether the end of a page is known. Its start is ignored, because pinned entries come first."""
    return bool(known) and all(known[-max(3, len(known) // 2) :])


def grows_at_start(collection: Collection, dates: Sequence[str | None]) -> bool:
    return is_newest_first(dates) or (not is_oldest_first(dates) and collection.newest_first)


def next_step(
    collection: Collection, source: Source, task: Task, listed: ListPage, recall: Recall, run: int
) -> Follow | Stop:
    """Return the next page to fetch, or the reason to stop. *collection* already counts this page."""
    rendering, dates = listed.rendering, [row["datetime"] for row in listed.rows]
    if recall.is_repeat and task.number > 1:
        return _repeat(collection, task, listed, recall)
    if rendering and rendering.stop:
        extents: dict[str, Any] = {
            "known": "shortcut",
            "max_pages": "limit",
            "date": "limit",
            "render_max_pages": "limit",
        }
        is_early = rendering.stop in ("failed", "render_max_pages")
        return Stop(
            rendering.stop,
            extents.get(rendering.stop, "cut"),
            _shortfall(collection, task, listed) if is_early else None,
        )
    if not (listed.following and recall.keys):
        warning = _shortfall(collection, task, listed)
        return Stop("last_page", "limit" if warning else "end", warning or _overflow(collection, task))
    # On the first page we cannot yet tell which entries are featured, so any new entry means reading page 2.
    is_known = all(recall.known) if task.number == 1 else ends_known(recall.known)
    is_whole = recall.must_go_on or task.purpose != "read" or must_read_whole(collection, source, run)
    if is_known and not (is_whole or collection.is_odd):
        if grows_at_start(collection, dates):
            return Stop("known", "shortcut")
        if collection.last_url and not (recall.has_news or collection.arrivals):
            spec, number = RequestSpec(collection.last_url), collection.last_number
            return Follow(_page(task, source, listed.url, spec, number, "last_page"))
    number = task.number + (rendering.pages if rendering else 1)
    # Threads are listed by their last reply, and dated by their first post.
    if source.period.is_passed(
        dates if any(dates) or source.options.each == "post" else recall.article_dates
    ):
        return Stop("date", "limit")
    if 0 < source.options.max_pages < number:
        return Stop("max_pages", "limit")
    if reason := source.scope.skip_reason(listed.following.url, task.landing, article=False):
        return Stop(reason, "limit")
    following = _page(task, source, listed.url, listed.following, number, task.purpose)
    return Follow(replace(following, json_list=listed.json_list.to_dict() if listed.json_list else None))


def _repeat(collection: Collection, task: Task, listed: ListPage, recall: Recall) -> Stop:
    """A page with no entries of its own may be the end of the list, or a fault."""
    reason = "repeat" if recall.keys else "last_page"
    is_short = _is_short(collection, listed)
    is_stuck = task.number == 2 or is_short
    # A list that has become a little shorter may end with one empty page.
    had_entries = task.number + (not recall.keys) <= collection.last_number - collection.last_is_repeat
    # A last page that is not full shows that the list does end there.
    is_sent_back = listed.is_first_page_for(task) and not is_last_page_short(collection, task)
    warning = _shortfall(collection, task, listed) if is_short else None
    if had_entries:
        warning = (
            warning or f"page {task.number} of {task.root} used to have entries of its own, but has none"
        )
    elif is_sent_back and not collection.last_is_repeat:
        warning = (
            warning or f"page {task.number} of {task.root} leads back to the first, so entries may be missing"
        )
    if warning and not is_short and collection.early_ends < SECOND_LOOKS:
        return Stop(reason if recall.keys else "failed", "cut", warning, is_stuck)
    if is_short or (task.number == 2 and recall.keys and not listed.is_first_page_for(task)):
        return Stop(
            reason, "limit", warning or f"the second page of {task.root} only repeats the first", is_stuck
        )
    return Stop(reason, "end", None, is_stuck)


def is_last_page_short(collection: Collection, task: Task) -> bool:
    return 0 < collection.last_found < collection.most_found and task.number > 2


def _is_short(collection: Collection, listed: ListPage) -> bool:
    return bool(listed.total and 0 < collection.found < _SHARE_OF_TOTAL * listed.total - 1)


def _shortfall(collection: Collection, task: Task, listed: ListPage) -> str | None:
    """Return a warning if the list seems to continue beyond the last page that was read."""
    if _is_short(collection, listed):
        return f"{task.root} says that it has {listed.total} entries, but {collection.found} were found"
    if listed.has_more and not listed.following and collection.found:
        return f"{listed.url} shows a further page, which could not be reached"
    return None


def _overflow(collection: Collection, task: Task) -> str | None:
    is_window = collection.is_feed or (
        collection.found >= _SHORTEST_WINDOW and collection.found in collection.lengths
    )
    if is_window and collection.earlier_head and collection.arrivals == collection.found > 2:
        return (
            f"all {collection.found} entries of {task.root} are new, so others may have dropped off it "
            "since the last run; crawl it more often"
        )
    return None


def stopped(
    collection: Collection, source: Source, task: Task, stop: Stop, keys: Sequence[str], run: int
) -> Collection:
    """Return *collection* as a reading that ends with *stop* leaves it."""
    if stop.extent == "cut" or collection.is_odd:
        return replace(collection, is_owed=True, early_ends=collection.early_ends + 1)
    if stop.extent == "shortcut":
        return collection
    collection = replace(collection, whole_run=run, is_owed=False, early_ends=0, limits=limits_of(source))
    if stop.reason not in ("last_page", "repeat", "failed"):
        return replace(collection, last_url=None)
    is_reusable = task.spec.is_plain and task.number > 1 and not (task.json_list or has_token(task.url))
    collection = replace(
        collection,
        last_url=task.url if is_reusable and stop.reason != "failed" else None,
        last_number=task.number,
        last_digest=digest(*keys),
        last_is_repeat=stop.reason != "last_page" or not keys,
    )
    if stop.extent == "limit":
        return collection
    has_shrunk = collection.found < 0.8 * max(collection.lengths[-1:], default=0)
    lengths = [*collection.lengths, collection.found][-_LENGTHS_KEPT:]
    return replace(collection, ended_run=run, lengths=lengths, is_owed=has_shrunk)


def first_page(task: Task, source: Source, purpose: Purpose) -> Task:
    """Return the first page of *task*'s list, for another reading."""
    return _page(task, source, task.parent, task.root_spec, 1, purpose)


def _page(
    task: Task, source: Source, parent: str | None, spec: RequestSpec, number: int, purpose: Purpose
) -> Task:
    # A form's hidden fields differ on every visit, so its pages are known by their numbers.
    name = f"{url_key(task.root)} {number}" if spec.body and number > 1 else spec.key
    key = page_key(name, None if source.explores else source.id, purpose)
    return task.leading_to(
        key, spec, "list", found_via="list", parent=parent, number=number, hops=0, purpose=purpose
    )
