"""The possible values of a field, each with the evidence that a model weighs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from ...document.headline import likely_headline
from ...document.names import asides
from ...kernels import arrays
from ...models import forest

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..body import Body

T = TypeVar("T")

PLACE = (
    "visible",
    "after_headline",
    "from_headline",
    "after_start",
    "after_end",
    "line_length",
    "line_chance",
    "linked",
    "aside",
    "hidden",
    "near_headline",
)


@dataclass(eq=False)
class FieldCandidate(Generic[T]):
    value: T
    node: int | None = None
    evidence: dict[str, float] = field(default_factory=dict)
    """Features by name; one that is missing is 0."""


def feature_table(candidates: Sequence[FieldCandidate[T]], features: Sequence[str]) -> NDArray[np.float32]:
    return arrays.table_by_name([candidate.evidence for candidate in candidates], features)


def scores_of(
    model: str, candidates: Sequence[FieldCandidate[T]], features: Sequence[str]
) -> NDArray[np.float32]:
    return forest.load(model).require(features).score(feature_table(candidates, features))


def place_of(body: Body, node: int, headline: int | None = None) -> dict[str, float]:
    """Return the `PLACE` features: how *node* stands to the headline and the body."""
    tree, lines = body.tree, body.tree.lines
    if not len(lines.start):
        return {}
    headline = tree.once(likely_headline)[0] if headline is None else headline
    line, (start, end) = min(int(tree.line_at[node]), len(lines.start) - 1), body.span
    meeting, steps = int(lines.block[headline]), 0
    while not meeting <= node < tree.ends[meeting] and steps < 12:
        meeting, steps = tree.parents[meeting], steps + 1
    values = (
        1,
        line - headline,
        abs(line - headline),
        line - start,
        line - end,
        lines.measures.length[line],
        body.chance[line],
        tree.in_link[node],
        tree.once(asides)[node],
        tree.once(_concealed)[node],
        tree.measures.length[meeting] / (body.length + 50),
    )
    return dict(zip(PLACE, values, strict=True))


def lines_near(body: Body, headline: int, reach: int) -> list[int]:
    """Return the lines where a byline may stand: round the headline, and at both ends of the body."""
    start, end = body.span
    spans = (headline - reach // 2, headline + reach), (start - reach, start + 3), (end - 2, end + reach)
    count = len(body.kept)
    return sorted({line for first, stop in spans for line in range(max(first, 0), min(stop, count))})


def nearest_first(tree: Tree, nodes: Sequence[int], line: int, most: int) -> list[int]:
    """Return the *most* of *nodes* that are closest to *line*, in page order."""
    if len(nodes) <= most:
        return list(nodes)
    closest = np.abs(tree.line_at.take(nodes) - line).argsort(kind="stable")[:most]
    return sorted(nodes[index] for index in closest.tolist())


def _concealed(tree: Tree) -> Mask:
    return tree.inside(tree.concealing)
