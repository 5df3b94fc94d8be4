"""Finds the entries of a page that is nothing but links: a server's index of files, an A to Z, a list of years."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

import numpy as np

from .roles import ROLES

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .link_table import LinkTable

_MOST_OTHER_LINKS = 8  # to sort the columns, to go up, and to the server's makers
_SHORTEST_CUT_NAME = 15
_FEWEST_LINKS, _SHARE_OF_TEXT = 3, 0.3
_MENU_ROLES = ROLES["menu"] | ROLES["footer"] | ROLES["side"]


def folder_links(tree: Tree) -> list[int]:
    """Return the links of a folder's index, which show the names of its files. Call it through `Tree.once`."""
    if not urlsplit(tree.url or "").path.endswith("/"):
        return []
    folder, found, others = (tree.url or "").partition("?")[0], [], 0
    # A menu's "news" may lead to "news/" too, but only an index has its path for a title.
    title = " ".join(map(tree.raw_text, tree.find("title")[:1])).strip().rstrip("/") + "/"
    if not (title.endswith(unquote(urlsplit(folder).path)) and (folder.count("/") > 3 or " /" in title)):
        return []
    for node in tree.find("a"):
        name = unquote((tree.absolute(tree.attr(node, "href")) or "").removeprefix(folder)).removesuffix("/")
        shown = tree.short_text(node, 300).rstrip("/.>…")
        is_named = shown == name or (len(shown) >= _SHORTEST_CUT_NAME and name.startswith(shown))
        if shown and is_named and "/" not in name:
            found.append(node)
        elif shown and (others := others + 1) > _MOST_OTHER_LINKS:
            return []
    return found


def index_links(tree: Tree, table: LinkTable) -> list[int]:
    """Return the links of one style, if they are much of what the page says outside its menus."""
    is_never_menu = tree.tagged("html", "body", "main", "a")
    is_menu = (table.ancestors.roles & _MENU_ROLES > 0) | tree.tagged("header", "nav", "footer", "aside")
    in_menu = tree.inside(
        is_menu & ~is_never_menu & ((tree.total(tree.tagged("h1", "main")) == 0) | tree.tagged("header"))
    )
    # What stands above the page's heading is its frame, whatever it is called.
    heading = min(tree.find("h1", "main"), default=0)
    length = tree.measures.length[table.node] * (~in_menu[table.node] & (table.node > heading))
    sizes = np.bincount(table.same_style.number, length)
    is_chosen = (table.same_style.number == sizes.argmax()) & (length > 0)
    own_text = tree.lines.measures.length[~in_menu[tree.lines.block]].sum()
    host = urlsplit(tree.url or "").netloc
    urls = {node: tree.absolute(tree.attr(node, "href")) or "" for node in table.node[is_chosen].tolist()}
    nodes = [node for node, url in urls.items() if url and urlsplit(url).netloc == host]
    is_much = tree.measures.length[nodes].sum() >= _SHARE_OF_TEXT * own_text
    return nodes if is_much and len(nodes) >= _FEWEST_LINKS else []
