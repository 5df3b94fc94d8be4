"""Labels the pages of whole sites from what is known of their posts."""

from __future__ import annotations

import json
import re
import zipfile
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, urlsplit

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.links.link_table import page_link_table

from .corpus import FOLDS
from .examples import Example, PagerExample, canonical

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

_INDEX_PATH = re.compile(r"/(tags?|categor(y|ies)|archives?|authors?|page/?\d+)(/|$)|/20\d\d/\d\d$")
_PAGES_OF_A_KIND = 14


def site_pages(corpus: Path, most: int = _PAGES_OF_A_KIND) -> Iterator[Example]:
    """Yield up to *most* posts, list pages and index pages of each site. Sites take the folds in turn."""
    for number, folder in enumerate(sorted((corpus / "sites").iterdir())):
        site, fold = Site(folder), number % len(FOLDS)
        for count, path in enumerate(_spread(list(site.titles), most)):
            entries = frozenset[str]() if count % 3 == 0 else None
            yield Example("sites", fold, site.page(path), False, entries, weight=0.7)
        listed = [page_key(path) for path in site.label["list_pages"]]
        indexes = [
            path for path in site.files if _INDEX_PATH.search(path) and path not in {*listed, *site.titles}
        ]
        for paths in _spread(listed, most), _spread(indexes, most):
            for tree in map(site.page, paths):
                found = site.entries(tree) or None
                yield Example("sites", fold, tree, True, found, weight=min(1.0, 6 / len(paths)))


def site_pagers(corpus: Path) -> Iterator[PagerExample]:
    """Yield some of each site's list pages, which are labelled in order, and some posts, which have no next page."""
    for number, folder in enumerate(sorted((corpus / "sites").iterdir())):
        site, fold = Site(folder), number % len(FOLDS)
        listed = [page_key(path) for path in site.label["list_pages"]]
        following = dict(pairwise(listed))
        for path in _spread(listed, 6):
            tree = site.page(path)
            urls = (tree.absolute(tree.attr(node, "href")) for node in tree.find("a"))
            url = next((url for url in urls if url and page_key(url) == following.get(path)), None)
            yield PagerExample("sites", fold, tree, canonical(url) or None, weight=0.5)
        for path in _spread(list(site.titles), 6):
            yield PagerExample("sites", fold, site.page(path), None, weight=0.5)


def page_key(url: str) -> str:
    return re.sub(r"(/index)?(\.html?)?/*$", "", unquote(urlsplit(url).path))


class Site:
    def __init__(self, folder: Path) -> None:
        self.label: dict[str, Any] = json.loads((folder / "site.json").read_text(encoding="utf-8"))
        with zipfile.ZipFile(folder / "www.zip") as www:
            names = [name for name in sorted(www.namelist()) if name.endswith(".html")]
            self.files = {page_key("/" + quote(name)): (name, www.read(name)) for name in names}
        self.titles = {page_key(post["path"]): _squeezed(post["title"]) for post in self.label["posts"]}
        posts = _spread(list(self.titles), 12)
        seen = Counter(
            link for path in posts for link in {link[1:3] for link in self._links(self.page(path))}
        )
        self._template = {link for link, count in seen.items() if count > len(posts) / 2}

    def page(self, key: str) -> Tree:
        name, body = self.files[key]
        return parse(body, f"{self.label['origins'][0]}/{quote(name.removesuffix('index.html'))}")

    def entries(self, tree: Tree) -> frozenset[str]:
        """Return the links that look like those to a post by its title, unless every page has them."""
        links = list(self._links(tree))
        sizes = Counter(link[0] for link in links)
        titled = Counter(
            group
            for group, place, key, node in links
            if (place, key) not in self._template
            and key in self.titles
            and self.titles[key] in _squeezed(tree.text(node))
        )
        most = max(titled.values(), default=0)
        groups = {
            group for group, count in titled.items() if count * (9 if count == most else 2) > sizes[group]
        }
        return frozenset(
            canonical(tree.absolute(tree.attr(link[3], "href"))) for link in links if link[0] in groups
        )

    def _links(self, tree: Tree) -> Iterator[tuple[int, str, str, int]]:
        """Yield each link's group, the classes above it, the page that it leads to and its node."""
        table = tree.once(page_link_table)
        if table is None:
            return
        groups, nodes = table.same_style.number.tolist(), table.node.tolist()
        for group, node, href in zip(groups, nodes, table.links.href, strict=True):
            parent = tree.parents[node]
            place = "/".join(
                tree.tags[each] + tree.attr(each, "class") for each in (parent, tree.parents[parent])
            )
            yield group, place, page_key(tree.absolute(href) or ""), node


def _squeezed(text: str) -> str:
    return re.sub(r"\W", "", text)


def _spread(paths: list[str], most: int) -> list[str]:
    """Return up to *most* of *paths*, evenly apart, with the first and the last."""
    if len(paths) <= most:
        return paths
    return [paths[place * (len(paths) - 1) // (most - 1)] for place in range(most)]
