"""What a page's template calls its elements: classes, ids, roles and item properties."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..kernels import arrays, strings

if TYPE_CHECKING:
    from ..types.arrays import Ints, Mask
    from .tree import Tree

_NAME_LENGTH = 160
_DIALOG_SHARE = 0.4  # of the page's text
_WORD_GAP = re.compile(r"[^A-Za-z0-9\n]+|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, eq=False)
class Names:
    distinct: list[str]
    of_node: Ints
    """An index into `distinct`. An element with no text has the empty name."""
    index: strings.Index
    """Of `distinct` in lower case."""


_ASIDE_NAMES = ("comment", "related", "sidebar", "widget", "teaser", "card", "recommend", "popular", "footer")


def names_of(tree: Tree) -> Names:
    nodes = np.flatnonzero(tree.measures.length)
    names = ["", *tree.names(nodes.tolist())]
    of_node = np.zeros(tree.size, np.int64)
    of_node[nodes] = arrays.numbered(names)[1:]
    distinct = [name[:_NAME_LENGTH] for name in dict.fromkeys(names)]
    return Names(distinct, of_node, strings.Index([name.replace("İ", "I").lower() for name in distinct]))


def named(tree: Tree, *parts: str) -> Mask:
    """Return which elements have text, and one of the lower-case *parts* in their name."""
    names = tree.once(names_of)
    return names.index.containing(parts).take(names.of_node)


def in_named(tree: Tree, *parts: str, share: float = 0.5) -> Mask:
    """Return which nodes are inside an element so named that holds at most *share* of the page's text."""
    length = tree.measures.length
    return tree.inside(named(tree, *parts) & (length <= share * length[0]))


def name_words(name: str) -> str:
    """Return *name* as lower-case words.

    >>> name_words("product__oldPrice")
    'product old price'
    """
    return _WORD_GAP.sub(" ", name).lower()


def called(tree: Tree, words: str) -> Mask:
    """Return which elements have text, and whole words in their name that match the pattern *words*."""
    joined, ends = tree.once(_worded_names)
    places = [match.start() for match in re.finditer(rf"\b(?:{words})\b", joined)]
    matches = np.zeros(len(ends), np.bool_)
    matches[np.searchsorted(ends, places, side="right")] = True
    return matches.take(tree.once(names_of).of_node)


def _worded_names(tree: Tree) -> tuple[str, Ints]:
    names = [name_words(name.replace("\n", " ")) for name in tree.once(names_of).distinct]
    return "\n".join(names), np.cumsum([len(name) + 1 for name in names])


def asides(tree: Tree) -> Mask:
    """Return which nodes the template sets apart from the page's own content."""
    return in_named(tree, *_ASIDE_NAMES, share=0.4) | tree.inside(tree.tagged("aside", "nav"))


def in_dialogs(tree: Tree) -> Mask:
    """Return which nodes are in a dialog. A wrapper of the page may be named for one, or hidden while it loads."""
    is_named, length = named(tree, "modal", "dialog", "popup") | tree.tagged("dialog"), tree.measures.length
    is_small = length < _DIALOG_SHARE * length[0]
    is_closed = tree.concealing | tree.mask(
        node for node in tree.find("dialog") if "open" not in tree.attrs(node)
    )
    return tree.inside((is_named & is_closed) | ((is_named | is_closed) & is_small))
