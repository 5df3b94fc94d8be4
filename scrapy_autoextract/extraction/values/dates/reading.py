"""Reads the dates in a line of text, a markup value or an address."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timezone
from functools import lru_cache
from typing import TYPE_CHECKING

from ..digits import ascii_digits
from .absolute import Written, written_days
from .clock import clock_around
from .local import hijri_days, local_days
from .long_tail import long_tail_moment
from .moment import Moment
from .relative import counted_back

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_TEXT = 1000

_DIGIT = re.compile(r"\d")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3})?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d):?(\d\d):?(\d\d)?(.{0,6}))?")
_URL_DAY = re.compile(
    r"(?<![\da-fA-F])((?:19|20)\d\d)([-/_]?)(\d\d)[-/_]?(\d\d)(?!\d)|/(20\d\d)/(\d\d?)/(\d\d?)/"
)
_URL_MONTH = re.compile(r"/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])/")
_LEAP_YEAR_END = datetime(2024, 12, 30)


def find_date(text: str, now: datetime | None = None, language: str | None = None) -> str | None:
    """Return the first date in *text*, a full one before a year-less or relative one.

    *language* is a tag such as ``en-GB``, and settles the order of day and month.

    >>> find_date("发布时间：2020年7月5日 18:54")
    '2020-07-05 18:54:00'
    >>> find_date("vor 2 Tagen", datetime(2026, 3, 10))
    '2026-03-08'
    """
    moments = find_moments(" ".join(text[:MAX_TEXT].split()), now, language)
    return str(min(moments, key=lambda moment: moment.form != "full")) if moments else None


def date_span(text: str) -> tuple[int, int] | None:
    """Return where the first date in *text* starts and stops, with its time.

    >>> date_span("Bridge reopens 5 July 2020")
    (15, 26)
    """
    moments = _common_moments(text, _LEAP_YEAR_END, None)
    return (moments[0].start, moments[0].stop) if moments else None


def find_moments(text: str, now: datetime | None, language: str | None) -> list[Moment]:
    """Return the dates in one line of *text*, in order."""
    now = now or datetime.now()
    if moments := _common_moments(text, now, language):
        return moments
    rare = long_tail_moment(ascii_digits(text), now, language) if len(text) < 100 else None
    return [rare] if rare else []


def machine_moment(value: str, language: str | None = None) -> Moment | None:
    """Return the full date in a markup value, which may also be a Unix time or have no separators."""
    return _machine_moment(" ".join(value[:100].split()), language)


@lru_cache(maxsize=64)  # a page often gives one value in several tags
def _machine_moment(value: str, language: str | None) -> Moment | None:
    if match := _TIMESTAMP.fullmatch(value):
        instant = datetime.fromtimestamp(int(match[1]), UTC)
        return Moment(instant.date(), instant.timetz())
    if match := _COMPACT.fullmatch(value):
        clock = f"T{match[4]}:{match[5]}:{match[6] or '00'}{match[7]}" if match[4] else ""
        value = f"{match[1]}-{match[2]}-{match[3]}{clock}"
    full = (moment for moment in find_moments(value, _LEAP_YEAR_END, language) if moment.form == "full")
    # The start of Unix time is what a missing value turns into.
    return next((moment for moment in full if abs(moment.day - date(1970, 1, 1)).days > 1), None)


def url_day(url: str) -> date | None:
    """Return the day that an address is filed under.

    >>> url_day("https://news.example/2020/07/05/bridge.html")
    datetime.date(2020, 7, 5)
    """
    for match in _URL_DAY.finditer(url[:MAX_TEXT]):
        year, month, day = map(int, match.group(1, 3, 4) if match[1] else match.group(5, 6, 7))
        if found := Written(0, 0, year, month, day).resolve(date.min):
            return found
    return None


def url_month(url: str) -> date | None:
    """Return the first day of the month that an address is filed under.

    >>> url_month("https://blog.example/2019/11/review.html")
    datetime.date(2019, 11, 1)
    """
    if match := _URL_MONTH.search(url[:MAX_TEXT]):
        return date(int(match[1]), int(match[2]), 1)
    day = url_day(url)
    return day and day.replace(day=1)


def _common_moments(text: str, now: datetime, language: str | None) -> list[Moment]:
    if len(text) > 40 and not _DIGIT.search(text, 0, MAX_TEXT):
        return []
    kept: list[Moment] = []
    taken: list[tuple[int, int]] = []
    text = ascii_digits(text[:MAX_TEXT]).replace("\xa0", " ").replace("\u3000", " ")
    for moment in _readings(text, now, language):
        if any(moment.start < stop and start < moment.stop for start, stop in taken):
            continue
        clock, start, stop = clock_around(text, moment.start, moment.stop)
        taken.append((moment.start, stop))
        if clock is not None and clock.tzinfo is None and moment.form != "full" and now.tzinfo:
            clock = clock.replace(tzinfo=timezone(now.utcoffset() or now - now))
        kept.append(Moment(moment.day, moment.clock or clock, moment.form, start, stop))
    return sorted(kept, key=lambda moment: moment.start)


def _readings(text: str, now: datetime, language: str | None) -> Iterator[Moment]:
    if _DIGIT.search(text) or "年" in text:
        days = [*local_days(text, language), *written_days(text, language)]
        # A Gregorian date beside a Hijri one is the exact one.
        if not any(written.year and written.resolve(now.date()) for written in days):
            days[:0] = hijri_days(text, language)
        for written in days:
            if day := written.resolve(now.date()):
                yield Moment(day, None, "full" if written.year else "yearless", written.start, written.stop)
    for ago in counted_back(text):
        then = now.replace(microsecond=0) - ago.span
        clock = then.timetz() if ago.has_time else None
        yield Moment(then.date(), clock, "relative", ago.start, ago.stop)
