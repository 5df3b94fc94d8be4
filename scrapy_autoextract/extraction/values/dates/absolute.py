"""Finds days that are written with their month."""

from __future__ import annotations

import re
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple

from .months import MONTHS

if TYPE_CHECKING:
    from collections.abc import Iterator

BUDDHIST_OFFSET, REPUBLIC_OFFSET = 543, 1911

_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": REPUBLIC_OFFSET, "民国": REPUBLIC_OFFSET}
_NUMERALS = str.maketrans("〇○零ＯO一二三四五六七八九元", "000001234567891")
_YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko")

_WORD = r"(?:[^\W\d_]|[\u0900-\u097f\u0e00-\u0e7f]){2,14}"
_ORDINAL = r"(?:st|nd|rd|th|er|º|°)?"
_END = r"(?:(?!\d)|(?=\d\d:\d\d))"
_YEAR = rf"(?P<year>[12]\d{{3}}){_END}"
_YEAR_FIRST = re.compile(
    rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?: ?[日号號일]|{_END})"
)
_YEAR_LAST = re.compile(
    r"(?<![\d/])(?<!\d[.-])(?P<first>\d\d?) ?(?P<mark>[-/.]) ?(?P<second>\d\d?) ?(?P=mark) ?"
    rf"(?P<year>[12]\d{{3}}|\d\d){_END}(?![-/.]\d\d?[-/.]\d)"
)
_HAN = re.compile(
    rf"(?:(?P<era>{'|'.join(_ERAS)})? ?(?<!\d)(?P<year>[\d〇○零ＯO一二三四五六七八九十元]{{1,4}}) ?年 ?)?"
    r"(?<!\d)(?P<month>[\d一二三四五六七八九十]{1,2}) ?[月월] ?(?P<day>[\d一二三四五六七八九十]{1,3}) ?[日号號일]"
)
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\d:])(?P<day>\d\d?){_ORDINAL}[. /-]{{0,2}}(?:de |of )?(?P<name>{_WORD}|\d\d?月|[Tt]háng \d\d?)"
        rf"(?:\.?[, /-]{{0,3}}(?:del? |năm |พ\.ศ\. ?)?{_YEAR}|,? ['’](?P<short>\d\d)\b)?",
        rf"(?<![^\W\d])(?P<name>{_WORD}|\d\d?月)\.?[ -]?(?P<day>\d\d?){_ORDINAL}(?![\d:a-z])"
        rf"(?:(?: \d\d:\d\d:\d\d(?: [A-Z]{{3}})?)?[,. /-]{{1,3}}{_YEAR}|,? ['’](?P<short>\d\d)\b)?",
        rf"(?<!\d){_YEAR}[.,]?[ -](?P<name>{_WORD})\.?[ -](?P<day>\d\d?)(?![\d:])",
    )
]
# Two bare numbers are a date only with a time after them, or with nothing else around.
_BARE = re.compile(
    r"(?<![\d/.:-])(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)\.?(?=,? \d\d?:\d\d)"
    r"|^[\[(（【]?(?P<lone>\d\d[-/]\d\d)[\])）】]?$"
)
_TWO_MARKS = re.compile(r"\d ?[-/.年년] ?\d")
_ASCII_WORD = re.compile("[a-z]{3,}")
_THREE_LETTERS = re.compile(r"[^\W\d]{3}|[月\u0900-\u097f\u0e00-\u0e7f]")


class Written(NamedTuple):
    """A day as the text gives it."""

    start: int
    stop: int
    year: int | None
    month: int
    day: int

    def resolve(self, today: date) -> date | None:
        """Return the day; with no year, the latest that is not in the future."""
        if self.year is None:
            # A day's grace, since the page's zone may be ahead of ours.
            passed = (self.month, self.day) <= (today + timedelta(days=1)).timetuple()[1:3]
            year = (today + timedelta(days=1)).year - (not passed)
        else:
            year = self.year - BUDDHIST_OFFSET * (self.year > 2400)
        try:
            return date(year, self.month, self.day) if 1800 <= year <= 2100 else None
        except ValueError:
            return None


def written_days(text: str, language: str | None) -> Iterator[Written]:
    """Yield each reading of *text*, the surer forms first. Readings may overlap."""
    has_numbers = _TWO_MARKS.search(text)
    if has_numbers:
        for match in _YEAR_FIRST.finditer(text):
            yield Written(*match.span(), int(match["year"]), int(match["month"]), int(match["day"]))
        yield from filter(None, (_year_last(match, language) for match in _YEAR_LAST.finditer(text)))
    if "月" in text or "월" in text:
        yield from map(_han, _HAN.finditer(text))
    if _may_name_month(text):
        named = [day for pattern in _NAMED for match in pattern.finditer(text) if (day := _named(match))]
        yield from sorted(named, key=lambda day: day.year is None)
    if has_numbers:
        for match in _BARE.finditer(text):
            first, second = (
                re.split("[-/]", match["lone"]) if match["lone"] else match.group("first", "second")
            )
            in_order = _month_and_day(int(first), int(second), match["mark"] or "-", language or "zh")
            yield Written(*match.span(), None, *in_order)


def _may_name_month(text: str) -> bool:
    if not text.isascii():
        return bool(_THREE_LETTERS.search(text))
    # An ordinal's ending may run into the name: "5thJuly".
    return any(word in MONTHS or word[2:] in MONTHS for word in _ASCII_WORD.findall(text.lower()))


def _year_last(match: re.Match[str], language: str | None) -> Written | None:
    first, second, year = map(int, match.group("first", "second", "year"))
    if year < 100:
        if match["mark"] != "/" and len(match[0]) != len("01.02.03"):
            return None  # a version number
        if (language or "").startswith(_YEAR_FIRST_LANGUAGES) and year <= 31:
            return Written(*match.span(), _century(first), second, year)
        year = _century(year)
    return Written(*match.span(), year, *_month_and_day(first, second, match["mark"], language))


def _month_and_day(first: int, second: int, mark: str, language: str | None) -> tuple[int, int]:
    if first > 12 or second > 12:
        return min(first, second), max(first, second)
    return (first, second) if usual_order(mark, language) == "mdy" else (second, first)


def usual_order(mark: str, language: str | None, *, is_year_short: bool = False) -> str:
    """Return the order of day, month and year in a date that is written with *mark* between its numbers."""
    tag, _, shown = (language or "en").lower().partition("-x-")
    if shown and mark != ".":
        return shown
    if tag.startswith(_YEAR_FIRST_LANGUAGES):
        return "ymd" if is_year_short else "mdy"
    return "mdy" if tag in ("en", "en-us", "en-ph", "es-us") and mark != "." else "dmy"


def _century(year: int) -> int:
    return year + (2000 if year < 70 else 1900)


def _han(match: re.Match[str]) -> Written:
    year = _han_number(match["year"]) if match["year"] else None
    if year is not None and match["era"]:
        year += _ERAS[match["era"]]
    elif year is not None and year < 200:
        year = _century(year) if year < 100 else year + _ERAS["民國"]
    return Written(*match.span(), year, _han_number(match["month"]), _han_number(match["day"]))


def _han_number(text: str) -> int:
    tens, mark, units = text.translate(_NUMERALS).partition("十")
    return int(tens or 1) * 10 + int(units.replace("十", "") or 0) if mark else int(tens)


def _named(match: re.Match[str]) -> Written | None:
    name, short = match["name"], match.groupdict().get("short")
    number = name.lower().removeprefix("tháng ").removesuffix("月")
    month = int(number) if number.isdecimal() else MONTHS.get(name.lower())
    year = int(match["year"]) if match["year"] else short and _century(int(short))
    # With no year to vouch for them, "may", "ago" and "set" are just words.
    is_word = name.isascii() and len(name) <= 3 and (name.islower() or name.lower() in ("set", "gen", "mag"))
    if month is None or (not year and (is_word or name.endswith("月"))):
        return None
    return Written(*match.span(), year or None, month, int(match["day"]))
