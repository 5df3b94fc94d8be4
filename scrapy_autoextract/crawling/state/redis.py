"""The store that several workers share. Each change is one script, so a killed worker leaves none half made."""

from __future__ import annotations

import json
import uuid
from typing import TYPE_CHECKING, Any

import redis

from ...settings import SettingError
from ..visit import Visit
from .sqlite import FORMAT_VERSION, State

if TYPE_CHECKING:
    from collections.abc import Collection

# Time is the server's, as the workers' clocks may differ.
_PRELUDE = """
local prefix, run, lease_time = ARGV[1], ARGV[2], tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function place(key, start, state, rank, visit)
  redis.call('ZREM', prefix .. 'pending:' .. start, key)
  redis.call('ZREM', prefix .. 'leased:' .. start, key)
  if state == 'done' then
    redis.call('HDEL', prefix .. 'undone:' .. start, key)
    redis.call('HSET', prefix .. (key:sub(1, 4) == 'page' and 'pages' or 'runs'), key, 'done')
    if key:sub(1, 4) == 'page' then redis.call('HDEL', prefix .. 'runs', key) end
    return
  end
  redis.call('HSET', prefix .. 'runs', key, run)
  redis.call('HSET', prefix .. 'undone:' .. start, key, rank .. visit)
  if state == 'pending' then
    redis.call('ZADD', prefix .. 'pending:' .. start, rank * 1e12 + redis.call('INCR', prefix .. 'order'), key)
  elseif state == 'leased' then
    redis.call('ZADD', prefix .. 'leased:' .. start, now + lease_time, key)
  end
end
local function holder(key)
  return redis.call('HGET', prefix .. 'runs', key) or redis.call('HGET', prefix .. 'pages', key)
end
local function take(start, keys)
  local visits = {}
  for _, key in ipairs(keys) do
    redis.call('ZREM', prefix .. 'pending:' .. start, key)
    redis.call('ZADD', prefix .. 'leased:' .. start, now + lease_time, key)
    table.insert(visits, redis.call('HGET', prefix .. 'undone:' .. start, key):sub(2))
  end
  return visits
end
"""
_SCRIPTS = {
    # A worker joins the run of those that are alive. With none it begins a new one, and empties the old
    # queue, since `reopen` brings its visits back.
    "join": """
        redis.call('ZREMRANGEBYSCORE', prefix .. 'workers', 0, now)
        if redis.call('ZCARD', prefix .. 'workers') == 0 then
          redis.call('INCR', prefix .. 'run')
          redis.call('DEL', prefix .. 'pages', prefix .. 'counts', ARGV[5], ARGV[6])
        end
        redis.call('ZADD', prefix .. 'workers', now + lease_time, ARGV[4])
        return redis.call('GET', prefix .. 'run')""",
    "add": """
        local held = holder(ARGV[4])
        if held == 'done' or held == run then return 0 end
        place(unpack(ARGV, 4))
        return 1""",
    "settle": "if holder(ARGV[4]) ~= 'done' then place(unpack(ARGV, 4)) end",
    "reopen": """
        local undone = redis.call('HGETALL', prefix .. 'undone:' .. ARGV[4])
        for i = 1, #undone, 2 do
          local key, stored = undone[i], undone[i + 1]
          local held = holder(key)
          if held ~= run then
            place(key, ARGV[4], held == 'done' and 'done' or 'pending', stored:sub(1, 1), stored:sub(2))
          end
        end""",
    "lease": """
        local pending = prefix .. 'pending:' .. ARGV[4]
        return take(ARGV[4], redis.call('ZRANGEBYSCORE', pending, 0, (ARGV[6] + 1) * 1e12, 'LIMIT', 0, ARGV[5]))""",
    "abandoned": "return take(ARGV[4], redis.call('ZRANGEBYSCORE', prefix .. 'leased:' .. ARGV[4], 0, now))",
    "renew": """
        redis.call('ZADD', prefix .. 'workers', now + lease_time, ARGV[4])
        for i = 5, #ARGV, 2 do
          redis.call('ZADD', prefix .. 'leased:' .. ARGV[i], 'XX', now + lease_time, ARGV[i + 1])
        end""",
}


class RedisStore:
    """Implements `Store`. *queue_keys* are scrapy-redis's queue and duplicate filter."""

    def __init__(self, url: str, name: str, lease_time: float, queue_keys: tuple[str, str]) -> None:
        self._redis: Any = redis.Redis.from_url(url, decode_responses=True)
        self._prefix = f"autoextract:{name}:"
        self._notes = self._prefix + "notes"
        self._lease_time = lease_time
        self._worker = uuid.uuid4().hex
        self._scripts = {
            name: self._redis.register_script(_PRELUDE + code) for name, code in _SCRIPTS.items()
        }
        self.run = 0
        try:
            version = int(self.claim("format", str(FORMAT_VERSION)))
        except redis.RedisError as error:
            raise SettingError(f"cannot use Redis as crawl state: {error}") from None
        if version > FORMAT_VERSION:
            raise SettingError(f"Redis holds state format {version}; upgrade scrapy-autospider to open it")
        self.run = int(self._call("join", self._worker, *queue_keys))

    def _call(self, script: str, *arguments: str | float) -> Any:
        return self._scripts[script](args=[self._prefix, self.run, self._lease_time, *arguments])

    def _place(self, script: str, visit: Visit, state: State) -> Any:
        return self._call(script, visit.key, visit.start, state, visit.rank, json.dumps(visit.to_dict()))

    def add(self, visit: Visit, state: State = "pending") -> bool:
        return bool(self._place("add", visit, state))

    def has(self, key: str) -> bool:
        return any(self._redis.hexists(self._prefix + table, key) for table in ("runs", "pages"))

    def settle(self, visit: Visit, state: State) -> None:
        self._place("settle", visit, state)

    def reopen(self, start: str) -> None:
        self._call("reopen", start)

    def lease(self, start: str, most: int, last_rank: int) -> list[Visit]:
        return [Visit(**json.loads(stored)) for stored in self._call("lease", start, most, last_rank)]

    def leased(self, start: str) -> int:
        return int(self._redis.zcard(f"{self._prefix}leased:{start}"))

    def renew(self, visits: Collection[Visit]) -> None:
        self._call("renew", self._worker, *(part for visit in visits for part in (visit.start, visit.key)))

    def abandoned(self, start: str) -> list[Visit]:
        return [Visit(**json.loads(stored)) for stored in self._call("abandoned", start)]

    def claim(self, name: str, value: str) -> str:
        return value if self._redis.hsetnx(self._notes, name, value) else self.get(name) or ""

    def get(self, name: str) -> str | None:
        value: str | None = self._redis.hget(self._notes, name)
        return value

    def put(self, name: str, value: str) -> None:
        self._redis.hset(self._notes, name, value)

    def count(self, name: str, more: int = 0) -> int:
        return int(self._redis.hincrby(self._prefix + "counts", name, more))

    def commit(self) -> None:
        """Every change has already reached the server."""

    def close(self) -> None:
        self._redis.zrem(self._prefix + "workers", self._worker)
        self._redis.close()
