"""Sums and extremes over links that share a key."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import arrays

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...types.arrays import Ints


class Groups:
    """Each method takes a value for each link, and gives each link its group's result."""

    def __init__(self, keys: NDArray[Any]) -> None:
        self.number, self.size = arrays.group_numbers(keys)

    @cached_property
    def order(self) -> Ints:
        """The links group by group, in page order within each."""
        return self.number.argsort(kind="stable")

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """*values* may have several rows."""
        return arrays.group_totals(self.number, values)

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        return arrays.group_totals(self.number, values) / self.size

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return arrays.group_highest(self.number, values).astype(values.dtype)

    def min(self, values: NDArray[Any]) -> NDArray[Any]:
        lowest = -arrays.group_highest(self.number, np.negative(values, dtype=np.float64))
        return lowest.astype(values.dtype)

    def split(self, keys: Ints) -> Groups:
        """Return these groups, divided further by *keys*, which are not negative."""
        return Groups(keys * len(keys) + self.number)
