"""State in one SQLite file."""

from __future__ import annotations

import json
import sqlite3
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, Literal, get_args

from .migrations import Migration
from .store import BATCH, FORMAT_VERSION, Breaker, Shelf

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from pathlib import Path

    from ..crawling.model import State
    from ..crawling.sources import Sources
    from .store import PageRow

APPLICATION_ID = 0x41455854

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE pages (key TEXT UNIQUE, source TEXT, state TEXT, rank INT, run INT, page BLOB)",
    "CREATE INDEX pages_in_order ON pages (source, state, rank)",
    "CREATE INDEX leased_pages ON pages (run) WHERE state = 'leased'",
    "CREATE TABLE counts (name TEXT PRIMARY KEY, value INT) WITHOUT ROWID",
    *(
        f"CREATE TABLE {shelf} (owner TEXT, key TEXT, value BLOB, PRIMARY KEY (owner, key))"
        + " WITHOUT ROWID" * (shelf in ("members", "lookups"))
        for shelf in get_args(Shelf)
    ),
)
_KEPT = {"none": "", "current": "WHERE state != 'done' AND run != excluded.run", "any": "WHERE 0"}


def _lock_file(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}-lock")


def is_in_use(path: Path) -> bool:
    """Return whether a crawl has the state at *path* open."""
    try:
        with closing(sqlite3.connect(f"{_lock_file(path).as_uri()}?mode=ro", timeout=0, uri=True)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return "locked" in str(error)
    return False


class SqliteBackend:
    """Implements `Backend`. With no *path* it lasts for one run, in memory until it grows large.

    *sources* are this run's, which an older format needs to be read.
    """

    def __init__(self, path: Path | None, sources: Sources, resumed_run: int | None = None) -> None:
        self.breaker = Breaker(str(path or "a temporary file"))
        with ExitStack() as opened:
            self._db = opened.enter_context(closing(self._connect(path)))
            version = self._checked_version()
            if path:
                # A lock on the state itself would also keep `autoextract status` out.
                lock = self._connect(_lock_file(path))
                opened.callback(lock.close)
                self._execute("PRAGMA journal_mode = OFF", database=lock)
                self._execute("BEGIN EXCLUSIVE", database=lock)
            self._execute("PRAGMA journal_mode = WAL")
            self._execute("PRAGMA synchronous = NORMAL")
            if version < FORMAT_VERSION:
                self._create(version, sources)
            self.run = resumed_run or self.breaker.decoded(self.get("notes", "run", "") or b"0", int) + 1
            if not resumed_run:
                self.put("notes", "run", {"": b"%d" % self.run})
                self._execute("DELETE FROM pages WHERE key GLOB 'page *' AND state = 'done'")
                self._execute("DELETE FROM counts")
                self._execute("DELETE FROM notes WHERE owner = 'tallies'")
            self.commit()
            self.close = opened.pop_all().close

    def _connect(self, path: Path | None) -> sqlite3.Connection:
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            # `scrapy shell` builds the crawl in one thread and runs it in another.
            return sqlite3.connect(path or "", timeout=1, check_same_thread=False)
        except (sqlite3.Error, OSError) as error:
            self.breaker.trip(error)

    def _execute(
        self, statement: str, *values: object, database: sqlite3.Connection | None = None
    ) -> list[Any]:
        self.breaker.check()
        try:
            return (database or self._db).execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self.breaker.trip("another crawl is using it" if "locked" in str(error) else error)

    def _value(self, statement: str, *values: object) -> Any:
        rows = self._execute(statement, *values)
        return rows[0][0] if rows else None

    def _checked_version(self) -> int:
        version: int = self._value("PRAGMA user_version")
        if self._value("PRAGMA application_id") != APPLICATION_ID and self._value(
            "SELECT 1 FROM sqlite_master"
        ):
            self.breaker.trip("it is another program's database")
        if version > FORMAT_VERSION:
            self.breaker.trip(f"it has format {version}; upgrade scrapy-autospider to open it")
        if self._value("PRAGMA quick_check(1)") != "ok":
            self.breaker.trip("it is damaged; restore a copy, or delete it to start again")
        return version

    def _create(self, version: int, sources: Sources) -> None:
        """One transaction, so that a migration that is killed leaves the older format as it was."""
        self._execute("PRAGMA secure_delete = ON")  # format 1 kept the password of a start URL
        self._execute("BEGIN")
        tables = {0: [], 1: ["visits", "notes"], 2: ["pages", "records", "notes"]}[version]
        for table in tables:
            self._execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        for statement in _SCHEMA:
            self._execute(statement)
        migration = Migration(self, sources)
        if version == 1:
            for key, start, state, run, visit in self._rows(
                "SELECT key, start, state, run, visit FROM old_visits"
            ):
                migration.page_1(key, start, state, run, visit)
        elif version == 2:
            for key, state, run, page in self._rows("SELECT key, state, run, page FROM old_pages"):
                migration.page_2(key, state, run, page)
            for owner, record_id, record in self._rows("SELECT owner, id, record FROM old_records"):
                migration.record(owner, record_id, record)
        for name, value in self._rows("SELECT name, value FROM old_notes") if version else ():
            migration.note(name, value)
        for table in tables:
            self._execute(f"DROP TABLE old_{table}")
        self.commit()
        self._execute("PRAGMA secure_delete = OFF")

    def _rows(self, query: str) -> Iterator[Any]:
        try:
            yield from self._db.execute(query)
        except sqlite3.Error as error:
            self.breaker.trip(error)

    def pages(self, keys: Sequence[str]) -> list[PageRow | None]:
        found = (self._execute("SELECT state, run, page FROM pages WHERE key = ?", key) for key in keys)
        return [rows[0] if rows else None for rows in found]

    def keys(self, source: str, state: State) -> list[str]:
        query = "SELECT key FROM pages WHERE source = ? AND state = ? ORDER BY rowid"
        return [key for (key,) in self._execute(query, source, state)]

    def put_page(
        self, key: str, source: str, rank: int, row: PageRow, keep: Literal["none", "current", "any"]
    ) -> bool:
        before = self._db.total_changes
        self._execute(
            f"""INSERT INTO pages (key, source, rank, state, run, page) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET (source, rank, state, run, page) =
                (excluded.source, excluded.rank, excluded.state, excluded.run, excluded.page) {_KEPT[keep]}""",
            *(key, source, rank, *row),
        )
        return self._db.total_changes > before

    def forget(self, key: str) -> None:
        self._execute("DELETE FROM pages WHERE key = ?", key)

    def lease(self, source: str, most: int, ranks: range) -> list[bytes]:
        rows = self._execute(
            """SELECT rowid, page FROM pages WHERE source = ? AND state = 'pending' AND rank >= ? AND rank < ?
            ORDER BY rank, rowid LIMIT ?""",
            *(source, ranks.start, ranks.stop, most),
        )
        if rows:
            leased = "UPDATE pages SET state = 'leased' WHERE rowid IN (SELECT value FROM json_each(?))"
            self._execute(leased, json.dumps([rowid for rowid, _ in rows]))
        return [page for _, page in rows]

    def renew(self, keys: Sequence[str]) -> None:
        """One process owns the file, so its leases do not expire."""

    def abandoned(self) -> list[bytes]:
        return [
            page
            for (page,) in self._execute(
                "SELECT page FROM pages WHERE state = 'leased' AND run = ?", self.run
            )
        ]

    def are_others_busy(self) -> bool:
        return False

    def get(self, shelf: Shelf, owner: str, key: str) -> bytes | None:
        value: bytes | None = self._value(
            f"SELECT value FROM {shelf} WHERE owner = ? AND key = ?", owner, key
        )
        return value

    def scan(self, shelf: Shelf, owner: str) -> Iterator[tuple[str, bytes]]:
        query = f"SELECT key, value FROM {shelf} WHERE owner = ? AND key > ? ORDER BY key LIMIT {BATCH}"
        rows = self._execute(query, owner, "")
        while rows:
            yield from rows
            rows = self._execute(query, owner, rows[-1][0]) if len(rows) == BATCH else []

    def put(self, shelf: Shelf, owner: str, values: Mapping[str, bytes | None]) -> None:
        for key, value in values.items():
            if value is None:
                self._execute(f"DELETE FROM {shelf} WHERE owner = ? AND key = ?", owner, key)
            else:
                self._execute(f"INSERT OR REPLACE INTO {shelf} VALUES (?, ?, ?)", owner, key, value)

    def claim(self, shelf: Shelf, owner: str, key: str, value: bytes) -> bytes:
        before = self._db.total_changes
        self._execute(f"INSERT OR IGNORE INTO {shelf} VALUES (?, ?, ?)", owner, key, value)
        return value if self._db.total_changes > before else self.get(shelf, owner, key) or b""

    def count(self, name: str, more: int) -> int:
        total: int = (self._value("SELECT value FROM counts WHERE name = ?", name) or 0) + more
        if more:
            self._execute("INSERT OR REPLACE INTO counts VALUES (?, ?)", name, total)
        return total

    def commit(self) -> None:
        self.breaker.check()
        if self._db.in_transaction:
            self._execute("COMMIT")

    def leave(self) -> bool:
        return True
