"""Addresses as pages write them."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import quote, urljoin, urlsplit

MAX_URL_LENGTH = 8192

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]{0,30}):")
_EDGE_CHARACTERS = "".join(map(chr, range(0x21)))
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_BREAKS = re.compile(r"[\t\r\n]")
_PLAIN_URL = re.compile(r"https?://[\w.-]+(?::[1-5]?\d{1,4})?(?:[/?#]|$)", re.ASCII)
_PLAIN_PATH = re.compile(
    r"((?:\.{1,2}/)*|/)([\w%~-][\w%~.,+-]{0,300}(?:/[\w%~-][\w%~.,+-]{0,300})*/?(?:\?[\w%&=+.,/-]+)?)"
)
_TRACKING_PARAMETER = re.compile(
    r"(?:utm_\w+|mc_[ce]id|[fg]b?clid|[gw]braid|dclid|msclkid|yclid|igshid|_ga|_gl|_hs\w+|mkt_tok|spm|pk_\w+"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|cfid|cftoken|oscsid|zenid)(?:=.*)?"
    r"|(?:s|sid|sess|session)=[0-9a-f]{32}",
    re.IGNORECASE,
)


def absolute_url(href: str, base: str | None) -> str | None:
    """Return *href* resolved against *base*, or ``None`` unless it is a web address.

    With no base, a relative address stays as it is written.

    >>> absolute_url(" ../a.html ", "https://news.example/world/asia/")
    'https://news.example/world/a.html'
    >>> absolute_url("java\\nscript:go()", "https://news.example/") is None
    True
    """
    if len(href) > MAX_URL_LENGTH:
        return None
    href = _BREAKS.sub("", href.strip(_EDGE_CHARACTERS))
    if _PLAIN_URL.match(href):
        return href
    if base and (path := _PLAIN_PATH.fullmatch(href)):
        folder = _folder(base, path[1])
        return folder and folder + path[2]
    return _joined(href, base)


def with_query_in(encoding: str, url: str) -> str:
    """Return *url* with its query in the encoding of the page that links to it, as a browser sends it.

    >>> with_query_in("gbk", "https://a.example/公?k=公#公")
    'https://a.example/公?k=%B9%AB#公'
    """
    if encoding.lower().startswith("utf"):
        return url
    address, mark, fragment = url.partition("#")
    path, question, query = address.partition("?")
    query = _NOT_ASCII.sub(lambda match: quote(match[0], "", encoding, "xmlcharrefreplace"), query)
    return path + question + query + mark + fragment


@lru_cache(maxsize=64)
def _folder(base: str, start: str) -> str | None:
    """Joining costs a lot, so the plain paths that start alike share one join."""
    url = _joined(start + "x", base)
    return url and url[:-1]


def _joined(href: str, base: str | None) -> str | None:
    scheme = _SCHEME.match(href)
    if not href or (scheme and scheme[1].lower() not in ("http", "https")):
        return None
    try:
        # Joining drops an empty query or fragment, which may leave spaces at the end.
        url = urljoin(base or "", href).rstrip(_EDGE_CHARACTERS)
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port  # raises unless the port is a number in range
    except ValueError:
        return None
    return url if not parts.scheme or (parts.scheme in ("http", "https") and host) else None


def is_tracking_parameter(pair: str) -> bool:
    """Return whether one ``name=value`` pair of a query names a campaign or a session, and not the page.

    Stored keys leave these pairs out, so a change here changes the keys of pages that were already seen.

    >>> is_tracking_parameter("utm_source=mail"), is_tracking_parameter("s=ferry")
    (True, False)
    """
    return bool(_TRACKING_PARAMETER.fullmatch(pair))


def is_route(fragment: str) -> bool:
    """Return whether a fragment names a page of a single-page application, not a place in a page."""
    return fragment.startswith(("/", "!")) and len(fragment) > 1
