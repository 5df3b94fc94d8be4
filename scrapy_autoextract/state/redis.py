"""State that several workers share. Each change of a page is one script, so a killed worker leaves none half made.

One server can hold several crawls. ``autoextract:SPIDER:crawls`` gives the name of the crawl that has each start URL
and each output. A crawl's keys begin with ``autoextract:SPIDER:3:CRAWL:``:

- ``pages`` and ``places``: hashes from a page's key to its JSON, and to its run and its line in ``order``
- ``order``: a sorted set of ``SOURCE STATE RANK NUMBER KEY`` with NUL between them, read by ranges of text
- ``leases`` and ``workers``: sorted sets, by deadline
- ``visited``: the pages that are no detail pages and that this run has done, which the next run forgets
- ``run`` and ``number``: counters
- ``counts``, and ``SHELF:OWNER`` for each shelf: hashes
"""

from __future__ import annotations

import logging
import time
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import redis

from ..crawling.ports import StateError
from ..crawling.urls import digest, site_of
from .migrations import Migration
from .store import BATCH, FORMAT_VERSION, Breaker

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from ..crawling.model import State
    from ..crawling.sources import Sources
    from .store import PageRow, Shelf

logger = logging.getLogger(__name__)

T = TypeVar("T")

OUTAGE_SECONDS = 30

_PASSING = (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError)
_KEYS = (
    "pages",
    "places",
    "order",
    "leases",
    "workers",
    "visited",
    "run",
    "number",
    "counts",
    "notes:tallies",
)
_OLD_KEYS = (
    *("runs", "pages", "undone", "pending", "leased", "workers", "run", "order", "counts"),
    *("page", "place", "queue", "leases", "open", "stored", "visited", "records"),
)
# Time is the server's, as the workers' clocks may differ.
_PRELUDE = """
local pages, places, order, leases, workers, visited, runs, number, counts, tallies = unpack(KEYS)
local run, lease_time = ARGV[1], tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function where(key)
  return (redis.call('HGET', places, key) or ''):match('^(%d+) ((%Z*)%z(%l+)%z(%d+)%z.*)$')
end

local function remove(key)
  local _, line = where(key)
  if line then redis.call('ZREM', order, line) end
  redis.call('ZREM', leases, key)
end

local function place(key, source, rank, state, held)
  remove(key)
  local position = string.format('%012d', redis.call('INCR', number))
  local line = table.concat({source, state, rank, position, key}, '\\0')
  redis.call('ZADD', order, 0, line)
  redis.call('HSET', places, key, held .. ' ' .. line)
  if state == 'leased' then redis.call('ZADD', leases, now + lease_time, key) end
  if state == 'done' and key:sub(1, 5) == 'page ' then redis.call('SADD', visited, key) end
end

local function forget(key)
  remove(key)
  redis.call('HDEL', places, key)
  redis.call('HDEL', pages, key)
end

local function others()
  redis.call('ZREMRANGEBYSCORE', workers, 0, now)
  return redis.call('ZCARD', workers)
end
"""
_SCRIPTS = {
    # A worker joins the run of the live workers. If there are none, it begins a new run.
    "join": """
        if others() == 0 then
          for _, key in ipairs(redis.call('SPOP', visited, 1000)) do
            local _, _, _, state = where(key)
            if state == 'done' then forget(key) end
          end
          if redis.call('EXISTS', visited) == 1 then return 0 end
          redis.call('INCR', runs)
          redis.call('DEL', leases, counts, tallies, unpack(KEYS, 11))
        end
        redis.call('ZADD', workers, now + lease_time, ARGV[3])
        return tonumber(redis.call('GET', runs))""",
    "leave": "redis.call('ZREM', workers, ARGV[3]) return others()",
    "pages": """
        local found = {}
        for i = 3, #ARGV do
          local held, _, _, state = where(ARGV[i])
          table.insert(found, held and {state, held, redis.call('HGET', pages, ARGV[i])} or {})
        end
        return found""",
    "put": """
        local key, keep = ARGV[3], ARGV[9]
        local held, _, _, state = where(key)
        if held and (keep == 'any' or (keep == 'current' and (state == 'done' or held == run))) then return 0 end
        place(unpack(ARGV, 3, 7))
        redis.call('HSET', pages, key, ARGV[8])
        return 1""",
    "forget": "forget(ARGV[3])",
    "lease": """
        local found = {}
        for _, line in ipairs(redis.call('ZRANGEBYLEX', order, ARGV[3], ARGV[4], 'LIMIT', 0, ARGV[5])) do
          local source, rank, key = line:match('^(%Z*)%z%l+%z(%d+)%z%d+%z(.*)$')
          place(key, source, rank, 'leased', run)
          table.insert(found, redis.call('HGET', pages, key))
        end
        return found""",
    "abandoned": """
        local found = {}
        for _, key in ipairs(redis.call('ZRANGEBYSCORE', leases, 0, now, 'LIMIT', 0, 1000)) do
          redis.call('ZADD', leases, now + lease_time, key)
          table.insert(found, redis.call('HGET', pages, key))
        end
        return found""",
    "renew": """
        if tonumber(redis.call('GET', runs) or 0) < tonumber(run) then return 0 end
        redis.call('ZADD', workers, now + lease_time, ARGV[3])
        for i = 4, #ARGV do redis.call('ZADD', leases, 'XX', now + lease_time, ARGV[i]) end
        return 1""",
}


def call_redis(breaker: Breaker, operation: Callable[[], T]) -> T:
    """Block while the server is away, as nothing can be fetched or marked done without it."""
    breaker.check()
    began, is_said = time.monotonic(), False
    while True:
        try:
            return operation()
        except redis.RedisError as error:
            if not (isinstance(error, _PASSING) or _is_busy(error)):
                breaker.trip(error)
            if time.monotonic() - began >= OUTAGE_SECONDS:
                breaker.trip(f"it has not answered for {OUTAGE_SECONDS} seconds ({error})")
            if not is_said:
                is_said = True
                logger.warning("Redis does not answer; waiting up to %d seconds for it", OUTAGE_SECONDS)
            time.sleep(0.25)


def _is_busy(error: Exception) -> bool:
    """Redis gives this answer to every client while any client's script runs long."""
    return isinstance(error, redis.ResponseError) and "BUSY Redis is busy" in str(error)


class RedisBackend:
    """Implements `Backend`.

    *outputs* are the names of the run's outputs. *queue_keys* are scrapy-redis's queue and duplicate filter.
    """

    def __init__(
        self,
        connect: Callable[[], Any],
        spider: str,
        sources: Sources,
        outputs: Sequence[str],
        lease_time: float,
        queue_keys: Sequence[str],
    ) -> None:
        self.breaker, self.run = Breaker("Redis"), 0
        self._lease_time, self._worker = lease_time, uuid.uuid4().hex
        try:
            self._client = connect()
            self._client.ping()
        except (redis.RedisError, redis.exceptions.RedisClusterException, TypeError, ValueError) as error:
            if not _is_busy(error):
                self.breaker.trip(error)
        self._check_server()
        self._scripts = {
            name: self._client.register_script(_PRELUDE + code) for name, code in _SCRIPTS.items()
        }
        self._spider = f"autoextract:{spider}:"
        self._prefix = f"{self._spider}{FORMAT_VERSION}::"
        self._migrate(sources)
        self._prefix = f"{self._spider}{FORMAT_VERSION}:{self._crawl_name(sources, outputs)}:"
        while not self.run:
            self.run = self._script("join", self._worker, more_keys=queue_keys)

    def _check_server(self) -> None:
        info = call_redis(self.breaker, self._info)
        if "Cluster" in type(self._client).__name__ or info.get("cluster_enabled"):
            self.breaker.trip("it is a Redis Cluster, which is not supported; use a single server")
        # The volatile policies evict only keys that expire, and ours do not.
        if info.get("maxmemory") and (policy := str(info.get("maxmemory_policy"))).startswith("allkeys"):
            self.breaker.trip(
                f"its maxmemory-policy is {policy}, so it may evict the state and every entry would come "
                "again as new; set the policy to noeviction"
            )

    def _info(self) -> dict[str, Any]:
        try:
            return dict(self._client.info())
        except redis.ResponseError as error:
            if _is_busy(error):
                raise
            return {}  # the user may not be allowed INFO

    def _call(self, command: str, *arguments: object) -> Any:
        return call_redis(self.breaker, lambda: getattr(self._client, command)(*arguments))

    def _script(self, name: str, *arguments: object, more_keys: Sequence[str] = ()) -> Any:
        keys, values = (
            [*(self._prefix + key for key in _KEYS), *more_keys],
            [self.run, self._lease_time, *arguments],
        )
        return call_redis(self.breaker, lambda: self._scripts[name](keys, values))

    def _hash(self, key: str) -> Iterator[tuple[str, bytes]]:
        cursor = None
        while cursor != 0:
            cursor, values = self._call("hscan", key, cursor or 0, None, BATCH)
            yield from ((name.decode(), value) for name, value in values.items())

    def _crawl_name(self, sources: Sources, outputs: Sequence[str]) -> str:
        """Runs that share a start URL or an output are one crawl. Others must not deny each other entries."""
        registry, ids = self._spider + "crawls", sorted(source.id for source in sources)
        marks = [digest(mark) for mark in (*ids, *outputs)] or [""]
        names = [name.decode() for name in self._call("hmget", registry, marks) if name is not None]
        if not names:
            # The unnamed crawl has what earlier releases stored.
            earlier = [source_id for source_id, _ in self.scan("notes", "source")]
            sites = {site_of(f"//{source_id}") for source_id in earlier}
            is_near = not earlier or any(source.site in sites for source in sources)
            is_first = not ids or set(ids) & set(earlier) or (is_near and not self._call("exists", registry))
            names = ["" if is_first else digest(*ids)[:8]]
        for mark in marks:
            self._call("hsetnx", registry, mark, names[0])
        return str(names[0])

    def _migrate(self, sources: Sources) -> None:
        """Copy, and only then delete, so that a migration that is killed can run again."""
        old, notes = self._spider, self._spider + "notes"
        self._call("hsetnx", notes, "format", FORMAT_VERSION)
        version = self.breaker.decoded(self._call("hget", notes, "format"), int)
        if version > FORMAT_VERSION:
            self.breaker.trip(f"it holds format {version}; upgrade scrapy-autospider to open it")
        if version == FORMAT_VERSION and not self._call("hexists", notes, "migrating"):
            return
        self._call("hset", notes, None, None, {"format": FORMAT_VERSION, "migrating": 1})
        keys = call_redis(
            self.breaker, lambda: [key.decode() for key in self._client.scan_iter("autoextract:*", 1000)]
        )
        names = [key.removeprefix(old) for key in keys if key.startswith(old)]
        migration = Migration(self, sources)
        self._call("setnx", self._prefix + "run", self._call("get", old + "run") or 0)
        for key, holder in self._hash(old + "runs"):
            if holder == b"done":
                migration.page_1(key, "", "done", 0, b"")
        for key, place in self._hash(old + "place"):
            if page := self._call("hget", old + "page", key):
                migration.page_2(key, "done" if place.startswith(b"done") else "later", 0, page)
        for name in names:
            for key, stored in self._hash(old + name) if name.startswith(("undone:", "records:")) else ():
                if name.startswith("undone:"):
                    migration.page_1(key, "", "later", 0, stored[1:])
                else:
                    migration.record(name.removeprefix("records:"), key, stored)
        for name, value in self._hash(notes):
            migration.note(name, value.decode(errors="replace"))
        for name in names:
            if name.partition(":")[0] in _OLD_KEYS:
                self._call("unlink", old + name)
        replacing = self._client.pipeline().delete(notes).hset(notes, "format", FORMAT_VERSION)
        call_redis(self.breaker, replacing.execute)

    def pages(self, keys: Sequence[str]) -> list[PageRow | None]:
        return [
            (row[0].decode(), int(row[1]), row[2]) if row else None for row in self._script("pages", *keys)
        ]

    def keys(self, source: str, state: State) -> list[str]:
        keys, start = [], f"[{source}\0{state}\0".encode()
        while lines := self._call(
            "zrangebylex", self._prefix + "order", start, f"({source}\0{state}\1", 0, 10 * BATCH
        ):
            keys += [line.split(b"\0", 4)[4].decode() for line in lines]
            start = b"(" + lines[-1]
        return keys

    def put_page(
        self, key: str, source: str, rank: int, row: PageRow, keep: Literal["none", "current", "any"]
    ) -> bool:
        return bool(self._script("put", key, source, f"{rank:02}", *row, keep))

    def forget(self, key: str) -> None:
        self._script("forget", key)

    def lease(self, source: str, most: int, ranks: range) -> list[bytes]:
        pending = f"{source}\0pending\0"
        return list(self._script("lease", f"[{pending}{ranks.start:02}", f"({pending}{ranks.stop:02}", most))

    def renew(self, keys: Sequence[str]) -> None:
        for first in range(0, len(keys) or 1, BATCH):
            if not self._script("renew", self._worker, *keys[first : first + BATCH]):
                self.breaker.trip(
                    "it lost its data during the crawl; switch its persistence on (appendonly yes)"
                )

    def abandoned(self) -> list[bytes]:
        return list(self._script("abandoned"))

    def are_others_busy(self) -> bool:
        return bool(self._call("exists", self._prefix + "leases"))

    def get(self, shelf: Shelf, owner: str, key: str) -> bytes | None:
        value: bytes | None = self._call("hget", f"{self._prefix}{shelf}:{owner}", key)
        return value

    def scan(self, shelf: Shelf, owner: str) -> Iterator[tuple[str, bytes]]:
        return self._hash(f"{self._prefix}{shelf}:{owner}")

    def put(self, shelf: Shelf, owner: str, values: Mapping[str, bytes | None]) -> None:
        name = f"{self._prefix}{shelf}:{owner}"
        if kept := {key: value for key, value in values.items() if value is not None}:
            self._call("hset", name, None, None, kept)
        if deleted := values.keys() - kept.keys():
            self._call("hdel", name, *deleted)

    def claim(self, shelf: Shelf, owner: str, key: str, value: bytes) -> bytes:
        is_first = self._call("hsetnx", f"{self._prefix}{shelf}:{owner}", key, value)
        return value if is_first else self.get(shelf, owner, key) or b""

    def count(self, name: str, more: int) -> int:
        return int(self._call("hincrby", self._prefix + "counts", name, more))

    def commit(self) -> None:
        """Every change has already reached the server."""

    def leave(self) -> bool:
        self.renew([])
        return not self._script("leave", self._worker)

    def close(self) -> None:
        with suppress(StateError):
            self._script("leave", self._worker)
        self._client.close()
