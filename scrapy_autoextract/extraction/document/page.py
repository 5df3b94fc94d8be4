"""Turns what the caller has into a measured tree, within the limits."""

from __future__ import annotations

import re
from typing import Any, Protocol, TypeAlias

from lxml import etree

from .excess_attributes import without_excess_attributes
from .formulas import write_formulas
from .limits import MAX_BYTES, is_too_large_to_parse, is_too_large_to_read
from .misnesting import repair
from .tree import Refusal, Tree
from .urls import MAX_URL_LENGTH

_FONT_TAG = re.compile(rb"</?font(?:\s[^<>]*)?>", re.IGNORECASE)
_ONLY_A_URL = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_OTHER_FORMAT = re.compile(
    rb"%PDF-|PK\x03\x04|\x89PNG|GIF8[79]a|\xff\xd8\xff|\xd0\xcf\x11\xe0|\x1f\x8b|Rar!"
    rb'|RIFF.{4}(?:WEBP|WAVE|AVI )|\s{0,99}(?:\[\s{0,99})?\{\s{0,99}"'
    rb"|(?:<\?xml[^>]{0,200}>\s{0,99})?<(?:rss|feed|urlset|sitemapindex)\b",
    re.DOTALL,
)


class Response(Protocol):
    """A response of Scrapy or of web-poet."""

    @property
    def url(self) -> Any: ...
    @property
    def status(self) -> int | None: ...


class Page:
    """A page parsed once, to pass to several of the extraction functions."""

    __slots__ = ("_tree",)

    def __init__(self, html: Source, base_url: str | None = None) -> None:
        self._tree = tree_of(html, base_url)


Source: TypeAlias = str | bytes | Response | Page


def tree_of(html: Source, base_url: str | None = None) -> Tree:
    if isinstance(html, Page):
        return html._tree if base_url in (None, html._tree.url) else html._tree.at(base_url)
    if isinstance(html, str) and len(html) <= MAX_URL_LENGTH and _ONLY_A_URL.fullmatch(html.strip()):
        raise ValueError(
            "html is a URL, but this function does not download. Pass it the page's HTML, "
            "or run `autoextract detail URL` or `autoextract list URL`"
        )
    if isinstance(html, (str, bytes)):
        return parse(html, url_of(html, base_url))
    response = unwrapped(html)
    content = getattr(response, "body", getattr(response, "html", None))
    if not isinstance(content, (str, bytes)):
        raise TypeError(f"html must be str, bytes, a response or a Page, not {type(html).__name__}")
    return parse(content, url_of(html, base_url), getattr(response, "encoding", None))


def unwrapped(html: Source) -> Any:
    """Return the response that web-poet's ``AnyResponse`` holds, and anything else as it is."""
    return getattr(html, "response", html)


def url_of(html: Source, base_url: str | None) -> str | None:
    url = base_url or getattr(html, "url", None)
    return None if url is None else str(url)  # web-poet has a class for URLs


def parse(html: str | bytes, url: str | None, encoding: str | None = None) -> Tree:
    if len(html) > MAX_BYTES:
        return _blank(url, "too_large")
    if _OTHER_FORMAT.match(html if isinstance(html, bytes) else html[:400].encode("utf-8", "replace")):
        return _blank(url, "not_html")
    if isinstance(html, bytes):
        from w3lib.encoding import html_to_unicode  # slow to import, and not needed for text

        encoding, html = html_to_unicode(encoding and f"text/html; charset={encoding}", html)
    # A browser drops NUL, where libxml2 would show a replacement character.
    data = html.removeprefix("\ufeff").encode("utf-8", "replace").replace(b"\0", b"")
    if is_too_large_to_parse(data):
        return _blank(url, "too_large")
    data = without_excess_attributes(data)
    tree = _tree(data, url)
    # Unclosed <font> tags nest a long table past the parser's limit.
    if tree.truncated and tree.find("font"):
        tree = _tree(_FONT_TAG.sub(b"", data), url)
    tree.encoding = encoding or tree.encoding
    return _blank(url, "too_large") if is_too_large_to_read(tree, data) else tree


def _tree(data: bytes, url: str | None) -> Tree:
    # One parser for each call: a shared one would mix the error logs of threads.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(data, parser)
    if root is None:
        return _blank(url, None)
    last_error = parser.error_log.last_error
    truncated = last_error is not None and last_error.type_name == "ERR_RESOURCE_LIMIT"
    tree = Tree(root, url, truncated=truncated)
    for change in write_formulas, repair:
        if change(tree):
            tree = Tree(root, url, truncated=truncated)
    return tree


def _blank(url: str | None, refusal: Refusal | None) -> Tree:
    return Tree(etree.Element("html"), url, refusal=refusal)
