"""The titles that a page declares, and a first guess at the line that shows one."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

import numpy as np

from ..kernels import strings
from .markup import meta_tags
from .names import in_dialogs

if TYPE_CHECKING:
    from ..types.arrays import Ints
    from .tree import Tree

MAX_TITLE = 400
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

# The parts of a line's score as the headline. The body models were trained with these values.
_H1, _CHARACTERS_PER_POINT, _H1_LONGEST = 0.5, 200, 40  # a longer <h1> is likelier than a logo's
_AS_HEADING, _AS_TEXT = 1.3, 0.8  # for a line that equals a declared title
_OPENS_TITLE = 0.15  # the site's name more often ends a declared title than opens it
_LINKED = 0.4  # the share that a linked line loses, because teasers and breadcrumbs are links
_LEAST_SCORE = 0.25  # a line below it shares only a word or two with a declared title
_STEM = 20  # characters; a declared title may be cut short, so only a line's start must be in it

_HOME = re.compile(r"(?:https?:)?//[^/]{1,253}/?|/(?:index\.\w{3,4})?")
_TAGS = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")


def letters(text: str) -> str:
    """Return *text* in the form in which two writings of one title are equal."""
    return strings.only_letters(text[:MAX_TITLE]).casefold()


def plain(value: str, limit: int = MAX_TITLE) -> str:
    """Return a markup value as one line. Sites often escape it twice, or leave tags in it."""
    value = html.unescape(value[:limit]) if "&" in value else value[:limit]
    return " ".join((_TAGS.sub("", value) if "</" in value else value).split())


def title_tag(tree: Tree) -> str:
    titles = (node for node in tree.find("title") if tree.tags[tree.parents[node]] not in ("svg", "symbol"))
    return next((plain(tree.raw_text(node)) for node in titles), "")


def leads_home(tree: Tree, node: int) -> bool:
    """Return whether *node* is, or is just inside or round, a link to the home page: a site's name is."""
    for each in node, tree.parents[node], min(node + 1, tree.ends[node] - 1):
        if tree.tags[each] == "a" and _HOME.fullmatch(tree.attr(each, "href")):
            return True
    return False


def heading_levels(tree: Tree) -> Ints:
    """Return for each line 1 to 6 if it is in a heading, and otherwise 7."""
    level = np.full(tree.size, 7)
    for number, tag in enumerate(HEADINGS, 1):
        level[tree.find(tag)] = number
    block = tree.lines.block
    levels: Ints = np.minimum(level.take(block), level.take(tree.parent.take(block)))
    return levels


def likely_headline(tree: Tree) -> tuple[int, float]:
    """Return the line that is likeliest to be the headline, and a score that is 0 if none is.

    The body models count from this line. The title itself is chosen later, when the body is known.
    """
    if not tree.line_texts:
        return 0, 0.0
    meta = tree.once(meta_tags)
    declared = [title_tag(tree), *map(plain, meta.get("og:title", [])[:1] + meta.get("articletitle", [])[:1])]
    joined = "\n".join(declared)
    measures, level = tree.lines.measures, tree.once(heading_levels)
    scores = np.where(level == 1, _H1 + np.minimum(measures.length, _H1_LONGEST) / _CHARACTERS_PER_POINT, 0.0)
    is_declared = strings.found_in(joined, tree.line_texts, 0, _STEM, 2)
    for line in is_declared.nonzero()[0].tolist():
        text = tree.line_texts[line]
        title = next(title for title in declared if text[:_STEM] in title)
        likeness = min(len(text), len(title)) / max(len(text), len(title))
        weight = _AS_HEADING if level[line] < 4 else _AS_TEXT
        scores[line] += likeness * weight + _OPENS_TITLE * title.startswith(text[:_STEM])
    if (undeclared := (level == 1) & ~is_declared).any():
        scores[undeclared & tree.once(in_dialogs).take(tree.lines.node)] = 0
    scores *= 1 - _LINKED * measures.link_length / measures.length
    best = int(scores.argmax())
    if leads_home(tree, int(tree.lines.node[best])):
        scores[best] = 0
        best = int(scores.argmax())
    return (best, float(scores[best])) if scores[best] > _LEAST_SCORE else (0, 0.0)
