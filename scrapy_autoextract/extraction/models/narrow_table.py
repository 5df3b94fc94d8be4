"""Holds the features of a huge page in little memory, and scores them a slice at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from numpy.typing import NDArray

    from .forest import Forest

_SLICE = 4096


class NarrowTable:
    """Most features are flags or small counts, which need one byte and not four."""

    def __init__(self, width: int) -> None:
        self.names: list[str] = []
        self._rows: list[NDArray[Any]] = []
        self._width = width

    def add(self, parts: Iterable[Mapping[str, Any]]) -> None:
        for part in parts:
            self.names += part
            self._rows += (np.broadcast_to(_narrowed(row), self._width) for row in part.values())
            del part

    def score(self, model: Forest, columns: NDArray[np.int64]) -> NDArray[np.float32]:
        slices = (columns[start : start + _SLICE] for start in range(0, len(columns), _SLICE))
        model.require(self.names)
        return np.concatenate(
            [model.score(np.array([row[at] for row in self._rows], np.float32)) for at in slices]
        )


def _narrowed(feature: Any) -> NDArray[Any]:
    """Return the same values, in the smallest type that holds them exactly."""
    row = np.array(feature, np.float32, ndmin=1)
    if (row == row[0]).all():
        return row[:1].copy()
    with np.errstate(all="ignore"):
        return next(
            (small for kind in (np.int8, np.float16) if ((small := row.astype(kind)) == row).all()), row
        )
