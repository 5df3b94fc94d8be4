"""Decides which record this is. An id is given once, and later entries, rows and posts are matched to the stored."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ..extraction.document.urls import is_tracking_parameter
from ..extraction.values.dates import find_date
from .noise import has_duration, share_within, without_badge, words
from .urls import digest, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

    from ..extraction.types.entries import Entry
    from .model import Page, RequestSpec, Task
    from .ports import Store
    from .sources import Source

_FEWEST_FOR_A_PATTERN = 3
_MARKED_LINES, _SHORTEST_MARKED_LINE = 3, 40
_MOST_CANDIDATES, _MOST_PINNED = 50, 4
_URL_PART = re.compile(r"[^/?&;=#]+")
_SESSION = re.compile(r"(?i)session_?id|sid|s|sess|session")
_AMOUNT = re.compile(
    r"\D{0,4}\d[\d\s]*[.,][\d.,]*\D{0,5}|[^\w\s#№]\s?\d+|\d+\s?[^\d\s]{1,3}|\d+ \D+|\D+ \d+ \D+"
)
_TIME = re.compile(r"\d:\d\d")
_ID_COLUMN = re.compile(r"(?i)_?(?:id|uuid|guid)")


def day_of(values: Mapping[str, Any]) -> str:
    return str(values["datetime"] or "")[:10]


def title_of(values: Mapping[str, Any]) -> str:
    return " ".join(words(without_badge(values["title"] or "")))


def _likeness(old: str, new: str) -> float:
    return max(share_within(old, new), share_within(new, old))


def is_reworded(old: str, new: str) -> bool:
    """Return whether *new* may be an edit of the title *old*. A series of titles differs by its numbers."""
    numbers = [set(re.findall(r"\d+", title)) for title in (old, new)]
    return _likeness(old, new) >= 0.8 and (numbers[0] <= numbers[1] or numbers[1] <= numbers[0])


# Entries, by what their list shows


def telling_parameters(entries: Sequence[Entry]) -> set[str]:
    """Return the parameters that a key leaves out or blurs, but that alone tell some of these entries apart."""
    by_key: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entry in entries:
        by_key[url_key(entry["url"])].setdefault(title_of(entry), entry["url"])
    telling: set[str] = set()
    for urls in by_key.values():
        pairs = (
            {pair for url in urls.values() for pair in urlsplit(url).query.split("&")}
            if len(urls) > 1
            else ()
        )
        names = Counter(pair.partition("=")[0] for pair in pairs if is_tracking_parameter(pair))
        # A page may link one article twice, under two titles and with two campaign names.
        telling.update(
            name for name, count in names.items() if count > (1 if _SESSION.fullmatch(name) else 2)
        )
        undecoded = Counter(pair.partition("=")[0] for pair in pairs if "\ufffd" in unquote(pair))
        telling.update(name for name, count in undecoded.items() if count > 1)
    return telling


def entry_mark(site: str, audience: str, entry: Mapping[str, Any]) -> str:
    return digest(site, audience, title_of(entry), day_of(entry))


@dataclass(frozen=True)
class Match:
    address: str
    """The key that the entry's URL gives."""
    key: str
    known: Page | None


def match_entries(
    store: Store,
    source: Source,
    entries: Sequence[tuple[RequestSpec, Entry]],
    telling: tuple[str, ...],
    collection_id: str,
    may_have_moved: Callable[[str], bool],
) -> list[Match]:
    """Return the page that each entry of one list page stands for.

    *may_have_moved* says whether an earlier run saw a key in this list, and this run has not yet.
    """
    addresses = [source.item_key(url_key(spec.address, telling)) for spec, _ in entries]
    holders = [store.page(store.look_up("address", address) or address) for address in addresses]
    # A list at a new address has most of the entries of its old one, under the same titles.
    alike = Counter(
        holder.task.collection
        for holder, (_, entry) in zip(holders, entries, strict=True)
        if holder and holder.task.entry and holder.task.entry["title"] == entry["title"]
    )
    own = {collection_id, *(other for other, count in alike.items() if 2 * count > len(entries))}
    found = {
        n: holder
        for n, holder in enumerate(holders)
        if holder and _may_be_same(holder.task, entries[n][1], own)
    }
    taken = {page.task.key for page in found.values()}
    marks = {
        n: entry_mark(source.site, source.audience, entry)
        for n, (_, entry) in enumerate(entries)
        if n not in found and entry["title"]
    }
    counts, moved = Counter(marks.values()), {}
    for n, mark in marks.items():
        key = counts[mark] == 1 and store.look_up("mark", mark)
        if key and key not in taken and may_have_moved(key) and (page := store.page(key)):
            moved[n] = page
    # Where links hold a token or a position, many known entries come at other addresses at once.
    is_shifted = sum(holders[n] is not None for n in moved) >= 2
    is_dated = len(moved) >= _FEWEST_FOR_A_PATTERN and all(entries[n][1]["datetime"] for n in moved)
    unchanged = {_shared_parts(page.task.url, entries[n][0].url) for n, page in moved.items()}
    if is_shifted or is_dated or len(unchanged) == len(moved) > 1:
        found |= moved
        taken.update(page.task.key for page in moved.values())

    matches = []
    for n, (address, holder, (spec, entry)) in enumerate(zip(addresses, holders, entries, strict=True)):
        if n in found:
            matches.append(Match(address, found[n].task.key, found[n]))
        elif holder and (is_shifted or holder.task.key in taken or is_other_entry(holder.task.entry, entry)):
            key = reused_key(source, url_key(spec.address, telling), entry)
            matches.append(Match(address, key, store.page(key)))
        else:
            matches.append(Match(address, holder.task.key if holder else address, holder))
    return matches


def _may_be_same(known: Task, entry: Entry, own_lists: Collection[str]) -> bool:
    """Two lists may show one page under different titles and dates, so only its own list can tell a reuse."""
    return not known.entry or known.collection not in own_lists or title_of(known.entry) == title_of(entry)


def is_other_entry(old: Mapping[str, Any] | None, new: Mapping[str, Any]) -> bool:
    """An address that is used again for another title and another date has a new entry."""
    return old is not None and all(
        read(old) and read(new) and read(old) != read(new) for read in (title_of, day_of)
    )


def reused_key(source: Source, address: str, entry: Mapping[str, Any]) -> str:
    return source.item_key(f"{address} {digest(title_of(entry), day_of(entry))[:12]}")


def _shared_parts(old_url: str, new_url: str) -> frozenset[str]:
    return frozenset(_URL_PART.findall(old_url)) & frozenset(_URL_PART.findall(new_url))


# Pages, by their text


def text_marks(audience: str, values: Mapping[str, Any]) -> list[str]:
    """Return marks by which an article is found again at another address, even if it was edited meanwhile."""
    lines = sorted((values.get("content") or "").split("\n"), key=len)[-_MARKED_LINES:]
    marks = [
        digest(audience, line)
        for line in lines
        if len(line.encode(errors="replace")) >= _SHORTEST_MARKED_LINE
    ]
    return marks + [digest(audience, title_of(values), day_of(values))] * bool(values["title"])


def is_same_article(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Return whether two readings may be of one article. Notices written by formula may pass too."""
    is_same_day = day_of(old) == day_of(new) or not (day_of(old) and day_of(new))
    before, now = old.get("content") or "", new.get("content") or ""
    is_same_text = "content" not in old or before == now or share_within(before[:5000], now) >= 0.7
    return is_same_text and (is_same_day or title_of(old) == title_of(new))


# Rows and posts


@dataclass(frozen=True)
class Traits:
    """What a row or a post is recognised by. A post has its text as title, and its author as day."""

    link: str
    title: str
    day: str
    cells: frozenset[str]
    reference: str = ""
    """A row's value in its list's column of references. Stored rows have theirs among the `cells`."""
    is_post: bool = False


class RowIndex:
    """The stored rows of a source, or the posts of a thread, by their traits."""

    def __init__(self) -> None:
        self._traits: dict[str, Traits] = {}
        self._by_trait: defaultdict[object, list[str]] = defaultdict(list)

    def __contains__(self, record_id: str) -> bool:
        return record_id in self._traits

    def __len__(self) -> int:
        return len(self._traits)

    def add(self, record_id: str, traits: Traits) -> None:
        if self._traits.get(record_id) != traits:
            self._traits[record_id] = traits
            for trait in traits.link, traits.title, (traits.title, traits.day, traits.cells), *traits.cells:
                if trait and record_id not in self._by_trait[trait][-1:]:
                    self._by_trait[trait].append(record_id)

    def match(
        self, rows: Sequence[Traits], taken: Collection[str], place_of: Callable[[str], int | None]
    ) -> list[str | None]:
        """Return the id of each row's record, or ``None`` for a new row.

        Rows on other pages have the ids in *taken*. *place_of* says where a record stood in the list last time.
        """
        if len({row.title for row in rows}) == len(rows) >= _FEWEST_FOR_A_PATTERN:
            copies = list(map(self._near_copies, rows))
            renumbered = sum(
                bool(keys) and all(_has_other_reference(row, self._traits[key]) for key in keys)
                for row, keys in zip(rows, copies, strict=True)
            )
            if 2 * renumbered > len(rows):  # the column is a score by which the list is sorted
                rows = [replace(row, reference="") for row in rows]
            if all(
                len(row.cells) > 1 and any(key in taken for key in keys)
                for row, keys in zip(rows, copies, strict=True)
            ):
                taken = ()  # the site has sent an earlier page again
            elif pinned := {
                key
                for n, keys in enumerate(copies[:_MOST_PINNED])
                for key in keys
                if key in taken and place_of(key) == n
            }:
                taken = set(taken) - pinned
        scored = []
        for n, row in enumerate(rows):
            traits = row.link, row.reference, row.title, (row.title, row.day, row.cells)
            for key in {key for trait in traits for key in self._by_trait.get(trait, ())[-_MOST_CANDIDATES:]}:
                score = _score(row, self._traits[key], is_taken=key in taken)
                scored.append((-score, n, key))
        ids: list[str | None] = [None] * len(rows)
        used: set[str] = set()
        # Most titles agree and most days do not where a list has changed the form or the zone of its dates.
        for least in _SURE, _TITLE_ALONE:
            pairs = [
                (n, key)
                for score, n, key in sorted(scored)
                if -score >= least and not ids[n] and key not in used
            ]
            if least == _SURE or len({n for n, _ in pairs}) >= max(
                _FEWEST_FOR_A_PATTERN, len(rows) / 2
            ) > len(used):
                for n, key in pairs:
                    if ids[n] is None and key not in used:
                        ids[n] = key
                        used.add(key)
        if None in ids:
            self._match_in_place(rows, ids, {*taken, *used}, place_of)
        return ids

    def _near_copies(self, row: Traits) -> list[str]:
        """Return the stored rows that differ from *row* in one value at most, such as a counter."""
        keys = self._by_trait.get(row.title, ())[-_MOST_CANDIDATES:]
        stored = ((key, self._traits[key]) for key in keys)
        return [key for key, one in stored if one.day == row.day and len(one.cells - row.cells) < 2]

    def _match_in_place(
        self,
        rows: Sequence[Traits],
        ids: list[str | None],
        used: set[str],
        place_of: Callable[[str], int | None],
    ) -> None:
        """An edited row with no link or reference stands beside the same neighbour as before."""
        for n in [*range(len(rows)), *reversed(range(len(rows)))]:
            row, sides = rows[n], [(ids[m], n - m) for m in (n - 1, n + 1) if 0 <= m < len(rows)]
            places = {place + step for key, step in sides if key and (place := place_of(key)) is not None}
            if ids[n] or not places:
                continue
            traits = row.title, *row.cells
            for key in {
                key for trait in traits for key in self._by_trait.get(trait, ())[-_MOST_CANDIDATES:]
            } - used:
                if _is_edit_of(row, self._traits[key]) and place_of(key) in places:
                    ids[n] = key
                    used.add(key)
                    break


_SURE, _TITLE_ALONE = 5.0, 1.0


def _score(row: Traits, stored: Traits, *, is_taken: bool) -> float:
    title, day = row.title == stored.title, row.day == stored.day
    link, reference = bool(row.link) and row.link == stored.link, row.reference in stored.cells
    cells = len(row.cells & stored.cells) / (len(row.cells | stored.cells) or 1)
    is_identical = title and day and row.cells == stored.cells
    if is_taken and not (is_identical or (title and (link or reference))):
        return 0  # a pinned row repeats on every page, but two rows cannot share a record
    if _has_other_reference(row, stored):
        return _SURE if title and link else 0
    # Links that differ in their paths lead to different things, unless nothing else differs.
    is_relinked = row.link and stored.link and row.link.partition("?")[0] != stored.link.partition("?")[0]
    if ((link or reference) and (title or day)) or (title and day and not (is_relinked and is_taken)):
        return _SURE + 4 * title + 2 * day + 3 * reference + 3 * link + 2 * cells
    return _TITLE_ALONE + cells if title else 0


def _has_other_reference(row: Traits, stored: Traits) -> bool:
    outline = re.sub(r"\d+", "0", row.reference)
    is_alike = any(re.sub(r"\d+", "0", cell) == outline for cell in stored.cells - row.cells)
    return bool(row.reference) and row.reference not in stored.cells and is_alike


def _is_edit_of(row: Traits, stored: Traits) -> bool:
    if _has_other_reference(row, stored):
        return False
    if row.title == stored.title:
        return True
    has_same_time = row.cells == stored.cells and any(map(_TIME.search, row.cells))
    if row.is_post:
        return row.day == stored.day and (has_same_time or _likeness(stored.title, row.title) >= 0.6)
    # A new row may take the place of one with a similar title, which has moved to the next page.
    is_alike = len(stored.cells - row.cells) < 2 and is_reworded(stored.title, row.title)
    return row.day == stored.day and (has_same_time or is_alike)


def row_traits(
    row: Mapping[str, Any], column: str, ignored: Collection[str], telling: tuple[str, ...]
) -> Traits:
    cells = frozenset(text for name, text in row.get("attributes", {}).items() if name not in ignored)
    reference = row.get("attributes", {}).get(column, "")
    return Traits(
        url_key(row["url"], telling) if row["url"] else "", title_of(row), day_of(row), cells, reference
    )


def post_anchor(post: Mapping[str, Any]) -> str:
    url: str = post["url"] or ""
    return url.partition("#")[2]


def post_traits(post: Mapping[str, Any]) -> Traits:
    author = " ".join(post.get("authors", ()))
    cells = frozenset({f"by {author}", f"at {post['datetime']}"})
    return Traits(
        post_anchor(post) or url_key(post["url"] or ""),
        " ".join(words(post.get("content") or "")),
        author,
        cells,
        is_post=True,
    )


def reference_column(rows: Sequence[Mapping[str, Any]], ignored: Collection[str]) -> str:
    """Return the column whose values name the rows, if there is one."""
    names: Iterable[str] = rows[0]["attributes"] if rows else ()
    for name in sorted(names, key=lambda name: not _ID_COLUMN.fullmatch(name)):
        values = [row["attributes"].get(name, "") for row in rows]
        if name in ignored or len(set(values)) < len(values) or not all(values):
            continue
        if _ID_COLUMN.fullmatch(name):
            return name
        if len(rows) < _FEWEST_FOR_A_PATTERN or not all(
            len(v) <= 40 and any(map(str.isdigit, v)) for v in values
        ):
            continue
        # Plain numbers are references only if they are in order. Otherwise they may be amounts.
        numbers = [int(value) for value in values if value.isdecimal()]
        is_amount = len(numbers) == len(values) and len({a < b for a, b in pairwise(numbers)}) > 1
        if not is_amount and 2 * sum(
            bool(_AMOUNT.fullmatch(v) or find_date(v) or (not v.isascii() and has_duration(v)))
            for v in values
        ) < len(values):
            return name
    return ""
