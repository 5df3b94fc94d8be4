"""What a page declares about itself: meta tags, link relations and JSON-LD.

Call these through `Tree.once`, so that a page is read once whoever asks.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .tree import Tree


def meta_tags(tree: Tree) -> dict[str, list[str]]:
    """Return the values of the meta tags by lower-case name."""
    found: dict[str, list[str]] = {}
    for node in tree.find("meta"):
        attrs = tree.attrs(node)
        if content := attrs.get("content", "").strip():
            for key in "property", "name", "itemprop", "http-equiv":
                if key in attrs:
                    found.setdefault(attrs[key].strip().lower(), []).append(content)
    return found


def link_relations(tree: Tree) -> dict[str, list[int]]:
    """Return the ``<link>`` nodes by lower-case relation."""
    found: dict[str, list[int]] = {}
    for node in tree.find("link"):
        for relation in tree.attr(node, "rel").lower().split():
            found.setdefault(relation, []).append(node)
    return found


def json_ld(tree: Tree) -> list[dict[str, Any]]:
    """Return the top-level JSON-LD objects, with lists and graphs opened."""
    found = []
    for node in tree.find("script"):
        if "ld+json" not in tree.attr(node, "type").lower():
            continue
        try:
            pending = [json.loads(tree.raw_text(node), strict=False)]
        except (ValueError, RecursionError):
            continue  # broken markup is common, and the visible page still speaks
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value)
            elif isinstance(value, dict):
                found.append(value)
                pending += value.get("mainEntity"), value.get("@graph")
    return found


def types_of(thing: dict[str, Any]) -> set[str]:
    """Return the schema.org types of a JSON-LD object, in lower case."""
    declared = thing.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return {name.rpartition("/")[2].lower() for name in names if isinstance(name, str)}
