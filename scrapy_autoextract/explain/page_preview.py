"""Draws a preview of the page from its text and structure alone.

Every tag and attribute in it is ours, and the page supplies only escaped text. So nothing of the page can
run, load, or pass for one of our marks, and no browser rearranges the elements.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ..extraction.document.tree import BLOCK_TAGS
from ..extraction.lists.links.anchors import page_links
from .items import macros

if TYPE_CHECKING:
    from markupsafe import Markup

    from ..extraction.document.tree import Tree
    from .marks import Marks

_STYLED_TAGS = BLOCK_TAGS | {"b", "strong", "i", "em", "code", "small", "time"}
_UNSHOWN_TAGS = ("head", "svg", "select", "script", "style")
_LONGEST_CAPTION = 40
_ICON_GLYPH = re.compile("[\ue000-\uf8ff]")  # an empty box without the page's font


class _Start(NamedTuple):
    node: int
    classes: str
    label: str
    caption: str


class _Piece(NamedTuple):
    """The start or the end of an element, and the text that follows it."""

    start: _Start | None
    is_end: bool
    is_spaced: bool
    text: str
    is_taken: bool


def page_preview(tree: Tree, marks: Marks) -> Markup:
    links = set(tree.once(page_links).node.tolist())
    is_shown = _shown(tree, links, marks)
    pieces: dict[int, _Piece] = {}
    for node, (opening, closing) in enumerate(zip(tree.opening.tolist(), tree.closing.tolist(), strict=True)):
        if is_shown[node]:
            start = _start(tree, node, marks, is_link=node in links)
            pieces[opening] = _Piece(start, False, False, _text(tree, opening), opening in marks.slots)
        tail = _text(tree, closing) if is_shown[tree.parents[node]] else ""
        if is_shown[node] or tail:
            # A menu's items are drawn on one line, where they must not run together.
            is_spaced = tree.tags[node] == "li"
            pieces[closing] = _Piece(None, is_shown[node], is_spaced, tail, closing in marks.slots)
    written: Markup = macros().preview([pieces[slot] for slot in sorted(pieces)])
    return written


def _shown(tree: Tree, links: set[int], marks: Marks) -> list[bool]:
    has_content = (tree.measures.length > 0) | (tree.total(tree.mask([*links, *marks.nodes])) > 0)
    has_content |= (tree.total(tree.mask(_pictures(tree, links))) > 0) | tree.tagged("br")
    is_shown: list[bool] = (has_content & ~tree.unread & ~tree.inside(tree.tagged(*_UNSHOWN_TAGS))).tolist()
    return is_shown


def _pictures(tree: Tree, links: set[int]) -> list[int]:
    """Return the first of each row of pictures, such as a gallery, and the first in each link."""
    around = tree.nearest(tree.mask(links))
    return list({(tree.line_at[node], around[node]): node for node in reversed(tree.find("img"))}.values())


def _start(tree: Tree, node: int, marks: Marks, *, is_link: bool) -> _Start:
    tag, mark = tree.tags[node], marks.nodes.get(node)
    classes = [tag] * (tag in _STYLED_TAGS or tag == "img") + ["block"] * (tag in BLOCK_TAGS)
    classes += ["link"] * is_link + ([mark.kind] if mark else []) + ["followed"] * (node in marks.links)
    # The page's styles would separate these: "Monday" and "4:00" in two spans.
    before = tree.opening[node] - 1
    if node > tree.parents[node] + 1 and not (
        tree.slots[before] or tree.slot_breaks[before] or tag in BLOCK_TAGS
    ):
        classes.append("apart")
    caption = _caption(tree, node, is_link=is_link)[:_LONGEST_CAPTION]
    return _Start(node, " ".join(classes), mark.label if mark else "", caption)


def _caption(tree: Tree, node: int, *, is_link: bool) -> str:
    """Return words to stand for a picture, or for a link that has only an icon."""
    if tree.tags[node] == "img":
        return tree.attr(node, "alt").strip() or "picture"
    if is_link and not tree.measures.length[node] and not tree.find("img", within=node):
        return f"[{tree.attr(node, 'aria-label') or tree.attr(node, 'title') or 'link'}]"
    return ""


def _text(tree: Tree, slot: int) -> str:
    return _ICON_GLYPH.sub("", tree.slots[slot])
