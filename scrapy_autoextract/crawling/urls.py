"""What can be told from a URL alone: which page it identifies, and what kind of page that is."""

from __future__ import annotations

import re
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote, urlsplit

from ..extraction.document.urls import is_route, is_tracking_parameter

_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\(\w+\)\)", re.IGNORECASE)
_INDEX = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
_COPY_PATH = re.compile(r"/(?:amp|print|printable)(?=/|$)|[._-](?:amp|print)(?=\.\w+$|$)", re.IGNORECASE)
_COPY_QUERY = re.compile(r"(?:amp|print\w*)(?:=.*)?|\w+=(?:amp|print\w*)", re.IGNORECASE)
_INDEX_PAGE = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|users?|taxonomy/term)(?:/[^/]+)?$|/archives?$|/page/?\d{1,4}$"
    r"|^(?:/archives?)?/(?:19|20)\d\d(?:/\d\d?){0,2}$",
    re.IGNORECASE,
)
_NO_ARTICLE = re.compile(
    r"/(?:log-?(?:in|out)|sign-?(?:in|out|up)|register|cart|checkout|search|wp-admin|wp-login)(?:\.\w+)?(?:/|$)",
    re.IGNORECASE,
)
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|json|mp[34]|avi|mov|zip|rar|7z|gz|tgz|exe|dmg|apk|pdf|docx?|xlsx?"
    r"|pptx?)$",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    r"[?&](?:\w{0,9}(?:month|year|week|day|date)|ym)=|/(?:19|20)\d\d(?:[/-]\d\d?){1,2}$"
    r"|/calendar(?:[/\d-]*$|\?|\.\w+)",
    re.IGNORECASE,
)
_NAMESPACE = re.compile(r"[/=]([^\W\d]+(?:[_ ][^\W\d]+)?):[^\s_/]")
_TOKEN = re.compile(r"=(?=[^&]{0,500}\d)[\w%.=-]{16}|(?i:cursor|token)\w{0,20}=")
_DIGITS = re.compile(r"\d+")


@lru_cache(4096)
def url_key(url: str, telling: tuple[str, ...] = ()) -> str:
    """Return the same string for all spellings of one page's address.

    *telling* names parameters that tell this list's entries apart, although they look like tracking ones or are
    not in UTF-8.

    >>> url_key("https://www.News.example/a/index.html?utm_source=x&p=2&id=7#top")
    'news.example/a?id=7&p=2'
    """
    parts = urlsplit(url)
    pairs = filter(None, parts.query.split("&"))
    query = sorted(
        unquote(pair, errors="backslashreplace" if is_telling else "replace")
        for pair in pairs
        if (is_telling := pair.partition("=")[0] in telling) or not is_tracking_parameter(pair)
    )
    route = f"#{parts.fragment}" if is_route(parts.fragment) else ""
    return site_of(url) + _path(url) + (f"?{'&'.join(query)}" if query else "") + route


def original_key(url: str, telling: tuple[str, ...] = ()) -> str:
    """Return the `url_key` of the page that *url* would be a print or AMP copy of.

    >>> original_key("https://amp.news.example/a/amp/?id=7&view=print")
    'news.example/a?id=7'
    """
    path, _, query = url_key(url, telling).partition("?")
    query = "&".join(pair for pair in query.split("&") if not _COPY_QUERY.fullmatch(pair))
    return _COPY_PATH.sub("", path.removeprefix("amp.")) + (f"?{query}" if query else "")


@lru_cache(4096)
def site_of(url: str) -> str:
    host = urlsplit(url).netloc.rpartition("@")[2].lower()
    return host.removeprefix("www.").removesuffix(":80").removesuffix(":443")


def shape_of(url: str) -> str:
    """Return the URL's pattern, or *shape*, which the pages made from one template have in common.

    >>> shape_of("https://news.example/world/2024/05/a-story.html")
    'news.example/world/0/0/*.html'
    >>> shape_of("https://news.example/view.php?id=7")
    'news.example/view.php?id'
    """
    parts = urlsplit(url)
    *folders, last = (_path(url) + (f"/#{parts.fragment}" if is_route(parts.fragment) else "")).split("/")
    folders = [_DIGITS.sub("0", name) if len(name) < 20 else "*" for name in folders]
    stem, dot, suffix = last.rpartition(".")
    if not (dot and suffix.isalpha() and len(suffix) < 6):
        stem, dot, suffix = last, "", ""
    names = sorted(
        {pair.partition("=")[0] for pair in parts.query.split("&") if not is_tracking_parameter(pair)}
    )
    query = "&".join(names)
    name = "0" if stem.isdecimal() else stem if query or not stem else "*"
    return site_of(url) + "/".join([*folders, name + dot + suffix]) + (f"?{query}" if query else "")


def namespace_of(url: str) -> str | None:
    """Return the prefix by which a wiki sets its tools and talk pages apart from its articles.

    >>> namespace_of("https://wiki.example/w?title=User_talk:Mill"), namespace_of("https://wiki.example/Mill:_a_history")
    ('User_talk', None)
    """
    parts = urlsplit(url)
    match = _NAMESPACE.search(unquote(f"{parts.path}?{parts.query}"))
    return match[1] if match else None


def looks_like_index(url: str) -> bool:
    """Return whether *url* reads like a tag, category, author or archive page."""
    return bool(_INDEX_PAGE.search(_path(url)))


def looks_like_calendar(url: str) -> bool:
    """Return whether *url* names a day or a month. A calendar has endless such pages."""
    return bool(_CALENDAR.search(url_key(url)))


def is_nested_in_itself(url: str) -> bool:
    """Return whether a relative link has repeated itself in the path, as in ``/a/more/more/more``."""
    names = [name for name in _path(url).split("/") if not name.isdecimal()]
    return len(names) - len(set(names)) > 1


def worth_exploring(url: str, *, by_name: bool = True) -> bool:
    """Return whether a link that is not a list's entry may lead to articles."""
    is_copy = original_key(url) != url_key(url)
    return not (
        is_copy
        or is_nested_in_itself(url)
        or _FILE.search(_path(url))
        or (by_name and _NO_ARTICLE.search(_path(url)))
    )


def has_token(url: str) -> bool:
    """Return whether *url* holds a cursor or a token, on which a later run cannot rely."""
    return bool(_TOKEN.search(url))


def digest(*parts: str | None) -> str:
    return blake2b(
        "\0".join(part or "" for part in parts).encode(errors="replace"), digest_size=12
    ).hexdigest()


def _path(url: str) -> str:
    return _INDEX.sub(
        "", _PATH_SESSION.sub("", unquote(urlsplit(url).path, errors="backslashreplace"))
    ).rstrip("/")
