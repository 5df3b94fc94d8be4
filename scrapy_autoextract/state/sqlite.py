"""The state store in one SQLite file."""

from __future__ import annotations

import json
import sqlite3
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..crawling.crawl_page import BACKLOG, RECHECK_RANK
from . import format_1
from .store import FORMAT_VERSION, Breaker, StateError, packed_page

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from pathlib import Path

    from ..crawling.crawl_page import CrawlPage
    from .store import Record, State

APPLICATION_ID = 0x41455854
_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE pages (key TEXT UNIQUE, start TEXT, state TEXT, rank INT, run INT, page TEXT)",
    "CREATE INDEX queue ON pages (start, state, rank)",
    "CREATE TABLE records (owner TEXT, id TEXT, record BLOB, UNIQUE (owner, id))",
    "CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
)
_BATCH = 500


class SqliteStore:
    """Implements `Store`. With no *path* it lasts for one run, in memory until it grows large."""

    def __init__(self, path: Path | None, resumed_run: int | None = None) -> None:
        self.breaker = Breaker(str(path or "a temporary file"))
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            # `scrapy shell` builds the crawl in one thread and runs it in another.
            self._db = sqlite3.connect(path or "", timeout=1, check_same_thread=False)
        except (sqlite3.Error, OSError) as error:
            self.breaker.trip(error)
        try:
            self._prepare()
            self.run = resumed_run or self.breaker.decoded(self.get("run") or "0", int) + 1
            if not resumed_run:
                self.put("run", str(self.run))
                self._execute("DELETE FROM pages WHERE key GLOB 'page *' AND state = 'done'")
                self._execute("DELETE FROM notes WHERE name GLOB 'count *'")
            self.commit()
        except StateError:
            self._db.close()
            raise

    def _execute(self, statement: str, *values: object) -> list[Any]:
        self.breaker.check()
        try:
            return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self.breaker.trip("another crawl is using it" if "locked" in str(error) else error)

    def _value(self, statement: str, *values: object) -> Any:
        rows = self._execute(statement, *values)
        return rows[0][0] if rows else None

    def _prepare(self) -> None:
        self._execute("PRAGMA locking_mode = EXCLUSIVE")
        version = self._value("PRAGMA user_version")
        if self._value("PRAGMA application_id") != APPLICATION_ID and self._value(
            "SELECT 1 FROM sqlite_master"
        ):
            self.breaker.trip("it is another program's database")
        if version > FORMAT_VERSION:
            self.breaker.trip(f"it has format {version}; upgrade scrapy-autospider to open it")
        if self._value("PRAGMA quick_check(1)") != "ok":
            self.breaker.trip("it is damaged; restore a copy, or delete it to start again")
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA synchronous = NORMAL")
        if version < FORMAT_VERSION:
            # One transaction, so that a migration that is killed leaves format 1 as it was.
            self._execute("BEGIN")
            for statement in _SCHEMA:
                self._execute(statement)
            if version == 1:
                self._migrate()
            self.commit()

    def _migrate(self) -> None:
        self._execute("PRAGMA secure_delete = ON")  # format 1 kept the password of a start URL
        insert, last = "INSERT OR IGNORE INTO pages VALUES (?, ?, ?, ?, ?, ?)", 0
        query = "SELECT rowid, key, start, run FROM visits WHERE rowid > ? AND state = 'done' ORDER BY rowid LIMIT ?"
        while rows := self._execute(query, last, _BATCH):
            last = rows[-1][0]
            for _, key, start, run in rows:
                if key.startswith("item "):
                    page = format_1.done_page(key, start)
                    self._execute(insert, key, page.start, "done", page.rank, run, packed_page(page))
        # A paused job goes on in the same run, so each page keeps its state and its run.
        pages, places = [], {}
        undone = "SELECT state, run, visit FROM visits WHERE state != 'done' ORDER BY rowid"
        for state, run, visit in self._execute(undone):
            pages.append(self.breaker.decoded(visit, format_1.upgraded_page))
            places[pages[-1].key] = state, run
        for page in format_1.merged(pages):
            state, run = places[page.key]
            self._execute(insert, page.key, page.start, state, page.rank, run, packed_page(page))
        self._execute("DROP TABLE visits")
        self._execute("PRAGMA secure_delete = OFF")

    def add(self, page: CrawlPage, state: State = "pending") -> bool:
        before = self._db.total_changes
        self._execute(
            """INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE
            SET (start, state, rank, run, page) =
                (excluded.start, excluded.state, excluded.rank, excluded.run, excluded.page)
            WHERE state != 'done' AND run != excluded.run""",
            *(page.key, page.start, state, page.rank, self.run, packed_page(page)),
        )
        return self._db.total_changes > before

    def find(self, key: str) -> tuple[State, CrawlPage] | None:
        rows = self._execute("SELECT state, page FROM pages WHERE key = ?", key)
        return (rows[0][0], self.breaker.page(rows[0][1])) if rows else None

    def settle(self, page: CrawlPage, state: State) -> None:
        update = "UPDATE pages SET state = ?, page = ? WHERE key = ? AND state != 'done'"
        self._execute(update, state, packed_page(page), page.key)

    def overwrite(self, page: CrawlPage, state: State) -> None:
        update = "UPDATE pages SET start = ?, state = ?, rank = ?, run = ?, page = ? WHERE key = ?"
        self._execute(update, page.start, state, page.rank, self.run, packed_page(page), page.key)

    def forget(self, page: CrawlPage) -> None:
        self._execute("DELETE FROM pages WHERE key = ?", page.key)

    def recheck(self, start: str, since: float) -> None:
        self._execute(
            f"""UPDATE pages SET state = 'pending', run = ?, rank = {RECHECK_RANK}
            WHERE start = ? AND state = 'done' AND json_extract(page, '$.history.first_stored') >= ?
            AND json_extract(page, '$.history.last_run') IS NOT ?""",
            *(self.run, start, since, self.run),
        )

    def reopen(self, start: str) -> None:
        self._execute(
            f"""UPDATE pages SET state = 'done'
            WHERE start = ? AND state IN ('pending', 'leased', 'later') AND run != ? AND rank >= {RECHECK_RANK}""",
            *(start, self.run),
        )
        self._execute(
            f"""UPDATE pages SET state = 'pending', run = ?, rank = rank % {BACKLOG} + {BACKLOG}
            WHERE start = ? AND state IN ('pending', 'leased', 'later') AND run != ?""",
            *(self.run, start, self.run),
        )

    def lease(self, start: str, most: int, ranks: range) -> list[CrawlPage]:
        rows = self._select(start, "pending", most, ranks)
        if rows:
            leased = "UPDATE pages SET state = 'leased' WHERE rowid IN (SELECT value FROM json_each(?))"
            self._execute(leased, json.dumps([rowid for rowid, _ in rows]))
        return [self.breaker.page(stored) for _, stored in rows]

    def leased(self, start: str) -> int:
        query = "SELECT count(*) FROM pages WHERE start = ? AND state = 'leased'"
        return int(self._value(query, start))

    def renew(self, pages: Collection[CrawlPage]) -> None:
        """One process owns the file, so its leases do not expire."""

    def abandoned(self, start: str) -> list[CrawlPage]:
        return [self.breaker.page(stored) for _, stored in self._select(start, "leased", -1, range(99))]

    def _select(self, start: str, state: State, most: int, ranks: range) -> list[Any]:
        return self._execute(
            """SELECT rowid, page FROM pages WHERE start = ? AND state = ? AND rank >= ? AND rank < ? AND run = ?
            ORDER BY rank, rowid LIMIT ?""",
            *(start, state, ranks.start, ranks.stop, self.run, most),
        )

    def put_record(self, record: Record) -> None:
        upsert = "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (owner, id) DO UPDATE SET record = excluded.record"
        self._execute(upsert, record.owner, record.id, record.packed())

    def record(self, owner: str, record_id: str) -> Record | None:
        stored = self._value("SELECT record FROM records WHERE owner = ? AND id = ?", owner, record_id)
        return None if stored is None else self.breaker.record(owner, record_id, stored)

    def records(self, owner: str) -> Iterator[Record]:
        query, last = "SELECT id, record FROM records WHERE owner = ? AND id > ? ORDER BY id LIMIT ?", ""
        while rows := self._execute(query, owner, last, _BATCH):
            last = rows[-1][0]
            yield from (self.breaker.record(owner, *row) for row in rows)

    def claim(self, name: str, value: str) -> str:
        before = self._db.total_changes
        self._execute("INSERT OR IGNORE INTO notes VALUES (?, ?)", name, value)
        return value if self._db.total_changes > before else self.get(name) or ""

    def get(self, name: str) -> str | None:
        value: str | None = self._value("SELECT value FROM notes WHERE name = ?", name)
        return value

    def put(self, name: str, value: str) -> None:
        self._execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, value)

    def count(self, name: str, more: int = 0) -> int:
        total = int(self.get(f"count {name}") or 0) + more
        if more:
            self.put(f"count {name}", str(total))
        return total

    def commit(self) -> None:
        self.breaker.check()
        if self._db.in_transaction:
            self._execute("COMMIT")

    def leave(self) -> bool:
        return True

    def close(self) -> None:
        with suppress(StateError):
            self.commit()
        self._db.close()
