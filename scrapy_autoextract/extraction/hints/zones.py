"""The time zone of a site that states none."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone, tzinfo

_OFFSET = re.compile(r"(?:UTC|GMT)?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?", re.IGNORECASE)


def zone_named(name: str) -> tzinfo:
    """Return the zone for an IANA name or an offset; raise `ValueError` for anything else."""
    if offset := _OFFSET.fullmatch(name):
        span = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-span if offset[1] == "-" else span)
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, OSError):
        raise ValueError(name) from None


def in_zone(moment: str | None, zone: tzinfo) -> str | None:
    """Return *moment* with the offset of *zone*, unless it has one or is only a day.

    >>> [in_zone(moment, zone_named("+08:00")) for moment in ("2020-07-05 18:54:00", "2020-07-05")]
    ['2020-07-05 18:54:00+08:00', '2020-07-05']
    """
    if not moment or " " not in moment:
        return moment
    parsed = datetime.fromisoformat(moment)
    return moment if parsed.tzinfo else parsed.replace(tzinfo=zone).isoformat(" ", "seconds")
