"""Chooses the posts among the proposed spans."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import forest
from ..detail.body.outline import running_total
from .signals import group_mean, table_of, time_lines
from .span_features import span_features, thread_features
from .spans import Spans, peer_numbers, propose_spans

if TYPE_CHECKING:
    from ..detail.body import Body
    from ..detail.body.outline import Floats
    from ..document.tree import Tree

_LIKELY, _SURE = 0.4, 0.55
_MOST_GROUPS = 12
_LEAST_OPENING = 20
_LEAST_OPENING_CHANCE = 0.005


def find_post_spans(body: Body, *, is_article: bool) -> tuple[Spans, bool]:
    """Return the page's posts in page order, and whether they are a thread and not comments."""
    spans = propose_spans(body.tree)
    if not len(spans):
        return spans, False
    chance = forest.load("post_spans").probability(table_of(span_features(body, spans)))
    posts = choose_spans(body.tree, spans, chance)
    if not len(posts):
        return posts, False
    if not is_article and _is_thread(body, posts):
        return _with_opening_post(body, posts, spans, chance), True
    return _without_byline(posts), False


def _is_thread(body: Body, posts: Spans) -> bool:
    features = thread_features(body, posts)
    # Comments need something to comment on. Under a picture, only their names say what they are.
    if len(posts) > 1 and not body.kept[: posts.first[0]].any() and not features["name_comment"][0]:
        return True
    return bool(forest.load("post_thread").score(table_of(features))[0] > 0)


def _without_byline(posts: Spans) -> Spans:
    """An article's own author and date look like a comment, but stand apart above the others."""
    is_apart = len(posts) > 1 and posts.group[0] not in posts.group[1:] and posts.stop[0] < posts.first[1]
    return posts.take(np.arange(int(is_apart and posts.node_stop[0] < posts.node[1]), len(posts)))


def _with_opening_post(body: Body, posts: Spans, spans: Spans, chance: Floats) -> Spans:
    """A thread has an opening post, so the likeliest span round the body above the replies is one."""
    mass = running_total(body.chance * body.kept * body.tree.lines.measures.length)
    above, held = mass[posts.first[0]], mass.take(spans.stop) - mass.take(spans.first)
    is_possible = (spans.stop <= posts.first[0]) & (held > max(0.6 * above, _LEAST_OPENING))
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
        least = _SURE if chosen else _LIKELY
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
