"""Joins an article that runs over several pages, and gathers its posts from all of them."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, cast

from scrapy.http.request import NO_CALLBACK

from ...extraction.document.limits import MAX_BYTES
from ..failures import cause_of, http_cause
from ..request_spec import RequestSpec
from ..urls import url_key

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ...extraction.results import Detail, Post
    from ...options.settings import RunOptions
    from ...plugin.internals import Engine
    from ...plugin.reader import PageReader
    from ...plugin.requests import RequestDefaults
    from ...state.store import Store
    from ..crawl_page import CrawlPage
    from ..site_memory import SiteMemory
    from .holding import Holding

logger = logging.getLogger(__name__)

_JOINED_TEXTS = {"content": "\n", "content_html": "\n", "content_markdown": "\n\n"}
_JOINED_LISTS = ("images", "videos", "embeds", "links", "attachments")

Part = tuple["Response", "PageResult"]


@dataclass(frozen=True)
class Article:
    detail: Detail
    lines: list[str]
    """All the text of its pages, if it was asked for."""
    pages: int
    is_whole: bool
    may_be_cut: bool = False
    """The link to a further page redirected back. Some sites do that past the last page, and some on a bad day."""


class Parts:
    def __init__(
        self,
        config: RunOptions,
        store: Store,
        engine: Engine,
        reader: PageReader,
        defaults: RequestDefaults,
        holding: Holding,
    ) -> None:
        self._config, self._store, self._engine, self._reader = config, store, engine, reader
        self._defaults, self._holding = defaults, holding

    async def whole(
        self, page: CrawlPage, response: Response, result: PageResult, memory: SiteMemory
    ) -> Article:
        """Return the article with all of its parts and comments, and without the site's repeated text."""
        parts, ending = [(response, result)], "last_page"
        is_whole = True
        comments: list[Part] = []
        # In a manual, the "next" page is a page of its own.
        if result.detail["status"] in ("ok", "empty") and (self._config.mode != "pages" or result.is_thread):
            ending = await self._add_parts(page, parts)
            comments, has_all = await self._comment_pages(page, parts[0])
            has_shrunk = ending == "redirected_back" and len(parts) + len(comments) < page.history.parts
            is_whole = has_all and ending != "failed" and not has_shrunk
        for part, _ in [*parts[1:], *comments]:
            self._store.add(page.leading_to(part.url, "detail").with_history(outcome="part"), "done")
        if result.detail["content"] or (result.stock and result.stock.is_undecided):
            await self._holding.until_learned(page, response, memory)
        detail = _joined([await self._without_template(part, memory) for part in parts])
        if len(parts) > 1 or comments:
            detail["posts"] = _all_posts(
                [part.detail["posts"] for _, part in [*parts, *comments]], sort=bool(comments)
            )
        if not is_whole:
            detail["status"] = "partial"
        lines = [line for _, part in parts for line in part.lines]
        return Article(detail, lines, len(parts) + len(comments), is_whole, ending == "redirected_back")

    async def restless_lines(self, page: CrawlPage, result: PageResult) -> set[str]:
        """Fetch a page again, and return the lines that did not come twice: adverts, counters and tokens."""
        again = await self.fetch(page, page.url) if page.spec.is_plain else ""
        return set() if isinstance(again, str) else set(result.lines) - set(again[1].lines)

    async def _add_parts(
        self, page: CrawlPage, parts: list[Part]
    ) -> Literal["last_page", "redirected_back", "failed"]:
        """Add the article's further pages in order, and return why they end."""
        seen, texts = {url_key(parts[0][0].url)}, {parts[0][1].detail["content"]}
        while (url := parts[-1][1].next_part) and url_key(url) not in seen:
            seen.add(url_key(url))
            if (part := await self._further_page(page, url, len(parts))) is None:
                return "failed"
            if url_key(part[0].url) in seen - {url_key(url)}:
                return "redirected_back"
            if part[1].detail["content"] in texts and part[1].detail["content"]:
                break  # some sites serve the last part for any later number
            texts.add(part[1].detail["content"])
            parts.append(part)
        return "last_page"

    async def _comment_pages(self, page: CrawlPage, first: Part) -> tuple[list[Part], bool]:
        waiting, seen = list(first[1].comment_pages), {url_key(first[0].url)}
        pages: list[Part] = []
        for url in waiting:
            if url_key(url) not in seen:
                seen.add(url_key(url))
                if (part := await self._further_page(page, url, len(seen) - 1)) is None:
                    return pages, False
                pages.append(part)
                waiting += part[1].comment_pages
        return pages, True

    async def _further_page(self, page: CrawlPage, url: str, count: int) -> Part | None:
        part = (
            "past AUTOEXTRACT_MAX_PARTS" if count >= self._config.max_parts else await self.fetch(page, url)
        )
        if not isinstance(part, str) and _is_sent_to_list(page, url, part):
            part = "redirects to a list"
        if isinstance(part, str):
            logger.warning("%s, a part of %s: %s", url, page.url, part)
            return None
        return part

    async def fetch(self, page: CrawlPage, url: str) -> Part | str:
        """Download and read another address of *page*'s site. Return it, or the reason why that failed."""
        try:
            request = self._defaults.child_request(page, RequestSpec(url), "detail", callback=NO_CALLBACK)
            request.meta.setdefault("download_maxsize", MAX_BYTES)
            response = await self._engine.download(request)
        except Exception as error:
            return cause_of(error).message
        if response.status >= 300:
            return http_cause(response.status).message
        result = await self._reader.read(response, self._reader.asking(response.request or request, "detail"))
        self._reader.release(response)
        readable = result.detail["status"] in ("ok", "list") or result.detail["images"]
        return (response, result) if readable else f"status {result.detail['status']}"

    async def _without_template(self, part: Part, memory: SiteMemory) -> Detail:
        response, result = part
        detail = result.detail.copy()
        template = (
            memory.template_in(detail["content"])
            if detail["content"] and self._config.drop_repeated
            else None
        )
        if not (template := template and template - result.verbatim):
            return detail
        lines = (detail["content"] or "").split("\n")
        detail["content"] = "\n".join(line for line in lines if line not in template)
        if detail["content_html"] or detail["content_markdown"]:
            asked = self._reader.asking(cast("Request", response.request), "detail")
            return (await self._reader.read(response, replace(asked, template=template))).detail.copy()
        return detail


def _is_sent_to_list(page: CrawlPage, url: str, part: Part) -> bool:
    response, result = part
    # A thread that is itself the start URL counts among the page's lists.
    if url_key(response.url) in (url_key(url), url_key(page.url)):
        return False
    return page.is_list_or_home(response.url) or (result.detail["status"] == "list" and not result.is_thread)


def _joined(details: list[Detail]) -> Detail:
    parts = cast("list[dict[str, Any]]", details)
    whole = dict(parts[0])
    for name, separator in _JOINED_TEXTS.items():
        whole[name] = separator.join(part[name] for part in parts if part[name]) or whole[name]
    for name in _JOINED_LISTS:
        whole[name] = list(dict.fromkeys(value for part in parts for value in part[name]))
    return cast("Detail", whole)


def _all_posts(pages: list[list[Post]], *, sort: bool) -> list[Post]:
    """A thread may repeat its opening post on each page, and a site may show the newest comments first."""
    unique: dict[object, Post] = {}
    for post in (post for posts in pages for post in posts):
        unique.setdefault((post["author"], post["datetime"], post["content"]), post)
    posts = list(unique.values())
    return (
        sorted(posts, key=lambda post: post["datetime"] or "")
        if sort and all(p["datetime"] for p in posts)
        else posts
    )
