"""Reads pages in other processes: to use several cores, and so that a file cannot crash or hang the crawl."""

from __future__ import annotations

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..extraction.page_result import Job, PageResult

READ_SECONDS, MOST_MEMORY = 120, 3 << 30


class ReaderDied(Exception):
    """The page crashed the process that read it, or took too long."""


class Workers:
    """Up to *count* processes, each started on first need. They can be killed, and do not import the user's script."""

    def __init__(self, count: int, seconds: float = READ_SECONDS) -> None:
        self.seconds = seconds
        self._turns, self._threads = asyncio.Semaphore(count), ThreadPoolExecutor(count)
        self._idle: list[subprocess.Popen[bytes]] = []
        self._all: set[subprocess.Popen[bytes]] = set()

    async def read(self, job: Job) -> PageResult:
        async with self._turns:
            while self._idle and self._idle[-1].poll() is not None:
                self._kill(self._idle.pop())
            process = self._idle.pop() if self._idle else self._start()
            exchange = asyncio.get_running_loop().run_in_executor(self._threads, _exchange, process, job)
            try:
                result = await asyncio.wait_for(exchange, self.seconds)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._kill(process)
                has_hung = isinstance(error, TimeoutError)
                cause = (
                    f"reading it took more than {self.seconds:g} seconds"
                    if has_hung
                    else "it crashed the reader"
                )
                raise ReaderDied(cause) from None
            self._idle.append(process)
            return result

    def _start(self) -> subprocess.Popen[bytes]:
        code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _serve; _serve()"
        process = subprocess.Popen(
            [sys.executable, "-c", code],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # numpy would reserve memory for each core
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._all.add(process)
        return process

    def _kill(self, process: subprocess.Popen[bytes]) -> None:
        self._all.discard(process)
        with suppress(OSError), process:
            process.kill()

    def close(self) -> None:
        for process in list(self._all):
            self._kill(process)
        self._idle.clear()
        self._threads.shutdown(wait=False)


def _exchange(process: subprocess.Popen[bytes], job: Job) -> PageResult:
    assert process.stdin and process.stdout
    pickle.dump(job, process.stdin)
    process.stdin.flush()
    result: PageResult = pickle.load(process.stdout)
    return result


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the crawl still finishes the pages in hand
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (soft if 0 <= soft < MOST_MEMORY else MOST_MEMORY, hard))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer).run(), answers)
            answers.flush()
