"""Recognises a page whose content arrives by script."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import asides
from ...models import vocabulary

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ..body import Body

_WAITING = re.compile(rf"\W{{0,3}}(?:{vocabulary.pattern('stock_phrases.loading')})\W{{0,6}}", re.IGNORECASE)
_NEEDS_SCRIPT = re.compile(
    r"(?i)(?:enable|requires?|without|turn on|启用|开启|aktivier|activ).{0,30}javascript"
    r"|javascript.{0,20}(?:required|disabled|enabled|有効)"
)
_BRACES = re.compile(r"\{\{[^{}]{1,80}\}\}|\$\{[\w.]{1,60}\}")
_MOUNT = re.compile(
    r"(?i)(?:^|[\s_-])(?:app|root|next|nuxt|gatsby|mount|main|content|article|post|story|detail|list|news|results|feed"
    r"|items|posts|products|spinner|skeleton|loading|loader)(?:[\s_-]?(?:body|content|container|list|root|box))?(?:$|\s)"
)
_NOT_MAIN = re.compile(
    r"(?i)comment|disqus|\bads?\b|advert|modal|search|share|related|menu|nav|cookie|fb-|toc|foot|head"
)
_SURE_BODY = 0.6
_BARE_TEXT = 40
_AMPLE_TEXT = 600


def needs_rendering(body: Body) -> bool:
    """Return whether the page has scripts, and a place where they will plainly put what is missing."""
    tree = body.tree
    if body.length > _AMPLE_TEXT and body.sureness > _SURE_BODY:
        return False
    if not any("json" not in tree.attr(node, "type") for node in tree.find("script")):
        return False
    is_waiting = np.array([_is_placeholder(text) for text in tree.line_texts], np.bool_)
    lines = tree.lines
    is_waiting &= ~tree.inside(tree.tagged("pre", "code")).take(lines.node)
    in_noscript = tree.inside(tree.tagged("noscript")).take(lines.node)
    length = lines.measures.length * ~is_waiting * ~in_noscript
    believed = float((length * body.chance)[body.kept].sum())
    if (
        body.region
        or believed > _AMPLE_TEXT
        or (believed >= 20 and believed >= _SURE_BODY * length[body.kept].sum())
    ):
        return False
    if not length.any():
        return not tree.find("img", "video") or _has_empty_mount(tree) or bool(is_waiting.any())
    if _has_entries(tree):
        return False
    is_shown = ~tree.once(asides).take(lines.node) & ~in_noscript
    is_bare = length.sum() < _BARE_TEXT
    return bool((is_waiting & (is_shown | is_bare)).any()) or _has_empty_mount(tree)


def _is_placeholder(text: str) -> bool:
    if len(text) > 200:
        return False
    return bool(
        (len(text) < 40 and _WAITING.fullmatch(text)) or _BRACES.search(text) or _NEEDS_SCRIPT.search(text)
    )


def _has_entries(tree: Tree) -> bool:
    """Return whether the page already shows a list of headlines, to which a spinner only adds."""
    is_frame = tree.once(asides) | tree.inside(tree.tagged("header", "footer"))
    return int(((tree.lines.measures.link_length >= 20) & ~is_frame.take(tree.lines.node)).sum()) >= 5


def _has_empty_mount(tree: Tree) -> bool:
    is_empty = (tree.measures.length == 0) & (tree.total(tree.tagged("img", "iframe", "video", "input")) == 0)
    is_frame = tree.once(asides) | tree.unread | tree.inside(tree.tagged("header", "footer", "a", "button"))
    is_box = tree.tagged("div", "main", "section", "article", "ul", "tbody", "app-root")
    for node in np.flatnonzero(is_empty & is_box & ~is_frame)[:300].tolist():
        name = tree.names([node])[0][:200]
        if tree.tags[node] in ("main", "article", "app-root") or (
            _MOUNT.search(name) and not _NOT_MAIN.search(name)
        ):
            return True
    return False
