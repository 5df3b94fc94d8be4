"""Proposes the runs of lines that may each be one post, in groups that share their markup."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import named
from ...kernels import arrays
from ..body.outline import outline_of
from .signals import COMMENT_NAMES, time_lines, user_named

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask

_NUMBER = re.compile(r"[\da-f]{0,40}\d[\da-f-]{0,40}")
_ALTERNATING = frozenset({"odd", "even", "alt", "first", "last", "clearfix", "active"})
_LONGEST_RUN = 6
_NO_POST = ("html", "body", "head", "nav", "select", "a", "span", "br", "p", "h1", "h2", "h3", "h4")


@dataclass(frozen=True, eq=False)
class Spans:
    """One value for each proposed post. The spans of a group do not overlap, and are in page order."""

    node: Ints
    node_stop: Ints
    """With `node`, the post's elements. It stops before a reply that is nested in it."""
    first: Ints
    stop: Ints
    """With `first`, its lines."""
    group: Ints
    siblings: Ints
    """How many sibling elements it is made of, as a ``<dt>`` and two ``<dd>`` are three."""

    def __len__(self) -> int:
        return len(self.node)

    def take(self, chosen: Ints) -> Spans:
        return Spans(*(values.take(chosen) for values in vars(self).values()))


def markup_key(tree: Tree, node: int) -> str:
    """Return what an element shares with its copies in other posts: its tag, and its id or first class."""
    tag, identifier = tree.tags[node], tree.attr(node, "id")[:60]
    if identifier and (stem := _NUMBER.sub("0", identifier)) != identifier:
        return f"{tag}#{stem}"
    classes = (name for name in tree.attr(node, "class")[:120].split() if name not in _ALTERNATING)
    return f"{tag}.{next(classes, '').rstrip('0123456789')}"


def peer_numbers(tree: Tree, spans: Spans) -> Ints:
    """Number the spans so that those of one group at one depth have the same number."""
    return arrays.group_numbers(spans.group * tree.size + tree.depth.take(spans.node))[0]


def propose_spans(tree: Tree) -> Spans:
    outline = tree.once(outline_of)
    count, times = outline.stop - outline.first, outline.total(tree.once(time_lines))
    # A post with no date is proposed only if class names say both "post" and "user".
    is_named = named(tree, *COMMENT_NAMES, "post", "message", "reply", "answer")
    has_sign = (times > 0) | (is_named & (tree.total(tree.once(user_named)) > 0))
    is_possible = has_sign & ~tree.tagged(*_NO_POST) & ~tree.inside(tree.tagged("nav", "select"))
    groups = _alike_elements(tree, np.flatnonzero(is_possible & (count > 1)).tolist())
    by_parent: dict[tuple[int, str], list[int]] = defaultdict(list)
    # A run of siblings may start with one that has no date, such as a <dt> with the author's name.
    is_shared = np.bincount(tree.parent[is_possible & (count > 0)], minlength=tree.size) > 1
    for node in np.flatnonzero(
        is_shared.take(tree.parent) & (count > 0) & tree.is_block & ~tree.tagged(*_NO_POST)
    ).tolist():
        # A post's heading row and its row of text often differ only in their cells.
        cell = markup_key(tree, node + 1) if tree.tags[node] == "tr" and tree.ends[node] > node + 1 else ""
        by_parent[tree.parents[node], markup_key(tree, node) + cell + "+" * has_sign[node].item()].append(
            node
        )
    for (parent, key), nodes in by_parent.items():
        if len(nodes) > 1:
            groups[parent, key] = list(_sibling_runs(tree, nodes, count > 0))
    rows = [row for number, members in enumerate(groups.values()) for row in _unnested(members, number)]
    spans = _as_spans(tree, rows)
    signs = arrays.running_total(has_sign)
    return spans.take(np.flatnonzero(signs.take(spans.node_stop) > signs.take(spans.node)))


def _alike_elements(tree: Tree, nodes: list[int]) -> dict[object, list[tuple[int, int, int]]]:
    """Group *nodes* by their markup. A class may be used all over a page, so the parent and the depth count too."""
    groups: dict[object, list[tuple[int, int, int]]] = defaultdict(list)
    outermost: dict[str, tuple[int, object]] = {}
    for node in nodes:
        key = markup_key(tree, node)
        place = key, markup_key(tree, tree.parents[node]), int(tree.depth[node])
        end, group = outermost.get(key, (0, None))
        if key.endswith("."):
            group = place
        elif node >= end:  # a nested reply joins the group of the post that it answers
            group = key if "#" in key else place
            outermost[key] = tree.ends[node], group
        groups[group].append((node, tree.ends[node], 1))
    return groups


def _as_spans(tree: Tree, rows: list[tuple[int, int, int, int]]) -> Spans:
    outline = tree.once(outline_of)
    node, node_stop, group, siblings = np.array(rows, np.int64).reshape(-1, 4).T
    first = outline.first.take(node)
    stop = np.minimum(
        np.append(outline.first, len(tree.line_texts)).take(node_stop), _end(tree, node, siblings)
    )
    spans = Spans(node, node_stop, first, stop, group, siblings)
    return spans.take(np.flatnonzero(stop - first > 1))


def _end(tree: Tree, node: Ints, siblings: Ints) -> Ints:
    """Return the line at which each element, or the parent of a run of them, stops."""
    return tree.once(outline_of).stop.take(np.where(siblings > 1, tree.parent.take(node), node))


def _sibling_runs(tree: Tree, starts: list[int], has_text: Mask) -> Iterator[tuple[int, int, int]]:
    """Yield each of *starts* with the siblings that follow it, if most have a few before the next start."""
    limit = tree.ends[tree.parents[starts[0]]]
    runs = []
    for start, following in pairwise([*starts, limit]):
        run, sibling = list[int](), start
        while sibling < following and len(run) <= _LONGEST_RUN:
            run += [sibling] if has_text[sibling] else []
            sibling = tree.ends[sibling]
        runs.append(run)
    sizes = sorted(map(len, runs[:-1]))
    usual = sizes[len(sizes) // 2]
    if 1 < usual <= _LONGEST_RUN:
        runs[-1] = runs[-1][: sizes[-1]]
        yield from ((run[0], tree.ends[run[-1]], len(run)) for run in runs)


def _unnested(members: list[tuple[int, int, int]], group: int) -> Iterator[tuple[int, int, int, int]]:
    for number, (node, stop, siblings) in enumerate(members, 1):
        yield node, min(stop, members[number][0]) if number < len(members) else stop, group, siblings
