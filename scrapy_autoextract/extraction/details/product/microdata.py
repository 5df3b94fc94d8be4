"""Finds the page's own product in its microdata or RDFa."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...document.headline import likely_headline
from ...values.microdata import item_types
from .json_ld import PRODUCT_TYPES

if TYPE_CHECKING:
    from ...document.tree import Tree


def product_scopes(tree: Tree) -> list[int]:
    return sorted(node for node, types in tree.once(item_types).items() if types & PRODUCT_TYPES)


def own_product_scope(tree: Tree) -> int | None:
    """Return the scope of the page's own product: 0 if there is none, ``None`` if it is in doubt."""
    scopes = tree.once(product_scopes)
    headline = int(tree.lines.node[tree.once(likely_headline)[0]]) if tree.line_texts else 0
    around = [node for node in scopes if node <= headline < tree.ends[node]]
    return None if len(scopes) > 1 and not around else (around or scopes or [0])[-1]
