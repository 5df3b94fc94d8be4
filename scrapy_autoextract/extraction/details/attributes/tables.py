"""Pairs from tables. A table of many records, with a header for each column, has none."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from .pair import COLONS, MAX_LABEL, as_label, pair_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .pair import Pair

_MOST_CELLS = 8
_LONGEST_PLAIN_LABEL = 40


def table_pairs(tree: Tree) -> Iterator[Pair]:
    if not tree.find("tr"):
        return
    owner, is_cell = tree.nearest(tree.tagged("table")), tree.tagged("td", "th")
    tables: dict[int, list[list[int]]] = defaultdict(list)
    for row in tree.find("tr"):
        if tree.measures.length[row]:
            cells = [cell for cell in tree.children(row) if is_cell[cell]]
            tables[int(owner[row])].append([cell for cell in cells if not _is_colon(tree, cell)])
    for rows in tables.values():
        yield from _in_table(tree, [row for row in rows if len(row) > 1])


def _is_colon(tree: Tree, cell: int) -> bool:
    return tree.measures.length[cell] == 1 and tree.short_text(cell) in COLONS


def _in_table(tree: Tree, rows: list[list[int]]) -> Iterator[Pair]:
    if not rows:
        return
    has_header = all(_is_marked(tree, cell) for cell in rows[0] if tree.measures.length[cell])
    if has_header and len(rows) == 2 and len(rows[0]) == len(rows[1]) and not _is_marked(tree, rows[1][0]):
        for label, value in zip(*rows, strict=True):
            yield from pair_of(tree, label, [value], "table")
        return
    # A first cell that spans rows names a group of pairs.
    rows = [row[1:] if len(row) % 2 and tree.attr(row[0], "rowspan") else row for row in rows[has_header:]]
    rows = [row for row in rows if len(row) % 2 == 0 and len(row) <= _MOST_CELLS]
    is_plain_form = not has_header and _alternates(tree, rows)
    for row in rows:
        labels, values = row[::2], row[1::2]
        is_marked = all(_is_marked(tree, cell) for cell in labels if tree.measures.length[cell])
        if is_marked or is_plain_form:
            for label, value in zip(labels, values, strict=True):
                if not tree.find("table", "h1", within=value) and not _ends_in_colon(tree, value):
                    yield from pair_of(tree, label, [value], "table")


def _ends_in_colon(tree: Tree, cell: int) -> bool:
    return tree.short_text(cell, 2 * MAX_LABEL).endswith(COLONS)


def _is_marked(tree: Tree, cell: int) -> bool:
    """Return whether a cell shows that it is a label: by its tag, a colon or bold type."""
    if tree.tags[cell] == "th" or tree.tags[tree.parents[tree.parents[cell]]] == "thead":
        return True
    length = tree.measures.length
    if length[cell] > 2 * MAX_LABEL:
        return False
    bold = tree.find("b", "strong", "label", within=cell)
    return _ends_in_colon(tree, cell) or bool(bold and length[bold[0]] == length[cell])


def _alternates(tree: Tree, rows: list[list[int]]) -> bool:
    """Return whether a table with no marked labels has a label in every other cell."""
    measures = tree.measures
    cells = [cell for row in rows for cell in row[::2] if measures.length[cell]]
    labels = {
        as_label(text)
        for cell in cells
        if (text := tree.short_text(cell, _LONGEST_PLAIN_LABEL)) and not text[0].isdigit()
        if measures.link_length[cell] < measures.length[cell]
    }
    if len(cells) < 2 or len(labels - {None}) < 0.8 * len(cells):
        return False
    widths = set(map(len, rows))
    # Four even columns of plain words may as well be records, unless the labels are styled apart.
    return widths == {2} or len(widths) > 1 or all(_are_styled_apart(tree, row) for row in rows)


def _are_styled_apart(tree: Tree, row: list[int]) -> bool:
    styles = [[tree.attr(cell, name) for name in ("class", "bgcolor", "align", "style")] for cell in row]
    return styles[0] == styles[2] != styles[1]
