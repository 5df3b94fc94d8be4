"""Finds an entry's title among its links, headings and pictures."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from typing import TYPE_CHECKING

from ...values.dates import date_span
from ...values.prices import price_span
from ..links.element_attrs import class_of
from ..links.wording import is_call_to_action

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...document.tree import Tree

LONGEST_TITLE = 500
_MOST_PARTS = 60
_TITLE_NAME = re.compile(r"title|headline|heading|subject|name|\btit\b|\bbt\b", re.IGNORECASE)
_EXTRA_NAME = re.compile(
    r"badge|(?<![a-z])(?:date|time|price|label|tag|flag|rank|num|number|count|new|hot|icon|more|meta|cat"
    r"|category|kicker|eyebrow|author|byline|rating|reviews?|summary|excerpt|desc|description|sr-only"
    r"|hits|views|sale|screen-reader-text|visually-?hidden)(?![a-z])",
    re.IGNORECASE,
)
_BLOCK_NAME = re.compile(r"(?<!\S)\S{1,60}?__")
_CUT = re.compile(r"\s?(?:\.{2,6}|…{1,2}|。{3})$")
_BADGE = re.compile(r"[\[【(（]?(?:new|hot|置顶|置頂|最新|新着|热|新|顶|精|荐)!?[\]】)）]?", re.IGNORECASE)
_HASHTAGS = re.compile(r"#[^\s#]+(?: ?#|$)")
_RANK = re.compile(r"#?\d{1,3}[.、)]?")
_GLUED = re.compile("[a-z][A-Z]")
_BULLETS = " ·•▪■□◆◇●○►▶▸>›»→|"
_BRACKETS = " []()（）【】-–—|:：·,"


def find_title(tree: Tree, links: Sequence[int], headings: list[int], start: int, stop: int) -> str | None:
    """Return the title of the record in slots *start* to *stop*.

    *links* are those of its links that lead to the entry, and *headings* the record's headings.
    """
    holder = _linked_heading(tree, links, headings)
    for node in [holder] if holder else _by_promise(tree, links):
        title = _without_extras(tree, _title_part(tree, _one_copy(tree, node)))
        if title and (holder or not _is_filler(title)):
            return _in_full(tree, title, links)
    return next((title for title in _unlinked(tree, links, headings, start, stop) if title), None)


def _linked_heading(tree: Tree, links: Sequence[int], headings: list[int]) -> int | None:
    """Return the heading in a link, or the link in a heading, of the highest rank."""
    ends, length, found = tree.ends, tree.measures.length, []
    for heading in headings:
        for link in links:
            inner = link if heading < link < ends[heading] else heading if link <= heading < ends[link] else 0
            if inner and length[inner]:
                found.append((tree.tags[heading], -length[inner], inner))
    return min(found)[2] if found else None


def _by_promise(tree: Tree, links: Sequence[int]) -> Sequence[int]:
    if len(links) == 1:
        return links
    length = tree.measures.length

    def promise(link: int) -> tuple[bool, int, bool]:
        names = f"{class_of(tree, link)} {class_of(tree, tree.parents[link])}"
        # The text beside a linked picture is often its caption or credit.
        has_picture = "img" in tree.tags[link : min(tree.ends[link], link + _MOST_PARTS)]
        # A summary may be a link too, and comes after the title.
        return not _TITLE_NAME.search(names), -min(length[link], 20), has_picture

    return sorted((link for link in links if length[link]), key=promise)


def _one_copy(tree: Tree, node: int) -> int:
    """Return the fuller child, where *node* has its text twice: for wide screens, and perhaps cut for narrow ones."""
    length, inner = tree.measures.length, node
    while 2 < tree.ends[inner] - inner <= _MOST_PARTS:
        children = [child for child in tree.children(inner) if length[child]]
        if not 0 < len(children) <= 2 or sum(map(length.item, children)) < length[inner]:
            break
        if len(children) == 2:
            short, full = sorted(children, key=length.__getitem__)
            is_copy = 3 * length[short] > length[full] and tree.text(full).startswith(
                _CUT.sub("", tree.text(short))
            )
            return full if is_copy else node
        inner = children[0]
    return node


def _title_part(tree: Tree, node: int) -> int:
    """Return the part of *node* that is the title, where a link wraps a whole card."""
    end = tree.ends[node]
    if end - node <= 2:
        return node
    length = tree.measures.length
    parts = [
        part for part in range(node + 1, min(end, node + _MOST_PARTS)) if 0 < length[part] < length[node]
    ]
    named = [part for part in parts if is_named_title(tree.attr(part, "class")[:200])]
    if named:
        leaves = [part for part in named if not any(part < other < tree.ends[part] for other in named)]
        best = max(leaves, key=lambda part: min(length[part], 20))
        if length[best] > 3 or len(parts) == 1:
            return best
    blocks = [part for part in parts if tree.is_block[part]]
    leaves = [part for part in blocks if not any(part < other < tree.ends[part] for other in blocks)]
    if sum(length[part] for part in leaves) < length[node] / 2:
        return node
    worded = [part for part in leaves if not _is_extra(tree, part)]
    return max(worded, key=lambda part: min(length[part], 16), default=node)


@lru_cache(maxsize=4096)
def is_named_title(name: str) -> bool:
    return bool(_TITLE_NAME.search(name)) and not re.search(
        r"sub-?title|author|brand|user|cat|price", name, re.I
    )


@lru_cache(maxsize=4096)
def is_named_extra(name: str) -> bool:
    # In "date-index__text", the words before the underscores name the list and not this element.
    return bool(_EXTRA_NAME.search(_BLOCK_NAME.sub("", name))) and not is_named_title(name)


def _without_extras(tree: Tree, node: int) -> str:
    """Return the text of *node*, less the children that hold a date, a price, a rank or a badge."""
    length = tree.measures.length
    if length[node] > 10 * LONGEST_TITLE:
        return ""
    pieces, position, part = [], tree.opening[node], node + 1
    while part < min(tree.ends[node], node + _MOST_PARTS):
        if 0 < length[part] < length[node] and _is_extra(tree, part) and _is_at_edge(tree, node, part):
            pieces.append(tree.span_text(position, tree.opening[part]))
            position, part = tree.closing[part], tree.ends[part]
        else:
            part += 1
    if not pieces:
        return _without_stamp(_parted_text(tree, node))
    pieces.append(tree.span_text(position, tree.closing[node]))
    return _without_stamp(" ".join(filter(None, pieces))) or tree.text(node)


def _parted_text(tree: Tree, node: int) -> str:
    """Return the text, with the space that only a style sheet puts between a brand's element and a name's."""
    text, end = tree.text(node), tree.ends[node]
    if not 2 < end - node <= _MOST_PARTS or not _GLUED.search(text):
        return text
    slots, pieces, position = tree.slots, [], tree.opening[node]
    for part in range(node + 2, end):
        slot = tree.opening[part]
        is_after_sibling = tree.parents[part] != part - 1 and not slots[slot - 1]
        if is_after_sibling and _GLUED.fullmatch(slots[slot - 2][-1:] + slots[slot][:1]):
            pieces.append(tree.span_text(position, slot))
            position = slot
    return " ".join([*pieces, tree.span_text(position, tree.closing[node])])


def _is_at_edge(tree: Tree, node: int, part: int) -> bool:
    """Return whether *part* is not a highlighted word in the middle of running text."""
    opening, closing = tree.opening[part], tree.closing[part]
    return not (tree.slots[opening - 1].strip() and tree.slots[closing].strip()) or bool(
        tree.attr(part, "class")
    )


def _is_extra(tree: Tree, node: int) -> bool:
    name = tree.attr(node, "class")[:200]
    if tree.tags[node] in ("time", "svg") or is_named_extra(name):
        return True
    if tree.measures.length[node] > 40:
        return False
    text = tree.text(node)
    return bool(_BADGE.fullmatch(text) or _RANK.fullmatch(text) or _HASHTAGS.match(text)) or _is_filler(text)


def _is_filler(text: str) -> bool:
    """Return whether *text* is only a date, a price or a call to click."""
    if len(text) > 40:
        return False
    if is_call_to_action(text):
        return True
    span = any(map(str.isdecimal, text)) and (price_span(text) or date_span(text))
    return bool(span and len((text[: span[0]] + text[span[1] :]).strip(_BRACKETS)) <= 1)


_STAMP = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?: \d\d:\d\d(?::\d\d)?)?"
_BRACKETED = rf"[\[(（【]{_STAMP}[\])）】]"
_EDGE_STAMP = re.compile(rf"^(?:{_STAMP}|{_BRACKETED}) |(?: {_STAMP}|{_BRACKETED})$")


def _without_stamp(text: str) -> str:
    text = text[:LONGEST_TITLE].strip(_BULLETS)
    return _EDGE_STAMP.sub("", text).strip() or text if "20" in text or "19" in text else text


def _in_full(tree: Tree, title: str, links: Sequence[int]) -> str:
    """Return the wording of a ``title`` attribute where the text is a shortened form of it."""
    is_cut = title.endswith(("..", "…", "。。"))
    stem = _CUT.sub("", title) if is_cut else title
    for link in links:
        parts = range(link, min(tree.ends[link], link + 6)) if is_cut else (link,)
        for label in (tree.attr(part, name) for part in parts for name in ("title", "alt")[: 1 + is_cut]):
            full = " ".join(label[:LONGEST_TITLE].split())
            # With no dots, only a break inside a word shows that the text was cut.
            is_longer = len(full) > len(stem) and (is_cut or full[len(stem) - 1 : len(stem) + 1].isalnum())
            if is_longer and full.startswith(stem):
                return full
    return title


def _unlinked(tree: Tree, links: Sequence[int], headings: list[int], start: int, stop: int) -> Iterator[str]:
    """Yield possible titles, best first, for a link that is a picture, a button or a cover."""
    yield from (
        _without_extras(tree, _one_copy(tree, heading))
        for heading in sorted(headings, key=tree.tags.__getitem__)
    )
    first = bisect_left(tree.opening, start)
    nodes = range(first, min(bisect_left(tree.opening, stop), first + _MOST_PARTS))
    named = (node for node in nodes if is_named_title(tree.attr(node, "class")[:200]))
    yield from (_without_extras(tree, _title_part(tree, node)) for node in named)
    parts = [part for link in links for part in range(link, min(tree.ends[link], link + 8))]
    for name in "title", "aria-label", "alt":
        labels = (" ".join(tree.attr(part, name)[:LONGEST_TITLE].split()) for part in parts)
        yield from (label for label in labels if not _is_filler(label))
    texts = (" ".join(text[:LONGEST_TITLE].split()) for text in tree.slots[start : min(stop, start + 200)])
    worded = [text for text in texts if text and not _is_filler(text) and not _RANK.fullmatch(text)]
    yield _without_stamp(max(worded, key=lambda text: min(len(text), 12), default=""))
    yield from (tree.text(link)[:LONGEST_TITLE] for link in links)
