"""Finds, in a row of page numbers, the one after the current page's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .attributes import class_of, short_attrs
from .page_numbers import Address, step_between
from .pager_words import page_number

if TYPE_CHECKING:
    from ..document.tree import Tree
    from .pager_links import Turner

_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected|cur|curr|on|now|this\w{0,9})(?![a-z:])", re.I)
_NEARBY_SLOTS = 14
_LONGEST_ROW = 40  # elements in a week of a calendar


def following_numbers(tree: Tree, turners: list[Turner]) -> set[int]:
    """Return the nodes whose number comes straight after the one that is shown as current."""
    here, found = Address.of(tree.url), set()
    numbered = [each for each in turners if each.number is not None and tree.tags[each.node] != "option"]
    for previous, turner in zip([None, *numbered], numbered, strict=False):
        assert turner.number is not None
        if turner.number < 2 or _is_in_calendar(tree, turner.node):
            continue
        is_adjacent = previous and tree.opening[turner.node] - tree.closing[previous.node] <= _NEARBY_SLOTS
        if previous and is_adjacent and previous.number == turner.number - 1:
            if _is_current(tree, here, previous, turner):
                found.add(turner.node)
        elif _number_before(tree, turner.node) == turner.number - 1:
            found.add(turner.node)
    return found


def _is_current(tree: Tree, here: Address, turner: Turner, following: Turner) -> bool:
    if turner.url is None and following.url:
        return True
    if turner.url and following.url and tree.url:
        address = Address.of(turner.url)
        step = step_between(here, address)
        if address == here or (step and step.before is None and turner.number == 1 and step.after <= 1):
            return True
    return _is_marked(tree, turner.node) and not _is_marked(tree, following.node)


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
