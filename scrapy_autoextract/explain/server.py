"""Serves the view to this machine alone, and takes changes from that view alone."""

from __future__ import annotations

import json
import logging
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .editing import Editor

logger = logging.getLogger(__name__)

_MOST_BYTES = 1_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ViewServer(ThreadingHTTPServer):
    def __init__(self, editor: Editor, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.editor = editor
        # Other users of this machine can reach the port, but cannot guess the path.
        self.folder = f"/{secrets.token_urlsafe(16)}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.folder}"


class _Handler(BaseHTTPRequestHandler):
    server: ViewServer
    timeout = 30

    def do_GET(self) -> None:
        if self._action() == "":
            self._send(HTTPStatus.OK, self.server.editor.html(), "text/html")
        else:
            self._send(HTTPStatus.FORBIDDEN, "Open the whole address that the command printed.")

    def do_POST(self) -> None:
        action, length = self._action(), self.headers.get("Content-Length", "")
        if action is None or self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self._send(HTTPStatus.FORBIDDEN, "Only the view itself may make changes.")
        elif not length.isdecimal() or len(length) > 9 or int(length) > _MOST_BYTES:
            self._send(HTTPStatus.BAD_REQUEST, f"Expected a body of at most {_MOST_BYTES} bytes.")
        else:
            try:
                asked = json.loads(self.rfile.read(int(length)))
            except (ValueError, RecursionError):
                asked = None
            try:
                answer = self._answer(action, asked)
            except Exception as error:
                logger.exception("The view could not be updated")
                self._send(HTTPStatus.INTERNAL_SERVER_ERROR, f"The command failed: {error!r}")
                return
            if answer is None:
                self._send(HTTPStatus.BAD_REQUEST, "This is not a request that the view makes.")
            else:
                self._send(HTTPStatus.OK, json.dumps(answer), "application/json")

    def _action(self) -> str | None:
        """Return what follows the secret in the path, or ``None`` if the secret or the host is wrong."""
        # Checking the host stops a site that points its own name at this machine. A tunnel may change the port.
        host, folder = self.headers.get("Host", "").partition(":")[0], self.server.folder
        has_secret = secrets.compare_digest(self.path[: len(folder)].encode(), folder.encode())
        return self.path[len(folder) :] if has_secret and host in ("127.0.0.1", "localhost") else None

    def _answer(self, action: str, asked: Any) -> dict[str, Any] | None:
        editor = self.server.editor
        if not (isinstance(asked, dict) and editor.has_page(page := asked.get("page", -1))):
            return None
        match action, asked:
            case "click", {"revision": int(revision), "key": str(key), "values": list(values)}:
                return editor.click(page, revision, key, values, in_section=bool(asked.get("inSection")))
            case "remove", {"revision": int(revision), "order": int(order)}:
                return editor.remove(page, revision, order)
            case "confirm", {"revision": int(revision), "order": int(order)}:
                return editor.confirm(page, revision, order)
            case "undo", {"revision": int(revision), "everything": bool(everything)}:
                return editor.undo(page, revision, everything=everything)
            case "show", {"role": "list" | "detail" | None}:
                return editor.show(page, asked["role"])
            case "like", _:
                return {"html": editor.like_pages(page)}
        return None

    def _send(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode("utf-8", "replace")
        headers = {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        try:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            logger.debug("The tab was closed before its answer was sent")

    def log_message(self, format: str, *args: Any) -> None:
        logger.debug(format, *args)
