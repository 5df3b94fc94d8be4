"""The crawl's `Store`: typed values, over a backend that knows only bytes."""

from __future__ import annotations

import json
import zlib
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Protocol, TypeVar

from ..crawling.model import Collection, History, Member, Page, Record, SourceState, Task, without_defaults
from ..crawling.ports import StateError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from ..crawling.model import State, Table

T = TypeVar("T")

FORMAT_VERSION = 3
BATCH = 500

Shelf = Literal["records", "collections", "members", "lookups", "notes"]
"""A table whose values are found by an owner and a key."""
PageRow = tuple["State", int, bytes]
"""A page's state, the run that last queued it, and its JSON."""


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

    def decoded(self, stored: str | bytes, build: Callable[[Any], T], *, is_compressed: bool = False) -> T:
        try:
            return build(json.loads(zlib.decompress(stored) if is_compressed else stored))  # type: ignore[arg-type]
        except (ValueError, TypeError, KeyError, zlib.error) as error:
            self.trip(f"it is damaged ({error})")


class Backend(Protocol):
    run: int
    breaker: Breaker

    def pages(self, keys: Sequence[str]) -> list[PageRow | None]: ...

    def keys(self, source: str, state: State) -> list[str]: ...

    def put_page(
        self, key: str, source: str, rank: int, row: PageRow, keep: Literal["none", "current", "any"]
    ) -> bool:
        """*keep* says which page under that key stays as it is. ``current`` is one that is done or of this run."""

    def forget(self, key: str) -> None: ...

    def lease(self, source: str, most: int, ranks: range) -> list[bytes]: ...

    def renew(self, keys: Sequence[str]) -> None: ...

    def abandoned(self) -> list[bytes]: ...

    def are_others_busy(self) -> bool: ...

    def get(self, shelf: Shelf, owner: str, key: str) -> bytes | None: ...

    def scan(self, shelf: Shelf, owner: str) -> Iterator[tuple[str, bytes]]: ...

    def put(self, shelf: Shelf, owner: str, values: Mapping[str, bytes | None]) -> None: ...

    def claim(self, shelf: Shelf, owner: str, key: str, value: bytes) -> bytes: ...

    def count(self, name: str, more: int) -> int: ...

    def commit(self) -> None: ...

    def leave(self) -> bool: ...

    def close(self) -> None: ...


def packed(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def packed_page(page: Page) -> bytes:
    return packed([page.task.to_dict(), without_defaults(page.history)])


def packed_record(record: Record) -> bytes:
    return zlib.compress(
        packed({name: value for name, value in vars(record).items() if name not in ("owner", "id")}), 3
    )


class StateStore:
    """Implements `Store`."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self.breaker, self.run = backend, backend.breaker, backend.run
        self.forget, self.renew, self.are_others_busy = backend.forget, backend.renew, backend.are_others_busy
        self.commit, self.leave = backend.commit, backend.leave
        self._worker = 0

    def close(self) -> None:
        with suppress(StateError):
            self.commit()
        self._backend.close()

    # Pages

    def _page(self, state: State, run: int, stored: bytes) -> Page:
        return self.breaker.decoded(
            stored, lambda pair: Page(Task.from_dict(pair[0]), state, History(**pair[1]), run)
        )

    def page(self, key: str) -> Page | None:
        (row,) = self._backend.pages([key])
        return row and self._page(*row)

    def pages(self, source: str, *, done: bool) -> Iterator[Page]:
        states: tuple[State, ...] = ("done",) if done else ("pending", "leased", "later")
        keys = [key for state in states for key in self._backend.keys(source, state)]
        for first in range(0, len(keys), BATCH):
            yield from (self._page(*row) for row in self._backend.pages(keys[first : first + BATCH]) if row)

    def add(self, page: Page) -> bool:
        row = page.state, self.run, packed_page(page)
        return self._backend.put_page(page.task.key, page.task.source, page.rank, row, "current")

    def put_page(self, page: Page, rank: int | None = None) -> None:
        row = page.state, self.run, packed_page(page)
        self._backend.put_page(
            page.task.key, page.task.source, page.rank if rank is None else rank, row, "none"
        )

    def lease(self, source: str, most: int, ranks: range) -> list[Page]:
        return [self._page("leased", self.run, stored) for stored in self._backend.lease(source, most, ranks)]

    def abandoned(self) -> list[Page]:
        return [self._page("leased", self.run, stored) for stored in self._backend.abandoned()]

    # Records and lists

    def _get(self, shelf: Shelf, owner: str, key: str, build: Callable[[Any], T]) -> T | None:
        stored = self._backend.get(shelf, owner, key)
        return None if stored is None else self.breaker.decoded(stored, build)

    def _scan(self, shelf: Shelf, owner: str, build: Callable[[Any], T]) -> dict[str, T]:
        return {key: self.breaker.decoded(stored, build) for key, stored in self._backend.scan(shelf, owner)}

    def _record(self, owner: str, record_id: str, stored: bytes) -> Record:
        return self.breaker.decoded(
            stored, lambda values: Record(owner, record_id, **values), is_compressed=True
        )

    def record(self, owner: str, record_id: str) -> Record | None:
        stored = self._backend.get("records", owner, record_id)
        return None if stored is None else self._record(owner, record_id, stored)

    def records(self, owner: str) -> Iterator[Record]:
        return (self._record(owner, *pair) for pair in self._backend.scan("records", owner))

    def put_record(self, record: Record) -> None:
        self._backend.put("records", record.owner, {record.id: packed_record(record)})

    def collection(self, source: str, collection_id: str) -> Collection | None:
        return self._get("collections", source, collection_id, lambda values: Collection(**values))

    def collections(self, source: str) -> Iterator[Collection]:
        return iter(self._scan("collections", source, lambda values: Collection(**values)).values())

    def put_collection(self, collection: Collection) -> None:
        self._backend.put("collections", collection.source, {collection.id: packed(vars(collection))})

    def member(self, owner: str, key: str) -> Member | None:
        return self._get("members", owner, key, _member)

    def members(self, owner: str) -> dict[str, Member]:
        return self._scan("members", owner, _member)

    def put_members(self, owner: str, members: Mapping[str, Member | None]) -> None:
        values = {
            key: packed(list(vars(member).values())) if member else None for key, member in members.items()
        }
        self._backend.put("members", owner, values)

    # Look-up tables

    def look_up(self, table: Table, key: str) -> str | None:
        stored = self._backend.get("lookups", table, key)
        return None if stored is None else stored.decode(errors="replace")

    def enter(self, table: Table, key: str, value: str | None) -> None:
        self._backend.put("lookups", table, {key: None if value is None else value.encode(errors="replace")})

    def claim(self, key: str, value: str) -> str:
        return self._backend.claim("lookups", "claim", key, value.encode(errors="replace")).decode(
            errors="replace"
        )

    # Sites and runs

    def source_state(self, source: str) -> SourceState | None:
        return self._get("notes", "source", source, lambda values: SourceState(**values))

    def source_states(self) -> dict[str, SourceState]:
        return self._scan("notes", "source", lambda values: SourceState(**values))

    def put_source_state(self, source: str, state: SourceState) -> None:
        self._backend.put("notes", "source", {source: packed(asdict(state))})

    def memory(self, site: str) -> dict[str, Any]:
        return self._get("notes", "memory", site, dict) or {}

    def put_memory(self, site: str, memory: dict[str, Any]) -> None:
        self._backend.put("notes", "memory", {site: packed(memory)})

    def health(self, source: str) -> dict[str, Any] | None:
        return self._get("notes", "health", source, dict)

    def healths(self) -> dict[str, dict[str, Any]]:
        return self._scan("notes", "health", dict)

    def put_health(self, source: str, health: dict[str, Any]) -> None:
        self._backend.put("notes", "health", {source: packed(health)})

    def run_notes(self) -> dict[int, dict[str, Any]]:
        return {int(number): note for number, note in self._scan("notes", "runs", dict).items()}

    def put_run_note(self, number: int, note: dict[str, Any] | None) -> None:
        self._backend.put("notes", "runs", {str(number): None if note is None else packed(note)})

    def clear_tallies(self) -> None:
        workers = [worker for worker, _ in self._backend.scan("notes", "tallies")]
        self._backend.put("notes", "tallies", dict.fromkeys(workers))

    def share_tallies(self, tallies: dict[str, Any]) -> None:
        self._worker = self._worker or self.count("workers", 1)
        self._backend.put("notes", "tallies", {str(self._worker): packed(tallies)})

    def tallies(self) -> list[dict[str, Any]]:
        return list(self._scan("notes", "tallies", dict).values())

    def count(self, name: str, more: int = 0) -> int:
        return self._backend.count(name, int(more))


def _member(values: list[Any]) -> Member:
    first_run, run, place, page, earlier, *rest = values
    return Member(first_run, run, place, page, tuple(earlier), *rest)
