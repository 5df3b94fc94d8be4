"""Finds amounts of money in text. price-parser reads the number."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ..document.language import country_of, page_language

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..document.tree import Tree

MAX_TEXT = 1000

_CODES = """USD EUR GBP JPY CNY AUD CAD NZD CHF SEK NOK DKK PLN CZK HUF RON BGN RUB UAH TRY INR BRL MXN ARS CLP
COP PEN ZAR KRW TWD HKD SGD MYR IDR THB VND PHP AED SAR QAR KWD EGP ILS PKR BDT NGN KES KZT BYN HRK RSD"""
_SIGNS = """US$=USD AU$=AUD A$=AUD CA$=CAD C$=CAD NZ$=NZD HK$=HKD NT$=TWD S$=SGD R$=BRL MX$=MXN €=EUR £=GBP ￡=GBP
₹=INR ₽=RUB ₴=UAH ₩=KRW ₺=TRY ₫=VND ₪=ILS ₱=PHP ₦=NGN ₸=KZT ฿=THB 円=JPY 원=KRW RMB=CNY zł=PLN Kč=CZK Ft=HUF
lei=RON Lei=RON лв=BGN руб=RUB р.=RUB грн=UAH TL=TRY RM=MYR Rp=IDR Rs=INR đ=VND บาท=THB Euro=EUR euro=EUR
euros=EUR kn=HRK"""
_CURRENCIES = {code: code for code in _CODES.split()} | dict(pair.split("=") for pair in _SIGNS.split())
# Signs that several countries share: by country or language, then the default.
_YUAN = {"ja": "JPY", "jp": "JPY", "tw": "TWD", "hk": "HKD", "": "CNY"}
_DOLLAR = {"au": "AUD", "ca": "CAD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "tw": "TWD", "mx": "MXN"}
_DOLLAR |= {"ar": "ARS", "cl": "CLP", "co": "COP", "": "USD"}
_CROWN = {"sv": "SEK", "se": "SEK", "da": "DKK", "dk": "DKK", "no": "NOK", "nb": "NOK", "is": "ISK"}
_SHARED = {"$": _DOLLAR, "＄": _DOLLAR, "¥": _YUAN, "￥": _YUAN, "元": _YUAN, "kr": _CROWN, "Kr": _CROWN}

COMMON_SIGNS = frozenset({*_CURRENCIES, *_SHARED})

_NUMBER = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3}|(?:[ \xa0\u202f]\d{3}){1,3})|\d{1,9})"
    r"(?:[.,] ?\d\d|[.,]\d|[.,][-–])?(?!\d)"
)


class Signs(NamedTuple):
    """Patterns for currency signs, by where they stand to a number."""

    before: re.Pattern[str]
    after: re.Pattern[str]
    anywhere: re.Pattern[str]


def signs_of(signs: Iterable[str]) -> Signs:
    sign = "|".join(map(re.escape, sorted(set(signs), key=lambda sign: (-len(sign), sign))))
    return Signs(
        re.compile(rf"(?<![A-Za-zа-я])(?!元|円|원)({sign})\.?[\s\u200e\u200f]{{0,2}}$"),
        re.compile(rf"[\s\u200e\u200f]{{0,2}}({sign})(?:(?<=[€£$])|(?![A-Za-zà-ỹ旦月]))"),
        re.compile(sign),
    )


_COMMON = signs_of(COMMON_SIGNS)


class Amount(NamedTuple):
    start: int
    stop: int
    number: str
    sign: str


def amounts(text: str, signs: Signs = _COMMON) -> Iterator[Amount]:
    """Yield each number in *text* that has a currency sign beside it."""
    if not signs.anywhere.search(text, 0, MAX_TEXT):
        return
    taken = 0
    for number in _NUMBER.finditer(text, 0, MAX_TEXT):
        start, stop = number.span()
        if sign := signs.before.search(text, max(taken, start - 8), start):
            start = sign.start()
        elif sign := signs.after.match(text, stop):
            # In "2 $5" the sign is the next number's.
            if text[stop].isspace() and text[sign.end() : sign.end() + 1].isdecimal():
                continue
            stop = sign.end()
        else:
            continue
        taken = stop
        yield Amount(start, stop, number[0], sign[1])


def price_span(text: str) -> tuple[int, int] | None:
    """Return where the first price in *text* starts and stops, with its currency sign.

    >>> price_span("Kettle 24,90 €")
    (7, 14)
    """
    return next(((amount.start, amount.stop) for amount in amounts(text)), None)


def find_price(text: str) -> str | None:
    """Return the first price in *text* as a decimal string.

    >>> find_price("2 for $1,299.50")
    '1299.50'
    """
    return next((decimal_string(amount.number) for amount in amounts(text)), None)


def decimal_string(number: str, decimals: int = 2) -> str | None:
    """Return a number that is written in any country's way as a decimal string.

    >>> decimal_string("12.750"), decimal_string("12.750", decimals=3)
    ('12750', '12.750')
    """
    from price_parser import Price  # slow to import, and most pages have no price

    if decimals == 3 and (match := re.fullmatch(r"(.{1,20})[.,](\d{3})", number)):
        return re.sub(r"\D", "", match[1]) + "." + match[2]
    amount = Price.fromstring(re.sub(r"['’]|(?<=[.,]) |[.,][-–]$", "", number[:40])).amount
    return None if amount is None else format(amount, "f")


def currency_code(sign: str, *places: str) -> str | None:
    """Return the ISO 4217 code of *sign*. *places* are country or language codes, the most telling first.

    >>> currency_code("$", "com", "au"), currency_code("¥", "ja")
    ('AUD', 'JPY')
    """
    if shared := _SHARED.get(sign):
        return next((shared[place] for place in (*filter(None, places), "") if place in shared), None)
    return _CURRENCIES.get(sign) or (sign.upper() if re.fullmatch("[A-Za-z]{3}", sign) else None)


def page_currency(tree: Tree, sign: str) -> str | None:
    """Return the ISO 4217 code of *sign*, as the page's country or language uses it."""
    if sign not in _SHARED:
        return currency_code(sign)
    return currency_code(
        sign, country_of(tree.url), *reversed((page_language(tree) or "").lower().split("-")[:2])
    )
