"""Finds where a row begins if it is a run of sibling elements, and its link is not in the first of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING

from ..links.element_attrs import class_of
from ..links.structure import HEADINGS
from ..tables.grid import table_parts

if TYPE_CHECKING:
    from ...document.tree import Tree

Span = tuple[int, int, int]
"""An element, and the slots at which its row starts and stops."""
Look = tuple[object, ...]

_FARTHEST = 12  # lines
_SAMPLE, _FEW = 20, 3
_MOST_ROWS = 0.75
_LONGEST_STAMP = 40


def with_leads(tree: Tree, spans: list[Span], *, is_titled: bool) -> list[Span]:
    """Move the lines that open each row, such as a name above a link, from the row before to their own.

    Text between two links may belong to either. It opens a row if the first link has its like above it, and the last
    link has none below it. *is_titled* says that the links are headlines, which only a short line can precede.
    """
    families = defaultdict(list)
    for place, (node, _, _) in enumerate(spans):
        families[tree.parents[node]].append((place, spans[place]))
    # A link may be a few words in one cell, of the second of two table rows.
    rows = tree.once(table_parts).row[[node for node, _, _ in spans]].tolist() if tree.find("tr") else []
    for place, row in enumerate(rows):
        if 0 < row < spans[place][0]:
            families[tree.parents[row]].append((place, (row, int(tree.opening[row]), int(tree.closing[row]))))
    result = spans.copy()
    for family in families.values():
        looks = [_first_look(tree, node) for _, (node, _, _) in family[: _FEW + 1]]
        if len(looks) > _FEW and looks[0] not in looks[1:]:
            del family[0]  # a link of another kind above the list
        if len(family) > 1 and (moved := _moved(tree, [span for _, span in family], is_titled)):
            for (place, _), span in zip(family, moved, strict=True):
                result[place] = span
    return result


def _moved(tree: Tree, rows: list[Span], is_titled: bool) -> list[Span]:
    """Return *rows*, which are siblings, with their leads, or ``[]`` if they have none."""
    nodes = sorted({node for node, _, _ in rows})
    # With a lead in each row, some text stands between any two.
    between = tree.length_between(tree.closing[nodes[:-1]], tree.opening[nodes[1:]])
    if 2 * len(nodes) <= len(rows) or between.min() <= 0:
        return []
    gaps = [_lines_between(tree, before, node) for before, node in pairwise([None, *nodes, None])]
    opening = _opening_looks(tree, gaps, is_titled)
    opening -= {_first_look(tree, node) for node in nodes[:_SAMPLE]}
    if not opening:
        return []
    starts = {}
    for node, gap in zip(nodes, gaps, strict=False):
        last = {_look(tree, line): line for line in gap[-_FARTHEST:]}
        lines = [last[look] for look in opening if look in last]
        starts[node] = _start_at(tree, min(lines), node) if lines else (node, int(tree.opening[node]))
    stops = {node: starts[following][1] for node, following in pairwise(nodes)}
    return [
        (starts[node][0], min(start, starts[node][1]), min(stop, stops.get(node, stop)))
        for node, start, stop in rows
    ]


def _lines_between(tree: Tree, before: int | None, after: int | None) -> range:
    """Return the whole lines between two elements, or between one of them and its parent's edge."""
    parent = tree.parents[after or before or 0]
    start = tree.closing[before] if before else tree.opening[parent]
    stop = tree.opening[after] if after else tree.closing[parent]
    return range(tree.lines.start.searchsorted(start), tree.lines.stop.searchsorted(stop, side="right"))


def _opening_looks(tree: Tree, gaps: list[range], is_titled: bool) -> set[Look]:
    first, *inner, last = gaps
    inner = [gap for gap in inner[:_SAMPLE] if len(gap) <= _FARTHEST]
    reach = max(map(len, inner), default=0)
    if not reach or not first:
        return set()
    looks = [[_look(tree, line) for line in gap] for gap in inner]
    above, below = (
        {_look(tree, line): line for line in first[-reach:]},
        [_look(tree, line) for line in last[:reach]],
    )
    found = set()
    for look, count in Counter(look for each in looks for look in set(each)).items():
        if count < _MOST_ROWS * len(inner) or look not in above:
            continue
        rows = [(each, gap) for each, gap in zip(looks, inner, strict=True) if look in each]
        lengths = tree.lines.measures.length[[gap[each.index(look)] for each, gap in rows]].tolist()
        if is_titled and max(median(lengths), tree.lines.measures.length[above[look]]) > _LONGEST_STAMP:
            continue
        # Rows with no link may follow the list, so what counts is the line at its usual distance from a link.
        to_next = {each[::-1].index(look) for each, _ in rows}
        to_previous = {each.index(look) for each, _ in rows}
        is_below = look in below and below.index(look) in to_previous
        if not is_below or len(to_next) < len(to_previous) or (look[0] in HEADINGS and not is_titled):
            found.add(look)
    return found


def _first_look(tree: Tree, node: int) -> Look:
    return _look(tree, int(tree.line_at[node])) if tree.measures.length[node] else ()


def _look(tree: Tree, line: int) -> Look:
    block = int(tree.lines.block[line])
    node = int(tree.lines.node[line])
    place = tree.depth[block], tree.attr(block, "colspan")[:3]
    return tree.tags[block], class_of(tree, block), *place, tree.tags[node], class_of(tree, node)


def _start_at(tree: Tree, line: int, node: int) -> tuple[int, int]:
    """Return the sibling of *node* that holds *line*, and its first slot."""
    sibling, parent = int(tree.lines.node[line]), tree.parents[node]
    while sibling > parent and tree.parents[sibling] != parent:
        sibling = tree.parents[sibling]
    return (sibling, int(tree.opening[sibling])) if sibling > parent else (node, int(tree.lines.start[line]))
