"""What a page tells a crawler: where it may go from here, and what the page is for."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from ..document.forms import has_password_field
from ..document.markup import link_relations, meta_tags
from ..document.names import in_named
from .actions import shows_logout
from .pager.forms import could_change_something

if TYPE_CHECKING:
    from ..document.tree import Tree
    from ..types.findings import FoundRow

_COMMENT_PAGE = re.compile(r"(?i)[/?&](?:comments?[-_/]?(?:page|pg|p)?|cpage)[-_/=]\d+")
_ANY_PAGE = re.compile(r"(?i)[/?&]page[/=](\d+)")
_ARGUMENT = re.compile(r"""'([^']{1,200})'|"([^"]{1,200})"|(\d+)""")
_CONTROLS = ("a", "button", "input", "label", "select", "summary")
_MOST_NODES_IN_A_ROW = 100
_LEAST_EDITED_TEXT = 100
_MOST_FRAMES = 8
_FRAME_NAMES = ("header", "nav", "footer", "sidebar", "topbar", "menu", "comment")

Gate = Literal["login", "search"]


def followed_links(tree: Tree) -> list[str]:
    if _robots(tree) & {"nofollow", "none"} and not is_noindex(tree):
        return []
    nodes = (node for node in tree.find("a", "area") if "nofollow" not in tree.attr(node, "rel").lower())
    return [
        url
        for href in dict.fromkeys(tree.attr(node, "href") for node in nodes)
        if (url := tree.absolute(href))
    ]


def feeds(tree: Tree) -> list[str]:
    relations = tree.once(link_relations)
    nodes = relations.get("sitemap", []) + [
        node
        for node in relations.get("alternate", [])
        if any(kind in tree.attr(node, "type").lower() for kind in ("rss", "atom", "feed+json"))
    ]
    urls = (tree.absolute(tree.attr(node, "href")) for node in nodes)
    return [url for url in urls if url and "comment" not in url]


def comment_pages(tree: Tree) -> list[str]:
    """Return the other pages of this article's comments."""
    in_comments, here = in_named(tree, "comment", share=0.9), tree.url or ""
    found: dict[str, None] = {}
    for node in tree.find("a"):
        href = tree.attr(node, "href")
        # Among the comments, a plain page number counts too. The link must show it, as it could also be an id.
        number = in_comments[node] and _ANY_PAGE.search(href)
        is_numbered = number and tree.short_text(node, 9) == number[1]
        if (is_numbered or _COMMENT_PAGE.search(href)) and (url := tree.absolute(href)):
            paging = _ANY_PAGE if is_numbered else _COMMENT_PAGE
            if _article_of(url, paging) == _article_of(here, paging):
                found[url.partition("#")[0]] = None
    return list(found)


def is_noindex(tree: Tree) -> bool:
    return bool(_robots(tree) & {"noindex", "none"})


def is_form(tree: Tree) -> bool:
    """Return whether the page shows a text to edit, or is little more than one form."""
    if any(
        len(tree.raw_text(node)) >= _LEAST_EDITED_TEXT
        for node in tree.find("textarea")
        if tree.attr(node, "name")
    ):
        return True
    own_text = tree.measures.length - tree.measures.link_length
    return any(
        2 * own_text[form] > own_text[0] and own_text[0] < 1000 and len(_fields(tree, form)) >= 2
        for form in tree.find("form")[:20]
    )


def gate(tree: Tree) -> Gate | None:
    """Return what the page asks a visitor to fill in. A search box in its header or sidebar does not count."""
    if has_password_field(tree) and not shows_logout(tree):
        return "login"
    forms = tree.find("form")[:20]
    if not forms:
        return None
    is_aside = tree.inside(tree.tagged("header", "nav", "footer", "aside")) | in_named(tree, *_FRAME_NAMES)
    for form in forms:
        fields = [node for node in _fields(tree, form) if not is_aside[node]]
        if fields and not any(
            tree.tags[node] == "textarea" or tree.attr(node, "type") == "email" for node in fields
        ):
            return "search"
    return None


def frames(tree: Tree) -> list[str]:
    """Return the pages of this host that the page shows inside itself."""
    urls = (tree.absolute(tree.attr(node, "src")) for node in tree.find("iframe", "frame")[:_MOST_FRAMES])
    host = urlsplit(tree.url or "").hostname or ""
    # Another host of the same organisation may serve the list. The crawl's scope decides that.
    home = ".".join(host.split(".")[-2:])
    return list(dict.fromkeys(url for url in urls if url and (urlsplit(url).hostname or "").endswith(home)))


def is_safe_to_click(tree: Tree, row: FoundRow) -> bool:
    """Return whether the row's title is no control that could change something."""
    node = row.title_node
    while node > row.record and tree.tags[node] not in _CONTROLS:
        node = int(tree.parent[node])
    if tree.tags[node] not in _CONTROLS:
        return True
    return tree.tags[node] in ("a", "button", "summary") and not could_change_something(tree, node)


def markup_values(tree: Tree, record: int) -> dict[str, str]:
    """Return the ids, data attributes and handlers' arguments in a row, named by where they stand."""
    values: dict[str, str] = {}
    for node in range(record, min(int(tree.end[record]), record + _MOST_NODES_IN_A_ROW)):
        for name, value in tree.attrs(node).items():
            if name.startswith(("data-", "on")) or name in ("id", "value", "href"):
                parts = [value, *("".join(groups) for groups in _ARGUMENT.findall(value)[:5])]
                for n, part in enumerate(parts):
                    values.setdefault(f"@{tree.tags[node]} {name} {n}", part)
    return values


def _fields(tree: Tree, form: int) -> list[int]:
    nodes = tree.find("input", "textarea", "select", within=form)
    return [node for node in nodes if tree.attr(node, "type").lower() not in ("hidden", "submit", "button")]


def _robots(tree: Tree) -> set[str]:
    return set(re.findall(r"\w+", " ".join(tree.once(meta_tags).get("robots", ())).lower()))


def _article_of(url: str, paging: re.Pattern[str]) -> tuple[str, list[str]]:
    parts = urlsplit(url)
    query = paging.sub("", f"&{parts.query}").split("&")
    return paging.sub("", parts.path).rstrip("/"), sorted(filter(None, query))
