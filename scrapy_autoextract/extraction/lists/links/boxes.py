"""Adjusts the links' scores by where the browser drew them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...models.forest import sigmoid
from .groups import Groups

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.layout import Layout
    from .link_table import LinkTable

_SIDE_COLUMN_WIDTH = 0.33  # of the page
_FULL_WIDTH = 0.9
_PLAUSIBLE = 0.01
_SIDE_PENALTY = 6.0  # log-odds
_PROMOTED = 0.8
_PIXELS = 4  # boxes that differ by less are of one size


def adjusted(probability: NDArray[np.float32], table: LinkTable, layout: Layout) -> NDArray[np.float32]:
    """Prefer the wide central column to a narrow one beside it, and join aligned boxes of one size."""
    return _with_aligned(_centre_over_side(probability, table, layout), table, layout)


def _centre_over_side(
    probability: NDArray[np.float32], table: LinkTable, layout: Layout
) -> NDArray[np.float32]:
    record, style = table.records.node, table.same_style
    left, width = layout.left[record] / layout.page_width, layout.width[record] / layout.page_width
    is_drawn = width > 0
    start, stop = style.min(np.where(is_drawn, left, 1)), style.max(np.where(is_drawn, left + width, 0))
    top = style.min(np.where(is_drawn, layout.top[record], np.inf))
    bottom = style.max(layout.top[record] + layout.height[record])
    is_central = is_drawn & (start < 0.45) & (stop > 0.55) & (style.mean(probability) > _PLAUSIBLE)
    if not is_central.any():
        return probability
    leader = int(np.where(is_central, style.sum(probability), -1).argmax())
    is_beside = (
        is_drawn & (stop - start < _SIDE_COLUMN_WIDTH) & (bottom > top[leader]) & (top < bottom[leader])
    )
    is_beside &= (start >= stop[leader]) | (stop <= start[leader])
    bounded = np.clip(probability, 1e-6, 0.98)
    demoted = np.where(is_beside, sigmoid(np.log(bounded / (1 - bounded)) - _SIDE_PENALTY), probability)
    is_promoted = (style.number == style.number[leader]) & is_beside[probability.argmax()]
    return np.where(is_promoted, np.maximum(demoted, _PROMOTED), demoted)


def _with_aligned(probability: NDArray[np.float32], table: LinkTable, layout: Layout) -> NDArray[np.float32]:
    record = table.records.node
    box = np.array([layout.left[record], layout.width[record], layout.height[record]])
    left, width, height = np.rint(box / _PIXELS).astype(np.int64)
    aligned = Groups((left * 4096 + width) * 4096 + height).split(table.addresses.shape)
    # Rows that span the page line up whatever they are, as on a page whose styles did not load.
    is_boxed = (width > 0) & (layout.width[record] < _FULL_WIDTH * layout.page_width)
    is_among_entries = is_boxed & (aligned.size > 2) & (aligned.mean((probability > 0.5) * 1.0) >= 0.5)
    return np.where(is_among_entries, np.maximum(probability, aligned.mean(probability)), probability)
