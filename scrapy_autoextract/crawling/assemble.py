"""Joins an article that runs over several pages, and gathers its posts from all of them."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, cast

from .attachments import AttachmentReader, Files
from .classify import extraction_request
from .compare import squeezed
from .identity import post_anchor
from .model import Failure, History, Page, RequestSpec
from .urls import url_key

if TYPE_CHECKING:
    from ..extraction.page_result import ExtractionRequest, PageResult
    from ..extraction.types.results import Detail, Post
    from .context import Crawl
    from .ports import Download

    Part = tuple[Download, PageResult]

logger = logging.getLogger(__name__)

_MOST_LINES = 2000
_JOINED_TEXTS = {"content": "\n", "content_html": "\n", "content_markdown": "\n\n"}
_JOINED_LISTS = ("images", "videos", "embeds", "links", "attachments")


@dataclass(frozen=True)
class Article:
    detail: Detail
    unfiltered: str
    """Its body with the site's repeated text."""
    lines: list[str]
    """All the text of its pages, if it was asked for."""
    part_pages: list[Page]
    """Its further pages, as done, so that a link to one gives no item of its own."""
    is_whole: bool
    may_be_cut: bool
    """The link to a further page redirected back. Some sites do that past the last page, and some on a bad day."""
    uses_scripts: bool
    """Its values may come from a script."""
    files: Files

    @property
    def pages(self) -> int:
        return 1 + len(self.part_pages)

    @property
    def is_one_page(self) -> bool:
        return not (self.part_pages or self.may_be_cut)

    def as_partial(self) -> Article:
        return replace(self, detail={**self.detail, "status": "partial"}, is_whole=False)


class Assembler:
    def __init__(self, crawl: Crawl, page: Page) -> None:
        self._crawl, self._page, self._task, self._source = crawl, page, page.task, crawl.source(page.task)

    async def whole(self, download: Download, result: PageResult) -> Article:
        """Return the article with all of its parts and comments, and without the site's repeated text."""
        parts, ending, has_all = [(download, result)], "last_page", True
        comments: list[Part] = []
        # In a manual, the "next" page is a page of its own.
        if result.detail["status"] in ("ok", "empty") and (
            self._source.options.mode != "pages" or result.is_thread
        ):
            ending = await self._add_parts(parts)
            comments, has_all = await self._comment_pages(parts[0])
        further = [self._part_page(part.url) for part, _ in [*parts[1:], *comments]]
        has_shrunk = ending == "redirected_back" and 1 + len(further) < self._page.history.parts
        memory = self._crawl.memory(self._source)
        if result.detail["content"] and not self._page.is_stored:
            # The site's first pages show which text it repeats.
            await self._crawl.web.wait(self._task, download, lambda: memory.has_learned)
        detail = _joined([await self._without_template(part) for part in parts])
        if further:
            detail["posts"] = _all_posts(
                [part.detail["posts"] for _, part in [*parts, *comments]], sort=bool(comments)
            )
        unfiltered = "\n".join(filter(None, (part.detail["content"] for _, part in parts)))
        lines = [line for _, part in parts for line in part.lines]
        longest = max(unfiltered.split("\n"), key=len)
        is_shown = longest in lines or squeezed(longest)[:40] in squeezed("".join(lines[:_MOST_LINES]))
        may_be_cut, uses_scripts = ending == "redirected_back", bool(result.product) or not is_shown
        options = self._source.options
        has_files = options.read_attachments and options.each == "page" and detail["attachments"]
        files = await AttachmentReader(self._crawl, self._page, detail).read() if has_files else Files()
        article = Article(detail, unfiltered, lines, further, True, may_be_cut, uses_scripts, files)
        return article if has_all and ending != "failed" and not has_shrunk else article.as_partial()

    async def fetch(self, url: str) -> Part | Failure:
        """Download and read another address of the page's site."""
        download = await self._crawl.web.fetch(self._task, url)
        if isinstance(download, Failure):
            return download
        result = await self.read_alone(download)
        status = result.detail["status"]
        return (
            (download, result)
            if status in ("ok", "list") or result.detail["images"]
            else Failure(status, f"status {status}")
        )

    async def read_alone(self, download: Download) -> PageResult:
        return await self._crawl.web.read(download, replace(self._asked(download), entry=None))

    def _asked(self, download: Download) -> ExtractionRequest:
        return extraction_request(
            self._source, self._task, "detail", download, has_state=bool(self._crawl.options.state)
        )

    def _part_page(self, url: str) -> Page:
        task = self._task.leading_to(self._source.item_key(url_key(url)), RequestSpec(url), "detail")
        return Page(task, "done", History(outcome="part"))

    async def _add_parts(self, parts: list[Part]) -> Literal["last_page", "redirected_back", "failed"]:
        """Add the article's further pages in order, and return why they end."""
        seen, texts = {url_key(parts[0][0].url)}, {parts[0][1].detail["content"]}
        while (url := parts[-1][1].next_part) and url_key(url) not in seen:
            seen.add(url_key(url))
            if (part := await self._further_page(url, parts[0][0], len(parts))) is None:
                return "failed"
            if url_key(part[0].url) in seen - {url_key(url)}:
                return "redirected_back"
            if part[1].detail["content"] in texts and part[1].detail["content"]:
                # Some sites serve the last part for any later number.
                return (
                    "redirected_back"
                    if part[1].detail["content"] == parts[0][1].detail["content"]
                    else "last_page"
                )
            texts.add(part[1].detail["content"])
            parts.append(part)
        return "last_page"

    async def _comment_pages(self, first: Part) -> tuple[list[Part], bool]:
        waiting, seen = list(first[1].comment_pages), {url_key(first[0].url)}
        pages: list[Part] = []
        for url in waiting:
            if url_key(url) not in seen:
                seen.add(url_key(url))
                if (part := await self._further_page(url, first[0], len(seen) - 1)) is None:
                    return pages, False
                pages.append(part)
                waiting += part[1].comment_pages
        return pages, True

    async def _further_page(self, url: str, first: Download, count: int) -> Part | None:
        is_too_long = count >= self._source.options.max_parts
        part = Failure("partial", "past AUTOEXTRACT_MAX_PARTS") if is_too_long else await self.fetch(url)
        if isinstance(part, Failure):
            cause = part.message
        elif self._is_sent_to_list(url, part):
            cause = "redirects to a list"
        elif first.is_closed and not part[0].is_closed:
            cause = "ends in the middle of its markup"
        else:
            return part
        logger.warning("%s, a part of %s: %s", url, self._task.url, cause)
        return None

    def _is_sent_to_list(self, url: str, part: Part) -> bool:
        download, result = part
        # A thread that is itself the start URL counts among the page's lists.
        if url_key(download.url) in (url_key(url), url_key(self._task.url)):
            return False
        return self._task.is_list_or_home(download.url) or (
            result.detail["status"] == "list" and not result.is_thread
        )

    async def _without_template(self, part: Part) -> Detail:
        download, result = part
        detail, content = result.detail.copy(), result.detail["content"]
        # A manual repeats its warnings and instructions on purpose.
        chosen, is_manual = self._crawl.options.drop_repeated, self._source.options.mode == "pages"
        if not content or (is_manual if chosen is None else not chosen):
            return detail
        if not (template := self._crawl.memory(self._source).template_in(content) - result.verbatim):
            return detail
        if detail["content_html"] or detail["content_markdown"]:
            return (
                await self._crawl.web.read(download, replace(self._asked(download), template=template))
            ).detail.copy()
        detail["content"] = "\n".join(line for line in content.split("\n") if line not in template)
        return detail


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
    earlier: set[object] = set()
    for page in pages:
        for post in page:
            # A cache may hold one page's copy of a post from before an edit.
            if _byline(post) not in earlier:
                unique.setdefault(
                    (post["author"], post_anchor(post) or post["datetime"], post["content"]), post
                )
        earlier.update(_byline(post) for post in page if post_anchor(post) and post["datetime"])
    posts = list(unique.values())
    return (
        sorted(posts, key=lambda post: post["datetime"] or "")
        if sort and all(p["datetime"] for p in posts)
        else posts
    )


def _byline(post: Post) -> tuple[str | None, ...]:
    return post_anchor(post), post["author"], post["datetime"]
