"""Fits boosted trees with LightGBM and stores them in the form that `Forest` runs."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import lightgbm
import numpy as np

from scrapy_autoextract.extraction.models import forest
from scrapy_autoextract.extraction.models.forest import LEAVES, Forest

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from pathlib import Path

    from numpy.typing import NDArray

# One thread and a fixed seed make a rebuild give the same weights.
_DEFAULTS = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "learning_rate": 0.08,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def fit(
    features: NDArray[Any],
    targets: NDArray[Any],
    weights: NDArray[Any] | None,
    trees: int,
    names: Sequence[str],
    **options: Any,
) -> Forest:
    """Fit *targets* between 0 and 1. *features* has a row for each feature, as `Forest.score` takes it."""
    if len(set(names)) != len(features):
        raise ValueError(f"{len(features)} features need as many distinct names, not {len(set(names))}")
    data = lightgbm.Dataset(np.asarray(features, np.float32).T, targets, weight=weights)
    booster = lightgbm.train(_DEFAULTS | options, data, trees)
    return _convert([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names)


def save(model: Forest, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / f"{name}.npz", **vars(model))


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Make extraction run on the weights in *folder*, to score a fold that they have not seen."""
    shipped, forest.WEIGHTS = forest.WEIGHTS, folder
    forest.load.cache_clear()
    try:
        yield
    finally:
        forest.WEIGHTS = shipped
        forest.load.cache_clear()


def _convert(roots: list[dict[str, Any]], names: Sequence[str]) -> Forest:
    tests: dict[tuple[int, float], int] = {}
    test = np.zeros((LEAVES - 1, len(roots)), np.int32)
    ruled_out = np.zeros(test.shape, np.uint16)
    value = np.zeros((len(roots), LEAVES), np.float32)

    def walk(tree: int, node: dict[str, Any], first_leaf: int) -> int:
        if "leaf_value" in node:
            value[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = walk(tree, node["left_child"], first_leaf)
        place = node["split_index"], tree
        test[place] = tests.setdefault((node["split_feature"], node["threshold"]), len(tests))
        ruled_out[place] = (1 << middle) - (1 << first_leaf)
        return walk(tree, node["right_child"], middle)

    for tree, root in enumerate(roots):
        walk(tree, root, 0)
    feature, threshold = zip(*tests, strict=True)
    return Forest(
        np.array(feature, np.int16),
        np.array(threshold, np.float32),
        test,
        ruled_out,
        value,
        np.array(names, np.str_),
    )
