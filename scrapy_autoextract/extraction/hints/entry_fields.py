"""Applies the hints that name a field inside each entry of a list."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING, Any

from ..values.prices import amounts, decimal_string, find_price, page_currency
from .fields import values
from .model import ENTRY_FIELDS

if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import datetime

    from ..document.tree import Tree
    from ..types.findings import Candidate, RowRegion
    from .model import Rule


def matches_by_record(
    tree: Tree, records: Sequence[RowRegion], rule: Rule, name: str = "", now: datetime | None = None
) -> list[list[Candidate]]:
    """Return what *rule* finds for each of *records*."""
    candidates = list(values(tree, rule, name if name in ENTRY_FIELDS else "", now))
    if rule.above:
        openings = [tree.opening[candidate.node or 0] for candidate in candidates]
        ends = (tree.opening[record.links[0]] if record.links else record.stop - 1 for record in records)
        return [
            candidates[max(place - 1, 0) : place] for place in (bisect_right(openings, end) for end in ends)
        ]
    order = sorted(range(len(records)), key=lambda number: records[number].start)
    starts = [records[number].start for number in order]
    found: list[list[Candidate]] = [[] for _ in records]
    for candidate in candidates:
        slot = tree.opening[candidate.node or 0]
        if (place := bisect_right(starts, slot)) and slot < records[order[place - 1]].stop:
            found[order[place - 1]].append(candidate)
    return found


def values_by_record(
    tree: Tree, records: Sequence[RowRegion], rule: Rule, name: str = "", now: datetime | None = None
) -> list[list[str]]:
    return [[each.value for each in found] for found in matches_by_record(tree, records, rule, name, now)]


def fill(tree: Tree, row: dict[str, Any], name: str, rule: Rule, found: list[str]) -> None:
    """Put a hint's values into an entry: in its own field of that name, or else among its attributes."""
    text = ", ".join(dict.fromkeys(found)) if rule.many else found[0]
    if name == "price":
        row[name] = find_price(text) or decimal_string(text) or row[name]
        if amount := next(amounts(text), None):
            row["currency"] = page_currency(tree, amount.sign)
    elif name in ENTRY_FIELDS:
        row[name] = text
    else:
        row["attributes"] = {**row["attributes"], name: text}
