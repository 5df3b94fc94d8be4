"""Reads other calendars, and the month names that Babel has for a page's language."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from .absolute import BUDDHIST_OFFSET, REPUBLIC_OFFSET, Written
from .months import COVERED_LANGUAGES

if TYPE_CHECKING:
    from collections.abc import Iterator

# Persian and Arabic keyboards give different code points for some letters, and the hamza is often left out.
_ONE_SPELLING = str.maketrans("أإآیىکة\u200cİ", "اااييكه I")
_PERSIAN = (
    "فروردین|حمل,اردیبهشت|ثور,خرداد|جوزا,تیر|سرطان,مرداد|امرداد|اسد,شهریور|سنبله,مهر|میزان,آبان|عقرب,آذر|قوس"
)
_PERSIAN += ",دی|جدی,بهمن|دلو,اسفند|حوت"
_HIJRI = "محرم,صفر,ربيع الأول|ربيع أول,ربيع الآخر|ربيع الثاني,جمادى الأولى|جمادى الأول"
_HIJRI += ",جمادى الآخرة|جمادى الآخر|جمادى الثانية|جمادى الثاني,رجب,شعبان,رمضان,شوال"
_HIJRI += ",ذو القعدة|ذي القعدة,ذو الحجة|ذي الحجة"
_SOLAR_LANGUAGES = ("fa", "ps")
# The Levant and the Maghreb have month names of their own.
_ARABIC_LOCALES = ("ar", "ar_SY", "ar_DZ", "ar_MA", "fa")
_ARABIC_LETTER, _THAI_LETTER = re.compile("[\u0621-\u06d3]"), re.compile("[\u0e01-\u0e2e]")
_YEAR_FIRST = re.compile(r"(?<![\d./-])(?P<year>1[34]\d\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d./-])(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2(?P<year>1[34]\d\d)(?!\d)")
_REPUBLIC = re.compile(r"(?<![\d./-])(0[89]\d|1[0-2]\d)([-/.])(\d\d?)\2(\d\d?)(?![-/.]?\d)")
_THAI_SHORT = re.compile(r"(?<![\d./-])(\d\d?)([-/])(\d\d?)\2([4-9]\d)(?![-/.]?\d)")
_THAI_CENTURY = 2500 - BUDDHIST_OFFSET


def local_days(text: str, language: str | None) -> Iterator[Written]:
    """Yield the days that only the page's language or script explains, in the Gregorian calendar."""
    code = (language or "").partition("-")[0].lower()
    for match in _REPUBLIC.finditer(text) if code in ("zh", "") else ():
        if code or len(match[0]) == len("114-03-12"):
            yield Written(*match.span(), int(match[1]) + REPUBLIC_OFFSET, int(match[3]), int(match[4]))
    for match in _THAI_SHORT.finditer(text) if code == "th" else ():
        yield Written(*match.span(), int(match[4]) + _THAI_CENTURY, int(match[3]), int(match[1]))
    if _ARABIC_LETTER.search(text):
        yield from _named(text, _ARABIC_LOCALES + ((code,) if code else ()))
        yield from _in_calendar(text, _PERSIAN, is_solar=True)
    elif _THAI_LETTER.search(text):
        yield from _named(text, ("th",))
    elif code and code not in COVERED_LANGUAGES:
        yield from _named(text, (code,))
    if code in _SOLAR_LANGUAGES:
        yield from _numeric(text, is_solar=True)


def hijri_days(text: str, language: str | None) -> Iterator[Written]:
    """The calendar is reckoned, so a day may differ by one from that of a country which sights the moon."""
    if _ARABIC_LETTER.search(text):
        yield from _in_calendar(text, _HIJRI, is_solar=False)
    if (language or "").startswith("ar") or "هـ" in text:
        yield from _numeric(text, is_solar=False)


def _named(text: str, locales: tuple[str, ...]) -> Iterator[Written]:
    for match, month in _matches(text, _babel_months(locales)):
        year = int(match["year"])
        if year < 100 and locales == ("th",):
            # Two digits are a Buddhist year, unless that would be before the web.
            year += _THAI_CENTURY if year >= 40 else 2000
        if year >= 100:
            yield Written(*match.span(), year, month, int(match["day"]))


def _in_calendar(text: str, names: str, *, is_solar: bool) -> Iterator[Written]:
    for match, month in _matches(text, names):
        yield from _converted(match, month, is_solar=is_solar)


def _numeric(text: str, *, is_solar: bool) -> Iterator[Written]:
    for match in (*_YEAR_FIRST.finditer(text), *_YEAR_LAST.finditer(text)):
        yield from _converted(match, int(match["month"]), is_solar=is_solar)


def _converted(match: re.Match[str], month: int, *, is_solar: bool) -> Iterator[Written]:
    year, day = int(match["year"]), int(match["day"])
    if 1300 <= year < 1500 and 1 <= month <= 12 and 1 <= day <= 30 + (is_solar and month <= 6):
        yield Written(*match.span(), *_gregorian(year, month, day, is_solar))


@lru_cache(maxsize=1024)  # a Persian date takes a search for the equinox
def _gregorian(year: int, month: int, day: int, is_solar: bool) -> tuple[int, int, int]:
    from convertdate import islamic, persian  # slow to import, and few pages need it

    year, month, day = (persian if is_solar else islamic).to_gregorian(year, month, day)
    return year, month, day


def _matches(text: str, names: str) -> Iterator[tuple[re.Match[str], int]]:
    """*names* has each month's names, with commas between months and bars between names."""
    months, patterns = _patterns(names)
    for pattern in patterns:
        for match in pattern.finditer(text.translate(_ONE_SPELLING).lower()):
            yield match, months[match["name"]]


@lru_cache(maxsize=128)
def _patterns(names: str) -> tuple[dict[str, int], list[re.Pattern[str]]]:
    months = {
        name: number
        for number, spellings in enumerate(names.translate(_ONE_SPELLING).lower().split(","), 1)
        for name in filter(None, spellings.split("|"))
    }
    name = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    forms = (
        rf"(?<![\d:])(?P<day>\d\d?)[. /-]{{0,3}}(?P<name>{name})(?: ?/ ?[^\d/]{{3,14}}?| \([^\d()]{{3,14}}\))?"
        r"[.,، /-]{0,3}(?:ماه |พ\.ศ\. ?)?(?P<year>[12]\d{3}|\d\d)(?![\d:]|\.\d)",
        rf"(?<!\w)(?P<name>{name})\.? (?P<day>\d\d?)[,،]? (?P<year>[12]\d{{3}})(?!\d)",
    )
    return months, [re.compile(form) for form in forms if months]


@lru_cache(maxsize=128)
def _babel_months(locales: tuple[str, ...]) -> str:
    from babel import Locale, localedata

    tables = [
        Locale.parse(locale).months[context][width]
        for locale in locales
        if localedata.exists(locale)
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    ]
    spellings = ({table[month].rstrip(".") for table in tables} for month in range(1, 13))
    return ",".join(
        "|".join(sorted(name for name in names if not re.search(r"[\d,|]", name))) for names in spellings
    )
