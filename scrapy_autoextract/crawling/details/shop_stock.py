"""Infers that a product is sold out from what the shop's other product pages show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...extraction.product.stock import SIGNS
from ..urls import digest

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ...extraction.product.stock import StockSigns
    from ...extraction.results import Product

_REMEMBERED_PRODUCTS = 40  # enough that one sold-out category does not change what is usual
_LEAST_PRODUCTS = 3  # one or two pages with a button say nothing about the shop's template


class ShopStock:
    """Remembers the signs of stock on a shop's latest product pages."""

    def __init__(self, stored: Mapping[str, list[str]]) -> None:
        self.pages = dict(stored)

    def learn(self, page_key: str, signs: StockSigns) -> None:
        name = digest(page_key)[:8]
        self.pages.pop(name, None)
        self.pages[name] = list(signs.shown)
        if len(self.pages) > _REMEMBERED_PRODUCTS:
            del self.pages[next(iter(self.pages))]

    def judged(self, product: Product, signs: StockSigns) -> Product:
        """Return *product* as sold out if its page lacks the strongest sign that most of the others show."""
        usual = next(filter(self._is_usual, SIGNS), None)
        if signs.is_undecided and usual and usual not in signs.shown:
            return {**product, "availability": "OutOfStock"}
        return product

    def _is_usual(self, sign: str) -> bool:
        count = sum(sign in shown for shown in self.pages.values())
        return count >= _LEAST_PRODUCTS and 2 * count > len(self.pages)
