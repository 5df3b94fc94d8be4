"""Tells list pages from detail pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...models import forest
from ..links.indexes import folder_links
from ..links.scoring import scored_links
from ..rows.row_groups import LIKELY_ROWS, best_row_group
from .features import list_features, page_features

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ..rows.row_groups import RowGroup

SURE = 0.03
"""A page that the first model rates lower is a detail page, and its links are not scored."""


def list_probability(tree: Tree) -> float:
    """Return the chance that the page is there to list its entries; 0 if it has no text."""
    return tree.once(_list_probability)


def _list_probability(tree: Tree) -> float:
    if not tree.measures.length[0]:
        return 0.0
    if tree.once(folder_links):
        return 1.0
    features = tree.once(page_features)
    quick = forest.probability_of("kind_glance", features)
    if quick < SURE:
        return quick
    scored = tree.once(scored_links)
    linked = forest.probability_of("kind_close", features | list_features(tree, scored)) if scored else 0.0
    return linked if linked > 0.5 else max(linked, _of_unlinked_rows(tree, features))


def has_unlinked_rows(tree: Tree) -> bool:
    best = tree.once(best_row_group)
    return best is not None and best[1] >= LIKELY_ROWS


def _of_unlinked_rows(tree: Tree, features: dict[str, float]) -> float:
    best = tree.once(best_row_group)
    if best is None or not has_unlinked_rows(tree):
        return 0.0
    return forest.probability_of("kind_rows", with_rows(features, best[0]))


def with_rows(features: dict[str, float], group: RowGroup) -> dict[str, float]:
    return features | {f"rows_{name}": value for name, value in group.features.items()}
