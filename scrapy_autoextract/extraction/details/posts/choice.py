"""Chooses the posts among the proposed spans."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.names import in_named
from ...kernels import arrays
from ..body.cues import cue_counts
from ..body.declared import page_kind_signs
from .plain_articles import may_have_posts
from .signals import (
    COMMENT_NAMES,
    chances_of,
    group_mean,
    has_thread_address,
    profile_links,
    time_lines,
    user_named,
)
from .span_features import span_features, thread_features
from .spans import Spans, peer_numbers, propose_spans

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..body import Body
    from ..body.outline import Floats

_AS_SIBLING, _LIKELY, _SURE = 0.25, 0.4, 0.55
_MOST_GROUPS = 12
_SURE_BODY = 0.6
_LEAST_OPENING = 20
_LEAST_OPENING_CHANCE = 0.005
_LEAST_LONE_CHANCE = 0.05
_LEAST_TICKET_CHANCE = 0.2  # a word such as "issue" in the address says less than a forum's markup


def find_post_spans(body: Body, *, is_article: bool) -> tuple[Spans, bool]:
    """Return the page's posts in page order, and whether they are a thread and not comments."""
    if not may_have_posts(body):
        return Spans(*np.zeros((6, 0), np.int64)), False
    spans = propose_spans(body.tree)
    _, _, is_forum, *_, is_forum_address = body.tree.once(page_kind_signs)
    # Where every span is a wrapper round the page's one headline, there is only the article, and nothing to score.
    is_wrappers = len(body.tree.find("h1")) == 1 and _holds_headline(body.tree, spans).all()
    if not len(spans) or (is_wrappers and not (is_forum or is_forum_address)):
        return spans.take(np.arange(0)), False
    chance = chances_of("post_spans", span_features(body, spans))
    posts = choose_spans(body.tree, spans, chance)
    if len(posts) < 2 and (is_forum or is_forum_address) and not is_article:
        # On a page that says that it is a forum's, several doubtful posts are enough.
        doubtful = choose_spans(body.tree, spans, np.minimum(2 * chance, 1))
        posts = doubtful if len(doubtful) > 2 else posts
    if not len(posts):
        # A thread with no replies looks like an article, so the page has to say that it is a forum's.
        if is_forum or is_forum_address:
            posts = _with_opening_post(body, posts, spans, chance * (chance > _LEAST_LONE_CHANCE))
        elif not is_article and has_thread_address(body.tree):
            posts = _with_opening_post(body, posts, spans, chance * (chance > _LEAST_TICKET_CHANCE))
        return posts, bool(len(posts))
    if not is_article and _is_thread(body, posts):
        return _with_opening_post(body, posts, spans, chance), True
    return posts.take(np.flatnonzero(_are_comments(body, posts))), False


def _holds_headline(tree: Tree, spans: Spans) -> Mask:
    return tree.total(tree.tagged("h1")).take(spans.node) > 0


def _is_thread(body: Body, posts: Spans) -> bool:
    features = thread_features(body, posts)
    # Posts with no text above them are a thread, unless their classes say that they are comments on a picture.
    if len(posts) > 1 and not body.kept[: posts.first[0]].any() and not features["name_comment"][0]:
        return True
    return bool(chances_of("post_thread", features)[0] > 0.5)


def _are_comments(body: Body, posts: Spans) -> Mask:
    """Return which of an article's posts are comments. The article, its byline and its dated sections are not."""
    tree, first, stop = body.tree, posts.first, posts.stop
    length = tree.lines.measures.length
    is_named = in_named(tree, *COMMENT_NAMES, share=0.9).take(posts.node) & ~_holds_headline(tree, posts)
    is_comment: Mask = is_named | (arrays.running_total(body.kept * length).take(first) > 0)
    # A byline has other markup than the comments, and stands apart above them.
    if len(posts) > 1 and posts.group[0] not in posts.group[1:] and stop[0] < first[1]:
        is_comment[0] &= is_named[0] or posts.node_stop[0] >= posts.node[1]
    # With no sign of comments or users, text that the body models are sure of stays in the body.
    around = slice(max(first[0] - 3, 0), stop[-1])
    has_sign = is_named.any() or (tree.once(cue_counts)["comments"][around] * (length[around] < 60)).any()
    users = arrays.running_total(tree.once(profile_links) | tree.once(user_named))
    has_sign |= len(posts) > 1 and (users.take(posts.node_stop) > users.take(posts.node)).mean() > 0.5
    is_sure = np.average(body.chance[first[0] : stop[-1]], weights=length[first[0] : stop[-1]]) > _SURE_BODY
    return is_comment if has_sign or not is_sure else np.zeros_like(is_comment)


def _with_opening_post(body: Body, posts: Spans, spans: Spans, chance: Floats) -> Spans:
    """A thread has an opening post, so the likeliest span round the body above the replies is one."""
    mass = arrays.running_total(body.chance * body.kept * body.tree.lines.measures.length)
    limit = posts.first[0] if len(posts) else len(body.kept)
    above, held = mass[limit], mass.take(spans.stop) - mass.take(spans.first)
    is_possible = (spans.stop <= limit) & (held > max(0.6 * above, _LEAST_OPENING))
    if not (merit := chance * is_possible).max() > _LEAST_OPENING_CHANCE:
        return posts
    opening = spans.take(np.array([merit.argmax()]))
    return Spans(*map(np.append, vars(opening).values(), vars(posts).values()))


def choose_spans(tree: Tree, spans: Spans, chance: Floats) -> Spans:
    """Take the best group, then what other groups add: an opening post or replies with their own markup."""
    # Posts with the same markup and depth are alike, so a doubtful one follows the others.
    peers = group_mean(peer_numbers(tree, spans), chance)
    chance = np.where(chance > 0.02, np.maximum(chance, 0.3 * chance + 0.7 * peers), 0)
    merit = np.bincount(spans.group, np.maximum(chance - _LIKELY, 0))
    owner = np.full(len(tree.line_texts), -1)
    is_timed = tree.once(time_lines)
    first, stop, node_stop = spans.first, spans.stop.copy(), spans.node_stop.copy()
    chosen: list[int] = []
    for group in np.argsort(-merit, kind="stable")[:_MOST_GROUPS].tolist():
        # Where several of the best group are likely posts, their doubtful siblings are posts too.
        is_backed = (chance[spans.group == group] > _LIKELY).sum() > 1
        least = _SURE if chosen else _AS_SIBLING if is_backed else _LIKELY
        for span in np.flatnonzero((spans.group == group) & (chance > least)).tolist():
            holder = owner[first[span]]
            if holder >= 0:
                # A nested reply comes after its parent's own date and text.
                above = slice(first[holder], first[span])
                is_reply = spans.group[holder] != group and stop[span] <= spans.stop[holder]
                if not (is_reply and is_timed[above].any() and _has_text(tree, above)):
                    continue
                owner[first[span] : stop[holder]] = -1
                stop[holder], node_stop[holder] = first[span], spans.node[span]
            elif (owner[first[span] : stop[span]] >= 0).any():
                continue
            owner[first[span] : stop[span]] = span
            chosen.append(span)
    chosen.sort(key=first.__getitem__)
    cut = Spans(spans.node, node_stop, first, stop, spans.group, spans.siblings)
    return cut.take(np.array(chosen, np.int64))


def _has_text(tree: Tree, lines: slice) -> bool:
    measures = tree.lines.measures
    plain = (measures.length[lines] - measures.link_length[lines]) * ~tree.once(time_lines)[lines]
    return bool(plain.max(initial=0) > 15)
