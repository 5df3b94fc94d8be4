"""Draws a preview of the page from its text and structure alone.

Every tag and attribute in it is ours, and the page supplies only escaped text. So nothing of the page can
run, load, or pass for one of our marks, and no browser rearranges the elements.
"""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING

from ..extraction.document.tree import BLOCK_TAGS
from ..extraction.lists.links.anchors import page_links

if TYPE_CHECKING:
    from ..extraction.document.tree import Tree
    from .marks import Marks

_STYLED_TAGS = BLOCK_TAGS | {"b", "strong", "i", "em", "code", "small", "time"}
_UNSHOWN_TAGS = ("head", "svg", "select", "script", "style")
_LONGEST_CAPTION = 40
_ICON_GLYPH = re.compile("[\ue000-\uf8ff]")  # an empty box without the page's font


def page_preview(tree: Tree, marks: Marks) -> str:
    links = set(tree.once(page_links).node.tolist())
    is_shown = _shown(tree, links, marks)
    parts = [""] * (2 * tree.size)
    for node, (opening, closing) in enumerate(zip(tree.opening.tolist(), tree.closing.tolist(), strict=True)):
        if is_shown[node]:
            parts[opening] = _start_tag(tree, node, marks, is_link=node in links) + _text(
                tree, opening, marks
            )
            # A menu's items are drawn on one line, where they must not run together.
            parts[closing] = " </span>" if tree.tags[node] == "li" else "</span>"
        if is_shown[tree.parents[node]]:
            parts[closing] += _text(tree, closing, marks)
    return "".join(parts)


def _shown(tree: Tree, links: set[int], marks: Marks) -> list[bool]:
    has_content = (tree.measures.length > 0) | (tree.total(tree.mask([*links, *marks.nodes])) > 0)
    has_content |= (tree.total(tree.mask(_pictures(tree, links))) > 0) | tree.tagged("br")
    is_shown: list[bool] = (has_content & ~tree.unread & ~tree.inside(tree.tagged(*_UNSHOWN_TAGS))).tolist()
    return is_shown


def _pictures(tree: Tree, links: set[int]) -> list[int]:
    """Return the first of each row of pictures, such as a gallery, and the first in each link."""
    around = tree.nearest(tree.mask(links))
    return list({(tree.line_at[node], around[node]): node for node in reversed(tree.find("img"))}.values())


def _start_tag(tree: Tree, node: int, marks: Marks, *, is_link: bool) -> str:
    tag, mark = tree.tags[node], marks.nodes.get(node)
    classes = [tag] * (tag in _STYLED_TAGS or tag == "img") + ["block"] * (tag in BLOCK_TAGS)
    classes += ["link"] * is_link + ([mark.kind] if mark else []) + ["followed"] * (node in marks.links)
    # The page's styles would separate these: "Monday" and "4:00" in two spans.
    before = tree.opening[node] - 1
    if node > tree.parents[node] + 1 and not (
        tree.slots[before] or tree.slot_breaks[before] or tag in BLOCK_TAGS
    ):
        classes.append("apart")
    written = f'<span id="n{node}"' + (f' class="{" ".join(classes)}"' if classes else "")
    if mark and mark.label:
        written += f' data-label="{escape(mark.label)}"'
    return f"{written}>{escape(_caption(tree, node, is_link=is_link)[:_LONGEST_CAPTION])}"


def _caption(tree: Tree, node: int, *, is_link: bool) -> str:
    """Return words to stand for a picture, or for a link that has only an icon."""
    if tree.tags[node] == "img":
        return tree.attr(node, "alt").strip() or "picture"
    if is_link and not tree.measures.length[node] and not tree.find("img", within=node):
        return f"[{tree.attr(node, 'aria-label') or tree.attr(node, 'title') or 'link'}]"
    return ""


def _text(tree: Tree, slot: int, marks: Marks) -> str:
    text = escape(_ICON_GLYPH.sub("", tree.slots[slot]), quote=False)
    return f'<span class="taken loose">{text}</span>' if slot in marks.slots else text
