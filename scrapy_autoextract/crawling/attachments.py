"""Reads the files that an article links to."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from email.message import Message
from hashlib import blake2b
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ..extraction.details.files import file_kind
from ..extraction.lists.actions import address_acts
from ..extraction.types.results import USABLE_STATUSES
from .classify import extraction_request
from .model import Failure, record_id

if TYPE_CHECKING:
    from ..extraction.types.results import Detail
    from .context import Crawl
    from .model import Page
    from .ports import Download

MOST_FILES, MOST_CHARACTERS = 20, 1_000_000
_AT_ONCE = 4  # each may take as much memory as the largest page
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass
class Files:
    found: list[dict[str, Any]] = field(default_factory=list)
    """The item's ``files``."""
    extra: dict[str, Any] = field(default_factory=dict)
    """The schema's values that they hold."""
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """By URL, the validators and a digest of the bytes."""
    may_come_later: bool = False
    """One of them failed in a way that may pass."""


class AttachmentReader:
    def __init__(self, crawl: Crawl, page: Page, detail: Detail) -> None:
        self._crawl, self._page, self._detail, self._source = crawl, page, detail, crawl.source(page.task)
        stored = crawl.store.record(page.task.key, record_id(page.task.key))
        earlier = stored.latest.get("files", ()) if stored else ()
        self._earlier = {file["url"]: file for file in earlier if file["status"] in USABLE_STATUSES}
        self._files = Files()
        self._extras: dict[str, dict[str, Any]] = {}

    async def read(self) -> Files:
        urls, files = self._detail["attachments"], self._files
        wanted = urls[:MOST_FILES]
        for start in range(0, len(wanted), _AT_ONCE):
            files.found += await asyncio.gather(*map(self._file, wanted[start : start + _AT_ONCE]))
        if left := urls[MOST_FILES:]:
            files.found += [_unread(url, "too_many") for url in left]
            message = (
                f"{self._page.task.url} has {len(urls)} attachments, and only the first {MOST_FILES} are read"
            )
            self._crawl.report.warn(self._source.name, message)
        for url in reversed(wanted):
            files.extra |= self._extras.get(url, {})
        return files

    async def _file(self, url: str) -> dict[str, Any]:
        earlier, versions = self._earlier.get(url), self._files.versions
        version = (self._page.history.files or {}).get(url, {}) if earlier else {}
        if address_acts(url, has_session=self._source.has_session):
            return _unread(url, "action")
        conditions = {header: version[name] for name, header in _CONDITIONS.items() if name in version}
        download = await self._crawl.web.fetch(self._page.task, url, conditions)
        if isinstance(download, Failure):
            versions[url] = version
            return earlier if earlier and download.is_not_modified else self._failed(url, download)
        digest = blake2b(download.body, digest_size=10).hexdigest()
        is_same = earlier and digest == version.get("digest")
        file = earlier if earlier and is_same else await self._content(url, download)
        # Values of a schema are not stored with their file, so that one is read each time.
        if (
            file["status"] in USABLE_STATUSES
            and (is_same or file is not earlier)
            and not self._extras.get(url)
        ):
            versions[url] = {"digest": digest} | {
                name: download.headers[name] for name in _CONDITIONS if name in download.headers
            }
        return file

    async def _content(self, url: str, download: Download) -> dict[str, Any]:
        asked = extraction_request(self._source, None, "detail", download, has_state=False)
        asked = replace(asked, wanted=frozenset({"content"}), language=self._detail["language"], hint=None)
        result = await self._crawl.web.read(download, asked)
        status, content = result.detail["status"], result.detail["content"]
        if status in (*USABLE_STATUSES, "empty", "list") and not file_kind(download.body):
            return self._failed(url, Failure("not_a_file", "the server sent a web page in place of the file"))
        if result.advice:
            self._crawl.report.warn(self._source.name, result.advice)
        if status not in USABLE_STATUSES:
            return self._failed(url, Failure(status, f"status {status}", status not in ("blocked", "error")))
        self._extras[url] = {name: value for name, value in result.extra.items() if value not in (None, [])}
        if len(content or "") > MOST_CHARACTERS:
            status, content = "partial", (content or "")[:MOST_CHARACTERS]
        return {"url": url, "name": _name(url, download), "status": status, "content": content}

    def _failed(self, url: str, failure: Failure) -> dict[str, Any]:
        """A failure never replaces the text that an earlier run read."""
        if failure.reason in ("offsite", "not_html"):
            self._crawl.report.skipped(self._source.name, url, failure.reason)
        else:
            self._crawl.report.failed(self._source.name, url, "attachment", failure.message)
        self._files.may_come_later |= not failure.lasting or failure.reason == "interrupted"
        return self._earlier.get(url) or _unread(url, failure.reason)


def _unread(url: str, status: str) -> dict[str, Any]:
    return {"url": url, "name": _name(url, None), "status": status, "content": None}


def _name(url: str, download: Download | None) -> str:
    headers = Message()
    headers["Content-Disposition"] = download.headers.get("content-disposition", "") if download else ""
    stated = unquote(headers.get_filename("")).replace("\\", "/")
    return (stated or unquote(urlsplit(download.url if download else url).path)).rpartition("/")[2]
