"""Gathers a page's item fields, and decides whether its item is kept."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy.exceptions import DropItem

from ...plugin.meta import page_of, redirected_from, start_of
from ..crawl_page import detail_key
from ..urls import digest, site_of

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from scrapy.http import Response

    from ...extraction.hints.watching import HintWatch
    from ...extraction.page_result import PageResult, Role
    from ...options.settings import RunOptions
    from ..report import Report

    Judged = Callable[[Response, Role, str, float], None]
    """Is told the status and confidence of each page that should give an item, and of a list page with no list."""


class FailedItem(DropItem):
    """The item's status or confidence is not good enough."""


class ItemFields:
    def __init__(self, config: RunOptions, report: Report, hints: HintWatch, judged: Judged) -> None:
        self._config, self._report, self._hints, self._judged = config, report, hints, judged
        self._wants_html = "html" in config.wanted

    def of(self, response: Response, result: PageResult) -> dict[str, Any]:
        """Return every item field of a page, under our own names."""
        page = page_of(response.request)
        if response.request and (result.stale_hints or result.drops):
            self._hints.see(site_of(start_of(response.request)), response.url, result)
        return {
            "url": response.url,
            **result.detail,
            "list_url": page.parent if page and page.found_via == "list" else None,
            "rendered": "playwright" in response.flags,
            "product": result.product,
            "extra": result.extra,
            "html": getattr(response, "text", None) if self._wants_html else None,
            "id": record_id(detail_key(response.url)),
            "change": None,
            "changes": None,
        }

    def skip_reason(self, start: str, response: Response, found: Mapping[str, Any]) -> str | None:
        """Count and log a page's status. Return why its item is not kept, if it is not."""
        self._judged(response, "detail", found["status"], found["confidence"])
        self._report.page(start, redirected_from(response.request) or found["url"], found["status"])
        if found["status"] != "ok" and not self._config.keep_failed:
            reason = "failed_item"
        elif found["confidence"] < self._config.min_confidence:
            reason = "low_confidence"
        else:
            return None
        self._report.skipped(start, found["url"], reason)
        return reason


def record_id(page_key: str, part: str | None = None) -> str:
    """Return the ``id`` of a page's record, or of one *part* of the page, such as a row or a post."""
    return digest(page_key) + (f"-{digest(part)[:12]}" if part else "")
