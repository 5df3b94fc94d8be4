"""The body as a small tree of known tags, from which HTML and Markdown are written."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import HEADINGS
from ..body.keep_together import data_rows
from .boxes import admonition_titles, admonitions, tab_labels
from .text import code_text, permalinks

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..body import Body

INLINE_TAGS = frozenset({"a", "strong", "em", "code", "del", "sub", "sup", "img", "br"})
TEXT_BLOCK_TAGS = frozenset({"p", *HEADINGS, "figcaption", "caption", "dt"})
_TABLE_TAGS = frozenset({"table", "tr", "td", "th", "caption"})
TAGS = (
    INLINE_TAGS
    | TEXT_BLOCK_TAGS
    | _TABLE_TAGS
    | {"ul", "ol", "li", "dl", "dd", "blockquote", "pre", "figure"}
)

_SYNONYMS = {"b": "strong", "i": "em", "s": "del", "strike": "del", "tt": "code", "kbd": "code"}
_NUMBERED = {"ol": ["start"], "td": ["colspan", "rowspan"], "th": ["colspan", "rowspan"]}
_CODE_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]{1,20})", re.ASCII)
_STRUCK = re.compile(r"text-decoration[\w-]{0,5}\s{0,9}:[^;]{0,60}line-through", re.IGNORECASE)
_SPACES = re.compile(r"\s+")
_MAX_DEPTH = 24  # deeper tags are left out, which keeps the writers' recursion shallow


@dataclass(eq=False)
class Element:
    tag: str
    """One of `TAGS`; ``div`` for a block that only parts its text from what is around, ``title`` for a box's."""
    attrs: dict[str, str] = field(default_factory=dict)
    children: list[Element | str] = field(default_factory=list)


def document_of(body: Body, media: dict[int, str]) -> list[Element]:
    """Return the body's blocks, with the pictures and players of *media* in their places."""
    tree = body.tree
    shown = _shown_slots(body)
    has_text = np.concatenate(([0], np.cumsum(shown)))
    is_used = (has_text[tree.closing] > has_text[tree.opening]) | (tree.total(tree.mask(media)) > 0)
    is_used |= (tree.tagged("td", "th") & tree.once(data_rows).take(tree.parent)) & is_used.take(tree.parent)
    is_used |= tree.tagged("br") & is_used.take(tree.parent)
    root = Element("div")
    stack = [(-1, root)]
    code_until = 0
    for slot in np.flatnonzero(is_used.take(tree.slot_node)).tolist():
        node = int(tree.slot_node[slot])
        while stack[-1][0] > node or (stack[-1][0] >= 0 and tree.ends[stack[-1][0]] <= node):
            stack.pop()
        if slot < code_until:
            continue
        if tree.opening[node] == slot and (label := tree.once(tab_labels).get(node)):
            stack[-1][1].children.append(Element("div", {}, [Element("strong", {}, [tree.text(label)])]))
        if tree.opening[node] == slot and (element := _element(body, node, media)):
            is_leaf = element.tag in ("img", "br", "pre") or node in media
            if is_leaf or len(stack) < _MAX_DEPTH:
                stack[-1][1].children.append(element)
                stack += [] if is_leaf else [(node, element)]
            elif tree.is_block[node]:
                stack[-1][1].children.append(Element("br"))
            if element.tag == "pre":
                code_until = tree.closing[node]
                continue
        if shown[slot] or (tree.slots[slot].isspace() and stack[-1][1].children):
            stack[-1][1].children.append(_SPACES.sub(" ", tree.slots[slot]))
    return _as_blocks(root.children)


def _shown_slots(body: Body) -> Mask:
    tree = body.tree
    edges = np.zeros(2 * tree.size + 1, np.int64)
    edges[tree.lines.start[body.kept]] += 1
    edges[tree.lines.stop[body.kept]] -= 1
    is_moved = tree.inside(tree.mask([*tree.once(permalinks), *tree.once(tab_labels).values()])).take(
        tree.slot_node
    )
    is_filled = np.fromiter(map(bool, tree.slots), np.bool_, len(tree.slots))
    return (np.cumsum(edges[:-1]) > 0) & is_filled & ~is_moved


def _element(body: Body, node: int, media: dict[int, str]) -> Element | None:
    tree = body.tree
    tag = _SYNONYMS.get(tree.tags[node], tree.tags[node])
    if not tree.is_block[node] and tag not in TAGS and _STRUCK.search(tree.attr(node, "style")[:500]):
        tag = "del"
    if tag == "img":
        return Element("img", {"src": media[node], "alt": " ".join(tree.attr(node, "alt").split())})
    if node in media:
        return Element("div", {}, [Element("a", {"href": media[node]}, [media[node]])])
    if tag == "a":
        url = tree.absolute(tree.attr(node, "href"))
        return Element("a", {"href": url}) if url else None
    if tag == "pre" and (lines := [line for line in tree.lines_in(node) if body.kept[line]]):
        return Element("pre", _code_language(tree, node), [code_text(tree, lines[0], lines[-1])])
    if node > body.container and tree.once(admonitions)[node]:
        return Element("blockquote")
    if tree.once(admonition_titles)[node]:
        return Element("title")
    is_layout = tag in _TABLE_TAGS and not tree.once(_in_data_table)[node]
    # What wraps the whole body is the page's frame, unless the body is one list, table or paragraph.
    is_frame = node < body.container - 2 or (
        node <= body.container and tag in ("li", "dd") and len(body.lines) > 1
    )
    if tag in TAGS and tag != "pre" and not is_layout and not is_frame:
        numbers = {name: tree.attr(node, name) for name in _NUMBERED.get(tag, ())}
        return Element(
            tag, {name: value for name, value in numbers.items() if re.fullmatch("[0-9]{1,4}", value)}
        )
    return Element("div") if tree.is_block[node] else None


def _in_data_table(tree: Tree) -> Mask:
    table = tree.nearest(tree.tagged("table"))
    rows, data = (
        np.bincount(table, marked, tree.size) for marked in (tree.tagged("tr"), tree.once(data_rows))
    )
    is_declared = tree.mask(node for node in tree.find("table") if tree.attr(node, "role") == "table")
    is_data = (((data * 2 >= rows) & (data > 0)) | is_declared) & (
        tree.total(tree.tagged("table", "pre")) == 1
    )
    in_data: Mask = is_data.take(table) & (table > 0)
    return in_data


def _code_language(tree: Tree, pre: int) -> dict[str, str]:
    near = pre, min(pre + 1, tree.ends[pre] - 1), tree.parents[pre], tree.parents[tree.parents[pre]]
    match = _CODE_LANGUAGE.search(" ".join(tree.attr(node, "class")[:200] for node in near))
    return {"class": f"language-{match[1]}"} if match else {}


def _as_blocks(children: list[Element | str]) -> list[Element]:
    """Return *children* as blocks only: bare text becomes paragraphs, and two breaks part them."""
    blocks: list[Element] = []
    run: list[Element | str] = []
    for child in children:
        is_inline = isinstance(child, str) or (child.tag in INLINE_TAGS and not _holds_block(child))
        if is_inline and not (_is_break(child) and _ends_with_break(run)):
            run.append(child)
            continue
        blocks += _paragraph(run)
        run = []
        if isinstance(child, Element) and child.tag != "br":
            blocks += _block(child)
    return blocks + _paragraph(run)


def _block(element: Element) -> list[Element]:
    tag = element.tag
    if tag == "pre":
        return [element]
    inner = _as_blocks(element.children)
    if tag == "title":
        return [Element("p", {}, [Element("strong", {}, b.children)]) if b.tag == "p" else b for b in inner]
    if tag in ("div", "p") or tag in INLINE_TAGS:
        return inner
    if tag in TEXT_BLOCK_TAGS or (
        tag in ("li", "dd", "td", "th") and [block.tag for block in inner] == ["p"]
    ):
        if any(block.tag != "p" for block in inner):
            return inner
        children = [child for block in inner for child in (*block.children, " ")][:-1]
        return [Element(tag, element.attrs, children)] if children else []
    if tag in ("ul", "ol") and not any(block.tag == "li" for block in inner):
        return inner
    return [Element(tag, element.attrs, list(inner))] if inner or tag in ("td", "th") else []


def _holds_block(element: Element) -> bool:
    children = (child for child in element.children if isinstance(child, Element))
    return any(child.tag not in INLINE_TAGS or _holds_block(child) for child in children)


def _is_break(child: Element | str) -> bool:
    return isinstance(child, Element) and child.tag == "br"


def _is_blank(child: Element | str) -> bool:
    if isinstance(child, str):
        return not child.strip()
    return child.tag != "img" and all(map(_is_blank, child.children))


def _ends_with_break(run: list[Element | str]) -> bool:
    return _is_break(next((child for child in reversed(run) if child != " "), ""))


def _paragraph(run: list[Element | str]) -> list[Element]:
    filled = [index for index, child in enumerate(run) if not _is_blank(child)]
    if not filled:
        return []
    run = run[filled[0] : filled[-1] + 1]
    if isinstance(run[0], str):
        run[0] = run[0].lstrip()
    if isinstance(run[-1], str):
        run[-1] = run[-1].rstrip()
    return [Element("p", {}, run)]
