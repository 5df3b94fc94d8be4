"""Fits a model once without each fold, and once on everything."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.models.forest import as_table

from . import boosting
from .corpus import FOLDS

if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.models.forest import Forest


@dataclass(frozen=True, eq=False)
class Rows:
    """What one page adds to a model's training data."""

    fold: int
    features: NDArray[Any]
    targets: NDArray[Any]
    weights: NDArray[Any]

    @classmethod
    def of_one(cls, fold: int, features: Mapping[str, float], target: float, weight: float) -> Rows:
        return cls(fold, as_table(features)[:, None], np.array([target], float), np.array([weight]))


class Folds:
    def __init__(self, out: Path, kept: Path) -> None:
        self.folders: dict[int | None, Path] = {fold: kept / str(fold) for fold in FOLDS}
        """Where the weights go that have not seen each fold. Those under ``None`` have seen all."""
        self.folders[None] = out
        for folder in self.folders.values():
            folder.mkdir(parents=True, exist_ok=True)

    def fit(self, name: str, pages: list[Rows], trees: int, **options: Any) -> dict[int | None, Forest]:
        models = {}
        for held_out, folder in self.folders.items():
            used = [page for page in pages if page.fold != held_out]
            features = np.concatenate([page.features for page in used], axis=1)
            targets = np.concatenate([page.targets for page in used])
            weights = np.concatenate([page.weights for page in used])
            models[held_out] = boosting.fit(features, targets, weights, trees, **options)
            boosting.save(models[held_out], folder, name)
        return models
