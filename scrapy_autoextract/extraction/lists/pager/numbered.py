"""Finds, in a row of page numbers, the one after the current page's."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from ..links.element_attrs import class_of, short_attrs
from .labels import LabelKind, numbers_of
from .page_numbers import Address, names_a_page, step_between

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .links import PagerLink

_CURRENT = re.compile(
    r"(?:(?<![a-zA-Z])|(?=[A-Z]))(?i:current\w{0,9}|active|selected|highlight|cur|curr|on|now|this\w{0,9})(?![a-z:])"
)
_DIGITS = re.compile(r"\d+")
_NEARBY_SLOTS = 16
_LONGEST_ROW = 40  # elements in a week of a calendar

# How the current page is shown, from the weakest sign to the strongest.
_STYLED, _NOT_A_LINK, _MARKED, _OWN_ADDRESS = range(1, 5)


def rows_of(tree: Tree, links: list[PagerLink]) -> list[list[PagerLink]]:
    """Split *links* into the runs that stand side by side."""
    rows: list[list[PagerLink]] = []
    for link in links:
        gap = tree.opening[link.node] - tree.closing[rows[-1][-1].node] if rows else _NEARBY_SLOTS + 1
        if abs(gap) > _NEARBY_SLOTS or _text_between(tree, rows[-1][-1].node, link.node) > 40:
            rows.append([])
        rows[-1].append(link)
    return rows


def following_numbers(tree: Tree, here: Address, links: list[PagerLink]) -> dict[int, int]:
    """Return the nodes that come straight after the current page's number, each with the strength of the sign."""
    found: dict[int, int] = {}
    counted = [link for link in links if link.numbers or link.kind is LabelKind.GAP]
    for row in rows_of(tree, [link for link in counted if tree.tags[link.node] != "option"]):
        odd = _odd_one_out(tree, [link for link in row if link.numbers])
        marked = [link for link in row if link.numbers and _is_marked(tree, link.node)]
        # Some software marks every link to the list's own path as active.
        current = marked[0] if len(marked) == 1 else None
        signs = {}
        for previous, link in zip([None, *row], row, strict=False):
            first = link.numbers[0] if link.numbers else None
            if (first is not None and first < 2) or _is_in_calendar(tree, link.node):
                continue
            if previous and previous.numbers and first in (None, previous.numbers[1] + 1):
                signs[link.node] = max(
                    _current_sign(tree, here, previous, link),
                    _MARKED * (previous is current),
                    _STYLED * (previous is odd),
                )
            elif first and _number_before(tree, link.node) == first - 1:
                signs[link.node] = _NOT_A_LINK
        # An explicit mark of the current page overrides weaker signs, even if no number follows it.
        best = max([*signs.values(), _MARKED if current else _STYLED])
        found |= {node: sign for node, sign in signs.items() if sign == best}
    return found


def _text_between(tree: Tree, one: int, other: int) -> int:
    return sum(len(text.strip()) for text in tree.slots[tree.closing[one] : tree.opening[other]])


def _current_sign(tree: Tree, here: Address, link: PagerLink, following: PagerLink) -> int:
    if link.url and following.url and tree.url:
        address = Address.of(link.url)
        step = step_between(here, address)
        is_first = step and step.before is None and link.numbers and link.numbers[0] <= 1 and step.after <= 1
        if (address == here or (is_first and not names_a_page(here))) and Address.of(
            following.url
        ) != address:
            return _OWN_ADDRESS
    is_inert = link.is_plain or link.is_disabled or (following.url and not link.url)
    return _NOT_A_LINK if is_inert and not (following.is_plain or following.is_disabled) else 0


def _is_marked(tree: Tree, node: int) -> bool:
    parent = tree.parents[node]
    is_wrapped = tree.measures.digits[parent] == tree.measures.digits[node]
    for each in (*range(node, min(tree.ends[node], node + 2)), *[parent] * int(is_wrapped)):
        attrs = short_attrs(tree, each)
        states = (attrs.get(name, "false") for name in ("aria-current", "aria-selected", "data-active"))
        if any(state != "false" for state in states) or _CURRENT.search(attrs.get("class", "")):
            return True
    return False


def _odd_one_out(tree: Tree, row: list[PagerLink]) -> PagerLink | None:
    """Return the one number that is styled unlike all the others."""
    styles = [_style(tree, link.node) for link in row]
    counts = Counter(styles)
    if len(row) < 3 or sorted(counts.values()) != [1, len(row) - 1]:
        return None
    return next(link for link, style in zip(row, styles, strict=True) if counts[style] == 1)


def _style(tree: Tree, node: int) -> tuple[str, ...]:
    names = class_of(tree, node), class_of(tree, tree.parents[node]), short_attrs(tree, node).get("style", "")
    return *tree.tags[node : tree.ends[node]], *(_DIGITS.sub("", name) for name in names)


def _number_before(tree: Tree, node: int) -> int | None:
    """Return the number that stands as plain text just before *node*; of a range, its end."""
    opening = int(tree.opening[node])
    for slot in range(opening - 1, max(opening - _NEARBY_SLOTS, 0), -1):
        words = [word for word in tree.slots[slot].rsplit(None, 4)[-4:] if any(map(str.isdecimal, word))]
        if words:
            numbers = numbers_of(words[-1][:40])
            return numbers[1] if numbers else None
    return None


def _is_in_calendar(tree: Tree, node: int) -> bool:
    cell = tree.parents[node]
    row = tree.parents[cell]
    if tree.tags[cell] != "td" or tree.ends[row] - row > _LONGEST_ROW:
        return False
    return len(tree.children(row)) == 7 and tree.ends[tree.parents[row]] - tree.parents[row] > 30
