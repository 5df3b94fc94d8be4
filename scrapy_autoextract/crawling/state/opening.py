"""Chooses and opens the store, and guards the job folder."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from ...settings import SettingError
from .sqlite import SqliteStore

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

    from ...settings import Config
    from .sqlite import Store

JOB_FORMAT_VERSION = 1


class Storage:
    def __init__(self, config: Config, settings: BaseSettings, spider_name: str) -> None:
        folder = Path(settings["JOBDIR"]) if settings["JOBDIR"] else None
        self._marker = folder and folder / "autoextract.json"
        self.resumed_run = self._read_marker()
        self.store: Store
        if config.state and config.uses_redis:
            from .redis import RedisStore

            queue, dupefilter = (
                settings.get(f"SCHEDULER_{kind}_KEY", f"%(spider)s:{name}") % {"spider": spider_name}
                for kind, name in (("QUEUE", "requests"), ("DUPEFILTER", "dupefilter"))
            )
            self.store = RedisStore(config.state, spider_name, config.lease_time, (queue, dupefilter))
        else:
            path = Path(config.state).expanduser() if config.state else folder and folder / "autoextract.db"
            self.store = SqliteStore(path, self.resumed_run)

    def begin(self) -> None:
        self._write_marker(clean=False)

    def close(self) -> None:
        self.store.close()
        self._write_marker(clean=True)

    def _read_marker(self) -> int | None:
        if not (self._marker and self._marker.exists()):
            return None
        marker, folder = json.loads(self._marker.read_bytes()), self._marker.parent
        if marker["version"] > JOB_FORMAT_VERSION:
            raise SettingError(f"{folder} has job format {marker['version']}; upgrade scrapy-autospider")
        if not marker["clean"]:
            raise SettingError(
                f"the job in {folder} did not stop cleanly, so resuming it would miss pages; "
                "delete the folder, and use --state FILE (AUTOEXTRACT_STATE), which survives a crash"
            )
        return int(marker["run"])

    def _write_marker(self, *, clean: bool) -> None:
        if self._marker:
            draft = self._marker.with_suffix(".new")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(
                json.dumps({"version": JOB_FORMAT_VERSION, "run": self.store.run, "clean": clean})
            )
            draft.replace(self._marker)
