"""Reads an item's dates for the outputs that need an instant."""

from __future__ import annotations

from datetime import UTC, datetime


def utc_time(value: object) -> datetime | None:
    """A time with no zone is taken as UTC, and a day as its midnight.

    >>> str(utc_time("2024-07-05 08:00:00+08:00")), str(utc_time("2024-07-05")), utc_time("soon")
    ('2024-07-05 00:00:00+00:00', '2024-07-05 00:00:00+00:00', None)
    """
    try:
        time = datetime.fromisoformat(str(value))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
