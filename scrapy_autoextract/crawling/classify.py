"""Decides what a download is: a page of a list, a detail page, a sitemap, or nothing usable."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlencode

from ..extraction.json_api.values import parse_json
from ..extraction.listing.feeds import BadFeed, is_feed, read_feed
from ..extraction.page_result import ExtractionRequest
from ..extraction.results import USABLE_STATUSES
from .json_lists import JsonList, guess_list, rows_digest, stated_total
from .model import Failure, RequestSpec
from .unchanged import is_unchanged
from .urls import url_key

if TYPE_CHECKING:
    from ..extraction.entries import Entry, Row
    from ..extraction.findings import PagerForm
    from ..extraction.page_result import PageResult, Role
    from .context import Crawl
    from .model import Collection, Page, Task
    from .ports import Download, Rendering
    from .sources import Source

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s{0,99}(?:\[\s{0,99})?\{\s{0,99}"')


@dataclass(frozen=True)
class ListPage:
    """One page of a list, in the same form whether it came as HTML, from the browser, as a feed or as JSON."""

    download: Download
    url: str
    """The URL that becomes its entries' ``list_url``."""
    rows: list[Row]
    following: RequestSpec | None = None
    doubtful: list[Entry] = field(default_factory=list)
    json_list: JsonList | None = None
    """How to read `following`, if that is JSON."""
    has_more: bool = False
    total: int | None = None
    is_feed: bool = False
    is_closed: bool = True
    result: PageResult | None = None
    """Of an HTML page."""

    @property
    def rendering(self) -> Rendering | None:
        return self.download.rendering

    def is_first_page_for(self, task: Task) -> bool:
        """Return whether the plain request for a later page was redirected to its list's first page."""
        is_plain = task.spec.is_plain and not task.json_list
        return is_plain and url_key(task.url) != url_key(self.url) == url_key(task.root)


@dataclass(frozen=True)
class DetailPage:
    """A page that holds no list. Its status says whether it holds anything else."""

    download: Download
    result: PageResult


@dataclass(frozen=True)
class Sitemap:
    download: Download
    pages: dict[str, str | None]
    sitemaps: dict[str, str | None]


Fetched = ListPage | DetailPage | Sitemap | Failure
"""How a fetch ended. A `Failure` also says if the page is gone, or not modified."""


def extraction_request(
    source: Source, task: Task | None, role: Role, download: Download, *, has_state: bool
) -> ExtractionRequest:
    options = source.options
    return ExtractionRequest(
        "detail" if role == "auto" and options.mode == "pages" else role,
        source.wanted,
        task.entry if task else None,
        explore=source.explores,
        # The user's class stays here, since another process may not be able to import it.
        schema=options.schema and replace(options.schema, item_class=None),
        with_lines=has_state,
        with_rows=options.each == "row",
        hint=options.hint_for(download.url),
        redirected_from=download.redirected_from,
        with_places=has_state and role != "detail" and (task is None or task.number == 1),
        fetched_at=download.fetched_at,
    )


async def classify(crawl: Crawl, page: Page, download: Download) -> Fetched:
    task, source, body = page.task, crawl.source(page.task), download.body
    if task.purpose != "confirm" and is_unchanged(page.history.fingerprint, source, download.url, body):
        return Failure.of_status(304)
    if task.kind != "detail":
        if task.kind == "feed" or is_feed(body):
            return _feed(download)
        if task.json_list or (_JSON.match(body) and (task.found_via == "user" or task.kind != "auto")):
            return _json_list(task, download) or Failure("no_list", "holds no list (status not_html)", True)
    role = cast("Role", task.kind)
    asked = extraction_request(source, task, role, download, has_state=bool(crawl.options.state))
    result = await crawl.web.read(download, asked)
    if role == "auto" and result.is_list and crawl.explorer(source).has_article_shape(task, download.url):
        as_detail = await crawl.web.read(download, replace(asked, role="detail"))
        if task.found_via == "sitemap" or as_detail.detail["status"] in USABLE_STATUSES:
            result = as_detail
    if result.is_list or role == "list":
        crawl.hints.see(source.name, download.url, result)
    if result.places and not (asked.hint and asked.hint.entries):
        result = _as_remembered(result, crawl.collection(task))
    return _html_list(download, result) if result.is_list else DetailPage(download, result)


def _as_remembered(result: PageResult, collection: Collection) -> PageResult:
    """When a list is empty or nearly so, a sidebar looks most like one. Earlier runs know where each of them stood."""
    places = result.places
    if not (places and collection.places) or any(
        places.counts.get(place, 0) > 2 for place in collection.places
    ):
        return result
    frame = {url for url, place in places.of_entries.items() if place in collection.frame}
    if result.is_list and (not frame or len(frame) < len(places.of_entries)):
        return result
    entries = [entry for entry in result.entries if places.of_entries[entry["url"]] in collection.places]
    if places.title == collection.title and not (entries or result.rows):
        lone = (entry for place in collection.places for entry in places.lone_links.get(place, ()))
        entries = list({entry["url"]: entry for entry in lone if entry["title"]}.values())
    rows = [row for row in result.rows if row["url"] not in frame] if result.is_list else []
    return replace(result, entries=entries, rows=rows, doubtful=[], is_list=bool(entries or rows))


def _html_list(download: Download, result: PageResult) -> ListPage:
    following = RequestSpec(result.next_page) if result.next_page else None
    if result.next_form and not following:
        following = form_request(result.next_form, download.encoding or "utf-8")
    rows, rendering = result.rows or cast("list[Row]", result.entries), download.rendering
    page = ListPage(
        download, download.url, rows, following, result.doubtful, None, result.has_more, result.total
    )
    page = replace(page, is_closed=download.is_closed, result=result)
    if rendering and rendering.rows:
        following = RequestSpec.from_dict(rendering.following) if rendering.following else None
        json_list = JsonList.from_dict(rendering.json_list) if rendering.json_list else None
        return replace(
            page, rows=rendering.rows, following=following, json_list=json_list, has_more=rendering.has_more
        )
    return page


def form_request(form: PagerForm, encoding: str) -> RequestSpec:
    body = urlencode(form.fields, encoding=encoding, errors="xmlcharrefreplace")
    return RequestSpec(form.url, form.method, body, "application/x-www-form-urlencoded")


def _feed(download: Download) -> Fetched:
    try:
        feed = read_feed(download.body, download.url, download.headers.get("content-type", ""))
    except BadFeed as error:
        return Failure("no_list", f"holds no list ({error})", lasting=True)
    if not feed.is_list:
        return Sitemap(download, feed.pages, feed.sitemaps)
    following, rows = RequestSpec(feed.next_page) if feed.next_page else None, cast("list[Row]", feed.entries)
    return ListPage(download, download.url, rows, following, is_feed=True, is_closed=not feed.is_cut)


def _json_list(task: Task, download: Download) -> ListPage | None:
    """Return ``None`` if the JSON holds no list, or not the one that the browser showed."""
    data: Any = parse_json(download.text or download.body)
    how = JsonList.from_dict(task.json_list) if task.json_list else guess_list(task.spec, data)
    rows = how and data is not None and how.layout.read(data, how.base_url)
    if not (how and isinstance(rows, list)) or how.expected not in (None, rows_digest(rows)):
        return None
    following = how.following(task.spec, data, len(rows), download.headers.get("link", ""))
    url = how.base_url if how.is_from_browser else download.url
    return ListPage(
        download, url, rows, following, json_list=replace(how, expected=None), total=stated_total(data)
    )
