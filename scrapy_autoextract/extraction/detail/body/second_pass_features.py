"""Features from the first model's verdict on the lines around: what the second body model adds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.markup import meta_tags
from ..headline import heading_levels, likely_headline
from .outline import meeting_points, outline_of, running_total, shifted, window_totals
from .structure import peer_groups

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from .outline import Floats
    from .structure import Rows


def second_pass_features(tree: Tree, chance: Floats) -> NDArray[np.float32]:
    """Return a row for each feature and a column for each line, given each line's first *chance*."""
    parts = _neighbours(tree, chance), _relatives(tree, chance), _main_container(tree, chance)
    return np.array([row for part in parts for row in part], np.float32)


def container_fit(tree: Tree, chance: Floats) -> Floats:
    """Return the F1 that each node is expected to have as the body."""
    outline, length = tree.once(outline_of), tree.lines.measures.length
    mass = outline.total(chance * length)
    fit: Floats = 2 * mass / (outline.total(length) + mass[0] + 1e-6)
    return fit


def best_container(fit: Floats) -> int:
    """Return the innermost of the nodes that fit best."""
    return len(fit) - 1 - int(fit[::-1].argmax())


def _neighbours(tree: Tree, chance: Floats) -> Rows:
    length, line = tree.lines.measures.length, np.arange(len(chance))
    mass = chance * length
    yield from (chance, chance / (chance.max() + 1e-6), *(shifted(chance, by) for by in (-2, -1, 1, 2)))
    for width in 3, 10:
        for near, whole in zip(window_totals(mass, width), window_totals(length, width), strict=True):
            yield near / (whole + 1)
    before = running_total(mass)
    yield from (
        before[:-1],
        before[-1] - before[1:],
        before[:-1] / (before[-1] + 1),
        np.full(len(line), before[-1]),
    )
    yield before[:-1] - before[tree.once(likely_headline)[0]]
    is_sure = chance > 0.7 * chance.max()
    yield line - shifted(np.maximum.accumulate(np.where(is_sure, line, -999)), -1)
    yield shifted(np.minimum.accumulate(np.where(is_sure, line, len(line) + 999)[::-1])[::-1], 1) - line
    is_heading = tree.once(heading_levels) < 7
    section = np.cumsum(is_heading)
    yield (np.bincount(section, mass) / (np.bincount(section, length) + 1)).take(section)
    yield chance.take(np.maximum.accumulate(np.where(is_heading, line, 0)))
    meta = tree.once(meta_tags)
    summary = " ".join(
        value[:400] for name in ("description", "og:description") for value in meta.get(name, [])[:1]
    )
    yield np.array([len(text) > 24 and text[:24] in summary for text in tree.line_texts])


def _relatives(tree: Tree, chance: Floats) -> Rows:
    outline, length = tree.once(outline_of), tree.lines.measures.length
    mass = chance * length
    node_mass, node_length = outline.total(mass), outline.total(length)
    for group in outline.groups:
        yield (node_mass.take(group) - mass) / (node_length.take(group) - length + 1)
        yield node_mass.take(group) / (node_mass[0] + 1)
    for group in tree.once(peer_groups), outline.groups[0]:
        group_mass = np.bincount(group, mass).take(group)
        yield (group_mass - mass) / (np.bincount(group, length).take(group) - length + 1)
        yield group_mass / (node_mass[0] + 1)
        yield (np.bincount(group, chance) / np.maximum(np.bincount(group), 1)).take(group)


def _main_container(tree: Tree, chance: Floats) -> Rows:
    outline, block = tree.once(outline_of), tree.lines.block
    fit = container_fit(tree, chance)
    container, line = best_container(fit), np.arange(len(chance))
    meeting = meeting_points(tree, container).take(block)
    yield from (np.full(len(line), fit[container]), fit.take(meeting) / (fit[container] + 1e-6))
    yield from (line - outline.first[container], outline.stop[container] - line)
    yield from (
        tree.depth[container] - tree.depth.take(meeting),
        tree.depth.take(block) - tree.depth.take(meeting),
    )
    mass = chance * tree.lines.measures.length
    yield tree.depth.take(block) - np.bincount(tree.depth.take(block), mass).argmax()
