"""Reads files and very large pages in another process, which is killed if it hangs."""

from __future__ import annotations

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..crawling.workers import Job
    from ..extraction.page_result import PageResult

READ_SECONDS = 120


class ReaderDied(Exception):
    """The page crashed the process that read it, or took too long."""


class IsolatedReader:
    """One process, started on first need, for the pages that might crash or hang their reader.

    Unlike the pool of `Workers`, it can be killed, and it does not import the user's script.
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
            except (TimeoutError, EOFError, OSError, pickle.UnpicklingError) as error:
                self.close()
                hung = isinstance(error, TimeoutError)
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
