"""Corrects the models' choice of lines where the page's own structure leaves no doubt.

The second model sees each of these patterns as a feature, but has too few real pages with them to follow it always.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .keep_together import line_numbers
from .patterns import amid_text, in_ending, in_next_stories, in_updates, is_declared_live

if TYPE_CHECKING:
    from ...types.arrays import Mask
    from .choice import Body

_SMALL_TABLE = range(4, 61)  # in lines; the models judge a larger table well by themselves
_POSSIBLE = 0.02  # the models give less to an advertisement or a teaser
_SHORT_POST = 1500  # in characters; beside a longer body, the models tell an ending from the text


def corrected(body: Body) -> Body:
    if not body.length:
        return body
    tree = body.tree
    updates = in_updates(tree, body.chance)
    # An ordinary article may have a live ticker beside it.
    if tree.once(is_declared_live) or (updates & body.kept).any():
        body = _with(body, updates)
    elif ((further := in_next_stories(tree, body.chance)) & body.kept).any():
        body = body.without(further)
    body = _with_continuation(body)
    amid = amid_text(tree, body.kept.astype(np.float32), _SMALL_TABLE) > 0
    if (amid & ~body.kept).any():
        body = _with(body, amid & ~line_numbers(tree))
    return _without_ending(body) if body.length <= _SHORT_POST else body


def _with(body: Body, added: Mask) -> Body:
    return replace(body, kept=body.kept | added) if (added & ~body.kept).any() else body


def _with_continuation(body: Body) -> Body:
    """Keep the paragraphs with which an article goes on after an advertisement, in a copy of the body's box."""
    tree, box = body.tree, body.container
    parent, name = tree.parents[box], tree.attr(box, "class")
    if not name or tree.tags[parent] != "article":
        return body
    copies = [node for node in tree.children(parent) if node > box and tree.attr(node, "class") == name]
    if not copies:
        return body
    is_text = tree.inside(tree.mask(copies)) & tree.tagged("p", "h2", "h3")
    return _with(body, is_text.take(tree.lines.block) & (body.chance > _POSSIBLE))


def _without_ending(body: Body) -> Body:
    """Drop the disclaimer, and the headed list of links, that end a short post and may outweigh it."""
    text = np.flatnonzero(body.kept & ~in_ending(body.tree, body.kept.astype(np.float32)))
    if not len(text) or text[-1] == body.span[1]:
        return body
    return replace(body, kept=body.kept & (np.arange(len(body.kept)) <= text[-1]))
