"""The item pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .plugin.component import built_by_addon
from .plugin.filling import ItemFiller

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class AutoExtractPipeline:
    """Fills the empty fields of the user's own items from the page that each came from."""

    def __init__(self, crawler: Crawler) -> None:
        self._filler = built_by_addon(crawler, ItemFiller)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> AutoExtractPipeline:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        await self._filler.fill(item)
        return item
