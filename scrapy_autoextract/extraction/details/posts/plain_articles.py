"""Quick tests that spare most articles the search for posts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.names import in_named, named
from ...kernels import arrays
from ..body.cues import cue_counts
from ..body.declared import page_kind_signs
from .signals import COMMENT_NAMES, THREAD_NAMES, has_thread_address, lines_with, profile_links, time_lines

if TYPE_CHECKING:
    from ...types.arrays import Ints, Mask
    from ..body import Body

_SURE_BODY = 0.8
_AMPLE_BODY = 400
_SURELY_LEFT_OUT = 0.15
_SHORT_LINE = 60
_LIKELY_BODY, _SOME_BODY = 0.6, 200
_LEAST_COMMENT = 15  # in characters


def is_plain_article(body: Body) -> bool:
    """Return whether the body is sure, holds nothing like a post's header, and is no thread's first post."""
    if body.sureness < _SURE_BODY or body.length < _AMPLE_BODY:
        return False
    tree, (start, end) = body.tree, body.span
    measures = tree.lines.measures
    is_news, is_article, is_forum, _, _, is_og_article, _, is_forum_address = tree.once(page_kind_signs)
    if is_forum or is_forum_address:
        return False
    if not (is_news or is_article or is_og_article):
        may_have_replies = (body.chance * (measures.length > _SHORT_LINE))[end + 1 :].max(
            initial=0
        ) > _SURELY_LEFT_OUT
        if may_have_replies or has_thread_address(tree) or named(tree, *THREAD_NAMES).sum() > 2:
            return False
    is_header = tree.once(time_lines) & (~body.kept | (measures.length < _SHORT_LINE))
    return not (is_header[start + 1 : end + 1].any() or in_named(tree, *COMMENT_NAMES)[tree.lines.node[end]])


def may_have_posts(body: Body) -> bool:
    """Return ``False`` for a page that says that it is an article, and has no date that may be a comment's.

    A comment's date is in an element that is named for comments, or near a text and a line that speaks of
    comments, or is one of several that are each near a text and a link to a user.
    """
    tree, measures = body.tree, body.tree.lines.measures
    is_news, is_article, is_forum, _, _, is_og_article, _, is_forum_address = tree.once(page_kind_signs)
    if is_forum or is_forum_address or not (is_news or is_article or is_og_article):
        return True
    if body.sureness < _LIKELY_BODY or body.length < _SOME_BODY:
        return True
    is_timed = tree.once(time_lines)
    dated = is_timed.nonzero()[0]
    if in_named(tree, *COMMENT_NAMES, share=0.9)[tree.lines.node[dated]].any():
        return True
    is_text = (measures.length - measures.link_length > _LEAST_COMMENT) & ~is_timed
    dated = dated[(dated > body.span[0]) & _is_near(dated, is_text, 2, 4)]
    if _is_near(dated, (tree.once(cue_counts)["comments"] > 0) & (measures.length < _SHORT_LINE), 6, 4).any():
        return True
    return len(dated) > 1 and _is_near(dated, lines_with(tree, tree.once(profile_links)), 2, 2).sum() > 1


def _is_near(lines: Ints, marked: Mask, above: int, below: int) -> Mask:
    """Return which of *lines* have a marked line within so many lines above or below."""
    stop = np.minimum(lines + below + 1, len(marked))
    return arrays.range_totals(marked, np.maximum(lines - above, 0), stop) > 0
