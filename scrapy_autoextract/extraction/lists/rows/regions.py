"""The part of the page that belongs to one row of a list."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING

from ...types.findings import RowRegion
from ..links.anchors import scripted_links
from ..links.element_attrs import class_of
from ..links.roles import ROLE_BITS, describe
from .leads import with_leads

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ..links.link_table import LinkTable

_MOST_LINKS = 40
_MOST_LEVELS = 5


def element_region(tree: Tree, node: int) -> RowRegion:
    """Return a row that has no address. Its longest link to a script, if it has one, stands for its link."""
    scripted = tree.once(scripted_links)
    inner = scripted[scripted.searchsorted(node) : scripted.searchsorted(tree.ends[node])].tolist()
    links = (max(inner, key=tree.measures.length.__getitem__),) if inner else ()
    return RowRegion(node, int(tree.opening[node]), int(tree.closing[node]), None, links)


def linked_records(tree: Tree, table: LinkTable, chosen: dict[str, int]) -> list[RowRegion]:
    """Return the record for each URL and link position in *chosen*."""
    positions = list(chosen.values())
    crowded = table.records.crowded(tree, positions)
    links, openings, targets = (
        table.node.tolist(),
        tree.opening[table.node].tolist(),
        table.addresses.target.tolist(),
    )
    spans = list(
        zip(
            *(
                each[positions].tolist()
                for each in (table.records.node, table.records.start, table.records.stop)
            ),
            strict=True,
        )
    )
    if not crowded:
        spans = _grown(tree, sorted(links[position] for position in positions), spans)
        spans = [(node, start, _before_next_row(tree, node, stop)) for node, start, stop in spans]
        spans = with_leads(tree, spans, is_titled=2 * table.headed[positions].sum() > len(positions))
    records = []
    for (url, position), (node, start, stop) in zip(chosen.items(), spans, strict=True):
        link = links[position]
        if position in crowded:
            stop = min([int(tree.closing[link]), *openings[position + 1 : position + 2]])
            records.append(RowRegion(node, openings[position], stop, url, (link,), is_link_only=True))
            continue
        stop = _before_next_row(tree, node, stop) if crowded else stop
        first = bisect_left(openings, start)
        held = range(first, min(bisect_left(openings, stop, first), first + _MOST_LINKS))
        own = tuple(links[other] for other in held if targets[other] == targets[position])
        records.append(RowRegion(node, start, stop, url, own or (link,)))
    return records


def _before_next_row(tree: Tree, node: int, stop: int) -> int:
    """Return where a record of several siblings ends, if one of them is really a row with no link."""
    sibling = tree.ends[node]
    while sibling < min(tree.ends[tree.parents[node]], node + 2000) and tree.opening[sibling] < stop:
        if (
            tree.is_block[node]
            and shape_of(tree, sibling) == shape_of(tree, node)
            and width_of(tree, node) > 1
        ):
            return int(tree.opening[sibling])
        sibling = tree.ends[sibling]
    return stop


def shape_of(tree: Tree, node: int) -> tuple[str, int, int]:
    """Equal for the rows of one list."""
    style = 0 if tree.tags[node] == "tr" else describe(class_of(tree, node)) >> ROLE_BITS
    return tree.tags[node], style, width_of(tree, node)


def width_of(tree: Tree, node: int) -> int:
    """Return the number of cells of a table's row, or of separate texts in any other element."""
    if tree.tags[node] == "tr" or tree.attr(node, "role") == "row":
        return len(tree.children(node))
    texts = tree.slots[tree.opening[node] : min(tree.closing[node], tree.opening[node] + 200)]
    return sum(any(map(str.isalnum, text)) for text in texts)


def _grown(tree: Tree, links: list[int], spans: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """Widen each record to the row that holds no other entry, if that is how most of the list is written.

    A record is smaller than its row where the row has a second link that resembles the entry's, such as another file.
    """
    rows = [_own_row(tree, links, node) for node, _, _ in spans]
    siblings = Counter((tree.parents[row], tree.tags[row]) for row in rows)
    grown = []
    for row, (node, start, stop) in zip(rows, spans, strict=True):
        is_repeated = siblings[tree.parents[row], tree.tags[row]] > max(len(rows) / 2, 1)
        is_wider = row != node and tree.closing[row] >= stop - 1
        grown.append(
            (row, int(tree.opening[row]), int(tree.closing[row]))
            if is_repeated and is_wider
            else (node, start, stop)
        )
    return grown


def _own_row(tree: Tree, links: list[int], node: int) -> int:
    for _ in range(_MOST_LEVELS):
        parent = tree.parents[node]
        if (
            not parent
            or tree.tags[node] == "tr"
            or bisect_left(links, tree.ends[parent]) - bisect_left(links, parent) > 1
        ):
            break
        node = parent
    return node
