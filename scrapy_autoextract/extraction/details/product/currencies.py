"""The currencies of the world, as a page of one language and country writes them. The data is Babel's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ...document.language import country_of, page_language
from ...values.prices import COMMON_SIGNS, Signs, currency_code, signs_of

if TYPE_CHECKING:
    from ...document.tree import Tree

_SIGN_EDGES = ". \u200e\u200f"
# Codes that are also words, as in "TOP 10". They count only in their own country.
_WORDS = frozenset({"ALL", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "SOS", "TOP", "AMD"})


@dataclass(frozen=True, eq=False)
class Currencies:
    signs: Signs
    codes: dict[str, str]
    """By sign, for the signs that Babel knows."""
    places: tuple[str, ...]

    def code(self, sign: str) -> str | None:
        """Return the ISO 4217 code of *sign*."""
        return self.codes.get(sign) or currency_code(sign, *self.places)


def page_currencies(tree: Tree) -> Currencies:
    language, *rest = (page_language(tree) or "en").lower().split("-")
    region = next((part for part in rest if len(part) == 2), "")
    return _currencies(language, {"uk": "gb"}.get(country := country_of(tree.url), country), region)


def decimals(code: str | None) -> int:
    """Return how many decimals a currency has."""
    from babel.numbers import get_currency_precision

    return get_currency_precision(code) if code else 2


@lru_cache(maxsize=128)
def _currencies(language: str, country: str, region: str) -> Currencies:
    from babel.core import get_global  # Babel loads on first need: most pages have no price
    from babel.numbers import get_territory_currencies

    in_use = {
        code for place in get_global("territory_currencies") for code in get_territory_currencies(place)
    }
    codes = {code: code for code in in_use - _WORDS}
    codes |= {sign: code for code, sign in _symbols(language).items() if code in in_use and _is_own(sign)}
    likely = get_global("likely_subtags").get(language, "").rpartition("_")[2]
    # The address says most, then the declared region, then the language.
    for place in filter(None, (likely, region.upper(), country.upper())):
        spoken = get_global("likely_subtags").get(f"und_{place}", "en").partition("_")[0]
        for code in get_territory_currencies(place):
            local = (_symbols(name).get(code) for name in (f"{language}_{place}", f"{spoken}_{place}"))
            codes |= dict.fromkeys(filter(None, (code, *local)), code)
    return Currencies(signs_of([*COMMON_SIGNS, *codes]), codes, (country, region, language))


def _is_own(sign: str) -> bool:
    """Return whether *sign* means one currency wherever it stands. A bare letter or dollar does not."""
    return sign not in COMMON_SIGNS and not re.fullmatch(r"[^\W\d]|[A-Za-z]{1,3}", sign)


def _symbols(locale: str) -> dict[str, str]:
    from babel import Locale, UnknownLocaleError

    try:
        symbols = Locale.parse(locale).currency_symbols
    except (UnknownLocaleError, ValueError):
        return {}  # a page may declare any language; the common signs still apply
    return {code: bare for code, sign in symbols.items() if (bare := sign.strip(_SIGN_EDGES))}
