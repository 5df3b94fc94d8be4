"""Wrote the files in format_1/. Run it from the checkout's root, with the path of a checkout of commit c8390ff.

The crawls reach the site as gazette.test through a proxy, so that the files hold no port.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.sites import FAST, Reply, Site, article, news, wait_until

START = "http://gazette.test/news/"
OUT = Path(__file__).parent / "format_1"
REDIS_PORT = "16391"


def crawl(name, flags, stop=None, start=START):
    folder, released = OUT / name, threading.Event()
    folder.mkdir(parents=True, exist_ok=True)
    pages = news(30) | {"/story/27.html": Reply(status=500)}
    if stop:
        held = {f"/story/{n}.html": article(n) for n in range(1, 19)} | {
            "/news/page/5/": pages["/news/page/5/"]
        }
        pages |= {path: lambda _, page=page: released.wait(60) and page for path, page in held.items()}
    site, items = Site(pages), folder / "items.csv"
    command = [sys.executable, "-m", "scrapy_autoextract", "crawl", start, *FAST, "-o", "items.csv", *flags]
    environment = os.environ | {"PYTHONPATH": sys.argv[1], "http_proxy": site.url, "no_proxy": ""}
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        if stop:
            wait_until(lambda: items.exists() and items.read_bytes().count(b"gazette.test/story/") >= 8)
            time.sleep(1)
            process.send_signal(stop)
            time.sleep(0.5)
            released.set()


def crawl_with_redis(name, stop):
    (OUT / name).mkdir(parents=True)
    with subprocess.Popen(
        ["redis-server", "--bind", "127.0.0.1", "--port", REDIS_PORT], cwd=OUT / name
    ) as server:
        time.sleep(1)
        crawl(name, ["--state", f"redis://127.0.0.1:{REDIS_PORT}/0"], stop)
        server.terminate()  # which writes dump.rdb


if __name__ == "__main__":
    shutil.rmtree(OUT, ignore_errors=True)
    crawl("finished", ["--state", "state.db"])
    crawl("killed", ["--state", "state.db"], signal.SIGKILL)
    crawl(
        "password",
        ["--state", "state.db", "--max-items", "9"],
        start=START.replace("//", "//reader:madeup123@"),
    )
    crawl("paused_job", ["-s", "JOBDIR=job", "-s", "CONCURRENT_REQUESTS=2"], signal.SIGTERM)
    crawl_with_redis("redis_finished", None)
    crawl_with_redis("redis_killed", signal.SIGKILL)
