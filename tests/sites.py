"""Loopback sites, and real crawls of them in processes of their own."""

import json
import os
import subprocess
import sys
import textwrap
import threading
import time
from dataclasses import dataclass, field
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tests import forking

TOPICS = "harbour orchard railway library market theatre bridge garden museum school clinic ferry".split()  # noqa: SIM905
FAST = ["-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile the package
ENVIRONMENT["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = (
    ""  # or a spider's first cookie makes Scrapy download that list
)


def title(n):
    return f"Council approves {TOPICS[n % 12]} plan number {n}"


def day(n):
    """Higher numbers are newer."""
    return str(date(2024, 1, 1) + timedelta(days=3 * n))


def paragraphs(n):
    topic = TOPICS[n % 12]
    return [
        f"The council approved plan {n} for the {topic} on Tuesday, after a debate that ran late into the evening.",
        f"Work on the {topic} should take {n + 2} weeks, officials said, and neighbours will be told of any detours.",
        f"Opponents of plan {n} fear that costs will rise, but they agreed to wait for the first report in autumn.",
    ]


def frame(main, name="News", head=""):
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{name} | Gazette</title>{head}</head><body>
<header><nav><a href="/">Home</a> <a href="/news/">News</a> <a href="/tag/town/">Town</a> <a href="/about/">About</a></nav></header>
<main>{main}</main><footer><a href="/about/">About us</a> © Gazette</footer></body></html>"""


def story(n, lines=None, after="", dated=True):
    body = "".join(f"<p>{line}</p>" for line in lines or paragraphs(n))
    when = f'<time datetime="{day(n)}">{day(n)}</time>' if dated else ""
    return f'<article><h1>{title(n)}</h1>{when}<div class="content">{body}</div>{after}</article>'


def article(n, head="", **options):
    return frame(story(n, **options), title(n), head)


def teasers(numbers, links=None, dated=True):
    return "".join(
        f'<article class="post"><h2><a href="{(links or {}).get(n, f"/story/{n}.html")}">{title(n)}</a></h2>'
        + (f"<time>{day(n)}</time>" if dated else "")
        + f"<p>{paragraphs(n)[0]}</p></article>"
        for n in numbers
    )


def listing(numbers, following=None, after="", **options):
    pager = (
        f'<div class="pagination"><a rel="next" href="{following}">Next page</a></div>' if following else ""
    )
    return frame(f'<h1>News</h1><div id="posts">{teasers(numbers, **options)}</div>{pager}{after}')


def news(count, size=5, **options):
    """A paged list of stories `count` down to 1, with a menu that leads to a tag page and an about page."""
    numbers = list(range(count, 0, -1))
    paths = ["/news/", *(f"/news/page/{n + 2}/" for n in range((count - 1) // size)), None]
    pages = {
        path: listing(numbers[i * size :][:size], paths[i + 1], **options)
        for i, path in enumerate(paths[:-1])
    }
    about = "<h1>About</h1><p>The Gazette has reported on the town for many years, and is owned by its readers.</p>"
    return (
        pages
        | {f"/story/{n}.html": article(n) for n in numbers}
        | {"/about/": frame(about, "About"), "/tag/town/": listing(numbers[:4])}
    )


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


def redirect(url):
    return Reply(status=302, headers={"Location": url})


@dataclass
class Seen:
    path: str
    headers: dict
    time: float


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a `Reply`, or a function of the request's handler. "*" takes the rest."""

    request_queue_size = 128

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.seen = pages, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [seen.path for seen in self.seen]

    def handle_error(self, *_):
        pass  # a crawler may hang up whenever it likes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        pages = self.server.pages
        self.server.seen.append(
            Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, time.monotonic())
        )
        reply = (
            pages.get(self.path)
            or pages.get(urlsplit(self.path).path)
            or pages.get("*")
            or Reply("Not found", 404)
        )
        reply = reply(self) if callable(reply) else reply
        if reply is None:
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@dataclass
class Result:
    status: int
    out: str
    log: str
    items: list
    report: dict

    @property
    def numbers(self):
        """Of the stories that came out, repeats included."""
        return sorted(int(item["title"].split()[-1]) for item in self.items)

    @property
    def site(self):
        (only,) = self.report["sites"].values()
        return only

    def item(self, ending):
        (found,) = [item for item in self.items if item["url"].endswith(ending)]
        return found


def read_items(path):
    return (
        [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
        if path.exists()
        else []
    )


class Runner:
    def __init__(self, folder: Path):
        self.folder, self.items, self.report = folder, folder / "items.jsonl", folder / "report.json"

    def run(self, *command, env=None, stdin="", cwd=None):
        self.items.unlink(missing_ok=True)
        self.report.unlink(missing_ok=True)
        command, cwd = list(map(str, command)), cwd or self.folder
        # Some variables are read only when Python starts, so a test that sets any gets a fresh process.
        if forking.IS_AVAILABLE and command[0] == "-m" and env is None:
            done = forking.run_module(command[1:], cwd, ENVIRONMENT, stdin, timeout=180)
        else:
            done = subprocess.run(
                [sys.executable, *command], cwd=cwd, env=ENVIRONMENT | (env or {}), input=stdin,
                capture_output=True, encoding="utf-8", timeout=180,
            )  # fmt: skip
        print(done.stderr)
        report = json.loads(self.report.read_text(encoding="utf-8")) if self.report.exists() else {}
        return Result(done.returncode, done.stdout, done.stderr, read_items(self.items), report)

    def command(self, *arguments, **options):
        return self.run("-m", "scrapy_autoextract", *arguments, **options)

    def crawl(self, *arguments, **options):
        return self.command("crawl", *FAST, "-O", self.items, "--report", self.report, *arguments, **options)

    def stored(self):
        return read_items(self.items)

    def start_crawl(self, *arguments, output=None, launcher=("-m", "scrapy_autoextract"), **options):
        command = [sys.executable, *launcher, "crawl", *FAST, "-o", output or self.items, *arguments]
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, env=ENVIRONMENT, **options)

    def spider(self, code, *arguments, hosts=None, **options):
        """Run the spider that *code* defines. *hosts* replaces name lookup: no other name resolves."""
        prelude = "import scrapy\nimport scrapy_autoextract as auto\n"
        if hosts:
            prelude += (
                f"import socket\nsocket.gethostbyname = {hosts | {'127.0.0.1': '127.0.0.1'}}.__getitem__\n"
            )
        (self.folder / "spider.py").write_text(prelude + textwrap.dedent(code), encoding="utf-8")
        settings = [
            'ADDONS={"scrapy_autoextract.Addon": 500}',
            f"AUTOEXTRACT_REPORT={self.report}",
            "LOG_LEVEL=INFO",
            "TELNETCONSOLE_ENABLED=0",
            "REMOTE_CONTROL_ENABLED=0",
        ]
        flags = [part for setting in settings for part in ("-s", setting)]
        return self.run(
            "-m", "scrapy", "runspider", "spider.py", "-O", self.items, *flags, *arguments, **options
        )


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
