"""Finds the boxes that style sheets make of plain elements: tabs and admonitions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.names import called

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask

_LONGEST_LABEL = 60


def tab_labels(tree: Tree) -> dict[int, int]:
    """Return the label of each tab panel. The page shows all labels first, which in text would part them."""
    panels = np.flatnonzero(called(tree, "tabpanel|tabbed block")).tolist()
    if not panels:
        return {}
    is_label = called(tree, "tabbed labels").take(tree.parent) & tree.tagged("label")
    is_label |= tree.mask(node for node, role in tree.with_attr("role").items() if role == "tab")
    labels = np.flatnonzero(is_label & (tree.measures.length < _LONGEST_LABEL)).tolist()
    if len(labels) == len(panels):
        return dict(zip(panels, labels, strict=True))
    by_id = {tree.attr(label, "aria-controls") or tree.attr(label, "href")[1:]: label for label in labels}
    return {panel: by_id[name] for panel in panels if (name := tree.attr(panel, "id")) and name in by_id}


def admonitions(tree: Tree) -> Mask:
    """Return which nodes are a note or warning that is set apart from the text."""
    is_named = called(tree, "admonition|admonitionblock|callout|markdown alert") & tree.tagged("div", "aside")
    is_box: Mask = is_named & ~tree.inside(is_named).take(tree.parent)
    return is_box


def admonition_titles(tree: Tree) -> Mask:
    is_title = called(tree, "(?:admonition|callout|alert) (?:title|heading)")
    is_short: Mask = is_title & (tree.measures.length < _LONGEST_LABEL) & tree.tagged("p", "div")
    return is_short
