"""Finds amounts of money in text. price-parser reads the number."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterator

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

_SIGN = "|".join(map(re.escape, sorted([*_CURRENCIES, *_SHARED], key=len, reverse=True)))
_NUMBER = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3}|(?:[ \xa0\u202f]\d{3}){1,3})|\d{1,9})"
    r"(?:[.,] ?\d\d|[.,]\d|[.,][-–])?(?!\d)"
)
_SIGN_BEFORE = re.compile(rf"(?<![A-Za-z])(?!元|円|원)({_SIGN})\.?\s{{0,2}}$")
_SIGN_AFTER = re.compile(rf"\s{{0,2}}({_SIGN})(?:(?<=[€£$])|(?![A-Za-zà-ỹ旦月]))")
_ANY_SIGN = re.compile(_SIGN)


class Amount(NamedTuple):
    start: int
    stop: int
    number: str
    sign: str


def amounts(text: str) -> Iterator[Amount]:
    """Yield each number in *text* that has a currency sign beside it."""
    if not _ANY_SIGN.search(text, 0, MAX_TEXT):
        return
    taken = 0
    for number in _NUMBER.finditer(text, 0, MAX_TEXT):
        start, stop = number.span()
        if sign := _SIGN_BEFORE.search(text, max(taken, start - 8), start):
            start = sign.start()
        elif sign := _SIGN_AFTER.match(text, stop):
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


def decimal_string(number: str) -> str | None:
    """Return a number that is written in any country's way as a decimal string."""
    from price_parser import Price  # slow to import, and most pages have no price

    amount = Price.fromstring(re.sub(r"['’]|(?<=[.,]) |[.,][-–]$", "", number[:40])).amount
    return None if amount is None else format(amount, "f")


def currency_code(sign: str, *places: str) -> str | None:
    """Return the ISO 4217 code of *sign*. *places* are country or language codes, the most telling first.

    >>> currency_code("$", "com", "au"), currency_code("¥", "ja")
    ('AUD', 'JPY')
    """
    if shared := _SHARED.get(sign):
        return next((shared[place] for place in (*places, "") if place in shared), None)
    return _CURRENCIES.get(sign) or (sign.upper() if re.fullmatch("[A-Za-z]{3}", sign) else None)
