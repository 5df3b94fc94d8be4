"""Proposes lists by structure: which links are alike, and which part of the page belongs to each."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from ...kernels import arrays
from .groups import Groups
from .roles import ROLE_BITS, ROLES, TAG_ROLES, describe

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_SCRAMBLE = 0x2545F4914F6CDD1D
_EMPHASIS = frozenset({"b", "strong", "font", "em", "i"})
_HEADLINE_LENGTH = 25
_LONE_RECORD_LEVELS = 3
_MOST_SHARERS = 20


class Ancestors:
    """The links and their ancestors: the only elements whose names are read."""

    def __init__(self, tree: Tree, links: Ints) -> None:
        # The tree keeps this object, so a reference back to it would leave both to the garbage collector.
        self.links, self._depth = links, tree.depth
        self.link_count: Ints = tree.total(tree.mask(links))
        """For each node of the tree."""
        self._nodes = nodes = self.link_count.nonzero()[0]
        self._by_level = np.sort(tree.depth[nodes] * tree.size + nodes)
        self._forks = _range_minima(
            np.minimum.reduceat(np.concatenate((tree.depth, (0,))), links + 1)[:-1] - 1
        )

        self._tag = _coded(list(map(tree.tags.__getitem__, nodes.tolist())), _tag_code)
        self._class = _coded(tree.attr_of_each(nodes.tolist(), "class"), describe)
        # An id on one entry says little, and is often its slug.
        wide = self.link_count[nodes] > 2
        self._id = np.zeros(len(nodes), np.int64)
        self._id[wide] = _coded(tree.attr_of_each(nodes[wide].tolist(), "id"), describe)
        self.roles: Ints = np.zeros(tree.size, np.int64)
        """For each node of the tree."""
        self.roles[nodes] = (self._tag | self._class | self._id) & ((1 << ROLE_BITS) - 1)
        self._columns = self._columns_in(tree)

    def ancestor(self, nodes: Ints, depth: Ints) -> Ints:
        """Return each node's ancestor at *depth*, or itself if it is not that deep."""
        level = np.minimum(depth, self._depth.take(nodes)) * len(self._depth)
        found: Ints = self._by_level[self._by_level.searchsorted(level + nodes, side="right") - 1] - level
        return found

    def fork(self, one: Ints, other: Ints | int) -> Ints:
        """Return the depth of the closest common ancestor of pairs of links, given by their positions."""
        low, high = np.minimum(one, other), np.maximum(one, other)
        depth = arrays.lowest_between(self._forks, low, np.maximum(high, low + 1))
        own = self._depth.take(self.links.take(low))
        return np.where(low == high, own, np.minimum(depth, own))

    def by_tags(self, tree: Tree) -> Groups:
        """Group the links that have the same tags above them."""
        return Groups(self._path(tree, self._tag >> ROLE_BITS) + self._columns)

    def by_style(self, tree: Tree) -> Groups:
        """Group the links that have the same tags and classes above them."""
        named = (self._id >> ROLE_BITS) * (self.link_count[self._nodes] > 8) * (self._class == 0)
        styles = np.where(self._tag, (self._tag >> ROLE_BITS) + (self._class >> ROLE_BITS) + named, 0)
        return Groups(self._path(tree, styles) + self._columns)

    def by_local_style(self, tree: Tree) -> Groups:
        """Group the links that are alike in themselves and their parents, wherever they are."""
        styles = np.zeros(tree.size, np.int64)
        styles[self._nodes] = (self._tag >> ROLE_BITS) + (self._class >> ROLE_BITS)
        parents = tree.parent[self.links]
        return Groups(styles[self.links] + 3 * styles[parents] + 7 * styles[tree.parent[parents]])

    def _path(self, tree: Tree, codes: Ints) -> Ints:
        steps = np.zeros(2 * tree.size, np.int64)
        codes = codes * _SCRAMBLE
        steps[tree.opening[self._nodes]], steps[tree.closing[self._nodes]] = codes, -codes
        return steps.cumsum()[tree.opening[self.links]]

    def _columns_in(self, tree: Tree) -> Ints:
        """Return each link's column in a table of records. A grid of similar cells counts as one column."""
        columns = np.zeros(tree.size, np.int64)
        cells = np.array(tree.find("td"), np.int64)
        if not len(cells):
            return columns[self.links]
        rows = Groups(tree.parent[cells])
        place = np.empty(len(cells), np.int64)
        place[rows.order] = np.arange(len(cells))
        counts = self.link_count[cells]
        is_grid = (rows.min(counts) == rows.max(counts)) & (tree.total(tree.tagged("img"))[cells] > 0)
        columns[cells] = np.where(is_grid, 0, place - rows.min(place))
        return columns[tree.nearest(tree.mask(cells))[self.links]]


@dataclass(frozen=True, eq=False)
class Records:
    """For each link, the part of the page that is about it."""

    node: Ints
    start: Ints
    stop: Ints
    """With `start`, its slots. They pass the end of `node` where a record is several siblings."""

    def cover(self, tree: Tree, links: Mask) -> Mask:
        """Return which slots are in the record of one of *links*."""
        reach = np.zeros(2 * tree.size, np.int64)
        np.maximum.at(reach, self.start[links], self.stop[links])
        return np.maximum.accumulate(reach) > np.arange(len(reach))

    def crowded(self, tree: Tree, positions: list[int]) -> set[int]:
        """Return those of *positions* whose record overlaps many of the others', as unclosed tags do."""
        start, stop = self.start[positions], self.stop[positions]
        if len(positions) <= _MOST_SHARERS or (start[1:] >= stop[:-1]).all():
            return set()
        slots = 2 * tree.size + 1
        sharers = (np.bincount(start, minlength=slots) - np.bincount(stop, minlength=slots)).cumsum()
        crowds = (sharers > _MOST_SHARERS).nonzero()[0]
        return set(compress(positions, crowds.searchsorted(stop) > crowds.searchsorted(start)))


def find_records(tree: Tree, ancestors: Ancestors, groups: Groups, targets: Ints, headed: Mask) -> Records:
    """Find each link's record: walk up from the link, and stop below the first element with another entry.

    Another entry is a link of the same group that leads to another page. In ``<ul><li><a>``, that gives the ``<li>``.
    """
    before, after = _neighbours(groups, targets)
    links, here = ancestors.links, np.arange(len(targets))
    fork = np.maximum(
        np.where(before >= 0, ancestors.fork(here, np.maximum(before, 0)), -1),
        np.where(after >= 0, ancestors.fork(here, np.maximum(after, 0)), -1),
    )
    # Without the mean, the only entry of a year or a column would get that whole block as its record.
    depth = np.maximum(fork + 1, np.rint(groups.mean(fork + 1)).astype(np.int64))
    depth = np.where(fork < 0, _lone_depth(tree, ancestors, targets, headed), depth)
    node = ancestors.ancestor(links, depth)
    start, stop = tree.opening[node], tree.closing[node]

    follows = (before >= 0) & (tree.parent[node[before]] == tree.parent[node]) & (node[before] < node)
    precedes = (after >= 0) & (tree.parent[node[after]] == tree.parent[node]) & (node[after] > node)
    # An inline record takes its whole line: a date may stand before the link.
    breaks = np.concatenate(((0,), tree.slot_breaks.nonzero()[0]))
    line_start = breaks[breaks.searchsorted(start, side="right") - 1]
    start = np.where((before < 0) | (line_start >= stop[before]), line_start, start)
    gap = np.where(precedes, start[after] - stop, np.where(follows, start - stop[before], 0))
    is_spread = groups.mean((gap > 1) * 1.0) > 0.5
    limit = np.maximum(tree.closing[tree.parent[node]], stop)
    stop = np.where(is_spread | ~tree.is_block[node], np.minimum(stop + np.maximum(gap, 1), limit), stop)
    return Records(node, start, stop)


def _neighbours(groups: Groups, targets: Ints) -> tuple[Ints, Ints]:
    """Return the previous and the next link of each one's group that leads elsewhere, or -1."""
    order = groups.order
    group, target = groups.number[order], targets[order]
    opens = np.append(True, (group[1:] != group[:-1]) | (target[1:] != target[:-1]))
    starts, run = np.append(opens.nonzero()[0], len(order)), opens.cumsum() - 1
    padded_group, padded_order = np.append(group, -1), np.append(order, -1)
    before, after = np.empty_like(order), np.empty_like(order)
    for found, place in (before, starts[run] - 1), (after, starts[run + 1]):
        found[order] = np.where(padded_group[place] == group, padded_order[place], -1)
    return before, after


def _lone_depth(tree: Tree, ancestors: Ancestors, targets: Ints, headed: Mask) -> Ints:
    """Return the record's depth for a link that resembles no other. The record contains no other headline."""
    links, here = ancestors.links, np.arange(len(targets))
    named = tree.nearest(tree.is_block & (ancestors.roles & ROLES["record"] > 0))[links]
    depth = np.where(named > 0, tree.depth[named], np.maximum(tree.depth[links] - _LONE_RECORD_LEVELS, 0))
    headlines = (headed | (tree.measures.length[links] >= _HEADLINE_LENGTH) & (named == 0)).nonzero()[0]
    if not len(headlines):
        return depth
    for place in headlines.searchsorted(here) - 1, headlines.searchsorted(here, side="right"):
        other = headlines.take(place, mode="clip")
        depth = np.maximum(depth, (ancestors.fork(here, other) + 1) * (targets[other] != targets))
    return depth


def _range_minima(values: Ints) -> Ints:
    """Return a table whose row k holds the minimum of each 2**k values."""
    table = np.zeros((max(len(values).bit_length(), 1), len(values) + 1), np.int64)
    table[0, :-1] = values
    for power in range(1, len(table)):
        step = 1 << (power - 1)
        np.minimum(table[power - 1, :-step], table[power - 1, step:], out=table[power, :-step])
    return table


def _tag_code(tag: str) -> int:
    # One entry in bold is still one of the list.
    return (
        0 if tag in _EMPHASIS else crc32(tag.encode("utf-8", "replace")) << ROLE_BITS | TAG_ROLES.get(tag, 0)
    )


def _coded(names: list[str], code: Callable[[str], int]) -> Ints:
    """Return the code of each name, which is worked out once for names that are equal."""
    return np.array(list(map(code, dict.fromkeys(names))), np.int64).take(arrays.numbered(names))
