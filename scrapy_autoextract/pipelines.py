"""The item pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from .crawling.runtime import Runtime

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class AutoExtractPipeline:
    """Fills the empty fields of the user's own items from the page that each came from."""

    def __init__(self, crawler: Crawler) -> None:
        self._runtime = Runtime.of(crawler)
        self._names = dict(self._runtime.config.field_map)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> AutoExtractPipeline:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        runtime = self._runtime
        response = runtime.sources.pop(id(item), None)
        if response is None or response.request is None:
            return item
        result = await runtime.reader.read(response, runtime.question(response.request, "detail"))
        runtime.reader.release(response)
        found, site = runtime.fields(response, result), runtime.site(response.request)
        if reason := runtime.skip_reason(site, response, found):
            raise DropItem(f"{response.url}: {reason} (status {found['status']})", log_level="DEBUG")
        runtime.report.item(site, found)
        adapter = ItemAdapter(item)
        declared = None if isinstance(item, dict) else set(adapter.field_names())
        for ours, value in found.items():
            name = self._names.get(ours, ours)
            if ours not in runtime.wanted or (declared is not None and name not in declared):
                continue
            if name not in adapter or (_is_empty(adapter[name]) and not _is_empty(value)):
                adapter[name] = value.copy() if isinstance(value, (list, dict)) else value
        return item


def _is_empty(value: Any) -> bool:
    """``0`` and ``False`` are values that the user set."""
    return value is None or (isinstance(value, (str, list, tuple, dict, set)) and not value)
