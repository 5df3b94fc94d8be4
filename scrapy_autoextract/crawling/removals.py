"""Decides what is gone. One rule holds for pages, rows and posts."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..extraction.types.results import blank_detail
from .model import DAY, Member

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from .model import Collection, Record

HOLD_DAYS = 7
_ABSENCES, _MOST_ABSENCES = 2, 5
_MOST_MISTAKEN = 3  # a few deletions at a list's end may look like pushing, but not more


def seen(member: Member | None, run: int, place: int, page: str = "") -> Member:
    """Return *member* as it stands once this run has found it at *place*."""
    if member is None:
        return Member(run, run, place, page)
    earlier = member.earlier if member.run == run else (member.run, member.place)
    return Member(member.first_run, run, place, page, earlier)


def absent(
    members: Mapping[str, Member], run: int, now: float, collection: Collection
) -> dict[str, Member | None]:
    """Count an absence for each member that a whole reading lacked, and return those members.

    *collection* still describes the whole reading before this one.
    """
    present = [member for member in members.values() if member.run == run]
    missing = {key: member for key, member in members.items() if run not in (member.run, member.absent_run)}
    arrivals = [
        member.place
        for member in present
        if member.first_run > collection.ended_run or member.earlier[0] < collection.ended_run
    ]
    length, longest = len(present), max(collection.lengths, default=0)
    pushed_off = sum(bool(member.pushed_off_at) for member in missing.values())
    # A list that has just filled up is longer than before, but has a round length.
    has_its_length = length in collection.lengths or (length > longest and length % 5 == 0)
    is_fixed = collection.is_feed or bool(
        length and (pushed_off > _MOST_MISTAKEN or (arrivals and has_its_length))
    )
    grows_at_start = collection.newest_first or 2 * sum(arrivals) <= len(arrivals) * length
    earlier_places = defaultdict(list)
    for member in present:
        earlier_places[member.earlier[0]].append(member.earlier[1])
    spans = {earlier_run: (min(places), max(places)) for earlier_run, places in earlier_places.items()}
    left_with = Counter(member.run for member in members.values())
    counted: dict[str, Member | None] = {}
    for key, member in missing.items():
        first, last = spans.get(member.run, (math.inf, -math.inf))
        is_inside, at = member.is_inside or first < member.place < last, member.pushed_off_at
        # A run that was cut short may have seen the members before it since, so `first` alone does not tell.
        is_at_start = member.place < min(first, left_with[member.run])
        # Once its neighbours have been seen again, only its own place tells at which end it stood.
        is_at_end = member.place > last and not (member.absences and 2 * member.place < length)
        is_at_far_end = is_at_end if grows_at_start else is_at_start
        if not (at or is_inside) and is_fixed and is_at_far_end and member.absences <= _ABSENCES:
            at = max(length, longest, 1)
        elif at and length > at and pushed_off <= _MOST_MISTAKEN and not collection.is_feed:
            at, is_inside = 0, True  # the list has grown, so it has no fixed length
        if member.absences < _MOST_ABSENCES or at != member.pushed_off_at:
            since = member.absent_since or int(now)
            counts: dict[str, Any] = {
                "absences": member.absences + 1,
                "absent_run": run,
                "absent_since": since,
            }
            counted[key] = replace(member, is_inside=is_inside, pushed_off_at=at, **counts)
    return counted


def is_unlisted(member: Member | None) -> bool:
    return member is not None and member.absences >= _ABSENCES


def gone(memberships: Mapping[str, Iterable[Member]], now: float) -> tuple[list[str], str | None]:
    """Return the ids of the rows or posts that are gone, and a warning if some are held back.

    *memberships* has each record that is not removed yet, as each of its lists last showed it.
    """
    listed = {key: found for key, members in memberships.items() if (found := list(members))}
    kept = {key: found for key, found in listed.items() if not all(m.pushed_off_at for m in found)}
    missing = {key: found for key, found in kept.items() if all(m.absences for m in found)}
    is_held = is_much(len(missing), len(kept)) or len(missing) == len(kept)
    held = {
        key
        for key, found in missing.items()
        if is_held and is_recent(max(m.absent_since for m in found), now)
    }
    ids = [
        key
        for key, found in missing.items()
        # At the end of a list it takes one more reading to rule out a fixed length.
        if key not in held
        and all(m.absences >= _ABSENCES + (not m.is_inside) and not m.pushed_off_at for m in found)
    ]
    return ids, held_back(len(missing), len(kept)) if held else None


def is_much(missing: int, checked: int) -> bool:
    """Two of three may well be withdrawn on one day; a quarter of a large site is not."""
    return (
        (missing >= 4 and 2 * missing >= checked)
        or (missing >= 20 and 4 * missing >= checked)
        or 2 < missing == checked
    )


def is_recent(since: float, now: float) -> bool:
    # An hour less, because a daily job does not start at the same second each day.
    return now - since < HOLD_DAYS * DAY - 3600


def held_back(missing: int, checked: int) -> str:
    return (
        f"{missing} of {checked} known entries seem to be gone at once, so none is reported as removed; "
        f"they will be if that lasts for {HOLD_DAYS} days"
    )


def removal(record: Record) -> tuple[dict[str, Any], Record]:
    """Return the item, which has the values that the user last received, and the record to store."""
    product = record.values.get("product")
    found = {
        **blank_detail("not_found"),
        **dict.fromkeys(("html", "changes")),
        "rendered": False,
        "extra": {},
        **record.values,
        "product": product
        and dict.fromkeys(("sku", "gtin", "brand", "description")) | {"images": []} | product,
        "id": record.id,
        "change": "removed",
    }
    return found, replace(record, is_removed=True)
