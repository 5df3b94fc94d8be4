"""Joins an article that runs over several pages."""

from __future__ import annotations

import logging
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from scrapy.http.request import NO_CALLBACK

from ...extraction.document.page import MAX_BYTES
from ..failures import cause_of, http_cause
from ..request_spec import RequestSpec
from ..url_keys import url_key

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from ...extraction.page_result import PageResult
    from ...extraction.results import Detail
    from ...scrapy_internals import Engine
    from ..crawl_page import CrawlPage
    from ..guards.request_defaults import RequestDefaults
    from ..reader import PageReader

logger = logging.getLogger(__name__)

_JOINED_TEXTS = {"content": "\n", "content_html": "\n", "content_markdown": "\n\n"}
_JOINED_LISTS = ("images", "videos", "embeds", "links", "attachments")

Part = tuple["Response", "PageResult"]


class Parts:
    def __init__(self, most: int, engine: Engine, reader: PageReader, defaults: RequestDefaults) -> None:
        self._most, self._engine, self._reader, self._defaults = most, engine, reader, defaults

    async def fetch(self, page: CrawlPage, first: Part) -> tuple[list[Part], bool]:
        """Return the article's pages in order, and whether that is all of them."""
        parts = [first]
        seen, texts = {url_key(first[0].url)}, {first[1].detail["content"]}
        while (url := parts[-1][1].next_part) and url_key(url) not in seen:
            seen.add(url_key(url))
            part = "past AUTOEXTRACT_MAX_PARTS" if len(parts) >= self._most else await self._fetch(page, url)
            if isinstance(part, str):
                logger.warning("%s, a part of %s: %s", url, page.url, part)
                return parts, False
            if part[1].detail["content"] in texts and part[1].detail["content"]:
                break  # some sites serve the last part for any later number
            texts.add(part[1].detail["content"])
            parts.append(part)
        return parts, True

    async def _fetch(self, page: CrawlPage, url: str) -> Part | str:
        """Return the part, or why it is missing."""
        try:
            request = self._defaults.child_request(page, RequestSpec(url), "detail", callback=NO_CALLBACK)
            request.meta.setdefault("download_maxsize", MAX_BYTES)
            response = await self._engine.download(request)
        except Exception as error:
            return cause_of(error).message
        if response.status >= 300:
            return http_cause(response.status).message
        result = await self._reader.read(response, self._reader.asking(request, "detail"))
        self._reader.release(response)
        readable = result.detail["status"] in ("ok", "list") or result.detail["images"]
        return (response, result) if readable else f"status {result.detail['status']}"

    async def without_template(self, part: Part, template: frozenset[str]) -> Detail:
        response, result = part
        detail = result.detail.copy()
        if not template:
            return detail
        lines = (detail["content"] or "").split("\n")
        detail["content"] = "\n".join(line for line in lines if line not in template)
        if detail["content_html"] or detail["content_markdown"]:
            asked = self._reader.asking(cast("Request", response.request), "detail")
            return (await self._reader.read(response, replace(asked, template=template))).detail.copy()
        return detail


def joined(details: list[Detail]) -> Detail:
    parts = cast("list[dict[str, Any]]", details)
    whole = dict(parts[0])
    for name, separator in _JOINED_TEXTS.items():
        whole[name] = separator.join(part[name] for part in parts if part[name]) or whole[name]
    for name in _JOINED_LISTS:
        whole[name] = list(dict.fromkeys(value for part in parts for value in part[name]))
    return cast("Detail", whole)
