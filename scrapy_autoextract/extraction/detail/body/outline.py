"""The page as nested groups of lines, which both body models read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ...document.tree import Ints, Tree

Floats: TypeAlias = NDArray[np.floating[Any]]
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
        running = running_total(values)
        return running.take(self.stop) - running.take(self.first)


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


def running_total(values: NDArray[Any]) -> Floats:
    """Return the sum of the values before each index, up to and including ``len(values)``."""
    running = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=np.float64, out=running[1:])
    return running


def best_run(gains: Floats) -> tuple[int, int]:
    """Return where the run of *gains* with the highest sum starts and stops.

    >>> best_run(np.array([-1, 2, -1, 3, -5, 1]))
    (1, 4)
    """
    running = running_total(gains)
    stop = int((running - np.minimum.accumulate(running)).argmax())
    return stop - int(running[stop::-1].argmin()), stop


def shifted(values: NDArray[Any], by: int) -> Floats:
    """Return for each line the value of the line *by* after it; -1 past either end."""
    moved = np.full(len(values), -1, np.float32)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def window_totals(values: NDArray[Any], width: int) -> tuple[Floats, Floats]:
    """Return the sums over the *width* lines before each line, and over those after it."""
    running, line = running_total(values), np.arange(len(values))
    before = running[:-1] - running.take(line - width, mode="clip")
    return before, running.take(line + 1 + width, mode="clip") - running[1:]


def lowest_above(tree: Tree, values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Overwrite each column of *values* with its lowest over each node and its ancestors, and return it."""
    pointer = tree.parent
    for _ in range(int(tree.depth.max()).bit_length()):
        np.minimum(values, values.take(pointer, axis=0), out=values)
        pointer = pointer.take(pointer)
    return values


def meeting_points(tree: Tree, node: int) -> Ints:
    """Return for each node its closest ancestor that also holds *node*."""
    return tree.nearest((np.arange(tree.size) <= node) & (tree.end > node))
