"""The extension that writes a view of each of a crawl's doubtful pages."""

from __future__ import annotations

import logging
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from scrapy.http import TextResponse

from ..crawling.runtime import Runtime, page_judged
from ..crawling.url_keys import digest
from .view import explain

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from ..extraction.page_result import Role

logger = logging.getLogger(__name__)

_NOTHING_TO_SHOW = ("not_html", "too_large", "error")


class DoubtfulPages:
    """Writes ``SITE/STATUS-ID.html``, so that no text of a page is in a path."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._shown: defaultdict[str, set[str]] = defaultdict(set)
        crawler.signals.connect(self._judged, page_judged)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> DoubtfulPages:
        return cls(crawler)

    def _judged(self, response: Response, role: Role, status: str, confidence: float) -> None:
        runtime = Runtime.of(self._crawler)
        config, request = runtime.config, response.request
        is_sure = role == "detail" and status == "ok" and confidence >= config.explain_below
        if is_sure or status in _NOTHING_TO_SHOW or not (request and isinstance(response, TextResponse)):
            return
        site = runtime.site(request)
        if len(self._shown[site]) >= config.explain_max or not config.explain_dir:
            return
        self._shown[site].add(response.url)
        rendering = runtime.reader.rendering_of(response)
        boxes = rendering.boxes if rendering else []
        view = explain(runtime.reader.tree(response), runtime.question(request, role), boxes)
        name = f"{'no_list' if role == 'list' else status}-{digest(response.url)[:10]}.html"
        path = config.explain_dir / re.sub(r"^\.|[^\w.-]", "-", site)[:100] / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(view.html, encoding="utf-8")
        except OSError as error:
            runtime.report.warn(site, f"cannot write explain views to {path.parent}: {error.strerror}")
        else:
            runtime.report.count(site, "explained")
            logger.info("%s: explained in %s", response.url, path)
