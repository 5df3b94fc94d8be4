"""Finds a picture's real address, wherever lazy loading keeps it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Tree

_LAZY_ATTRIBUTES = """data-src data-original data-lazy-src data-actualsrc data-original-src data-lazy data-lazyload
data-echo data-url data-img data-image data-full-src data-hi-res-src lazy-src original zoomfile file""".split()  # noqa: SIM905
_SET_ATTRIBUTES = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:blank|spacer|pixel|transparent|placeholder|loading|lazy|lazyload|1x1)"
    r"[\w-]{0,12}\.(?:gif|png|svg)(?:\?|$)|/(?:grey|gray|none)\.gif"
)
_LOOKS_LIKE_ADDRESS = re.compile(r"/|\.\w{3,4}(?:\?|$)")
_SET_MEMBER = re.compile(r"(\S{1,2000}?)(?:\s{1,9}([\d.]{1,8})[wx]\s{0,9}(?:,|$)|,\s|\s{0,9}$)")
_ICON_CLASS = re.compile("emoji|smiley|smilie|avatar")
_ICON_PIXELS = 40


def image_url(tree: Tree, node: int) -> str | None:
    """Return the absolute address of the ``<img>`` *node*, or ``None`` if it has only a placeholder."""
    for address in _addresses(tree, node):
        end = address[-200:].lower()
        is_placeholder = (".gif" in end or ".png" in end or ".svg" in end) and _PLACEHOLDER.search(end)
        if not is_placeholder and (url := tree.absolute(address)):
            return url
    return None


def is_icon(tree: Tree, node: int) -> bool:
    """Return whether an ``<img>`` says that it is an emoji, an avatar or too small to be a picture."""
    sizes = tree.attr(node, "width").removesuffix("px"), tree.attr(node, "height").removesuffix("px")
    stated = [int(size) for size in sizes if size.isdecimal() and len(size) < 6]
    if stated and max(stated) <= _ICON_PIXELS:
        is_lazy = any(tree.attr(node, name) for name in _LAZY_ATTRIBUTES[:4])
        if not (is_lazy and max(stated) <= 1):
            return True
    return bool(_ICON_CLASS.search(tree.attr(node, "class").lower()))


def _addresses(tree: Tree, node: int) -> Iterator[str]:
    attrs = tree.attrs(node)
    for name in _LAZY_ATTRIBUTES:
        if name in attrs and _LOOKS_LIKE_ADDRESS.search(attrs[name]):
            yield attrs[name]
    if attrs.get("src"):
        yield attrs["src"]
    yield from (_largest(attrs[name]) for name in _SET_ATTRIBUTES if attrs.get(name))
    # The parser may nest a picture's sources, so they are found by order, not as siblings.
    source = node - 1
    while source > max(0, node - 9) and tree.tags[source] == "source":
        source -= 1
    for before in range(source + 1, node):
        yield from (_largest(value) for name in _SET_ATTRIBUTES if (value := tree.attr(before, name)))


def _largest(source_set: str) -> str:
    best, position, source_set = (-1.0, ""), 0, source_set[:8000].strip()
    while match := _SET_MEMBER.match(source_set, position):
        size = float(match[2]) if re.fullmatch(r"\d+(?:\.\d*)?", match[2] or "") else 1.0
        best = max(best, (size, match[1]))
        position = len(source_set) - len(source_set[match.end() :].lstrip())
    return best[1]
