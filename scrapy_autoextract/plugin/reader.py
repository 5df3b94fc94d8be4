"""The one place where a crawl extracts, so that each response is parsed once whoever asks."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.http import TextResponse

from ..crawling.workers import Job, Workers
from ..extraction.document.limits import MAX_BYTES
from ..extraction.document.page import tree_of
from ..extraction.files import file_kind
from ..extraction.page_result import ExtractionRequest, PageResult, read
from ..extraction.results import blank_detail
from .meta import page_of, redirected_from
from .workers import IsolatedReader, ReaderDied

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.entries import Row
    from ..extraction.page_result import Role
    from ..extraction.results import Status
    from ..options.settings import RunOptions

logger = logging.getLogger(__name__)

# Reading a larger page takes long enough to hold up the other sites, so another process does it.
_LARGE_PAGE_BYTES = 4 * 1024 * 1024
REPLAYED = "autoextract_json"
"""The flag of a response that was built from the page's JSON."""
DOCUMENT_TYPE = re.compile(rb"pdf|wordprocessingml")


@dataclass
class Rendering:
    """What the browser knows of a response that is not in its body."""

    boxes: list[Box]
    rows: list[Row] = field(default_factory=list)
    """The whole list, if the browser walked through it."""
    following: dict[str, Any] | None = None
    """The `RequestSpec` of the page after those."""
    json_list: dict[str, Any] | None = None
    has_more: bool = False
    opens_on_click: bool = False
    """The rows have no address that can be built, so each must be clicked."""
    json_urls: list[str] = field(default_factory=list)
    """What a detail page fetched."""
    pages: int = 1
    stop: str | None = None
    """Why the browser left the list before its end."""


@dataclass
class _Known:
    tree: Tree | None = None
    rendering: Rendering | None = None
    results: list[tuple[ExtractionRequest, PageResult]] = field(default_factory=list)


class PageReader:
    def __init__(self, config: RunOptions) -> None:
        self._config, self._wanted = config, config.wanted
        self._workers = Workers(config.workers) if config.workers else None
        # The user's class stays here, since another process may not be able to import it.
        self._schema = config.schema and replace(config.schema, item_class=None)
        self.used_hints: set[int] = set()
        self._isolated = IsolatedReader()
        self._known: WeakKeyDictionary[Response, _Known] = WeakKeyDictionary()

    def asking(self, request: Request, role: Role) -> ExtractionRequest:
        """Return what to extract from the response to *request*."""
        page = page_of(request)
        self.used_hints.update(self._config.hints.positions_for(request.url))
        return ExtractionRequest(
            "detail" if role == "auto" and self._config.mode == "pages" else role,
            self._wanted,
            page.entry if page else None,
            explore=self._config.mode != "list",
            schema=self._schema,
            with_lines=bool(self._config.state),
            with_rows=self._config.each == "row",
            hint=self._config.hints.for_page(request.url),
            redirected_from=redirected_from(request),
        )

    def attach(self, response: Response, rendering: Rendering) -> None:
        self._known.setdefault(response, _Known()).rendering = rendering

    def rendering_of(self, response: Response) -> Rendering | None:
        return self._known[response].rendering if response in self._known else None

    def tree(self, response: Response) -> Tree:
        known = self._known.setdefault(response, _Known())
        known.tree = known.tree or tree_of(response)
        return known.tree

    async def read(self, response: Response, asked: ExtractionRequest) -> PageResult:
        """Never raises: a fault of ours is logged, and becomes the status ``error``."""
        known = self._known.setdefault(response, _Known())
        result = next((result for earlier, result in known.results if earlier == asked), None)
        if result is None:
            try:
                result = await self._extract(response, asked, known.rendering)
            except ReaderDied as error:
                logger.warning("%s: %s", response.url, error)
                result = PageResult(detail=blank_detail("error"))
            except Exception:
                logger.exception("Extraction failed on %s", response.url)
                result = PageResult(detail=blank_detail("error"))
            known.results.append((asked, result))
        if _is_cut(response) and result.detail["status"] in ("ok", "empty"):
            return replace(result, detail={**result.detail, "status": "partial", "confidence": 0.0})
        return result

    def release(self, response: Response) -> None:
        """Free the tree now. A response sits in reference cycles, so it would linger until they are collected."""
        if response in self._known:
            self._known[response].tree = None

    async def _extract(
        self, response: Response, asked: ExtractionRequest, rendering: Rendering | None
    ) -> PageResult:
        is_file = "download_stopped" not in response.flags and file_kind(response.body)
        if not is_file and (refusal := _refusal(response)):
            return PageResult(detail=blank_detail(refusal))
        boxes = rendering.boxes if rendering else []
        is_large = len(response.body) > _LARGE_PAGE_BYTES
        if not (self._workers or is_large or is_file):
            return read(self.tree(response), asked, boxes)
        job = Job(response.body, response.url, getattr(response, "encoding", None), asked, boxes)
        return await (self._workers if self._workers and not is_file else self._isolated).read(job)

    def close(self) -> None:
        self._isolated.close()
        if self._workers:
            self._workers.close()


def is_html_type(content_type: bytes | None) -> bool:
    """A server that names no type may still send HTML."""
    return not content_type or b"html" in content_type.partition(b";")[0].lower()


def _is_cut(response: Response) -> bool:
    """Return whether the server sent a part of the page, though we asked for all of it."""
    if response.status != 206 or (response.request and "Range" in response.request.headers):
        return False
    span = re.fullmatch(rb"bytes 0-(\d+)/(\d+)", response.headers.get("Content-Range") or b"")
    return not (span and int(span[1]) + 1 == int(span[2]))


def _refusal(response: Response) -> Status | None:
    content_type = response.headers.get("Content-Type") or b""
    if not is_html_type(content_type):
        is_oversized_file = "download_stopped" in response.flags and DOCUMENT_TYPE.search(content_type)
        return "too_large" if is_oversized_file else "not_html"
    if "download_stopped" in response.flags or len(response.body) > MAX_BYTES:
        return "too_large"
    return None if isinstance(response, TextResponse) or not response.body else "not_html"
