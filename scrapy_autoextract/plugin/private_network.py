"""Keeps a page from steering the crawler to a loopback or private address."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy.exceptions import IgnoreRequest

from ..crawling.model import Refusal
from ..crawling.scope import host_of, is_under

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Collection

_PRIVATE_DOMAINS = ("internal", "local", "localdomain", "lan", "home", "corp", "intranet", "home.arpa", "svc")
_NAT64 = ip_network("64:ff9b::/96")


class Refused(Refusal, IgnoreRequest):
    """Scrapy does not retry a request that is refused with this."""


async def resolve(host: str) -> list[str]:
    """Use Scrapy's own resolver, so that the connection gets the same, checked address from its cache."""
    from twisted.internet import reactor

    receiver = _Receiver()
    reactor.nameResolver.resolveHostName(receiver, host)
    await receiver.done.wait()
    return receiver.addresses


class AddressGuard:
    def __init__(
        self, private_hosts: Collection[str], resolver: Callable[[str], Awaitable[list[str]]] = resolve
    ) -> None:
        self._private_hosts = private_hosts
        self._resolver = resolver
        self._starts: set[tuple[str, int | None]] = set()

    def started_at(self, url: str) -> None:
        self._starts.add(_endpoint(url))

    async def check(self, url: str, *, proxied: bool) -> list[str]:
        """Return the addresses of the host of *url*, or raise `Refused`.

        A proxy may know names that we cannot look up, so behind one a name that only a private network has is refused.
        """
        host, port = _endpoint(url)
        is_allowed = (host, port) in self._starts or is_under(host, self._private_hosts)
        addresses = _written_out(host) or ([] if proxied and is_allowed else await self._resolver(host))
        if (
            proxied
            and not (addresses or is_allowed)
            and ("." not in host or is_under(host, _PRIVATE_DOMAINS))
        ):
            raise Refused(
                "private_address", f"{host} is a private name; AUTOEXTRACT_PRIVATE_HOSTS can allow it"
            )
        if (host, port) in self._starts:
            self._starts.update((address, port) for address in addresses)
        elif not is_allowed:
            for address in addresses:
                if not is_public(address) and (address, port) not in self._starts:
                    raise Refused(
                        "private_address",
                        f"{host} is at the private address {address}; AUTOEXTRACT_PRIVATE_HOSTS can allow it",
                    )
        return addresses


def is_public(written: str) -> bool:
    """Return whether an address is on the open internet, however it is wrapped in IPv6.

    >>> [is_public(address) for address in ("127.0.0.2", "::ffff:127.0.0.1", "64:ff9b::7f00:1")]
    [False, False, False]
    """
    address = ip_address(written)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def _endpoint(url: str) -> tuple[str, int | None]:
    """The default ports count as one, so that a site may redirect from http to https."""
    port = urlsplit(url).port
    return host_of(url), None if port in (80, 443) else port


def _written_out(host: str) -> list[str]:
    if host.rpartition(".")[2] == "localhost":
        return ["127.0.0.1", "::1"]
    with suppress(ValueError):
        return [str(ip_address(host))]
    with suppress(OSError, ValueError):
        return [socket.inet_ntoa(socket.inet_aton(host))]  # 2130706433, 0x7f.1 and the like
    return []


class _Receiver:
    """Twisted's ``IResolutionReceiver``."""

    def __init__(self) -> None:
        self.addresses: list[str] = []
        self.done = asyncio.Event()

    def resolutionBegan(self, resolution: Any) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self.addresses.append(address.host)

    def resolutionComplete(self) -> None:
        self.done.set()
