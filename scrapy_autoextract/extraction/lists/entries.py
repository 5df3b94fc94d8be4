"""Finds a page's main list."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from ..types.findings import FoundEntry, ListFinding
from .kind.page_kind import has_unlinked_rows, list_probability
from .kind.presence import has_linked_list
from .links.anchors import Links, page_links, without_anchor, written_address
from .links.boxes import adjusted
from .links.choice import choose, resolve, runner_up_groups, stands_out
from .links.indexes import folder_links, index_links
from .links.link_table import LinkTable
from .links.scoring import scored_links
from .pager.labels import LabelKind, label_kind
from .rows.fields import bare_row, default_title, read_rows
from .rows.regions import linked_records
from .tables.grid import table_parts
from .tables.shape import record_columns

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from ..document.context import Context
    from ..document.tree import Tree
    from ..types.entries import Entry

_TURNS = (LabelKind.NEXT_PAGE, LabelKind.NEXT, LabelKind.OLDER, LabelKind.BACK, LabelKind.LAST)


def find_list(
    tree: Tree, context: Context, *, links: Sequence[int] | None = None, with_runner_ups: bool = False
) -> ListFinding:
    """Return the page's entries. Given *links*, those nodes are the entries."""
    links = (tree.once(folder_links) or None) if links is None else links
    if links is not None:
        return _given_list(tree, context, links)
    scored = tree.once(scored_links)
    if scored is None:
        return ListFinding()
    table, probability = scored.table, scored.probability
    if context.layout is not None:
        probability = adjusted(probability, table, context.layout)
    has_list = stands_out(probability) or list_probability(tree) > 0.5
    has_list = has_list and not _is_bare_frame(tree) and has_linked_list(tree, scored, probability)
    chosen = choose(tree, table, probability * has_list)
    # Beside rows with no link, the best link may be the pager's.
    if len(chosen) <= 2 and all(
        label_kind(tree.short_text(int(table.node[at]))) in _TURNS for at in chosen.values()
    ):
        chosen = {}
    is_settled = chosen or list_probability(tree) <= 0.5 or has_unlinked_rows(tree)
    if not is_settled and (nodes := index_links(tree, table)):
        return _given_list(tree, context, nodes)
    if nodes := _links_across(tree, table.node[list(chosen.values())].tolist()):
        return _given_list(tree, context, nodes)
    listing = _listing(tree, context, table, chosen, probability)
    if not with_runner_ups:
        return listing
    left_out = runner_up_groups(tree, table, probability, np.array(list(chosen.values()), np.int64))
    runner_ups = [_briefly(tree, table, resolve(tree, table, group), probability) for group in left_out]
    return replace(listing, runner_ups=[group for group in runner_ups if group])


def _listing(
    tree: Tree, context: Context, table: LinkTable, chosen: dict[str, int], probability: NDArray[np.float32]
) -> ListFinding:
    records = linked_records(tree, table, chosen)
    entries = [
        FoundEntry(
            cast("Entry", row),
            float(probability[position]),
            int(table.node[position]),
            record.node,
            title_node,
        )
        for position, record, (row, title_node) in zip(
            chosen.values(), records, read_rows(tree, context, records), strict=True
        )
    ]
    return ListFinding(entries, records=records)


def _briefly(
    tree: Tree, table: LinkTable, chosen: dict[str, int], probability: NDArray[np.float32]
) -> list[FoundEntry]:
    found = []
    for position, record in zip(chosen.values(), linked_records(tree, table, chosen), strict=True):
        entry, link = (
            cast("Entry", bare_row(default_title(tree, record), record.url)),
            int(table.node[position]),
        )
        found.append(FoundEntry(entry, float(probability[position]), link, record.node, link))
    return found


def _links_across(tree: Tree, chosen: list[int]) -> list[int]:
    """Return a link for each column, if *chosen* are in one row of a table that has a record in each column."""
    parts = tree.once(table_parts)
    rows = set(parts.row[chosen].tolist())
    if len(rows) != 1 or not (row := rows.pop()):
        return []
    columns = record_columns(tree, int(parts.table[row]))[1:]
    cells = (cell for column in columns for cell in column if parts.row[cell] == row)
    return [link for cell in cells for link in tree.find("a", within=cell)[:1]]


def _is_bare_frame(tree: Tree) -> bool:
    """Return whether ``<main>`` is empty and only the site's header, menus and footer have text."""
    length, mains = tree.measures.length, tree.find("main")
    if not mains or any(length[main] or tree.find("a", within=main) for main in mains):
        return False
    return bool(tree.inside(tree.tagged("header", "nav", "footer"))[tree.lines.block].all())


def _given_list(tree: Tree, context: Context, nodes: Sequence[int]) -> ListFinding:
    given = {
        node: without_anchor(address)
        for node in sorted(set(nodes))
        if not tree.unread[node] and (address := written_address(tree, node))
    }
    if not given:
        return ListFinding()
    # An entry's other links, on its picture or its title, help to find its fields.
    page, wanted = tree.once(page_links), set(given.values())
    every = {node: href for node, href in zip(page.node.tolist(), page.href, strict=True) if href in wanted}
    ordered = sorted((every | given).items())
    links = Links(
        np.array([node for node, _ in ordered]), [href for _, href in ordered], [False] * len(ordered)
    )
    is_given = np.isin(links.node, list(given))
    table = LinkTable(tree, links, one_list=is_given)
    chosen = resolve(tree, table, is_given.nonzero()[0].tolist())
    return _listing(tree, context, table, chosen, np.ones(len(is_given), np.float32))
