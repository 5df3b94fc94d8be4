"""One page of a list, in the same form whether it came as HTML, from the browser, as a feed or as JSON."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlencode

from ..json_lists import JsonList, guess_list, rows_digest, stated_total
from ..request_spec import RequestSpec
from ..urls import url_key

if TYPE_CHECKING:
    from scrapy.http import Response

    from ...extraction.entries import Entry, Row
    from ...extraction.findings import PagerForm
    from ...extraction.page_result import PageResult
    from ...plugin.reader import Rendering
    from ..crawl_page import CrawlPage


@dataclass(frozen=True)
class ListPage:
    url: str
    """The URL that becomes its entries' ``list_url``."""
    rows: list[Row]
    following: RequestSpec | None = None
    doubtful: list[Entry] = field(default_factory=list)
    json_list: JsonList | None = None
    """How to read `following`, if that is JSON."""
    has_more: bool = False
    total: int | None = None
    rendering: Rendering | None = None

    def is_first_page_for(self, page: CrawlPage) -> bool:
        """Return whether the plain request for *page* was redirected to its list's first page."""
        is_plain = page.spec.is_plain and not page.json_list
        return is_plain and url_key(page.url) != url_key(self.url) == url_key(page.root)


def from_html(response: Response, result: PageResult, rendering: Rendering | None) -> ListPage:
    following = RequestSpec(result.next_page) if result.next_page else None
    if result.next_form and not following:
        following = form_request(result.next_form, getattr(response, "encoding", "utf-8"))
    rows = result.rows or cast("list[Row]", result.entries)
    page = ListPage(
        response.url, rows, following, result.doubtful, None, result.has_more, result.total, rendering
    )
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


def from_json(page: CrawlPage, response: Response, data: Any) -> ListPage | None:
    """Return ``None`` if *data* holds no list, or not the one that the browser showed."""
    how = JsonList.from_dict(page.json_list) if page.json_list else guess_list(page.spec, data)
    rows = how and data is not None and how.layout.read(data, how.base_url)
    if not (how and isinstance(rows, list)) or how.expected not in (None, rows_digest(rows)):
        return None
    link = b",".join(response.headers.getlist("Link")).decode("latin-1")
    following, total = how.following(page.spec, data, len(rows), link), stated_total(data)
    url = how.base_url if how.is_from_browser else response.url
    return ListPage(url, rows, following, json_list=replace(how, expected=None), total=total)
