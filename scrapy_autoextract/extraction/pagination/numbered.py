"""Finds, in a row of page numbers, the one after the current page's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..listing.element_attrs import class_of, short_attrs
from .labels import page_number
from .page_numbers import Address, step_between

if TYPE_CHECKING:
    from ..document.tree import Tree
    from .links import PagerLink

_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected|cur|curr|on|now|this\w{0,9})(?![a-z:])", re.I)
_NEARBY_SLOTS = 14
_LONGEST_ROW = 40  # elements in a week of a calendar


def following_numbers(tree: Tree, links: list[PagerLink]) -> set[int]:
    """Return the nodes whose number comes straight after the one that is shown as current."""
    here, found = Address.of(tree.url), set()
    numbered = [each for each in links if each.number is not None and tree.tags[each.node] != "option"]
    for previous, link in zip([None, *numbered], numbered, strict=False):
        assert link.number is not None
        if link.number < 2 or _is_in_calendar(tree, link.node):
            continue
        is_adjacent = previous and tree.opening[link.node] - tree.closing[previous.node] <= _NEARBY_SLOTS
        if previous and is_adjacent and previous.number == link.number - 1:
            if _is_current(tree, here, previous, link):
                found.add(link.node)
        elif _number_before(tree, link.node) == link.number - 1:
            found.add(link.node)
    return found


def _is_current(tree: Tree, here: Address, link: PagerLink, following: PagerLink) -> bool:
    if link.url is None and following.url:
        return True
    if link.url and following.url and tree.url:
        address = Address.of(link.url)
        step = step_between(here, address)
        if address == here or (step and step.before is None and link.number == 1 and step.after <= 1):
            return True
    return _is_marked(tree, link.node) and not _is_marked(tree, following.node)


def _is_marked(tree: Tree, node: int) -> bool:
    return any(
        short_attrs(tree, each).get("aria-current", "false") != "false"
        or _CURRENT.search(class_of(tree, each))
        for each in (node, tree.parents[node])
    )


def _number_before(tree: Tree, node: int) -> int | None:
    """Return the number that stands as plain text just before *node*."""
    opening = int(tree.opening[node])
    for slot in range(opening - 1, max(opening - _NEARBY_SLOTS, 0), -1):
        words = [word for word in tree.slots[slot].rsplit(None, 4)[-4:] if any(map(str.isdecimal, word))]
        if words:
            return page_number(words[-1])
    return None


def _is_in_calendar(tree: Tree, node: int) -> bool:
    cell = tree.parents[node]
    row = tree.parents[cell]
    if tree.tags[cell] != "td" or tree.ends[row] - row > _LONGEST_ROW:
        return False
    return len(tree.children(row)) == 7 and tree.ends[tree.parents[row]] - tree.parents[row] > 30
