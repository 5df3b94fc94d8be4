"""Reads the time of day that stands next to a date."""

from __future__ import annotations

import re
from datetime import time, timedelta, timezone

# Abbreviations with several meanings (CST, IST) state no zone.
_ZONES = {
    **dict.fromkeys(("Z", "UTC", "GMT"), 0),
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "BST": 1,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "WIB": 7,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_AFTERNOON = ("p", "下午", "晚上", "午後", "오후")
_CLOCK = (
    r"(?P<half>[上下]午|晚上|凌晨|午[前後]|오[전후])? ?(?P<hour>\d\d?)"
    r"(?:(?:[:：h]|[时時点시] ?|\.(?=\d\d ?(?:Uhr|[aApP][mM]|WIB)))(?P<minute>\d\d|\d(?=[分분:]))"
    r"(?:[:：分](?P<second>\d\d)(?:[.,]\d{1,9}|秒)?|[分분])?(?!\d)|(?= ?[aApP]\.?[mM]\b))"
    r"(?: ?(?P<meridiem>[aApP])\.? ?[mM]\b\.?| Uhr)?"
    r"(?: ?\(?(?P<zone>Z|[A-Z]{3,4})\b\)?)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>[01]\d(?=:?[034][05](?!\d))|(?<=[TC][+-])\d\d?|(?<=:\d\d\+)\d\d)"
    r":?(?P<minutes>\d\d)?)?"
)
_GAP = r"[\s,，،|·•@/–—-]{0,5}"
_AFTER = re.compile(
    r"(?:T|\.?(?: ?(?:г\.|года|р\.|r\.|[(（][^\d()（）]{1,9}[)）]|(?:星期|周|週)\w|\w曜日))?"
    rf"{_GAP}(?:(?i:at|um|à|às|a las|alle|ore|om|kl\.?|klo|godz\.|[вoоv]|เวลา|ساعت|الساعة) )?){_CLOCK}"
)
_BEFORE = re.compile(rf"(?<![\d:]){_CLOCK}{_GAP}(?:(?:on|am|[A-Z][a-z]{{2,8}}),? ){{0,2}}$")


def clock_around(text: str, start: int, stop: int) -> tuple[time | None, int, int]:
    """Return the time beside ``text[start:stop]``, and the span of both together."""
    if (match := _AFTER.match(text, stop)) and (clock := _clock(match)) is not None:
        return clock, start, match.end()
    near = max(0, start - 32)
    if ":" in text[near:start] and (match := _BEFORE.search(text, near, start)):
        return _clock(match), match.start(), stop
    return None, start, stop


def _clock(match: re.Match[str]) -> time | None:
    hour = int(match["hour"])
    if (half := (match["meridiem"] or match["half"] or "").lower()) and hour <= 12:
        hour = hour % 12 + 12 * (half in _AFTERNOON or (hour, half) == (12, "上午"))
    try:
        return time(hour, int(match["minute"] or 0), int(match["second"] or 0), tzinfo=_zone(match))
    except ValueError:
        return None


def _zone(match: re.Match[str]) -> timezone | None:
    # "10:00-12:00" is a range: a zone behind Greenwich follows seconds, a "T" or a name.
    is_range = match["sign"] == "-" and not (match["second"] or match["zone"] or match[0].startswith("T"))
    if match["sign"] and not is_range:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return timezone(offset if match["sign"] == "+" else -offset)
    return timezone(timedelta(hours=_ZONES[match["zone"]])) if match["zone"] in _ZONES else None
