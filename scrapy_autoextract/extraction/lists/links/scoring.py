"""Rates each link as an entry."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...models import forest
from .features import link_feature_parts
from .link_table import page_link_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from .link_table import LinkTable


@dataclass(frozen=True, eq=False)
class ScoredLinks:
    table: LinkTable
    features: list[NDArray[np.float32]]
    """Tables that together have a row for each feature."""
    probability: NDArray[np.float32]
    names: tuple[str, ...]
    """Of the features."""


def scored_links(tree: Tree) -> ScoredLinks | None:
    """Return ``None`` for a page with no links. Call it through `Tree.once`."""
    table = tree.once(page_link_table)
    if table is None:
        return None
    names, features = forest.as_tables(link_feature_parts(tree, table))
    probability = forest.sigmoid(forest.load("list_links").require(names).score(*features))
    return ScoredLinks(table, features, probability, tuple(names))


def entry_probabilities(tree: Tree) -> NDArray[np.float32]:
    """Return each link's chance of being an entry."""
    scored = tree.once(scored_links)
    return np.zeros(0, np.float32) if scored is None else scored.probability
