"""Reads pages in a pool of other processes, to use several CPU cores."""

from __future__ import annotations

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..extraction.document.page import parse
from ..extraction.files import file_kind
from ..extraction.page_result import read, read_document
from ..options.settings import SettingError

if TYPE_CHECKING:
    from ..extraction.document.layout import Box
    from ..extraction.page_result import ExtractionRequest, PageResult


@dataclass(frozen=True)
class Job:
    body: bytes
    url: str
    encoding: str | None
    asked: ExtractionRequest
    boxes: list[Box]

    def run(self) -> PageResult:
        if file_kind(self.body):
            return read_document(self.body, self.url, self.asked)
        return read(parse(self.body, self.url, self.encoding), self.asked, self.boxes)


class Workers:
    """The pool of `AUTOEXTRACT_WORKERS`."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = _start_pool(count)
        try:
            self._pool.submit(int).result()
        except BrokenExecutor:
            raise SettingError(
                "AUTOEXTRACT_WORKERS could not start. Each worker imports the script that runs the crawl, "
                'so that script must start the crawl under `if __name__ == "__main__":`'
            ) from None

    async def read(self, job: Job) -> PageResult:
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(job.run))
        except BrokenExecutor:
            # When a worker dies, every page in the pool fails. Each is retried alone, so only the page that
            # caused it is lost.
            if self._pool is pool:
                self._pool = _start_pool(self._count)
            with _start_pool(1) as spare:
                return await asyncio.wrap_future(spare.submit(job.run))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def leave_if_worker() -> None:
    """End a worker that is running the user's script again, before it begins a second crawl."""
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        os._exit(1)


def _start_pool(workers: int) -> ProcessPoolExecutor:
    # A fork would copy the reactor's threads and sockets.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)


def _prepare_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the crawl still finishes the pages in hand
    threading.Thread(target=end_with_parent, daemon=True).start()
