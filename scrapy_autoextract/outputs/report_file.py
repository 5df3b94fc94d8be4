"""Logs the report at the end of a crawl, and writes it to its file."""

from __future__ import annotations

import json
import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..crawling.health import Health
from ..options.settings import SettingError
from .appending import check_writable

if TYPE_CHECKING:
    from pathlib import Path

    from ..crawling.report import Report

logger = logging.getLogger(__name__)


class ReportFile:
    """*state* is where the earlier runs' figures are, for the health page."""

    def __init__(
        self, report: Report, path: Path | None, state: str | None, redis_parameters: dict[str, Any]
    ) -> None:
        self._report, self._path, self._state, self._redis_parameters = report, path, state, redis_parameters
        if path:
            check_writable(path)

    def write(self) -> None:
        logger.info("Report of the crawl:\n%s", self._report.table())
        if self._path is None:
            return
        if self._path.suffix.lower() in (".html", ".htm"):
            text = self._health_page(self._path.parent)
        else:
            text = json.dumps(self._report.to_dict(), ensure_ascii=False, indent=2) + "\n"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            self._report.error(f"cannot write the report to {self._path}: {error.strerror}")

    def _health_page(self, folder: Path) -> str:
        from .health_loading import load_health
        from .health_page import health_page

        report, sites = self._report, {}
        if self._state and report.close_reason != "state_failed":
            with suppress(SettingError):  # this run's figures are better than none
                sites = load_health(self._state, self._redis_parameters)
        for start, tally in report.starts.items():
            if start not in sites:
                sites[start] = Health()
                sites[start].add_run(tally, report.errors, int(time.time()), finished=report.finished)
        return health_page(sites, folder)
