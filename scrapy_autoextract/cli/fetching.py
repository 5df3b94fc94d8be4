"""Downloads single pages as a crawl would: with robots.txt, the guards and rendering."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy import Request

from ..crawling.runtime import Runtime
from ..spiders import AutoSpider
from .running import base_settings, run_spider

if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Mapping

    from scrapy.http import Response

    from ..extraction.layout import Box
    from ..extraction.reading import Role
    from ..extraction.tree import Tree

    Fetched = dict[str, tuple[Tree, list[Box]]]


class _Fetcher(AutoSpider):
    name = "autoextract"
    role: Role
    fetched: Fetched

    async def start(self) -> AsyncIterator[Any]:
        for url in self.start_urls:
            callback = getattr(self, f"parse_{self.role}")
            yield Request(url, callback, cb_kwargs={"asked": url}, dont_filter=True)

    # The callback's name tells the render decision what to look for.
    def parse_auto(self, response: Response, **kwargs: Any) -> Any:
        service = Runtime.of(self.crawler).service
        rendering = service.rendering_of(response)
        self.fetched[kwargs["asked"]] = service.tree(response), rendering.boxes if rendering else []

    def parse_list(self, response: Response, **kwargs: Any) -> Any:
        self.parse_auto(response, **kwargs)

    def parse_detail(self, response: Response, **kwargs: Any) -> Any:
        self.parse_auto(response, **kwargs)


def fetch(urls: list[str], role: Role, settings: Mapping[str, Any], verbosity: int) -> Fetched:
    fetched: Fetched = {}
    one_page = {"AUTOEXTRACT_START_URLS": urls, "AUTOEXTRACT_MAX_PAGES": 1, "AUTOTHROTTLE_START_DELAY": 0}
    run_spider(_Fetcher, base_settings({**one_page, **settings}), verbosity, role=role, fetched=fetched)
    return fetched
