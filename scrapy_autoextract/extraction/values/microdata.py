"""Reads microdata and RDFa, which say the same things in different attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..document.markup import item_properties, local_name
from .images import image_url

if TYPE_CHECKING:
    from ..document.tree import Tree
    from ..types.arrays import Ints

NODE = "@node"

_MOST_PROPERTIES = 1000
_LONGEST_TEXT = 10_000
_MOST_ELEMENTS = 1000
_ADDRESS_PROPERTIES = frozenset({"url", "image", "contentUrl", "thumbnailUrl", "sameAs", "availability"})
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


def microdata(tree: Tree) -> list[dict[str, Any]]:
    """Return the top-level items in the shape of JSON-LD.

    Each value is an object that also has its element, under `NODE`.
    """
    scopes = list(tree.with_attr("itemscope"))
    if not scopes:
        return []
    owner = tree.nearest(tree.mask(scopes))
    things: dict[int, dict[str, Any]] = {
        node: {"@type": tree.attr(node, "itemtype").split(), NODE: node} for node in scopes
    }
    properties = [(node, names) for node, names in tree.with_attr("itemprop").items() if names]
    nested = set()
    for node, names in properties[:_MOST_PROPERTIES]:
        holder = things.get(int(owner[tree.parents[node]]))
        if holder is None or not node:
            continue
        for name in names.split()[:5]:
            if not name.startswith("@"):
                value = things.get(node, {NODE: node})
                value["@value"] = value_of(tree, node) or None
                holder.setdefault(name, []).append(value)
        if not names.startswith("mainEntity"):
            nested.add(node)
    return [thing for node, thing in things.items() if node not in nested]


def value_of(tree: Tree, node: int) -> str:
    """Return the value of the property on *node*. Its text keeps its lines."""
    if (
        stated := tree.attr(node, "content").strip()
        or tree.attr(node, "resource")
        or tree.attr(node, "datetime")
    ):
        return stated
    if tree.tags[node] == "img":
        return image_url(tree, node) or ""
    if tree.tags[node] in ("data", "meter"):
        return tree.attr(node, "value")
    names = (tree.attr(node, "itemprop") or tree.attr(node, "property"))[:200].split()
    address = tree.attr(node, "href") or tree.attr(node, "src")
    if address and (not tree.measures.length[node] or _ADDRESS_PROPERTIES & set(map(local_name, names))):
        return tree.absolute(address) or ""
    if tree.measures.length[node] > _LONGEST_TEXT or tree.ends[node] - node > _MOST_ELEMENTS:
        return ""
    lines = tree.lines_in(node)
    text = "\n".join(tree.line_texts[line] for line in lines) if len(lines) > 1 else tree.text(node)
    inner = (child for child in tree.children(node)[:5] if tree.attr(child, "itemprop") == "name")
    return text or next((tree.attr(child, "content") for child in inner), "")
