"""Gathers the pairs of a page, and keeps those that are about its own subject."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import named
from .boxes import box_pairs, definition_pairs
from .lines import line_pairs
from .tables import table_pairs

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..posts import Discussion
    from .pair import Pair

MAX_ATTRIBUTES = 200

_FRAME_NAMES = (
    *("footer", "copyright", "navbar", "navigation", "menu", "breadcrumb", "pagination", "pager", "cookie"),
    *("consent", "newsletter", "login", "modal", "related", "recommend", "comment", "share", "minicart"),
)
_FRAME_ROLES = ("navigation", "contentinfo", "banner", "dialog", "search", "menu")
_MOST_COPIES = 2
_MOST_LINKED_VALUES = 8


def all_pairs(tree: Tree) -> list[Pair]:
    """Return every pair in page order, menus and footers included. Call it through `Tree.once`."""
    if not tree.line_texts:
        return []
    found: dict[tuple[int, str], Pair] = {}
    for source in table_pairs, definition_pairs, line_pairs, box_pairs:
        for pair in source(tree):
            found.setdefault((int(tree.line_at[pair.label_node]), pair.label), pair)
    return sorted(found.values(), key=lambda pair: pair.label_node)


def page_pairs(discussion: Discussion) -> list[Pair]:
    """Return the pairs that are about the page's subject: none from its frame, its posts or rows of teasers."""
    body, tree = discussion.body, discussion.tree
    if not (pairs := tree.once(all_pairs)):
        return []
    line = np.minimum(tree.line_at.take([pair.label_node for pair in pairs]), len(body.kept) - 1)
    is_frame = _frame(tree, body.kept)
    by_label = defaultdict(list)
    for pair, number in zip(pairs, line.tolist(), strict=True):
        if _is_links(tree, pair) or not any(map(str.isalnum, pair.value)):
            continue
        if not (
            is_frame[pair.label_node] or is_frame[pair.value_node] or discussion.is_in_header_or_reply(number)
        ):
            by_label[pair.label].append(pair)
    # A label with many values belongs to each card of a list, or to each speaker of an interview.
    own = (found for found in by_label.values() if len({pair.values for pair in found}) <= _MOST_COPIES)
    return sorted((pair for found in own for pair in found), key=lambda pair: pair.label_node)


def find_attributes(discussion: Discussion) -> dict[str, str]:
    """Return the value of each label. Of two values, the first is kept."""
    found: dict[str, str] = {}
    for pair in page_pairs(discussion):
        if len(found) < MAX_ATTRIBUTES:
            found.setdefault(pair.label, pair.value)
    return found


def _is_links(tree: Tree, pair: Pair) -> bool:
    """Return whether a pair is a linked headline with a colon in it, or a menu under its heading."""
    if pair.source in ("line", "boxes") and tree.in_link[pair.label_node] and tree.in_link[pair.value_node]:
        return True
    measures, node = tree.measures, pair.value_node
    is_long = len(pair.values) > _MOST_LINKED_VALUES or (
        len(pair.values) > 2 and len(pair.value) > 40 * len(pair.values)
    )
    return bool(
        is_long and pair.source != "table" and measures.link_length[node] > 0.7 * measures.length[node]
    )


def _frame(tree: Tree, kept: Mask) -> Mask:
    """Return which nodes are in the site's menus, footer or forms. A wrapper of the body is none of them."""
    length = tree.measures.length
    body = tree.total(np.bincount(tree.lines.node, tree.lines.measures.length * kept, tree.size))
    is_apart = (body <= 0.3 * body[0]) & (tree.total(tree.tagged("h1")) == 0) & (length < length[0])
    in_article = tree.inside(tree.tagged("article", "main"))
    is_marked = tree.tagged("nav", "dialog", "select", "button") | (
        tree.tagged("footer", "header") & ~in_article
    )
    is_marked |= tree.mask(node for node, role in tree.with_attr("role").items() if role in _FRAME_ROLES)
    typed = [
        node for node in tree.find("input") if tree.attr(node, "type") in ("", "text", "email", "password")
    ]
    fields = tree.total(tree.mask(typed) | tree.tagged("textarea"))
    is_marked |= tree.tagged("form") & (fields > 0) & (length < 150 * fields + 300) & (fields > 1)
    is_marked |= tree.tagged("tr", "p", "li", "label", "dd") & (fields > 0) & (length < 200)
    return tree.inside((is_marked | named(tree, *_FRAME_NAMES)) & is_apart)
