"""Finds the links that a `list` or `exclude` hint means."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from ..lists.entries import find_list
from ..lists.links.addresses import describe_addresses
from ..lists.links.anchors import page_links, written_address
from ..types.findings import ListFinding

if TYPE_CHECKING:
    from ..document.context import Context
    from ..document.tree import Tree
    from ..types.arrays import Mask
    from ..types.findings import RowRegion

_MOST_LINKS_OF_ENTRY = 4


def entry_links(tree: Tree, context: Context, matches: list[int]) -> list[int]:
    """Return the matches that are links, and the entries within the others."""
    links: list[int] = tree.once(page_links).node.tolist()
    linking = set(links)
    entries = [node for node in matches if node in linking]
    regions = _outermost(tree, [node for node in matches if node not in linking])
    if regions:
        marked = tree.mask(regions)
        outside = np.flatnonzero(~tree.inside(marked) & (tree.total(marked) == 0)).tolist()
        chosen = sorted(found.link for found in find_list(tree.without(outside), context).entries)
        around = tree.nearest(tree.mask(links))
        for region in regions:
            found = _within(tree, chosen, region) or _wordiest_run(tree, _within(tree, links, region))
            entries += _without_bylines(tree, found) or ([int(around[region])] if around[region] else [])
    return entries


def is_excluded(record: RowRegion, excluded: Mask) -> bool:
    """Return whether the row, or any of its links to its own page, is among the *excluded* nodes."""
    return any(excluded[node] for node in (record.node, *record.links))


def without_excluded(listing: ListFinding, excluded: Mask) -> ListFinding:
    kept = [number for number, record in enumerate(listing.records) if not is_excluded(record, excluded)]
    groups = ([found for found in group if not excluded[found.link]] for group in listing.runner_ups)
    return ListFinding(
        [listing.entries[number] for number in kept],
        [group for group in groups if group],
        [listing.records[number] for number in kept],
    )


def _outermost(tree: Tree, nodes: list[int]) -> list[int]:
    kept: list[int] = []
    for node in nodes:
        if not kept or node >= tree.ends[kept[-1]]:
            kept.append(node)
    return kept


def _within(tree: Tree, nodes: list[int], region: int) -> list[int]:
    return nodes[bisect_left(nodes, region) : bisect_left(nodes, tree.ends[region])]


def _wordiest_run(tree: Tree, links: list[int]) -> list[int]:
    """Of the groups of links with the same markup, return the one with the most text: titles, not authors or tags."""
    runs = defaultdict(list)
    for link in links:
        runs[tree.depth[link], tree.tags[tree.parents[link]], tree.attr(link, "class")].append(link)
    return max(runs.values(), key=lambda run: tree.measures.length[run].sum(), default=[])


def _without_bylines(tree: Tree, links: list[int]) -> list[int]:
    """Leave out a short link that shares its line with a title and leads to another kind of address."""
    if len(links) < 2:
        return links
    addresses = [written_address(tree, link) or "" for link in links]
    shape = dict(zip(links, describe_addresses(addresses, tree.url).shape.tolist(), strict=True))
    length = tree.measures.length
    kept: list[int] = []
    for _, group in groupby(links, tree.line_at.__getitem__):
        line = list(group)
        title = max(line, key=length.__getitem__)
        is_one_entry = len(line) <= _MOST_LINKS_OF_ENTRY
        kept += (
            link
            for link in line
            if not (is_one_entry and shape[link] != shape[title] and 0 < 2 * length[link] < length[title])
        )
    return kept
