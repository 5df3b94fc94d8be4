"""Tells a product's own price from those in a row of other products."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask

_LONGEST_CARD = 600  # in characters; a card holds a name, a price and at most a short description


def in_cards(tree: Tree, headline: int, *, pictured: bool = False) -> Mask:
    """Return which nodes are in a row of similar boxes, each with a link and a number.

    With *pictured*, each box also needs a picture.
    """
    measures, title = tree.measures, tree.lines.block[headline]
    is_card = (
        (measures.link_length > 0) & (measures.digits > 0) & (measures.length < _LONGEST_CARD) & tree.is_block
    )
    is_card &= (np.arange(tree.size) > title) | (tree.end <= title)
    if pictured:
        is_card &= tree.total(tree.tagged("img")) > 0
    rows: dict[tuple[int, str, str], list[int]] = {}
    for node in np.flatnonzero(is_card).tolist():
        first_class = "".join(tree.attr(node, "class").split(None, 1)[:1])
        rows.setdefault((tree.parents[node], tree.tags[node], first_class), []).append(node)
    return tree.inside(tree.mask(node for row in rows.values() if len(row) > 2 for node in row))
