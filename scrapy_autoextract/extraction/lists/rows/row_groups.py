"""Finds a list by its repeated elements, for rows that have no link and open on a click."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...document.names import named
from ...models import forest
from ..links.anchors import link_lengths
from ..links.groups import Groups
from ..links.roles import ROLE_BITS, ROLES, TAG_ROLES, describe
from ..links.structure import HEADINGS
from ..links.value_slots import count_between, value_slots
from ..tables.grid import table_parts

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask

LIKELY_ROWS = 0.3

_ROW_TAGS = ("tr", "li", "div", "article", "section", "dl", "a", "button", "figure")
_SHORTEST_ROW = 4
_MOST_GROUPS = 12
_LEAST_SHARE = 0.02  # of the page's text outside links
_LONG_LINE = 100
_ROLES_SEEN = (
    "menu",
    "header",
    "footer",
    "side",
    "related",
    "slider",
    "filter",
    "meta",
    "main",
    "list",
    "item",
    "prose",
)


@dataclass(frozen=True, eq=False)
class RowGroup:
    """Like elements that may be the rows of a list."""

    nodes: Ints
    features: dict[str, float]


def best_row_group(tree: Tree) -> tuple[RowGroup, float] | None:
    """Return the likeliest group and its chance of being the page's list. Call it through `Tree.once`."""
    groups = propose_row_groups(tree)
    if not groups:
        return None
    scores = forest.load("rows").require(groups[0].features).probability(as_matrix(groups))
    return groups[int(scores.argmax())], float(scores.max())


def as_matrix(groups: list[RowGroup]) -> NDArray[np.float32]:
    return np.array([list(group.features.values()) for group in groups], np.float32).T


def propose_row_groups(tree: Tree) -> list[RowGroup]:
    """Return the groups of like elements that hold the most text outside links."""
    length, plain = tree.measures.length, tree.measures.length - tree.once(link_lengths)
    is_row = tree.once(table_parts).is_row
    custom = tree.tagged(*{tag for tag in set(tree.tags) if "-" in tag})
    # Of elements nested round the same text, the outermost is the row.
    is_candidate = (
        (tree.tagged(*_ROW_TAGS) | custom)
        & ~tree.once(table_parts).is_cell
        & (length >= _SHORTEST_ROW)
        & (plain > 0)
    )
    is_candidate &= (is_row | (length < length[tree.parent])) & ~_is_header_row(tree)
    nodes = np.flatnonzero(is_candidate)
    if not len(nodes):
        return []
    alike = Groups(np.array([_key(tree, node) for node in nodes.tolist()], np.int64))
    # A last page may have one row.
    is_repeated = (alike.size > 1) | (is_row[nodes] & (tree.total(tree.tagged("table"))[nodes] == 0))
    mass = np.bincount(alike.number, plain[nodes] * is_repeated)
    best = [
        number
        for number in (-mass).argsort(kind="stable")[:_MOST_GROUPS]
        if mass[number] > _LEAST_SHARE * plain[0]
    ]
    members = [nodes[alike.number == number] for number in best]
    if not members:
        return []
    page = _PageFacts(tree, members)
    return [RowGroup(each, page.of_group(each)) for each in members]


def _is_header_row(tree: Tree) -> Mask:
    parts = tree.once(table_parts)
    has_cells = tree.total(parts.is_cell & ~parts.is_header) > 0
    return tree.inside(tree.tagged("thead", "tfoot")) | (parts.is_row & ~has_cells)


def _key(tree: Tree, node: int) -> int:
    parent = tree.parents[node]
    parts = tree.once(table_parts)
    if parts.is_row[node]:
        return -int(parts.table[node] or parent)
    # Cards are often spread over the rows of a grid, so elements with the same grandparent are grouped.
    styles = [describe(tree.attr(each, "class")) >> ROLE_BITS for each in (node, parent)]
    key = (styles[0] * 31 + styles[1] * 7 + len(tree.tags[node]) + 16 * len(tree.tags[parent])) % (1 << 40)
    return key * (1 << 20) + tree.parents[parent]


class _PageFacts:
    def __init__(self, tree: Tree, groups: list[Ints]) -> None:
        self._tree, self._groups = tree, groups
        lines = tree.lines
        self._line_linked = lines.measures.link_length * (tree.once(link_lengths)[lines.block] > 0)
        self._line_plain = lines.measures.length - self._line_linked
        self._is_content = ~tree.inside(tree.tagged("nav", "aside", "footer", "header"))[lines.block]
        self._pagers = np.flatnonzero(named(tree, "pagina", "pager", "paging", "load-more", "loadmore"))
        self._texts = np.array(
            [slot for slot, text in enumerate(tree.slots) if text and not text.isspace()], np.int64
        )
        self._counts = {
            name: tree.total(tree.tagged(*tags))
            for name, tags in (
                ("images", ["img"]),
                ("headings", HEADINGS),
                ("paragraphs", ["p"]),
                ("inputs", ["input", "select", "textarea"]),
                ("buttons", ["button"]),
                ("items", ["li", "tr"]),
            )
        }
        parts = tree.once(table_parts)
        self._counts["cells"] = tree.total(parts.is_cell & ~parts.is_header)
        self._counts["header_cells"] = tree.total(parts.is_header)

    def of_group(self, nodes: Ints) -> dict[str, float]:
        tree, measures = self._tree, self._tree.measures
        start, stop, length = tree.opening[nodes], tree.closing[nodes], measures.length[nodes]
        total, values, first = length.sum(), tree.once(value_slots), int(nodes[0])
        texts = count_between(self._texts, start, stop)
        sample = nodes[:12].tolist()
        leads = [
            tree.slots[slot].strip()[-80:]
            for slot in self._texts.take(self._texts.searchsorted(start[:12]), mode="clip").tolist()
        ]
        features: dict[str, Any] = {
            "count": len(nodes),
            "parents": len(np.unique(tree.parent[nodes])),
            "is_table_row": tree.once(table_parts).is_row[first],
            "is_item": tree.tags[first] == "li",
            "length": np.median(length),
            "length_spread": length.std() / length.mean(),
            "largest_share": length.max() / total,
            "texts": np.median(texts),
            "texts_spread": texts.std() / (texts.mean() + 0.1),
            "size_agreement": np.bincount(tree.end[nodes] - nodes).max() / len(nodes),
            "link_share": tree.once(link_lengths)[nodes].sum() / total,
            "linked": (tree.once(link_lengths)[nodes] > 0).mean(),
            "digit_share": measures.digits[nodes].sum() / total,
            "stops": measures.stops[nodes].mean(),
            "dated": (count_between(values.dates, start, stop) > 0).mean(),
            "dates": count_between(values.dates, start, stop).mean(),
            "priced": (count_between(values.prices, start, stop) > 0).mean(),
            "leads_with_label": np.mean([lead.endswith((":", "：")) for lead in leads]),
            "lead_variety": len(set(leads)) / len(leads),
            "share_of_parent": total / (measures.length[np.unique(tree.parent[nodes])].sum() + 1),
            "has_header": self._has_header(first),
            "concealed": tree.inside(tree.concealing)[nodes].mean(),
            "clickable": np.mean([_looks_clickable(tree, node) for node in sample]),
            **{name: counts[nodes].mean() for name, counts in self._counts.items()},
        }
        return features | self._of_place(nodes) | self._of_names(first) | self._of_nesting(nodes)

    def _has_header(self, first: int) -> bool:
        cells = np.flatnonzero(self._tree.once(table_parts).is_header)
        place = int(np.searchsorted(cells, first)) - 1
        return bool(place >= 1 and first - cells[place] < 30)

    def _of_place(self, nodes: Ints) -> dict[str, Any]:
        tree, lines, plain = self._tree, self._tree.lines, self._line_plain
        is_inside = tree.inside(tree.mask(nodes.tolist()))[lines.node]
        is_before = lines.start < tree.opening[nodes[0]]
        prose = plain * (plain >= _LONG_LINE) * ~is_inside * self._is_content
        after = self._pagers[self._pagers >= tree.end[nodes[-1]]][:1]
        gap = tree.measure(tree.closing[nodes[-1:]], tree.opening[after]).length[0] if len(after) else 9999
        return {
            "share_of_page": lines.measures.length[is_inside].sum() / (tree.measures.length[0] + 1),
            "share_of_plain": plain[is_inside].sum() / (plain.sum() + 1),
            "share_of_content": plain[is_inside & self._is_content].sum()
            / (plain[self._is_content].sum() + 1),
            "longest_line": plain[is_inside].max(initial=0),
            "prose_before": prose[is_before].sum(),
            "prose_after": prose[~is_before].sum(),
            "text_before": lines.measures.length[is_before].sum() / (tree.measures.length[0] + 1),
            "links_outside": self._line_linked[~is_inside & (self._line_linked > 20)].sum(),
            "to_pager": gap,
        }

    def _of_names(self, node: int) -> dict[str, Any]:
        """Rate each role from 0 (on no near ancestor) to 8 (on the row itself)."""
        tree, nearness = self._tree, dict.fromkeys(_ROLES_SEEN, 0)
        for level in range(8, 0, -1):
            if tree.tags[node] in ("body", "html"):
                break
            roles = (
                describe(tree.attr(node, "class"))
                | describe(tree.attr(node, "id"))
                | TAG_ROLES.get(tree.tags[node], 0)
            )
            nearness |= {name: level for name in _ROLES_SEEN if roles & ROLES[name] and not nearness[name]}
            node = tree.parents[node]
        return {f"in_{name}_role": level for name, level in nearness.items()}

    def _of_nesting(self, nodes: Ints) -> dict[str, Any]:
        """Count the members of the largest group inside these rows, and of the largest round them."""
        others = [group for group in self._groups if group is not nodes]
        return {
            "inner_count": max((len(g) / len(nodes) for g in others if self._holds(nodes, g[-1])), default=0),
            "outer_count": max((len(g) / len(nodes) for g in others if self._holds(g, nodes[-1])), default=0),
        }

    def _holds(self, nodes: Ints, node: int) -> bool:
        return bool(((nodes < node) & (node < self._tree.end[nodes])).any())


def _looks_clickable(tree: Tree, node: int) -> bool:
    attrs = tree.attrs(node)
    return (
        "onclick" in attrs
        or "tabindex" in attrs
        or "pointer" in attrs.get("style", "") + attrs.get("class", "")
    )
