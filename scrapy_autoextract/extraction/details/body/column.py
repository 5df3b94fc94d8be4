"""Weighs lines by where the browser drew them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .outline import outline_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.layout import Layout
    from ...document.tree import Tree

_BESIDE_COLUMN = -8.0
_OVERLOOKED_COLUMN = 4.0


def with_layout(tree: Tree, layout: Layout | None, scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the lines' log-odds, moved towards the wide central column and away from what is beside it."""
    if layout is None:
        return scores
    block, prose = tree.lines.block, tree.once(outline_of).prose
    left, width = layout.left.take(block), layout.width.take(block)
    right, middle = left + width, layout.page_width / 2
    is_central = (left < middle) & (right > middle) & (width > 0.35 * layout.page_width)
    # A banner or footer spans the page, and so tells nothing of its columns.
    is_column = is_central & (width < 0.9 * layout.page_width) & (prose > 20)
    if not is_column.any():
        return scores
    widest = int((prose * is_column).argmax())
    is_beside = (width > 0) & ((right <= left[widest] + 1) | (left >= right[widest] - 1))
    is_beside &= width < 0.75 * width[widest]
    believed = prose * (scores > 0)
    is_overlooked = believed[is_beside].sum() > believed[is_column].sum()
    moved: NDArray[np.float32] = (
        scores + _BESIDE_COLUMN * is_beside + _OVERLOOKED_COLUMN * is_overlooked * is_column
    ).astype(np.float32)
    return moved
