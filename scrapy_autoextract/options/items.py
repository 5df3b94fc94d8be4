"""The fields of a crawled item."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..extraction.types.results import DETAIL_FIELDS, LIST_VALUED

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

FILLED_ON_REQUEST = (
    "id",
    "attributes",
    "posts",
    "change",
    "changes",
    "start_url",
    "labels",
    "fetched_at",
    "trail",
    "files",
)
"""A user's own item may mean something else by these names, so the pipeline fills them only if they are asked for."""

ALWAYS_FILLED = ("url", "id", "change", "changes", "status", "confidence")
_OF_THE_PAGE = tuple(name for name in DETAIL_FIELDS if name not in FILLED_ON_REQUEST)
ITEM_FIELDS = ("url", *_OF_THE_PAGE, "list_url", "rendered", "product", "extra", *FILLED_ON_REQUEST)
SELECTABLE_FIELDS = (*ITEM_FIELDS, "html")


def shape_item(
    found: Mapping[str, Any], wanted: Collection[str], field_map: Collection[tuple[str, str]]
) -> dict[str, Any]:
    """Return every field under the user's name for it, empty unless *wanted*."""
    names, kept = dict(field_map), only_wanted(found, wanted)
    return {
        names.get(name, name): kept[name] for name in (SELECTABLE_FIELDS if "html" in wanted else ITEM_FIELDS)
    }


def only_wanted(found: Mapping[str, Any], wanted: Collection[str]) -> dict[str, Any]:
    return {name: value if name in wanted else _empty(name) for name, value in found.items()}


def _empty(name: str) -> Any:
    return (
        []
        if name in (*LIST_VALUED, "trail", "files")
        else {}
        if name in ("extra", "attributes", "labels")
        else None
    )
