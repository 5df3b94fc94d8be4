"""Trains the model that says how far a body can be trusted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .folds import Folds, Rows

if TYPE_CHECKING:
    from .samples import Sample

# The target rises from 0 to 1 between these F1 scores, because labels differ by about as much on captions
# and bylines.
_WRONG, _RIGHT = 0.85, 0.92
_BAD, _BAD_WEIGHT = 0.6, 4.0  # trusting a body with a lower F1 harms a user more than trusting a near miss
_SOURCE_WEIGHTS = {"sites": 0.2, "generated": 0.05}  # these pages are easier than most real ones
# Few bodies are wrong, so each of these features may only raise, or only lower, the confidence.
_RAISING = (
    *("expected_f1", "sureness", "container_fit", "unbroken", "headline_sureness"),
    *("is_plain_article", "is_news", "is_article", "og_article"),
)
_LOWERING = (
    *("missed", "doubt", "doubtful_share", "linked", "missed_within", "prose_left_out", "unsure_share"),
    *("is_product", "og_product", "is_list"),
)
_OPTIONS: dict[str, Any] = {"num_leaves": 6, "learning_rate": 0.07, "extra_trees": True}


def confidence_row(sample: Sample, features: dict[str, float], f1: float) -> Rows:
    weight = _SOURCE_WEIGHTS.get(sample.source, 1.0) * (_BAD_WEIGHT if f1 < _BAD else 1.0)
    return Rows.of_one(sample.fold, features, float(np.interp(f1, (_WRONG, _RIGHT), (0, 1))), weight)


def train_confidence(rows: list[Rows], names: list[str], folds: Folds) -> None:
    signs = [(name in _RAISING) - (name in _LOWERING) for name in names]
    folds.fit("confidence", rows, 450, names=names, monotone_constraints=signs, **_OPTIONS)
