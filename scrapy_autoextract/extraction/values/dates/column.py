"""Settles the order and the century of short dates, such as ``10/07/20``, from the whole column."""

from __future__ import annotations

import re
from datetime import date
from itertools import pairwise
from statistics import median_low

from .absolute import usual_order
from .months import MONTHS

_NUMERIC = re.compile(
    r"(?<![\d/])(?<!\d[.-])(\d\d?)(?P<mark>[-/.])(\d\d?)(?P=mark)([12]\d{3}|\d\d)(?![\d:]|[-/.]\d)"
)
_NAMED = re.compile(
    r"(?<![\d:])(\d\d?)(?P<mark>[- /])([^\W\d_]{3,9})\.?(?P=mark)(\d\d)(?=$|[,)\]]| \d\d?:| ?[|·–-])"
)
_YEARS_AHEAD = 5
_LEAST_TO_SORT = 4

Numbers = tuple[int, int, int]


def spelled_out(texts: list[str], today: date, language: str | None) -> dict[str, str]:
    """Return each text that has a short date, with that date written as year, month and day.

    >>> spelled_out(["10/07/20", "25/06/20"], date(2026, 1, 1), "en-US")
    {'10/07/20': '2020-07-10', '25/06/20': '2020-06-25'}
    """
    found = [(text, match) for text in texts if (match := _short_date(text))]
    rewritten = {}
    # Each way of writing is a column of its own.
    for form in {(match.re, match["mark"]) for _, match in found}:
        column = [(text, match) for text, match in found if (match.re, match["mark"]) == form]
        numbers = [_numbers(match) for _, match in column]
        usual = (
            "dmy" if form[0] is _NAMED else usual_order(form[1], language, is_year_short=numbers[0][2] < 100)
        )
        orders = dict.fromkeys((usual, "dmy", "ymd") if form[0] is _NAMED else (usual, "mdy", "dmy", "ymd"))
        days = min((_days(numbers, order, today) for order in orders), key=lambda days: _faults(days, today))
        for (text, match), day in zip(column, days, strict=True):
            if day:
                rewritten[text] = f"{text[: match.start()]}{day}{text[match.end() :]}"
    return rewritten


def _short_date(text: str) -> re.Match[str] | None:
    if match := _NUMERIC.search(text):
        # "1.2.10" is a version, and "1-2-10" is one too unless it stands alone.
        is_full = match["mark"] == "/" or len(match[4]) == 4 or len(match[0]) == len("01.02.03")
        is_alone = match["mark"] == "-" and match[0] == text.strip(" \ufeff\u200b")
        return match if is_full or is_alone else None
    match = _NAMED.search(text)
    return match if match and match[3].lower() in MONTHS else None


def _numbers(match: re.Match[str]) -> Numbers:
    return int(match[1]), MONTHS.get(match[3].lower()) or int(match[3]), int(match[4])


def _days(column: list[Numbers], order: str, today: date) -> list[date | None]:
    years = [numbers[order.index("y")] for numbers in column]
    latest = today.year + _YEARS_AHEAD
    middle = median_low(year if year > 99 else latest - (latest - year) % 100 for year in years)
    days: list[date | None] = []
    for numbers, year in zip(column, years, strict=True):
        # A short year takes the century that puts it nearest to the others.
        full = year if year > 99 else middle + (year - middle + 70) % 100 - 70
        try:
            days.append(
                date(full, numbers[order.index("m")], numbers[order.index("d")]) if full <= 2100 else None
            )
        except ValueError:
            days.append(None)
    return days


def _faults(days: list[date | None], today: date) -> tuple[int, bool, bool]:
    """Rank a reading: days that do not exist count most, then a year far ahead, then being out of order."""
    real = [day for day in days if day]
    steps = [one < other for one, other in pairwise(real) if one != other]
    is_sorted = len(steps) >= _LEAST_TO_SORT and len(set(steps)) == 1
    return len(days) - len(real), any(day.year > today.year + 1 for day in real), not is_sorted
