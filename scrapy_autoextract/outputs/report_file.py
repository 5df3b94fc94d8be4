"""Logs the report at the end of a crawl, and writes it to its file."""

from __future__ import annotations

import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..options.settings import SettingError
from .appending import check_writable
from .replacing import check_replaceable

if TYPE_CHECKING:
    from ..crawling.report import Report
    from .replacing import Kind

logger = logging.getLogger(__name__)


class ReportFile:
    """*state* is where the earlier runs' figures are, for the health page."""

    def __init__(
        self, report: Report, path: Path | None, state: str | None, redis_parameters: dict[str, Any]
    ) -> None:
        self._report, self._path, self._state, self._redis_parameters = report, path, state, redis_parameters
        self._kind: Kind = "health page" if path and path.suffix.lower() in (".html", ".htm") else "report"
        if path:
            check_writable(path)
            check_replaceable(path, self._kind)
            if state and path.resolve() == Path(state).expanduser().resolve():
                raise SettingError(f"{path} is the crawl state; expected another file for the report")

    def write(self) -> None:
        logger.info("Report of the crawl:\n%s", self._report.table())
        if self._path is None:
            return
        if self._kind == "health page":
            text = self._health_page(self._path.parent)
        else:
            text = json.dumps(self._report.to_dict(), ensure_ascii=False, indent=2) + "\n"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            check_replaceable(self._path, self._kind)
            self._path.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            self._report.error(f"cannot write the report to {self._path}: {error.strerror}")
        except SettingError as error:
            self._report.error(str(error))

    def _health_page(self, folder: Path) -> str:
        from .health_page import health_page  # Jinja2 is slow to import
        from .overview import load_overview, overview_of

        # A state that has failed does not have this run, whose figures are better than none.
        if self._state and self._report.healths is not None:
            with suppress(SettingError):
                return health_page(load_overview(self._state, self._redis_parameters), folder)
        return health_page(overview_of(self._report, int(time.time())), folder)
