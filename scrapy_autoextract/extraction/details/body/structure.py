"""Features of each line from the page's structure: what the first body model sees."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import heading_levels, likely_headline
from ...document.names import names_of
from ...kernels import arrays
from ...models.forest import as_table, by_name
from .cues import cue_counts
from .declared import declared_features
from .lexicon import line_words, name_words
from .outline import meeting_points, outline_of, text_numbers

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Ints
    from .lexicon import Lexicon
    from .outline import Floats, Rows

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


def structure_features(tree: Tree, lexicon: Lexicon) -> Rows:
    """Return each feature's value for each line."""
    return {name: row for part in structure_parts(tree, lexicon) for name, row in part.items()}


def structure_parts(tree: Tree, lexicon: Lexicon) -> Iterator[Rows]:
    """Yield the `structure_features` a few at a time."""
    yield _own(tree)
    yield _wording(tree, lexicon)
    yield _surroundings(tree)
    yield _naming(tree, lexicon)
    yield _groups(tree)
    yield _place(tree)
    yield _peers(tree) | declared_features(tree)


def peer_groups(tree: Tree) -> Ints:
    """Number the lines so that those with the same tag, depth and classes have the same number."""
    block = tree.lines.block
    tag, name = arrays.numbered(map(tree.tags.__getitem__, block.tolist())), tree.once(names_of).of_node
    key = (tree.depth.take(block) * 1009 + tag) * 1009 + name.take(block)
    return arrays.group_numbers(key * 1009 + name.take(tree.parent.take(block)))[0]


def _own(tree: Tree) -> Rows:
    lines, measures = tree.lines, tree.lines.measures
    length = measures.length
    linked = measures.link_length / length
    rows: Rows = {
        "length": length,
        "linked": linked,
        "commas": measures.commas,
        "stops": measures.stops,
        "stop_share": measures.stops / length,
        "digit_share": measures.digits / length,
        "symbol_share": measures.symbols / length,
        "tag_density": (lines.stop - lines.start) / length,
        "heading_level": tree.once(heading_levels),
        "starts_in_link": tree.in_link.take(lines.node),
    }
    rows |= {f"block_{tags[0]}": tree.tagged(*tags).take(lines.block) for tags in _BLOCK_KINDS}
    rows |= {f"inline_{tags[0]}": tree.tagged(*tags).take(lines.node) for tags in _INLINE_KINDS}
    rows["ending"] = np.array([_SENTENCE_ENDS.get(text[-1:], 0) for text in tree.line_texts])
    for by in -2, -1, 1, 2:
        rows |= {f"length{by:+}": arrays.shifted(length, by), f"linked{by:+}": arrays.shifted(linked, by)}
    rows |= by_name("prose_above prose_below", arrays.window_totals(tree.once(outline_of).prose, 5))
    rows |= by_name("linked_above linked_below", arrays.window_totals(linked, 5))
    pictures = tree.opening[tree.tagged("img")].searchsorted(np.concatenate(((0,), lines.start)))
    return rows | {"pictures_above": pictures[1:] - pictures[:-1]}


def _wording(tree: Tree, lexicon: Lexicon) -> Rows:
    words = tree.once(line_words)
    lean, _, lowest = lexicon.text.look_up(words)[:, 0]
    counts = words.counts.astype(np.float32) + 1
    mean = lean / counts
    rows: Rows = {"words": mean, "worst_word": -lowest}
    rows |= {"words-1": arrays.shifted(mean, -1), "words+1": arrays.shifted(mean, 1)}
    cues = tree.once(cue_counts)
    furniture = sum(cues.values()) / counts
    rows |= {f"cue_{kind}": count for kind, count in cues.items()}
    rows |= {"cues": furniture, "cues-1": arrays.shifted(furniture, -1)}
    outline = tree.once(outline_of)
    means = outline.total(mean) / np.maximum(outline.stop - outline.first, 1)
    for level, group in enumerate(outline.groups[:2]):
        opener = outline.first.take(group)
        rows[f"group{level}_words"] = means.take(group)
        rows[f"group{level}_opening_words"] = mean.take(opener, mode="clip")
        rows[f"group{level}_opening_cues"] = furniture.take(opener, mode="clip")
    line = np.arange(len(mean))
    heading = np.maximum.accumulate(np.where(tree.once(heading_levels) < 7, line, 0))
    return rows | {
        "heading_words": mean.take(heading),
        "heading_cues": furniture.take(heading),
        "after_heading": line - heading,
    }


def _surroundings(tree: Tree) -> Rows:
    outline = tree.once(outline_of)
    prose = outline.total(outline.prose)
    share, table = prose / prose[0], np.full((len(_SURROUNDINGS), tree.size), 2, np.float32)
    for row, tags in enumerate(_SURROUNDINGS):
        np.copyto(table[row], share, where=tree.tagged(*tags))
    above = " ".join(tags[0] for tags in _SURROUNDINGS)
    return by_name(above, arrays.lowest_above(tree.parent, table, tree.lines.node), "within_")


def _naming(tree: Tree, lexicon: Lexicon) -> Rows:
    names, outline, node = tree.once(names_of), tree.once(outline_of), tree.lines.node
    words = tree.once(name_words)
    (lean, _), highest, (lowest, _) = lexicon.names.look_up(words)
    mean, worst = (
        (lean / (words.counts.astype(np.float32) + 0.5)).take(names.of_node),
        (-lowest).take(names.of_node),
    )
    best, matching = highest.take(names.of_node, axis=1)
    prose = outline.total(outline.prose)
    share = prose / prose[0]
    # A name on a wrapper of most of the page ("has-sidebar") says little about any one line.
    is_part, is_small = share < 0.6, outline.stop - outline.first <= 4
    against = -worst * is_part, -worst * (share < 0.95), -worst * is_small, mean * is_part, mean * is_small
    table = arrays.stack((np.where(tree.concealing, share, 2), *against, -best, -mean, -matching), tree.size)
    del against
    above = "hidden worst_part worst_any worst_small mean_part mean_small best mean matching"
    rows = by_name(above, arrays.lowest_above(tree.parent, table, node), "within_")
    del table
    block = tree.lines.block
    rows |= {"name": mean.take(node), "block_name": mean.take(block), "block_worst_name": worst.take(block)}
    rows |= {f"group{level}_name": mean.take(group) for level, group in enumerate(outline.groups[:3])}
    rows |= {f"group{level}_match": matching.take(group) for level, group in enumerate(outline.groups[:2])}
    likeliest = int((matching * np.sqrt(share)).argmax())
    return rows | _beside(tree, likeliest, share, "best_named")


def _groups(tree: Tree) -> Rows:
    outline, measures = tree.once(outline_of), tree.measures
    prose, count = outline.total(outline.prose), np.maximum(outline.stop - outline.first, 1)
    share = prose / prose[0]
    own = np.bincount(outline.groups[0], outline.prose, tree.size)
    credit = own + 0.5 * np.bincount(outline.groups[1], outline.prose, tree.size)
    by_node: Rows = {
        "share": share,
        "lines": count,
        "mean_prose": prose / count,
        "linked": measures.link_length / np.maximum(measures.length, 1),
        "credit": credit / credit.max(),
        "pictures": tree.total(tree.tagged("img")) / count,
    }
    table = as_table(by_node)
    rows: Rows = {}
    for level, group in enumerate(outline.groups):
        rows |= by_name(" ".join(by_node), table.take(group, axis=1), f"group{level}_")
    controls = tree.total(tree.tagged("input", "button", "textarea", "select"))
    line = np.arange(len(outline.prose))
    for level, group in enumerate(outline.groups[:2]):
        rows[f"group{level}_controls"] = controls.take(group)
        rows[f"group{level}_lines_above"] = line - outline.first.take(group)
        rows[f"group{level}_lines_below"] = outline.stop.take(group) - line
    rows |= _beside(tree, int(credit.argmax()), share, "most_prose")
    of_page = {"page_prose": prose[0], "page_lines": len(line), "page_credit": credit.max() / prose[0]}
    return rows | of_page


def _beside(tree: Tree, container: int, share: Floats, name: str) -> Rows:
    """Return how each line stands to a container that may be the body."""
    outline, block = tree.once(outline_of), tree.lines.block
    line, meeting = np.arange(len(block)), meeting_points(tree, container).take(block)
    return {
        f"{name}_distance": line
        - np.minimum(np.maximum(line, outline.first[container]), outline.stop[container] - 1),
        f"{name}_growth": share.take(meeting) - share[container],
        f"{name}_levels": tree.depth.take(block) - tree.depth.take(meeting),
    }


def _place(tree: Tree) -> Rows:
    outline, block = tree.once(outline_of), tree.lines.block
    headline, sureness = tree.once(likely_headline)
    line, before = np.arange(len(block)), arrays.running_total(outline.prose)
    links_before = arrays.running_total(tree.lines.measures.link_length == tree.lines.measures.length)
    meeting = meeting_points(tree, int(block[headline])).take(block)
    return {
        "position": line / len(line),
        "prose_position": before[:-1] / before[-1],
        "prose_share": outline.prose / before[-1],
        "headline_sureness": sureness,
        "after_headline": line - headline,
        "prose_after_headline": before[:-1] - before[headline],
        "share_after_headline": (before[:-1] - before[headline]) / before[-1],
        "links_after_headline": links_before[:-1] - links_before[headline],
        "share_with_headline": (outline.stop - outline.first).take(meeting) / len(line),
        "headline_levels": tree.depth[block[headline]] - tree.depth.take(meeting),
        "levels_to_headline": tree.depth.take(block) - tree.depth.take(meeting),
    }


def _peers(tree: Tree) -> Rows:
    group, prose, measures = tree.once(peer_groups), tree.once(outline_of).prose, tree.lines.measures
    count, amount = np.bincount(group), np.bincount(group, prose)
    linked = np.bincount(group, measures.link_length) / np.bincount(group, measures.length)
    text, line = tree.once(text_numbers), np.arange(len(group))
    return {
        "peers": count.take(group),
        "peers_prose": (amount / amount.max()).take(group),
        "peers_mean_prose": (amount / count).take(group),
        "peers_linked": linked.take(group),
        "copies": np.bincount(text).take(text),
        "after_original": line + arrays.group_highest(text, -line),
    }
