"""Stops the download of a file that we cannot read, as soon as its headers or first bytes show that."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.exceptions import StopDownload

from ..extraction.details.files import may_start_file
from ..extraction.document.limits import MAX_BYTES
from .meta import meta_of, role_of
from .reader import DOCUMENT_TYPE, is_html_type

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Headers

    from .internals import Engine

_MEDIA = (b"image/", b"video/", b"audio/", b"font/")
_LIST_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:[<{\[]|http|$)|\x1f\x8b|\xff\xfe|\xfe\xff")


class EarlyStop:
    """Its methods receive Scrapy's signals of the same names."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._undecided: WeakKeyDictionary[Request, bool] = WeakKeyDictionary()
        """The downloads whose first bytes must still be checked, and whether each may be a list."""

    def headers_received(self, headers: Headers, body_length: Any, request: Request) -> None:
        meta = meta_of(request)
        if "Location" in headers or not (meta and (meta.options or meta.kind in ("detail", "list", "auto"))):
            return
        content_type = (headers.get("Content-Type") or b"").lower()
        is_page = is_html_type(content_type) or DOCUMENT_TYPE.search(content_type)
        if content_type.startswith(_MEDIA) or (
            is_page and isinstance(body_length, int) and body_length > MAX_BYTES
        ):
            raise StopDownload(fail=False)
        if not (is_page or "Content-Encoding" in headers):
            self._undecided[request] = role_of(request, self._engine.spider) != "detail"

    def bytes_received(self, data: bytes, request: Request) -> None:
        if self._undecided and request in self._undecided:
            may_be_list = self._undecided.pop(request)
            if not (may_start_file(data) or (may_be_list and _LIST_START.match(data))):
                raise StopDownload(fail=False)
