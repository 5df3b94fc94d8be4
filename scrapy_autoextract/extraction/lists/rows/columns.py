"""Gives each cell of a row its column and that column's header, in tables and in grids of other elements."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..tables.cells import picture_label
from ..tables.grid import MOST_COLUMNS, layout, table_parts
from ..tables.shape import header_rows, record_columns

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_LONGEST_HEADER = 60
_SORT_MARKS = " :：▲▼△▽↑↓↕⇅"
_LABEL_ATTRIBUTES = ("data-label", "data-th", "data-title")


class Cell(NamedTuple):
    node: int
    column: int
    header: str | None


class Columns:
    """*rows* are the elements of the list's rows, in page order."""

    def __init__(self, tree: Tree, rows: list[int]) -> None:
        self._tree, self._rows = tree, set(rows)
        self._of_tables: dict[int, dict[int, list[Cell]]] = {}
        self._of_grids: dict[int, list[str]] = {}
        self._has_cells = bool(tree.once(table_parts).is_cell.any())
        self._first_rows = {tree.parents[row]: row for row in reversed(rows)}

    def cells(self, row: int) -> list[Cell]:
        """Return the cells of *row*, with those that reach into it from above; ``[]`` if it has no columns."""
        tree = self._tree
        if tree.tags[row] in ("table", "tbody") and len(inner := tree.find("tr", within=row)) == 1:
            row = inner[0]
        parts = tree.once(table_parts)
        table = int(parts.table[row])
        if parts.is_cell[row] and (turned := self._column_of(table, row)):
            return turned
        if parts.is_row[row]:
            if table not in self._of_tables:
                self._of_tables[table] = self._read_table(table)
            cells = self._of_tables[table].get(row, [])
            return cells if len(cells) > 1 else []
        parent = tree.parents[row]
        if parent not in self._of_grids:
            self._of_grids[parent] = self._grid_headers(self._first_rows.get(parent, row))
        headers = self._of_grids[parent]
        children = _branches(tree, row) if headers or self._has_cells else []
        if len(children) != len(headers):
            headers = [""] * len(children) if all(map(parts.is_cell.item, children)) else []
        return [
            Cell(node, column, header or None)
            for column, (node, header) in enumerate(zip(children, headers, strict=False))
        ]

    def _column_of(self, table: int, cell: int) -> list[Cell]:
        """Return the cells above and below *cell*, if the table has a record in each column."""
        labels, *columns = record_columns(self._tree, table) or [[]]
        own = next((column for column in columns if cell in column), [])
        return [Cell(node, at, _header_text(self._tree, labels[at]) or None) for at, node in enumerate(own)]

    def _read_table(self, table: int) -> dict[int, list[Cell]]:
        tree, found = self._tree, {}
        headers = header_rows(tree, table) - self._rows
        stacked: list[list[int]] = []
        names: list[str] = []
        has_data = False
        for row, placed in layout(tree, table).items():
            cells = list(dict.fromkeys(placed))
            if row in headers:
                stacked.append(placed)
                continue
            if stacked:
                # A header that comes again may lack its upper row.
                lowest, fresh = _names(tree, stacked[-1:]), _names(tree, stacked)
                is_repeat = len(lowest) == len(names) and all(map(str.endswith, names, lowest))
                names, stacked = names if is_repeat and len(stacked) == 1 else fresh, []
            elif not has_data and not names and len(cells) > 1:
                names = self._separate_headers(table, len(placed))
            has_data |= len(cells) > 1
            columns = [placed.index(cell) for cell in cells]
            found[row] = [
                Cell(cell, column, (column < len(names) and names[column]) or _own_label(tree, cell))
                for cell, column in zip(cells, columns, strict=True)
            ]
        return found

    def _separate_headers(self, table: int, width: int) -> list[str]:
        """Component libraries put the header in a table of its own, so that it stays while the rows scroll."""
        tree = self._tree
        before = int(tree.once(table_parts).table[tree.once(_last_cell_before)[table]])
        if not before or tree.ends[before] > table or _length_between(tree, before, table):
            return []
        rows = layout(tree, before)
        if rows.keys() - header_rows(tree, before):
            return []
        names = _names(tree, list(rows.values()))
        # The header may have one more cell, above the scroll bar.
        return names if len(names) - width in (0, 1) else []

    def _grid_headers(self, first: int) -> list[str]:
        """Return the texts of the element just before the first row, if it has a short one for each cell."""
        tree, width = self._tree, len(_branches(self._tree, first))
        slot = int(tree.opening[first]) - 1
        while slot > tree.opening[first] - 40 and slot > 0 and not tree.slots[slot].strip():
            slot -= 1
        node = int(tree.slot_node[max(slot, 0)])
        for _ in range(6):
            if not 1 < width <= MOST_COLUMNS or tree.ends[node] > first or node in self._rows:
                break
            children = tree.children(node) if tree.ends[node] - node < 10 * MOST_COLUMNS else []
            if len(children) == width and _is_wording(tree, node, children) and not _is_menu(tree, node):
                names = [_header_text(tree, child) for child in children]
                return names if sum(map(bool, names)) > 1 else []
            node = tree.parents[node]
        return []


def is_header_row(tree: Tree, row: int) -> bool:
    parts = tree.once(table_parts)
    return bool(parts.is_row[row]) and row in header_rows(tree, int(parts.table[row]))


def _is_wording(tree: Tree, row: int, cells: list[int]) -> bool:
    length = tree.measures.length
    return bool(length[row] and not tree.measures.digits[row] and length[cells].max() <= _LONGEST_HEADER / 2)


def _is_menu(tree: Tree, node: int) -> bool:
    return bool(tree.measures.link_length[node] == tree.measures.length[node])


def _names(tree: Tree, rows: list[list[int]]) -> list[str]:
    """Name each column by its lowest header, and add the ones above where that is not enough."""
    stacks = []
    for column in range(max(map(len, rows), default=0)):
        cells = dict.fromkeys(row[column] for row in rows[-3:] if column < len(row))
        stacks.append(tuple(filter(None, (_header_text(tree, cell) for cell in cells))))
    uses = Counter(stack[-1:] for stack in set(stacks))
    return [" ".join(stack if uses[stack[-1:]] > 1 else stack[-1:]) for stack in stacks]


def _header_text(tree: Tree, cell: int) -> str:
    # A header with a filter in it holds the filter's options too.
    stop = min([tree.closing[cell], *tree.opening[tree.find("select", within=cell)[:1]]])
    is_short = tree.ends[cell] - cell < 2000
    text = tree.span_text(tree.opening[cell], stop) if is_short else ""
    return (text or picture_label(tree, cell))[:_LONGEST_HEADER].strip(_SORT_MARKS)


def _own_label(tree: Tree, cell: int) -> str | None:
    labels = (tree.attr(cell, name)[:_LONGEST_HEADER].strip(_SORT_MARKS) for name in _LABEL_ATTRIBUTES)
    return next(filter(None, labels), None)


def _branches(tree: Tree, node: int) -> list[int]:
    """Return the children of *node*, below any wrappers that have only one."""
    children = tree.children(node)
    for _ in range(4):
        if len(children) == 1:
            children = tree.children(children[0])
    return children[: MOST_COLUMNS + 1]


def _length_between(tree: Tree, one: int, other: int) -> int:
    return int(tree.length_before[tree.opening[other]] - tree.length_before[tree.closing[one]])


def _last_cell_before(tree: Tree) -> Ints:
    return np.maximum.accumulate(np.where(tree.once(table_parts).is_cell, np.arange(tree.size), 0))
