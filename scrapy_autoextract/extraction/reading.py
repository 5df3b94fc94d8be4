"""All that a crawl wants of one page, from one call and as plain data, so that any process can do it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import scripting
from .context import Context
from .hints.applying import Finder
from .kind import list_probability
from .layout import Layout
from .listing import find_next_part
from .markup import link_relations
from .product import find_product
from .results import DETAIL_FIELDS, blank_detail

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .hints import Hint
    from .layout import Box
    from .results import Detail, Entry, Product
    from .tree import Tree

Role = Literal["list", "detail", "auto"]
Place = tuple[str, int]
"""A tag, and which of the page's elements with that tag: what a browser can find again."""

_DOUBTFUL = 0.3
# A crawl needs these to tell articles apart, whatever the user asked for.
_ALWAYS = frozenset({"title", "datetime", "content", "canonical_url"})
# On any other page, such as a wall or an error, a hint is not expected to match.
_SHOWS_ITSELF = ("ok", "empty", "partial", "paywalled")


@dataclass(frozen=True)
class Question:
    role: Role
    wanted: frozenset[str]
    entry: Entry | None = None
    template: frozenset[str] = frozenset()
    explore: bool = False
    """Also collect the page's links and feeds."""
    hint: Hint | None = None
    """All the hints for this page, as one."""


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
    stale_hints: list[str] = field(default_factory=list)
    """The hints for this kind of page that matched nothing."""
    drops: dict[str, bool] = field(default_factory=dict)
    """Whether each selector of the `drop` hint matched."""


def as_seen(tree: Tree, boxes: Sequence[Box]) -> tuple[Tree, Layout | None]:
    """Return the page without what CSS hides, and where the browser drew the rest."""
    if not boxes:
        return tree, None
    layout = Layout.align(tree, boxes)
    return tree.without(np.flatnonzero(layout.hidden).tolist()), layout


def read(tree: Tree, question: Question, boxes: Sequence[Box] = ()) -> Reading:
    return read_with(finder_for(tree, question, boxes), question)


def finder_for(tree: Tree, question: Question, boxes: Sequence[Box] = ()) -> Finder:
    tree, layout = as_seen(tree, boxes)
    return Finder(
        tree, Context(entry=question.entry, template=question.template, layout=layout), question.hint
    )


def read_with(finder: Finder, question: Question) -> Reading:
    """Afterwards *finder* holds the findings behind the reading."""
    tree, reading = finder.tree, Reading()
    if question.role != "detail":
        _read_list(reading, finder, certain=question.role == "list")
    if not reading.is_list:
        _read_detail(reading, finder, question.wanted)
        # Whichever model is the surer, a page that is no article and has entries is a list.
        reading.is_list = bool(reading.entries) and reading.detail["status"] in ("list", "empty")
        reading.scripted = scripting.has_vacancy(tree)
    if question.explore:
        hrefs = dict.fromkeys(tree.attr(node, "href") for node in tree.find("a", "area"))
        reading.links = [url for href in hrefs if (url := tree.absolute(href))]
        reading.feeds = _feeds(tree)
    if question.hint:
        _review_hints(reading, finder, question.role)
    return reading


def _read_list(reading: Reading, finder: Finder, *, certain: bool) -> None:
    tree, listing, pager = finder.tree, finder.listing, finder.pager
    certain = certain or finder.hinted_listing is not None
    reading.entries = [found.entry for found in listing.entries]
    reading.doubtful = [found.entry for run in listing.runner_ups for found in run if found.score > _DOUBTFUL]
    reading.next_page = pager.url
    reading.control = None if pager.control is None else _place(tree, pager.control)
    reading.is_list = bool(reading.entries) and (certain or list_probability(tree) > 0.5)
    if reading.entries and not pager.url:
        reading.last_entry = _place(tree, listing.entries[-1].link)
        reading.endless = scripting.loads_on_scroll(tree, listing.entries[-1].link)


def _read_detail(reading: Reading, finder: Finder, wanted: frozenset[str]) -> None:
    tree, context = finder.tree, finder.context
    reading.detail = finder.detail(wanted.intersection(DETAIL_FIELDS) | _ALWAYS).detail
    reading.next_part = find_next_part(tree, context)
    if "product" in wanted:
        reading.product = find_product(tree, context)
    if finder.hint.extra and "extra" in wanted:
        reading.extra = {name: found.value if found else None for name, found in finder.extra.items()}


def _review_hints(reading: Reading, finder: Finder, role: Role) -> None:
    status = reading.detail["status"]
    if not reading.is_list and status not in (*_SHOWS_ITSELF, "list"):
        return
    reading.drops = {selector: bool(nodes) for selector, nodes in finder.dropped.items()}
    if reading.is_list or role == "list":
        reading.stale_hints = finder.stale_for_list
    elif status in _SHOWS_ITSELF:
        reading.stale_hints = finder.stale_for_detail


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
