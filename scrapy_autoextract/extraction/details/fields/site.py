"""The name of the site, which is neither a title nor an author."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import leads_home, letters, plain
from ...document.markup import json_ld, meta_tags, strings_of, types_of

if TYPE_CHECKING:
    from ...document.tree import Tree

_FIRST_LINKS = 8
_HOST = re.compile(r"https?://(?:www\.)?([^/:?#]{1,253})")


def declared_site_names(tree: Tree) -> list[str]:
    """Return the names that the markup gives the site, the most direct first."""
    meta = tree.once(meta_tags)
    names = meta.get("og:site_name", [])[:1] + meta.get("sitename", [])[:1]
    for thing in tree.once(json_ld)[:50]:
        names += strings_of(thing.get("publisher"))[:1]
        if types_of(thing) & {"website", "newsmediaorganization"}:
            names += strings_of(thing.get("name"))[:1]
    names += meta.get("application-name", [])[:1]
    return [name for name in map(plain, names) if name and "://" not in name]


def site_keys(tree: Tree) -> frozenset[str]:
    """Return the `letters` of the site's names, of its link home, and of its host."""
    names = [*tree.once(declared_site_names)]
    if host := _HOST.match(tree.url or ""):
        names += host[1], *(label for label in host[1].split(".")[:-1] if len(label) > 2)
    homes = (node for node in tree.find("a")[:_FIRST_LINKS] if leads_home(tree, node))
    names += (tree.short_text(node, 80) for node in homes)
    return frozenset(filter(None, map(letters, names)))


def site_likeness(tree: Tree, key: str) -> float:
    """Return 1 if *key* is the site's name, and less if one only holds the other."""
    likeness = 0.0
    for name in tree.once(site_keys):
        if name in key or key in name:
            likeness = max(likeness, min(len(name), len(key)) / max(len(name), len(key)))
    return likeness
