"""Pairs from definition lists, and from rows of two elements that are laid out like one."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import named
from .pair import MAX_LABEL, MAX_VALUE, pair_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .pair import Pair

_LEAST_ROWS = 3
_LONGEST_PLAIN = 30, 120


def definition_pairs(tree: Tree) -> Iterator[Pair]:
    for term in tree.find("dt"):
        values, sibling = [], tree.ends[term]
        while sibling < tree.ends[tree.parents[term]] and tree.tags[sibling] == "dd":
            values.append(sibling)
            sibling = tree.ends[sibling]
        # A linked term over its description is a teaser.
        if tree.measures.link_length[term] < tree.measures.length[term]:
            yield from pair_of(tree, term, values, "definition")


def box_pairs(tree: Tree) -> Iterator[Pair]:
    """Yield pairs such as ``<li><span>Weight</span><span>2 kg</span></li>``, which have no colon."""
    measures, length = tree.measures, tree.measures.length
    filled = np.flatnonzero(length[1:]) + 1
    parent = tree.parent.take(filled)
    children, held = (np.bincount(parent, values, tree.size) for values in (None, length.take(filled)))
    first = np.full(tree.size, tree.size - 1)
    np.minimum.at(first, parent, filled)
    is_label = (length <= MAX_LABEL) & (measures.link_length == 0) & (measures.stops < 2)
    is_label &= ~tree.tagged("td", "th", "dt", "li", "option", "button", "h1", "h2", "time")
    is_row = (children == 2) & (held == length) & (length < MAX_VALUE) & is_label.take(first)
    rows = np.flatnonzero(is_row & ~tree.in_link).tolist()
    if not rows:
        return
    is_named, is_bold = named(tree, "label", "key", "term") | tree.tagged("label"), tree.tagged("b", "strong")
    last = np.zeros(tree.size, np.int64)
    last[parent] = filled
    is_value = named(tree, "value", "data")
    alike = Counter(_shape(tree, row, first[row]) for row in rows)
    for row in rows:
        label, value = int(first[row]), int(last[row])
        is_short = length[label] <= _LONGEST_PLAIN[0] and length[value] <= _LONGEST_PLAIN[1]
        is_plain = is_short and not measures.digits[label] and len(tree.lines_in(value)) == 1
        is_repeated = is_plain and alike[_shape(tree, row, label)] >= _LEAST_ROWS
        if not (is_repeated or is_named[label] or is_value[value]):
            continue
        is_apart = is_bold[label] or not tree.tags[label].startswith("h")
        is_called_so = (is_named[label] and is_value[value]) or (
            is_plain and (is_named[label] or is_value[value])
        )
        is_other = tree.tags[value] in ("button", "select") or tree.find("h1", "h2", "h3", within=value)
        # Two labels of form controls are a pair of tabs or options.
        is_choice = tree.tags[value] == "label" and tree.attr(value, "for")
        is_teaser = measures.link_length[value] > _LONGEST_PLAIN[0]
        if (is_called_so or (is_repeated and is_apart and not is_teaser)) and not (is_other or is_choice):
            yield from pair_of(tree, label, [value], "boxes")


def _shape(tree: Tree, row: int, label: int) -> tuple[int, str, str, str]:
    return tree.parents[row], tree.tags[row], tree.tags[label], tree.attr(label, "class")
