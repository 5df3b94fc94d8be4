"""The public functions for detail pages."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any, overload

from ..details.files import FileOptions, read_file
from ..document.context import Context
from ..document.page import url_of
from ..types.results import DETAIL_FIELDS, FORMATS, Detail
from .hinting import extractor_of, read_hints
from .sources import declared_encoding, file_bytes

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from datetime import datetime

    from ..document.page import Source
    from ..types.results import Format, Post, Product
    from .hinting import HintSource

logger = logging.getLogger(__name__)


class HintedDetail(Detail):
    extra: dict[str, Any]


@overload
def extract_detail(
    html: Source,
    base_url: str | None = None,
    *,
    now: datetime | None = None,
    fields: Iterable[str] | None = None,
    formats: Iterable[Format] = (),
    ocr: bool = True,
    hints: HintSource,
) -> HintedDetail: ...
@overload
def extract_detail(
    html: Source,
    base_url: str | None = None,
    *,
    now: datetime | None = None,
    fields: Iterable[str] | None = None,
    formats: Iterable[Format] = (),
    ocr: bool = True,
    hints: HintSource | None = None,
) -> Detail: ...
def extract_detail(
    html: Source,
    base_url: str | None = None,
    *,
    now: datetime | None = None,
    fields: Iterable[str] | None = None,
    formats: Iterable[Format] = (),
    ocr: bool = True,
    hints: HintSource | None = None,
) -> Detail:
    """Return the page's title, date, body and other fields; ``status`` says whether to trust them.

    *html* may also be the bytes of a PDF, office or CSV file. With *ocr*, Tesseract reads its scanned pages.
    *now* anchors "3 hours ago" and dates with no year. *fields* limits the work to those named.
    *formats* adds the body as ``"html"`` or ``"markdown"``.
    *hints* is a hints file, or the same as a dict; the result then also has ``extra``.
    """
    names = DETAIL_FIELDS if hints is None else (*DETAIL_FIELDS, "extra")
    wanted = wanted_fields(
        None if fields is None else _checked("field", fields, names),
        _checked("format", formats, FORMATS),
    )
    known = read_hints(hints)
    extra: dict[str, Any] = dict.fromkeys(known.extra_fields)
    if data := file_bytes(html):
        options = FileOptions(ocr, encoding=declared_encoding(html))
        file = read_file(data, url_of(html, base_url), Context(now=now), wanted - {"extra"}, options)
        if file.advice:
            logger.warning(file.advice)
        detail = file.detail
    else:
        extractor = extractor_of(html, base_url, known, now)
        detail = extractor.detail(wanted).detail
        if fields is None or "extra" in wanted:
            extra |= extractor.extra_values
    return detail if hints is None else HintedDetail(**detail, extra=extra)


def extract_title(
    html: Source, base_url: str | None = None, *, ocr: bool = True, hints: HintSource | None = None
) -> str | None:
    """Return the headline, without the site's name."""
    return extract_detail(html, base_url, fields=["title"], ocr=ocr, hints=hints)["title"]


def extract_datetime(
    html: Source,
    base_url: str | None = None,
    *,
    now: datetime | None = None,
    ocr: bool = True,
    hints: HintSource | None = None,
) -> str | None:
    """Return the time of publication, as precisely as the page states it."""
    return extract_detail(html, base_url, now=now, fields=["datetime"], ocr=ocr, hints=hints)["datetime"]


def extract_content(
    html: Source, base_url: str | None = None, *, ocr: bool = True, hints: HintSource | None = None
) -> str | None:
    """Return the body as text, one block a line."""
    return extract_detail(html, base_url, fields=["content"], ocr=ocr, hints=hints)["content"]


def extract_posts(
    html: Source, base_url: str | None = None, *, now: datetime | None = None, hints: HintSource | None = None
) -> list[Post]:
    """Return a thread's posts, or an article's comments, in page order."""
    return extract_detail(html, base_url, now=now, fields=["posts"], hints=hints)["posts"]


def extract_product(
    html: Source, base_url: str | None = None, *, hints: HintSource | None = None
) -> Product | None:
    """Return what the page sells, or ``None`` if it is not a product's page."""
    from ..details.product import find_product  # loaded on first need, as most callers read articles

    extractor = extractor_of(html, base_url, hints)
    return find_product(extractor.tree, extractor.context)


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
