"""The arrays that the kernels and their callers exchange."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class ForestArrays:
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
