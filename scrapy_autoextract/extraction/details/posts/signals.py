"""What each line and element of a page shows of being part of a post. Call these through `Tree.once`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...document.headline import title_tag
from ...document.names import named
from ...kernels import strings
from ...models import forest, vocabulary

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask

Features: TypeAlias = dict[str, NDArray[Any]]
"""A value for each candidate, by feature. Those that read class names start with ``name_``."""

TIME_TAGS = ("time", "relative-time", "time-ago", "local-time")
COMMENT_NAMES = ("comment", "komment", "coment", "pinglun", "cmt", "review", "respon", "reaction")
USER_NAMES = ("author", "user", "nick", "poster", "member", "profile", "creator", "autor", "vcard", "byline")
THREAD_NAMES = ("forum", "topic", "issue", "question", "ticket", "discussion", "thread")

_THREAD_ADDRESS = re.compile(r"issue|ticket|bug|talk|answer|question|ask|board|foro|viewt|showt|/d/|/q/")
_LOOKS_LIKE_TIME = re.compile(
    r"\d[:h：]\d\d|(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d|\d\d-\d\d|\d ?[月월]|[前전]|назад|önce|temu|geleden"
    r"|\b(?:ago|vor|hace|há|il y a|fa|her|sedan|siden|lalu|trước)\b|^\d\d? ?(?:[hdwmy]|mo|yr|min)$"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d"
    r"|\d (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
_TIME_ENDINGS = tuple(word.replace("_", " ") for word in vocabulary.listed("posts.time_ending"))
_PROFILE_ADDRESSES = (
    *("user", "member", "profil", "author", "people", "space", "mitglied"),
    *("/u/", "/@", "?u=", "&u=", "?uid=", "&uid="),
)
_LONGEST_TIME_LINE = 130


def has_thread_address(tree: Tree) -> bool:
    return bool(_THREAD_ADDRESS.search((tree.url or "")[:300].lower()))


def time_lines(tree: Tree) -> Mask:
    """Return which lines seem to give a date or time. No date is parsed, so this is quick."""
    lines, texts = tree.lines, tree.line_texts
    measures = lines.measures
    is_timed = np.zeros(len(texts), np.bool_)
    is_short = measures.length < _LONGEST_TIME_LINE
    numbered = np.flatnonzero(is_short & (measures.digits > 0)).tolist()
    is_timed[[line for line in numbered if _LOOKS_LIKE_TIME.search(texts[line].lower())]] = True
    worded = np.flatnonzero((measures.length < 40) & (measures.digits == 0)).tolist()
    is_timed[[line for line in worded if texts[line].lower().endswith(_TIME_ENDINGS)]] = True
    is_named = named(tree, "date", "time") & (tree.measures.length < 30) & (tree.measures.digits > 0)
    return is_timed | lines_with(tree, is_named | tree.tagged(*TIME_TAGS))


def lines_with(tree: Tree, marked: Mask) -> Mask:
    """Return the lines in which a marked element starts."""
    found = np.zeros(len(tree.line_texts) + 1, np.bool_)
    found[tree.once(element_lines)[marked]] = True
    return found[:-1]


def element_lines(tree: Tree) -> Ints:
    """Return each element's line. An empty one between lines, which a script fills, goes with the shorter."""
    line, lines = tree.line_at, tree.lines
    length = np.append(lines.measures.length, 1 << 30)
    is_between = (tree.measures.length == 0) & (tree.opening < np.append(lines.start, 1 << 30).take(line))
    moved: Ints = line - (is_between & (length.take(line - 1) < length.take(line)))
    return moved


def profile_links(tree: Tree) -> Mask:
    """Return which elements are short links whose address looks like a user's page."""
    links = np.array(tree.find("a"), np.int64)
    length = tree.measures.length.take(links)
    short = links[(length > 0) & (length < 32)]
    addresses = strings.Index([href[:200].lower() for href in tree.attr_of_each(short.tolist(), "href")])
    return tree.mask(short[addresses.containing(_PROFILE_ADDRESSES)])


def user_named(tree: Tree) -> Mask:
    """Return which small elements are named for a user."""
    return named(tree, *USER_NAMES) & (tree.measures.length < 250)


def quoting_lines(tree: Tree) -> Mask:
    """Return which lines are in a quotation, or introduce one as "Ana wrote on 5 July:" does."""
    is_quoted = tree.inside(tree.tagged("blockquote")).take(tree.lines.node)
    is_named = tree.inside(named(tree, "quot", "cite", "zitat") & ~tree.tagged("a", "button"))
    introduces = np.append(is_quoted[1:], False) & [text.endswith((":", "：")) for text in tree.line_texts]
    is_quoting: Mask = is_quoted | is_named.take(tree.lines.node) | introduces
    return is_quoting


def subject_lines(tree: Tree) -> Mask:
    """Return which lines end as the page's title does, as "Re: ..." does above each post of some forums."""
    return strings.found_in(title_tag(tree), tree.line_texts, -14, -2, 9)


def group_mean(group: Ints, values: NDArray[Any]) -> NDArray[Any]:
    """Return for each member the mean of *values* over its group."""
    means: NDArray[Any] = np.bincount(group, values) / np.maximum(np.bincount(group), 1)
    return means.take(group)


def chances_of(model: str, features: Features) -> NDArray[np.float32]:
    return forest.load(model).require(features).probability(table_of(features))


def table_of(features: Features) -> NDArray[np.float32]:
    return forest.as_table(features)
