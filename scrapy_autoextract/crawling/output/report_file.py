"""Logs the report at the end of a crawl, and writes it to its file."""

from __future__ import annotations

import json
import logging
from typing import TYPE_CHECKING

from .appending import check_writable

if TYPE_CHECKING:
    from pathlib import Path

    from .report import Report

logger = logging.getLogger(__name__)


class ReportFile:
    def __init__(self, report: Report, path: Path | None) -> None:
        self._report, self._path = report, path
        if path:
            check_writable(path)

    def write(self) -> None:
        logger.info("Report of the crawl:\n%s", self._report.table())
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(self._report.to_dict(), ensure_ascii=False, indent=2) + "\n"
            self._path.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            self._report.error(f"cannot write the report to {self._path}: {error.strerror}")
