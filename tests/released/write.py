"""Writes a release's files again: ``python -m tests.released.write FORMAT CHECKOUT``.

Format 1 is from a checkout of commit c8390ff, and format 2 from one of 0c731e1. In each folder, items.csv has what the run gave.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from tests.conftest import RedisServer
from tests.released import gazette
from tests.sites import ENVIRONMENT, Reply, Site, news, wait_until

ARTICLES = *gazette.CRAWL, gazette.NEWS
SQLITE = "--state", "state.db"
REDIS_PORT = 16391


class Release:
    def __init__(self, checkout, out):
        self.checkout, self.out = checkout, out

    def folder(self, name):
        (self.out / name).mkdir(parents=True, exist_ok=True)
        return self.out / name

    def crawl(self, name, *command, pages=None, stop=None):
        """With *stop*, the older articles stall, and that signal is sent once the newer ones are stored."""
        released, items = threading.Event(), self.folder(name) / "items.csv"
        pages = pages or news(30) | {"/story/27.html": Reply(status=500)}
        if stop:
            for path in "/news/page/5/", *(f"/story/{n}.html" for n in range(1, 19)):
                pages[path] = lambda _, page=pages[path]: released.wait(60) and page
        site = Site(pages)
        environment = ENVIRONMENT | {
            "PYTHONPATH": os.fspath(self.checkout),
            "PYTHONDONTWRITEBYTECODE": "1",
            "http_proxy": site.url,
        }
        command = sys.executable, *command, "-o", items.name
        with subprocess.Popen(command, cwd=items.parent, env=environment) as process:
            if stop:
                wait_until(lambda: items.exists() and items.read_bytes().count(b"gazette.test/story/") >= 8)
                time.sleep(1)
                process.send_signal(stop)
                time.sleep(0.5)
                released.set()

    @contextmanager
    def redis(self, name):
        server = RedisServer(self.folder(name), REDIS_PORT)
        server.start()
        try:
            yield "--state", server.url
        finally:
            server.stop()


def write_articles(release):
    release.crawl("finished", *ARTICLES, *SQLITE)
    release.crawl("killed", *ARTICLES, *SQLITE, stop=signal.SIGKILL)
    release.crawl(
        "paused_job", *ARTICLES, "-s", "JOBDIR=job", "-s", "CONCURRENT_REQUESTS=2", stop=signal.SIGTERM
    )
    for name, stop in ("redis_finished", None), ("redis_killed", signal.SIGKILL):
        with release.redis(name) as state:
            release.crawl(name, *ARTICLES, *state, stop=stop)


def write_format_1(release):
    start = gazette.NEWS.replace("//", "//reader:madeup123@")
    release.crawl("password", *gazette.CRAWL, start, *SQLITE, "--max-items", "9")


def write_format_2(release):
    release.crawl("database", *ARTICLES, *SQLITE, "-o", "items.db", pages=news(6))
    release.crawl("rows", *gazette.ROWS, *SQLITE, pages=gazette.tables())
    with release.redis("redis_rows") as state:
        release.crawl("redis_rows", *gazette.ROWS, *state, pages=gazette.tables())
    release.crawl("posts", *gazette.POSTS, *SQLITE, pages=gazette.threads())
    spider = release.folder("two_lists") / "spider.py"
    spider.write_text(gazette.TWO_LISTS_SPIDER, encoding="utf-8")
    release.crawl("two_lists", *gazette.TWO_LISTS, "-a", "state=state.db", pages=gazette.tables())
    spider.unlink()


if __name__ == "__main__":
    writers = {"1": write_format_1, "2": write_format_2}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=writers)
    parser.add_argument("checkout", type=Path)
    options = parser.parse_args()
    release = Release(options.checkout.resolve(), Path(__file__).parent / f"format_{options.format}")
    shutil.rmtree(release.out, ignore_errors=True)
    write_articles(release)
    writers[options.format](release)
