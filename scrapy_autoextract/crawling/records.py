"""Turns rows and posts into items and records, by the same rules of identity, change and removal as pages."""

from __future__ import annotations

from collections import ChainMap, Counter, defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..extraction.schema import row_record
from ..extraction.types.results import Product, blank_detail
from . import removals
from .compare import Comparison, changes_of, is_most, is_remembered_noise, snapshot
from .context import SECOND_LOOKS, members_of
from .identity import RowIndex, post_anchor, post_traits, reference_column, row_traits
from .model import Collection, Member, SourceState, record_id
from .noise import is_counter, is_explained
from .paging import RUNS_BETWEEN_WHOLE_READINGS
from .urls import digest, site_of

if TYPE_CHECKING:
    import re
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from ..extraction.hints import Hint
    from ..extraction.types.entries import Row
    from ..extraction.types.results import Post
    from .classify import ListPage
    from .compare import Difference
    from .context import Crawl
    from .identity import Traits
    from .model import Outcome, Page, Record
    from .ports import Store
    from .sources import Source

_SHARED_BY_POSTS = ("title", "language", "site_name", "breadcrumbs", "canonical_url", "status", "confidence")
_MOST_KINDS = 50
_SAME_LIST = 0.8  # of a page's rows


def add_new(outcome: Outcome, found: dict[str, Any], record: Record | None) -> None:
    outcome.items.append(found | {"change": "new" if record else None})
    outcome.records += [record] if record else []


def add_compared(
    outcome: Outcome,
    found: dict[str, Any],
    stored: Record,
    comparison: Comparison,
    edits: Sequence[Difference],
) -> None:
    if edits:
        outcome.items.append(found | {"change": "edited", "changes": changes_of(edits, stored.values)})
    if record := comparison.record(edits):
        outcome.records.append(record)


def add_removed(outcome: Outcome, records: Sequence[Record]) -> None:
    for item, record in map(removals.removal, records):
        outcome.items.append(item)
        outcome.records.append(record)


def add_unless_older(
    outcome: Outcome,
    found: dict[str, Any],
    stored: Record,
    comparison: Comparison,
    edits: Sequence[Difference],
) -> None:
    """A row or a post that only undoes a recent edit may come from a cache, so it must last for a few runs."""
    if comparison.is_older_copy(edits) and stored.doubts + 1 < SECOND_LOOKS:
        outcome.records.append(replace(stored, doubts=stored.doubts + 1))
    else:
        add_compared(outcome, found, stored, comparison, edits)


def matches(item: Mapping[str, Any], patterns: Sequence[re.Pattern[str]]) -> bool:
    texts = [item["title"], item.get("content"), *(item.get("attributes") or {}).values()]
    texts += [text for file in item.get("files") or () for text in (file["name"], file["content"])]
    return not patterns or any(pattern.search(text) for text in texts if text for pattern in patterns)


def hinted_gaps(record: Record, hint: Hint) -> list[str]:
    """Return the fields that *record* lacks and *hint* says where to find."""
    names = [*(name for name, _ in hint.fields), *["content"] * bool(hint.content)]
    return [name for name in names if name in record.values and not record.values[name]]


def _free_id(owner: str, name: str, traits: Traits, index: RowIndex, met: Mapping[str, Traits]) -> str:
    """Return the id of a new row or post. Rows may share a reference, as two rulings in one court case do."""
    plain = record_id(owner, name)
    if met.get(plain) == traits or not (plain in index or plain in met):
        return plain
    return record_id(owner, f"{plain} {digest(traits.link, traits.title, traits.day, *sorted(traits.cells))}")


def _without_shared_links(rows: list[Traits]) -> list[Traits]:
    counts = Counter(row.link for row in rows)
    return [row if counts[row.link] == 1 else replace(row, link="") for row in rows]


# Rows


def rows_owner(store: Store, source: Source) -> str:
    return (store.source_state(source.id) or SourceState()).rows_owner or f"rows {source.id}"


def numbering_columns(rows: Sequence[Row]) -> Iterator[str]:
    """Yield the columns that count 1, 2, 3 from the top of the page."""
    numbers = list(map(str, range(1, len(rows) + 1)))
    for name in rows[0]["attributes"] if len(rows) > 1 else ():
        if [row["attributes"].get(name, "").rstrip(".") for row in rows] == numbers:
            yield name


class Rows:
    """Adds the items and records of one page's rows to *outcome*."""

    def __init__(self, crawl: Crawl, source: Source, collection: Collection, outcome: Outcome) -> None:
        self._crawl, self._source, self._collection, self._outcome = crawl, source, collection, outcome
        self._store, self._owner = crawl.store, rows_owner(crawl.store, source)
        self.is_cut = False
        """The limit on items left some rows out."""

    def read(self, listed: ListPage, rows: Sequence[Row], wanted: Callable[[Any], bool]) -> list[str]:
        """Return the ids of all the rows."""
        crawl, source, outcome, now = self._crawl, self._source, self._outcome, self._crawl.clock()
        if source.options.recheck is not None:
            self._store.count(f"rows {source.id}", 1)
        traits = self._traits(rows)
        ids, compared, room = self._ids(rows, traits), [], crawl.items_left(source)
        met = crawl.rows_met[self._owner]
        for row, row_id, its_traits in zip(rows, ids, traits, strict=True):
            is_repeat, met[row_id] = row_id in met, its_traits
            stored = (
                self._store.record(self._owner, row_id) if crawl.options.state and not is_repeat else None
            )
            if stored:
                self._index(self._owner).add(row_id, its_traits)
            # The few rows of a cut page may be divided into columns in another way.
            if is_repeat or (
                stored and (self._collection.is_odd or not source.options.rechecks(stored.first_seen, now))
            ):
                continue
            if reason := self._skip_reason(row, wanted) or (
                "max_items" if len(outcome.items) >= room else None
            ):
                self.is_cut |= reason == "max_items" and not stored
                crawl.report.skipped(source.name, row["url"] or listed.url, reason)
                continue
            found = _row_fields(row, row_id, listed)
            found["extra"] = row_record(row, source.options.schema) if source.options.schema else {}
            lines = list(
                filter(None, (row["title"], row["summary"], row["price"], *row["attributes"].values()))
            )
            record = snapshot(self._owner, found, lines, source.wanted, now) if crawl.options.state else None
            if record and stored and not stored.is_removed:
                compared.append(
                    (found, stored, Comparison(stored, record, lines, "", self._collection.numbering))
                )
            else:
                add_new(outcome, found, record)
            if not stored:
                self._index(self._owner).add(row_id, its_traits)
        noise = self._noise([comparison for _, _, comparison in compared])
        # Until more of the page's rows are known, a counter cannot be told from an edit.
        is_early = len(compared) <= 2 < len(rows) and len(outcome.items) > 0
        for found, stored, comparison in compared:
            edits = [one for one in comparison.differences if not is_explained(one.kinds, noise.__contains__)]
            if edits and is_early and not stored.doubts and all(one.kinds for one in edits):
                outcome.records.append(replace(stored, doubts=1))
            elif not edits or len(outcome.items) < room:
                add_unless_older(outcome, found, stored, comparison, edits)
        for item in outcome.items:
            crawl.report.page(source.name, listed.url, "ok")
            crawl.report.coverage(source.name, item)
        return ids

    def _noise(self, comparisons: Sequence[Comparison]) -> set[str]:
        """Return the kinds of change that most rows have today, or have had lately."""
        counts = Counter(
            kind for one in comparisons for kind in {k for d in one.differences for k in d.kinds}
        )
        counters, run = self._collection.counters, self._store.run
        for kind, count in counts.items():
            if count > 2 and is_most(count, len(comparisons)):
                counters[kind] = sorted({*counters.get(kind, ()), run})[-2:]
        self._collection.counters = dict(
            sorted(counters.items(), key=lambda pair: pair[1][-1])[-_MOST_KINDS:]
        )
        return {kind for kind, runs in counters.items() if is_remembered_noise(kind, runs, run)}

    def _skip_reason(self, row: Row, wanted: Callable[[Any], bool]) -> str | None:
        if self._source.period.excludes(row["datetime"]):
            return "date"
        if row["url"] and self._source.scope.skip_reason(row["url"], row["url"], article=True) == "pattern":
            return "pattern"
        return None if wanted(row) else "hook"

    def _traits(self, rows: Sequence[Mapping[str, Any]], column: str | None = None) -> list[Traits]:
        names = {name for row in rows for name in row.get("attributes", ())}
        ignored = {*self._collection.numbering, *filter(is_counter, names)}
        column = reference_column(rows, ignored) if column is None else column
        return _without_shared_links(
            [row_traits(row, column, ignored, tuple(self._collection.telling)) for row in rows]
        )

    def _index(self, owner: str) -> RowIndex:
        indexes = self._crawl.row_indexes
        if owner not in indexes:
            indexes[owner] = RowIndex()
            for record in self._store.records(owner):
                indexes[owner].add(record.id, self._traits([record.latest], "")[0])
        return indexes[owner]

    def _ids(self, rows: Sequence[Row], traits: list[Traits]) -> list[str]:
        members = members_of(self._source.id, self._collection.id)

        def place_of(row_id: str) -> int | None:
            member = self._store.member(members, row_id)
            return (
                None if not member else member.earlier[1] if member.run == self._store.run else member.place
            )

        if not self._index(self._owner):
            self._inherit(traits)
        index, met = self._index(self._owner), self._crawl.rows_met[self._owner]
        # A second reading in one run meets every row again.
        matched = index.match(traits, met if self._collection.purpose == "read" else (), place_of)
        on_page = {row_id: row for row_id, row in zip(matched, traits, strict=True) if row_id}
        ids = []
        for row, known, found in zip(rows, matched, traits, strict=True):
            name = found.link or found.reference or f"{row['title']} {found.day}"
            ids.append(known or _free_id(self._owner, name, found, index, ChainMap(on_page, met)))
            on_page[ids[-1]] = found
        return ids

    def _inherit(self, traits: list[Traits]) -> None:
        """A list at a new address keeps the rows of its old one, which this run does not crawl."""
        source, store = self._source, self._store
        state = store.source_state(source.id) or SourceState()
        earlier = self._crawl.inactive_sources(source.site) | self._crawl.inactive_sources(
            site_of(state.landing)
        )
        for source_id, other in earlier.items():
            owner = other.rows_owner or f"rows {source_id}"
            known = sum(map(bool, self._index(owner).match(traits, (), lambda _: None)))
            if (
                known >= max(2, _SAME_LIST * min(len(traits), len(self._index(owner))))
                and owner not in self._crawl.rows_met
            ):
                self._owner, self._outcome.source_state = owner, replace(state, rows_owner=owner)
                return


def _row_fields(row: Row, row_id: str, listed: ListPage) -> dict[str, Any]:
    product = dict.fromkeys(Product.__annotations__) | {
        "name": row["title"],
        "price": row["price"],
        "currency": row["currency"],
    }
    return {
        **blank_detail("ok"),
        **{name: row.get(name) for name in ("url", "title", "datetime", "modified", "image", "attributes")},
        "content": row["summary"],
        "confidence": 1.0,
        "list_url": listed.url,
        "rendered": listed.rendering is not None,
        "product": product | {"images": [], "variants": []} if row["price"] else None,
        "html": None,
        "id": row_id,
        "changes": None,
    }


def review(crawl: Crawl, page: Page) -> Outcome:
    """Report the rows that none of a source's lists has any more."""
    source, store, outcome = crawl.source(page.task), crawl.store, crawl.done(page)
    records = {
        record.id: record for record in store.records(rows_owner(store, source)) if not record.is_removed
    }
    lists = [
        one for one in store.collections(source.id) if store.run - one.run <= 2 * RUNS_BETWEEN_WHOLE_READINGS
    ]
    memberships: defaultdict[str, list[Member]] = defaultdict(list)
    for collection in lists:
        for key, member in store.members(members_of(source.id, collection.id)).items():
            memberships[key] += [member] * (key in records)
    # A row from an earlier release, or from the list's old address, belongs to no list until it is seen again.
    is_window = any(one.is_feed for one in lists) or any(
        m.pushed_off_at for ms in memberships.values() for m in ms
    )
    if not is_window and all(collection.ended_run == store.run for collection in lists):
        owner = members_of(source.id, "unassigned")
        blank, earlier = Member(0, 0, 0, is_inside=True), store.members(owner)
        unassigned = {key: earlier.get(key, blank) for key in records if not memberships[key]}
        outcome.members[owner] = removals.absent(unassigned, store.run, crawl.clock(), Collection("", ""))
        for key, member in unassigned.items():
            memberships[key].append(outcome.members[owner].get(key) or member)
    ids, warning = removals.gone(memberships, crawl.clock())
    if warning:
        crawl.report.warn(source.name, warning)
    add_removed(outcome, [records[key] for key in ids])
    return outcome


# Posts


class Posts:
    """The posts of one thread, matched to the stored ones."""

    def __init__(self, crawl: Crawl, page: Page, thread: dict[str, Any], first_look: str) -> None:
        self._crawl, self._source, self._key = crawl, crawl.source(page.task), page.task.key
        store, has_state = crawl.store, bool(crawl.options.state)
        self._stored = {record.id: record for record in store.records(self._key)} if has_state else {}
        self._title = thread["title"]
        self._members = store.members(self._key) if self._stored else {}
        self.posts = [_post_fields(thread, post) for post in thread["posts"]]
        self._assign_ids(thread["posts"])
        self.lines = [line for post in self.posts for line in _post_lines(post)]
        self._records = {
            post["id"]: snapshot(self._key, post, _post_lines(post), self._source.wanted, crawl.clock())
            for post in self.posts * has_state
        }
        self.comparisons = {
            post["id"]: Comparison(stored, self._records[post["id"]], _post_lines(post), first_look)
            for post in self.posts
            if (stored := self._stored.get(post["id"])) and not stored.is_removed
        }
        self.is_recheck = self._source.options.recheck is not None
        """Otherwise only new posts are wanted."""

    @property
    def is_another_thread(self) -> bool:
        titles = {record.values["title"] for record in self._stored.values()}
        return bool(titles) and not self.comparisons and self._title not in titles

    def _assign_ids(self, posts: list[Post]) -> None:
        """A new post goes by its anchor, or else by its author and which of that author's posts it is."""
        index, seen = RowIndex(), Counter[str]()
        met: dict[str, Traits] = {}
        for record in self._stored.values():
            index.add(record.id, post_traits(record.latest))
        traits = _without_shared_links(list(map(post_traits, self.posts)))
        matched = index.match(
            traits, (), lambda key: self._members[key].place if key in self._members else None
        )
        for fields, post, known, found in zip(self.posts, posts, matched, traits, strict=True):
            name = post_anchor(post) or post["url"] or f"by {post['author']}"
            seen[name] += 1
            fields["id"] = known or _free_id(self._key, f"{name} {seen[name]}", found, index, met)
            met[fields["id"]] = found

    def add_to(self, outcome: Outcome, is_noise: Callable[[Difference], bool]) -> bool:
        """Return whether the next recheck must read the thread even if it has not changed."""
        crawl, source, has_left_out = self._crawl, self._source, False
        counts = Counter(
            kind
            for one in self.comparisons.values()
            for kind in {k for d in one.differences for k in d.kinds}
        )
        noise = {
            kind for kind, count in counts.items() if count > 2 and is_most(count, len(self.comparisons))
        }
        for post in self.posts:
            if source.period.excludes(post["datetime"]):
                has_left_out = True
                if not self._stored:
                    crawl.report.skipped(source.name, post["url"], "date")
            elif comparison := self.comparisons.get(post["id"]):
                edits = [
                    one
                    for one in comparison.differences
                    if not (is_explained(one.kinds, noise.__contains__) or is_noise(one))
                ]
                if self.is_recheck:
                    add_unless_older(outcome, post, self._stored[post["id"]], comparison, edits)
            else:
                add_new(outcome, post, self._records.get(post["id"]))
        if self.posts and crawl.options.state:
            self._add_removals(outcome)
        is_settled = all(
            one.is_settled and (self.is_recheck or not one.differences) for one in self.comparisons.values()
        )
        return has_left_out or not is_settled or any(record.doubts for record in outcome.records)

    def _add_removals(self, outcome: Outcome) -> None:
        run, now = self._crawl.store.run, self._crawl.clock()
        # An earlier release stored posts, but not where they stood.
        members = {key: Member(0, 0, 0, is_inside=True) for key in self._stored} | self._members
        last_run = max((member.run for member in members.values()), default=0)
        length = sum(member.run == last_run for member in members.values())
        for place, post in enumerate(self.posts):
            members[post["id"]] = removals.seen(self._members.get(post["id"]), run, place)
        absent = removals.absent(members, run, now, Collection("", "", ended_run=last_run, lengths=[length]))
        members |= {key: member for key, member in absent.items() if member}
        outcome.members[self._key] = dict(members)
        live = {
            key: [member]
            for key, member in members.items()
            if key in self._stored and not self._stored[key].is_removed
        }
        ids, warning = removals.gone(live, now) if self.is_recheck else ([], None)
        if warning:
            self._crawl.report.warn(self._source.name, f"{outcome.page.task.url}: {warning}")
        add_removed(outcome, [self._stored[key] for key in ids])
        # Until a missing post is settled, a "not modified" would keep the thread from being read again.
        if any(
            member.absences and not member.pushed_off_at for key, (member,) in live.items() if key not in ids
        ):
            outcome.page = outcome.page.without_validators()


def _post_lines(post: Mapping[str, Any]) -> list[str]:
    return [*post["content"].splitlines(), *post["authors"]]


def _post_fields(thread: dict[str, Any], post: Post) -> dict[str, Any]:
    return {
        **thread,
        **blank_detail("ok"),
        **{name: thread[name] for name in _SHARED_BY_POSTS},
        "url": post["url"] or thread["url"],
        "authors": [post["author"]] if post["author"] else [],
        "datetime": post["datetime"],
        "content": post["content"] or "",
        "content_markdown": None,
        "product": None,
        "html": None,
    }
