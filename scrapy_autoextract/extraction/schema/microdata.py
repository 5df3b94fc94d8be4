"""Reads microdata into the shape of JSON-LD."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..document.tree import Tree

NODE = "@node"

_MOST_PROPERTIES = 1000
_LONGEST_TEXT = 10_000
_MOST_ELEMENTS = 1000
_ADDRESS_PROPERTIES = frozenset({"url", "image", "contentUrl", "thumbnailUrl", "sameAs", "availability"})


def microdata(tree: Tree) -> list[dict[str, Any]]:
    """Return the top-level items. Each value is an object that also has its element, under `NODE`."""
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
                value["@value"] = _value(tree, node, name)
                holder.setdefault(name, []).append(value)
        if not names.startswith("mainEntity"):
            nested.add(node)
    return [thing for node, thing in things.items() if node not in nested]


def _value(tree: Tree, node: int, name: str) -> str | None:
    if stated := tree.attr(node, "content") or tree.attr(node, "datetime"):
        return stated
    address = tree.attr(node, "href") or tree.attr(node, "src")
    if address and (name in _ADDRESS_PROPERTIES or not tree.measures.length[node]):
        return tree.absolute(address)
    if tree.measures.length[node] > _LONGEST_TEXT or tree.ends[node] - node > _MOST_ELEMENTS:
        return None
    lines = tree.lines_in(node)
    return "\n".join(tree.line_texts[line] for line in lines) if len(lines) > 1 else tree.text(node)
