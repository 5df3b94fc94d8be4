"""What the choice of a post's author and the choice of its date have in common."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...models import forest
from ..fields.candidates import feature_table
from .signals import group_mean, quoting_lines
from .text import hiding_elements

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...document.tree import Tree
    from ..fields.candidates import FieldCandidate
    from .layout import PostLayout

T = TypeVar("T")

PLACE = (
    *("line", "from_text", "order", "hidden", "line_length", "rivals", "posts"),
    *("path_share", "path_distinct", "value_share", "path_copies", "quoting"),
)
_REACH = 30
_LEAST_CHANCE = 0.08


def header_lines(layout: PostLayout, post: int, text: range) -> list[int]:
    """Return the lines of a post around its text, where its author and date stand."""
    first, stop = int(layout.spans.first[post]), int(layout.spans.stop[post])
    above = range(first, text.start)
    return [
        *(above if len(above) < 2 * _REACH else [*above[:_REACH], *above[-_REACH:]]),
        *range(text.stop, stop)[:_REACH],
    ]


def place_in_post(
    tree: Tree, layout: PostLayout, post: int, text: range, line: int, node: int, order: int
) -> dict[str, float]:
    return {
        "line": line - layout.spans.first[post],
        "from_text": line - text.start if line < text.start else line - text.stop + 1,
        "order": order,
        "hidden": tree.once(hiding_elements)[line] > layout.spans.node[post],
        "line_length": tree.lines.measures.length[line],
        "quoting": tree.once(quoting_lines)[line],
        "path": layout.path[node],
    }


def add_template_evidence(found: list[list[FieldCandidate[T]]]) -> None:
    """Add how often each candidate's place and value recur: a label is the same in every post, a name is not."""
    at_path: dict[float, list[tuple[int, T]]] = defaultdict(list)
    with_value: dict[T, set[int]] = defaultdict(set)
    for post, candidates in enumerate(found):
        for candidate in candidates:
            at_path[candidate.evidence["path"]].append((post, candidate.value))
            with_value[candidate.value].add(post)
    by_path = {}
    for path, pairs in at_path.items():
        posts, values = map(set, zip(*pairs, strict=True))
        by_path[path] = {
            "path_share": len(posts) / len(found),
            "path_distinct": len(values) / len(pairs),
            "path_copies": len(pairs) / len(posts),
        }
    for candidates in found:
        for candidate in candidates:
            share = len(with_value[candidate.value]) / len(found)
            candidate.evidence.update(by_path[candidate.evidence["path"]])
            candidate.evidence.update(value_share=share, rivals=len(candidates), posts=len(found))


def best_of_each(
    model: str, found: list[list[FieldCandidate[T]]], features: Sequence[str]
) -> list[FieldCandidate[T] | None]:
    """Return each post's best candidate. One that stands where other posts have theirs gains from them."""
    flat = [candidate for candidates in found for candidate in candidates]
    if not flat:
        return [None] * len(found)
    chance = forest.load(model).require(features).probability(feature_table(flat, features))
    path = np.array([candidate.evidence["path"] for candidate in flat], np.int64)
    merit = iter((0.6 * chance + 0.4 * group_mean(path, chance)).tolist())
    best: list[FieldCandidate[T] | None] = []
    for candidates in found:
        pairs = [(next(merit), candidate) for candidate in candidates]
        top, candidate = max(pairs, key=lambda pair: pair[0], default=(0.0, None))
        best.append(candidate if top > _LEAST_CHANCE else None)
    return best
