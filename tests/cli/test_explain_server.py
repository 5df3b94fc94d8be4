import json
import threading
from http.client import HTTPConnection

import pytest

from scrapy_autoextract.explain.editing import Editor, Page
from scrapy_autoextract.explain.hints_file import HintsFile
from scrapy_autoextract.explain.server import ViewServer
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.options.settings import RunOptions
from tests.sites import listing

URL = "https://news.example/news/"
MINE = b"# mine\r\nversion = 1\r\n"
TABLE = '[[hint]]\nentry.title = "time"\n'
CLICK = {"page": 0, "revision": 0, "tables": TABLE, "draft": {}}


@pytest.fixture
def hints(tmp_path):
    (path := tmp_path / "hints.toml").write_bytes(MINE)
    return path


def editor_of(hints, html=None, download=None):
    page = Page(URL, parse(html or listing([3, 2, 1]), URL), [], "list")
    return Editor(page, RunOptions(), HintsFile(hints), download)


@pytest.fixture
def server(hints):
    with ViewServer(editor_of(hints), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def post(server, body, path=None, **headers):
    own = f"127.0.0.1:{server.server_port}"
    headers = {"Host": own, "Origin": f"http://{own}"} | headers
    connection = HTTPConnection(own)
    try:
        sent = {name: value for name, value in headers.items() if value}
        connection.request("POST", path or f"{server.folder}save", json.dumps(body).encode(), sent)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_views_own_requests_change_the_file(server, hints):
    refused = [
        post(server, CLICK, Origin="https://other.example"),
        post(server, CLICK, Origin=None),
        post(server, CLICK, Host="other.example", Origin="http://other.example"),
        post(server, CLICK, "/save"),
        post(server, CLICK | {"page": 5}),
        post(server, CLICK | {"tables": None}),
    ]

    assert (server.server_address[0], refused) == ("127.0.0.1", [403, 403, 403, 403, 400, 400])
    assert hints.read_bytes() == MINE
    assert post(server, CLICK) == 200
    assert hints.read_bytes() == MINE + b'\r\n[[hint]]\r\nentry.title = "time"\r\n'


def test_undoing_every_click_restores_the_file(hints):
    editor = editor_of(hints)

    editor.save(0, 0, TABLE, {})
    editor.save(0, 1, "", {})

    assert hints.read_bytes() == MINE


@pytest.mark.parametrize(
    ("edit", "revision", "tables", "notice"),
    [
        (b"# more\n", 1, "", "was edited"),
        (b"lsit = 1\n", 1, "", "cannot be used"),
        (b"", 0, "", "Another tab"),
        (b"", 1, '[[hint]]\nlist = "a["\n', "expected a CSS selector"),
    ],
)
def test_click_that_would_lose_work_or_break_the_file_is_not_saved(hints, edit, revision, tables, notice):
    editor = editor_of(hints)
    editor.save(0, 0, TABLE, {})
    hints.write_bytes(content := hints.read_bytes() + edit)

    assert notice in editor.save(0, revision, tables, {})["state"]["notice"]
    assert hints.read_bytes() == content


def test_other_pages_come_only_from_the_same_host_and_are_asked_for_once(hints):
    asked = []
    html = listing([3, 2, 1], "https://other.example/2", links={2: "https://other.example/story/2.html"})
    editor = editor_of(hints, html, lambda urls, role: asked.extend(urls) or {})

    editor.like_pages(0)

    assert "could not be read" in editor.like_pages(0)
    assert asked == [f"https://news.example/story/{n}.html" for n in (3, 1)]
