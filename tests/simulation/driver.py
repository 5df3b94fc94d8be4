"""The simulation's only contact with the crawl. Each run is a forked process that reaches the world through a proxy."""

import json
import multiprocessing
import os
import time
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module

import time_machine

import scrapy_autoextract
from scrapy_autoextract import cli, extract_detail, extract_rows
from tests.simulation.messages import Dropped
from tests.sites import ENVIRONMENT, FAST, article, listing

IS_SLOW = True  # the suite then plays only a few scenarios
LONGEST_RUN = 60  # seconds


def run(world, urls, settings, state_path, now, kill_after=None, fail_outputs=False):
    """Crawl once at the time *now*, and return the items that were stored and the report.

    *settings* are named as spider arguments are. The run is killed when it makes request number *kill_after*, and its
    report is then None. With *fail_outputs*, no item can be stored. A run that does not end raises `TimeoutError`.
    """
    _load_once()
    items, report = state_path.with_name("items.jsonl"), state_path.with_name("report.json")
    for path in items, report:
        path.unlink(missing_ok=True)
    arguments = ["crawl", *urls, *FAST, "--state", state_path, "--report", report, "--render", "never"]
    arguments += ["-o", "/dev/full:jsonlines" if fail_outputs else items, "-s", f"LOG_FILE={os.devnull}"]
    arguments += [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    with HTTPServer(("127.0.0.1", 0), _Proxy) as server:
        server.world, server.timeout = world, 0.01
        child = multiprocessing.get_context("fork").Process(
            target=_crawl, args=(arguments, server.server_port, now)
        )
        child.start()
        deadline = time.monotonic() + LONGEST_RUN
        try:
            while child.is_alive() and len(world.log) != kill_after:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it was still running after {LONGEST_RUN} seconds")
                server.handle_request()
        finally:
            child.kill()
            child.join()
    lines = items.read_bytes().split(b"\n")[:-1] if items.exists() else []
    return list(map(json.loads, lines)), json.loads(report.read_bytes()) if report.exists() else None


@cache
def _load_once():
    """Load what every forked run would otherwise load for itself."""
    for module in "babel.dates", "scrapy.core.downloader.handlers.http11", "scrapy.crawler":
        import_module(module)
    for name in "Addon", "AutoSpider":
        getattr(scrapy_autoextract, name)
    extract_detail(article(1))
    extract_rows(listing(range(5)))


def _crawl(arguments, port, now):
    os.environ.clear()
    os.environ.update(ENVIRONMENT, http_proxy=f"http://127.0.0.1:{port}")
    with open(os.devnull, "w") as nowhere, time_machine.travel(now):
        os.dup2(nowhere.fileno(), 2)
        cli.main(list(map(str, arguments)))


class _Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(Dropped, ConnectionError):
            status, headers, body = self.server.world.respond(self.command, self.path, dict(self.headers))
            self.send_response_only(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
