"""Carries cookies between Scrapy's jar and the browser. The jar is the only lasting store."""

from __future__ import annotations

from email.utils import formatdate
from http import cookiejar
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
                    "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly"))),
                }
            )
    return cookies


def for_jar(cookie: Cookie) -> cookiejar.Cookie:
    domain, expires = cookie["domain"], cookie.get("expires", -1)
    has_subdomains = domain.startswith(".")
    return cookiejar.Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain.lstrip(".") else f"{domain.lstrip('.')}.local",
        domain_specified=has_subdomains,
        domain_initial_dot=has_subdomains,
        path=cookie["path"],
        path_specified=True,
        secure=cookie.get("secure", False),
        expires=int(expires) if expires > 0 else None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if cookie.get("httpOnly") else {},
    )


def set_cookie_headers(before: list[Cookie], after: list[Cookie]) -> list[str]:
    """Return headers that put what the page set into the jar, which keeps those that fit the page's host."""
    had = {(cookie["name"], cookie["value"]) for cookie in before}
    return [
        f"{cookie['name']}={cookie['value']}; Path={cookie['path']}"
        + (f"; Domain={cookie['domain']}" if cookie["domain"].startswith(".") else "")
        + (f"; Expires={formatdate(cookie['expires'], usegmt=True)}" if cookie["expires"] > 0 else "")
        + "; Secure" * cookie["secure"]
        + "; HttpOnly" * cookie["httpOnly"]
        for cookie in after
        if (cookie["name"], cookie["value"]) not in had
    ]
