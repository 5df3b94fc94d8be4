"""Hands dateparser the languages and forms that our own patterns do not know."""

from __future__ import annotations

import re
from datetime import datetime

from .clock import clock_around
from .moment import Moment
from .months import COVERED_LANGUAGES

_DAY_NAME_YEAR = re.compile(r"(?<!\d)\d\d?\.? (?:[^\s\d]{2,14} ){1,3}([12]\d{3})(?!\d)")
_COUNT_AND_WORDS = re.compile(r"(?:[^\s\d]{1,12} ){0,2}\d\d?(?: [^\s\d]{1,12}){1,3}")


def long_tail_moment(text: str, now: datetime, language: str | None) -> Moment | None:
    code = (language or "en").partition("-")[0].lower()
    if code in COVERED_LANGUAGES:
        return None
    if match := _DAY_NAME_YEAR.search(text):
        parsed = _parse(match[0], code, {"PARSERS": ["absolute-time"], "STRICT_PARSING": True})
        if parsed is None or not 1800 <= parsed.year <= 2100:
            return None
        clock, start, stop = clock_around(text, *match.span())
        return Moment(parsed.date(), clock, "full", start, stop)
    if _COUNT_AND_WORDS.fullmatch(text):
        base = now.replace(tzinfo=None, microsecond=0)
        parsed = _parse(text, code, {"PARSERS": ["relative-time"], "RELATIVE_BASE": base})
        # Without a word for "ago", "5 minutes" is a reading time.
        if parsed and parsed < base and len(text.split()) > 2:
            clock = None if parsed.time() == base.time() else parsed.time().replace(tzinfo=now.tzinfo)
            return Moment(parsed.date(), clock, "relative", 0, len(text))
    return None


def _parse(phrase: str, language: str, settings: dict[str, object]) -> datetime | None:
    import dateparser  # takes longer to import than a hundred pages take to extract

    try:
        parsed = dateparser.parse(phrase, languages=[{"no": "nb"}.get(language, language)], settings=settings)
    except (ValueError, OverflowError):  # a language that it does not know, or a year out of range
        return None
    return parsed.replace(tzinfo=None) if isinstance(parsed, datetime) else None
