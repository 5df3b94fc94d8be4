"""The page as nested groups of lines, which both body models read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import arrays

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

Floats: TypeAlias = NDArray[np.floating[Any]]
Rows: TypeAlias = dict[str, Any]
"""By feature: its value for each line, or one number for them all."""

LEVELS = 4


@dataclass(frozen=True, eq=False)
class Outline:
    first: Ints
    stop: Ints
    """With `first`, the lines that start inside each node."""
    groups: Ints
    """By level and line: the ancestors at which more lines join it. Mere wrappers are passed over."""
    prose: Floats
    """By line: how much it reads like running text."""

    def total(self, values: NDArray[Any]) -> Floats:
        """Return the sum of *values*, one for each line, over each node."""
        return arrays.range_totals(values, self.first, self.stop)


def outline_of(tree: Tree) -> Outline:
    lines = tree.lines
    started = np.zeros(2 * tree.size + 1, np.int64)
    started[lines.start + 1] = 1
    np.cumsum(started, out=started)
    first, stop = started.take(tree.opening), started.take(tree.closing)
    count = stop - first
    outermost_wrapper = tree.nearest(count != count.take(tree.parent))
    above = tree.parent.take(outermost_wrapper)
    groups = [np.where(count.take(lines.block) > 1, lines.block, above.take(lines.block))]
    while len(groups) < LEVELS:
        groups.append(above.take(groups[-1]))
    measures = lines.measures
    plain = measures.length - measures.link_length
    is_punctuated = measures.stops + measures.commas > 0
    prose = np.minimum(plain, 600) * np.minimum(plain / 80, 1) * (0.4 + 0.6 * is_punctuated) + 0.01
    return Outline(first, stop, np.array(groups), prose)


def text_numbers(tree: Tree) -> Ints:
    """Number the lines so that equal texts have the same number."""
    return arrays.numbered(tree.line_texts)


def best_run(gains: Floats) -> tuple[int, int]:
    """Return where the run of *gains* with the highest sum starts and stops.

    >>> best_run(np.array([-1, 2, -1, 3, -5, 1]))
    (1, 4)
    """
    running = arrays.running_total(gains)
    stop = int((running - np.minimum.accumulate(running)).argmax())
    return stop - int(running[stop::-1].argmin()), stop


def meeting_points(tree: Tree, node: int) -> Ints:
    """Return for each node its closest ancestor that also holds *node*."""
    return tree.nearest((np.arange(tree.size) <= node) & (tree.end > node))
