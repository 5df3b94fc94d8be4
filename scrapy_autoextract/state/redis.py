"""The state store that several workers share. Each change is one script, so a killed worker leaves none half made.

Keys, each after ``autoextract:SPIDER:``:

- ``page`` and ``place``: hashes from a page's key to its JSON, and to ``STATE RANK RUN START``
- ``queue:START`` and ``leases:START``: the pending and the leased keys, by order and by deadline
- ``open:START``: the keys that are not done
- ``stored:START``: the keys that have given a record, by when they first did
- ``visited``: the list pages that this run has done, which the next run forgets
- ``records:OWNER``, ``notes``, ``counts``: hashes
- ``run``, ``order``, ``workers``: two counters, and each worker's deadline
"""

from __future__ import annotations

import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..crawling.crawl_page import BACKLOG, RECHECK_RANK
from ..crawling.urls import site_of
from . import format_1
from .store import FORMAT_VERSION, StateError, packed_page

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from ..crawling.crawl_page import CrawlPage
    from .redis_connection import RedisConnection
    from .store import Record, State

# Time is the server's, as the workers' clocks may differ.
_PRELUDE = """
local prefix, run, lease_time = ARGV[1], ARGV[2], tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function where(key)
  return (redis.call('HGET', prefix .. 'place', key) or ''):match('^(%S+) (%d+) (%d+) (.*)$')
end
local function place(key, start, state, rank, page)
  local _, _, _, old_start = where(key)
  if old_start then
    redis.call('ZREM', prefix .. 'queue:' .. old_start, key)
    redis.call('ZREM', prefix .. 'leases:' .. old_start, key)
    redis.call('SREM', prefix .. 'open:' .. old_start, key)
  end
  redis.call('HSET', prefix .. 'place', key, table.concat({state, rank, run, start}, ' '))
  if page then
    redis.call('HSET', prefix .. 'page', key, page)
    local stored = page:match('"first_stored":(%d+)')
    if stored then redis.call('ZADD', prefix .. 'stored:' .. start, stored, key) end
  end
  if state ~= 'done' then
    redis.call('SADD', prefix .. 'open:' .. start, key)
  elseif key:sub(1, 4) == 'page' then
    redis.call('SADD', prefix .. 'visited', key)
  end
  if state == 'pending' then
    redis.call('ZADD', prefix .. 'queue:' .. start, rank * 1e12 + redis.call('INCR', prefix .. 'order'), key)
  elseif state == 'leased' then
    redis.call('ZADD', prefix .. 'leases:' .. start, now + lease_time, key)
  end
end
local function take(start, keys)
  local pages = {}
  for _, key in ipairs(keys) do
    local _, rank = where(key)
    place(key, start, 'leased', rank)
    table.insert(pages, redis.call('HGET', prefix .. 'page', key))
  end
  return pages
end
local function others()
  redis.call('ZREMRANGEBYSCORE', prefix .. 'workers', 0, now)
  return redis.call('ZCARD', prefix .. 'workers')
end
"""
_SCRIPTS = {
    # A worker joins the run of the live workers. If there are none, it begins a new run and empties the old
    # queue, because `reopen` queues those pages again.
    "join": """
        if others() == 0 then
          redis.call('INCR', prefix .. 'run')
          for _, key in ipairs(redis.call('SMEMBERS', prefix .. 'visited')) do
            if where(key) == 'done' then
              redis.call('HDEL', prefix .. 'place', key)
              redis.call('HDEL', prefix .. 'page', key)
            end
          end
          redis.call('DEL', prefix .. 'visited', prefix .. 'counts', ARGV[5], ARGV[6])
        end
        redis.call('ZADD', prefix .. 'workers', now + lease_time, ARGV[4])
        return redis.call('GET', prefix .. 'run')""",
    "leave": "redis.call('ZREM', prefix .. 'workers', ARGV[4]) return others()",
    "add": """
        local state, _, held = where(ARGV[4])
        if state == 'done' or held == run then return 0 end
        place(unpack(ARGV, 4))
        return 1""",
    "find": "return {where(ARGV[4]) or '', redis.call('HGET', prefix .. 'page', ARGV[4])}",
    "settle": """
        local state, rank = where(ARGV[4])
        if state ~= 'done' then place(ARGV[4], ARGV[5], ARGV[6], rank or ARGV[7], ARGV[8]) end""",
    "overwrite": "place(unpack(ARGV, 4))",
    "forget": """
        place(unpack(ARGV, 4))
        redis.call('HDEL', prefix .. 'place', ARGV[4])
        redis.call('HDEL', prefix .. 'page', ARGV[4])""",
    "reopen": f"""
        for _, key in ipairs(redis.call('SMEMBERS', prefix .. 'open:' .. ARGV[4])) do
          local _, rank, held = where(key)
          local state = tonumber(rank) >= {RECHECK_RANK} and 'done' or 'pending'
          if held ~= run then place(key, ARGV[4], state, rank % {BACKLOG} + {BACKLOG}) end
        end""",
    "recheck": f"""
        for _, key in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'stored:' .. ARGV[4], ARGV[5], '+inf')) do
          local state, _, _, start = where(key)
          local last_run = (redis.call('HGET', prefix .. 'page', key) or ''):match('"last_run":(%d+)')
          if state == 'done' and start == ARGV[4] and last_run ~= run then
            place(key, start, 'pending', {RECHECK_RANK})
          end
        end""",
    "lease": """
        local queue = prefix .. 'queue:' .. ARGV[4]
        return take(ARGV[4], redis.call('ZRANGEBYSCORE', queue, ARGV[6] * 1e12, ARGV[7] * 1e12, 'LIMIT', 0, ARGV[5]))
        """,
    "abandoned": "return take(ARGV[4], redis.call('ZRANGEBYSCORE', prefix .. 'leases:' .. ARGV[4], 0, now))",
    "renew": """
        if tonumber(redis.call('GET', prefix .. 'run') or 0) < tonumber(run) then return 0 end
        redis.call('ZADD', prefix .. 'workers', now + lease_time, ARGV[4])
        for i = 5, #ARGV, 2 do
          redis.call('ZADD', prefix .. 'leases:' .. ARGV[i], 'XX', now + lease_time, ARGV[i + 1])
        end
        return 1""",
}


class RedisStore:
    """Implements `Store`. *queue_keys* are scrapy-redis's queue and duplicate filter."""

    def __init__(
        self, connection: RedisConnection, name: str, lease_time: float, queue_keys: tuple[str, str]
    ) -> None:
        self._connection, self._client, self.breaker = connection, connection.client, connection.breaker
        self._prefix = f"autoextract:{name}:"
        self._lease_time = lease_time
        self._worker = uuid.uuid4().hex
        self._scripts = {
            name: self._client.register_script(_PRELUDE + code) for name, code in _SCRIPTS.items()
        }
        self.run = 0
        version = self.breaker.decoded(self.claim("format", str(FORMAT_VERSION)), int)
        if version > FORMAT_VERSION:
            self.breaker.trip(f"it holds format {version}; upgrade scrapy-autospider to open it")
        if version == 1 or self.get("migrating"):
            self._migrate()
        self.run = int(self._script("join", self._worker, *queue_keys))

    def _command(self, name: str, key: str, *arguments: object) -> Any:
        return self._connection.call(lambda: getattr(self._client, name)(self._prefix + key, *arguments))

    def _script(self, name: str, *arguments: str | float) -> Any:
        values = [self._prefix, self.run, self._lease_time, *arguments]
        return self._connection.call(lambda: self._scripts[name](args=values))

    def _place(self, script: str, page: CrawlPage, state: State, key: str | None = None) -> Any:
        return self._script(script, key or page.key, page.start, state, page.rank, packed_page(page))

    def _scan(self, key: str) -> Iterator[tuple[str, bytes]]:
        cursor = None
        while cursor != 0:
            cursor, values = self._command("hscan", key, cursor or 0, None, 500)
            yield from ((name.decode(), value) for name, value in values.items())

    def _migrate(self) -> None:
        """Copy, and only then delete, so that a migration that is killed can run again."""
        self._command("hset", "notes", None, None, {"format": FORMAT_VERSION, "migrating": 1})
        old_keys = self._connection.call(
            lambda: [key.decode() for key in self._client.scan_iter("autoextract:*", 1000)]
        )
        names = [key.removeprefix(self._prefix) for key in old_keys if key.startswith(self._prefix)]
        for key, holder in self._scan("runs"):
            if holder == b"done":
                self._place("add", format_1.done_page(key, ""), "done", key)
        for name in names:
            if name.startswith("undone:"):
                visits = (stored[1:] for _, stored in self._scan(name))
                for page in format_1.merged(self.breaker.decoded(v, format_1.upgraded_page) for v in visits):
                    self.add(page, "later")
        for name in names:
            if name.startswith(("undone:", "pending:", "leased:")) or name in ("runs", "pages", "workers"):
                self._command("delete", name)
        self._command("hdel", "notes", "migrating")

    def add(self, page: CrawlPage, state: State = "pending") -> bool:
        return bool(self._place("add", page, state))

    def find(self, key: str) -> tuple[State, CrawlPage] | None:
        state, stored = self._script("find", key)
        return (state.decode(), self.breaker.page(stored)) if state else None

    def settle(self, page: CrawlPage, state: State) -> None:
        self._place("settle", page, state)

    def overwrite(self, page: CrawlPage, state: State) -> None:
        self._place("overwrite", page, state)

    def forget(self, page: CrawlPage) -> None:
        self._place("forget", page, "done")

    def recheck(self, start: str, since: float) -> None:
        # Format 1 did not keep the start URL of a page that was done, so such a page goes to one of its site.
        for key in map(bytes.decode, self._command("zrange", "stored:", 0, -1)):
            if site_of(f"//{key.removeprefix('item ')}") == site_of(start):
                found = self.find(key)
                if found and not found[1].start:
                    self._place("overwrite", format_1.done_page(key, start), "done", key)
                self._command("zrem", "stored:", key)
        self._script("recheck", start, since)

    def reopen(self, start: str) -> None:
        self._script("reopen", start)

    def lease(self, start: str, most: int, ranks: range) -> list[CrawlPage]:
        return list(map(self.breaker.page, self._script("lease", start, most, ranks.start, ranks.stop)))

    def leased(self, start: str) -> int:
        return int(self._command("zcard", f"leases:{start}"))

    def renew(self, pages: Collection[CrawlPage]) -> None:
        if not self._script(
            "renew", self._worker, *(part for page in pages for part in (page.start, page.key))
        ):
            self.breaker.trip("it lost its data during the crawl; switch its persistence on (appendonly yes)")

    def abandoned(self, start: str) -> list[CrawlPage]:
        return list(map(self.breaker.page, self._script("abandoned", start)))

    def put_record(self, record: Record) -> None:
        self._command("hset", f"records:{record.owner}", record.id, record.packed())

    def record(self, owner: str, record_id: str) -> Record | None:
        stored = self._command("hget", f"records:{owner}", record_id)
        return None if stored is None else self.breaker.record(owner, record_id, stored)

    def records(self, owner: str) -> Iterator[Record]:
        return (self.breaker.record(owner, *pair) for pair in self._scan(f"records:{owner}"))

    def claim(self, name: str, value: str) -> str:
        return value if self._command("hsetnx", "notes", name, value) else self.get(name) or ""

    def get(self, name: str) -> str | None:
        value = self._command("hget", "notes", name)
        return None if value is None else str(value, "utf-8", "replace")

    def put(self, name: str, value: str) -> None:
        self._command("hset", "notes", name, value)

    def count(self, name: str, more: int = 0) -> int:
        return int(self._command("hincrby", "counts", name, more))

    def commit(self) -> None:
        """Every change has already reached the server."""

    def leave(self) -> bool:
        self.renew([])
        return not self._script("leave", self._worker)

    def close(self) -> None:
        with suppress(StateError):
            self._script("leave", self._worker)
        self._client.close()
