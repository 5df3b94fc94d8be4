"""What a crawl shows in place of Scrapy's log."""

from __future__ import annotations

import logging
import shutil
import sys
import time
from typing import TYPE_CHECKING, Any

from .terminal import printable

if TYPE_CHECKING:
    from collections.abc import Mapping

_CLEAR_LINE = "\r\x1b[K"
# We report the same failures in one line, with the page's URL.
_RETOLD = (
    "scrapy.downloadermiddlewares",
    "scrapy.core.downloader",
    "scrapy-playwright",
    "py.warnings",
    "asyncio",
)


def is_retold(record: logging.LogRecord) -> bool:
    return record.name.startswith(_RETOLD)


class Progress(logging.Handler):
    """Prints warnings, and on a terminal keeps one live line below them."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.live = sys.stderr.isatty()
        self._began = time.monotonic()
        self._line = ""

    def emit(self, record: logging.LogRecord) -> None:
        if not is_retold(record):
            self._write(printable(self.format(record)) + "\n")

    def update(self, stats: Mapping[str, Any]) -> None:
        lists, items = (stats.get(f"autoextract/{name}", 0) for name in ("lists", "items"))
        troubles = ("autoextract/failed/", "autoextract/status/")
        failures = sum(n for key, n in stats.items() if key.startswith(troubles) and not key.endswith("/ok"))
        rate = items / (time.monotonic() - self._began)
        line = f"{lists} lists, {items} items, {failures} failures, {rate:.1f} items/s"
        self._line = line[: shutil.get_terminal_size().columns - 1]
        self._write("")

    def clear(self) -> None:
        self._line = ""
        self._write("")

    def _write(self, message: str) -> None:
        sys.stderr.write(_CLEAR_LINE + message + self._line if self.live else message)
        sys.stderr.flush()
