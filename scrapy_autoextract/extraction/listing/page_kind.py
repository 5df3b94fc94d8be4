"""Tells list pages from detail pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import forest
from .kind_features import list_features, page_features
from .scoring import first_pass

if TYPE_CHECKING:
    from ..document.tree import Tree

SURE = 0.03
"""A page that a glance rates lower is a detail page, and its links are not scored."""


def list_probability(tree: Tree) -> float:
    """Return the chance that the page is there to link to its entries; 0 if it has no text."""
    return tree.once(_list_probability)


def _list_probability(tree: Tree) -> float:
    if not tree.measures.length[0]:
        return 0.0
    features = page_features(tree)
    quick = _run("kind_glance", features)
    if quick < SURE:
        return quick
    scored = tree.once(first_pass)
    if scored is None:
        return 0.0
    return _run("kind_close", features + list_features(tree, scored))


def _run(model: str, features: list[float]) -> float:
    return float(forest.load(model).probability(np.array(features, np.float32)[:, None])[0])
