"""Reads the names and labels of elements that many links share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...document.tree import Tree

_LONGEST = 300


def short_attrs(tree: Tree, node: int) -> dict[str, str]:
    """Return the start of each attribute, so that a huge one is not copied for every link below it."""
    known = tree.once(_known)
    if (attrs := known.get(node)) is None:
        attrs = known[node] = {name: value[:_LONGEST] for name, value in tree.attrs(node).items()}
    return attrs


def class_of(tree: Tree, node: int) -> str:
    known = tree.once(_known_classes)
    if (name := known.get(node)) is None:
        name = known[node] = tree.attr(node, "class")[:_LONGEST]
    return name


def _known_classes(tree: Tree) -> dict[int, str]:
    return {}


def _known(tree: Tree) -> dict[int, dict[str, str]]:
    return {}
