"""Loads and runs boosted decision trees."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ..kernels import arrays, forests
from ..types.arrays import ForestArrays

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"
LEAVES = 16


@dataclass(frozen=True, eq=False)
class Forest(ForestArrays):
    """A trained model."""

    def require(self, names: Iterable[str]) -> Forest:
        """Return this model, or raise `ValueError` if it was trained on other features."""
        if list(names) != _feature_names(self):
            raise ValueError("these weights were trained on other features; run python -m training")
        return self

    def score(self, *tables: NDArray[Any], only: NDArray[np.int64] | None = None) -> NDArray[np.float32]:
        """Return the raw score (log-odds) of each column, or of those in *only*.

        *tables* have a row for each feature. They are never joined as a whole, which saves memory on a huge page.
        """
        return forests.score(self, tables, only)

    def probability(self, features: NDArray[Any]) -> NDArray[np.float32]:
        return sigmoid(self.score(features))


@lru_cache(maxsize=64)
def _feature_names(model: Forest) -> list[str]:
    return cast("list[str]", model.names.tolist())


def sigmoid(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)


@cache
def load(name: str) -> Forest:
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return Forest(**stored)


def probability_of(name: str, features: Mapping[str, float]) -> float:
    """Run the model *name* on one thing."""
    return float(load(name).require(features).probability(as_table(features)[:, None])[0])


def as_table(features: Mapping[str, Any]) -> NDArray[np.float32]:
    """Return a row for each feature. Beside arrays, a single number stands for a row of equal values."""
    rows = list(features.values())
    width = next((len(row) for row in rows if isinstance(row, np.ndarray) and row.ndim), None)
    return np.array(rows, np.float32) if width is None else arrays.stack(rows, width)


def as_tables(parts: Iterable[Mapping[str, Any]]) -> tuple[list[str], list[NDArray[np.float32]]]:
    """Return the features' names and a table for each part. A huge page then holds one part at a time in full."""
    names: list[str] = []
    tables = []
    for part in parts:
        names += part
        tables.append(as_table(part))
        del part
    return names, tables


def by_name(names: str, values: Iterable[Any], prefix: str = "") -> dict[str, Any]:
    """Pair *values* with *names*, which has a word for each."""
    return dict(zip(_split_names(names, prefix), values, strict=True))


@cache
def _split_names(names: str, prefix: str) -> list[str]:
    return [prefix + name for name in names.split()]
