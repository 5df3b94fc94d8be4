"""Runs boosted decision trees on numpy."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"
LEAVES = 16

_BATCH = 256  # keeps the working arrays in the processor's cache
_LOWEST_BIT = np.zeros(1 << LEAVES, np.uint8)
for _bit in range(LEAVES):
    _LOWEST_BIT[1 << _bit :: 2 << _bit] = _bit


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees of up to 16 leaves, all run at once.

    Each split that sends a row right rules out the leaves on its left, one bit each. The row ends
    in the leftmost leaf that is still possible.
    """

    feature: NDArray[np.int16]
    """With `threshold`, the distinct tests that the splits make: ``feature > threshold``."""
    threshold: NDArray[np.float32]
    test: NDArray[np.int32]
    """By split and tree: its test."""
    ruled_out: NDArray[np.uint16]
    """By split and tree: the leaves on its left."""
    value: NDArray[np.float32]
    """By tree and leaf."""
    names: NDArray[np.str_]
    """Of the features, in order."""

    def require(self, names: Iterable[str]) -> Forest:
        """Return this model, or raise `ValueError` if it was trained on other features."""
        if list(names) != self.names.tolist():
            raise ValueError("these weights were trained on other features; run python -m training")
        return self

    def score(self, *tables: NDArray[Any], only: NDArray[np.int64] | None = None) -> NDArray[np.float32]:
        """Return the raw score (log-odds) of each column, or of those in *only*.

        *tables* have a row for each feature. They are joined a batch at a time, to spare a huge page's memory.
        """
        scores = np.empty(tables[0].shape[1] if only is None else len(only), np.float32)
        first_leaf = np.arange(0, self.value.size, LEAVES)[:, None]
        for start in range(0, len(scores), _BATCH):
            columns = slice(start, start + _BATCH) if only is None else only[start : start + _BATCH]
            batch = np.concatenate([table[:, columns] for table in tables], dtype=np.float32)
            goes_right = (batch.take(self.feature, axis=0) > self.threshold[:, None]).astype(np.uint16)
            gone = np.zeros((len(self.value), batch.shape[1]), np.uint16)
            for test, ruled_out in zip(self.test, self.ruled_out, strict=True):
                bits = goes_right.take(test, axis=0)
                bits *= ruled_out[:, None]
                gone |= bits
            scores[start : start + _BATCH] = self.value.take(first_leaf + _LOWEST_BIT.take(~gone)).sum(axis=0)
        return scores

    def probability(self, features: NDArray[Any]) -> NDArray[np.float32]:
        return sigmoid(self.score(features))


def sigmoid(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)


@cache
def load(name: str) -> Forest:
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        return Forest(**arrays)


def probability_of(name: str, features: Mapping[str, float]) -> float:
    """Run the model *name* on one thing."""
    return float(load(name).require(features).probability(as_table(features)[:, None])[0])


def as_table(features: Mapping[str, Any]) -> NDArray[np.float32]:
    """Return a row for each feature."""
    return np.array(list(features.values()), np.float32)


def by_name(names: str, values: Iterable[Any], prefix: str = "") -> dict[str, Any]:
    """Pair *values* with *names*, which has a word for each."""
    return {prefix + name: value for name, value in zip(names.split(), values, strict=True)}
