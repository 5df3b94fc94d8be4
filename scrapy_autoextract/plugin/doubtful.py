"""Writes a view of each of a crawl's doubtful pages."""

from __future__ import annotations

import logging
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from scrapy.http import TextResponse

from ..crawling.urls import digest, site_of
from .meta import start_of

if TYPE_CHECKING:
    from pathlib import Path

    from scrapy.http import Response

    from ..crawling.report import Report
    from ..extraction.page_result import Role
    from ..options.settings import RunOptions
    from .reader import PageReader

logger = logging.getLogger(__name__)

_NOTHING_TO_SHOW = ("not_html", "too_large", "error")


class DoubtfulPages:
    """Writes ``SITE/STATUS-ID.html``, so that no text of a page is in a path."""

    def __init__(self, config: RunOptions, folder: Path, reader: PageReader, report: Report) -> None:
        self._config, self._folder, self._reader, self._report = config, folder, reader, report
        self._shown: defaultdict[str, set[str]] = defaultdict(set)

    def judged(self, response: Response, role: Role, status: str, confidence: float) -> None:
        config, request = self._config, response.request
        is_sure = role == "detail" and status == "ok" and confidence >= config.explain_below
        if is_sure or status in _NOTHING_TO_SHOW or not (request and isinstance(response, TextResponse)):
            return
        start = start_of(request)
        site = site_of(start)
        if len(self._shown[site]) >= config.explain_max:
            return
        self._shown[site].add(response.url)
        from ..explain.view import explain  # slow to import

        rendering = self._reader.rendering_of(response)
        boxes = rendering.boxes if rendering else []
        view = explain(self._reader.tree(response), self._reader.asking(request, response, role), boxes)
        name = f"{'no_list' if role == 'list' else status}-{digest(response.url)[:10]}.html"
        path = self._folder / re.sub(r"^\.|[^\w.-]", "-", site)[:100] / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(view.html, encoding="utf-8")
        except OSError as error:
            self._report.warn(start, f"cannot write explain views to {path.parent}: {error.strerror}")
        else:
            self._report.count(start, "explained")
            self._report.starts[start].explained.append(str(path.absolute()))
            logger.info("%s: explained in %s", response.url, path)
