"""A small invented site, for the demo, the example project and the tests."""

from __future__ import annotations

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from .access_pages import LOGIN, MEMBERS, SEARCH, Forms, archive_pages, member_pages
from .guide_pages import docs_pages, forum_pages, notice_pages, shop_pages
from .news_pages import news_pages
from .stories import SCRIPTED_SECTIONS, STATIC_SECTIONS

__all__ = ["SCRIPTED_SECTIONS", "STATIC_SECTIONS", "DemoServer"]


class DemoServer(ThreadingHTTPServer):
    """Serves on loopback while it is entered. Port 0 is any free one."""

    request_queue_size = 64

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = news_pages() | notice_pages() | shop_pages() | forum_pages() | docs_pages()
        self.pages |= archive_pages() | member_pages()
        self.forms = Forms()
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True)

    def __enter__(self) -> DemoServer:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def wait(self) -> None:
        self._thread.join()


class _Handler(BaseHTTPRequestHandler):
    server: DemoServer

    def do_GET(self) -> None:
        forms = self.server.forms
        if self.path.startswith(MEMBERS) and forms.session not in self.headers.get("Cookie", ""):
            self._send("", 302, {"Location": LOGIN})
        elif self.path in (LOGIN, SEARCH):
            self._send(forms.login_page() if self.path == LOGIN else forms.search_page({}))
        elif page := self.server.pages.get(self.path):
            self._send(page)
        else:
            self._send("Not found", 404)

    def do_POST(self) -> None:
        forms = self.server.forms
        sent = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        if self.path == SEARCH:
            self._send(forms.search_page(sent))
        elif forms.accepts(sent):
            self._send(
                "", 303, {"Location": MEMBERS, "Set-Cookie": f"session={forms.session}; Path=/; HttpOnly"}
            )
        else:
            self._send(forms.login_page("The name or the password is wrong."))

    def _send(self, page: str, status: int = 200, headers: dict[str, str] | None = None) -> None:
        body = page.encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header(
            "Content-Type", f"text/{'plain' if self.path.endswith('.txt') else 'html'}; charset=utf-8"
        )
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: the crawl's report says what was fetched."""
