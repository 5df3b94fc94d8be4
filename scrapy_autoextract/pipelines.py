"""The item pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter

from .crawling.details.item_fields import FailedItem
from .options.items import ADDED_FIELDS
from .plugin.component import built_by_addon
from .plugin.meta import page_of, start_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from .crawling.details.item_fields import ItemFields
    from .crawling.report import Report
    from .options.settings import RunOptions
    from .plugin.reader import PageReader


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


class ItemFiller:
    """A pipeline never sees a response, so the spider middleware pairs each item with its own here."""

    def __init__(self, config: RunOptions, reader: PageReader, fields: ItemFields, report: Report) -> None:
        self._reader, self._fields, self._report = reader, fields, report
        self._names = dict(config.field_map)
        # A user's item may have a field of the same name, such as `id`, that means something else.
        self._wanted = config.wanted - (set(ADDED_FIELDS) - {*config.fields, *self._names})
        self._schema_names = config.schema.names if config.schema else ()
        self._responses: dict[int, Response] = {}

    def pair(self, item: Any, response: Response) -> None:
        self._responses[id(item)] = response

    def forget(self, item: Any) -> None:
        self._responses.pop(id(item), None)

    async def fill(self, item: Any) -> None:
        response = self._responses.pop(id(item), None)
        if response is None or response.request is None:
            return
        result = await self._reader.read(response, self._reader.asking(response.request, "detail"))
        self._reader.release(response)
        found, start = self._fields.of(response, result), start_of(response.request)
        if reason := self._fields.skip_reason(start, response, found):
            raise FailedItem(f"{response.url}: {reason} (status {found['status']})", log_level="DEBUG")
        if page_of(response.request) is None:  # the items of our own requests are counted as they are yielded
            self._report.count(start, "items")
        self._report.coverage(start, found)
        adapter = ItemAdapter(item)
        declared = None if isinstance(item, dict) else set(adapter.field_names())
        named = {name: found["extra"].get(name) for name in self._schema_names}
        values = {self._names.get(ours, ours): value for ours, value in found.items() if ours in self._wanted}
        for name, value in [*named.items(), *values.items()]:
            if declared is not None and name not in declared:
                continue
            if name not in adapter or (_is_empty(adapter[name]) and not _is_empty(value)):
                adapter[name] = value.copy() if isinstance(value, (list, dict)) else value


def _is_empty(value: Any) -> bool:
    """``0`` and ``False`` are values that the user set."""
    return value is None or (isinstance(value, (str, list, tuple, dict, set)) and not value)
