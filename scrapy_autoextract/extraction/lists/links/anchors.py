"""Finds what on a page leads to another page, without resolving any address."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...document.urls import MAX_URL_LENGTH, is_route

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_NOT_WEB = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]{0,30}:", re.IGNORECASE)
_ORIGIN = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)", re.IGNORECASE)
_NAVIGATION = re.compile(
    r"""(?:location(?:\.href)?\s{0,9}=|(?:\bopen|location\.assign|location\.replace)\s{0,9}\()"""
    r"""\s{0,9}(['"])([^'"\s]{1,2000})\1(?!\s{0,9}\+)"""
)
_ADDRESS_ARGUMENT = re.compile(
    r"""[(,]\s{0,9}(['"])((?:https?://|\.{0,2}/)[^'"\s]{2,2000}"""
    r"""|[\w/-]{1,200}\.(?:s?html?|jsp|aspx?|php|do|action|pdf)(?:\?[^'"\s]{0,2000})?)\1\s{0,9}[,)]"""
)
# Analytics calls carry paths too, which name an event and lead nowhere.
_TRACKING = re.compile(r"track|push|\bga\(|gtag|log\w{0,9}\(|share|ajax|fetch|\.(?:post|get|load)\(", re.I)
_ADDRESS_ATTRIBUTES = ("data-href", "data-url", "data-link", "data-next", "data-next-url", "data-next-page")


@dataclass(frozen=True, eq=False)
class Links:
    """In page order."""

    node: Ints
    href: list[str]
    """As written, but for a fragment that is not a route."""
    anchored: list[bool]
    """Whether such a fragment was dropped."""


def page_links(tree: Tree) -> Links:
    """Return every link that can be read. Call it through `Tree.once`."""
    anchors = tree.find("a")
    written = dict(zip(anchors, tree.attr_of_each(anchors, "href"), strict=True))
    for name in "onclick", "data-href":
        written = {node: "" for node, value in tree.with_attr(name).items() if value} | written
    nodes, hrefs, anchored = [], [], []
    unread = tree.unread.tobytes()
    for node in sorted(written):
        href = written[node]
        plain = href.startswith(("/", "http")) and len(href) < MAX_URL_LENGTH
        if address := not unread[node] and (href if plain else written_address(tree, node)):
            page = without_anchor(address) if "#" in address else address
            nodes.append(node)
            hrefs.append(page)
            anchored.append(page != address)
    return Links(np.array(nodes, np.int64), hrefs, anchored)


def scripted_links(tree: Tree) -> Ints:
    """Return the ``<a>`` elements that look like links but have no address. Call it through `Tree.once`."""
    nodes = np.setdiff1d(np.array(tree.find("a"), np.int64), tree.once(page_links).node)
    return nodes[tree.in_link[nodes] & ~tree.in_link[tree.parent[nodes]]]


def link_lengths(tree: Tree) -> Ints:
    """Return how much of each node's text is in links that have an address. Call it through `Tree.once`."""
    is_scripted = tree.mask(tree.once(scripted_links).tolist())
    inner = tree.measures.link_length - tree.total(tree.measures.length * is_scripted)
    return np.where(tree.inside(is_scripted), 0, inner)


def written_address(tree: Tree, node: int) -> str | None:
    """Return where *node* leads, from its ``href``, a data attribute or a script that spells it out."""
    href = tree.attr(node, "href").strip()
    if _leads_away(href):
        return href
    attrs = tree.attrs(node)
    for name in _ADDRESS_ATTRIBUTES:
        value = attrs.get(name, "").strip()
        if _leads_away(value) and any(mark in value for mark in "/?."):
            return value
    scripts = attrs.get("onclick", ""), href if href[:11].lower() == "javascript:" else ""
    return next(filter(None, map(address_in_script, scripts)), None)


def address_in_script(script: str) -> str | None:
    """Return the address that a handler opens, unless it is put together from parts.

    >>> address_in_script("window.open('/view.jsp?id=7', '_blank')")
    '/view.jsp?id=7'
    >>> address_in_script("location.href='/view.jsp?id=' + id") is None
    True
    """
    script = script[:MAX_URL_LENGTH].replace("\\/", "/")
    found = _NAVIGATION.search(script) or (not _TRACKING.search(script) and _ADDRESS_ARGUMENT.search(script))
    return found[2] if found and _leads_away(found[2]) else None


def without_anchor(url: str) -> str:
    page, _, fragment = url.partition("#")
    return url if is_route(fragment) else page


def split_origin(url: str) -> tuple[str, str]:
    """Return the host, without ``www.``, and the rest. A relative address has no host."""
    origin = _ORIGIN.match(url)
    return (origin[1].lower(), url[origin.end() :] or "/") if origin else ("", url)


def _leads_away(href: str) -> bool:
    if href.startswith("#"):
        return is_route(href[1:])
    return 0 < len(href) < MAX_URL_LENGTH and not _NOT_WEB.match(href)
