"""Decides whether a record is new, edited or the same as the stored one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...extraction.results import blank_detail
from .comparison import Comparison
from .snapshots import snapshot

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from ...options.settings import RunOptions
    from ...state.store import Record, Store

Tracked = tuple["dict[str, Any] | None", "Record | None"]
"""The fields to emit and the record to store, either of which may be missing."""


class Tracker:
    def __init__(self, config: RunOptions, store: Store) -> None:
        self._store, self._wanted = store, config.wanted
        self.has_state = bool(config.state)

    def stored(self, owner: str, record_id: str) -> Record | None:
        return self._store.record(owner, record_id) if self.has_state else None

    def track(
        self,
        owner: str,
        found: dict[str, Any],
        lines: Sequence[str],
        *,
        restless: Collection[str] = (),
        ignored: Collection[str] = (),
    ) -> Tracked:
        if not self.has_state:
            return found, None
        old, new = self.stored(owner, found["id"]), snapshot(owner, found, lines, self._wanted)
        if old is None or old.is_removed:
            return found | {"change": "new"}, new
        new = replace(new, first_seen=old.first_seen)
        changes = old.digest != new.digest and Comparison(old, new, lines, restless, ignored).changes()
        return found | {
            "change": "edited",
            "changes": changes,
        } if changes else None, None if new == old else new


def removal(record: Record) -> Tracked:
    """The item has the last values that were seen."""
    product = record.values.get("product")
    found = {
        **blank_detail("not_found"),
        **dict.fromkeys(("product", "html", "changes")),
        "rendered": False,
        "extra": {},
        **record.values,
        "product": product
        and dict.fromkeys(("sku", "gtin", "brand", "description")) | {"images": []} | product,
        "id": record.id,
        "change": "removed",
    }
    return found, replace(record, is_removed=True)
