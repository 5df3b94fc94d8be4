"""Tells a product's own price from those in a row of other products."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..document.tree import Mask, Tree


def in_cards(tree: Tree, headline: int) -> Mask:
    """Return which nodes are in a row of like boxes, each with a link and a number."""
    measures, title = tree.measures, tree.lines.block[headline]
    is_card = (measures.link_length > 0) & (measures.digits > 0) & (measures.length < 600) & tree.is_block
    is_card &= (np.arange(tree.size) > title) | (tree.end <= title)
    rows: dict[tuple[int, str, str], list[int]] = {}
    for node in np.flatnonzero(is_card).tolist():
        first_class = "".join(tree.attr(node, "class").split(None, 1)[:1])
        rows.setdefault((tree.parents[node], tree.tags[node], first_class), []).append(node)
    return tree.inside(tree.mask(node for row in rows.values() if len(row) > 2 for node in row))
