"""Finds dates that count back from now: "3 hours ago", "昨天"."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from ...models import vocabulary

if TYPE_CHECKING:
    from collections.abc import Iterator

_HOUR, _DAY = 3600, 86400
_UNITS = {
    "second": 1,
    "minute": 60,
    "hour": _HOUR,
    "day": _DAY,
    "week": 7 * _DAY,
    "month": 30 * _DAY,
    "year": 365 * _DAY,
}
UNIT_SECONDS = {
    name: seconds for unit, seconds in _UNITS.items() for name in vocabulary.listed(f"time_units.{unit}")
}
_DAYS_BACK = {
    name: days
    for days, day in enumerate(vocabulary.concepts("recent_days"))
    for name in vocabulary.listed(f"recent_days.{day}")
}
_COUNT = r"\d{1,3}|an?|one|eine[mr]|un[ea]?|uma?"
_HINT = re.compile(rf"ago|[前전刚剛今]|vor |il y a|hace|há| fa\b|geleden|назад|now|{'|'.join(_DAYS_BACK)}")
_COUNTED = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<count>{_COUNT}) ?(?P<unit>[^\W\d]{{1,9}})\.? (?:ago|fa|geleden|назад)\b",
        rf"\b(?:vor|il y a|hace|há) (?P<count>{_COUNT}) ?(?P<unit>[^\W\d]{{1,9}})",
        r"(?<![\d月年/-])(?P<count>\d{1,3}|半) ?[个個]?(?P<unit>[^\W\d前전]{1,2}) ?[前전]",
    )
]
_JUST_NOW = re.compile(r"^(?:just now|刚刚|剛剛|たった今|방금 전)$")
# Alone or with a time: elsewhere "today" is a word of a sentence.
_DAY_WORD = re.compile(
    rf"(?:{'|'.join(_DAYS_BACK)})(?=,? ?(?:\w{{1,4}} ?)?\d\d?[:：]\d\d)|^(?:{'|'.join(_DAYS_BACK)})$"
)


class Ago(NamedTuple):
    start: int
    stop: int
    span: timedelta
    has_time: bool


def counted_back(text: str) -> Iterator[Ago]:
    lowered = text.replace("İ", "I").lower()  # the one letter that grows when lowered
    if not _HINT.search(lowered):
        return
    for pattern in _COUNTED:
        for match in pattern.finditer(lowered):
            if unit := UNIT_SECONDS.get(match["unit"]):
                count = (
                    int(match["count"]) if match["count"].isdecimal() else 1 - (match["count"] == "半") / 2
                )
                if count * unit < 40 * 365 * _DAY:
                    yield Ago(*match.span(), timedelta(seconds=count * unit), unit < _DAY)
    for match in _DAY_WORD.finditer(lowered):
        yield Ago(*match.span(), timedelta(days=_DAYS_BACK[match[0]]), False)
    if _JUST_NOW.match(lowered):
        yield Ago(0, len(text), timedelta(), True)
