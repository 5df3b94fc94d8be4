"""What the middleware and the browser hand each other. Importing it does not load Playwright."""

from __future__ import annotations

import base64
import json
import zlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from scrapy.exceptions import IgnoreRequest

from ..crawling.model import Refusal
from ..crawling.ports import Rendering

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from http.cookiejar import Cookie

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from ..crawling.scope import Period
    from ..extraction.page_result import ExtractionRequest, PageResult
    from ..options.settings import RunOptions
    from .relay import Relay

    Listed = tuple[str, str | None]
    """The `url_key` of an entry, and its date."""

# The HTTP cache stores headers, so data in a header lets a cached render be reused with no browser.
RENDERING_HEADER = b"X-Autoextract-Rendering-1"
# A render goes straight to the downloader and is never queued, so its job need not be plain data.
JOB_KEY = "_autoextract_render"


class RenderFailed(Exception):
    pass


class NoBrowser(RenderFailed):
    pass


class Interrupted(Refusal, IgnoreRequest):
    """The crawl is stopping, so the page is left for the next run."""

    def __init__(self) -> None:
        super().__init__("interrupted", "the crawl is stopping")


@dataclass
class Login:
    """An account to fill in on the page, and what came of that."""

    user: str
    password: str = field(repr=False)
    may_see: Callable[[str], bool]
    """Whether the password may go to a URL."""
    is_sent: bool = False
    problem: str | None = None


@dataclass(frozen=True)
class RenderJob:
    document: Response
    """The plain response. The browser is given this one and does not fetch the page again."""
    asked: ExtractionRequest
    pages: int
    """Most pages of a list to scroll or click through."""
    entries: int
    """The most entries that the crawl can use."""
    period: Period
    mark: str
    """Distinguishes this render in the HTTP cache from the plain response, and from renders with other limits."""
    reaches_known: Callable[[Sequence[Listed]], bool] | None = None
    """Tells from a page of entries whether an earlier run has read the rest of the list."""
    row: str | None = None
    """The name of the row to click, if the page is what that opens."""
    opens_rows: bool = False
    """Whether to find out where rows with no link lead."""
    may_hand_over: bool = True
    """Whether the rest of the list may be left to a form or JSON request."""
    storage: list[Any] | None = None
    """The session's local storage, by origin. The render starts from it, and brings it up to date."""
    login: Login | None = None


class Engine(Protocol):
    @property
    def stopping(self) -> bool: ...

    def cookies(self, request: Request) -> list[Cookie] | None: ...

    async def check_robots(self, request: Request) -> None: ...


class Guard(Protocol):
    async def check(self, url: str, *, proxied: bool) -> list[str]: ...


class Reader(Protocol):
    def attach(self, response: Response, rendering: Rendering) -> None: ...

    async def read(self, response: Response, asked: ExtractionRequest) -> PageResult: ...

    def release(self, response: Response) -> None: ...


@dataclass(frozen=True)
class BrowserNeeds:
    """What the browser is built from, when the first page needs it."""

    crawler: Crawler
    config: RunOptions
    engine: Engine
    guard: Guard
    reader: Reader
    relay: Relay | None = None
    """Set if the user's download handler is a service, through which the page's requests must go too."""


def job_of(request: Request) -> RenderJob | None:
    job: RenderJob | None = request.meta.get(JOB_KEY)
    return job


def pack(rendering: Rendering) -> bytes:
    return base64.b64encode(zlib.compress(json.dumps(vars(rendering)).encode(), 1))


def unpack(header: bytes) -> Rendering:
    return Rendering(**json.loads(zlib.decompress(base64.b64decode(header))))
