"""Runs boosted decision trees. `ForestArrays` describes their arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from ...types.arrays import ForestArrays, Ints

_LEAVES = 16
_BATCH = 256  # keeps the working arrays in the processor's cache
_LOWEST_BIT = np.zeros(1 << _LEAVES, np.uint8)
for _bit in range(_LEAVES):
    _LOWEST_BIT[1 << _bit :: 2 << _bit] = _bit


def score(model: ForestArrays, tables: Sequence[NDArray[Any]], only: Ints | None) -> NDArray[np.float32]:
    """Return the sum of the trees' leaves for each column of *tables*, or for those in *only*."""
    scores = np.empty(tables[0].shape[1] if only is None else len(only), np.float32)
    first_leaf = np.arange(0, model.value.size, _LEAVES)[:, None]
    for start in range(0, len(scores), _BATCH):
        columns = slice(start, start + _BATCH) if only is None else only[start : start + _BATCH]
        batch = np.concatenate([table[:, columns] for table in tables], dtype=np.float32)
        goes_right = (batch.take(model.feature, axis=0) > model.threshold[:, None]).astype(np.uint16)
        gone = np.zeros((len(model.value), batch.shape[1]), np.uint16)
        for test, ruled_out in zip(model.test, model.ruled_out, strict=True):
            bits = goes_right.take(test, axis=0)
            bits *= ruled_out[:, None]
            gone |= bits
        leaves = model.value.take(first_leaf + _LOWEST_BIT.take(~gone))
        # In double precision the order of the additions makes no difference to the rounded sum.
        scores[start : start + _BATCH] = leaves.sum(axis=0, dtype=np.float64)
    return scores
