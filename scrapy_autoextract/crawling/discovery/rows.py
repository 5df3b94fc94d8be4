"""Makes a record of each of a list's rows, for `AUTOEXTRACT_EACH = "row"`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ...extraction.dates import find_date
from ...extraction.records import row_record
from ...extraction.results import Product, blank_detail
from ...plugin.delivery import Found
from ..details.item_fields import record_id
from ..urls import digest, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...extraction.entries import Row
    from ...options.settings import RunOptions
    from ..changes.tracking import Tracker
    from ..crawl_page import CrawlPage
    from ..frontier import Frontier
    from ..report import Report
    from ..scope import Scope
    from .list_pages import ListPage
    from .period import Period
    from .walks import Walks

_AMOUNT = re.compile(r"\D{0,4}\d[\d\s]*[.,][\d.,]*\D{0,5}|[^\w\s#№]\s?\d+|\d+\s?[^\d\s]{1,3}")
_FEWEST_FOR_A_KEY = 3


class RowRecords:
    def __init__(
        self,
        config: RunOptions,
        frontier: Frontier,
        report: Report,
        scope: Scope,
        period: Period,
        walks: Walks,
        tracker: Tracker,
    ) -> None:
        self._config, self._frontier, self._report, self._scope = config, frontier, report, scope
        self._period, self._walks, self._tracker = period, walks, tracker
        self._met: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each start URL, what the row with each id showed in this run."""

    def records(
        self, page: CrawlPage, listed: ListPage, wanted: Callable[[Any], bool]
    ) -> tuple[Found, list[str]]:
        """Return the records of the new and edited rows, and the ids of all the page's rows."""
        owner, numbering = rows_owner(page), self._walks.note_numbering(page.root, listed.rows)
        ids, tracked = self._ids(page, listed.rows, numbering), []
        room, is_cut = self._frontier.items_left(page.site), False
        for row, row_id in zip(listed.rows, ids, strict=True):
            is_repeat = row_id in self._met[page.start]
            self._met[page.start][row_id] = _shown(row, numbering)
            stored = self._tracker.stored(owner, row_id)
            if is_repeat or (stored and not self._config.rechecks(stored.first_seen)):
                continue
            if reason := self._skip_reason(page, row, wanted) or ("max_items" if room <= 0 else None):
                is_cut |= reason in ("max_items", "date", "pattern") and not stored
                self._report.skipped(page.start, row["url"] or listed.url, reason)
                continue
            found = _fields(row, row_id, listed)
            if self._config.schema:
                found["extra"] = row_record(row, self._config.schema)
            tracked.append(self._tracker.track(owner, found, _texts(row), ignored=numbering))
            if tracked[-1][0]:
                room -= 1
                self._report.page(page.start, listed.url, "ok")
                self._report.coverage(page.start, found)
        found_rows = Found.of(page, tracked)
        return replace(found_rows, settlement=replace(found_rows.settlement, is_cut=is_cut)), ids

    def _skip_reason(self, page: CrawlPage, row: Row, wanted: Callable[[Any], bool]) -> str | None:
        if self._period.excludes(row["datetime"]):
            return "date"
        if row["url"] and self._scope.skip_reason(row["url"], row["url"], article=True) == "pattern":
            return "pattern"
        return None if wanted(row) else "hook"

    def _ids(self, page: CrawlPage, rows: Sequence[Row], numbering: Sequence[str]) -> list[str]:
        """Identify each row by its link, or else by a column of reference numbers, or else by its title and day."""
        column = self._walks.key_column(page.root, lambda: _key_column(rows, numbering)) if rows else ""
        links = Counter(row["url"] for row in rows)
        is_linked = 2 * len(links) > len(rows)
        owner, ids = rows_owner(page), []
        for row in rows:
            name = (is_linked and row["url"] and url_key(row["url"])) or row["attributes"].get(column)
            ids.append(record_id(owner, name or f"{row['title']} {(row['datetime'] or '')[:10]}"))
        counts = Counter(ids)
        taken: dict[str, str] = {}
        for n, (row, row_id) in enumerate(zip(rows, ids[:], strict=True)):
            shown = _shown(row, numbering)
            holder = taken.get(row_id) or self._met[page.start].get(row_id)
            if not self._owns(owner, row_id, row, is_shared=counts[row_id] > 1) or holder not in (
                None,
                shown,
            ):
                ids[n] = record_id(owner, f"{row_id} {shown}")
            taken[ids[n]] = shown
        return ids

    def _owns(self, owner: str, row_id: str, row: Row, *, is_shared: bool) -> bool:
        """Return whether the record stored under *row_id* is this row's.

        Rows may share a reference, as two rulings in one court case do.
        """
        stored = self._tracker.stored(owner, row_id)
        same = [stored.values[name] == row[name] for name in ("title", "datetime")] if stored else [True]
        return all(same) if is_shared else any(same) or bool(row["url"])


def rows_owner(page: CrawlPage) -> str:
    return f"rows {url_key(page.start)}"


def _key_column(rows: Sequence[Row], numbering: Sequence[str]) -> str:
    for name in rows[0]["attributes"] if len(rows) >= _FEWEST_FOR_A_KEY else ():
        values = [row["attributes"].get(name, "") for row in rows]
        is_unique = len(set(values)) == len(values) and all(
            len(v) <= 40 and any(map(str.isdigit, v)) for v in values
        )
        # Plain numbers are references only if they are in order. Otherwise they may be amounts.
        numbers = [int(value) for value in values if value.isdecimal()] if is_unique else []
        is_amount = len(numbers) == len(values) and len({a < b for a, b in pairwise(numbers)}) > 1
        if is_unique and name not in numbering and not is_amount:  # noqa: SIM102
            if 2 * sum(bool(_AMOUNT.fullmatch(value) or find_date(value)) for value in values) < len(values):
                return name
    return ""


def _texts(row: Row, numbering: Sequence[str] = ()) -> list[str]:
    cells = (text for name, text in row["attributes"].items() if name not in numbering)
    return list(filter(None, (row["title"], row["summary"], row["price"], *cells)))


def _shown(row: Row, numbering: Sequence[str]) -> str:
    return digest(row["url"], (row["datetime"] or "")[:10], *_texts(row, numbering))


def _fields(row: Row, row_id: str, listed: ListPage) -> dict[str, Any]:
    product = dict.fromkeys(Product.__annotations__) | {"name": row["title"], "price": row["price"]}
    return {
        **blank_detail("ok"),
        **{name: row[name] for name in ("url", "title", "datetime", "image", "attributes")},
        "content": row["summary"],
        "confidence": 1.0,
        "list_url": listed.url,
        "rendered": listed.rendering is not None,
        "product": product | {"images": [], "variants": []} if row["price"] else None,
        "extra": {},
        "html": None,
        "id": row_id,
        "change": None,
        "changes": None,
    }
