"""Remembers how far earlier runs read each list, and decides how far this run must. A *walk* is one such pass."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

from ...state.store import get_json
from ..urls import digest, url_key
from .period import is_newest_first, is_oldest_first

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...extraction.entries import Row
    from ...state.store import Store
    from ..crawl_page import CrawlPage

_DATES_KEPT = 60
_FEWEST_DATES_FOR_AN_ORDER = 4
# If one entry is added and another removed, the last page stays the same. So such a list is also read whole
# at intervals.
_RUNS_BETWEEN_WHOLE_WALKS = 7

Listed = tuple[str, "str | None"]
"""The key of an entry, and its date."""


@dataclass
class ListNote:
    """What is remembered about one list. It is stored in crawl state, so a new field needs a default."""

    newest_first: bool = False
    """Judged by the dates of its articles, for a list that shows none."""
    last_url: str | None = None
    last_number: int = 0
    last_digest: str = ""
    last_is_repeat: bool = False
    """The last page had no entries of its own."""
    ended_in_run: int = 0
    early_ends: int = 0
    """How many walks in a row seemed to end too early. Until one does not, the whole list is read."""
    key_column: str | None = None
    """The column that identifies each row, or empty if none does. It is chosen once, so that ids stay the same."""
    numbering: list[str] = field(default_factory=list)
    """The columns that only number the rows, and so change whenever a row is added."""


@dataclass(frozen=True)
class Recall:
    is_known: bool
    """An earlier walk reached this page, and either continued or left the next page in the store."""
    unseen: int
    """How many of the page's entries this walk has not seen on other pages."""

    @property
    def is_repeat(self) -> bool:
        return not self.unseen


class Walks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._dates: defaultdict[str, deque[tuple[int, int, str]]] = defaultdict(
            lambda: deque(maxlen=_DATES_KEPT)
        )

    def recall(self, page: CrawlPage, keys: Sequence[str]) -> Recall:
        """Note that *page* lists the entries with *keys*, and compare them with what was listed before."""
        here, walk = (
            digest(page.key),
            f"{page.walk} {self._store.run}" + f" {page.purpose}" * (page.purpose != "walk"),
        )
        known = []
        for key in keys:
            name = _entry_name(page.root, key)
            earlier_walk, _, earlier_page = self._store.claim(name, f"{walk} {here}").rpartition(" ")
            if earlier_walk != walk:
                self._store.put(name, f"{walk} {here}")
            # Featured entries repeat on every page, so those that this walk has already seen are not counted.
            if earlier_walk != walk or earlier_page == here:
                known.append(int(earlier_walk.split()[0]) < page.walk)
        # On the first page we cannot yet tell which entries are featured, so any new entry means reading page
        # 2.
        is_known = bool(known) and all(known) if page.number == 1 else _ends_known(known)
        return Recall(is_known, len(known))

    def is_newest_first(self, root: str, dates: Sequence[str | None]) -> bool:
        """Return whether new entries are added at the front, so that no new ones can follow a known page."""
        return is_newest_first(dates) or (not is_oldest_first(dates) and self._note(root).newest_first)

    def last_page(self, page: CrawlPage) -> CrawlPage | None:
        """Return the list's last page, if fetching it can show that the whole list is unchanged."""
        note = self._note(page.root)
        if not note.last_url or self._store.run - note.ended_in_run >= _RUNS_BETWEEN_WHOLE_WALKS:
            return None
        return page.leading_to(note.last_url, "list", number=note.last_number, purpose="last_page")

    def is_unchanged(self, page: CrawlPage, keys: Sequence[str]) -> bool:
        return self._note(page.root).last_digest == digest(*keys)

    def had_entries_on(self, root: str, number: int) -> bool:
        """Return whether the list had entries as far as page *number* when it was last read to its end."""
        note = self._note(root)
        return number <= note.last_number - note.last_is_repeat

    def ends_with_repeat(self, root: str) -> bool:
        return self._note(root).last_is_repeat

    def early_ends(self, root: str) -> int:
        return self._note(root).early_ends

    def note_early_end(self, root: str) -> None:
        note = self._note(root)
        self._save(root, replace(note, early_ends=note.early_ends + 1))

    def note_end(self, page: CrawlPage, keys: Sequence[str], *, is_repeat: bool) -> None:
        note = replace(self._note(page.root), last_is_repeat=is_repeat, early_ends=0)
        note.last_url = page.url if page.spec.is_plain and page.number > 1 and not page.may_expire else None
        note.last_number, note.last_digest, note.ended_in_run = page.number, digest(*keys), self._store.run
        self._save(page.root, note)

    def count_pages(self, page: CrawlPage, pages: int) -> bool:
        """Count *pages* as read. Return whether this run has also read all the list's pages before them."""
        return (
            self._store.count(f"pages of {_list_name(page.root)} {page.purpose}", pages)
            >= page.number + pages - 1
        )

    def is_listed_in_this_run(self, root: str, key: str) -> bool:
        return (self._store.get(_entry_name(root, key)) or "0 0").split()[1] == str(self._store.run)

    def key_column(self, root: str, choose: Callable[[], str]) -> str:
        note = self._note(root)
        if note.key_column is None:
            note.key_column = choose()
            self._save(root, note)
        return note.key_column

    def note_numbering(self, root: str, rows: Sequence[Row]) -> list[str]:
        """Find the columns that count 1, 2, 3 from the top of the list, and return all that are known."""
        columns = (
            {
                name: [row["attributes"].get(name, "").rstrip(".") for row in rows]
                for name in rows[0]["attributes"]
            }
            if rows
            else {}
        )
        counting = [
            name
            for name, cells in columns.items()
            if len(cells) > 1 and cells == list(map(str, range(1, len(cells) + 1)))
        ]
        note = self._note(root) if columns else ListNote()
        if not set(counting) <= set(note.numbering):
            note.numbering = sorted({*note.numbering, *counting})
            self._save(root, note)
        return note.numbering

    def numbering(self, root: str) -> list[str]:
        return self._note(root).numbering

    def note_browser_walk(self, url: str, *, is_whole: bool) -> None:
        self._store.put(_browser_walk_name(url), "whole" if is_whole else "cut short")

    def browser_stop(self, root: str, url: str) -> Callable[[Sequence[Listed]], bool] | None:
        """Return a test for where the browser may leave the list at *url*, if it once read it to the end.

        A walk in the browser that was cut short leaves no next page in the store, so it is begun again.
        """

        def reaches_known(entries: Sequence[Listed]) -> bool:
            known = [self._store.get(_entry_name(root, key)) is not None for key, _ in entries]
            return _ends_known(known) and self.is_newest_first(root, [date for _, date in entries])

        return reaches_known if self._store.get(_browser_walk_name(url)) == "whole" else None

    def note_date(self, article: CrawlPage, when: str | None) -> None:
        """Record an article's date, which shows the order of a list that has no dates itself."""
        if when and article.found_via == "list" and not article.is_stored:
            self._dates[article.root].append((article.number, article.position, when))

    def article_dates(self, root: str) -> list[str | None]:
        return [when for _, _, when in sorted(self._dates.get(root, ()))]

    def save(self) -> None:
        for root in self._dates:
            if len(dates := self.article_dates(root)) >= _FEWEST_DATES_FOR_AN_ORDER:
                note = self._note(root)
                note.newest_first = is_newest_first(dates)
                self._save(root, note)

    def _save(self, root: str, note: ListNote) -> None:
        self._store.put(_list_name(root), json.dumps(asdict(note)))

    def _note(self, root: str) -> ListNote:
        note: ListNote = get_json(self._store, _list_name(root), lambda stored: ListNote(**stored))
        return note


def _ends_known(known: list[bool]) -> bool:
    """Return whether the end of the page is known. Its start is ignored, because pinned entries come first."""
    return bool(known) and all(known[-max(3, len(known) // 2) :])


def _entry_name(root: str, key: str) -> str:
    return f"listed {digest(url_key(root), key)}"


def _list_name(root: str) -> str:
    return f"list {digest(url_key(root))}"


def _browser_walk_name(url: str) -> str:
    return f"walked {digest(url_key(url))}"
