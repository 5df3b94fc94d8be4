"""Tells whether a page's likeliest links are its list, or only what is left where the list is empty or has no links."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...models import forest, vocabulary
from ..links.roles import ROLES
from ..rows.row_groups import LIKELY_ROWS, best_row_group
from .features import list_features, page_features

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ..links.scoring import ScoredLinks

_SURE = 0.9
# Missing a list is worse than mistaking a box of links for one, so this threshold is low.
_LEAST = 0.05
_LEAST_FOR_MENU = 0.3
_MENU_ROLES = ROLES["menu"] | ROLES["footer"] | ROLES["side"]
_NOTHING_HERE = re.compile(vocabulary.pattern("stock_phrases.empty_list"), re.IGNORECASE)


def has_linked_list(tree: Tree, scored: ScoredLinks, probability: NDArray[np.float32]) -> bool:
    """*probability* is each link's, after the browser's boxes have adjusted it."""
    if probability.max() > _SURE or not tree.measures.length[0]:
        return True
    link = int(scored.table.node[probability.argmax()])
    least = _LEAST_FOR_MENU if _is_in_menu(tree, scored, link) else _LEAST
    if forest.probability_of("list_present", presence_features(tree, scored)) < least:
        return False
    rows = tree.once(best_row_group) if probability.max() < 0.5 else None
    if rows is None or rows[1] < np.clip(2 * probability.max(), LIKELY_ROWS, 0.5):
        return True
    nodes = rows[0].nodes
    return bool(nodes[0] <= link < tree.end[nodes[-1]])


def _is_in_menu(tree: Tree, scored: ScoredLinks, link: int) -> bool:
    if link < min(tree.find("h1", "main"), default=0):
        return True
    # An element that contains the page's own heading is not a menu, whatever its class says.
    is_wrapper = (tree.total(tree.tagged("h1", "main")) > 0) | tree.tagged("body")
    return bool(tree.inside((scored.table.ancestors.roles & _MENU_ROLES > 0) & ~is_wrapper)[link])


def presence_features(tree: Tree, scored: ScoredLinks) -> dict[str, float]:
    """Describe the page, its likeliest link, and any sign of a list that holds nothing."""
    lines, length = tree.lines, tree.measures.length
    short = np.flatnonzero((lines.measures.length < 70) & (lines.measures.link_length == 0))[:300]
    is_empty = tree.tagged("ul", "ol", "tbody", "table") & (tree.end - np.arange(tree.size) == 1)
    tables = tree.tagged("table") & (tree.total(tree.tagged("th")) > 1)
    signs = {
        "says_nothing_here": any(_NOTHING_HERE.search(tree.line_text(line)) for line in short.tolist()),
        "empty_lists": is_empty.sum(),
        "empty_tables": (tables & (tree.total(tree.tagged("td")) < 2)).sum(),
        "table_share": (length - tree.measures.link_length)[tables].max(initial=0) / (length[0] + 1),
    }
    best = np.concatenate([table[:, scored.probability.argmax()] for table in scored.features]).tolist()
    of_link = {f"link_{name}": value for name, value in zip(scored.names, best, strict=True)}
    return tree.once(page_features) | list_features(tree, scored) | signs | of_link
