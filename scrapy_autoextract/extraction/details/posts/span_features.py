"""Features of each proposed post, and of the page that holds the chosen ones."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from ...document.headline import heading_levels, likely_headline
from ...document.names import named
from ...kernels import arrays
from ...models import vocabulary
from ..body.cues import cue_counts
from ..body.declared import page_kind_signs
from ..body.outline import outline_of, text_numbers
from .signals import (
    COMMENT_NAMES,
    THREAD_NAMES,
    group_mean,
    has_thread_address,
    lines_with,
    profile_links,
    subject_lines,
    time_lines,
    user_named,
)
from .spans import peer_numbers

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from ..body import Body
    from ..body.outline import Floats
    from .signals import Features
    from .spans import Spans

_NAMES = {
    "comment": COMMENT_NAMES,
    "post": ("post", "message", "msg", "reply", "answer", "floor", "note"),
    "teaser": ("teaser", "related", "recent", "latest", "widget", "sidebar", "similar", "promo", "tweet"),
    "part": ("meta", "head", "foot", "info", "quote", "list", "author", "user"),
    "text": ("content", "body", "text"),
}
_THREAD_WORD = re.compile(vocabulary.pattern("posts.thread"))
_REPLIES_WORD = re.compile(r"repl(?:ies|y to)|answers?\b|antworten|réponses|respuestas|ответ|回答|回复|답변")
_CLOCK = re.compile(r"\d[:h：]\d\d")
_AVERAGED = (
    *("lines", "prose", "linked", "times", "clock", "time_at", "profile", "name_user", "repeated", "title"),
    *(
        "long_link",
        "cut_short",
        "anchor",
        "pictures",
        "chance",
        "first_length",
        "first_linked",
        "short_lines",
    ),
    *("reply", "before_prose", "gap", "name_comment", "time_before_prose", "time_repeated", "subject"),
)


def span_features(body: Body, spans: Spans) -> Features:
    own = _contents(body, spans) | _markup(body.tree, spans) | _place(body, spans)
    group, first, stop = spans.group, spans.first, spans.stop
    size = np.bincount(group).take(group)
    is_later = np.append(False, group[1:] == group[:-1])
    own["gap"] = np.where(is_later, first - np.roll(stop, 1), 0)
    features = own | {f"{name}_mean": group_mean(group, own[name]) for name in _AVERAGED}
    mass = arrays.running_total(body.chance * body.tree.lines.measures.length)
    group_first = first.take(np.searchsorted(group, group))
    prose, peer = np.log1p(own["prose"]), peer_numbers(body.tree, spans)
    return features | {
        "size": size,
        "peers": np.bincount(peer).take(peer),
        "is_later": is_later,
        "prose_spread": group_mean(group, np.abs(prose - group_mean(group, prose))),
        "lines_ratio": own["lines"] / features["lines_mean"],
        "group_mass": group_mean(group, mass.take(stop) - mass.take(first)) * size / (mass[-1] + 1),
        "mass_before_group": mass.take(group_first) / (mass[-1] + 1),
        "group_after_headline": group_first - body.tree.once(likely_headline)[0],
        "comments_heading": _comments_heading(body.tree, group_first),
        **_nesting(body.tree, spans, size, features),
    }


def thread_features(body: Body, posts: Spans) -> Features:
    """Return one column of features that tell a thread from an article with comments."""
    tree, first = body.tree, int(posts.first[0])
    length, headline = tree.lines.measures.length, tree.once(likely_headline)[0]
    mass, prose = (
        arrays.running_total(body.chance * length),
        arrays.running_total(tree.once(outline_of).prose),
    )
    above = slice(min(headline + 1, first), first)
    labels = [text.lower() for text in tree.line_texts[max(first - 150, 0) : first] if len(text) < 40]
    opening = " ".join(text[:500] for text in tree.line_texts[headline:first][:20])
    starts = tree.line_texts[first : posts.stop[0]][:8]
    values = {
        "address": has_thread_address(tree),
        "thread_words": sum(bool(_THREAD_WORD.search(text)) for text in labels),
        "replies_heading": any(_REPLIES_WORD.search(text) for text in labels[-3:]),
        "questions_above": (opening.count("?") + opening.count("？")) / (len(opening) + 300),
        "profiles_above": lines_with(tree, tree.once(profile_links))[above].sum(),
        "lines_shared": sum(text in tree.line_texts[above][:60] for text in starts),
        "name_entry": named(tree, "entry-content", "article-", "blog").any(),
        "mass_before": mass[first],
        "share_before": mass[first] / (mass[-1] + 1),
        "share_inside": (mass[posts.stop] - mass[posts.first]).sum() / (mass[-1] + 1),
        "prose_above": prose[first] - prose[above.start],
        "longest_above": (length - tree.lines.measures.link_length)[above].max(initial=0),
        "times_above": tree.once(time_lines)[above].sum(),
        "after_headline": first - headline,
        "lines": (posts.stop - posts.first).mean(),
        "comments_heading": _comments_heading(tree, posts.first[:1])[0],
        "name_comment": tree.inside(named(tree, *COMMENT_NAMES)).take(posts.node).mean(),
        "name_forum": named(tree, *THREAD_NAMES).sum(),
        "profile": (tree.total(tree.once(profile_links)).take(posts.node) > 0).mean(),
    }
    values |= {f"kind_{number}": sign for number, sign in enumerate(tree.once(page_kind_signs))}
    return {name: np.array([value]) for name, value in values.items()}


def _contents(body: Body, spans: Spans) -> Features:
    tree, first, stop = body.tree, spans.first, spans.stop
    measures, texts = tree.lines.measures, tree.line_texts
    is_timed, prose, count = tree.once(time_lines), tree.once(outline_of).prose, stop - first

    def total(values: NDArray[Any]) -> Floats:
        running = arrays.running_total(values)
        return running.take(stop) - running.take(first)

    def first_with(marked: Mask) -> Ints:
        lines = np.append(np.flatnonzero(marked), len(texts))
        offset: Ints = np.minimum(lines.take(np.searchsorted(lines, first)), stop) - first
        return offset

    number = tree.once(text_numbers)
    copies = np.bincount(number).take(number)
    has_clock, is_cut = np.zeros((2, len(texts)), np.bool_)
    has_clock[[line for line in np.flatnonzero(is_timed).tolist() if _CLOCK.search(texts[line])]] = True
    long = np.flatnonzero(measures.length > 50).tolist()
    is_cut[[line for line in long if "…" in (end := texts[line][-16:]) or "..." in end]] = True
    is_text = (measures.length - measures.link_length > 25) & ~is_timed & (copies == 1)
    is_link = (measures.link_length > 22) & ~is_timed & (measures.link_length > 0.8 * measures.length)
    length, cues = total(measures.length), tree.once(cue_counts)
    return {
        "lines": count,
        "length": length,
        "prose": total(prose * ~is_timed),
        "prose_share": total(prose) / prose.sum(),
        "text_lines": total(is_text),
        "linked": total(measures.link_length) / length,
        "digits": total(measures.digits) / length,
        "times": total(is_timed),
        "clock": total(has_clock),
        "time_at": first_with(is_timed),
        "time_repeated": total(is_timed & (copies > 1)),
        "before_prose": first_with(is_text),
        "time_before_prose": np.sign(first_with(is_text) - first_with(is_timed)),
        "profile": total(lines_with(tree, tree.once(profile_links))),
        "name_user": total(lines_with(tree, tree.once(user_named))),
        "repeated": total(copies > 1) / count,
        "title": total((tree.once(heading_levels) < 7) & (measures.length > 20) & ~is_timed & (copies == 1)),
        "long_link": total(is_link) / count,
        "subject": total(tree.once(subject_lines)),
        "cut_short": total(is_cut),
        "chance": total(body.chance * measures.length) / length,
        "first_length": measures.length.take(first),
        "first_linked": (measures.link_length / measures.length).take(first),
        "first_copies": copies.take(first),
        "last_length": measures.length.take(stop - 1),
        "short_lines": total(measures.length < 25) / count,
        "reply": total((cues["comments"] > 0) & (measures.length < 16) & (measures.digits == 0)),
        "comment_count": total((cues["comments"] > 0) & (measures.length < 60) & (measures.digits > 0)),
        "credits": total(cues["credit"] * (measures.length < 100)),
        "elsewhere": total(cues["elsewhere"] * (measures.length < 30)),
    }


def _markup(tree: Tree, spans: Spans) -> Features:
    node, parent = spans.node, tree.parent.take(spans.node)

    def count(marked: Mask) -> Floats:
        running = arrays.running_total(marked)
        return running.take(spans.node_stop) - running.take(node)

    fragments = tree.mask(link for link in tree.find("a") if _has_numbered_fragment(tree.attr(link, "href")))
    features: Features = {
        "siblings": spans.siblings,
        "holds_reply": spans.node_stop < tree.end.take(node),
        "numbered": np.array([tree.attr(each, "id")[-1:].isdecimal() for each in node.tolist()]),
        "anchor": count(fragments),
        "pictures": count(tree.tagged("img")),
        "fields": count(tree.tagged("textarea", "input")),
        "in_form": tree.inside(tree.tagged("form") & (tree.measures.length < 600)).take(node),
        "heading_cells": count(tree.tagged("th", "dt", "summary")),
        "wide_cells": count(tree.mask(tree.with_attr("colspan")) & tree.tagged("td")),
        "preformatted": count(tree.tagged("pre")),
        "has_h1": count(tree.tagged("h1")),
        "in_aside": tree.inside(tree.tagged("aside", "footer", "header")).take(node),
        "in_quote": tree.inside(tree.tagged("blockquote", "figure")).take(node),
        "hidden": tree.inside(tree.concealing).take(node),
    }
    for tags in ("li",), ("article",), ("table",), ("tr", "td"), ("ul", "ol", "tbody", "section"):
        features[f"is_{tags[0]}"] = tree.tagged(*tags).take(node)
    is_part = tree.measures.length < 0.9 * tree.measures.length[0]
    for kind, parts in _NAMES.items():
        is_named = named(tree, *parts)
        features[f"name_{kind}"] = is_named.take(node)
        if kind in ("comment", "post", "teaser"):
            features[f"name_{kind}_above"] = tree.inside(is_named & is_part).take(parent)
            features[f"name_{kind}_inside"] = count(is_named)
    return features


def _has_numbered_fragment(href: str) -> bool:
    return href[-1:].isdecimal() and "#" in href


def _place(body: Body, spans: Spans) -> Features:
    tree, first, stop = body.tree, spans.first, spans.stop
    headline = tree.once(likely_headline)[0]
    outline, parent = tree.once(outline_of), tree.parent.take(spans.node)
    mass = arrays.running_total(body.chance * tree.lines.measures.length)
    signs = enumerate(tree.once(page_kind_signs))
    return {
        "after_headline": first - headline,
        "holds_headline": (first <= headline) & (headline < stop),
        "mass_before": mass.take(first) / (mass[-1] + 1),
        "mass_inside": (mass.take(stop) - mass.take(first)) / (mass[-1] + 1),
        "parent_share": (stop - first) / np.maximum((outline.stop - outline.first).take(parent), 1),
        "parent_lead": first - outline.first.take(parent),
        **{f"kind_{number}": np.full(len(spans), sign) for number, sign in signs},
    }


def _comments_heading(tree: Tree, lines: Ints) -> Ints:
    """Return how far above each of *lines* a short line speaks of comments or replies."""
    is_heading = (tree.once(cue_counts)["comments"] > 0) & (tree.lines.measures.length < 120)
    headings = np.append(-99, np.flatnonzero(is_heading))
    distance: Ints = np.minimum(lines - headings.take(np.searchsorted(headings, lines) - 1), 40)
    return distance


def _nesting(tree: Tree, spans: Spans, size: Ints, features: Features) -> Features:
    """Compare each span with the repeated ones around and inside it, which may be the real posts."""
    node = spans.node
    is_repeated = (size > 1) & (features["text_lines"] > 0) & (spans.siblings == 1)
    largest = np.zeros((1, tree.size), np.float32)
    largest[0, node[is_repeated]] = -size[is_repeated]
    starts = np.zeros(len(tree.line_texts), np.bool_)
    starts[spans.first[is_repeated]] = True
    running = arrays.running_total(starts)
    around = -arrays.lowest_above(tree.parent, largest, tree.parent.take(node))[0]
    holder = tree.nearest(tree.mask(node[is_repeated])).take(tree.parent.take(node))
    outline = tree.once(outline_of)
    inside = running.take(spans.stop) - running.take(spans.first + 1)
    return {
        "size_around": around,
        "size_ratio": around / size,
        "lead_in_holder": np.where(holder > 0, spans.first - outline.first.take(holder), -1),
        "tail_in_holder": np.where(holder > 0, outline.stop.take(holder) - spans.stop, -1),
        "repeated_inside": inside,
        "repeated_inside_mean": group_mean(spans.group, inside),
        "largest_group": np.full(len(node), size[is_repeated].max(initial=0)),
    }
