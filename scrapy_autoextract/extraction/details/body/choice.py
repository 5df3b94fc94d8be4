"""Runs the body models, and picks the lines that give the best expected F1."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import likely_headline
from ...models import forest
from ...models.narrow_table import NarrowTable
from ...types.findings import Candidate
from .column import with_layout
from .keep_together import keep_together, line_numbers
from .lexicon import load_lexicon
from .outline import meeting_points, outline_of
from .second_pass_features import container_fit, second_pass_parts
from .structure import structure_parts

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...document.layout import Layout
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from .outline import Floats

_UNLIKELY = 0.004  # of the best line's first chance; to save time, the second model skips lines below it
_LEAST_CHANCE = 0.03  # on a page with no body, even the best lines are below it
# Adding a line raises the expected F1 when its probability is above F1 / 2. The expected F1 overstates the real
# one most where it is low, so the share of it that a line needs grows with it, from the first value to the second.
_LEAST_SHARE, _FULL_SHARE = 0.33, 0.55
_MANY_LINES = 30_000
_CANDIDATES = 4  # as many containers as the explain view shows


@dataclass(frozen=True, eq=False)
class Body:
    tree: Tree
    chance: Floats
    """By line: the chance that it belongs."""
    kept: Mask
    """By line."""
    region: Sequence[int] = ()
    """Nodes that are body as a whole, pictures and all."""

    @cached_property
    def lines(self) -> Ints:
        return np.flatnonzero(self.kept)

    @cached_property
    def length(self) -> int:
        return int(self.tree.lines.measures.length[self.kept].sum())

    @cached_property
    def span(self) -> tuple[int, int]:
        """The first and last line; with no body, the headline's."""
        if len(self.lines):
            return int(self.lines[0]), int(self.lines[-1])
        headline = self.tree.once(likely_headline)[0]
        return headline, headline

    @cached_property
    def sureness(self) -> float:
        """The share of the kept text that is expected to belong."""
        return float((self.chance * self.tree.lines.measures.length)[self.kept].sum() / max(self.length, 1))

    @cached_property
    def container(self) -> int:
        """The innermost element that holds every line."""
        if not len(self.lines):
            return self.region[0] if self.region else 0
        first, last = self.tree.lines.block[list(self.span)]
        return int(meeting_points(self.tree, first)[last])

    def without(self, dropped: Mask) -> Body:
        """Return the body without some lines. If they were most of it, the rest is chosen again."""
        chance, length = self.chance * ~dropped, self.tree.lines.measures.length
        kept = self.kept & ~dropped
        if 2 * length[kept].sum() < self.length:
            kept |= _best_lines(chance, length)
        return Body(self.tree, chance, kept, self.region)

    def opening_text(self, limit: int = 600) -> str:
        return " ".join(self.tree.line_texts[line][:limit] for line in self.lines[:12].tolist())[:limit]

    def candidates(self) -> list[Candidate]:
        """Return the container, then the best of those that are apart from it."""
        if not len(self.lines):
            return []
        tree, outline, node = self.tree, self.tree.once(outline_of), np.arange(self.tree.size)
        fit = container_fit(tree, self.chance)
        merit = np.bincount(outline.groups[0], outline.prose * (self.chance + 0.02), tree.size)
        found, best = [Candidate(self.opening_text(120), self.sureness, self.container)], self.container
        while len(found) < _CANDIDATES:
            merit[(node < tree.ends[best]) & (tree.end > best)] = 0
            if not merit.any():
                break
            best = int(merit.argmax())
            found.append(Candidate(tree.line_texts[outline.first[best]][:120], float(fit[best]), best))
        return found


def find_body(tree: Tree, layout: Layout | None) -> Body:
    if not len(tree.lines.start):
        return Body(tree, np.zeros(0), np.zeros(0, np.bool_))
    chance = keep_together(tree, _line_chances(tree, layout))
    headline, sureness = tree.once(likely_headline)
    if sureness > 1:
        chance[headline] = 0
    return Body(tree, chance, _best_lines(chance, tree.lines.measures.length))


def body_in_region(tree: Tree, region: Sequence[int]) -> Body:
    kept = tree.inside(tree.mask(region)).take(tree.lines.node) & ~line_numbers(tree)
    return Body(tree, kept.astype(np.float32), kept, region)


def _line_chances(tree: Tree, layout: Layout | None) -> Floats:
    if len(tree.lines.start) > _MANY_LINES:
        return _chances_of_many_lines(tree, layout)
    names, structure = forest.as_tables(structure_parts(tree, load_lexicon()))
    scores = forest.load("body_structure").require(names).score(*structure)
    first = forest.sigmoid(with_layout(tree, layout, scores))
    hopeful = np.flatnonzero(first > _UNLIKELY * first.max())
    more_names, context = forest.as_tables(second_pass_parts(tree, first))
    model = forest.load("body_second_pass").require(names + more_names)
    scores[hopeful] = model.score(*structure, *context, only=hopeful)
    return forest.sigmoid(with_layout(tree, layout, scores))


def _chances_of_many_lines(tree: Tree, layout: Layout | None) -> Floats:
    """Give the same chances in less memory and more time."""
    table = NarrowTable(len(tree.lines.start))
    table.add(structure_parts(tree, load_lexicon()))
    scores = table.score(forest.load("body_structure"), np.arange(len(tree.lines.start)))
    first = forest.sigmoid(with_layout(tree, layout, scores))
    hopeful = np.flatnonzero(first > _UNLIKELY * first.max())
    table.add(second_pass_parts(tree, first))
    scores[hopeful] = table.score(forest.load("body_second_pass"), hopeful)
    return forest.sigmoid(with_layout(tree, layout, scores))


def _best_lines(chance: Floats, length: Ints) -> Mask:
    order = np.argsort(-chance, kind="stable")
    found, taken = np.cumsum((chance * length).take(order)), np.cumsum(length.take(order))
    expected = float((2 * found / (taken + found[-1])).max())
    return chance > max(max(_FULL_SHARE * expected, _LEAST_SHARE) * expected, _LEAST_CHANCE)
