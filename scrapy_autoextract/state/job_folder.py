"""Our marker in Scrapy's ``JOBDIR``, which says whether the job can be resumed."""

from __future__ import annotations

import json
from pathlib import Path

from ..options.settings import SettingError
from .store import FORMAT_VERSION


class JobFolder:
    def __init__(self, folder: str) -> None:
        self._marker = Path(folder, "autoextract.json")
        self.state_file = Path(folder, "autoextract.db")
        self.resumed_run = self._read() if self._marker.exists() else None

    def _read(self) -> int:
        folder = self._marker.parent
        try:
            marker = json.loads(self._marker.read_bytes())
            if marker["version"] > FORMAT_VERSION:
                raise SettingError(f"{folder} has job format {marker['version']}; upgrade scrapy-autospider")
            run, clean = int(marker["run"]), marker["clean"]
        except SettingError:
            raise
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise SettingError(f"{self._marker} is damaged ({error}); delete the folder") from None
        if not clean:
            raise SettingError(
                f"the job in {folder} did not stop cleanly, so resuming it would miss pages; "
                "delete the folder, and use --state FILE (AUTOEXTRACT_STATE), which survives a crash"
            )
        return run

    def mark(self, run: int, *, clean: bool) -> None:
        draft = self._marker.with_suffix(".new")
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"version": FORMAT_VERSION, "run": run, "clean": clean}))
        draft.replace(self._marker)
