"""Finds the rows of a page's main list, whether or not they have links."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING, cast

from ..types.findings import FoundRow
from .links.anchors import link_lengths
from .rows.columns import is_header_row
from .rows.fields import read_rows
from .rows.regions import element_region, shape_of, width_of
from .rows.row_groups import LIKELY_ROWS, best_row_group
from .tables.grid import table_parts
from .tables.shape import record_columns

if TYPE_CHECKING:
    from ..document.context import Context
    from ..document.tree import Tree
    from ..types.entries import Row
    from ..types.findings import ListFinding


def find_rows(tree: Tree, context: Context, listing: ListFinding) -> list[FoundRow]:
    """Return the entries of *listing* and the rows among them that have no link, or else a list with no links."""
    unlinked = _unlinked_siblings(tree, listing) if listing.entries else _unlinked_list(tree)
    if not unlinked:
        return [
            FoundRow(cast("Row", found.entry), found.score, found.record, found.title_node)
            for found in listing.entries
        ]
    scores = {found.record: found.score for found in listing.entries} | unlinked
    records = [*listing.records, *(element_region(tree, node) for node in unlinked)]
    records.sort(key=lambda record: record.start)
    return [
        FoundRow(row, scores[record.node], record.node, title_node)
        for record, (row, title_node) in zip(records, read_rows(tree, context, records), strict=True)
    ]


def _unlinked_list(tree: Tree) -> dict[int, float]:
    best = tree.once(best_row_group)
    if best is None or best[1] < LIKELY_ROWS:
        return {}
    nodes: list[int] = best[0].nodes.tolist()
    parts = tree.once(table_parts)
    if parts.is_row[nodes[0]]:
        if columns := record_columns(tree, int(parts.table[nodes[0]])):
            return {column[0]: best[1] for column in columns[1:]}
        # Headings of groups, totals and the pager span the columns.
        width = Counter(width_of(tree, node) for node in nodes).most_common(1)[0][0]
        nodes = [node for node in nodes if 2 * width_of(tree, node) > width and not is_header_row(tree, node)]
    elif len(nodes) > 1 and (tree.measures.digits[nodes[1:]] > 0).all() and _is_grid_header(tree, nodes[0]):
        del nodes[0]
    return dict.fromkeys(nodes, best[1])


def _unlinked_siblings(tree: Tree, listing: ListFinding) -> dict[int, float]:
    """Return the elements that stand among the entries' and are built like them, but hold no entry."""
    records = sorted(listing.records, key=lambda record: record.start)
    starts = [record.start for record in records]
    shapes = {
        shape_of(tree, record.node)
        for record in records
        if width_of(tree, record.node) > 1 or tree.tags[record.node] == "li"
    }
    score, found = min(each.score for each in listing.entries), {}
    has_figures = all(tree.measures.digits[record.node] for record in records)
    for parent in {tree.parents[record.node] for record in records}:
        for node in tree.children(parent):
            place = bisect_left(starts, tree.closing[node])
            is_taken = place > 0 and records[place - 1].stop > tree.opening[node]
            if is_taken or not tree.measures.length[node] or shape_of(tree, node) not in shapes:
                continue
            if tree.once(table_parts).is_row[node]:
                is_header = is_header_row(tree, node)
            else:
                is_header = place == 0 and has_figures and _is_grid_header(tree, node)
            # A row whose only text is links was left out by the list model, which saw them.
            if not is_header and tree.once(link_lengths)[node] * 2 < tree.measures.length[node]:
                found[node] = score
    return found


def _is_grid_header(tree: Tree, node: int) -> bool:
    """Return whether an element that is no table's row has only a few short words, as a header has."""
    width = width_of(tree, node)
    return bool(width > 1 and not tree.measures.digits[node] and tree.measures.length[node] < 15 * width)
