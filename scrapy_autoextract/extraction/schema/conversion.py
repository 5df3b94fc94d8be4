"""Turns a page's text into a value of a field's type, or into ``None`` where that would be a guess."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..values.dates import find_moments, machine_moment
from ..values.prices import amounts, decimal_string
from .matching import name_of, words_of

if TYPE_CHECKING:
    from .model import Field
    from .statement import Statement

_MAX_TEXT = 300
_MACHINE_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")
_NUMBER = re.compile(
    r"(?<![^\W\u3000-\ud7ff])(?<![.,])([-−](?=\d))?"
    r"(\d{1,3}(?:[ '’]\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?|\d{1,18}(?:[.,]\d{1,9}){0,5})"
)
_SCALES = {
    "k": 3,
    "thousand": 3,
    "千": 3,
    "тыс": 3,
    "万": 4,
    "萬": 4,
    "만": 4,
    "lakh": 5,
    "million": 6,
    "mio": 6,
}
_SCALES |= {
    "millionen": 6,
    "millions": 6,
    "millones": 6,
    "млн": 6,
    "百万": 6,
    "千万": 7,
    "crore": 7,
    "亿": 8,
    "億": 8,
}
_SCALES |= {"억": 8, "billion": 9, "bn": 9, "mrd": 9, "milliards": 9, "млрд": 9}
_SCALE = re.compile(
    rf" ?({'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-zа-я克米瓦卡])", re.IGNORECASE
)
_LABEL_SCALE = re.compile(r"[(（](千|万|萬|百万|亿|億)[元円]?[)）]")
_ASIDE = re.compile(r"\([^()]*\)|(?<=\d) ?(?:/|out of|von|sur) ?(?:5|10|100)(?:\.0)?(?![\d/])")
_RANGE = re.compile(r"[^\d]{0,8}?(?:[-–—~〜至到]|\b(?:to|bis|à|a|до)\b)[^\d]{0,8}")
_DURATION = re.compile(r"P(?:0Y0M)?(?:(\d{1,6})D)?T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})(?:\.\d+)?S)?")
_HOURS_AND_MINUTES = re.compile(
    r"(\d{1,3}(?:[.,]\d)?) ?(?:h|hrs?|hours?|heures?|horas?|std|stunden?|ч|小时|時間|시간)\.?,? ?"
    r"(?:(\d\d?) ?(?:m|mins?|minut\w{1,2}|мин|分钟?|분)?\.?)?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_SEPARATOR = re.compile(r"\s*(?:[;；、，|·•]|,(?!\d{3}\b)| / )\s*")
_LONGEST_LISTED = 40
_DECIMAL_POINT = ("en", "zh", "ja", "ko", "th", "he", "hi", "bn", "ms", "ar", "fa", "ur", "es-mx", "de-ch")
_TRUE = "true yes y ja oui si sí sim да 是 有 はい あり 有り 可 예 ✓ ✔ 1 instock available"
_FALSE = "false no n nein non não nee нет 否 无 無 いいえ なし 無し 不可 아니오 ✗ ✘ × 0 outofstock soldout unavailable"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


@dataclass(frozen=True)
class Locale:
    """How the page writes dates and numbers, and when it was read."""

    language: str | None = None
    now: datetime | None = None


def converted(statement: Statement, field: Field, locale: Locale) -> Any:
    """Return the statement's values as the field's type, or ``None``."""
    texts = list(statement.values)
    if (
        field.is_list
        and len(texts) == 1
        and field.kind not in (date, datetime)
        and statement.source != "hint"
    ):
        parts = [part for part in _SEPARATOR.split(texts[0]) if part]
        texts = parts if all(len(part) <= _LONGEST_LISTED for part in parts) else texts
    if field.kind is str:
        joint = "\n" if any(len(text) > 2 * _LONGEST_LISTED for text in texts) else ", "
        return (texts if field.is_list else joint.join(dict.fromkeys(texts))) or None
    values = [value for text in texts if (value := _typed(text, statement, field, locale)) is not None]
    if field.is_list:
        return values or None
    return values[0] if len(set(values)) == 1 else None


def plain_value(value: Any) -> Any:
    """Return a field's value in the form that JSON can hold."""
    if isinstance(value, list):
        return [plain_value(member) for member in value]
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value) if isinstance(value, date) else value


def _typed(text: str, statement: Statement, field: Field, locale: Locale) -> Any:
    if len(text) > _MAX_TEXT:
        return None
    text = unicodedata.normalize("NFKC", text.replace("²", "").replace("³", ""))
    if field.kind is bool:
        return _TRUTH.get("".join(text.casefold().split()).rstrip(".!"))
    if field.kind in (date, datetime):
        return _moment(text, statement, field, locale)
    number = _number(text, statement, field, locale)
    if number is None or (field.kind is int and number != number.to_integral_value()):
        return None
    return field.kind(number)


def _moment(text: str, statement: Statement, field: Field, locale: Locale) -> date | None:
    stamp = machine_moment(text, locale.language) if statement.is_for_machines or text.isdecimal() else None
    moments = [stamp] if stamp else find_moments(text, locale.now, locale.language)
    moments = [moment for moment in moments if moment.form == "full"] or moments
    if len({moment.day for moment in moments}) != 1:
        return None
    day, clock = moments[0].day, moments[0].clock
    return datetime.combine(day, clock or time()) if field.kind is datetime else day


def _number(text: str, statement: Statement, field: Field, locale: Locale) -> Decimal | None:
    words = words_of(field.name)
    if statement.is_for_machines and _MACHINE_NUMBER.fullmatch(text):
        return Decimal(text)
    if (span := _DURATION.fullmatch(text)) and any(span.groups()):
        days, hours, minutes, seconds = (int(part or 0) for part in span.groups())
        return 1440 * days + 60 * hours + minutes + Decimal(seconds) / 60
    if (span := _HOURS_AND_MINUTES.fullmatch(text)) and span[1] and (span[2] or _is_duration(field)):
        return 60 * Decimal(span[1].replace(",", ".")) + int(span[2] or 0)
    if "year" in words and len(years := set(_YEAR.findall(text))) == 1:
        return Decimal(years.pop())
    text = _ASIDE.sub(" ", text).strip() or text
    prices = list(amounts(text))
    # "EUR5" has no word boundary before its number.
    if len(prices) == 1 and prices[0].sign.isalpha():
        text = (
            text.replace(prices[0].sign, " ", 1) if text.startswith(prices[0].sign, prices[0].start) else text
        )
    numbers = list(_NUMBER.finditer(text))
    if not numbers:
        return None
    if len(numbers) == 2 and _RANGE.fullmatch(text, numbers[0].end(), numbers[1].start()):
        if "min" not in words and "max" not in words:
            return None
        chosen = numbers["max" in words]
        # In "10-15k" the scale is for both.
        scale = _scale(text, chosen, bool(prices)) or _scale(text, numbers[1], bool(prices))
    elif len(numbers) == 1:
        chosen, scale = numbers[0], _scale(text, numbers[0], bool(prices))
    elif len(prices) == 1 and not any(
        _RANGE.fullmatch(text, a.end(), b.start()) for a, b in pairwise(numbers)
    ):
        # Beside one amount of money, the other numbers count something else.
        priced = [number for number in numbers if number[2] == prices[0].number]
        if not priced:
            return None
        chosen, scale = priced[0], _scale(text, priced[0], True)
    else:
        return None
    number = _decimal(chosen[2], locale.language, is_price=bool(prices) and not scale)
    if not scale and (unit := _LABEL_SCALE.search(statement.label)):
        scale = _SCALES[unit[1]]
    if number is not None and scale:
        number = Decimal(format(number.scaleb(scale).normalize(), "f"))
    return -number if number and chosen[1] else number


def _is_duration(field: Field) -> bool:
    return any(map(name_of(field.name).means, ("duration", "prep time", "cook time", "total time")))


def _scale(text: str, number: re.Match[str], is_price: bool) -> int:
    if word := _SCALE.match(text, number.end()):
        return _SCALES.get(word[1].lower(), 0)
    # Only after a currency sign is "m" a million rather than a metre.
    return 6 if is_price and re.match(r"[mM]\b", text[number.end() :]) else 0


def _decimal(written: str, language: str | None, *, is_price: bool) -> Decimal | None:
    parts = re.split(r"[.,]", written)
    if len(parts) > 2 and any(len(part) not in (2, 3) for part in parts[1:-1]):
        return None  # a version, or an address
    if len(parts) > 2 and len(parts[-1]) != 3 and len(set(re.findall(r"[.,]", written))) == 1:
        return None  # a date
    if len(parts) == 2 and not is_price:
        whole, mark, fraction = re.sub(r"\D", "", parts[0]), written[len(parts[0])], parts[1]
        if (
            len(fraction) != 3
            or len(whole) > 3
            or whole == "0"
            or (mark == ".") == _has_decimal_point(language)
        ):
            return Decimal(f"{whole}.{fraction}")
    number = decimal_string(written)
    return None if number is None else Decimal(number)


def _has_decimal_point(language: str | None) -> bool:
    tag = (language or "en").lower()
    return tag in _DECIMAL_POINT or tag.partition("-")[0] in _DECIMAL_POINT
