"""Keeps together the lines that make no sense apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.names import named
from .outline import outline_of

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from .outline import Floats


def keep_together(tree: Tree, chance: Floats) -> Floats:
    """Return the lines' chances, with one for each block of code or row of data."""
    if not tree.find("pre", "tr"):
        return chance
    lines, length = tree.lines, tree.lines.measures.length
    whole = tree.nearest(tree.tagged("pre") | tree.once(data_rows)).take(lines.node)
    mean = np.bincount(whole, chance * length).take(whole) / np.bincount(whole, length).take(whole)
    return _with_header_rows(tree, np.where(whole > 0, mean, chance) * ~line_numbers(tree), whole)


def data_rows(tree: Tree) -> Mask:
    """Return which nodes are rows of data, as against rows that lay a page out."""
    if not tree.find("tr"):
        return tree.mask(())
    outline, is_cell = tree.once(outline_of), tree.tagged("td", "th")
    is_busy = (is_cell & (outline.stop - outline.first > 3)) | tree.tagged("table", "pre", "h1", "h2")
    cells = np.bincount(tree.parent, is_cell, tree.size)
    is_data: Mask = tree.tagged("tr") & (tree.total(is_busy) == 0) & (cells > 1)
    return is_data


def line_numbers(tree: Tree) -> Mask:
    """Return which lines are a highlighter's numbers beside code."""
    is_gutter = named(tree, "gutter", "lineno", "line-number") & (
        tree.measures.digits == tree.measures.length
    )
    lines = tree.lines
    is_number: Mask = tree.inside(is_gutter).take(lines.node) & (
        lines.measures.digits == lines.measures.length
    )
    return is_number


def _with_header_rows(tree: Tree, chance: Floats, row: Ints) -> Floats:
    """The names of a table's columns go with the row of data below them. *row* is by line."""
    if not tree.find("th"):
        return chance
    is_header = (tree.once(data_rows) & (tree.total(tree.tagged("td")) == 0)).take(row) & (row > 0)
    below = np.minimum(tree.once(outline_of).stop.take(row), len(row) - 1)
    table = tree.nearest(tree.tagged("table")).take(tree.lines.node)
    is_header &= (table == table.take(below)) & (row.take(below) > 0)
    return np.where(is_header, np.maximum(chance, chance.take(below)), chance)
