"""Sums and extremes over links that share a key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Hashable, Sequence

    from numpy.typing import NDArray

    from ..document.tree import Ints


class Groups:
    """Each method takes a value for each link (or rows of them), and gives each link its group's result."""

    def __init__(self, keys: NDArray[Any]) -> None:
        self.order: Ints = keys.argsort(kind="stable")
        """The links group by group, in page order within each."""
        ordered = keys[self.order]
        opens = np.ones(len(keys), np.bool_)
        opens[1:] = ordered[1:] != ordered[:-1]
        self._starts = opens.nonzero()[0]
        self.number: Ints = np.empty(len(keys), np.int64)
        self.number[self.order] = opens.cumsum() - 1
        self.size: Ints = np.bincount(self.number)[self.number]

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._reduce(np.add, values)

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        means: NDArray[Any] = self.sum(values) / self.size
        return means

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._reduce(np.maximum, values)

    def min(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._reduce(np.minimum, values)

    def split(self, keys: Ints) -> Groups:
        """Return these groups, divided further by *keys*, which are not negative."""
        return Groups(self.number * (int(keys.max()) + 1) + keys)

    def _reduce(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        results = operation.reduceat(values.take(self.order, axis=-1), self._starts, axis=-1)
        return results.take(self.number, axis=-1)


def numbered(keys: Sequence[Hashable]) -> Ints:
    """Return a number for each key, the same for equal keys."""
    numbers = dict(zip(keys, range(len(keys)), strict=True))
    return np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
