"""Reads the pages of a WARC file, in order, on every core."""

from __future__ import annotations

import asyncio
import gzip
import zlib
from collections import deque
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from w3lib.encoding import http_content_type_encoding

from ..extraction.details.files import file_kind
from ..extraction.document.limits import MAX_BYTES
from ..extraction.page_result import ExtractionRequest, Job, PageResult
from ..extraction.types.results import blank_detail
from ..options.settings import SettingError
from ..outputs.times import utc_time
from ..plugin.workers import ReaderDied, Workers, usable_cores
from .arguments import NothingUsable
from .terminal import say

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime

    from ..options.settings import RunOptions

_PAGES_PER_WORKER = 4  # so that one slow page does not leave the other workers idle


@dataclass(frozen=True)
class ArchivedPage:
    url: str
    fetched_at: datetime | None
    body: bytes
    encoding: str | None
    is_cut: bool


def read_archive(path: str, options: RunOptions) -> Iterator[tuple[ArchivedPage, PageResult]]:
    """Raises `NothingUsable` after the last page that can be read, if the archive is damaged."""
    if not find_spec("warcio"):
        raise SettingError("a WARC file needs warcio; install scrapy-autospider[warc]")
    count = options.workers or usable_cores()
    workers, damage = Workers(count), None
    reading: deque[tuple[ArchivedPage, asyncio.Task[PageResult]]] = deque()
    with asyncio.Runner() as runner:
        loop = runner.get_loop()

        def results(left: int) -> Iterator[tuple[ArchivedPage, PageResult]]:
            while len(reading) > left:
                page, task = reading.popleft()
                yield page, loop.run_until_complete(task)

        try:
            try:
                for page in _pages(path):
                    reading.append((page, loop.create_task(_read(workers, page, options))))
                    yield from results(count * _PAGES_PER_WORKER)
            except NothingUsable as error:
                damage = error
            yield from results(0)
        finally:
            for _, task in reading:
                task.cancel()
            workers.close()
    if damage:
        raise damage


async def _read(workers: Workers, page: ArchivedPage, options: RunOptions) -> PageResult:
    asked = ExtractionRequest(
        "detail",
        options.wanted,
        hint=options.hint_for(page.url),
        schema=options.schema,
        fetched_at=page.fetched_at.timestamp() if page.fetched_at else None,
    )
    try:
        result = await workers.read(Job(page.body, page.url, page.encoding, asked))
    except ReaderDied as error:
        say(f"{page.url}: {error}")
        return PageResult(detail=blank_detail("error"))
    if page.is_cut and result.detail["status"] in ("ok", "empty"):
        return replace(result, detail={**result.detail, "status": "partial", "confidence": 0.0})
    return result


def _pages(path: str) -> Iterator[ArchivedPage]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    count = 0
    try:
        with open(path, "rb") as file:
            # warcio refuses a file that was compressed whole, and ends quietly where one is cut off.
            stream = _Strict(file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            for record in WARCIterator(stream):
                page = _page(record)
                while record.raw_stream.read(1 << 20):
                    pass
                if record.length is None or record.raw_stream.limit:
                    raise EOFError("it ends in the middle of a record")
                count += 1
                if page:
                    yield page
    except (ArchiveLoadFailed, StatusAndHeadersParserException, _Damaged, EOFError, AttributeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise NothingUsable(f"{path} is damaged after {count} records ({cause})") from None
    except OSError as error:
        raise SettingError(f"cannot read {path}: {error.strerror}") from None


class _Damaged(Exception):
    pass


class _Strict:
    """Decompresses a gzip file. Its error is not an `EOFError`, which warcio would take for the end."""

    def __init__(self, file: Any) -> None:
        self._file = gzip.GzipFile(fileobj=file)

    def read(self, size: int) -> bytes:
        try:
            return self._file.read1(size)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise _Damaged(error) from None

    def tell(self) -> int:
        return self._file.tell()


def _page(record: Any) -> ArchivedPage | None:
    """Return ``None`` for a record that holds no page or document, such as a request, a redirect or a picture."""
    url, http = record.rec_headers.get_header("WARC-Target-URI") or "", record.http_headers
    if record.rec_type not in ("response", "resource") or not url.lower().startswith(("http:", "https:")):
        return None
    if http and http.get_statuscode() != "200":
        return None
    content_type = (http.get_header("Content-Type") if http else record.content_type) or ""
    body = record.content_stream().read(MAX_BYTES + 1)
    if content_type and "html" not in content_type.partition(";")[0].lower() and not file_kind(body):
        return None
    return ArchivedPage(
        url,
        utc_time(record.rec_headers.get_header("WARC-Date")),
        body,
        http_content_type_encoding(content_type),
        record.rec_headers.get_header("WARC-Truncated") is not None,
    )
