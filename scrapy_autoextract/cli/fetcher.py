"""A spider that downloads its start URLs, rendered if their role needs it, and follows nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy import Request

from ..spiders import AutoSpider

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from scrapy.http import Response

    from ..extraction.page_result import Role


class PageFetcher(AutoSpider):
    """A subclass keeps each page in `parse_auto`."""

    name = "autoextract"
    role: Role

    async def start(self) -> AsyncIterator[Any]:
        for url in self.start_urls:
            callback = getattr(self, f"parse_{self.role}")
            yield Request(url, callback, cb_kwargs={"asked": url}, dont_filter=True)

    # The callback's name tells the render decision what to look for.
    def parse_auto(self, response: Response, **kwargs: Any) -> Any:
        raise NotImplementedError

    def parse_list(self, response: Response, **kwargs: Any) -> Any:
        self.parse_auto(response, **kwargs)

    def parse_detail(self, response: Response, **kwargs: Any) -> Any:
        self.parse_auto(response, **kwargs)
