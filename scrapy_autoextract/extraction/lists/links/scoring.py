"""Rates each link as an entry: once by itself, then again beside its rivals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...models import forest
from .features import as_matrix, link_feature_parts
from .link_table import page_link_table
from .second_pass_features import second_pass_features

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .link_table import LinkTable

_LEAST_SHARE_OF_BEST = 0.01


@dataclass(frozen=True, eq=False)
class FirstPass:
    table: LinkTable
    features: list[NDArray[np.float32]]
    """Tables that together have a row for each feature."""
    probability: NDArray[np.float32]
    names: tuple[str, ...]
    """Of the features."""


def first_pass(tree: Tree) -> FirstPass | None:
    """Return ``None`` for a page with no links. Call it through `Tree.once`."""
    table = tree.once(page_link_table)
    if table is None:
        return None
    names, features = forest.as_tables(link_feature_parts(tree, table))
    probability = forest.sigmoid(forest.load("list_first").require(names).score(*features))
    return FirstPass(table, features, probability, tuple(names))


def second_pass_links(scored: FirstPass) -> Mask:
    """Return the links that deserve the second model's time."""
    kept: Mask = (
        scored.table.same_style.max(scored.probability) > _LEAST_SHARE_OF_BEST * scored.probability.max()
    )
    return kept


def entry_probabilities(tree: Tree) -> NDArray[np.float32]:
    """Return each link's chance of being an entry. Call it through `Tree.once`."""
    scored = tree.once(first_pass)
    if scored is None:
        return np.zeros(0, np.float32)
    return second_pass(tree, scored, forest.load("list_second"))


def second_pass(tree: Tree, scored: FirstPass, model: forest.Forest) -> NDArray[np.float32]:
    probability, kept = scored.probability.copy(), second_pass_links(scored)
    named = second_pass_features(tree, scored.table, scored.probability)
    model, context = model.require([*scored.names, *named]), as_matrix(named)
    probability[kept] = forest.sigmoid(model.score(*scored.features, context, only=np.flatnonzero(kept)))
    return probability
