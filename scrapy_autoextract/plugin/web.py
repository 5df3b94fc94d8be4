"""The crawl's `Web`, on Scrapy's downloader."""

from __future__ import annotations

import asyncio
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy import exceptions
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from ..crawling.model import Failure, Refusal, RequestSpec
from ..crawling.urls import site_of
from .internals import TIMEOUTS, TOO_LARGE, UNKNOWN_HOST
from .meta import start_of

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from ..crawling.model import Task
    from ..crawling.ports import Download
    from ..crawling.sources import Sources
    from ..extraction.page_result import ExtractionRequest, PageResult, Role
    from .doubtful import DoubtfulPages
    from .internals import Engine
    from .politeness import Backoff
    from .reader import PageReader
    from .requests import Requests

# Waiting pages count against Scrapy's SCRAPER_SLOT_MAX_ACTIVE_SIZE, which must leave room for the others.
_SHARE_OF_SCRAPER_SLOT = 0.6
_LONGEST_ERROR_TEXT = 120
_POLL_SECONDS = 0.05  # short beside a download, so that waiting adds little to a crawl
_QUIET_POLLS = 3  # one poll with no download may fall between two requests


class ScrapyWeb:
    """Implements `Web`."""

    def __init__(
        self,
        engine: Engine,
        requests: Requests,
        reader: PageReader,
        sources: Sources,
        backoff: Backoff,
        doubtful: DoubtfulPages | None,
        hold_time: float,
        slot_size: int,
    ) -> None:
        self._engine, self._requests, self._reader, self._sources = engine, requests, reader, sources
        self._backoff, self._doubtful, self._hold_time = backoff, doubtful, hold_time
        self._room = _SHARE_OF_SCRAPER_SLOT * slot_size
        self._busy_sites: tuple[float, set[str]] = 0, set()

    async def fetch(
        self, task: Task, url: str, headers: Mapping[str, str] | None = None, role: Role = "detail"
    ) -> Download | Failure:
        try:
            request = self._requests.beside(task, RequestSpec(url), role, callback=NO_CALLBACK)
            request.headers.update(headers or {})
            response = await self._engine.download(request)
        except Exception as error:
            return failure_of(error)
        response.request = response.request or request
        return (
            Failure.of_status(response.status)
            if response.status >= 300
            else self._reader.download_of(response)
        )

    async def read(self, download: Download, asked: ExtractionRequest) -> PageResult:
        result = await self._reader.read(download.response, asked)
        if not result.is_list:  # what looks like a list may be read again as an article
            self._reader.release(download.response)
        return result

    async def wait(self, task: Task, download: Download, until: Callable[[], bool]) -> None:
        if until() or len(download.body) > self._room:
            return
        self._room -= len(download.body)
        site, deadline, quiet_polls = self._sources[task.source].site, time.monotonic() + self._hold_time, 0
        try:
            while (
                not (until() or self._engine.stopping)
                and time.monotonic() < deadline
                and quiet_polls < _QUIET_POLLS
            ):
                await asyncio.sleep(_POLL_SECONDS)
                quiet_polls = 0 if self._is_downloading(site) else quiet_polls + 1
        finally:
            self._room += len(download.body)

    def _is_downloading(self, site: str) -> bool:
        if (now := time.monotonic()) - self._busy_sites[0] > _POLL_SECONDS / 2:
            self._busy_sites = now, {site_of(start_of(request)) for request in self._engine.downloading}
        return site in self._busy_sites[1] and self._backoff.remaining(site) < self._hold_time

    def judged(self, download: Download, role: Role, status: str, confidence: float) -> None:
        if self._doubtful:
            self._doubtful.judged(download.response, role, status, confidence)


def _error_text(response: Response) -> str:
    """Return the start of what an error page says."""
    if response.status < 400 or not isinstance(response, TextResponse):
        return ""
    text = response.text
    if isinstance(response, HtmlResponse):
        places = ("string(//h1)", "string(//title)", "string(//body[not(.//script or .//style)])")
        text = next(filter(str.strip, (response.xpath(place).get("") for place in places)), "")
    return "".join(filter(str.isprintable, " ".join(text[:2000].split())))[:_LONGEST_ERROR_TEXT]


def failure_of(error: BaseException | None) -> Failure:
    text = " ".join(str(error).split())
    if isinstance(error, HttpError):
        failure, said = Failure.of_status(error.response.status), _error_text(error.response)
        return replace(failure, message=f"{failure.message}: “{said}”") if said else failure
    if isinstance(error, Refusal):
        return Failure(error.reason, text, lasting=True)
    # Scrapy's middlewares for robots.txt and for compression raise no class of their own.
    is_ignored = isinstance(error, exceptions.IgnoreRequest)
    if is_ignored and "robots.txt" in text:
        return Failure("robots", "forbidden by robots.txt", lasting=True)
    if isinstance(error, TOO_LARGE) or (is_ignored and "MAXSIZE" in text):
        return Failure("too_large", "larger than the limit on bytes", lasting=True)
    if is_ignored:
        return Failure("ignored", text or "a downloader middleware ignored it", lasting=True)
    reason = (
        "timeout"
        if isinstance(error, TIMEOUTS)
        else "dns"
        if isinstance(error, UNKNOWN_HOST)
        else "connection"
    )
    return Failure(reason, f"cannot be downloaded ({text[:200] or type(error).__name__})")
