"""Reads pages in other processes."""

from __future__ import annotations

import asyncio
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..extraction.document.page import parse
from ..extraction.files import file_kind
from ..extraction.page_result import read, read_document
from ..settings import SettingError

if TYPE_CHECKING:
    from ..extraction.document.layout import Box
    from ..extraction.page_result import ExtractionRequest, PageResult

READ_SECONDS = 120


class ReaderDied(Exception):
    """The page crashed the process that read it, or took too long."""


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


class IsolatedReader:
    """One process, started on first need, for the pages that might crash or hang their reader.

    Unlike the pool, it can be killed, and it does not import the user's script.
    """

    def __init__(self, seconds: float = READ_SECONDS) -> None:
        self._seconds = seconds
        self._lock = asyncio.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    async def read(self, job: Job) -> PageResult:
        async with self._lock:
            if self._process is None:
                code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _serve; _serve()"
                pipe = subprocess.PIPE
                self._process = subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe)
            try:
                return await asyncio.wait_for(asyncio.to_thread(_exchange, self._process, job), self._seconds)
            except (asyncio.TimeoutError, EOFError, OSError, pickle.UnpicklingError) as error:
                self.close()
                hung = isinstance(error, asyncio.TimeoutError)
                cause = (
                    f"reading it took more than {self._seconds:g} seconds"
                    if hung
                    else "it crashed the reader"
                )
                raise ReaderDied(cause) from None

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _exchange(process: subprocess.Popen[bytes], job: Job) -> PageResult:
    assert process.stdin and process.stdout
    pickle.dump(job, process.stdin)
    process.stdin.flush()
    result: PageResult = pickle.load(process.stdout)
    return result


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer).run(), answers)
            answers.flush()
