"""The one place where a crawl extracts, so that each response is parsed once whoever asks."""

from __future__ import annotations

import logging
import re
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from scrapy.http import TextResponse

from ..crawling.classify import extraction_request
from ..crawling.ports import Download
from ..extraction.details.files import file_kind
from ..extraction.document.limits import MAX_BYTES
from ..extraction.document.page import tree_of
from ..extraction.page_result import ExtractionRequest, Job, PageResult, read
from ..extraction.types.results import blank_detail
from .meta import redirected_from, source_of, task_of
from .workers import ReaderDied, Workers, usable_cores

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from ..crawling.ports import Rendering
    from ..crawling.sources import Sources
    from ..extraction.document.tree import Tree
    from ..extraction.page_result import Role
    from ..extraction.types.results import Status
    from ..options.settings import RunOptions

logger = logging.getLogger(__name__)

# Reading a larger page takes long enough to hold up the other sites, so another process does it.
_LARGE_PAGE_BYTES = 4 * 1024 * 1024
_MOST_WORKERS = 4  # Scrapy's one process cannot keep more of them busy
_STARTING_SECONDS, _BUSY_SHARE = 1.0, 0.25
_LONGEST_USUAL_READING = 0.03  # the first pages also load the models
_HEADERS = ("content-type", "link", "etag", "last-modified", "content-disposition")

FETCHED_HEADER = b"X-Autoextract-Fetched"
"""When a response was downloaded. The HTTP cache stores headers, so a cached page keeps its time."""
REPLAYED = "autoextract_json"
"""The flag of a response that was built from the page's JSON."""
UNCHANGED = "autoextract_unchanged"
DOCUMENT_TYPE = re.compile(rb"pdf|officedocument|opendocument|msword|ms-excel|rtf")


@dataclass
class _Known:
    tree: Tree | None = None
    rendering: Rendering | None = None
    results: list[tuple[ExtractionRequest, PageResult]] = field(default_factory=list)


class PageReader:
    def __init__(self, options: RunOptions, sources: Sources) -> None:
        self._options, self._sources = options, sources
        cores = min(usable_cores(), _MOST_WORKERS) if options.workers is None else 1
        self._workers, self._may_add_workers = Workers(options.workers or cores), cores > 1
        self._uses_workers = bool(options.workers)
        self._busy_seconds, self._busy_since = 0.0, time.monotonic()
        self._known: WeakKeyDictionary[Response, _Known] = WeakKeyDictionary()
        self.used_hints: set[int] = set()

    def download_of(self, response: Response) -> Download:
        headers = {
            name: b",".join(values).decode("latin-1")
            for name in _HEADERS
            if (values := response.headers.getlist(name))
        }
        if (
            source := source_of(response.request, self._sources) if response.request else None
        ) and source.options.hints is self._options.hints:
            self.used_hints.update(self._options.hints.positions_for(response.url))
        return Download(
            response.url,
            response.body,
            float(response.headers.get(FETCHED_HEADER) or time.time()),
            headers,
            getattr(response, "encoding", None),
            redirected_from(response.request),
            "playwright" in response.flags,
            REPLAYED in response.flags,
            self.rendering_of(response),
            response,
            UNCHANGED in response.flags,
        )

    def asking(self, request: Request, response: Response, role: Role) -> ExtractionRequest:
        """Return what to extract from *response*, which may not have its *request* yet."""
        download = replace(self.download_of(response), redirected_from=redirected_from(request))
        source, has_state = source_of(request, self._sources), bool(self._options.state)
        return extraction_request(source, task_of(request), role, download, has_state=has_state)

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
        if not (self._uses_workers or is_file or len(response.body) > _LARGE_PAGE_BYTES):
            began = time.monotonic()
            result = read(self.tree(response), asked, boxes)
            self._note_reading(time.monotonic() - began)
            return result
        return await self._workers.read(
            Job(response.body, response.url, getattr(response, "encoding", None), asked, boxes)
        )

    def _note_reading(self, seconds: float) -> None:
        """Turn to workers once reading has cost as much as starting them would, and takes much of the crawl's time."""
        self._busy_seconds += min(seconds, _LONGEST_USUAL_READING)
        if self._may_add_workers and self._busy_seconds > _STARTING_SECONDS:
            now = time.monotonic()
            self._uses_workers = self._busy_seconds > _BUSY_SHARE * (now - self._busy_since)
            self._busy_seconds, self._busy_since = 0.0, now

    def close(self) -> None:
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
