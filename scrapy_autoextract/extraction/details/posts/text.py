"""Finds the lines of each post that its author wrote, apart from its header, signature and buttons."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...document.headline import heading_levels
from ...document.names import named
from ...kernels import arrays
from ..body.cues import cue_counts
from ..body.outline import best_run, outline_of, text_numbers
from .signals import (
    USER_NAMES,
    chances_of,
    group_mean,
    lines_with,
    profile_links,
    quoting_lines,
    subject_lines,
    time_lines,
    user_named,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from ..body import Body
    from ..body.outline import Floats
    from .layout import PostLayout
    from .signals import Features

_NAMES = {
    "text": ("content", "text", "body", "message", "msg", "markup"),
    "signature": ("sig",),
    "header": ("meta", "head", "info", "title", "subject", "date"),
    "user": USER_NAMES,
    "tools": ("foot", "action", "button", "btn", "tool", "like", "react", "vote", "menu", "control", "share"),
    "edit": ("edit", "modified", "attach"),
    "quote": ("quot",),
}
_AVERAGED = ("log_length", "linked", "timed", "repeated", "chance", "prose_share", "digits", "place")


def text_lines(body: Body, layout: PostLayout) -> list[range]:
    """Return the lines of each post's text."""
    return best_runs(body.tree, layout, chances_of("post_text", text_features(body, layout)))


def best_runs(tree: Tree, layout: PostLayout, chance: Floats) -> list[range]:
    """A post's text is unbroken, so take the run of lines with the highest sum of evidence."""
    gains = (chance - 0.45) * np.sqrt(np.minimum(tree.lines.measures.length.take(layout.lines), 400))
    runs, offset = [], 0
    for first, stop in zip(layout.spans.first.tolist(), layout.spans.stop.tolist(), strict=True):
        own = slice(offset, offset + stop - first)
        start, end = best_run(gains[own])
        if start == end and chance[own].max() > 0.1:
            start = int(chance[own].argmax())
            end = start + 1
        runs.append(range(first + start, first + end))
        offset = own.stop
    return runs


def hiding_elements(tree: Tree) -> Ints:
    """Return for each line the closest element around it that its style or its class hides, or 0."""
    is_named = named(tree, "hidden", "d-none") & ~named(tree, "hidden-", "overflow", "-block", "-flex", ":")
    return tree.nearest(tree.concealing | is_named).take(tree.lines.node)


def text_features(body: Body, layout: PostLayout) -> Features:
    tree, lines, post, spans = body.tree, layout.lines, layout.post, layout.spans
    measures, node, start = tree.lines.measures, tree.lines.node.take(lines), spans.node.take(post)
    length, number = measures.length.take(lines), tree.once(text_numbers).take(lines)
    holders = np.bincount(np.unique(number * len(spans) + post) // len(spans)).take(number)
    is_timed = tree.once(time_lines).take(lines)
    texts = [tree.line_texts[line] for line in lines.tolist()]
    prose = (tree.once(outline_of).prose.take(lines) + 0.1 * length) * ~is_timed / holders + 0.01
    before, after = lines - spans.first.take(post), spans.stop.take(post) - lines - 1
    own: Features = {
        "log_length": np.log(length),
        "linked": measures.link_length.take(lines) / length,
        "digits": measures.digits.take(lines) / length,
        "stops": measures.stops.take(lines),
        "timed": is_timed,
        "repeated": (holders - 1) / len(spans),
        "holders": holders,
        "posts": np.full(len(lines), len(spans)),
        "chance": body.chance.take(lines) / (body.chance.take(lines).max() + 1e-4),
        "prose_share": prose / np.bincount(post, prose).take(post),
        "before": before,
        "after": after,
        "place": before / (before + after + 1),
        "heading": tree.once(heading_levels).take(lines),
        "in_title": tree.once(subject_lines).take(lines),
        "quoting": tree.once(quoting_lines).take(lines),
        "echo": _echoes(texts, post),
        "colon": np.array([text.endswith((":", "：")) for text in texts]),
        "profile": lines_with(tree, tree.once(profile_links)).take(lines),
        "name_user_line": lines_with(tree, tree.once(user_named)).take(lines),
        "hidden": tree.once(hiding_elements).take(lines) > start,
        "reply": tree.once(cue_counts)["comments"].take(lines),
        "depth": tree.depth.take(tree.lines.block.take(lines)) - tree.depth.take(start),
        "elements": (tree.lines.stop - tree.lines.start).take(lines),
    }
    for name, values in ("times", is_timed), ("prose", own["prose_share"]):
        own[f"{name}_above"] = _above(values, before)
        own[f"{name}_below"] = np.bincount(post, values).take(post) - own[f"{name}_above"] - values
    for tags in (
        ("p",),
        ("pre",),
        ("th", "summary"),
        ("blockquote",),
        ("li", "dd", "dt"),
        ("footer", "header"),
        ("small", "cite"),
        ("b", "strong"),
    ):
        own[f"in_{tags[0]}"] = tree.nearest(tree.tagged(*tags)).take(node) > start
    own["in_control"] = tree.nearest(tree.tagged("button", "label", "select", "form")).take(node) > start
    for kind, parts in _NAMES.items():
        holder = tree.nearest(named(tree, *parts)).take(node)
        own[f"name_{kind}"] = (holder > start) / (1 + tree.depth.take(node) - tree.depth.take(holder))
    for name in "log_length", "timed", "repeated", "linked":
        own[f"{name}_previous"] = np.where(before > 0, arrays.shifted(own[name], -1), -1)
        own[f"{name}_next"] = np.where(after > 0, arrays.shifted(own[name], 1), -1)
    return own | _template(tree, layout, own)


def _above(values: NDArray[Any], before: Ints) -> Floats:
    """Return the sum of *values* over the earlier lines of the same post."""
    running = arrays.running_total(values)
    return running[:-1] - running.take(np.arange(len(before)) - before)


def _echoes(texts: list[str], post: Ints) -> Mask:
    """Return which lines start as an earlier one of their post does, as a hidden source copy would."""
    seen: dict[tuple[int, str], int] = {}
    keys = zip(post.tolist(), (text[:24] for text in texts), strict=True)
    return np.array([seen.setdefault(key, line) != line for line, key in enumerate(keys)])


def _template(tree: Tree, layout: PostLayout, own: Features) -> Features:
    """Return what the same part of the template holds in all the posts."""
    post, posts = layout.post, len(layout.spans)
    block = tree.lines.block.take(layout.lines)
    part = layout.part.take(block)
    features: Features = {"below_part": tree.depth.take(block) - tree.depth.take(part)}
    for level, nodes in ("part", part), ("block", block), ("inline", tree.lines.node.take(layout.lines)):
        path = layout.path.take(nodes)
        features |= {f"{level}_{name}": group_mean(path, own[name]) for name in _AVERAGED}
        holders = np.bincount(np.unique(path * posts + post) // posts).take(path)
        features[f"{level}_in_posts"] = holders / posts
        features[f"{level}_lines"] = np.bincount(path).take(path) / holders
        features[f"{level}_prose"] = np.bincount(path, own["prose_share"]).take(path) / posts
    # The part that holds most of the prose is likeliest to be the text.
    best = np.zeros(posts)
    np.maximum.at(best, post, features["part_prose"])
    is_best = features["part_prose"] >= best.take(post)
    main = np.zeros(posts, np.int64)
    main[post[is_best]] = part[is_best]
    main = main.take(post)
    above = _above(is_best, own["before"])
    return features | {
        "is_main": is_best,
        "in_main": (main <= block) & (block < tree.end.take(main)),
        "main_above": above,
        "main_below": np.bincount(post, is_best).take(post) - above - is_best,
    }
