"""Hands dateparser the languages and forms that our own patterns do not know."""

from __future__ import annotations

import re
from datetime import datetime

from .clock import clock_around
from .moment import Moment

# Our own patterns cover these, so a miss means that there is no date.
_COVERED = frozenset({"en", "zh", "ja", "ko", "de", "fr", "es", "pt", "it", "nl", "ru"})
_DAY_NAME_YEAR = re.compile(r"(?<!\d)\d\d?\.? (?:[^\s\d]{2,14} ){1,3}([12]\d{3})(?!\d)")
_COUNT_AND_WORDS = re.compile(r"(?:[^\s\d]{1,12} ){0,2}\d\d?(?: [^\s\d]{1,12}){1,3}")


def long_tail_moment(text: str, now: datetime, language: str | None) -> Moment | None:
    code = (language or "en").partition("-")[0].lower()
    if code in _COVERED:
        return None
    if match := _DAY_NAME_YEAR.search(text):
        year = int(match[1])
        phrase = match[0].replace(match[1], str(year - 543)) if code == "th" and year > 2400 else match[0]
        parsed = _parse(phrase, code, {"PARSERS": ["absolute-time"], "STRICT_PARSING": True})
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
