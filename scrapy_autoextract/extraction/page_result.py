"""Extracts all that a crawl needs from a page in one call. The result is plain data, so a worker can return it."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from .details.files import FileOptions, file_kind, read_file
from .details.product import find_product
from .document import scripting
from .document.context import Context
from .document.layout import Layout
from .document.page import parse
from .extractor import PageExtractor
from .hints.zones import zone_named
from .lists import signposts
from .lists.actions import acting_links
from .lists.kind.page_kind import list_probability
from .lists.pager import find_next_part, stated_total
from .lists.places import LinkPlaces, link_places
from .types.results import DETAIL_FIELDS, USABLE_STATUSES, blank_detail

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .details.finder import PageFinding
    from .document.layout import Box
    from .document.tree import Tree
    from .hints import Hint
    from .schema import Schema
    from .types.entries import Entry, Row
    from .types.findings import DetailFinding, FoundRow, PagerForm
    from .types.results import Detail, Product

Role = Literal["list", "detail", "auto"]
Place = tuple[str, int]
"""A tag, and which of the page's elements with that tag: what a browser can find again."""

_DOUBTFUL = 0.3  # a link with this chance was rejected, but other evidence may still confirm it
_SHORT_BODY, _LONG_BODY, _FEW_ENTRIES = 200, 1200, 10
# These keep the search for lines of code linear on a huge page.
_MOST_CODE_BLOCKS, _MOST_CODE, _MOST_LINES = 200, 100_000, 2000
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
    schema: Schema | None = None
    with_lines: bool = False
    """Also give all the text of a detail page."""
    with_rows: bool = False
    """Also give the rows with no link of a list that has entries."""
    redirected_from: str | None = None
    ocr: bool = True
    """Read a PDF's scanned pages with Tesseract, if it is installed."""
    language: str | None = None
    """Of the page that links to a file, as a tag such as ``de-AT``. It chooses the languages of a scan."""
    has_session: bool = False
    """The crawl is logged in, so that a link could do harm."""
    with_places: bool = False
    """Also say where the page's links stand."""
    fetched_at: float | None = field(default=None, compare=False)
    """Seconds since 1970. Relative dates count from it."""

    @property
    def now(self) -> datetime | None:
        zone = zone_named(self.hint.timezone) if self.hint and self.hint.timezone else None
        return None if self.fetched_at is None else datetime.fromtimestamp(self.fetched_at, zone)


@dataclass(frozen=True)
class ClickTarget:
    """Of a row that may open on a click."""

    place: Place | None
    """Its title, or ``None`` if a click there could change something."""
    values: dict[str, str]
    """What its markup holds that an address may be made of."""


@dataclass
class PageResult:
    is_list: bool = False
    entries: list[Entry] = field(default_factory=list)
    doubtful: list[Entry] = field(default_factory=list)
    """Links that only just failed to be entries."""
    rows: list[Row] = field(default_factory=list)
    """Filled if they were asked for, or if the list has no entries."""
    targets: list[ClickTarget] = field(default_factory=list)
    """One for each of `rows`, if the list has no entries."""
    looks_like_list: bool = False
    places: LinkPlaces | None = None
    next_page: str | None = None
    next_form: PagerForm | None = None
    has_more: bool = False
    total: int | None = None
    """How many entries the page says that the list has."""
    control: Place | None = None
    """What to click for more entries."""
    last_entry: Place | None = None
    detail: Detail = field(default_factory=lambda: blank_detail("list"))
    product: Product | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    next_part: str | None = None
    lines: list[str] = field(default_factory=list)
    verbatim: frozenset[str] = frozenset()
    """The body's table rows and lines of code, which are never the site's repeated text."""
    is_thread: bool = False
    comment_pages: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Those that may be followed."""
    is_noindex: bool = False
    is_form: bool = False
    """The page is there to be filled in, as a login or an editor is."""
    feeds: list[str] = field(default_factory=list)
    scripted: bool = False
    language: str | None = None
    """As a list page declares it."""
    gate: signposts.Gate | None = None
    frames: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    """The entries that were left out because their links do something, such as "Delete"."""
    endless: bool = False
    """The list seems to grow as it is scrolled."""
    stale_hints: list[str] = field(default_factory=list)
    """The hints for this kind of page that matched nothing."""
    drops: dict[str, bool] = field(default_factory=dict)
    """Whether each selector of the `drop` hint matched."""
    advice: str | None = None
    """What the user can do to get the text that a file lacks, such as to install Tesseract."""

    @property
    def is_plainly_article(self) -> bool:
        """Whether it has more than a login page, a search page or the page around a frame or a script would."""
        detail = self.detail
        size = len((detail["content"] or "").encode())
        is_sure = size >= _LONG_BODY or (size >= _SHORT_BODY and detail["datetime"])
        is_usable = not self.is_list and detail["status"] in USABLE_STATUSES
        return is_usable and bool(
            self.product or detail["posts"] or (is_sure and detail["confidence"] >= 0.5)
        )

    @property
    def is_weak_list(self) -> bool:
        """Whether the entries may be only a menu or a sidebar, on a page whose real list is elsewhere."""
        rows = self.rows or self.entries
        has_pager = self.next_page or self.next_form or self.control
        return (
            self.is_list
            and len(rows) <= _FEW_ENTRIES
            and not (has_pager or any(row["datetime"] for row in rows))
        )


@dataclass(frozen=True)
class Job:
    """A page or a file to read in another process."""

    body: bytes
    url: str
    encoding: str | None
    asked: ExtractionRequest
    boxes: Sequence[Box] = ()

    def run(self) -> PageResult:
        if file_kind(self.body):
            return read_document(self.body, self.url, self.asked, self.encoding)
        return read(parse(self.body, self.url, self.encoding), self.asked, self.boxes)


def as_seen(tree: Tree, boxes: Sequence[Box]) -> tuple[Tree, Layout | None]:
    """Return the page without what CSS hides, and where the browser drew the rest."""
    if not boxes:
        return tree, None
    layout = Layout.align(tree, boxes)
    return tree.without(np.flatnonzero(layout.hidden).tolist()), layout


def read(tree: Tree, request: ExtractionRequest, boxes: Sequence[Box] = ()) -> PageResult:
    return read_with(extractor_for(tree, request, boxes, with_candidates=False), request)


def read_document(
    data: bytes, url: str | None, request: ExtractionRequest, encoding: str | None = None
) -> PageResult:
    """Read what `file_kind` knows. *encoding* is the one that the server declared, for a CSV file."""
    from .schema import file_record  # only a schema needs the synonyms

    context = Context(now=request.now, entry=request.entry, template=request.template)
    with_rows = request.role == "list" or (request.with_rows and request.role == "auto")
    options = FileOptions(request.ocr, request.language, encoding, with_rows)
    file = read_file(data, url, context, _detail_fields(request.wanted), options)
    entries = [cast("Entry", row) for row in file.rows if row["url"]]
    if entries or (file.rows and request.with_rows):
        return PageResult(is_list=True, looks_like_list=True, entries=entries, rows=file.rows)
    detail = file.detail
    extra = file_record(detail, url, context, request.schema) if request.schema else {}
    lines = [detail["title"] or "", *(detail["content"] or "").splitlines()] if request.with_lines else []
    return PageResult(detail=detail, extra=extra, lines=lines, advice=file.advice)


def extractor_for(
    tree: Tree, request: ExtractionRequest, boxes: Sequence[Box] = (), *, with_candidates: bool = True
) -> PageExtractor:
    tree, layout = as_seen(tree, boxes)
    return PageExtractor(
        tree,
        Context(
            now=request.now,
            entry=request.entry,
            template=request.template,
            layout=layout,
            redirected_from=request.redirected_from,
            with_attributes=bool(request.schema) or "attributes" in request.wanted or request.with_rows,
            with_candidates=with_candidates,
        ),
        request.hint,
    )


def read_with(extractor: PageExtractor, request: ExtractionRequest) -> PageResult:
    """Afterwards *extractor* holds the findings behind the result."""
    tree, result = extractor.tree, PageResult()
    finding = None if request.role == "detail" else _read_list(result, extractor, request)
    if not result.is_list:
        finding = finding or extractor.detail(_detail_fields(request.wanted))
        _read_detail(result, extractor, finding, request.wanted)
        if request.schema and not result.is_list:
            result.extra |= extractor.record(request.schema)
        # A page that has entries and no article is a list, even if the page-kind model doubted it.
        result.is_list = bool(result.entries or result.rows) and result.detail["status"] in ("list", "empty")
        result.lines = tree.line_texts if request.with_lines else []
    has_handlers = result.is_list and not result.entries and any(tree.with_attr("onclick").values())
    result.scripted = has_handlers or scripting.has_scripts(tree)
    if request.role != "detail" or request.redirected_from:
        result.gate, result.frames = signposts.gate(tree), signposts.frames(tree)
    if request.explore:
        result.links, result.feeds = signposts.followed_links(tree), signposts.feeds(tree)
        result.is_noindex, result.is_form = signposts.is_noindex(tree), signposts.is_form(tree)
    if request.explore or result.entries:
        _drop_actions(result, extractor, request)
    if request.hint:
        _review_hints(result, extractor, request.role)
    return result


def _read_list(
    result: PageResult, extractor: PageExtractor, request: ExtractionRequest
) -> DetailFinding | None:
    """Fill the list's fields. Return the page's detail if that had to be read to tell rows from posts."""
    tree, listing, pager, finding = extractor.tree, extractor.listing, extractor.pager, None
    certain = request.role == "list" or extractor.hinted_listing is not None
    result.entries = [found.entry for found in listing.entries]
    result.doubtful = [found.entry for run in listing.runner_ups for found in run if found.score > _DOUBTFUL]
    result.next_page, result.next_form, result.has_more = pager.url, pager.form, pager.has_more
    result.control = None if pager.control is None else _place(tree, pager.control)
    result.places = link_places(tree, listing.entries) if request.with_places else None
    result.language = tree.attr(0, "lang")[:20] or None
    result.looks_like_list = certain or list_probability(tree) > 0.5
    last = listing.entries[-1].link if listing.entries else None
    if request.with_rows or (result.looks_like_list and not result.entries):
        result.rows = [found.row for found in extractor.rows]
        if result.rows and not result.entries:
            result.targets, last = _click_targets(tree, extractor.rows), extractor.rows[-1].title_node
    # A user who asks for rows has told us that the page is a list.
    result.is_list = bool(result.entries or result.rows) and (
        result.looks_like_list or (request.with_rows and not request.explore)
    )
    # Comments and posts repeat as rows do, so where there are some the page's status decides.
    if result.is_list and not (result.entries or certain or request.with_rows):
        finding = extractor.detail(_detail_fields(request.wanted) | {"posts"})
        result.is_list = not finding.detail["posts"]
        if "posts" not in request.wanted:
            finding.detail["posts"] = []
    if last is not None:
        result.total = stated_total(tree) if result.is_list else None
        # A page that says that it shows only some of its entries makes a doubtful link to the rest likely.
        is_short = (result.total or 0) > len(result.rows or result.entries) and pager.control is None
        if is_short and not pager.url and pager.candidates and pager.candidates[0].score > _DOUBTFUL:
            result.next_page = pager.candidates[0].value
        if not result.next_page:
            result.last_entry, result.endless = _place(tree, last), scripting.loads_on_scroll(tree, last)
    return finding


def _drop_actions(result: PageResult, extractor: PageExtractor, request: ExtractionRequest) -> None:
    tree, listing = extractor.tree, extractor.listing if result.entries else None
    found = [*listing.entries, *(one for run in listing.runner_ups for one in run)] if listing else []
    nodes = tree.find("a", "area") if request.explore else [one.link for one in found]
    if acting := acting_links(tree, nodes, has_session=request.has_session):
        result.actions = [entry["url"] for entry in result.entries if entry["url"] in acting]
        result.entries = [entry for entry in result.entries if entry["url"] not in acting]
        result.doubtful = [entry for entry in result.doubtful if entry["url"] not in acting]
        result.links = [url for url in result.links if url not in acting]
        result.is_list &= bool(result.entries or result.rows)


def _detail_fields(wanted: frozenset[str]) -> frozenset[str]:
    return wanted.intersection(DETAIL_FIELDS) | _ALWAYS


def _click_targets(tree: Tree, rows: Sequence[FoundRow]) -> list[ClickTarget]:
    ordinals = {
        node: n
        for tag in {tree.tags[row.title_node] for row in rows}
        for n, node in enumerate(tree.find(tag))
    }
    return [
        ClickTarget(
            (tree.tags[row.title_node], ordinals[row.title_node])
            if signposts.is_safe_to_click(tree, row)
            else None,
            signposts.markup_values(tree, row.record),
        )
        for row in rows
    ]


def _read_detail(
    result: PageResult, extractor: PageExtractor, finding: DetailFinding, wanted: frozenset[str]
) -> None:
    tree, context = extractor.tree, extractor.context
    result.detail, result.is_thread = finding.detail, cast("PageFinding", finding).is_thread
    result.verbatim = _verbatim(tree, result.detail["content"] or "")
    if result.detail["posts"] and not result.is_thread:
        result.comment_pages = signposts.comment_pages(tree)
    result.next_part = find_next_part(tree, context)
    if "product" in wanted:
        result.product = find_product(tree, context)
    if extractor.hint.extra and "extra" in wanted:
        result.extra = extractor.extra_values


def _verbatim(tree: Tree, content: str) -> frozenset[str]:
    code = "".join("".join(tree.text(node).split()) for node in tree.find("pre")[:_MOST_CODE_BLOCKS])[
        :_MOST_CODE
    ]
    if not code and "\t" not in content:
        return frozenset()
    lines = content.split("\n")
    return frozenset(
        line
        for n, line in enumerate(lines)
        if "\t" in line or (n < _MOST_LINES and "".join(line.split()) in code)
    )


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
