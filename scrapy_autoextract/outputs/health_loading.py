"""Reads the health of each start URL from crawl state, without changing the state."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..crawling.health import Health
from ..options.settings import SettingError
from ..options.values import REDIS_SCHEMES
from ..state.migrations import older_healths
from ..state.sqlite import APPLICATION_ID
from ..state.store import FORMAT_VERSION

if TYPE_CHECKING:
    from collections.abc import Mapping


def load_health(state: str, redis_parameters: Mapping[str, Any]) -> dict[str, Health]:
    notes = _from_redis(state, redis_parameters) if state.startswith(REDIS_SCHEMES) else _from_sqlite(state)
    try:
        healths = [Health(**json.loads(value)) for value in notes]
        return {health.name: health for health in healths}
    except (TypeError, ValueError) as error:
        raise SettingError(f"{state} is damaged ({error})") from None


def broken_first(sites: Mapping[str, Health]) -> list[tuple[str, Health]]:
    return sorted(
        sites.items(), key=lambda pair: (("broken", "failures", "ok").index(condition(pair[1])), pair[0])
    )


def condition(health: Health) -> str:
    if health.runs and health.runs[-1]["broken"]:
        return "broken"
    return "failures" if health.failures or health.warnings else "ok"


def _from_sqlite(state: str) -> list[Any]:
    path = Path(state).expanduser()
    if not path.is_file():
        raise SettingError(f"{path} does not exist; expected the file or URL given to --state")
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise SettingError(f"{path} is not crawl state; expected the file given to --state")
            _check_version(state, version := database.execute("PRAGMA user_version").fetchone()[0])
            if version < FORMAT_VERSION:
                return older_healths(database.execute("SELECT name, value FROM notes"))
            return [value for (value,) in database.execute("SELECT value FROM notes WHERE owner = 'health'")]
    except sqlite3.Error as error:
        cause = "a crawl is using it; try again when that has ended" if "locked" in str(error) else error
        raise SettingError(f"cannot read {path}: {cause}") from None


def _from_redis(url: str, parameters: Mapping[str, Any]) -> list[Any]:
    try:
        import redis
    except ImportError:
        raise SettingError("state in Redis needs scrapy-redis; install scrapy-autospider[redis]") from None
    options = {name: value for name, value in parameters.items() if name != "redis_cls"}
    notes: list[Any] = []
    try:
        client: Any = redis.Redis.from_url(url, **options | {"decode_responses": True})
        with client:
            for key in client.scan_iter("autoextract:*:notes", 1000):
                _check_version(url, int(client.hget(key, "format") or 1))
                notes += older_healths(client.hscan_iter(key))
            for key in client.scan_iter(f"autoextract:*:{FORMAT_VERSION}:*:notes:health", 1000):
                notes += (value for _, value in client.hscan_iter(key))
    except redis.RedisError as error:
        raise SettingError(f"cannot read Redis: {error}") from None
    return notes


def _check_version(state: str, version: int) -> None:
    if version > FORMAT_VERSION:
        raise SettingError(f"{state} has format {version}; upgrade scrapy-autospider to open it")
