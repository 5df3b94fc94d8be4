"""Reads what a cell shows where its text does not say it: a picture's meaning, and not a hidden sort key."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...models import vocabulary
from .grid import table_parts

if TYPE_CHECKING:
    from ...document.tree import Tree

_MOST_NODES = 8
_LONGEST_LABEL = 100
_ANSWERS = {
    answer: re.compile(rf"(?<![a-z])(?:{vocabulary.pattern(f'lists.{answer}')})(?![a-z])")
    for answer in ("no", "yes")
}
_HIDING = re.compile(
    r"(?:^| )(?:hidden|hide|d-none|invisible|sr-only|visually-?hidden|sort-?_?(?:key|value))(?: |$)"
)
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[-:]")


def picture_label(tree: Tree, cell: int) -> str:
    """Return the words that the markup gives a picture in *cell*."""
    nodes = range(cell, min(tree.ends[cell], cell + _MOST_NODES))
    labels = (
        tree.raw_text(node) if name == "title" == tree.tags[node] else tree.attr(node, name)
        for name in ("alt", "aria-label", "title")
        for node in nodes[1:]
    )
    return " ".join(next(filter(str.strip, labels), "")[:_LONGEST_LABEL].split())


def shown_value(tree: Tree, cell: int) -> str:
    """Return the meaning of a cell that has no word: its picture's label, its tick, or ``yes`` or ``no``."""
    nodes = range(cell + 1, min(tree.ends[cell], cell + _MOST_NODES))
    if any(tree.tags[node] in ("a", "button") for node in nodes):
        return ""
    if label := picture_label(tree, cell):
        return label
    if text := tree.short_text(cell, 4):
        return text if any(pattern.match(text) for pattern in _ANSWERS.values()) else ""
    for node in nodes:
        # A box that can be ticked selects the row, and is no value of it.
        if tree.tags[node] == "input" and {"disabled", "readonly"} & tree.attrs(node).keys():
            return "yes" if "checked" in tree.attrs(node) else "no"
        name = f"{tree.attr(node, 'src')[-200:].rpartition('/')[2]} {tree.attr(node, 'class')[:200]}".lower()
        if tree.tags[node] in ("img", "i", "span", "svg"):
            for answer, pattern in _ANSWERS.items():
                if pattern.search(name):
                    return answer
    return ""


def hidden_keys(tree: Tree, first: int, stop: int) -> list[int]:
    """Return the elements from *first* to *stop* that a class hides, in cells that also show something else."""
    nodes = [node for node in tree.find("span", "div", "i") if first <= node < stop]
    hidden = [
        node
        for node, name in zip(nodes, tree.attr_of_each(nodes, "class"), strict=True)
        if name and _HIDING.search(name[:200].lower()) and not _SHOWN_ON_WIDE_SCREENS.search(name[:200])
    ]
    if not hidden:
        return []
    cell, length = tree.nearest(tree.once(table_parts).is_cell), tree.measures.length
    return [node for node in hidden if cell[node] and 0 < length[node] < length[cell[node]]]
