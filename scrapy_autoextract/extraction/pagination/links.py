"""Collects the elements that could turn the page, and reads their labels."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..document.markup import link_relations
from ..listing.element_attrs import short_attrs
from ..listing.links import address_in_script, page_links, without_anchor, written_address
from .labels import LabelKind, label_kind, name_kind, page_number

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Tree

_LONGEST_LABEL = 45
_LARGEST_CONTROL = 20  # elements
_DISABLED = re.compile(r"(?<![:\w])(?:\w{1,40}_)?disabled?(?![:=\w])|unavailable", re.IGNORECASE)
_PAGER_NAME = re.compile(r"pag(?:er|ina|ing|e[-_]?(?:nav|num|link|bar|list|box)|es\b)|fenye|\bpage\b", re.I)
_OTHER_WIDGET = re.compile(
    r"carousel|slide|swiper|slick|owl-|gallery|calendar|lightbox|datepicker|comment", re.I
)


@dataclass(frozen=True)
class PagerLink:
    """A link, button or option with a label that a pager might have."""

    node: int
    url: str | None
    kind: LabelKind | None = None
    """By its text, or else its title, or else its class or icon."""
    is_worded: bool = False
    """`kind` comes from words that a reader sees."""
    number: int | None = None
    is_rel_next: bool = False


def find_pager_links(tree: Tree) -> list[PagerLink]:
    """Call it through `Tree.once`."""
    declared = tree.once(link_relations).get("next", [])
    links = [PagerLink(node, _resolve(tree, tree.attr(node, "href")), is_rel_next=True) for node in declared]
    nodes = np.union1d(tree.once(page_links).node, np.array(tree.find("a", "button"), np.int64))
    nodes = np.union1d(nodes, np.array(_scripted(tree), np.int64))
    nodes = nodes[~tree.unread[nodes] & (tree.end[nodes] - nodes <= _LARGEST_CONTROL)]
    for node in nodes[tree.measures.length[nodes] <= _LONGEST_LABEL].tolist():
        if (link := _read(tree, node)) and not is_disabled(tree, node):
            links.append(link)
    return links + list(_options(tree))


def is_disabled(tree: Tree, node: int) -> bool:
    for each in node, tree.parents[node]:
        attrs = short_attrs(tree, each)
        if "disabled" in attrs or attrs.get("aria-disabled") == "true":
            return True
        is_own = each == node or tree.measures.length[each] == tree.measures.length[node]
        if is_own and _DISABLED.search(attrs.get("class", "")):
            return True
    return False


def is_in_pager(tree: Tree, node: int) -> bool:
    return bool(_PAGER_NAME.search(_names_above(tree, node)))


def is_in_other_widget(tree: Tree, node: int) -> bool:
    """Return whether *node* turns slides, months or comments."""
    return bool(_OTHER_WIDGET.search(_names_above(tree, node)))


def _names_above(tree: Tree, node: int) -> str:
    names = []
    for _ in range(4):
        if tree.tags[node] in ("body", "html", "main"):
            break
        names += [short_attrs(tree, node).get(name, "") for name in ("class", "id", "aria-label")]
        node = tree.parents[node]
    return " ".join(names)


def _scripted(tree: Tree) -> list[int]:
    """Return the elements, other than links and buttons, that a script may listen to."""
    handled = [node for node, handler in enumerate(tree.column("onclick")) if handler]
    small = (
        tree.tagged("div", "span", "li") & (tree.end - np.arange(tree.size) <= 3) & ~tree.in_link
    ).nonzero()[0]
    small = small[tree.total(tree.tagged("a", "button"))[small] == 0]
    return handled + [node for node in small.tolist() if _is_named_control(tree.attr(node, "class"))]


def _is_named_control(name: str) -> bool:
    return ("next" in name or "more" in name) and name_kind(name) in (LabelKind.NEXT, LabelKind.MORE)


def _read(tree: Tree, node: int) -> PagerLink | None:
    attrs, text = tree.attrs(node), tree.text(node)
    is_rel_next = "next" in attrs.get("rel", "")[:100].lower().split()
    kind, number = label_kind(text), page_number(text)
    is_worded = kind not in (None, LabelKind.ARROW) and any(map(str.isalpha, text))
    if number is None and not is_worded and (is_rel_next or not any(map(str.isalpha, text))):
        kind = _unseen_kind(tree, node) or kind
    elif (
        number is None
        and kind is None
        and len(text) < 20
        and name_kind(attrs.get("class", "")) is LabelKind.NEXT
    ):
        kind = LabelKind.NEXT  # in a language that we do not know
    if kind is None and number is None and not is_rel_next:
        return None
    return PagerLink(node, _resolve(tree, written_address(tree, node)), kind, is_worded, number, is_rel_next)


def _unseen_kind(tree: Tree, node: int) -> LabelKind | None:
    parts = [*range(node, min(tree.ends[node], node + 4))]
    if tree.measures.length[tree.parents[node]] == tree.measures.length[node]:
        parts.insert(1, tree.parents[node])
    attributes = [short_attrs(tree, part) for part in parts]
    labels = (attrs.get(name) for attrs in attributes for name in ("aria-label", "title", "alt", "value"))
    if kind := next(filter(None, (label_kind(label) for label in labels if label)), None):
        return kind
    names = (attrs.get(name, "") for attrs in attributes for name in ("class", "id", "src", "data-icon"))
    return next(filter(None, (name_kind(name.rpartition("/")[2]) for name in names if name)), None)


def _options(tree: Tree) -> Iterator[PagerLink]:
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
                        option, url, None if chosen is None else LabelKind.NEXT_PAGE, number=place + 1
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


find_turners = find_pager_links
