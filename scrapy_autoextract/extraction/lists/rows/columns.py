"""Gives each cell of a row its column and that column's header, in tables and in grids of other elements."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_MOST_COLUMNS = 60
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
        self._first_rows = {tree.parents[row]: row for row in reversed(rows)}

    def cells(self, row: int) -> list[Cell]:
        """Return the cells of *row*, with those that reach into it from above; ``[]`` if it has no columns."""
        tree = self._tree
        if tree.tags[row] in ("table", "tbody") and len(inner := tree.find("tr", within=row)) == 1:
            row = inner[0]
        if tree.tags[row] == "tr":
            table = int(tree.once(_tables)[row])
            if table not in self._of_tables:
                self._of_tables[table] = self._read_table(table)
            cells = self._of_tables[table].get(row, [])
            return cells if len(cells) > 1 else []
        children, parent = _branches(tree, row), tree.parents[row]
        if parent not in self._of_grids:
            self._of_grids[parent] = self._grid_headers(self._first_rows.get(parent, row))
        headers = self._of_grids[parent]
        if len(children) != len(headers):
            is_row = all(tree.tags[node] == "td" or "cell" in tree.attr(node, "role") for node in children)
            headers = [""] * len(children) if is_row else []
        return [
            Cell(node, column, header or None)
            for column, (node, header) in enumerate(zip(children, headers, strict=False))
        ]

    def _read_table(self, table: int) -> dict[int, list[Cell]]:
        tree, found = self._tree, {}
        header_rows: list[list[int]] = []
        names: list[str] = []
        has_data = False
        for row, placed in _layout(tree, table).items():
            cells = list(dict.fromkeys(placed))
            if (
                len(cells) > 1
                and row not in self._rows
                and is_header_row(tree, row, is_first=not (has_data or names))
            ):
                header_rows.append(placed)
                continue
            if header_rows:
                names, header_rows = _names(tree, header_rows), []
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
        before = int(tree.once(_tables)[tree.once(_last_cell_before)[table]])
        if not before or tree.ends[before] > table or _length_between(tree, before, table):
            return []
        layout = _layout(tree, before)
        if not all(is_header_row(tree, row, is_first=True) for row in layout):
            return []
        names = _names(tree, list(layout.values()))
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
            if not 1 < width <= _MOST_COLUMNS or tree.ends[node] > first or node in self._rows:
                break
            children = tree.children(node) if tree.ends[node] - node < 10 * _MOST_COLUMNS else []
            if len(children) == width and _is_wording(tree, node, children) and not _is_menu(tree, node):
                names = [_header_text(tree, child) for child in children]
                return names if sum(map(bool, names)) > 1 else []
            node = tree.parents[node]
        return []


def is_header_row(tree: Tree, row: int, *, is_first: bool) -> bool:
    """The first row of a table may be its header even with no markup that says so."""
    cells = _cells(tree, row)
    if tree.tags[tree.parents[row]] == "thead" or all(
        tree.tags[cell] == "th" or not tree.measures.length[cell] for cell in cells
    ):
        return bool(tree.measures.length[row])
    return is_first and (_is_wording(tree, row, cells) or _heads_figures(tree, row, cells))


def _heads_figures(tree: Tree, row: int, cells: list[int]) -> bool:
    """A row with no digit or link that stands over columns of figures is their header, even with a long cell."""
    measures, below = tree.measures, tree.ends[row]
    if measures.digits[row] or measures.link_length[row] or below >= tree.size or tree.tags[below] != "tr":
        return False
    pairs = zip(cells, _cells(tree, below), strict=False)
    headed = sum(
        measures.length[cell] > 0 and 2 * measures.digits[under] > measures.length[under]
        for cell, under in pairs
    )
    return bool(headed > 1 and measures.length[cells].max() <= _LONGEST_HEADER)


def _is_wording(tree: Tree, row: int, cells: list[int]) -> bool:
    length = tree.measures.length
    return bool(length[row] and not tree.measures.digits[row] and length[cells].max() <= _LONGEST_HEADER / 2)


def _is_menu(tree: Tree, node: int) -> bool:
    return bool(tree.measures.link_length[node] == tree.measures.length[node])


def _cells(tree: Tree, row: int) -> list[int]:
    cells = []
    for child in tree.children(row):
        # Old pages put a form or a font between a row and its cells.
        cells += (
            [child]
            if tree.tags[child] in ("td", "th")
            else [each for each in tree.children(child) if tree.tags[each] == "td"]
        )
    return [cell for cell in cells if not tree.unread[cell]][:_MOST_COLUMNS]


def _layout(tree: Tree, table: int) -> dict[int, list[int]]:
    """Return, for each row, the cell in each column. A spanning cell stands in each place that it covers."""
    layout = {}
    reaching: dict[int, tuple[int, int]] = {}
    for row in tree.once(_rows_by_table).get(table, []):
        placed = {column: cell for column, (cell, _) in reaching.items()}
        reaching = {column: (cell, left - 1) for column, (cell, left) in reaching.items() if left > 1}
        column = 0
        for cell in _cells(tree, row):
            while column in placed:
                column += 1
            rows = _span(tree, cell, "rowspan")
            for covered in range(column, min(column + _span(tree, cell, "colspan"), _MOST_COLUMNS)):
                placed[covered] = cell
                if rows > 1:
                    reaching[covered] = cell, rows - 1
        layout[row] = [placed[column] for column in sorted(placed)]
    return layout


def _span(tree: Tree, cell: int, name: str) -> int:
    value = tree.attr(cell, name).strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 5 else 1


def _names(tree: Tree, header_rows: list[list[int]]) -> list[str]:
    """Name each column by its lowest header, and add the ones above where that is not enough."""
    stacks = []
    for column in range(max(map(len, header_rows), default=0)):
        cells = dict.fromkeys(row[column] for row in header_rows[-3:] if column < len(row))
        stacks.append(tuple(filter(None, (_header_text(tree, cell) for cell in cells))))
    uses = Counter(stack[-1:] for stack in set(stacks))
    return [" ".join(stack if uses[stack[-1:]] > 1 else stack[-1:]) for stack in stacks]


def _header_text(tree: Tree, cell: int) -> str:
    # A header with a filter in it holds the filter's options too.
    stop = min([tree.closing[cell], *tree.opening[tree.find("select", within=cell)[:1]]])
    is_short = tree.ends[cell] - cell < 2000
    return tree.span_text(tree.opening[cell], stop)[:_LONGEST_HEADER].strip(_SORT_MARKS) if is_short else ""


def _own_label(tree: Tree, cell: int) -> str | None:
    labels = (tree.attr(cell, name)[:_LONGEST_HEADER].strip(_SORT_MARKS) for name in _LABEL_ATTRIBUTES)
    return next(filter(None, labels), None)


def _branches(tree: Tree, node: int) -> list[int]:
    """Return the children of *node*, below any wrappers that have only one."""
    children = tree.children(node)
    for _ in range(4):
        if len(children) == 1:
            children = tree.children(children[0])
    return children[: _MOST_COLUMNS + 1]


def _length_between(tree: Tree, one: int, other: int) -> int:
    return int(tree.length_before[tree.opening[other]] - tree.length_before[tree.closing[one]])


def _tables(tree: Tree) -> Ints:
    return tree.nearest(tree.tagged("table"))


def _last_cell_before(tree: Tree) -> Ints:
    return np.maximum.accumulate(np.where(tree.tagged("td", "th"), np.arange(tree.size), 0))


def _rows_by_table(tree: Tree) -> dict[int, list[int]]:
    rows: dict[int, list[int]] = {}
    for row, table in zip(tree.find("tr"), tree.once(_tables)[tree.find("tr")].tolist(), strict=True):
        rows.setdefault(table, []).append(row)
    return rows
