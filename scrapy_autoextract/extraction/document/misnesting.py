"""Puts rows, cells and list items where a browser would.

After an unclosed ``<font>`` or ``<b>``, lxml nests each row in the one before. It also leaves cells with no row.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

    from ..types.arrays import Mask
    from .tree import Tree

_CELLS = ("td", "th")
_SECTIONS = ("table", "thead", "tbody", "tfoot")
_INLINE = ("font", "b", "i", "u", "em", "strong", "span", "small", "big", "a", "nobr")


def repair(tree: Tree) -> bool:
    """Move the misplaced elements of *tree*. Return whether there were any; *tree* is then out of date."""
    moves = []
    if not _parent_tags(tree, "tr").issubset(_SECTIONS):
        moves += _nested(tree, ("tr",), tree.tagged("table"))
    cell_parents = _parent_tags(tree, *_CELLS)
    if not cell_parents <= {"tr"}:
        moves += _nested(tree, _CELLS, tree.tagged("table", "tr"))
    if not _parent_tags(tree, "li").isdisjoint(_INLINE):
        moves += _nested(tree, ("li",), ~tree.tagged("li", *_INLINE))
    has_loose_cells = not cell_parents.isdisjoint(_SECTIONS)
    if not (moves or has_loose_cells):
        return False
    elements = tree.lxml_elements()
    # From the last to the first, so that each element is moved once and the order stays.
    for node, outermost in sorted(moves, reverse=True):
        elements[outermost].addnext(elements[node])
    for section in tree.find(*_SECTIONS) if has_loose_cells else ():
        _wrap_cells(elements[section])
    return True


def _parent_tags(tree: Tree, *tags: str) -> set[str]:
    return {tree.tags[tree.parents[node]] for tag in tags for node in tree.find(tag)}


def _nested(tree: Tree, tags: tuple[str, ...], is_boundary: Mask) -> list[tuple[int, int]]:
    """Return each of *tags* that is inside another with no boundary between, and the outermost such one."""
    above = tree.nearest(is_boundary | tree.tagged(*tags))[tree.parent].tolist()
    outermost: dict[int, int] = {}
    for node in tree.find(*tags):
        if tree.tags[above[node]] in tags:
            outermost[node] = outermost.get(above[node], above[node])
    return list(outermost.items())


def _wrap_cells(section: _Element) -> None:
    row = None
    for child in list(section):
        if child.tag in _CELLS and row is None:
            row = section.makeelement("tr")
            child.addprevious(row)
        elif child.tag == "tr" or child.tag in _SECTIONS:
            row = None
        if row is not None:
            row.append(child)
