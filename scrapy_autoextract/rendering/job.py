"""What the middleware and the browser hand each other. Importing it does not load Playwright."""

from __future__ import annotations

import base64
import json
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..crawling.reader import Rendering

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.http import Response

    from ..extraction.page_result import ExtractionRequest
    from ..extraction.results import Entry

# The HTTP cache stores headers, so in one a render replays whole, with no browser.
RENDERING_HEADER = b"X-Autoextract-Rendering-1"


class RenderFailed(Exception):
    pass


class NoBrowser(RenderFailed):
    pass


@dataclass(frozen=True)
class RenderJob:
    document: Response
    """The plain response. The browser is given this one and does not fetch the page again."""
    question: ExtractionRequest
    pages: int
    """Most pages of a list to scroll or click through."""
    entries: int
    """Most entries that are of use."""
    reaches_known: Callable[[list[Entry]], bool] | None = None
    """Tells from a page of entries whether an earlier run has read the rest of the list."""


def pack(rendering: Rendering) -> bytes:
    return base64.b64encode(zlib.compress(json.dumps(vars(rendering)).encode(), 1))


def unpack(header: bytes) -> Rendering:
    return Rendering(**json.loads(zlib.decompress(base64.b64decode(header))))
