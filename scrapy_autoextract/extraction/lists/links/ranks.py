"""Completes a numbered list whose other ranks are laid out in another way."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .link_table import LinkTable

_RANK = re.compile(r"\s{0,200}(?:#|No\.|TOP ?)?(\d{1,3})[.、)]?\s{0,200}")
_LEADING_SLOTS = 8
_FARTHEST = 8  # links from one rank to the next


def missing_ranks(tree: Tree, table: LinkTable, chosen: list[int]) -> list[int]:
    """Return the links that count on, up or down, from the ends of the *chosen* ones, which are in order."""
    if len(chosen) < 3:
        return []
    found = []
    for end, inner, direction in (chosen[0], chosen[1], -1), (chosen[-1], chosen[-2], 1):
        rank = _rank(tree, table, end)
        if rank is None or _rank(tree, table, inner) != rank - direction:
            continue
        last, position = end, end + direction
        while 0 <= position < len(table.node) and abs(position - last) <= _FARTHEST:
            is_alike = table.addresses.shape[position] == table.addresses.shape[end]
            if is_alike and _rank(tree, table, position) == rank + direction:
                found.append(position)
                last, rank = position, rank + direction
            position += direction
    return found


def _rank(tree: Tree, table: LinkTable, position: int) -> int | None:
    """Return the number that opens a link's record, unless the link is only that number."""
    start = int(table.records.start[position])
    slots = tree.slots[start : min(start + _LEADING_SLOTS, table.records.stop[position])]
    first = next((text for text in slots if text and not text.isspace()), "")
    found = _RANK.fullmatch(first)
    is_whole_link = found and tree.measures.length[table.node[position]] == len(found[1])
    return int(found[1]) if found and not is_whole_link else None
