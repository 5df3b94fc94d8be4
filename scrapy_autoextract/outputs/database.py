"""SQLite or PostgreSQL as an output."""

from __future__ import annotations

import json
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy
from itemadapter import ItemAdapter
from scrapy.extensions.feedexport import ItemFilter
from sqlalchemy.dialects import postgresql, sqlite

from ..extraction.types.results import USABLE_STATUSES
from ..options.secrets import redacted
from ..options.settings import SettingError
from .appending import check_writable
from .database_tables import COLUMNS_SINCE, TABLES_VERSION, Tables, change_rows, item_row
from .writing import OutputBusy, OutputError

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

_LOCK_SECONDS = 30
# A statement blocks the whole crawl, so a lock is waited for in short tries with pauses between them.
_TRY_SECONDS, _PAUSE_SECONDS = 0.2, 1.0
_OPENING_SECONDS, _CLOSING_SECONDS = 15, 2
_LOCK_NOT_AVAILABLE = "55P03"
_BATCH = 200
# Any number will do, as long as every worker uses the same one.
_CREATION_LOCK = 0x41455854


class Database:
    """Implements `Output`. Items wait in memory until `flush` commits them."""

    streamed = True

    def __init__(self, uri: str, options: dict[str, Any], field_map: Collection[tuple[str, str]]) -> None:
        self._name, self._password = redacted(uri), ""
        self._our_names = {theirs: ours for ours, theirs in field_map}
        self._filter, self._tables = ItemFilter(options), Tables(options.get("table", "items"))
        self._waiting: list[dict[str, Any]] = []
        self._locked_since: float | None = None
        self._next_try = 0.0
        try:
            with self._reporting():
                self._engine = self._connect(uri)
            try:
                with self._transaction(_OPENING_SECONDS) as connection:
                    self._check_encoding(connection)
                    self._create_tables(connection)
                if self._engine.dialect.name == "sqlite":
                    with self._reporting(), self._engine.connect() as connection:
                        # In any other mode, one reader keeps every writer out.
                        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            except OutputError:
                self._engine.dispose()
                raise
        except OutputError as error:
            raise SettingError(str(error)) from None

    def _connect(self, uri: str) -> sqlalchemy.Engine:
        url = sqlalchemy.make_url(uri) if "://" in uri else sqlalchemy.URL.create("sqlite", database=uri)
        self._password = url.password or ""
        as_json = partial(json.dumps, ensure_ascii=False)
        if url.get_backend_name() == "sqlite":
            if url.database in (None, "", ":memory:"):
                raise OutputError(f"{self._name} names no file")
            path = Path(url.database).expanduser()
            check_writable(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            url = url.set(database=str(path))
            return sqlalchemy.create_engine(url, json_serializer=as_json)
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise OutputError(f"cannot write to {self._name}: only SQLite and PostgreSQL are supported")
        if "@" in (url.host or ""):
            raise OutputError(f"cannot write to {self._name}: write each @ in the password as %40")
        url = url.set(drivername="postgresql+" + (url.drivername.partition("+")[2] or "psycopg"))
        if url.get_driver_name().startswith("psycopg"):
            limits = {"connect_timeout": str(_OPENING_SECONDS), "tcp_user_timeout": f"{_OPENING_SECONDS}000"}
            url = url.set(query={**limits, **url.query, "client_encoding": "utf8"})
        try:
            return sqlalchemy.create_engine(url, json_serializer=as_json, pool_pre_ping=True)
        except ImportError:
            raise OutputError("PostgreSQL needs a driver; install scrapy-autospider[postgresql]") from None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlalchemy.exc.SQLAlchemyError, OSError, ValueError) as error:
            # Use the driver's message, because SQLAlchemy's includes the statement and all of its values.
            original = getattr(error, "orig", None) or error
            cause = str(original).strip().partition("\n")[0]
            if isinstance(error, (ValueError, sqlalchemy.exc.ArgumentError)):
                cause = "it is not a valid database URL"
            cause = cause.replace(self._password, "***") if self._password else cause
            codes = [str(getattr(original, name, "")) for name in ("sqlstate", "pgcode", "sqlite_errorname")]
            if any(code.startswith((_LOCK_NOT_AVAILABLE, "SQLITE_BUSY")) for code in codes):
                raise self._locked() from None
            raise OutputError(f"cannot write to {self._name}: {cause}") from None

    def _locked(self) -> OutputBusy:
        return OutputBusy(f"cannot write to {self._name}: another program keeps it locked")

    @contextmanager
    def _transaction(self, lock_seconds: float) -> Iterator[sqlalchemy.Connection]:
        with self._reporting(), self._engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * lock_seconds:.0f}")
                # Its driver would begin only at the first write.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {1000 * lock_seconds:.0f}")
            yield connection

    def _check_encoding(self, connection: sqlalchemy.Connection) -> None:
        if connection.dialect.name == "postgresql":
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
            if encoding != "UTF8":
                raise OutputError(
                    f"cannot write to {self._name}: its encoding is {encoding}, which cannot hold every page's "
                    "text; use a database that was created with ENCODING 'UTF8'"
                )

    def _create_tables(self, connection: sqlalchemy.Connection) -> None:
        tables, registry = self._tables, self._tables.registry
        if connection.dialect.name == "postgresql":
            connection.execute(sqlalchemy.select(sqlalchemy.func.pg_advisory_xact_lock(_CREATION_LOCK)))
        exists = sqlalchemy.inspect(connection).has_table
        listed = connection.execute(registry.select()).mappings() if exists(registry.name) else ()
        versions = {row["name"]: row["version"] for row in listed}
        for name in tables.items.name, tables.changes.name:
            if exists(name) and name not in versions:
                raise OutputError(
                    f"cannot write to {self._name}: it has a table {name} that is not ours; "
                    'use another database, or choose a name with the feed option "table"'
                )
            if versions.get(name, 0) > TABLES_VERSION:
                raise OutputError(
                    f"{self._name} has tables of format {versions[name]}; upgrade scrapy-autospider"
                )
        tables.metadata.create_all(connection)
        for version in range(versions.get(tables.items.name, TABLES_VERSION) + 1, TABLES_VERSION + 1):
            table = connection.dialect.identifier_preparer.format_table(tables.items)
            for name in COLUMNS_SINCE[version]:
                column = sqlalchemy.schema.CreateColumn(tables.items.c[name]).compile(connection)
                connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {column}")
            ours = registry.c["name"].in_([tables.items.name, tables.changes.name])
            connection.execute(registry.update().where(ours).values(version=version))
        for name in {tables.items.name, tables.changes.name} - set(versions):
            connection.execute(registry.insert().values(name=name, version=TABLES_VERSION))

    def write(self, item: Any, response: Any) -> None:
        if self._filter.accepts(item):
            values = ItemAdapter(item).asdict()
            self._waiting.append(
                item_row({self._our_names.get(name, name): value for name, value in values.items()})
            )

    def flush(self, *, to_disk: bool) -> None:
        if (now := time.monotonic()) < self._next_try:
            raise self._locked()
        try:
            self._store(_TRY_SECONDS)
        except OutputBusy as error:
            self._locked_since, self._next_try = self._locked_since or now, now + _PAUSE_SECONDS
            if now - self._locked_since < _LOCK_SECONDS:
                raise
            self._waiting = []
            raise OutputError(f"{error} (waited {_LOCK_SECONDS} seconds)") from None
        self._locked_since = None

    def _store(self, lock_seconds: float) -> None:
        rows, self._waiting = self._waiting, []
        if not rows:
            return
        try:
            with self._transaction(lock_seconds) as connection:
                for first in range(0, len(rows), _BATCH):
                    self._upsert(connection, rows[first : first + _BATCH])
        except OutputBusy:
            self._waiting = rows
            raise

    def _upsert(self, connection: sqlalchemy.Connection, rows: list[dict[str, Any]]) -> None:
        items, now = self._tables.items, datetime.now(UTC).replace(microsecond=0)
        columns = items.c["id"], items.c["digest"], items.c["status"], items.c["product"], items.c["removed"]
        query = sqlalchemy.select(*columns).where(items.c["id"].in_([row["id"] for row in rows]))
        stored: dict[str, Any] = {row["id"]: row for row in connection.execute(query).mappings()}
        fresh: dict[str, dict[str, Any]] = {}
        changes: list[dict[str, Any]] = []
        for row in rows:
            earlier = stored.get(row["id"])
            removed = now if row["change"] == "removed" else None
            if earlier and removed:  # the row keeps its last values
                if earlier["removed"]:
                    continue
                marks = {
                    "change": "removed",
                    "changes": None,
                    "removed": now,
                    "last_changed": now,
                    "digest": None,
                }
                connection.execute(items.update().where(items.c["id"] == row["id"]).values(marks))
            elif earlier and (earlier["digest"] == row["digest"] or _is_worse(row, earlier)):
                continue
            else:
                fresh[row["id"]] = stored[row["id"]] = row | {
                    "first_seen": now,
                    "last_changed": now,
                    "removed": removed,
                }
            when = {"item_id": row["id"], "changed_at": now}
            changes += (change | when for change in change_rows(row, earlier and earlier["product"]))
        if fresh:
            insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(items)
            updated = {
                name: value for name, value in insert.excluded.items() if name not in ("id", "first_seen")
            }
            connection.execute(
                insert.on_conflict_do_update(index_elements=["id"], set_=updated), list(fresh.values())
            )
        if changes:
            connection.execute(self._tables.changes.insert(), changes)

    def close(self) -> None:
        try:
            self._store(_CLOSING_SECONDS)
        finally:
            self._engine.dispose()


def _is_worse(row: dict[str, Any], earlier: Any) -> bool:
    """Without state a failed page gives an item on every run, which must not replace the good one."""
    good = ("ok",) if earlier["status"] == "ok" else USABLE_STATUSES
    return earlier["status"] in USABLE_STATUSES and row["status"] not in (*good, None)
