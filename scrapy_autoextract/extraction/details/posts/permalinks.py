"""Finds the address of each post."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .spans import Spans

_NUMBER = re.compile(r"\d{1,20}")
_MOST_ELEMENTS = 300


def permalinks(tree: Tree, posts: Spans, texts: list[range]) -> list[str | None]:
    """Return each post's link to itself, or else the page's address with the post's anchor. No two are equal."""
    urls = [_permalink(tree, posts, post, text) for post, text in enumerate(texts)]
    copies = Counter(urls)
    return [url if copies[url] == 1 else None for url in urls]


def _permalink(tree: Tree, posts: Spans, post: int, text: range) -> str | None:
    start, stop = int(posts.node[post]), int(posts.node_stop[post])
    inside = range(start, min(stop, start + _MOST_ELEMENTS))
    own = [node for node in inside if tree.line_at[node] <= text.start or tree.line_at[node] >= text.stop]
    anchors = [name for node in (start, *_around(tree, posts, post), *own) if (name := _anchor(tree, node))]
    hrefs = [href for node in own if tree.tags[node] == "a" and (href := tree.attr(node, "href")[:2000])]
    own_links = [href for href in hrefs if unquote(href.partition("#")[2]) in anchors]
    # The shortest is the plain link, as against "reply to" or "report" with the same anchor.
    for href in sorted(own_links, key=lambda href: (not _NUMBER.search(href.partition("#")[2]), len(href))):
        if _is_unique(tree, unquote(href.partition("#")[2])):
            return _with_anchor(tree, href) if href.startswith("#") else tree.absolute(href)
    unique = [name for name in anchors if _is_unique(tree, name)]
    usable = [name for name in unique if _NUMBER.search(name) or name == tree.attr(start, "id")]
    return _with_anchor(tree, "#" + quote(usable[0], safe=":/@!$&*+,;=")) if usable else None


def _around(tree: Tree, posts: Spans, post: int) -> list[int]:
    """Return the wrappers that hold no earlier text, and the empty anchors just before them."""
    found, node = [], int(posts.node[post])
    earliest = int(posts.node[post - 1]) if post else 0
    for before in range(node - 1, max(node - 6, earliest), -1):
        is_wrapper = tree.ends[before] > node
        if tree.line_at[before] != tree.line_at[node] or (
            is_wrapper and _holds_sibling(tree, posts, post, before)
        ):
            break
        found.append(before)
    return found


def _holds_sibling(tree: Tree, posts: Spans, post: int, wrapper: int) -> bool:
    """Return whether *wrapper* also holds the next post, other than as a nested reply."""
    if post + 1 == len(posts) or posts.node[post + 1] >= tree.ends[wrapper]:
        return False
    return bool(tree.depth[posts.node[post + 1]] <= tree.depth[posts.node[post]])


def _anchor(tree: Tree, node: int) -> str:
    return (tree.attr(node, "id") or (tree.attr(node, "name") if tree.tags[node] == "a" else ""))[:200]


def _anchor_counts(tree: Tree) -> Counter[str]:
    return Counter(tree.with_attr("id").values()) | Counter(tree.attr_of_each(tree.find("a"), "name"))


def _is_unique(tree: Tree, name: str) -> bool:
    return tree.once(_anchor_counts)[name] == 1


def _with_anchor(tree: Tree, anchor: str) -> str:
    return (tree.url or "").partition("#")[0] + anchor
