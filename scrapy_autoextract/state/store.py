"""What a state store must do. SQLite and Redis both implement it."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Protocol

from ..crawling.crawl_page import CrawlPage

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator

FORMAT_VERSION = 2

State = Literal["pending", "leased", "done", "later"]
"""``later``: failed, or outside this run's limits. The next run takes it up again."""


class StateError(Exception):
    """The state cannot be read or written. It has been reported, and the crawl is stopping."""


class Breaker:
    """Reports a store's first error, and refuses all work after it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.error: StateError | None = None
        self.on_error: Callable[[str], None] | None = None

    def check(self) -> None:
        if self.error:
            raise StateError(*self.error.args)

    def trip(self, cause: object) -> NoReturn:
        if not self.error:
            self.error = StateError(f"cannot use {self._name} as crawl state: {cause}")
            if self.on_error:
                self.on_error(str(self.error))
        raise StateError(*self.error.args) from None

    def decoded(self, stored: str | bytes, build: Callable[[Any], Any] = lambda value: value) -> Any:
        try:
            return build(json.loads(stored))
        except (ValueError, TypeError, KeyError) as error:
            self.trip(f"it is damaged ({error})")

    def page(self, stored: str | bytes) -> CrawlPage:
        page: CrawlPage = self.decoded(stored, CrawlPage.from_dict)
        return page

    def record(self, owner: str, record_id: str, stored: bytes) -> Record:
        try:
            text = zlib.decompress(stored)
        except (zlib.error, TypeError) as error:
            self.trip(f"it is damaged ({error})")
        record: Record = self.decoded(text, lambda values: Record(owner, record_id, **values))
        return record


@dataclass(frozen=True)
class Record:
    """One item that every output has stored."""

    owner: str
    """The key of its page, or of its list for a row."""
    id: str
    digest: str
    values: dict[str, Any]
    lines: str
    """A checksum of each line of the page, packed."""
    extractor: str
    """Which code and models read it."""
    first_seen: int
    is_removed: bool = False

    def packed(self) -> bytes:
        values = {name: value for name, value in vars(self).items() if name not in ("owner", "id")}
        return zlib.compress(
            json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"), 3
        )


class Store(Protocol):
    """Any method may raise `StateError`."""

    run: int
    breaker: Breaker

    # Pages

    def add(self, page: CrawlPage, state: State = "pending") -> bool:
        """Record *page*, unless it is done or this run has it already. Return whether it was recorded."""

    def find(self, key: str) -> tuple[State, CrawlPage] | None: ...

    def settle(self, page: CrawlPage, state: State) -> None:
        """Update a page that is not done. It keeps its rank."""

    def overwrite(self, page: CrawlPage, state: State) -> None:
        """Update a page whatever its state, and give it the rank of a new one."""

    def forget(self, page: CrawlPage) -> None: ...

    def reopen(self, start: str) -> None:
        """Make pending whatever earlier runs left undone, as backlog. An unfinished recheck is dropped."""

    def recheck(self, start: str, since: float) -> None:
        """Make pending the pages whose record was first stored at *since* or later, unless this run has read them."""

    def lease(self, start: str, most: int, ranks: range) -> list[CrawlPage]:
        """Take pending pages, by rank and then in the order found."""

    def leased(self, start: str) -> int: ...

    def renew(self, pages: Collection[CrawlPage]) -> None:
        """Tell other workers that this one is alive and at work on *pages*."""

    def abandoned(self, start: str) -> list[CrawlPage]:
        """Return the leased pages that no worker is working on. Call it when idle, with the queue empty."""

    # Records

    def put_record(self, record: Record) -> None: ...

    def record(self, owner: str, record_id: str) -> Record | None: ...

    def records(self, owner: str) -> Iterator[Record]: ...

    # Named values, such as what was learned of a site

    def claim(self, name: str, value: str) -> str:
        """Store a value unless one exists, and return what is stored."""

    def get(self, name: str) -> str | None: ...

    def put(self, name: str, value: str) -> None: ...

    def count(self, name: str, more: int = 0) -> int:
        """Add to a counter of this run, and return it."""

    # The run

    def commit(self) -> None: ...

    def leave(self) -> bool:
        """End this worker's part in the run. Return whether it was the last."""

    def close(self) -> None: ...


def get_json(store: Store, name: str, build: Callable[[Any], Any], default: str = "{}") -> Any:
    return store.breaker.decoded(store.get(name) or default, build)


def packed_page(page: CrawlPage) -> str:
    return json.dumps(page.to_dict(), separators=(",", ":"))
