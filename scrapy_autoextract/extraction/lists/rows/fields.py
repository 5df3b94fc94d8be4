"""Fills in each row from its record."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np

from ...values.dates import date_span
from ...values.images import image_url, is_icon
from ...values.prices import Amount, amounts, decimal_string, page_currency
from ..links.element_attrs import class_of
from ..links.structure import HEADINGS
from ..links.value_slots import value_slots
from ..tables.cells import hidden_keys
from ..tables.grid import table_parts
from .attributes import AttributeReader
from .parts import PartReader
from .row_dates import LONGEST_STAMP, row_dates
from .title_choice import choose_titles
from .titles import LONGEST_TITLE, find_title

if TYPE_CHECKING:
    from ...document.context import Context
    from ...document.tree import Tree
    from ...types.arrays import Ints
    from ...types.entries import Row
    from ...types.findings import RowRegion

_MOST_TRIES = 6
_SHORTEST_SUMMARY = 30
_LONGEST_SUMMARY = 1000
_OLD_PRICE = re.compile(
    r"old|regular|compare|original|(?<![a-z])(?:was|rrp|list|msrp|save)|strike|through", re.I
)
_BACKGROUND = re.compile(r"""url\(\s{0,3}['"]?([^'")]{1,2000})""")
_READ_MORE = re.compile(
    r"\s?\[?(?:read more|continue reading|阅读全文|詳細|详细|続きを読む)\W{0,4}$", re.IGNORECASE
)


def read_rows(tree: Tree, context: Context, records: list[RowRegion]) -> list[tuple[Row, int]]:
    """Return each record's values, and the element that holds its title."""
    if not records:
        return []
    first, last = min(record.node for record in records), max(record.node for record in records)
    if tree.once(table_parts).row[first] and (keys := hidden_keys(tree, first, tree.ends[last])):
        tree = tree.without(keys)
    parts, reader = PartReader(tree, records), _FieldReader(tree)
    titles = choose_titles(tree, parts, records, [default_title(tree, record) for record in records])
    dates = row_dates(tree, parts, records, [title for title, _ in titles], context.now)
    rows = []
    for record, (title, node), date in zip(records, titles, dates, strict=True):
        row = reader.read(parts.spans(record), record.url, title)
        row["datetime"] = date
        rows.append((row, node))
    described = [
        (record, row) for record, (row, _) in zip(records, rows, strict=True) if not record.is_link_only
    ]
    if context.with_attributes and described:
        attributes = AttributeReader(tree, parts, described)
        for record, row in described:
            row["attributes"] = attributes.of(record, row)
    return rows


def default_title(tree: Tree, record: RowRegion) -> str | None:
    """Return the title that the record's links and headings give."""
    if record.is_link_only:
        return tree.span_text(record.start, record.stop)[:LONGEST_TITLE] or None
    headings = tree.once(_headings).between(record.start, record.stop)
    return find_title(tree, record.links, headings, record.start, record.stop)


def bare_row(title: str | None, url: str | None) -> Row:
    return {
        "title": title,
        "url": url,
        "datetime": None,
        "summary": None,
        "image": None,
        "price": None,
        "currency": None,
        "attributes": {},
    }


class _FieldReader:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        prices = tree.once(value_slots).prices
        self._pictures = _Places.of_nodes(tree, np.array(tree.find("img"), np.int64))
        self._prices = _Places(prices, prices)
        lines = tree.lines
        plain = lines.measures.length - lines.measures.link_length
        is_prose = (lines.measures.length >= _SHORTEST_SUMMARY) & (
            lines.measures.digits * 5 < lines.measures.length
        )
        # In a card that is one link, all the text is link text.
        is_card = tree.in_link[lines.block]
        prose = (is_prose & ((plain >= _SHORTEST_SUMMARY) | is_card)).nonzero()[0]
        self._prose = _Places(lines.start[prose], prose)

    def read(self, spans: list[tuple[int, int]], url: str | None, title: str | None) -> Row:
        row = bare_row(title, url)
        for start, stop in reversed(spans):
            if (slots := self._prices.between(start, stop)) and (amount := self._price(slots, title or "")):
                row["price"], row["currency"] = (
                    decimal_string(amount.number),
                    page_currency(self._tree, amount.sign),
                )
            if lines := self._prose.between(start, stop):
                row["summary"] = self._summary(lines, title or "") or row["summary"]
            row["image"] = self._image(start, stop) or row["image"]
        return row

    def _price(self, slots: list[int], title: str) -> Amount | None:
        tree, old = self._tree, None
        for slot in slots:
            node = int(tree.slot_node[slot])
            text = tree.slots[slot].strip()
            if len(text) > 12 and text in title:
                continue
            if not (price := next(amounts(text), None) or _price_around(tree, node)):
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
            if text.rstrip(".…") in title or (len(text) < LONGEST_STAMP and _is_byline(text)):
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


def _headings(tree: Tree) -> _Places:
    return _Places.of_nodes(tree, np.array(tree.find(*HEADINGS), np.int64))


def _backgrounds(tree: Tree) -> _Places:
    nodes = [node for node, style in tree.with_attr("style").items() if "url(" in style]
    return _Places.of_nodes(tree, np.array(nodes, np.int64))


def _is_byline(text: str) -> bool:
    return (
        any(map(str.isdecimal, text)) and not text.endswith((".", "。", "…")) and date_span(text) is not None
    )


def _price_around(tree: Tree, node: int) -> Amount | None:
    """Return a price whose sign and digits are in separate elements."""
    for _ in range(3):
        if tree.measures.length[node] > 40 or tree.ends[node] - node > 40:
            break
        if price := next(amounts(tree.text(node)), None):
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
