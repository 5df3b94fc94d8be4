"""Reads microdata and RDFa, which say the same things in different attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...document.headline import likely_headline
from ...document.markup import item_properties, local_name
from ...values.images import image_url
from .json_ld import PRODUCT_TYPES

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_OPEN_GRAPH = ("og:", "product:", "article:", "fb:", "twitter:")
_GOOD_RELATIONS = {"hascurrencyvalue": "price", "hascurrency": "pricecurrency", "hasstockkeepingunit": "sku"}


def item_types(tree: Tree) -> dict[int, set[str]]:
    """Return the lower-case types of each node that opens a scope."""
    return {
        node: {local_name(name.rstrip("/")).lower() for name in names[:300].split()}
        for attribute in ("typeof", "itemtype")
        for node, names in tree.with_attr(attribute).items()
        if names
    }


def properties_of(tree: Tree) -> dict[str, list[int]]:
    """Return the nodes that have a property, by its lower-case name."""
    found: dict[str, list[int]] = {}
    for name, nodes in tree.once(item_properties).items():
        found.setdefault(local_name(name), []).extend(nodes)
    if any(tree.with_attr("typeof").values()):
        for node, names in tree.with_attr("property").items():
            for name in (names or "")[:200].lower().split():
                if not name.startswith(_OPEN_GRAPH):
                    found.setdefault(_GOOD_RELATIONS.get(key := local_name(name), key), []).append(node)
    return found


def scope_of(tree: Tree) -> Ints:
    """Return for each node the scope that its property belongs to."""
    return tree.nearest(tree.mask(tree.once(item_types))).take(tree.parent)


def product_scopes(tree: Tree) -> list[int]:
    return sorted(node for node, types in tree.once(item_types).items() if types & PRODUCT_TYPES)


def own_product_scope(tree: Tree) -> int | None:
    """Return the scope of the page's own product: 0 if there is none, ``None`` if it is in doubt."""
    scopes = tree.once(product_scopes)
    headline = int(tree.lines.node[tree.once(likely_headline)[0]]) if tree.line_texts else 0
    around = [node for node in scopes if node <= headline < tree.ends[node]]
    return None if len(scopes) > 1 and not around else (around or scopes or [0])[-1]


def value_of(tree: Tree, node: int) -> str:
    if tree.tags[node] == "img":
        return image_url(tree, node) or ""
    if value := tree.attr(node, "content").strip() or tree.attr(node, "resource"):
        return value
    if tree.tags[node] in ("data", "meter"):
        return tree.attr(node, "value")
    name = local_name(tree.attr(node, "itemprop") or tree.attr(node, "property"))
    is_address = tree.tags[node] == "link" or name in ("image", "availability", "url")
    if is_address and (href := tree.attr(node, "href")):
        return href
    inner = (child for child in tree.children(node)[:5] if tree.attr(child, "itemprop") == "name")
    return tree.short_text(node, 5000) or next((tree.attr(child, "content") for child in inner), "")
