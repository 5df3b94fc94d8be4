"""The record of what a crawl has found and what it has delivered."""

from __future__ import annotations

import json
import sqlite3
from typing import TYPE_CHECKING, Literal, Protocol

from ...settings import SettingError
from ..visit import Visit

if TYPE_CHECKING:
    from collections.abc import Collection
    from pathlib import Path

FORMAT_VERSION = 1
_APPLICATION_ID = 0x41455854

State = Literal["pending", "leased", "done", "later"]
"""``later``: failed, or outside this run's limits. The next run takes it up again."""


class Store(Protocol):
    run: int

    def add(self, visit: Visit, state: State = "pending") -> bool:
        """Record *visit*, unless it is done or this run has it already. Return whether it was recorded."""

    def has(self, key: str) -> bool: ...

    def settle(self, visit: Visit, state: State) -> None: ...

    def reopen(self, start: str) -> None:
        """Make pending whatever earlier runs left undone."""

    def lease(self, start: str, most: int, last_rank: int) -> list[Visit]:
        """Take pending visits, by rank and then in the order found."""

    def leased(self, start: str) -> int: ...

    def renew(self, visits: Collection[Visit]) -> None:
        """Tell other workers that this one is alive and at work on *visits*."""

    def abandoned(self, start: str) -> list[Visit]:
        """With the queue empty and this worker idle: the leased visits that nobody is working on."""

    def claim(self, name: str, value: str) -> str:
        """Store a note unless it exists, and return what is stored."""

    def get(self, name: str) -> str | None: ...

    def put(self, name: str, value: str) -> None: ...

    def count(self, name: str, more: int = 0) -> int:
        """Add to a counter of this run, and return it."""

    def commit(self) -> None: ...

    def close(self) -> None: ...


class SqliteStore:
    """With no *path* it lasts for one run, in memory until it grows large."""

    def __init__(self, path: Path | None, resumed_run: int | None = None) -> None:
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or "", timeout=1)
            self._prepare(path)
        except (sqlite3.Error, OSError) as error:
            cause = "another crawl is using it" if "locked" in str(error) else error
            raise SettingError(f"cannot use {path} as crawl state: {cause}") from None
        self.run = resumed_run or int(self.get("run") or 0) + 1
        if not resumed_run:
            self.put("run", str(self.run))
            self._db.execute("DELETE FROM visits WHERE key GLOB 'page *' AND state = 'done'")
            self._db.execute("DELETE FROM notes WHERE name GLOB 'count *'")
        self.commit()

    def _prepare(self, path: Path | None) -> None:
        db = self._db
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            db.close()
            raise SettingError(f"cannot use {path} as crawl state: it is another program's database")
        if version > FORMAT_VERSION:
            db.close()
            raise SettingError(f"{path} has state format {version}; upgrade scrapy-autospider to open it")
        db.executescript(f"""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            BEGIN;
            PRAGMA application_id = {_APPLICATION_ID};
            PRAGMA user_version = {FORMAT_VERSION};
            CREATE TABLE IF NOT EXISTS visits (key TEXT UNIQUE, start TEXT, state TEXT, rank INT, run INT, visit TEXT);
            CREATE INDEX IF NOT EXISTS work ON visits (start, state, rank);
            CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
            COMMIT;
        """)

    def add(self, visit: Visit, state: State = "pending") -> bool:
        cursor = self._db.execute(
            """INSERT INTO visits VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE
            SET (start, state, run, visit) = (excluded.start, excluded.state, excluded.run, excluded.visit)
            WHERE state != 'done' AND run != excluded.run""",
            (visit.key, visit.start, state, visit.rank, self.run, json.dumps(visit.to_dict())),
        )
        return cursor.rowcount > 0

    def has(self, key: str) -> bool:
        return self._db.execute("SELECT 1 FROM visits WHERE key = ?", (key,)).fetchone() is not None

    def settle(self, visit: Visit, state: State) -> None:
        stored = None if state == "done" else json.dumps(visit.to_dict())
        self._db.execute(
            "UPDATE visits SET state = ?, visit = ? WHERE key = ? AND state != 'done'",
            (state, stored, visit.key),
        )

    def reopen(self, start: str) -> None:
        self._db.execute(
            """UPDATE visits SET state = 'pending', run = :run
            WHERE start = :start AND state IN ('pending', 'leased', 'later') AND run != :run""",
            {"start": start, "run": self.run},
        )

    def lease(self, start: str, most: int, last_rank: int) -> list[Visit]:
        visits = self._select(start, "pending", most, last_rank)
        self._db.executemany("UPDATE visits SET state = 'leased' WHERE key = ?", [(v.key,) for v in visits])
        return visits

    def leased(self, start: str) -> int:
        query = "SELECT count(*) FROM visits WHERE start = ? AND state = 'leased'"
        return int(self._db.execute(query, (start,)).fetchone()[0])

    def renew(self, visits: Collection[Visit]) -> None:
        """One process owns the file, so its leases do not expire."""

    def abandoned(self, start: str) -> list[Visit]:
        return self._select(start, "leased", most=-1, last_rank=99)

    def _select(self, start: str, state: State, most: int, last_rank: int) -> list[Visit]:
        rows = self._db.execute(
            """SELECT visit FROM visits WHERE start = ? AND state = ? AND rank <= ? AND run = ?
            ORDER BY rank, rowid LIMIT ?""",
            (start, state, last_rank, self.run, most),
        )
        return [Visit(**json.loads(stored)) for (stored,) in rows]

    def claim(self, name: str, value: str) -> str:
        added = self._db.execute("INSERT OR IGNORE INTO notes VALUES (?, ?)", (name, value)).rowcount
        return value if added else self.get(name) or ""

    def get(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def put(self, name: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))

    def count(self, name: str, more: int = 0) -> int:
        total = int(self.get(f"count {name}") or 0) + more
        if more:
            self.put(f"count {name}", str(total))
        return total

    def commit(self) -> None:
        self._db.commit()

    def close(self) -> None:
        self._db.commit()
        self._db.close()
