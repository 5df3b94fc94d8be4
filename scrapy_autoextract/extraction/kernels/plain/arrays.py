"""Loops over numbers. A tree is given by each node's *parent*, which comes before it; the root is its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import NDArray

    from ...types.arrays import Ints, Mask


def mask(size: int, indices: Iterable[int]) -> Mask:
    marked = np.zeros(size, np.bool_)
    marked[np.fromiter(indices, np.int64)] = True
    return marked


def inside(end: Ints, marked: Mask) -> Mask:
    """Return which nodes are marked or have a marked ancestor. A node's subtree stops at its *end*."""
    return np.maximum.accumulate(np.where(marked, end, 0)) > np.arange(len(end))


def nearest(parent: Ints, marked: Mask) -> Ints:
    """Return each node's closest marked ancestor, itself included, or the root."""
    pointer = np.where(marked, np.arange(len(parent)), parent)
    while ((further := pointer.take(pointer)) != pointer).any():
        pointer = further
    return pointer


def lowest_above(parent: Ints, values: NDArray[np.float32], nodes: Ints) -> NDArray[np.float32]:
    """Return, for each row of *values* and each of *nodes*, the lowest value of the node and its ancestors."""
    lowest = values.T.copy()
    while True:
        np.minimum(lowest, lowest.take(parent, axis=0), out=lowest)
        if not parent.any():
            return lowest.take(nodes, axis=0).T
        parent = parent.take(parent)


def subtree_totals(end: Ints, values: NDArray[np.int64 | np.bool_]) -> Ints:
    running = np.concatenate(([0], np.cumsum(values)))
    totals: Ints = running[end] - running[:-1]
    return totals


def running_total(values: NDArray[Any]) -> NDArray[np.float64]:
    """Return the sum of the values before each index, up to and including ``len(values)``."""
    running = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=np.float64, out=running[1:])
    return running


def range_totals(values: NDArray[Any], start: Ints, stop: Ints) -> NDArray[np.float64]:
    """Return the sum of ``values[start:stop]`` for each pair of bounds."""
    running = running_total(values)
    return running.take(stop) - running.take(start)


def window_totals(values: NDArray[Any], width: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the sums of the *width* values before each one, and of those after it."""
    running, index = running_total(values), np.arange(len(values))
    before = running[:-1] - running.take(index - width, mode="clip")
    return before, running.take(index + 1 + width, mode="clip") - running[1:]


def shifted(values: NDArray[Any], by: int) -> NDArray[np.float32]:
    """Return for each index the value *by* after it, which is not 0; -1 past either end."""
    moved = np.full(len(values), -1, np.float32)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def span_totals(running: NDArray[np.int32], start: Ints, stop: Ints) -> Ints:
    """Return, for each row of *running* totals, the difference between each pair of bounds."""
    return (running.take(stop, axis=1) - running.take(start, axis=1)).astype(np.int64)


def lowest_between(minima: Ints, start: Ints, stop: Ints) -> Ints:
    """Return the lowest value of each span, which is not empty. Row k of *minima* has that of each 2**k values."""
    power = np.frexp(stop - start)[1] - 1
    lowest: Ints = np.minimum(minima[power, start], minima[power, stop - (1 << power)])
    return lowest


def group_numbers(keys: Ints) -> tuple[Ints, Ints]:
    """Number *keys* as `numbered` does. Also return for each how many are equal to it."""
    _, first, rank, count = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return first.argsort().argsort().take(rank), count.take(rank)


def group_totals(group: Ints, values: NDArray[Any]) -> NDArray[np.float64]:
    """Return for each member the sum of *values* over its group. *values* may have several rows."""
    if values.ndim == 2:
        return np.array([group_totals(group, row) for row in values]).reshape(values.shape)
    return np.bincount(group, values).take(group).astype(np.float64, copy=False)


def group_highest(group: Ints, values: NDArray[Any]) -> NDArray[np.float64]:
    """Return for each member the highest of *values* in its group."""
    highest = np.full(group.max(initial=0) + 1, -np.inf)
    np.maximum.at(highest, group, values.astype(np.float64))
    return highest.take(group)


def look_up(
    keys: NDArray[np.uint32], values: NDArray[np.float32], wanted: NDArray[np.uint32], counts: Ints
) -> NDArray[np.float32]:
    """Return three tables: the sum, the highest and the lowest of the *values* of each run of *wanted* keys.

    *counts* are the runs' lengths. *keys* are sorted, and *values* has a column for each. Each table starts at 0.
    """
    place = np.searchsorted(keys[:-1], wanted)
    is_known = keys.take(place) == wanted
    owners = len(counts)
    place, owner = place[is_known], np.arange(owners).repeat(counts)[is_known]
    found = np.zeros((3, len(values), owners), np.float32)
    for row, of_key in enumerate(values):
        of_wanted = of_key.take(place)
        found[0, row] = np.bincount(owner, of_wanted, owners)
        np.maximum.at(found[1, row], owner, of_wanted)
        np.minimum.at(found[2, row], owner, of_wanted)
    return found


def numbered(keys: Iterable[object]) -> Ints:
    """Number *keys* from 0 in order of first appearance, so that equal keys have the same number."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def stack(rows: Sequence[Any], width: int) -> NDArray[np.float32]:
    """Return *rows* as one table. A row is an array of *width* values, or one number for them all."""
    table = np.empty((len(rows), width), np.float32)
    for number, row in enumerate(rows):
        table[number] = row
    return table


def table_by_name(records: Sequence[dict[str, Any]], names: Sequence[str]) -> NDArray[np.float32]:
    """Return a row for each of *names* and a column for each record. A missing value is 0."""
    rows = [[record.get(name, 0) for name in names] for record in records]
    return np.array(rows, np.float32).reshape(len(records), len(names)).T
