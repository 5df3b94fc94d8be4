"""Finds the labelled posts of a page among its lines.

The threads and the generated pages label every part. Other pages give weaker labels: forum pages by their
body, and articles by the ids that blog software gives to comments.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from scrapy_autoextract.extraction.details.body.outline import best_run, outline_of
from scrapy_autoextract.extraction.details.posts.signals import COMMENT_NAMES, time_lines
from scrapy_autoextract.extraction.details.posts.spans import propose_spans
from scrapy_autoextract.extraction.document.names import named
from scrapy_autoextract.extraction.kernels import arrays

from .alignment import key, targets_from_content

if TYPE_CHECKING:
    from scrapy_autoextract.extraction.document.tree import Tree
    from scrapy_autoextract.extraction.types.arrays import Mask

    from .corpus import Label
    from .samples import Sample

_COMMENT_ID = re.compile(r"(?:li-)?comment[-_]?\d+")
_COMMENT_TEXT = re.compile(r"\bcomment[-_]{0,2}(?:content|text|entry)\b", re.IGNORECASE)
_SLACK = 30


@dataclass(frozen=True)
class PostLabel:
    core: range
    """The lines that the post's span must hold."""
    bounds: range
    """The lines that it may hold."""
    text: range | None = None
    author: str | None = None
    time_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class PageLabel:
    unknown: Mask
    """By line: it may be in a post that is not labelled."""
    posts: list[PostLabel] = field(default_factory=list)
    is_thread: bool = False


def page_label(sample: Sample, tree: Tree) -> PageLabel:
    if sample.source == "threads":
        return _from_texts(sample.label, tree)
    if sample.source == "discussions":
        return _from_marks(sample.label, tree)
    if sample.label.get("type") == "forum" and "content" in sample.label:
        return _from_body(sample.label, tree)
    return _from_comment_ids(tree)


def shortened(label: PageLabel, tree: Tree, dropped: list[int], count: int) -> tuple[Tree, PageLabel]:
    """Return the page without the elements *dropped*, and its label with only the first *count* posts."""
    view = tree.without(dropped)
    remains = np.isin(tree.lines.start, view.lines.start)
    number = arrays.running_total(remains).astype(int).tolist()

    def moved(lines: range) -> range:
        return range(number[max(lines.start, 0)], number[min(lines.stop, len(remains))])

    posts = [
        PostLabel(
            moved(post.core),
            moved(post.bounds),
            post.text and moved(post.text),
            post.author,
            tuple(number[line] for line in post.time_lines),
        )
        for post in label.posts[:count]
    ]
    return view, PageLabel(label.unknown[remains], posts, label.is_thread)


def _hull(lines: list[int]) -> range:
    return range(min(lines), max(lines) + 1)


def _from_marks(label: Label, tree: Tree) -> PageLabel:
    parts: dict[tuple[str, int], list[int]] = {}
    for part in "post", "who", "when", "text":
        for node, number in tree.with_attr(f"data-{part}").items():
            lines = tree.lines_in(node) if tree.measures.length[node] else [int(tree.line_at[node])]
            parts.setdefault((part, int(number)), []).extend(lines if part != "post" else tree.lines_in(node))
    posts = []
    for number, author in enumerate(label["authors"]):
        text, when = parts["text", number], parts.get(("when", number), [])
        core = _hull(text + when + parts["who", number])
        posts.append(
            PostLabel(core, _hull([*parts["post", number], *core]), _hull(text), author, tuple(when))
        )
    return PageLabel(np.zeros(len(tree.line_texts), np.bool_), posts, label["is_thread"])


def _from_texts(label: Label, tree: Tree) -> PageLabel:
    keys = [key(text) for text in tree.line_texts]
    unknown, found, position = np.zeros(len(keys), np.bool_), [], 0
    for post in label["posts"]:
        if text := _text_lines(keys, key(post["text"]), position):
            found.append((post, text, position))
            position = text.stop
        else:
            unknown[position : position + 2 * _SLACK] = True
    posts = []
    for number, (post, text, earliest) in enumerate(found):
        latest = found[number + 1][1].start if number + 1 < len(found) else min(len(keys), text.stop + _SLACK)
        bounds = range(max(earliest, text.start - 2 * _SLACK), latest)
        around = [*reversed(range(bounds.start, text.start)), *range(text.stop, bounds.stop)]
        who, when = (
            [line for line in around if wanted and wanted in keys[line] and len(keys[line]) < 150]
            for wanted in (key(post["author"]), key(post["date_text"]))
        )
        core = _hull([*text, *who[:1], *when[:1]])
        posts.append(PostLabel(core, bounds, text, post["author"], tuple(when)))
    return PageLabel(unknown, posts, True)


def _text_lines(keys: list[str], wanted: str, position: int) -> range | None:
    """Return the first run of lines from *position* on that holds most of the text *wanted*."""

    def gain(line: str) -> float:
        pieces = [line[start : start + 12] for start in range(0, len(line) - 11, 12)]
        share = 1.0 if line in wanted else sum(piece in wanted for piece in pieces) / max(len(pieces), 1)
        return len(line) * (2 * share - 1) - 4 * (share < 0.5)

    gains = np.array([gain(line) for line in keys[position:]])
    for start in np.flatnonzero(gains > 0).tolist():
        if keys[position + start][:8] in wanted[:60] and (
            len(keys[position + start]) > 3 or len(wanted) < 4 or gains[start + 1 : start + 2].sum() > 0
        ):
            running = arrays.running_total(gains[start:])
            ends = np.flatnonzero((running < -5) | (running >= len(wanted)))
            first, stop = best_run(gains[start : start + (ends[0] if len(ends) else len(gains))])
            if gains[start + first : start + stop].sum() >= 0.6 * len(wanted) and not first:
                return range(position + start, position + start + stop)
    return None


def _from_body(label: Label, tree: Tree) -> PageLabel:
    """Take the group of spans with the most members that each hold a date and some of the body."""
    length, spans = tree.lines.measures.length, propose_spans(tree)
    is_body = (np.nan_to_num(targets_from_content(tree, label["content"])) > 0.5) & (length > 45)
    mass, times = (
        arrays.running_total(is_body * length),
        arrays.running_total(tree.once(time_lines) & ~is_body),
    )
    held = mass.take(spans.stop) - mass.take(spans.first)
    is_post = (held > 0) & (times.take(spans.stop) > times.take(spans.first))
    ranked = [
        (int(is_post[members].sum()), int((spans.stop - spans.first)[members].sum()), group)
        for group in np.unique(spans.group).tolist()
        for members in [spans.group == group]
        if is_post[members].sum() > max(1, 0.6 * members.sum()) and held[members].sum() > 0.5 * mass[-1]
        if (spans.siblings[members] == 1).all()
    ]
    if not ranked:
        return PageLabel(np.ones(len(length), np.bool_), [], True)
    members = spans.take(np.flatnonzero(spans.group == max(ranked)[2]))
    unknown, posts = is_body.copy(), []
    for first, stop in zip(members.first.tolist(), members.stop.tolist(), strict=True):
        unknown[first:stop] = False
        last = max((line for line in range(first, stop) if is_body[line]), default=stop - 1)
        posts.append(PostLabel(range(first, last + 1), range(first, stop)))
    return PageLabel(unknown, posts, True)


def _from_comment_ids(tree: Tree) -> PageLabel:
    nodes = [node for node, name in tree.with_attr("id").items() if _COMMENT_ID.fullmatch(name)]
    nodes = [node for node in nodes if len(tree.lines_in(node)) > 1]
    is_named = named(tree, *COMMENT_NAMES, "reply") & (tree.measures.length < 0.9 * tree.measures.length[0])
    holds_title = tree.total(tree.tagged("h1")) > 0
    # Where comments have ids, all of them do. Elsewhere a dated box that is named for comments may hold some.
    is_dated = tree.once(outline_of).total(tree.once(time_lines)) > 0
    is_doubtful = tree.inside(is_named & ~holds_title & is_dated) & ~tree.inside(
        tree.tagged("form") & ~is_dated
    )
    unknown, posts = is_doubtful.take(tree.lines.node) & (not nodes), []
    for node, following in zip(nodes, [*nodes[1:], tree.size], strict=False):
        lines, stop = tree.lines_in(node), min(following, tree.ends[node])
        lines = range(
            lines.start, int(tree.line_at[following]) if following < tree.ends[node] else lines.stop
        )
        if len(lines) < 2 or re.search(
            "pingback|trackback", " ".join(tree.names([node, tree.parents[node]]))
        ):
            unknown[lines.start : lines.stop] = True
            continue
        inside = range(node, stop)
        paragraphs = [each for each in inside if tree.tags[each] == "p" and tree.measures.length[each]]
        boxes = [each for each in inside if _COMMENT_TEXT.search(tree.attr(each, "class"))]
        plain = [each for each in paragraphs if not tree.attr(each, "class")]
        plain = [each for each in plain if boxes and boxes[-1] <= each < tree.ends[boxes[-1]]] or plain
        text = _hull([line for each in plain for line in tree.lines_in(each)]) if plain else None
        names = [each for each in inside if "fn" in tree.attr(each, "class").split()]
        when = [line for line in lines if tree.once(time_lines)[line] and line not in (text or ())]
        core = _hull([*(text or lines), lines.start])
        author = tree.short_text(names[0], 40) if names else None
        posts.append(PostLabel(core, range(lines.start - 1, lines.stop + 1), text, author, tuple(when[:1])))
    return PageLabel(unknown, posts)
