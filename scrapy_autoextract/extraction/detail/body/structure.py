"""Features of each line from the page's structure: what the first body model sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...names import names_of
from ..headline import heading_levels, likely_headline
from .cues import cue_counts
from .declared import declared_features
from .lexicon import line_words, name_words
from .outline import lowest_above, meeting_points, outline_of, running_total, shifted, window_totals

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

    from ...document.tree import Ints, Tree
    from .lexicon import Lexicon
    from .outline import Floats

    Rows = Iterator[NDArray[Any]]

_BLOCK_KINDS = (("p",), ("li", "dd", "dt"), ("td", "th"), ("div",))
_INLINE_KINDS = (("b", "strong"), ("i", "em"), ("small", "time", "label", "cite"), ("span",))
_SURROUNDINGS = (
    ("article",),
    ("main",),
    ("nav", "menu"),
    ("aside",),
    ("header",),
    ("footer",),
    ("form", "dialog"),
    ("figure",),
    ("figcaption",),
    ("table",),
    ("blockquote",),
    ("pre", "code"),
    ("ul", "ol", "dl"),
    ("button", "select", "noscript", "svg", "video", "audio", "label"),
    ("a",),
)
_SENTENCE_ENDS = (
    dict.fromkeys(".。!！", 4) | dict.fromkeys("\"”’»」』“'", 3) | dict.fromkeys("?？:：", 2) | {"…": 1}
)


def structure_features(tree: Tree, lexicon: Lexicon) -> NDArray[np.float32]:
    """Return a row for each feature and a column for each line."""
    parts = (
        _own(tree),
        _wording(tree, lexicon),
        _naming(tree, lexicon),
        _groups(tree),
        _place(tree),
        _peers(tree),
        declared_features(tree),
    )
    return np.array([row for part in parts for row in part], np.float32)


def peer_groups(tree: Tree) -> Ints:
    """Number the lines so that those which the template dresses alike have the same number."""
    block = tree.lines.block
    tags: dict[str, int] = {}
    tag = np.array([tags.setdefault(tree.tags[node], len(tags)) for node in block.tolist()])
    name = tree.once(names_of).of_node
    key = ((tree.depth.take(block) * 1009 + tag) * 1009 + name.take(block)) * 1009 + name.take(
        tree.parent[block]
    )
    return np.unique(key, return_inverse=True)[1]


def _own(tree: Tree) -> Rows:
    lines, measures = tree.lines, tree.lines.measures
    length = measures.length
    linked = measures.link_length / length
    yield from (length, linked, measures.commas, measures.stops, measures.stops / length)
    yield from (measures.digits / length, measures.symbols / length, (lines.stop - lines.start) / length)
    yield from (tree.once(heading_levels), tree.in_link.take(lines.node))
    yield from (tree.tagged(*tags).take(lines.block) for tags in _BLOCK_KINDS)
    yield from (tree.tagged(*tags).take(lines.node) for tags in _INLINE_KINDS)
    yield np.array([_SENTENCE_ENDS.get(text[-1:], 0) for text in tree.line_texts])
    for by in -2, -1, 1, 2:
        yield from (shifted(length, by), shifted(linked, by))
    yield from window_totals(tree.once(outline_of).prose, 5)
    yield from window_totals(linked, 5)
    pictures = np.searchsorted(tree.opening.take(tree.find("img")), np.append(0, lines.start))
    yield np.diff(pictures)


def _wording(tree: Tree, lexicon: Lexicon) -> Rows:
    words = tree.once(line_words)
    lean = lexicon.text.look_up(words)[0]
    mean = words.total(lean) / (words.total() + 1)
    worst = words.highest(-lean)
    yield from (mean, worst, shifted(mean, -1), shifted(mean, 1))
    cues = list(tree.once(cue_counts).values())
    furniture = np.sum(cues, axis=0) / (words.total() + 1)
    yield from (*cues, furniture, shifted(furniture, -1))
    outline = tree.once(outline_of)
    means = outline.total(mean) / np.maximum(outline.stop - outline.first, 1)
    for group in outline.groups[:2]:
        opener = outline.first.take(group)
        yield from (means.take(group), mean.take(opener, mode="clip"), furniture.take(opener, mode="clip"))
    line = np.arange(len(mean))
    heading = np.maximum.accumulate(np.where(tree.once(heading_levels) < 7, line, 0))
    yield from (mean.take(heading), furniture.take(heading), line - heading)


def _naming(tree: Tree, lexicon: Lexicon) -> Rows:
    names, outline, node = tree.once(names_of), tree.once(outline_of), tree.lines.node
    words = tree.once(name_words)
    lean, match = lexicon.names.look_up(words)
    mean = (words.total(lean) / (words.total() + 0.5)).take(names.of_node)
    worst, best, matching = (words.highest(row).take(names.of_node) for row in (-lean, lean, match))
    prose = outline.total(outline.prose)
    share = prose / prose[0]
    # A name on a wrapper of most of the page ("has-sidebar") says little about any one line.
    is_part, is_small = share < 0.6, outline.stop - outline.first <= 4
    table = np.full((tree.size, len(_SURROUNDINGS) + 9), 2, np.float32)
    for column, tags in enumerate(_SURROUNDINGS):
        nodes = tree.find(*tags)
        table[nodes, column] = share.take(nodes)
    against = -worst * is_part, -worst * (share < 0.95), -worst * is_small, mean * is_part, mean * is_small
    for column, values in enumerate(
        (np.where(tree.concealing, share, 2), *against, -best, -mean, -matching), -9
    ):
        table[:, column] = values
    yield from lowest_above(tree, table).take(node, axis=0).T
    block = tree.lines.block
    yield from (mean.take(node), mean.take(block), worst.take(block))
    yield from (mean.take(group) for group in outline.groups[:3])
    yield from (matching.take(group) for group in outline.groups[:2])
    likeliest = int((matching * np.sqrt(share)).argmax())
    yield from _beside(tree, likeliest, share)


def _groups(tree: Tree) -> Rows:
    outline, measures = tree.once(outline_of), tree.measures
    prose, count = outline.total(outline.prose), np.maximum(outline.stop - outline.first, 1)
    share = prose / prose[0]
    own = np.bincount(outline.groups[0], outline.prose, tree.size)
    credit = own + 0.5 * np.bincount(outline.groups[1], outline.prose, tree.size)
    by_node = np.array(
        [
            share,
            count,
            prose / count,
            measures.link_length / np.maximum(measures.length, 1),
            credit / credit.max(),
            tree.total(tree.tagged("img")) / count,
        ],
        np.float32,
    )
    for group in outline.groups:
        yield from by_node.take(group, axis=1)
    controls, line = (
        tree.total(tree.tagged("input", "button", "textarea", "select")),
        np.arange(len(outline.prose)),
    )
    for group in outline.groups[:2]:
        yield from (controls.take(group), line - outline.first.take(group), outline.stop.take(group) - line)
    yield from _beside(tree, int(credit.argmax()), share)
    yield from (np.full(len(line), value) for value in (prose[0], len(line), credit.max() / prose[0]))


def _beside(tree: Tree, container: int, share: Floats) -> Rows:
    """Yield how each line stands to a container that may be the body."""
    outline, block = tree.once(outline_of), tree.lines.block
    line, meeting = np.arange(len(block)), meeting_points(tree, container).take(block)
    yield line - np.clip(line, outline.first[container], outline.stop[container] - 1)
    yield share.take(meeting) - share[container]
    yield tree.depth.take(block) - tree.depth.take(meeting)


def _place(tree: Tree) -> Rows:
    outline, block = tree.once(outline_of), tree.lines.block
    headline, sureness = tree.once(likely_headline)
    line, before = np.arange(len(block)), running_total(outline.prose)
    links_before = running_total(tree.lines.measures.link_length == tree.lines.measures.length)
    meeting = meeting_points(tree, int(block[headline])).take(block)
    yield from (line / len(line), before[:-1] / before[-1], outline.prose / before[-1])
    yield from (np.full(len(line), sureness), line - headline, before[:-1] - before[headline])
    yield (before[:-1] - before[headline]) / before[-1]
    yield links_before[:-1] - links_before[headline]
    yield (outline.stop - outline.first).take(meeting) / len(line)
    yield tree.depth[block[headline]] - tree.depth.take(meeting)
    yield tree.depth.take(block) - tree.depth.take(meeting)


def _peers(tree: Tree) -> Rows:
    group, prose, measures = tree.once(peer_groups), tree.once(outline_of).prose, tree.lines.measures
    count, amount = np.bincount(group), np.bincount(group, prose)
    linked = np.bincount(group, measures.link_length) / np.bincount(group, measures.length)
    yield from (values.take(group) for values in (count, amount / amount.max(), amount / count, linked))
    seen: dict[str, int] = {}
    original = np.array([seen.setdefault(text, line) for line, text in enumerate(tree.line_texts)])
    yield from (np.bincount(original).take(original), np.arange(len(original)) - original)
