"""All that a crawl wants of one page, from one call and as plain data, so that any process can do it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import scripting
from .context import Context
from .detail import find_detail
from .kind import list_probability
from .layout import Layout
from .listing import find_list, find_next_page, find_next_part
from .markup import link_relations
from .product import find_product
from .results import DETAIL_FIELDS, blank_detail

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .layout import Box
    from .results import Detail, Entry, Product
    from .tree import Tree

Role = Literal["list", "detail", "auto"]
Place = tuple[str, int]
"""A tag, and which of the page's elements with that tag: what a browser can find again."""

_DOUBTFUL = 0.3
# A crawl needs these to tell articles apart, whatever the user asked for.
_ALWAYS = frozenset({"title", "datetime", "content", "canonical_url"})


@dataclass(frozen=True)
class Question:
    role: Role
    wanted: frozenset[str]
    entry: Entry | None = None
    template: frozenset[str] = frozenset()
    explore: bool = False
    """Also collect the page's links and feeds."""


@dataclass
class Reading:
    is_list: bool = False
    entries: list[Entry] = field(default_factory=list)
    doubtful: list[Entry] = field(default_factory=list)
    """Links that only just failed to be entries."""
    next_page: str | None = None
    control: Place | None = None
    """What to click for more entries."""
    last_entry: Place | None = None
    detail: Detail = field(default_factory=lambda: blank_detail("list"))
    product: Product | None = None
    extra: dict[str, str | None] = field(default_factory=dict)
    next_part: str | None = None
    links: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    scripted: bool = False
    """The page runs scripts, and has an empty place that they may fill."""
    endless: bool = False
    """The list seems to grow as it is scrolled."""


def as_seen(tree: Tree, boxes: Sequence[Box]) -> tuple[Tree, Layout | None]:
    """Return the page without what CSS hides, and where the browser drew the rest."""
    if not boxes:
        return tree, None
    layout = Layout.align(tree, boxes)
    return tree.without(np.flatnonzero(layout.hidden).tolist()), layout


def read(tree: Tree, question: Question, boxes: Sequence[Box] = ()) -> Reading:
    tree, layout = as_seen(tree, boxes)
    context = Context(entry=question.entry, template=question.template, layout=layout)
    reading = Reading()
    if question.role != "detail":
        _read_list(reading, tree, context, certain=question.role == "list")
    if not reading.is_list:
        _read_detail(reading, tree, context, question.wanted)
        # Whichever model is the surer, a page that is no article and has entries is a list.
        reading.is_list = bool(reading.entries) and reading.detail["status"] in ("list", "empty")
        reading.scripted = scripting.has_vacancy(tree)
    if question.explore:
        hrefs = dict.fromkeys(tree.attr(node, "href") for node in tree.find("a", "area"))
        reading.links = [url for href in hrefs if (url := tree.absolute(href))]
        reading.feeds = _feeds(tree)
    return reading


def _read_list(reading: Reading, tree: Tree, context: Context, *, certain: bool) -> None:
    listing, pager = find_list(tree, context), find_next_page(tree, context)
    reading.entries = [found.entry for found in listing.entries]
    reading.doubtful = [found.entry for run in listing.runner_ups for found in run if found.score > _DOUBTFUL]
    reading.next_page = pager.url
    reading.control = None if pager.control is None else _place(tree, pager.control)
    reading.is_list = bool(reading.entries) and (certain or list_probability(tree) > 0.5)
    if reading.entries and not pager.url:
        reading.last_entry = _place(tree, listing.entries[-1].link)
        reading.endless = scripting.loads_on_scroll(tree, listing.entries[-1].link)


def _read_detail(reading: Reading, tree: Tree, context: Context, wanted: frozenset[str]) -> None:
    reading.detail = find_detail(tree, context, wanted.intersection(DETAIL_FIELDS) | _ALWAYS).detail
    reading.next_part = find_next_part(tree, context)
    if "product" in wanted:
        reading.product = find_product(tree, context)


def _place(tree: Tree, node: int) -> Place:
    return tree.tags[node], tree.find(tree.tags[node]).index(node)


def _feeds(tree: Tree) -> list[str]:
    relations = tree.once(link_relations)
    nodes = relations.get("sitemap", []) + [
        node
        for node in relations.get("alternate", [])
        if any(kind in tree.attr(node, "type").lower() for kind in ("rss", "atom"))
    ]
    urls = (tree.absolute(tree.attr(node, "href")) for node in nodes)
    return [url for url in urls if url and "comment" not in url]
