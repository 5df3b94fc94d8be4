"""Reads the health of the start URLs and of the runs from crawl state, without changing the state."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from ..crawling.health import Condition, Health, healths_of
from ..crawling.report import Tally, added_up
from ..crawling.runs import RunNote
from ..options.settings import SettingError
from ..options.values import REDIS_SCHEMES
from ..state.migrations import older_healths
from ..state.sqlite import APPLICATION_ID, is_in_use
from ..state.store import FORMAT_VERSION

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..crawling.report import Report

_OWNERS = ("health", "runs", "tallies")
_REDIS_SECONDS = 10

_Stored = tuple[dict[str, list[Any]], bool]
"""One crawl's notes by their owner, and whether it is running."""


@dataclass
class Runs:
    """The recent runs of one crawl. A Redis server may hold several crawls."""

    past: list[RunNote]
    running: RunNote | None = None
    progress: Tally | None = None
    """Of the run that is going on, or else of the last one if that was killed."""

    @property
    def has_trouble(self) -> bool:
        return any(last.warnings or not last.finished for last in self.past[-1:])


@dataclass
class Row:
    health: Health
    runs: Runs
    is_retired: bool = False
    progress: Tally | None = None

    @property
    def condition(self) -> str:
        return "retired" if self.is_retired else self.health.condition


@dataclass
class Overview:
    sites: dict[str, Row] = field(default_factory=dict)
    crawls: list[Runs] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        """The broken ones come first, and those that are no longer crawled last."""
        order = (*get_args(Condition), "retired")
        return sorted(self.sites.values(), key=lambda row: (order.index(row.condition), row.health.name))

    @property
    def has_trouble(self) -> bool:
        is_failing = any(row.condition in ("broken", "failures") for row in self.sites.values())
        return is_failing or any(runs.has_trouble for runs in self.crawls)

    def add_crawl(self, notes: Mapping[str, list[Any]], is_running: bool) -> None:
        past = [RunNote(**json.loads(note)) for note in notes.get("runs", ())]
        past.sort(key=lambda note: note.number)
        tallies = added_up(map(json.loads, notes.get("tallies", ())))
        runs = Runs(past)
        if past and not past[-1].ended:
            runs.running, runs.progress = past.pop() if is_running else None, Tally()
            for tally in tallies.values():
                runs.progress.add(tally)
        self.crawls.append(runs)
        last_finished = max((note.number for note in past if note.finished), default=0)
        for health in (Health(**json.loads(note)) for note in notes["health"]):
            row = Row(health, runs, health.is_retired(last_finished) and health.name not in tallies)
            # A start URL whose labels have changed may be stored twice under one name.
            if health.name not in self.sites or self.sites[health.name].is_retired:
                self.sites[health.name] = row
        for start, tally in tallies.items() if runs.progress else ():
            self.sites.setdefault(start, Row(Health(start), runs)).progress = tally


def load_overview(state: str, redis_parameters: Mapping[str, Any]) -> Overview:
    crawls = (
        _from_redis(state, redis_parameters) if state.startswith(REDIS_SCHEMES) else [_from_sqlite(state)]
    )
    overview = Overview()
    try:
        for notes, is_running in crawls:
            overview.add_crawl(notes, is_running)
    except (TypeError, ValueError) as error:
        raise SettingError(f"{state} is damaged ({error})") from None
    return overview


def overview_of(report: Report, now: int) -> Overview:
    """Return what one run shows without a state."""
    runs = Runs([RunNote(1, int(report.started), now, report.close_reason)])
    runs.past[0].add_messages(report)
    return Overview({start: Row(health, runs) for start, health in healths_of(report, now).items()}, [runs])


def _from_sqlite(state: str) -> _Stored:
    path = Path(state).expanduser()
    if not path.is_file():
        raise SettingError(f"{path} does not exist; expected the file or URL given to --state")
    try:
        was_in_use = is_in_use(path)
        with closing(sqlite3.connect(path, timeout=5)) as database:
            database.execute("BEGIN")
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise SettingError(f"{path} is not crawl state; expected the file given to --state")
            _check_version(state, version := database.execute("PRAGMA user_version").fetchone()[0])
            if version < FORMAT_VERSION:
                return {"health": older_healths(database.execute("SELECT name, value FROM notes"))}, False
            query = "SELECT value FROM notes WHERE owner = ?"
            notes = {owner: [value for (value,) in database.execute(query, [owner])] for owner in _OWNERS}
        return notes, was_in_use or is_in_use(path)
    except sqlite3.Error as error:
        raise SettingError(f"cannot read {path}: {error}") from None


def _from_redis(url: str, parameters: Mapping[str, Any]) -> list[_Stored]:
    try:
        import redis
    except ImportError:
        raise SettingError("state in Redis needs scrapy-redis; install scrapy-autospider[redis]") from None
    options = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _REDIS_SECONDS)
    options |= {name: value for name, value in parameters.items() if name != "redis_cls"}
    crawls: list[_Stored] = []
    try:
        client: Any = redis.Redis.from_url(url, **options | {"decode_responses": True})
        with client:
            keys = sorted(set(client.scan_iter("autoextract:*:notes*", 1000)))
            for key in (key for key in keys if key.endswith(":notes")):
                _check_version(url, int(client.hget(key, "format") or 1))
                crawls.append(({"health": older_healths(client.hscan_iter(key))}, False))
            ours = (key.rpartition("notes:") for key in keys if f":{FORMAT_VERSION}:" in key)
            for prefix in dict.fromkeys(prefix for prefix, _, owner in ours if owner in _OWNERS):
                is_running = bool(client.zcount(prefix + "workers", client.time()[0], "+inf"))
                notes = {owner: client.hvals(f"{prefix}notes:{owner}") for owner in _OWNERS}
                crawls.append((notes, is_running))
    except redis.RedisError as error:
        raise SettingError(f"cannot read Redis: {error}") from None
    return crawls


def _check_version(state: str, version: int) -> None:
    if version > FORMAT_VERSION:
        raise SettingError(f"{state} has format {version}; upgrade scrapy-autospider to open it")
