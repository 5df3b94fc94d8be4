"""Carries cookies between Scrapy's jar and the browser. The jar is the only lasting store."""

from __future__ import annotations

from email.utils import formatdate
from typing import TYPE_CHECKING, Any

from ..crawling.scope import host_of, is_under, registered_domain

if TYPE_CHECKING:
    from scrapy import Request

    from .job import Engine

Cookie = dict[str, Any]


def cookies_for(engine: Engine, request: Request) -> list[Cookie]:
    """Return the site's cookies, for all of its paths and hosts: its scripts may ask any of them."""
    host = host_of(request.url)
    if (jar := engine.cookies(request)) is None:
        pairs = (
            pair.partition("=")
            for pair in (request.headers.get("Cookie") or b"").decode("latin-1").split(";")
        )
        return [
            {"name": name.strip(), "value": value, "domain": host, "path": "/"}
            for name, _, value in pairs
            if name
        ]
    cookies = []
    for cookie in jar:
        # The standard library's jar files a host with no dot under "host.local".
        domain = host if cookie.domain.lstrip(".") in (f"{host}.local", "") else cookie.domain
        if is_under(domain.lstrip("."), [registered_domain(host)]) and not cookie.is_expired():
            value = cookie.value or ""
            cookies.append(
                {
                    "name": cookie.name,
                    "value": value,
                    "domain": domain,
                    "path": cookie.path,
                    "secure": cookie.secure,
                }
            )
    return cookies


def set_cookie_headers(before: list[Cookie], after: list[Cookie]) -> list[str]:
    """Return headers that put what the page set into the jar, which keeps those that fit the page's host."""
    had = {(cookie["name"], cookie["value"]) for cookie in before}
    return [
        f"{cookie['name']}={cookie['value']}; Path={cookie['path']}"
        + (f"; Domain={cookie['domain']}" if cookie["domain"].startswith(".") else "")
        + (f"; Expires={formatdate(cookie['expires'], usegmt=True)}" if cookie["expires"] > 0 else "")
        + ("; Secure" if cookie["secure"] else "")
        for cookie in after
        if (cookie["name"], cookie["value"]) not in had
    ]
