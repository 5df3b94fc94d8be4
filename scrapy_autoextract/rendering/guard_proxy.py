"""A loopback proxy that lives as long as one browser context.

Playwright's routes miss redirects, workers and WebSockets. Every connection of the page comes
through here, where its address is checked and the user's proxy is applied.
"""

from __future__ import annotations

import asyncio
import base64
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from ..crawling.model import Refusal

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request

    from .crawl_link import CrawlLink

    UpstreamFor = Callable[[str], "Upstream | None"]
    OnRefusal = Callable[[str, str], None]

_END_OF_HEAD = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"keep-alive:", b"proxy-")
_BROKEN = (OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError)

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass(frozen=True)
class Upstream:
    server: str
    authorization: bytes | None

    def for_playwright(self) -> dict[str, str]:
        if not self.authorization:
            return {"server": self.server}
        username, _, password = (
            base64.b64decode(self.authorization.split()[-1]).decode("latin-1").partition(":")
        )
        return {"server": self.server, "username": username, "password": password}


def upstream_for(request: Request, url: str, *, from_environment: bool) -> Upstream | None:
    """Return the proxy that Scrapy would use for *url*, had *request* asked for it."""
    if "proxy" in request.meta and not request.meta.get("_scheme_proxy"):
        proxy = request.meta["proxy"]
        return Upstream(proxy, request.headers.get("Proxy-Authorization")) if proxy else None
    target = urlsplit(url)
    written = from_environment and not proxy_bypass(target.hostname or "") and getproxies().get(target.scheme)
    if not written:
        return None
    parts = urlsplit(written if "://" in written else f"http://{written}")
    login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}".encode("latin-1", "replace")
    authorization = b"Basic " + base64.b64encode(login) if parts.username else None
    return Upstream(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", authorization)


class GuardProxy:
    def __init__(self, crawl: CrawlLink) -> None:
        self._crawl = crawl
        self._render: tuple[UpstreamFor, OnRefusal] | None = None
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()

    async def open(self) -> dict[str, str]:
        """Return the ``proxy`` option of a browser context."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return {
            "server": f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}",
            "bypass": "<-loopback>",
        }

    def serve(self, upstream: UpstreamFor, refused: OnRefusal) -> None:
        self._render = upstream, refused

    def rest(self) -> None:
        """Close every connection, and accept none until the next render."""
        self._render = None
        for connection in self._connections:
            connection.cancel()

    def close(self) -> None:
        self.rest()
        if self._server:
            self._server.close()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._render is None:
            writer.close()
            return
        connection = asyncio.create_task(self._serve(reader, writer, *self._render))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        upstream_of: UpstreamFor,
        refused: OnRefusal,
    ) -> None:
        with suppress(*_BROKEN):  # the browser sees the connection drop, as it would with no proxy
            first, *headers = (await reader.readuntil(_END_OF_HEAD)).rstrip().split(b"\r\n")
            method, target, version = first.decode("latin-1").split(" ")
            tunnel = method == "CONNECT"
            url = f"{'http' if target.endswith(':80') else 'https'}://{target}/" if tunnel else target
            upstream = upstream_of(url)
            try:
                far_reader, far_writer = await self._connect(url, upstream)
            except Refusal as refusal:
                refused(url, refusal.reason)
                return
            if tunnel and not upstream:
                writer.write(b"HTTP/1.1 200 Connected" + _END_OF_HEAD)
            else:
                if not upstream:
                    first = f"{method} /{target.split('/', 3)[-1]} {version}".encode("latin-1")
                login = (
                    [b"Proxy-Authorization: " + upstream.authorization]
                    if upstream and upstream.authorization
                    else []
                )
                far_writer.write(_head(first, headers, login if tunnel else [*login, b"Connection: close"]))
            sending = asyncio.create_task(_pipe(reader, far_writer))
            try:
                if not tunnel:
                    # With keep-alive, the browser would send its next request on this connection, even to
                    # another host.
                    status, *fields = (await far_reader.readuntil(_END_OF_HEAD)).rstrip().split(b"\r\n")
                    writer.write(_head(status, fields, [b"Connection: close"]))
                await _pipe(far_reader, writer)
            finally:
                sending.cancel()
                far_writer.close()

    async def _connect(self, url: str, upstream: Upstream | None) -> Streams:
        if self._crawl.is_relayed:  # a WebSocket, say, which the user's download handler cannot carry
            raise Refusal("direct_connection", "it would bypass the download handler")
        addresses = await self._crawl.check_address(url, proxied=upstream is not None)
        parts = urlsplit(upstream.server if upstream else url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        if upstream:
            return await asyncio.open_connection(parts.hostname, port, ssl=parts.scheme == "https" or None)
        for address in addresses:
            with suppress(OSError):
                return await asyncio.open_connection(address, port)
        raise OSError(f"cannot connect to {parts.hostname}")


def _head(first: bytes, headers: list[bytes], added: list[bytes]) -> bytes:
    kept = [header for header in headers if not header.lower().startswith(_HOP_HEADERS)]
    return b"\r\n".join([first, *kept, *added]) + _END_OF_HEAD


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
