"""Keeps together the lines that make no sense apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import heading_levels
from ...document.names import named
from ...kernels import arrays
from .outline import outline_of

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .outline import Floats

# The body has begun once a line is this long, in characters, and this likely. A heading above that is a headline.
_PARAGRAPH, _SURE = 60, 0.8
_BOX_TITLES = ("admonition-title", "callout-title", "alert-title")


def keep_together(tree: Tree, chance: Floats) -> Floats:
    """Return the lines' chances, with one for each block of code or row of data."""
    if tree.find("pre", "tr"):
        lines, length = tree.lines, tree.lines.measures.length
        whole = tree.nearest(tree.tagged("pre") | tree.once(data_rows)).take(lines.node)
        mean = np.bincount(whole, chance * length).take(whole) / np.bincount(whole, length).take(whole)
        chance = np.where(whole > 0, mean, chance) * ~line_numbers(tree)
    return _with_subheadings(tree, chance)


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


def _with_subheadings(tree: Tree, chance: Floats) -> Floats:
    """Within the body, a plain heading or the title of a note goes with the text that it stands over."""
    level, lines = tree.once(heading_levels), tree.lines
    parent = tree.parent.take(lines.block)
    is_over = (
        (level > 1) & (level < 7) & (lines.measures.link_length == 0) & (parent == arrays.shifted(parent, 1))
    )
    is_over |= named(tree, *_BOX_TITLES).take(lines.block)
    is_within = (
        arrays.shifted(np.maximum.accumulate(chance * (lines.measures.length > _PARAGRAPH)), -1) > _SURE
    )
    return np.where(is_over & is_within, np.maximum(chance, arrays.shifted(chance, 1)), chance)
