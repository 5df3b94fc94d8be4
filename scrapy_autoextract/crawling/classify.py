"""Decides what a download is: a page of a list, a detail page, a sitemap, or nothing usable."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast

from ..extraction.lists.actions import address_acts
from ..extraction.lists.feeds import BadFeed, is_feed, read_feed
from ..extraction.lists.json_api.values import parse_json
from ..extraction.page_result import ExtractionRequest
from ..extraction.types.results import USABLE_STATUSES
from .forms import pager_request
from .json_lists import JsonList, guess_list, holds_only_empty_lists, rows_digest, stated_total
from .model import Failure, RequestSpec
from .unchanged import is_unchanged
from .urls import url_key

if TYPE_CHECKING:
    from ..extraction.page_result import PageResult, Role
    from ..extraction.types.entries import Entry, Row
    from .context import Crawl
    from .model import Collection, Page, Task
    from .ports import Download, Rendering
    from .sources import Source

_FRAMES_IN_FRAMES = 2
_EMPTY_JSON = re.compile(rb"(?s)(?:\xef\xbb\xbf)?\s{0,99}(?:\{.{0,999}?)?\[\s{0,9}\]")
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
        ocr=options.ocr == "auto",
        language=task.language if task else None,
        has_session=source.has_session,
        with_places=has_state and role != "detail",
        fetched_at=download.fetched_at,
    )


async def classify(crawl: Crawl, page: Page, download: Download) -> Fetched:
    task, source, body = page.task, crawl.source(page.task), download.body
    if task.purpose != "confirm" and (
        download.is_unchanged or is_unchanged(page.history.fingerprint, source, download.url, body)
    ):
        return Failure.of_status(304)
    if task.kind != "detail":
        if task.kind == "feed" or is_feed(body):
            return _feed(download)
        if (
            task.number == 1
            and _EMPTY_JSON.match(body)
            and crawl.collection(task).head
            and holds_only_empty_lists(parse_json(body))
        ):
            return ListPage(download, download.url, [])
        if task.json_list or (_JSON.match(body) and (task.found_via == "user" or task.kind != "auto")):
            return _json_list(task, download) or Failure("no_list", "holds no list (status not_html)", True)
    role = cast("Role", task.kind)
    asked = extraction_request(source, task, role, download, has_state=bool(crawl.options.state))
    result = await crawl.web.read(download, asked)
    if role == "auto" and result.is_list and crawl.explorer(source).has_article_shape(task, download.url):
        as_detail = await crawl.web.read(download, replace(asked, role="detail"))
        if task.found_via == "sitemap" or as_detail.detail["status"] in USABLE_STATUSES:
            result = as_detail
    if result.frames and (result.is_weak_list or not (result.is_list or result.is_plainly_article)):
        is_named = role != "detail" and task.number == 1 and (task.found_via == "user" or role == "list")
        download, result = (
            await _with_frames(crawl, task, download, result) if is_named else (download, result)
        )
    if result.gate == "login" and (download.redirected_from or task.is_start):
        result = _as_login_page(result, task)
    if result.advice:
        crawl.report.warn(source.name, result.advice)
    for url in result.actions:
        crawl.report.skipped(source.name, url, "action")
    if result.is_list or role == "list":
        crawl.hints.see(source.name, download.url, result)
    if result.places and not (asked.hint and asked.hint.entries):
        collection = crawl.collection(task)
        # A page that stands in for a feed is a message, whatever its sidebar lists.
        is_stand_in = collection.is_feed and collection.head and task.is_start and not source.options.form
        result = replace(result, is_list=False) if is_stand_in else _as_remembered(result, collection)
    return html_list(download, result) if result.is_list else DetailPage(download, result)


async def _with_frames(
    crawl: Crawl, task: Task, download: Download, result: PageResult, depth: int = _FRAMES_IN_FRAMES
) -> tuple[Download, PageResult]:
    """Return the page, or the one of its frames that has a better list."""
    source, pages = crawl.source(task), [(download, result)]
    for url in result.frames if depth else ():
        if source.scope.skip_reason(url, task.landing, article=False) or address_acts(url, has_session=False):
            continue
        frame = await crawl.web.fetch(task, url, role="auto")
        if isinstance(frame, Failure):
            crawl.report.failed(source.name, url, frame.reason, frame.message)
            continue
        asked = extraction_request(source, task, "auto", frame, has_state=bool(crawl.options.state))
        pages.append(await _with_frames(crawl, task, frame, await crawl.web.read(frame, asked), depth - 1))
    return max(pages, key=lambda page: _worth(page[1]))


def _worth(result: PageResult) -> tuple[bool, int]:
    """A frame with a menu has short titles and no dates."""
    rows = (result.rows or result.entries) if result.is_list else []
    size = sum(len(row["title"] or "") + 20 * bool(row["datetime"]) for row in rows)
    return (result.is_list and not result.is_weak_list) or result.is_plainly_article, size


def _as_login_page(result: PageResult, task: Task) -> PageResult:
    """A public page may have a login box too, but then it also has a real list or article."""
    if result.is_plainly_article or (result.is_list and not result.is_weak_list):
        return result
    if (
        result.is_list
        and task.is_start
        and sum(len(entry["title"] or "") > 24 for entry in result.entries) > 2
    ):
        return result
    return replace(result, is_list=False, detail={**result.detail, "status": "blocked"})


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


def html_list(download: Download, result: PageResult) -> ListPage:
    following = RequestSpec(result.next_page) if result.next_page else None
    if result.next_form and not following:
        following = pager_request(result.next_form)
    if following and address_acts(following.url, has_session=False):
        following = None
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
