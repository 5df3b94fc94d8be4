"""What the crawl needs of the world: the web, a store and a clock."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from ..extraction.document.layout import Box
    from ..extraction.page_result import ExtractionRequest, PageResult, Role
    from ..extraction.types.entries import Row
    from .model import Collection, Failure, Member, Page, Record, SourceState, Table, Task

Clock = Callable[[], float]
"""Returns seconds since 1970."""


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


@dataclass(frozen=True, eq=False)
class Download:
    """A server's answer, after redirects."""

    url: str
    body: bytes
    fetched_at: float
    headers: Mapping[str, str] = field(default_factory=dict)
    """With names in lower case."""
    encoding: str | None = None
    redirected_from: str | None = None
    is_rendered: bool = False
    is_replayed: bool = False
    """It was built from the JSON behind the page."""
    rendering: Rendering | None = None
    response: Any = None
    """The `Web`'s own object for it."""
    is_unchanged: bool = False
    """The `Web` has already found that it has its page's fingerprint."""

    @property
    def text(self) -> str | None:
        return self.body.decode(self.encoding, "replace").removeprefix("\ufeff") if self.encoding else None

    @property
    def is_closed(self) -> bool:
        """Whether it has its closing tags. Some sites never write them, but a page that is cut short lacks them."""
        ends = (self.body[-size:].lower() for size in (200, 20_000))
        return any(b"</html" in end or b"</body" in end for end in ends)

    @property
    def ends_abruptly(self) -> bool:
        """Whether it stops inside a tag, a text or a container, which shows a cut on a page never seen before."""
        if (
            self.is_closed
            or not self.encoding
            or not re.match(rb"(?i)\W{0,9}(?:!doctype|html)", self.body.lstrip())
        ):
            return False
        body = self.body.lower()
        is_open = any(
            body.count(b"<" + tag) > body.count(b"</" + tag) for tag in (b"div", b"table", b"main", b"ul")
        )
        return is_open or not body.rstrip().endswith(b">")


class Web(Protocol):
    async def fetch(
        self, task: Task, url: str, headers: Mapping[str, str] | None = None, role: Role = "detail"
    ) -> Download | Failure:
        """Download another address for the visit of *task*, such as the next part of its article."""

    async def read(self, download: Download, asked: ExtractionRequest) -> PageResult:
        """Never raises. A page that cannot be read has a status that says why."""

    async def wait(self, task: Task, download: Download, until: Callable[[], bool]) -> None:
        """Let other visits to the same site go first, for a limited time."""

    def judged(self, download: Download, role: Role, status: str, confidence: float) -> None:
        """Take note of how a page was read, for the explain views."""


class StateError(Exception):
    """The state cannot be read or written. It has been reported, and the crawl is stopping."""


class Store(Protocol):
    """Any method may raise `StateError`. Only `Queue` writes pages, records, collections and members."""

    run: int

    def page(self, key: str) -> Page | None: ...

    def pages(self, source: str, *, done: bool) -> Iterator[Page]: ...

    def add(self, page: Page) -> bool:
        """Store *page*, unless it is done or this run has it already. Return whether it was stored."""

    def put_page(self, page: Page, rank: int | None = None) -> None: ...

    def forget(self, key: str) -> None: ...

    def lease(self, source: str, most: int, ranks: range) -> list[Page]:
        """Take pending pages, by rank and then in the order found."""

    def renew(self, keys: Sequence[str]) -> None:
        """Tell other workers that this one is alive and at work on these pages."""

    def abandoned(self) -> list[Page]:
        """Take the pages of this run that were leased by a worker, or a paused job, that no longer has them."""

    def are_others_busy(self) -> bool: ...

    def record(self, owner: str, record_id: str) -> Record | None: ...

    def records(self, owner: str) -> Iterator[Record]: ...

    def put_record(self, record: Record) -> None: ...

    def collection(self, source: str, collection_id: str) -> Collection | None: ...

    def collections(self, source: str) -> Iterator[Collection]: ...

    def put_collection(self, collection: Collection) -> None: ...

    def member(self, owner: str, key: str) -> Member | None: ...

    def members(self, owner: str) -> dict[str, Member]: ...

    def put_members(self, owner: str, members: Mapping[str, Member | None]) -> None: ...

    def source_state(self, source: str) -> SourceState | None: ...

    def source_states(self) -> dict[str, SourceState]: ...

    def put_source_state(self, source: str, state: SourceState) -> None: ...

    def look_up(self, table: Table, key: str) -> str | None: ...

    def enter(self, table: Table, key: str, value: str | None) -> None: ...

    def claim(self, key: str, value: str) -> str:
        """Store *value* in the table of claims unless it has one, and return what is stored. This is atomic."""

    def memory(self, site: str) -> dict[str, Any]: ...

    def put_memory(self, site: str, memory: dict[str, Any]) -> None: ...

    def health(self, source: str) -> dict[str, Any] | None: ...

    def put_health(self, source: str, health: dict[str, Any]) -> None: ...

    def run_notes(self) -> dict[int, dict[str, Any]]: ...

    def put_run_note(self, number: int, note: dict[str, Any] | None) -> None: ...

    def clear_tallies(self) -> None: ...

    def share_tallies(self, tallies: dict[str, Any]) -> None:
        """Store this worker's figures of the run so far."""

    def tallies(self) -> list[dict[str, Any]]:
        """Return the figures of each worker of this run."""

    def count(self, name: str, more: int = 0) -> int:
        """Add to a counter of this run, and return it."""

    def commit(self) -> None: ...

    def leave(self) -> bool:
        """End this worker's part in the run. Return whether it was the last."""
