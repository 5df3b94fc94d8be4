"""Lines the posts up with each other, so that the same part of their template has the same number in each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .spans import markup_key

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints
    from .spans import Spans


@dataclass(frozen=True, eq=False)
class PostLayout:
    spans: Spans
    lines: Ints
    """Every line of every post."""
    post: Ints
    """For each of `lines`, its post."""
    path: Ints
    """By node: a number for the markup that leads from its post down to it; 0 outside the posts."""
    part: Ints
    """By node: its closest ancestor, itself included, that most posts have exactly one of."""


def post_layout(tree: Tree, spans: Spans) -> PostLayout:
    count = spans.stop - spans.first
    post = np.repeat(np.arange(len(spans)), count)
    lines = np.arange(len(post)) + np.repeat(spans.first - (np.cumsum(count) - count), count)
    numbers: dict[tuple[int, str], int] = {}
    path, owner = [0] * tree.size, np.zeros(tree.size, np.int64)
    has_text = (tree.measures.length > 0).tolist()
    for number, (start, stop) in enumerate(zip(spans.node.tolist(), spans.node_stop.tolist(), strict=True)):
        owner[start:stop], place = number, 0
        for node in range(start, stop):
            if has_text[node] or tree.tags[node] == "time":
                parent = tree.parents[node]
                place += parent < start
                key = (path[parent], markup_key(tree, node)) if parent >= start else (0, str(place))
                path[node] = numbers.setdefault(key, len(numbers) + 1)
    paths = np.array(path, np.int64)
    pairs, copies = np.unique(paths * len(spans) + owner, return_counts=True)
    single = np.bincount(pairs // len(spans), copies == 1)
    present = np.bincount(pairs // len(spans))
    is_part = (single >= 0.6 * len(spans)) & (single >= 0.9 * present)
    is_box = tree.is_block & ~tree.tagged("p", "br", "blockquote", "pre")
    part = tree.nearest((is_part.take(paths) & is_box & (paths > 0)) | tree.mask(spans.node))
    return PostLayout(spans, lines, post, paths, part)
