"""Reads the entries that a page declares in ``ItemList`` markup."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...document.markup import json_ld, types_of
from .anchors import without_anchor

if TYPE_CHECKING:
    from ...document.tree import Tree


def declared_lists(tree: Tree) -> list[set[str]]:
    """Return the addresses of each declared list."""
    scripts = (node for node in tree.find("script") if "json" in tree.attr(node, "type"))
    if not any('ItemList"' in tree.raw_text(node) for node in scripts):
        return []
    found = []
    for thing in tree.once(json_ld):
        members = thing.get("itemListElement")
        if "itemlist" in types_of(thing) and isinstance(members, list):
            urls = (tree.absolute(address) for member in members if (address := _address(member)))
            found.append({without_anchor(url) for url in urls if url})
    return found


def _address(member: Any) -> str | None:
    if not isinstance(member, dict):
        return member if isinstance(member, str) else None
    item = member.get("item")
    values = (item.get("url"), item.get("@id")) if isinstance(item, dict) else (item,)
    return next((value for value in (member.get("url"), *values) if isinstance(value, str)), None)
