"""All that a crawl wants of one page, from one call and as plain data, so that any process can do it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import scripting
from .context import Context
from .document.layout import Layout
from .document.markup import link_relations
from .hints.applying import PageExtractor
from .kind import list_probability
from .pagination import find_next_part
from .product import find_product
from .results import DETAIL_FIELDS, USABLE_STATUSES, blank_detail

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .document.layout import Box
    from .document.tree import Tree
    from .hints import Hint
    from .results import Detail, Entry, Product

Role = Literal["list", "detail", "auto"]
Place = tuple[str, int]
"""A tag, and which of the page's elements with that tag: what a browser can find again."""

_DOUBTFUL = 0.3
# A crawl needs these to tell articles apart, whatever the user asked for.
_ALWAYS = frozenset({"title", "datetime", "content", "canonical_url"})
# On any other page, such as a wall or an error, a hint is not expected to match.
_SHOWS_ITSELF = (*USABLE_STATUSES, "empty")


@dataclass(frozen=True)
class ExtractionRequest:
    role: Role
    wanted: frozenset[str]
    entry: Entry | None = None
    template: frozenset[str] = frozenset()
    explore: bool = False
    """Also collect the page's links and feeds."""
    hint: Hint | None = None
    """All the hints for this page, as one."""


@dataclass
class PageResult:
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


def read(tree: Tree, request: ExtractionRequest, boxes: Sequence[Box] = ()) -> PageResult:
    return read_with(extractor_for(tree, request, boxes), request)


def extractor_for(tree: Tree, request: ExtractionRequest, boxes: Sequence[Box] = ()) -> PageExtractor:
    tree, layout = as_seen(tree, boxes)
    return PageExtractor(
        tree, Context(entry=request.entry, template=request.template, layout=layout), request.hint
    )


def read_with(extractor: PageExtractor, request: ExtractionRequest) -> PageResult:
    """Afterwards *extractor* holds the findings behind the result."""
    tree, result = extractor.tree, PageResult()
    if request.role != "detail":
        _read_list(result, extractor, certain=request.role == "list")
    if not result.is_list:
        _read_detail(result, extractor, request.wanted)
        # Whichever model is the surer, a page that is no article and has entries is a list.
        result.is_list = bool(result.entries) and result.detail["status"] in ("list", "empty")
        result.scripted = scripting.has_vacancy(tree)
    if request.explore:
        hrefs = dict.fromkeys(tree.attr(node, "href") for node in tree.find("a", "area"))
        result.links = [url for href in hrefs if (url := tree.absolute(href))]
        result.feeds = _feeds(tree)
    if request.hint:
        _review_hints(result, extractor, request.role)
    return result


def _read_list(result: PageResult, extractor: PageExtractor, *, certain: bool) -> None:
    tree, listing, pager = extractor.tree, extractor.listing, extractor.pager
    certain = certain or extractor.hinted_listing is not None
    result.entries = [found.entry for found in listing.entries]
    result.doubtful = [found.entry for run in listing.runner_ups for found in run if found.score > _DOUBTFUL]
    result.next_page = pager.url
    result.control = None if pager.control is None else _place(tree, pager.control)
    result.is_list = bool(result.entries) and (certain or list_probability(tree) > 0.5)
    if result.entries and not pager.url:
        result.last_entry = _place(tree, listing.entries[-1].link)
        result.endless = scripting.loads_on_scroll(tree, listing.entries[-1].link)


def _read_detail(result: PageResult, extractor: PageExtractor, wanted: frozenset[str]) -> None:
    tree, context = extractor.tree, extractor.context
    result.detail = extractor.detail(wanted.intersection(DETAIL_FIELDS) | _ALWAYS).detail
    result.next_part = find_next_part(tree, context)
    if "product" in wanted:
        result.product = find_product(tree, context)
    if extractor.hint.extra and "extra" in wanted:
        result.extra = {name: found.value if found else None for name, found in extractor.extra.items()}


def _review_hints(result: PageResult, extractor: PageExtractor, role: Role) -> None:
    status = result.detail["status"]
    if not result.is_list and status not in (*_SHOWS_ITSELF, "list"):
        return
    result.drops = {selector: bool(nodes) for selector, nodes in extractor.dropped.items()}
    if result.is_list or role == "list":
        result.stale_hints = extractor.stale_for_list
    elif status in _SHOWS_ITSELF:
        result.stale_hints = extractor.stale_for_detail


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
