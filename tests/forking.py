"""Runs ``python -m MODULE`` in a process that is forked from one that has already imported the package.

Importing Scrapy and loading the models take longer than most crawls of the tests do.
"""

import atexit
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

IS_AVAILABLE = "forkserver" in multiprocessing.get_all_start_methods()


def run_module(arguments, cwd, env, stdin, timeout):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "tests.warm_up"])
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for stream, text in zip(streams, (stdin, "", ""), strict=True):
            stream.write_text(text, encoding="utf-8")
        process = context.Process(target=_main, args=(arguments, cwd, env, streams))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(s.read_text("utf-8") for s in streams[1:])
        )


def _main(arguments, cwd, env, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv, sys.path[:0] = arguments, [str(cwd)]
    try:
        runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
    finally:
        # A forked process would skip these two steps of Python's exit.
        threading._shutdown()
        atexit._run_exitfuncs()
