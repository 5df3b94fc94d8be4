"""What the browser saw, lined up with the nodes of a tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from ..types.arrays import Mask
    from .tree import Tree

Box = tuple[str, float, float, float, float, float, bool]
"""Tag, left, top, width, height, font size (CSS pixels, from the page's corner), and whether CSS hides it."""

# The parser drops a repeated <html> or <body>, and adds those that are missing.
_LOOKAHEAD = 4


@dataclass(frozen=True, eq=False)
class Layout:
    """One value for each node. A node that the browser did not report has no size."""

    left: NDArray[np.float32]
    top: NDArray[np.float32]
    width: NDArray[np.float32]
    height: NDArray[np.float32]
    font_size: NDArray[np.float32]
    hidden: Mask

    @property
    def page_width(self) -> float:
        return max(float(self.width[0]), 1.0)

    @classmethod
    def align(cls, tree: Tree, boxes: Sequence[Box]) -> Layout:
        """Pair *boxes*, one for each start tag in order, with the nodes of *tree*."""
        table = np.zeros((tree.size, 6), np.float32)
        position = 0
        for node, tag in enumerate(tree.tags):
            for ahead, box in enumerate(boxes[position : position + _LOOKAHEAD]):
                if box[0] == tag:
                    table[node] = box[1:]
                    position += ahead + 1
                    break
        left, top, width, height, font_size, hidden = table.T
        return cls(left, top, width, height, font_size, hidden > 0)
