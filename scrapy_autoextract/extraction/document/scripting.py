"""Signs in the markup that a script will add to the page."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .tree import Tree

_ENDLESS_NAME = re.compile(r"infinite|endless|sentinel|load-?_?more|scroll-?_?(?:load|trigger)", re.I)
_WATCHES_SCROLL = re.compile(r"IntersectionObserver|onscroll|['\"]scroll['\"]|\.scroll\(")
_FETCHES = re.compile(r"\bfetch\(|XMLHttpRequest|\.ajax\(|\$\.(?:get|post)|axios")
_ADDS_ELEMENTS = re.compile(r"append|insertAdjacent|innerHTML")
# A large bundle contains such words on every page, so only a small script counts.
_LONGEST_OWN_SCRIPT = 8000


def has_scripts(tree: Tree) -> bool:
    return bool(_scripts(tree))


def loads_on_scroll(tree: Tree, last_entry: int) -> bool:
    scripts = _scripts(tree)
    for node in scripts:
        code = tree.raw_text(node)
        if len(code) < _LONGEST_OWN_SCRIPT and all(
            sign.search(code) for sign in (_WATCHES_SCROLL, _FETCHES, _ADDS_ELEMENTS)
        ):
            return True
    around = np.flatnonzero(tree.end[:last_entry] > last_entry).tolist()
    after = range(last_entry, min(last_entry + 60, tree.size))
    return bool(scripts) and any(
        _ENDLESS_NAME.search(tree.attr(node, "id") + " " + tree.attr(node, "class"))
        for node in (*around, *after)
    )


def _scripts(tree: Tree) -> list[int]:
    return [node for node in tree.find("script") if "json" not in tree.attr(node, "type")]
