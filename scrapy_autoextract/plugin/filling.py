"""Fills the user's own items for the pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter

from ..crawling.details import page_fields, unwanted_reason
from ..extraction.api.hint_watch import HintWatch
from ..options.items import FILLED_ON_REQUEST
from .delivery import FailedItem
from .meta import source_of, task_of

if TYPE_CHECKING:
    from scrapy.http import Response

    from ..crawling.report import Report
    from ..crawling.sources import Sources
    from ..options.settings import RunOptions
    from .reader import PageReader
    from .web import ScrapyWeb


class ItemFiller:
    """A pipeline never sees a response, so the spider middleware pairs each item with its own here."""

    def __init__(
        self, options: RunOptions, sources: Sources, reader: PageReader, web: ScrapyWeb, report: Report
    ) -> None:
        self._options, self._sources, self._reader, self._web, self._report = (
            options,
            sources,
            reader,
            web,
            report,
        )
        self._names = dict(options.field_map)
        self._left_alone = set(FILLED_ON_REQUEST) - {*options.fields, *self._names}
        self._responses: dict[int, Response] = {}
        self.hints = HintWatch(report.warn)

    def pair(self, item: Any, response: Response) -> None:
        self._responses[id(item)] = response

    def forget(self, item: Any) -> None:
        self._responses.pop(id(item), None)

    async def fill(self, item: Any) -> None:
        response = self._responses.pop(id(item), None)
        if response is None or (request := response.request) is None:
            return
        source, task, download = (
            source_of(request, self._sources),
            task_of(request),
            self._reader.download_of(response),
        )
        result = await self._web.read(download, self._reader.asking(request, response, "detail"))
        found = page_fields(task, download, result, source.wanted) | source.item_fields(
            download.fetched_at, task
        )
        self.hints.see(source.name, response.url, result)
        self._web.judged(download, "detail", found["status"], found["confidence"])
        if reason := unwanted_reason(
            self._options, self._report, source.name, download.redirected_from or response.url, found
        ):
            raise FailedItem(f"{response.url}: {reason} (status {found['status']})", log_level="DEBUG")
        if task is None:  # the items of our own requests are counted once they are stored
            self._report.count(source.name, "items")
        self._report.coverage(source.name, found)
        adapter, wanted = ItemAdapter(item), source.wanted - self._left_alone
        declared = None if isinstance(item, dict) else set(adapter.field_names())
        named = {
            name: found["extra"].get(name)
            for name in (source.options.schema.names if source.options.schema else ())
        }
        values = {self._names.get(ours, ours): value for ours, value in found.items() if ours in wanted}
        for name, value in [*named.items(), *values.items()]:
            if declared is not None and name not in declared:
                continue
            if name not in adapter or (_is_empty(adapter[name]) and not _is_empty(value)):
                adapter[name] = value.copy() if isinstance(value, (list, dict)) else value


def _is_empty(value: Any) -> bool:
    """``0`` and ``False`` are values that the user set."""
    return value is None or (isinstance(value, (str, list, tuple, dict, set)) and not value)
