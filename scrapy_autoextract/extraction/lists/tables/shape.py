"""Finds a table's header rows and its orientation, each with a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernels import arrays
from ...models import forest
from .features import cell_facts, header_features, orientation_features
from .grid import layout, table_parts

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

_FIRST_ROWS = 4  # a header with no markup is among these
_SAMPLE = 12
_MOST_LATER_HEADERS = 30
_LONGEST_LABEL = 60
_LIKELY_TURNED = 0.7  # far fewer tables are turned on real pages than in training


def header_rows(tree: Tree, table: int) -> set[int]:
    """Return the rows that name columns, with those that repeat them further down."""
    known = tree.once(_known_headers)
    if table not in known:
        rows = dict(header_candidates(tree, table))
        found: set[int] = set()
        if rows:
            names = list(next(iter(rows.values())))
            scores = (
                forest.load("table_header")
                .require(names)
                .score(arrays.table_by_name([*rows.values()], names))
            )
            found = {row for row, score in zip(rows, scores, strict=True) if score > 0}
        length = tree.measures.length
        lengths, texts = {length[row] for row in found}, {tree.text(row) for row in found}
        known[table] = {
            row for row in layout(tree, table) if length[row] in lengths and tree.text(row) in texts
        }
    return known[table]


def header_candidates(tree: Tree, table: int) -> Iterator[tuple[int, dict[str, float]]]:
    """Yield the first rows, and the later ones that have only header cells, each with its features."""
    rows = _full_rows(tree, table)
    nodes, placed, length = list(rows), list(rows.values()), tree.measures.length
    if not rows:
        return
    facts = cell_facts(tree, placed[:_SAMPLE])
    for place, row in enumerate(nodes[:_FIRST_ROWS]):
        if length[row] <= _LONGEST_LABEL * len(rows[row]):
            yield row, header_features(facts, place)
    is_plain = ~tree.once(table_parts).is_header & (length > 0)
    later = [
        place
        for place in range(_FIRST_ROWS, len(rows))
        if not is_plain[placed[place][-1]] and not is_plain[placed[place]].any()
    ]
    # Each opens a new part of the table, so it is judged as that part's first row.
    for place in later[:_MOST_LATER_HEADERS]:
        yield nodes[place], header_features(cell_facts(tree, placed[place : place + _SAMPLE]), 0)


def record_columns(tree: Tree, table: int) -> list[list[int]]:
    """Return the cells of each column, the headers' first, if each column is a record. Otherwise ``[]``."""
    known = tree.once(_known_columns)
    if table not in known:
        features = turn_features(tree, table)
        is_turned = features is not None and forest.probability_of("table_turned", features) > _LIKELY_TURNED
        rows = _full_rows(tree, table).values() if is_turned else ()
        known[table] = [list(column) for column in zip(*rows, strict=False)]
    return known[table]


def turn_features(tree: Tree, table: int) -> dict[str, float] | None:
    """Return ``None`` for a table that cannot have its headers down the first column."""
    rows, length = list(_full_rows(tree, table).values()), tree.measures.length
    if len(rows) < 3 or len(rows[0]) < 3 or any(len(row) != len(rows[0]) for row in rows):
        return None
    labels = length[[row[0] for row in rows[1:]]]
    if labels.min() == 0 or labels.max() > _LONGEST_LABEL:
        return None
    return orientation_features(cell_facts(tree, rows[:_SAMPLE])) | {"rows": min(len(rows), 30)}


def _full_rows(tree: Tree, table: int) -> dict[int, list[int]]:
    """Leave out blank rows, and captions that span the table."""
    rows = layout(tree, table).items()
    return {
        row: cells for row, cells in rows if cells and cells[0] != cells[-1] and tree.measures.length[row]
    }


def _known_headers(tree: Tree) -> dict[int, set[int]]:
    return {}


def _known_columns(tree: Tree) -> dict[int, list[list[int]]]:
    return {}
