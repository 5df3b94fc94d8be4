"""Tells a short notice from a list, where the links round the notice outweigh it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.context import Context
from ...lists.entries import find_list
from ..body.outline import meeting_points

if TYPE_CHECKING:
    from ..body import Body

_DATE_REACH = 10  # in lines below the title; a few labelled values may come first


def is_short_notice(body: Body, title: int | None, date: int | None) -> bool:
    """Return whether the nodes *title* and *date* share a box with the body, and the list lies outside it.

    A list page's heading shares its box with the entries, and the date below it is an entry's.
    """
    tree = body.tree
    if title is None or date is None or not body.length or tree.in_link[title]:
        return False
    line = int(tree.line_at[title])
    if not (0 < tree.line_at[date] - line <= _DATE_REACH and line < body.span[1]):
        return False
    last = max(date, int(tree.lines.node[body.span[1]]))
    box = int(meeting_points(tree, title)[last])
    # A lone link, such as the one back to the board, has the whole page for its record.
    records = np.array(
        [found.record for found in find_list(tree, Context()).entries if found.record], np.int64
    )
    is_within = (records >= box) & (records < tree.ends[box])
    # The links to the notices before and after this one, or to its files, may be in the box.
    holds_date = (records <= date) & (date < tree.end.take(records))
    return bool(is_within.sum() <= 2 and not holds_date.any())
