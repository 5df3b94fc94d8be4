"""Everything that is known of a page's links before any is judged."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .addresses import describe_addresses
from .anchors import page_links
from .groups import Groups
from .structure import HEADINGS, Ancestors, find_records

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from .anchors import Links

_LONGEST_MONTH = 24


class LinkTable:
    """Arrays have one value for each link. There must be a link.

    The links marked in *one_list* are taken to be the entries of one list, however they look.
    """

    def __init__(self, tree: Tree, links: Links, *, one_list: Mask | None = None) -> None:
        self.links = links
        self.node = links.node
        self.addresses = describe_addresses(links.href, tree.url)
        self.ancestors = Ancestors(tree, self.node)
        self.headings: Ints = np.array(tree.find(*HEADINGS), np.int64)
        """Of the whole page."""
        self.heading_level = _heading_levels(tree, self.headings, self.node)
        """Of the heading round or in the link; 0 if there is none."""
        self.headed: Mask = self.heading_level > 0

        self.same_target = Groups(self.addresses.target)
        self.same_shape = Groups(self.addresses.shape)
        self.same_tags = self.ancestors.by_tags(tree)
        self.same_local_style = self.ancestors.by_local_style(tree)
        style = self._with_replies(tree, self.ancestors.by_style(tree))
        parents, address = tree.parent[self.node], self.addresses.features
        # An entry's number may look like a year, but then its text is long or its neighbours' numbers do not.
        is_dated = address["url_month"] & (tree.measures.length[self.node] <= _LONGEST_MONTH)
        self.is_archive: Mask = is_dated & (style.split(self.addresses.shape).mean(is_dated * 1.0) > 0.8)
        """Whether it leads to the list of a month or a year."""
        # Links to archives, or to an entry's company, may be written just as the entries are.
        kind = self.is_archive + 2 * (address["url_person"] & (parents == np.roll(parents, 1)))
        self.same_style = style.split(kind) if one_list is None else Groups(one_list)
        self.records = find_records(tree, self.ancestors, self.same_style, self.addresses.target, self.headed)
        self.same_run = self.same_style.split(tree.parent[self.records.node])
        """Links of one style whose records are siblings."""

    def _with_replies(self, tree: Tree, style: Groups) -> Groups:
        """In a threaded list, give a reply the style of the numbered entry under which it is nested."""
        item_of = tree.nearest(tree.tagged("li"))
        item = item_of[self.node]
        outer = item_of[tree.parent[item]]
        is_numbered = (
            (item > 0) & (self.addresses.features["url_digits"] > 0) & ~self.addresses.features["url_month"]
        )
        if not (is_numbered & (outer > 0)).any():
            return style
        number, first = style.number.copy(), dict[tuple[int, int, int], int]()
        level, shape = tree.depth[self.node] - tree.depth[item], self.addresses.shape
        for at in np.flatnonzero(is_numbered).tolist():
            number[at] = first.get((outer[at], level[at], shape[at]), number[at])
            first.setdefault((item[at], level[at], shape[at]), number[at])
        return Groups(number)


def page_link_table(tree: Tree) -> LinkTable | None:
    """Return ``None`` for a page with no links. Call it through `Tree.once`."""
    links = tree.once(page_links)
    return LinkTable(tree, links) if links.href else None


def _heading_levels(tree: Tree, headings: Ints, links: Ints) -> Ints:
    if not len(headings):
        return np.zeros_like(links)
    levels = np.array([int(tree.tags[node][1]) for node in headings.tolist()])
    following = headings.searchsorted(links)
    before, after = np.maximum(following - 1, 0), np.minimum(following, len(headings) - 1)
    is_round = (headings[before] < links) & (links < tree.end[headings[before]])
    is_within = (links <= headings[after]) & (headings[after] < tree.end[links])
    return np.where(is_round, levels[before], levels[after] * is_within)
