"""Features from the first model's verdict on the lines around: what the second body model adds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import heading_levels, likely_headline
from ...document.markup import meta_tags
from ...kernels import arrays, strings
from ...models.forest import by_name
from .outline import meeting_points, outline_of
from .patterns import pattern_features
from .structure import peer_groups

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .outline import Floats, Rows

_SURE = 0.7  # of the best line's chance, since on some pages no line has a high one
_OPENING = 24  # in characters; enough that a line does not match the description by accident


def second_pass_features(tree: Tree, chance: Floats) -> Rows:
    """Return each feature's value for each line, given each line's first *chance*."""
    return {name: row for part in second_pass_parts(tree, chance) for name, row in part.items()}


def second_pass_parts(tree: Tree, chance: Floats) -> Iterator[Rows]:
    """Yield the `second_pass_features` a few at a time."""
    yield _neighbours(tree, chance)
    yield _relatives(tree, chance)
    fit = container_fit(tree, chance)
    container = best_container(fit)
    yield _main_container(tree, chance, fit, container)
    yield pattern_features(tree, chance, container)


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
    rows: Rows = {"chance": chance, "chance_to_best": chance / (chance.max() + 1e-6)}
    rows |= {f"chance{by:+}": arrays.shifted(chance, by) for by in (-2, -1, 1, 2)}
    for width in 3, 10:
        pairs = zip(arrays.window_totals(mass, width), arrays.window_totals(length, width), strict=True)
        rows |= by_name("above below", (near / (whole + 1) for near, whole in pairs), f"chance_{width}_")
    before = arrays.running_total(mass)
    is_sure, is_heading = chance > _SURE * chance.max(), tree.once(heading_levels) < 7
    next_sure = np.minimum.accumulate(np.where(is_sure, line, len(line) + 999)[::-1])[::-1]
    section = np.cumsum(is_heading)
    meta = tree.once(meta_tags)
    summary = " ".join(
        value[:400] for name in ("description", "og:description") for value in meta.get(name, [])[:1]
    )
    return rows | {
        "mass_above": before[:-1],
        "mass_below": before[-1] - before[1:],
        "mass_position": before[:-1] / (before[-1] + 1),
        "page_mass": before[-1],
        "mass_after_headline": before[:-1] - before[tree.once(likely_headline)[0]],
        "after_sure": line - arrays.shifted(np.maximum.accumulate(np.where(is_sure, line, -999)), -1),
        "before_sure": arrays.shifted(next_sure, 1) - line,
        "section_chance": (np.bincount(section, mass) / (np.bincount(section, length) + 1)).take(section),
        "heading_chance": chance.take(np.maximum.accumulate(np.where(is_heading, line, 0))),
        "in_summary": strings.found_in(summary, tree.line_texts, 0, _OPENING, _OPENING + 1),
    }


def _relatives(tree: Tree, chance: Floats) -> Rows:
    outline, length = tree.once(outline_of), tree.lines.measures.length
    mass = chance * length
    node_mass, node_length = outline.total(mass), outline.total(length)
    rows: Rows = {}
    for level, group in enumerate(outline.groups):
        rows[f"group{level}_chance"] = (node_mass.take(group) - mass) / (node_length.take(group) - length + 1)
        rows[f"group{level}_mass"] = node_mass.take(group) / (node_mass[0] + 1)
    for name, group in ("peers", tree.once(peer_groups)), ("siblings", outline.groups[0]):
        group_mass = np.bincount(group, mass).take(group)
        rows[f"{name}_chance"] = (group_mass - mass) / (np.bincount(group, length).take(group) - length + 1)
        rows[f"{name}_mass"] = group_mass / (node_mass[0] + 1)
        rows[f"{name}_line_chance"] = (np.bincount(group, chance) / np.maximum(np.bincount(group), 1)).take(
            group
        )
    return rows


def _main_container(tree: Tree, chance: Floats, fit: Floats, container: int) -> Rows:
    outline, block = tree.once(outline_of), tree.lines.block
    line = np.arange(len(chance))
    meeting = meeting_points(tree, container).take(block)
    depth, mass = tree.depth.take(block), chance * tree.lines.measures.length
    return {
        "container_fit": fit[container],
        "fit_with_container": fit.take(meeting) / (fit[container] + 1e-6),
        "after_container_start": line - outline.first[container],
        "before_container_end": outline.stop[container] - line,
        "container_levels": tree.depth[container] - tree.depth.take(meeting),
        "levels_to_container": depth - tree.depth.take(meeting),
        "depth_to_usual": depth - np.bincount(depth, mass).argmax(),
    }
