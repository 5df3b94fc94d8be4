"""The public functions for list pages, and for telling the kinds of page apart."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, cast

from ..details.files import FileOptions, read_file
from ..document.context import Context
from ..document.page import tree_of, url_of
from ..lists.kind.page_kind import list_probability
from ..types.results import USABLE_STATUSES
from .hinting import extractor_of
from .sources import declared_encoding, feed_of, file_bytes

if TYPE_CHECKING:
    from datetime import datetime

    from ..document.page import Source
    from ..types.entries import Entry, Row
    from .hinting import HintSource

logger = logging.getLogger(__name__)


def extract_list(
    html: Source, base_url: str | None = None, *, now: datetime | None = None, hints: HintSource | None = None
) -> list[Entry]:
    """Return the page's main entries in page order, or ``[]`` if it has no list.

    *html* may also be an RSS, Atom or JSON feed, whose entries also have ``modified``.
    """
    if feed := feed_of(html, base_url):
        return [cast("Entry", row) for row in feed.entries if row["url"]]
    if data := file_bytes(html):
        return [cast("Entry", row) for row in _file_rows(data, html, base_url, now) if row["url"]]
    return [found.entry for found in extractor_of(html, base_url, hints, now).listing.entries]


def extract_rows(
    html: Source, base_url: str | None = None, *, now: datetime | None = None, hints: HintSource | None = None
) -> list[Row]:
    """Return the page's main entries and its rows with no link, whose ``url`` is ``None``, in page order.

    *html* may also be a feed, or the bytes of a spreadsheet or a CSV file.
    """
    if feed := feed_of(html, base_url):
        return list(feed.entries)
    if data := file_bytes(html):
        return _file_rows(data, html, base_url, now)
    return [found.row for found in extractor_of(html, base_url, hints, now).rows]


def extract_next_page(
    html: Source, base_url: str | None = None, *, hints: HintSource | None = None
) -> str | None:
    """Return the URL of the list's next page, or ``None`` on the last."""
    if feed := feed_of(html, base_url):
        return feed.next_page
    return extractor_of(html, base_url, hints).pager.url


def probability_of_list(html: Source, base_url: str | None = None) -> float:
    """Return the chance that the page is there to link to its entries."""
    return list_probability(tree_of(html, base_url))


def probability_of_detail(html: Source, base_url: str | None = None) -> float:
    """Return the chance that the page is there for its own content."""
    tree = tree_of(html, base_url)
    return 1 - list_probability(tree) if tree.measures.length[0] else 0.0


def is_list(html: Source, base_url: str | None = None) -> bool:
    """Return whether the page is a list page."""
    return probability_of_list(html, base_url) > 0.5


def is_detail(html: Source, base_url: str | None = None) -> bool:
    """Return whether the page is a detail page. A page with no text is neither kind."""
    return probability_of_detail(html, base_url) >= 0.5


def _file_rows(data: bytes, html: Source, base_url: str | None, now: datetime | None) -> list[Row]:
    options = FileOptions(ocr=False, encoding=declared_encoding(html), with_rows=True)
    file = read_file(data, url_of(html, base_url), Context(now=now), frozenset(), options)
    if file.detail["status"] not in (*USABLE_STATUSES, "no_text"):
        logger.warning("The file gives no rows (status %s)", file.detail["status"])
    return file.rows
