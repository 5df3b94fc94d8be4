"""Reads pages in other processes: to use several cores, and so that a file cannot crash or hang the crawl."""

from __future__ import annotations

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..extraction.page_result import Job, PageResult

READ_SECONDS, MOST_MEMORY = 120, 3 << 30

# numpy would reserve memory for each core, and glibc would give each page's memory back and ask for it again.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
}
_CPU_LIMITS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


class ReaderDied(Exception):
    """The page crashed the process that read it, or took too long."""


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Return how many cores this process may keep busy, within a container's limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _CPU_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or the quota is "max"
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
            return max(1, min(cores, quota // period)) if quota > 0 else cores
    return cores


class Workers:
    """Up to *count* processes, each started on first need. They can be killed, and do not import the user's script.

    A thread serves each process, and hands it the next job without waiting for the event loop.
    """

    def __init__(self, count: int, seconds: float = READ_SECONDS) -> None:
        self.seconds = seconds
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        """By the id of their thread."""
        self._is_closed = False

    async def read(self, job: Job) -> PageResult:
        began: list[tuple[float, subprocess.Popen[bytes]]] = []
        exchange = asyncio.get_running_loop().run_in_executor(self._threads, self._exchange, job, began)
        has_hung = False
        while not exchange.done():
            left = began[0][0] + self.seconds - time.monotonic() if began else self.seconds
            if left <= 0 and not has_hung:
                has_hung = True
                began[0][1].kill()
            await asyncio.wait([exchange], timeout=None if has_hung else left)
        try:
            return exchange.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            hang = f"reading it took more than {self.seconds:g} seconds"
            raise ReaderDied(hang if has_hung else "it crashed the reader") from None

    def _exchange(self, job: Job, began: list[tuple[float, subprocess.Popen[bytes]]]) -> PageResult:
        process = self._process()
        assert process.stdin and process.stdout
        began.append((time.monotonic(), process))
        try:
            process.stdin.write(pickle.dumps(job))
            process.stdin.flush()
            result: PageResult = pickle.load(process.stdout)
        except Exception:
            _end(process)
            raise
        return result

    def _process(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        if (process := self._processes.get(thread)) and process.poll() is None:
            return process
        if process:
            _end(process)
        if self._is_closed:
            raise EOFError
        code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _serve; _serve()"
        process = self._processes[thread] = subprocess.Popen(
            [sys.executable, "-c", code],
            env=_ENVIRONMENT | dict(os.environ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        return process

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in list(self._processes.values()):
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError, ValueError), process:
        process.kill()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the crawl still finishes the pages in hand
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (soft if 0 <= soft < MOST_MEMORY else MOST_MEMORY, hard))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    gc.freeze()  # the collector need not look at the imported modules again
    with suppress(EOFError, BrokenPipeError):
        while True:
            answers.write(pickle.dumps(pickle.load(sys.stdin.buffer).run()))
            answers.flush()
