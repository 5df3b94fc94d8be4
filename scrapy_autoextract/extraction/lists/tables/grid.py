"""Lays out the cells of a table, whether it is written with ``table`` tags or with ARIA roles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask

MOST_COLUMNS = 60

_PARTS = {
    "table": ("table", "grid", "treegrid"),
    "row": ("row",),
    "cell": ("cell", "gridcell", "columnheader", "rowheader"),
    "header": ("columnheader", "rowheader"),
}


@dataclass(frozen=True, eq=False)
class TableParts:
    """One value for each node."""

    table: Ints
    """The closest table round it, or the root."""
    row: Ints
    is_row: Mask
    is_cell: Mask
    is_header: Mask
    """Whether it is marked as a header cell."""


def table_parts(tree: Tree) -> TableParts:
    """Call it through `Tree.once`."""
    roles = tree.with_attr("role")
    if not tree.find("tr", "td", "th") and "row" not in roles.values():
        root, none = np.zeros(tree.size, np.int64), np.zeros(tree.size, np.bool_)
        return TableParts(root, root, none, none, none)
    marked = {
        part: tree.mask(n for n, role in roles.items() if role in names) for part, names in _PARTS.items()
    }
    is_cell = tree.tagged("td", "th") | marked["cell"]
    # Some sites give a row of their layout the role, and nothing in it the role of a cell.
    is_row = tree.tagged("tr") | (marked["row"] & (tree.total(is_cell) > 0))
    is_table = tree.tagged("table") | marked["table"]
    return TableParts(
        tree.nearest(is_table), tree.nearest(is_row), is_row, is_cell, tree.tagged("th") | marked["header"]
    )


def layout(tree: Tree, table: int) -> dict[int, list[int]]:
    """Return, for each row, the cell in each column. A spanning cell stands in each place that it covers."""
    known = tree.once(_layouts)
    if table not in known:
        known[table] = _layout(tree, table)
    return known[table]


def _layouts(tree: Tree) -> dict[int, dict[int, list[int]]]:
    return {}


def _layout(tree: Tree, table: int) -> dict[int, list[int]]:
    rows, cells = {}, tree.once(_cells_by_row)
    reaching: dict[int, tuple[int, int]] = {}
    for row in tree.once(_rows_by_table).get(table, []):
        placed = {column: cell for column, (cell, _) in reaching.items()}
        reaching = {column: (cell, left - 1) for column, (cell, left) in reaching.items() if left > 1}
        column = 0
        for cell in cells.get(row, [])[:MOST_COLUMNS]:
            while column in placed:
                column += 1
            height = _span(tree, cell, "rowspan")
            for covered in range(column, min(column + _span(tree, cell, "colspan"), MOST_COLUMNS)):
                placed[covered] = cell
                if height > 1:
                    reaching[covered] = cell, height - 1
        rows[row] = [placed[column] for column in sorted(placed)]
    return rows


def _span(tree: Tree, cell: int, name: str) -> int:
    value = tree.attr(cell, name if tree.tags[cell] in ("td", "th") else f"aria-{name}").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 5 else 1


def _rows_by_table(tree: Tree) -> dict[int, list[int]]:
    parts = tree.once(table_parts)
    return _by_owner(parts.is_row, parts.table)


def _cells_by_row(tree: Tree) -> dict[int, list[int]]:
    parts = tree.once(table_parts)
    is_outermost = tree.nearest(parts.is_cell)[tree.parent] <= parts.row
    return _by_owner(parts.is_cell & is_outermost & ~tree.unread, parts.row)


def _by_owner(marked: Mask, owner: Ints) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    nodes = np.flatnonzero(marked)
    for node, holder in zip(nodes.tolist(), owner[nodes].tolist(), strict=True):
        found.setdefault(holder, []).append(node)
    return found
