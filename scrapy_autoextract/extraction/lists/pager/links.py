"""Collects the elements that could turn the page, and reads their labels."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...document.markup import link_relations
from ..links.anchors import address_in_script, page_links, without_anchor, written_address
from ..links.element_attrs import short_attrs
from .labels import LabelKind, label_kind, name_kind, numbers_of, page_number

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

T = TypeVar("T")

_LONGEST_LABEL = 45
_LONGEST_PLAIN_LABEL = 20
_LARGEST_CONTROL = 20  # elements
_MOST_CONTROLS = 20_000
_MOST_LINKS = 2000
_DISABLED = re.compile(
    r"(?<![:\w])(?:\w{1,40}_|[a-z]{1,40}(?=(?-i:D)))?disabled?(?![:=\w])|unavailable", re.IGNORECASE
)
_PAGER_NAME = re.compile(
    r"pag(?:er|ina|ing|e[-_]?(?:nav|num|link|bar|list|box|item)|es\b)|fenye|laypage|\bpage\b", re.IGNORECASE
)
_OTHER_WIDGET = re.compile(
    r"carousel|slide|swiper|slick|owl-|gallery|calendar|lightbox|date-?picker|comment|wizard|stepper", re.I
)
_PAGED_ADDRESS = re.compile(
    r"(?:pag\w{0,9}|start|offset|skip|seite|[?&]p[gn]?|index|list)[=/_-]?\d|(?:cursor|after)=", re.IGNORECASE
)
_CONTROL_NAME = re.compile(r"next|more|right|prev", re.IGNORECASE)
_BUTTON_TYPES = ("submit", "button", "image")


@dataclass(frozen=True)
class PagerLink:
    """A link, button, option or plain element with a label that a pager might have."""

    node: int
    url: str | None
    kind: LabelKind | None = None
    """By its text, or else its title, or else its class or icon."""
    is_worded: bool = False
    """`kind` comes from words that a reader sees."""
    numbers: tuple[int, int] | None = None
    """A page's number twice, or the ends of a range of entries."""
    is_rel_next: bool = False
    is_disabled: bool = False
    is_plain: bool = False
    """Nothing in its markup says that it can be clicked. A script may still listen to it."""


def find_pager_links(tree: Tree) -> list[PagerLink]:
    """Call it through `Tree.once`."""
    declared = tree.once(link_relations).get("next", [])
    links = [PagerLink(node, _resolve(tree, tree.attr(node, "href")), is_rel_next=True) for node in declared]
    inputs = [node for node in tree.find("input") if tree.attr(node, "type").lower() in _BUTTON_TYPES]
    is_control = tree.tagged("a", "button") | tree.mask(
        [
            *inputs,
            *tree.once(page_links).node.tolist(),
            *(node for node, script in tree.with_attr("onclick").items() if script),
        ]
    )
    size, length = tree.end - np.arange(tree.size), tree.measures.length
    is_control &= (size <= _LARGEST_CONTROL) & (length <= _LONGEST_LABEL)
    is_plain = tree.tagged("li", "span", "div", "b", "strong", "em", "i", "font")
    is_plain &= (size <= 5) & (length <= _LONGEST_PLAIN_LABEL) & ~tree.in_link
    is_plain &= ~tree.inside(is_control) & (tree.total(is_control) == 0)
    # If a cell holds a whole short pager, take its items. For each item, take the outermost element.
    is_plain &= np.bincount(tree.parent[1:], length[1:] > 0, tree.size) < 2
    is_plain &= ~is_plain[tree.parent]
    for node in _at_ends(np.flatnonzero((is_control | is_plain) & ~tree.unread).tolist(), _MOST_CONTROLS):
        if link := _read_plain(tree, node) if is_plain[node] else _read(tree, node):
            links.append(link)
    links += page_options(tree)
    return _at_ends(links, _MOST_LINKS)


def _at_ends(things: list[T], most: int) -> list[T]:
    """Return the first and the last of *things*, because pagers stand above and below the list."""
    return things if len(things) <= most else things[: most // 2] + things[-most // 2 :]


def is_disabled(tree: Tree, node: int) -> bool:
    for each in node, tree.parents[node]:
        attrs = short_attrs(tree, each)
        if "disabled" in attrs or "true" in (attrs.get("aria-disabled"), attrs.get("data-disabled")):
            return True
        is_own = each == node or tree.measures.length[each] == tree.measures.length[node]
        if is_own and _DISABLED.search(attrs.get("class", "")):
            return True
    return False


def is_in_pager(tree: Tree, node: int) -> bool:
    return bool(_PAGER_NAME.search(_names_above(tree, node)))


def is_in_other_widget(tree: Tree, node: int) -> bool:
    """Return whether *node* pages through slides, months, steps or comments, and not through the list."""
    return bool(_OTHER_WIDGET.search(_names_above(tree, node)))


def _names_above(tree: Tree, node: int) -> str:
    names = []
    for _ in range(4):
        if tree.tags[node] in ("body", "html", "main"):
            break
        names += [short_attrs(tree, node).get(name, "") for name in ("class", "id", "aria-label")]
        node = tree.parents[node]
    return " ".join(names)


def _read_plain(tree: Tree, node: int) -> PagerLink | None:
    measures, parent = tree.measures, tree.parents[node]
    if measures.digits[node]:
        if tree.tags[parent] == "td" and measures.length[tree.parents[parent]] < _LONGEST_LABEL:
            parent = tree.parents[parent]
        # A number counts only among others, and not as a price or a count beside a title.
        is_among_numbers = measures.digits[parent] > measures.digits[node]
        if not is_among_numbers or measures.length[parent] > 20 * measures.digits[parent]:
            return None
    elif not measures.length[node] and not _CONTROL_NAME.search(
        tree.attr(node, "class")[:300] + tree.attr(node, "aria-label")[:100]
    ):
        return None
    return _read(tree, node, is_plain=tree.attr(node, "role") not in ("button", "link"))


def _read(tree: Tree, node: int, *, is_plain: bool = False) -> PagerLink | None:
    attrs = short_attrs(tree, node)
    text = attrs.get("value", "").strip()[:_LONGEST_LABEL] if tree.tags[node] == "input" else tree.text(node)
    is_rel_next = "next" in attrs.get("rel", "").lower().split()
    kind, numbers, has_words = label_kind(text), numbers_of(text), any(map(str.isalpha, text))
    is_worded = kind not in (None, LabelKind.ARROW) and has_words
    if numbers is None and not is_worded and (is_rel_next or not has_words):
        kind = _unseen_kind(tree, node) or kind
    elif numbers is None and kind is None and len(text) < 25:
        kind = _kind_in_unknown_language(tree, node, text)
    # With a label that we cannot read, the address may still tell.
    if not (
        kind or numbers or is_rel_next or (len(text) <= 25 and _PAGED_ADDRESS.search(attrs.get("href", "")))
    ):
        return None
    url = _resolve(tree, written_address(tree, node))
    is_plain |= tree.tags[node] == "a" and not attrs.keys() - {"class", "title", "style", "id"}
    return PagerLink(
        node, url, kind, is_worded, numbers, is_rel_next, is_disabled(tree, node), is_plain and not url
    )


def _kind_in_unknown_language(tree: Tree, node: int, text: str) -> LabelKind | None:
    parent = tree.parents[node]
    for each in (node, parent) if tree.measures.length[parent] == tree.measures.length[node] else (node,):
        attrs = short_attrs(tree, each)
        name = f"{attrs.get('class', '')} {attrs.get('id', '')}"
        if _CONTROL_NAME.search(name) and (kind := name_kind(name)) not in (None, LabelKind.ARROW):
            return kind
    return None


def _unseen_kind(tree: Tree, node: int) -> LabelKind | None:
    parts = [*range(node, min(tree.ends[node], node + 4))]
    parent = tree.parents[node]
    if tree.ends[parent] - parent == tree.ends[node] - node + 1:
        parts.insert(1, parent)
    attributes = [short_attrs(tree, part) for part in parts]
    labels = (attrs.get(name) for attrs in attributes for name in ("aria-label", "title", "alt", "value"))
    if kind := next(filter(None, (label_kind(label) for label in labels if label)), None):
        return kind
    keys = ("class", "id", "name", "src", "data-icon", "data-testid")
    names = (attrs.get(key, "") for attrs in attributes for key in keys)
    return next(filter(None, (name_kind(name.rpartition("/")[2]) for name in names if name)), None)


def page_options(tree: Tree) -> Iterator[PagerLink]:
    """Yield the option after the chosen one, of each ``<select>`` that counts pages."""
    for select in tree.find("select")[:50]:
        options = tree.find("option", within=select)
        numbers = [page_number(tree.text(option).partition("/")[0]) for option in options[:3]]
        if tree.unread[select] or numbers not in ([1, 2], [1, 2, 3]):
            continue
        chosen = next(
            (place for place, option in enumerate(options) if "selected" in tree.attrs(option)), None
        )
        handler = tree.attr(select, "onchange")[:500]
        for place, option in enumerate(options):
            if chosen is None or place == chosen + 1:
                value = tree.attr(option, "value")
                address = value if re.search(r"[/?.]", value) else _filled_in(handler, value)
                if url := _resolve(tree, address):
                    yield PagerLink(
                        option,
                        url,
                        None if chosen is None else LabelKind.NEXT_PAGE,
                        numbers=(place + 1, place + 1),
                    )


def _filled_in(handler: str, value: str) -> str | None:
    """Return the address that a handler makes by putting the option's value between fixed parts."""
    joint = r"""['"] ?\+ ?this\.(?:options\[[\w.]{1,40}\]\.)?value(?: ?\+ ?['"])?"""
    script, count = re.subn(
        joint, lambda found: value + found[0][0] * (found[0][-1] == "e"), handler, count=1
    )
    return address_in_script(script) if count else None


def _resolve(tree: Tree, address: str | None) -> str | None:
    url = tree.absolute(address) if address else None
    return url and without_anchor(url)
