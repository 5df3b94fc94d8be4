"""Features for layouts that one line does not show: further stories, live updates, tables and code amid text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import HEADINGS, heading_levels, likely_headline
from ...document.markup import json_ld, types_of
from ...document.names import asides, named
from ...kernels import arrays
from ...models import vocabulary
from .cues import cue_counts
from .keep_together import data_rows

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .outline import Floats, Rows

_MAYBE_BODY = 0.1  # a first story that lost to a longer one below it still has about this chance
_LEAST_STORY = 200  # in characters; less may be a standfirst, with the story in the next element
_LEAST_UPDATES = 3  # an ordinary article shows two times: published and updated
_GAP = 3  # in lines; a caption and a heading may stand between the text and a table or code
_MOST_BLOCKS, _LAST_LINES = 200, 6
_PARAGRAPH, _LONGEST_LABEL = 60, 30  # in characters
_LIVE_NAMES = tuple(
    f"live{gap}{word}" for word in ("blog", "ticker", "feed", "post", "update") for gap in ("", "-", "_")
)
_BOX_TITLES = ("admonition-title", "callout-title", "alert-title")
_DISCLAIMER = re.compile(rf"(?i)\W{{0,2}}(?:{vocabulary.pattern('endings.disclaimer')})\W")


RAISING = ("in_update", "amid_text", "heads_text", "heads_note", "continues")
LOWERING = ("in_next_story", "in_ending")


def pattern_features(tree: Tree, chance: Floats, container: int) -> Rows:
    """Return each feature's value for each line, given each line's first *chance* and their best *container*."""
    is_live = any("liveblogposting" in types_of(thing) for thing in tree.once(json_ld))
    updates = _in_updates(tree, chance, is_declared=is_live)
    return {
        # An ordinary article may have a live ticker beside it, so a page's own word counts for more.
        "in_update": updates * (1 + is_live),
        "in_next_story": _in_next_stories(tree, chance) & ~updates,
        "amid_text": _amid_text(tree, chance),
        "in_ending": _in_ending(tree, chance),
        "heads_text": _heads_text(tree, chance),
        "heads_note": named(tree, *_BOX_TITLES).take(tree.lines.block) * arrays.shifted(chance, 1),
        "continues": _in_continuation(tree, container),
    }


def _in_next_stories(tree: Tree, chance: Floats) -> Mask:
    """Return the lines of further articles that are loaded below the page's own, each under its own headline."""
    headline, sureness = tree.once(likely_headline)
    none = np.zeros(len(chance), np.bool_)
    if len(tree.find("article")) < 2 or sureness < 1:
        return none
    own = int(tree.nearest(tree.tagged("article"))[tree.lines.node[headline]])
    lines = tree.lines_in(own)
    told = (tree.lines.measures.length * (chance > _MAYBE_BODY))[lines.start : lines.stop].sum()
    if not own or told < _LEAST_STORY:
        return none
    # A section of one story has a heading too, but no date, and its heading links nowhere.
    is_linked = tree.tagged("h2") & (tree.measures.link_length > 0)
    is_dated = (tree.total(tree.tagged("time")) > 0) & (tree.total(tree.tagged("h2")) > 0)
    is_headed = is_dated | (tree.total(tree.tagged("h1") | is_linked) > 0)
    is_next = tree.tagged("article") & is_headed & (np.arange(tree.size) >= tree.ends[own])
    return tree.inside(is_next).take(tree.lines.node)


def _in_continuation(tree: Tree, box: int) -> Mask:
    """Return the paragraphs with which an article goes on after an advertisement, in a copy of the body's *box*."""
    parent, name = tree.parents[box], tree.attr(box, "class")
    siblings = tree.children(parent) if name and tree.tags[parent] == "article" else []
    if not (copies := [node for node in siblings if node > box and tree.attr(node, "class") == name]):
        return np.zeros(len(tree.lines.start), np.bool_)
    return (tree.inside(tree.mask(copies)) & tree.tagged("p", "h2", "h3")).take(tree.lines.block)


def _in_updates(tree: Tree, chance: Floats, *, is_declared: bool) -> Mask:
    """Return the heading, time and paragraphs of each of a live blog's updates."""
    none = np.zeros(len(chance), np.bool_)
    if len(tree.find("time")) < _LEAST_UPDATES:
        return none
    is_named = named(tree, *_LIVE_NAMES)
    if not (is_declared or is_named.any()):
        return none
    is_teaser = tree.tagged(*HEADINGS) & (tree.measures.link_length > 0)
    is_plain = ~tree.once(asides) & (tree.total(is_teaser).take(tree.parent) == 0)
    is_text = (tree.tagged("p") & is_plain).take(tree.lines.block) | (chance > 0.5)
    is_text[: tree.once(likely_headline)[0]] = False
    times = tree.total(tree.tagged("time"))
    is_entry = (times > 0) & (times <= 2) & (is_declared | tree.inside(is_named))
    has_text = tree.total(np.bincount(tree.lines.node, is_text, tree.size)) > 0
    counts = np.bincount(tree.parent, is_entry & has_text, tree.size)
    if counts.max() < 2:
        return none
    is_told = tree.inside(tree.tagged("time", "p", *HEADINGS))
    return (tree.inside(is_entry & (tree.parent == counts.argmax())) & is_told).take(tree.lines.node)


def _amid_text(tree: Tree, chance: Floats) -> Floats:
    """Return for the lines of code or of a table of data the chance of the text on its less likely side."""
    found, measures = np.zeros(len(chance), np.float32), tree.measures
    blocks = tree.find("pre", "table")[:_MOST_BLOCKS]
    for block in blocks:
        lines = tree.lines_in(block)
        if tree.tags[block] == "table":
            rows = tree.find("tr", within=block)
            is_data = len(rows) > 1 and 2 * tree.once(data_rows)[rows].sum() > len(rows)
            if not is_data or 2 * measures.link_length[block] > measures.length[block]:
                continue
        above, below = (
            chance[max(lines.start - _GAP, 0) : lines.start],
            chance[lines.stop : lines.stop + _GAP],
        )
        found[lines.start : lines.stop] = min(above.max(initial=0), below.max(initial=0))
    return found * ~tree.inside(tree.concealing).take(tree.lines.node) if blocks else found


def _in_ending(tree: Tree, chance: Floats) -> Mask:
    """Return the disclaimers, and the headed list of links, with which the likely text ends."""
    measures, found = tree.lines.measures, np.zeros(len(chance), np.bool_)
    lines = np.flatnonzero(chance > _MAYBE_BODY).tolist()
    found[[line for line in lines[1:][-_LAST_LINES:] if _DISCLAIMER.match(tree.line_texts[line])]] = True
    while lines and found[lines[-1]]:
        lines.pop()
    is_link = measures.link_length == measures.length
    links = next((count for count, line in enumerate(reversed(lines)) if not is_link[line]), len(lines))
    if 2 <= links < len(lines) - 1:
        label = lines[-links - 1]
        is_label = tree.once(heading_levels)[label] < 7 or measures.length[label] < _LONGEST_LABEL
        found[lines[-links - 1 :]] = is_label and tree.once(cue_counts)["elsewhere"][label] > 0
    return found


def _heads_text(tree: Tree, chance: Floats) -> Floats:
    """Return for a plain subheading the chance of the text above and below it."""
    level, lines = tree.once(heading_levels), tree.lines
    parent = tree.parent.take(lines.block)
    is_over = (
        (level > 1) & (level < 7) & (lines.measures.link_length == 0) & (parent == arrays.shifted(parent, 1))
    )
    begun = arrays.shifted(np.maximum.accumulate(chance * (lines.measures.length > _PARAGRAPH)), -1)
    return np.where(is_over, np.minimum(begun, arrays.shifted(chance, 1)), 0)
