"""The process behind `crawl`. It reads its settings from standard input, then a byte for each item taken.

It sends ``started`` or ``refused``, then ``item`` and ``log`` messages, then ``report`` and ``ended``.
"""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import signal
import threading
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy import signals

from ..api import TAKEN
from ..crawling.report import Report
from ..options.settings import RunOptions, SettingError
from ..plugin.component import built_by_addon
from ..plugin.delivery import NotTaken
from ..spiders import AutoSpider
from .crawl import exit_status
from .progress import is_retold
from .running import base_settings, run_spider

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_STOPPING_SECONDS = 20
_LAST = 1_000_000


class Caller(logging.Handler):
    """The program that called `crawl`. As a handler, it passes the crawl's warnings on to that program's log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever a library prints must not mix with the messages
        self._sending = threading.Lock()
        self._waiting: deque[asyncio.Future[bool]] = deque()
        self.has_left = False

    def read_settings(self) -> dict[str, Any]:
        try:
            return dict(pickle.load(self._incoming))
        except (AttributeError, ImportError) as error:
            raise SettingError(f"a setting names what the crawl's process cannot import: {error}") from None

    def send(self, kind: str, value: Any = None) -> None:
        message = pickle.dumps((kind, value))
        with self._sending, suppress(OSError):  # the caller has died, which `_listen` notices
            self._outgoing.write(message)
            self._outgoing.flush()

    def emit(self, record: logging.LogRecord) -> None:
        if not (is_retold(record) or self.has_left):
            self.send("log", (record.levelno, self.format(record)))

    def begin(self) -> None:
        threading.Thread(target=self._listen, args=[asyncio.get_running_loop()], daemon=True).start()
        self.send("started")

    async def hand_over(self, item: dict[str, Any]) -> bool:
        """Return whether the caller took *item*, once that is known."""
        if self.has_left:
            return False
        self.send("item", item)
        taken: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append(taken)
        return await taken

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed
            while os.read(self._incoming.fileno(), 1) == TAKEN:
                loop.call_soon_threadsafe(lambda: self._waiting.popleft().set_result(True))
            loop.call_soon_threadsafe(self._stop)
        # What was taken is committed within a moment, so a download that hangs need not be waited for.
        threading.Event().wait(_STOPPING_SECONDS)
        os._exit(1)

    def _stop(self) -> None:
        self.has_left = True
        signal.raise_signal(signal.SIGTERM)
        while self._waiting:
            self._waiting.popleft().set_result(False)


class HandOver:
    """The last pipeline. An item stays in it until the caller has taken it, which also slows the crawl."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> HandOver:
        caller: Caller = crawler.spider.caller  # type: ignore[union-attr]
        crawler.signals.connect(caller.begin, signals.spider_opened)
        return cls(caller)

    async def process_item(self, item: Any) -> Any:
        if not await self._caller.hand_over(ItemAdapter(item).asdict()):
            raise NotTaken("the caller has left", log_level="DEBUG")
        return item


def serve() -> None:
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")  # as the command does
    caller = Caller()
    try:
        settings = base_settings(caller.read_settings())
        pipelines = {**settings.getdict("ITEM_PIPELINES"), HandOver: _LAST}
        settings.set("ITEM_PIPELINES", pipelines, "cmdline")
        crawler = run_spider(AutoSpider, settings, 0, log=caller, name="autoextract", caller=caller)
    except SettingError as error:
        caller.send("refused", str(error))
        return
    report = built_by_addon(crawler, Report)
    caller.send("report", report.to_dict())
    has_failed = exit_status(report, crawler.stats.get_stats(), RunOptions.read(settings))
    caller.send("ended", _reason(report) if has_failed and not caller.has_left else None)


def _reason(report: Report) -> str:
    if report.errors:
        return "; ".join(report.errors)
    summary = "was stopped" if report.close_reason in (None, "shutdown") else "gave no usable item"
    return f"the crawl {summary}\n{report.table()}"
