"""Turns a record's fields into the items that the spider yields."""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable
from inspect import isawaitable
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter, is_item

from ...options.items import shape_item

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from scrapy.http import Response

    from ...options.settings import RunOptions

    Hook = Callable[[Any, Response], Any]


class Amender:
    def __init__(self, config: RunOptions) -> None:
        self._wanted, self._field_map = config.wanted, config.field_map

    def items(self, found: Mapping[str, Any], response: Response, amend_item: Hook) -> list[Any]:
        """Return what the spider's `amend_item` makes of one record: no item, one or several."""
        return self._listed(amend_item(shape_item(found, self._wanted, self._field_map), response), found)

    async def awaited_items(
        self, found: Mapping[str, Any], response: Response, amend_item: Hook
    ) -> list[Any]:
        """The same, for a hook that may be asynchronous."""
        result = amend_item(shape_item(found, self._wanted, self._field_map), response)
        if isawaitable(result):
            result = await result
        return self._listed(
            [item async for item in result] if isinstance(result, AsyncIterable) else result, found
        )

    def _listed(self, result: Any, found: Mapping[str, Any]) -> list[Any]:
        is_several = (
            isinstance(result, Iterable) and not is_item(result) and not isinstance(result, (str, bytes))
        )
        items = [item for item in (result if is_several else [result]) if item is not None]
        if len(items) > 1:
            _tell_apart(items, dict(self._field_map).get("id", "id"), found["id"])
        return items


def _tell_apart(items: list[Any], name: str, shared_id: str) -> None:
    """Copies of one item have its id, and a database would keep only the last of them."""
    copies = [
        ItemAdapter(item) for item in items if is_item(item) and ItemAdapter(item).get(name) == shared_id
    ]
    for number, copy in enumerate(copies[1:], 2):
        copy[name] = f"{shared_id}-{number}"
