"""A small invented site, for the demo, the example project and the tests."""

from __future__ import annotations

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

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
        page = self.server.pages.get(self.path)
        body = (page or "Not found").encode()
        self.send_response(200 if page else 404)
        self.send_header(
            "Content-Type", f"text/{'plain' if self.path.endswith('.txt') else 'html'}; charset=utf-8"
        )
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: the crawl's report says what was fetched."""
