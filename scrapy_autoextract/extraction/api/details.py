"""The public functions for detail pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..context import Context
from ..detail import find_detail
from ..document.page import tree_of
from ..files import file_kind, read_file
from ..product import find_product
from ..results import DETAIL_FIELDS, FORMATS

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from datetime import datetime

    from ..document.page import Source
    from ..results import Detail, Format, Post, Product


def extract_detail(
    html: Source,
    base_url: str | None = None,
    *,
    now: datetime | None = None,
    fields: Iterable[str] | None = None,
    formats: Iterable[Format] = (),
) -> Detail:
    """Return the page's title, date, body and other fields; ``status`` says whether to trust them.

    *html* may also be the bytes of a PDF or DOCX file.
    *now* anchors "3 hours ago" and dates with no year. *fields* limits the work to those named.
    *formats* adds the body as ``"html"`` or ``"markdown"``.
    """
    wanted = wanted_fields(
        None if fields is None else _checked("field", fields, DETAIL_FIELDS),
        _checked("format", formats, FORMATS),
    )
    data = html if isinstance(html, bytes) else getattr(html, "body", None)
    if isinstance(data, bytes) and file_kind(data):
        return read_file(data, base_url or getattr(html, "url", None), Context(now=now), wanted)
    return find_detail(tree_of(html, base_url), Context(now=now), wanted).detail


def extract_title(html: Source, base_url: str | None = None) -> str | None:
    """Return the headline, without the site's name."""
    return extract_detail(html, base_url, fields=["title"])["title"]


def extract_datetime(html: Source, base_url: str | None = None, *, now: datetime | None = None) -> str | None:
    """Return the time of publication, as precisely as the page states it."""
    return extract_detail(html, base_url, now=now, fields=["datetime"])["datetime"]


def extract_content(html: Source, base_url: str | None = None) -> str | None:
    """Return the body as text, one block a line."""
    return extract_detail(html, base_url, fields=["content"])["content"]


def extract_posts(html: Source, base_url: str | None = None, *, now: datetime | None = None) -> list[Post]:
    """Return a thread's posts, or an article's comments, in page order."""
    return extract_detail(html, base_url, now=now, fields=["posts"])["posts"]


def extract_product(html: Source, base_url: str | None = None) -> Product | None:
    """Return what the page sells, or ``None`` if it is not a product's page."""
    return find_product(tree_of(html, base_url), Context())


def wanted_fields(fields: Iterable[str] | None, formats: Iterable[str]) -> frozenset[str]:
    """Return the keys to fill. The body's other formats cost time, so they come only by name."""
    if fields is None:
        fields = set(DETAIL_FIELDS) - {f"content_{name}" for name in FORMATS}
    return frozenset(fields) | {f"content_{name}" for name in formats}


def _checked(noun: str, names: Iterable[str], known: Collection[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in known:
            raise ValueError(f"unknown {noun} {name!r}; expected one of {', '.join(known)}")
    return listed
