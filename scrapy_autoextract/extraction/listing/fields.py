"""Fills in each entry from its record."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np

from ..dates import date_span, find_date
from ..images import image_url, is_icon
from ..language import page_language
from ..prices import find_price
from .element_attrs import class_of
from .titles import LONGEST_TITLE, find_title
from .value_slots import value_slots

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..context import Context
    from ..document.tree import Ints, Tree
    from ..entries import Entry
    from .link_table import LinkTable

_MOST_TRIES = 6
_MOST_LINKS = 40
_SHORTEST_SUMMARY = 30
_LONGEST_SUMMARY = 1000
_LONGEST_STAMP = 100
_OLD_PRICE = re.compile(
    r"old|regular|compare|original|(?<![a-z])(?:was|rrp|list|msrp|save)|strike|through", re.I
)
_BACKGROUND = re.compile(r"""url\(\s{0,3}['"]?([^'")]{1,2000})""")
_READ_MORE = re.compile(
    r"\s?\[?(?:read more|continue reading|阅读全文|詳細|详细|続きを読む)\W{0,4}$", re.IGNORECASE
)
_PLAIN_DAY = re.compile(r"20[0-9]{2}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])")
_YEAR = re.compile(r"\W{0,2}((?:19|20)\d\d)(?: ?年)?(?:\W{1,3}\d{1,4}\W{0,2})?")


class EntryReader:
    """Reads entries by the position of their link in *table*."""

    def __init__(self, tree: Tree, table: LinkTable, context: Context) -> None:
        self._tree, self._table, self._context = tree, table, context
        # Lists, since an entry needs only a few single values of each.
        self._start: list[int] = table.records.start.tolist()
        self._stop: list[int] = table.records.stop.tolist()
        self._links: list[int] = table.node.tolist()
        self._targets: list[int] = table.addresses.target.tolist()
        values = tree.once(value_slots)
        self._link_places = _Places(tree.opening[table.node], np.arange(len(table.node)))
        self._headings = _Places.of_nodes(tree, table.headings)
        self._pictures = _Places.of_nodes(tree, np.array(tree.find("img"), np.int64))
        self._dates = _Places(values.dates, values.dates)
        self._prices = _Places(values.prices, values.prices)
        lines = tree.lines
        plain = lines.measures.length - lines.measures.link_length
        is_prose = (lines.measures.length >= _SHORTEST_SUMMARY) & (
            lines.measures.digits * 5 < lines.measures.length
        )
        # In a card that is one link, all the text is link text.
        is_card = tree.in_link[lines.block]
        prose = (is_prose & ((plain >= _SHORTEST_SUMMARY) | is_card)).nonzero()[0]
        self._prose = _Places(lines.start[prose], prose)
        self._dates_read: dict[str, str | None] = {}

    def brief(self, position: int, url: str) -> Entry:
        """Return the entry with its title and URL only."""
        start, stop, target = self._start[position], self._stop[position], self._targets[position]
        others = self._link_places.between(start, stop, _MOST_LINKS)
        links = [self._links[other] for other in others if self._targets[other] == target]
        headings = self._headings.between(start, stop)
        title = find_title(self._tree, links or [self._links[position]], headings, start, stop)
        return _bare(title, url)

    def full(self, chosen: dict[str, int]) -> list[Entry]:
        """Return the entry for each URL and position in *chosen*."""
        crowded = self._table.records.crowded(self._tree, list(chosen.values()))
        return [
            self._alone(position, url) if position in crowded else self._in_record(position, url)
            for url, position in chosen.items()
        ]

    def _in_record(self, position: int, url: str) -> Entry:
        return self._filled(self.brief(position, url), self._start[position], self._stop[position])

    def _alone(self, position: int, url: str) -> Entry:
        """Read the link only, and only up to the next one: what many entries share is about none of them."""
        tree, link = self._tree, self._links[position]
        start, stop = int(tree.opening[link]), int(tree.closing[link])
        if position + 1 < len(self._links):
            stop = min(stop, int(tree.opening[self._links[position + 1]]))
        return self._filled(_bare(tree.span_text(start, stop)[:LONGEST_TITLE] or None, url), start, stop)

    def _filled(self, entry: Entry, start: int, stop: int) -> Entry:
        title = entry["title"] or ""
        if slots := self._dates.between(start, stop):
            entry["datetime"] = self._date(slots, title, start)
        if slots := self._prices.between(start, stop):
            entry["price"] = self._price(slots, title)
        if lines := self._prose.between(start, stop):
            entry["summary"] = self._summary(lines, title)
        entry["image"] = self._image(start, stop)
        return entry

    def _date(self, slots: list[int], title: str, start: int) -> str | None:
        for text in self._date_texts(slots, title):
            if _PLAIN_DAY.fullmatch(text):
                return text  # the commonest form needs no reading
            if len(text) <= 6 and (year := self._year_above(start)):
                text = f"{year}-{text}" if text[0].isdecimal() and text[-1].isdecimal() else f"{text} {year}"
            if text not in self._dates_read:
                self._dates_read[text] = find_date(text, self._context.now, self._tree.once(page_language))
            if date := self._dates_read[text]:
                return date
        return None

    def _date_texts(self, slots: list[int], title: str) -> Iterator[str]:
        tree = self._tree
        holders = [int(tree.slot_node[slot]) for slot in slots]
        yield from (stamp[:_LONGEST_STAMP] for node in holders if (stamp := tree.attr(node, "datetime")))
        for slot, node in zip(slots, holders, strict=True):
            text = " ".join(tree.slots[slot].split(None, 20))[:_LONGEST_STAMP]
            if text and text in title:
                continue  # a date that the title speaks of
            # Day and month may be in elements of their own.
            whole = tree.parents[node] if tree.measures.length[tree.parents[node]] < 20 else node
            if tree.ends[whole] - whole > 1 and tree.measures.length[whole] < 20 and len(text) < 8:
                parts = tree.slots[tree.opening[whole] : min(tree.closing[whole], tree.opening[whole] + 40)]
                yield _day_last(" ".join(word for part in parts for word in part[:1000].split()))
            yield text

    def _year_above(self, start: int) -> str | None:
        """Return the year that heads this part of an archive."""
        places, years = self._tree.once(_year_headings)
        before = bisect_left(places, start + 2)
        return years[before - 1] if before else None

    def _price(self, slots: list[int], title: str) -> str | None:
        tree, old = self._tree, None
        for slot in slots:
            node = int(tree.slot_node[slot])
            text = tree.slots[slot].strip()
            if len(text) > 12 and text in title:
                continue
            if not (price := find_price(text) or _price_around(tree, node)):
                continue
            if not _is_old_price(tree, node):
                return price
            old = old or price
        return old

    def _summary(self, lines: list[int], title: str) -> str | None:
        for line in lines:
            text = self._tree.line_text(line)[:_LONGEST_SUMMARY]
            if title and title in text[: len(title) + 30] and len(text) < len(title) + 60:
                continue
            if text.rstrip(".…") in title or (len(text) < _LONGEST_STAMP and _is_byline(text)):
                continue
            tail = max(len(text) - 30, 0)
            return text[:tail] + _READ_MORE.sub("", text[tail:])
        return None

    def _image(self, start: int, stop: int) -> str | None:
        tree = self._tree
        for node in self._pictures.between(start, stop):
            if not is_icon(tree, node) and (url := image_url(tree, node)):
                return url
        for node in tree.once(_backgrounds).between(start, stop):
            if found := _BACKGROUND.search(tree.attr(node, "style")[:4000]):
                return tree.absolute(found[1])
        return None


class _Places:
    """Things in page order, each at a slot."""

    def __init__(self, slots: Ints, things: Ints) -> None:
        self._slots: list[int] = slots.tolist()
        self._things: list[int] = things.tolist()

    @classmethod
    def of_nodes(cls, tree: Tree, nodes: Ints) -> _Places:
        nodes = nodes[~tree.unread[nodes]]
        return cls(tree.opening[nodes], nodes)

    def between(self, start: int, stop: int, most: int = _MOST_TRIES) -> list[int]:
        first = bisect_left(self._slots, start)
        return self._things[first : min(bisect_left(self._slots, stop, first), first + most)]


def _bare(title: str | None, url: str) -> Entry:
    return {"title": title, "url": url, "datetime": None, "summary": None, "image": None, "price": None}


def _backgrounds(tree: Tree) -> _Places:
    nodes = [node for node, style in enumerate(tree.column("style")) if style and "url(" in style]
    return _Places.of_nodes(tree, np.array(nodes, np.int64))


def _year_headings(tree: Tree) -> tuple[list[int], list[str]]:
    measures = tree.lines.measures
    lines = ((measures.digits >= 4) & (measures.length <= 10)).nonzero()[0]
    found = [(line, year) for line in lines.tolist() if (year := _YEAR.fullmatch(tree.line_text(line)))]
    return [int(tree.lines.start[line]) for line, _ in found], [year[1] for _, year in found]


def _day_last(text: str) -> str:
    """Put in order the date of a calendar leaf, whose day stands above its year and month."""
    leaf = re.fullmatch(r"(\d\d?) (\d{4})[-./](\d\d?)", text)
    if leaf:
        return f"{leaf[2]}-{leaf[3]}-{leaf[1]}"
    return re.sub(r"^(\d\d[-./]\d\d) (\d{4})$", r"\2-\1", re.sub(r"^(\d{4}\S{0,3}) (?=\d)", r"\1-", text))


def _is_byline(text: str) -> bool:
    return (
        any(map(str.isdecimal, text)) and not text.endswith((".", "。", "…")) and date_span(text) is not None
    )


def _price_around(tree: Tree, node: int) -> str | None:
    """Return a price whose sign and digits are in separate elements."""
    for _ in range(3):
        if tree.measures.length[node] > 40 or tree.ends[node] - node > 40:
            break
        if price := find_price(tree.text(node)):
            return price
        node = tree.parents[node]
    return None


def _is_old_price(tree: Tree, node: int) -> bool:
    for _ in range(3):
        if tree.tags[node] in ("del", "s", "strike"):
            return True
        if tree.measures.length[node] < 30 and _OLD_PRICE.search(class_of(tree, node).replace("bold", "")):
            return True
        node = tree.parents[node]
    return False
