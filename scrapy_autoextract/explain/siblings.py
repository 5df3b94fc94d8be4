"""Finds other pages of the same template as a given one, by their addresses."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from ..crawling.urls import looks_like_index, shape_of, site_of, url_key
from ..extraction.lists.links.anchors import page_links, without_anchor

if TYPE_CHECKING:
    from ..extraction.document.tree import Tree

MOST_SIBLINGS = 4
_INDEX_FILE = re.compile(r"/index\.html?$")
_LIST_NAMES = ("news", "blog", "articles", "posts", "archive", "archives", "shop")


def siblings_on(tree: Tree, url: str) -> list[str]:
    """Return the links of *tree* that look like *url*, the most alike first."""
    by_key = {url_key(link): link for link in _links(tree) if _outline(link) == _outline(url)}
    by_key.pop(url_key(url), None)
    alike = [link for link in by_key.values() if not looks_like_index(link)]
    return sorted(alike, key=lambda link: (shape_of(link) != shape_of(url), -_shared_length(link, url)))


def page_above(tree: Tree, url: str) -> str:
    """Return where the siblings are likely to be listed.

    That is the closest folder that the page links to, or else a section named like a list, or else the home page.
    """
    own = url_key(url), url_key(_INDEX_FILE.sub("/", url))
    links = [link for link in _links(tree) if site_of(link) == site_of(url) and url_key(link) not in own]
    above = sorted((link for link in links if url.startswith(link)), key=len, reverse=True)
    # The pages under /job/ are listed at /jobs/.
    plural = _path(url).partition("/")[0].removesuffix("y") + "s"
    sections = [
        link for name in (plural, f"{plural[:-1]}ies", *_LIST_NAMES) for link in links if _path(link) == name
    ]
    choices = [*filter(_path, above), *sections, *above]
    return choices[0] if choices else folder_above(url)


def folder_above(url: str) -> str:
    return urljoin(url, ".." if url.endswith("/") or _INDEX_FILE.search(url) else ".")


def _path(url: str) -> str:
    return urlsplit(url).path.strip("/").lower()


def _shared_length(one: str, other: str) -> int:
    return next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), len(one))


def _links(tree: Tree) -> list[str]:
    return [without_anchor(link) for href in tree.once(page_links).href if (link := tree.absolute(href))]


def _outline(url: str) -> tuple[object, ...]:
    """Return what siblings share even where each has a folder of its own."""
    shape, _, query = shape_of(url).partition("?")
    _, *folders, last = shape.rstrip("/").split("/") if "/" in shape.rstrip("/") else ("", "")
    is_by_query = bool(urlsplit(url).query and query)
    return site_of(url), len(folders), folders[:1], last if is_by_query else last.partition(".")[2], query
