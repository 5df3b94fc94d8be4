"""Corrects the models' choice of lines where the page's own structure leaves no doubt."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import HEADINGS, heading_levels, likely_headline
from ...document.markup import json_ld, types_of
from ...document.names import asides, is_called
from .cues import cue_counts
from .keep_together import data_rows, line_numbers

if TYPE_CHECKING:
    from ...types.arrays import Mask
    from .choice import Body

_LEAST_STORY = 200  # in characters; less may be a standfirst, with the story in the next element
_MAYBE_BODY = 0.1  # a first story that lost to a longer one below it still has about this chance
_LEAST_UPDATES = 3  # an ordinary article shows two times: published and updated
_SMALL_TABLE = 60  # in lines; the models judge a larger table well by themselves
_GAP = 3  # in lines; a caption and a heading may stand between the text and a table or code
_SHORT_POST = 1500  # in characters; beside a longer body, the models tell an ending from the text
_LONGEST_LABEL = 30  # in characters; a longer line that is not a heading is a sentence
_LIVE_NAME = "live ?(?:blog|ticker|feed|post|updates?)"
_DISCLAIMER = re.compile(
    r"(?i)\W{0,2}(?:(?:免[责責]|版[权權]|特[别別]|郑重|风险)(?:[声聲]明|提示)|免責事項|disclaimer|haftungsausschluss)\W"
)


def corrected(body: Body) -> Body:
    if not body.length:
        return body
    for correct in (
        _without_next_stories,
        _with_update_headers,
        _with_small_tables,
        _with_code,
        _without_ending,
    ):
        body = correct(body)
    return body


def _with(body: Body, added: Mask) -> Body:
    return replace(body, kept=body.kept | added) if (added & ~body.kept).any() else body


def _is_declared_live(body: Body) -> bool:
    return any("liveblogposting" in types_of(thing) for thing in body.tree.once(json_ld))


def _is_live(body: Body) -> bool:
    return _is_declared_live(body) or is_called(body.tree, body.container, _LIVE_NAME)


def _without_next_stories(body: Body) -> Body:
    """Drop further articles that are loaded below the page's own. Each has a headline of its own."""
    tree, (headline, sureness) = body.tree, body.tree.once(likely_headline)
    if len(tree.find("article")) < 2 or sureness < 1:
        return body
    own = int(tree.nearest(tree.tagged("article"))[tree.lines.node[headline]])
    lines = tree.lines_in(own)
    told = (tree.lines.measures.length * (body.chance > _MAYBE_BODY))[lines.start : lines.stop].sum()
    if not own or told < _LEAST_STORY or _is_live(body):
        return body
    # A section of one story has a heading too, but no date, and its heading links nowhere.
    is_linked = tree.tagged("h2") & (tree.measures.link_length > 0)
    is_dated = (tree.total(tree.tagged("time")) > 0) & (tree.total(tree.tagged("h2")) > 0)
    is_headed = is_dated | (tree.total(tree.tagged("h1") | is_linked) > 0)
    is_next = tree.tagged("article") & is_headed & (np.arange(tree.size) >= tree.ends[own])
    dropped = tree.inside(is_next).take(tree.lines.node)
    return body.without(dropped) if (dropped & body.kept).any() else body


def _with_update_headers(body: Body) -> Body:
    """Keep the heading, time and paragraphs of each of a live blog's updates."""
    tree = body.tree
    if len(tree.find("time")) < _LEAST_UPDATES or not _is_live(body):
        return body
    times = tree.total(tree.tagged("time"))
    is_text = body.kept | _may_be_update(body) if _is_declared_live(body) else body.kept
    has_text = tree.total(np.bincount(tree.lines.node, is_text, tree.size)) > 0
    is_entry = (times > 0) & (times <= 2)
    counts = np.bincount(tree.parent, is_entry & has_text, tree.size)
    if counts.max() < 2:
        return body
    in_update = tree.inside(is_entry & (tree.parent == counts.argmax())).take(tree.lines.node)
    is_told = tree.inside(tree.tagged("time", "p", *HEADINGS)).take(tree.lines.node)
    return _with(body, in_update & is_told)


def _may_be_update(body: Body) -> Mask:
    """Return the paragraphs below the start of the body. The models may take dated updates for comments."""
    tree = body.tree
    is_teaser = tree.tagged(*HEADINGS) & (tree.measures.link_length > 0)
    is_plain = ~tree.once(asides) & (tree.total(is_teaser).take(tree.parent) == 0)
    lines: Mask = (tree.tagged("p") & is_plain).take(tree.lines.block)
    lines[: body.span[0]] = False
    return lines


def _with_small_tables(body: Body) -> Body:
    """Keep a small table of data that has the body's text on both sides."""
    tree, measures = body.tree, body.tree.measures
    added = np.zeros_like(body.kept)
    for table in tree.find("table", within=body.container)[:200]:
        lines = tree.lines_in(table)
        if not 4 <= len(lines) <= _SMALL_TABLE or 2 * measures.link_length[table] > measures.length[table]:
            continue
        if _is_amid_text(body, lines):
            rows = tree.find("tr", within=table)
            added[lines.start : lines.stop] = len(rows) > 1 and 2 * tree.once(data_rows)[rows].sum() > len(
                rows
            )
    return _with(body, added & ~tree.inside(tree.concealing).take(tree.lines.node)) if added.any() else body


def _with_code(body: Body) -> Body:
    """Keep a block of code that has the body's text on both sides."""
    tree, added = body.tree, np.zeros_like(body.kept)
    for pre in tree.find("pre", within=body.container)[:200]:
        lines = tree.lines_in(pre)
        added[lines.start : lines.stop] |= _is_amid_text(body, lines)
    if not (added & ~body.kept).any():
        return body
    return _with(body, added & ~line_numbers(tree) & ~tree.inside(tree.concealing).take(tree.lines.node))


def _is_amid_text(body: Body, lines: range) -> bool:
    above = body.kept[max(lines.start - _GAP, 0) : lines.start]
    return bool(above.any() and body.kept[lines.stop : lines.stop + _GAP].any())


def _without_ending(body: Body) -> Body:
    """Drop the disclaimer, and the headed list of links, that end a short post and may outweigh it."""
    if body.length > _SHORT_POST:
        return body
    tree, measures, lines = body.tree, body.tree.lines.measures, body.lines.tolist()
    is_link = measures.link_length == measures.length
    while len(lines) > 1 and _DISCLAIMER.match(tree.line_texts[lines[-1]]):
        lines.pop()
    links = next((count for count, line in enumerate(reversed(lines)) if not is_link[line]), len(lines))
    if 2 <= links < len(lines) - 1 and _is_related_heading(body, lines[-links - 1]):
        del lines[-links - 1 :]
    if len(lines) == len(body.lines):
        return body
    return replace(body, kept=body.kept & (np.arange(len(body.kept)) <= lines[-1]))


def _is_related_heading(body: Body, line: int) -> bool:
    tree = body.tree
    is_label = tree.once(heading_levels)[line] < 7 or tree.lines.measures.length[line] < _LONGEST_LABEL
    return bool(is_label and tree.once(cue_counts)["elsewhere"][line])
