"""A generated loopback site, and crawls of it in processes of their own."""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

UNTHROTTLED = [
    "-s",
    "AUTOTHROTTLE_ENABLED=0",
    "-s",
    "DOWNLOAD_DELAY=0",
    "-s",
    "CONCURRENT_REQUESTS_PER_DOMAIN=8",
]
ENVIRONMENT = os.environ | {"no_proxy": "127.0.0.1"}

_WORDS = "the council said that a new harbour plan would open in spring and cost".split()  # noqa: SIM905
_PAGE_SIZE = 50
_SHELL = """<title></title><div id="app"></div><script>
fetch("/data" + location.pathname).then(r => r.text()).then(text => document.documentElement.innerHTML = text);
</script>"""


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, page_at: Callable[[str], bytes | None]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.page_at = page_at
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """Killed crawlers hang up."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        body = self.server.page_at(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, format: str, *args: object) -> None:
        pass


def generated_site(articles: int, scripted: tuple[str, ...] = ()) -> Server:
    """Lists are at ``/list/N`` and articles at ``/story/N``. The *scripted* kinds arrive by script."""

    def page_at(path: str) -> bytes | None:
        kind, _, number = path.removeprefix("/data").strip("/").partition("/")
        if not number.isdecimal():
            return None
        if kind in scripted and not path.startswith("/data"):
            return _SHELL.encode()
        main = _list(int(number), articles) if kind == "list" else _story(int(number))
        return (
            f'<html lang="en"><body><nav><a href="/">Home</a></nav><main>{main}</main></body></html>'.encode()
        )

    return Server(page_at)


def _list(page: int, articles: int) -> str:
    rows = "".join(
        f'<li><h2><a href="/story/{n}">Harbour plan number {n} is approved</a></h2><time>{_when(n)}</time></li>'
        for n in range((page - 1) * _PAGE_SIZE, min(page * _PAGE_SIZE, articles))
    )
    pager = f'<a rel="next" href="/list/{page + 1}">Next page</a>' if page * _PAGE_SIZE < articles else ""
    return f'<h1>News</h1><ul class="posts">{rows}</ul><div class="pagination">{pager}</div>'


def _story(n: int) -> str:
    chance = random.Random(n)
    body = "".join(f"<p>{' '.join(chance.choices(_WORDS, k=40)).capitalize()}.</p>" for _ in range(8))
    return f"<article><h1>Harbour plan number {n} is approved</h1><time>{_when(n)}</time>{body}</article>"


def _when(n: int) -> datetime:
    return datetime(2024, 6, 1) - timedelta(hours=n)


def start_crawl(
    url: str, output: Path, *flags: object, environment: dict[str, str] | None = None
) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "scrapy_autoextract", "crawl", url, "-o", output, *UNTHROTTLED, *flags]
    return subprocess.Popen(
        list(map(str, command)), env=ENVIRONMENT | (environment or {}), stderr=subprocess.DEVNULL
    )


def timed(start: Callable[[], subprocess.Popen[bytes]]) -> tuple[float, float]:
    """Return the seconds on the clock, and those of processor time, which other work disturbs less."""
    began = time.monotonic()
    usage = os.wait4(start().pid, 0)[2]
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime


def count_lines(output: Path) -> int:
    return output.read_bytes().count(b"\n") if output.exists() else 0


def wait_for_lines(output: Path, lines: int, crawl: subprocess.Popen[bytes]) -> None:
    while crawl.poll() is None and count_lines(output) < lines:
        time.sleep(0.5)


def good_urls(*outputs: Path) -> list[str]:
    """A line that a kill cut short is no item."""
    lines = (line for output in outputs for line in output.read_bytes().split(b"\n")[:-1])
    return [item["url"] for item in map(json.loads, lines) if item["status"] == "ok"]


def memory_of(process: psutil.Process) -> float:
    """Return the megabytes of a process and its descendants, shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        for member in process, *process.children(recursive=True):
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total / 1e6
