"""A quick test for the pages whose body no post can change, which spares most articles the search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..detail.body.declared import page_kind_signs
from ..names import in_named, named
from .signals import COMMENT_NAMES, THREAD_NAMES, has_thread_address, time_lines

if TYPE_CHECKING:
    from ..detail.body import Body

_SURE_BODY = 0.8
_AMPLE_BODY = 400
_SURELY_LEFT_OUT = 0.15
_SHORT_LINE = 60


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
