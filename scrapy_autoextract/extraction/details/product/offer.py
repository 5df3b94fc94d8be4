"""Chooses the selling price among those that a page shows and declares."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from ...models import forest
from ...values.digits import ascii_digits
from ...values.prices import decimal_string
from ..fields.candidates import scores_of
from .shown_prices import FEATURES, shown_prices

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ..fields.candidates import FieldCandidate
    from .declared import Properties
    from .shown_prices import Shown

_MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,6})?")
_LEAST_CHANCE = 0.05  # below it, no price is better than a guess
_TRUSTED = 0.7  # above it, the page outranks its markup
_LEAST_AGAINST_ZERO = 0.5  # where the markup says that there is no price, a shown one needs even odds
_LINES_TO_REGULAR = 3  # a crossed-out price that is further from the selling price is another product's
_MOST_STATED = 8  # markup that states more prices has taken in those of other products


@dataclass(frozen=True)
class Offer:
    price: Decimal | None = None
    regular: Decimal | None = None
    currency: str | None = None
    """As the page shows it."""


def rated_prices(tree: Tree) -> list[tuple[float, FieldCandidate[Shown]]]:
    """Return each shown price with the chance that it is the one to pay, the likeliest first."""
    candidates = tree.once(shown_prices)
    chances = forest.sigmoid(scores_of("product_price", candidates, FEATURES)).tolist() if candidates else []
    return sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])


def find_offer(tree: Tree, declared: Properties) -> Offer:
    rated = tree.once(rated_prices)
    selling = [(chance, each.value) for chance, each in rated if not each.evidence["is_former"]]
    former = [each.value for _, each in rated if each.evidence["is_former"]]
    regular = list(filter(None, map(number_of, declared.get("regular", []))))
    stated = [
        price
        for key in ("price", "lowprice")
        for price in map(number_of, declared.get(key, [])[:_MOST_STATED])
        if price
    ]
    if stated:
        # The price of a related product or of delivery is no reason to doubt the markup.
        others = [each.value for _, each in rated if each.evidence["named_other"] or each.evidence["in_card"]]
        selling = [(chance, one) for chance, one in selling if one.price in stated or one not in others]
    elif any(number_of(value) == 0 for value in declared.get("price", [])[:_MOST_STATED]):
        selling = [(chance, one) for chance, one in selling if chance > _LEAST_AGAINST_ZERO]
    price = _price(stated, selling, {one.price for one in former}) or next(iter(regular), None)
    if price is None:
        return Offer()
    place = next((one for _, one in selling if one.price == price), None)
    near = [one for one in former if place and abs(one.line - place.line) <= _LINES_TO_REGULAR]
    higher = (each for each in [one.price for one in near] + regular if each > price)
    currencies = (one.currency for _, one in selling if one.price == price)
    return Offer(price, next(higher, None), next(filter(None, currencies), None))


def _price(stated: list[Decimal], selling: list[tuple[float, Shown]], former: set[Decimal]) -> Decimal | None:
    chance, best = (selling[0][0], selling[0][1].price) if selling else (0.0, None)
    if not stated or best is None:
        return stated[0] if stated else best if chance > _LEAST_CHANCE else None
    confirmed = [(chance, one.price) for chance, one in selling if one.price in stated]
    if confirmed:
        # Markup that states several prices leaves the choice to the page.
        is_clear = confirmed[0][0] > _LEAST_CHANCE or all(price != stated[0] for _, price in confirmed)
        return next(price for price in stated if price == confirmed[0][1]) if is_clear else stated[0]
    # Markup is overruled where it gives a crossed-out price, or writes thousands with a point.
    is_stale = stated[0] in former and best < stated[0]
    return best if chance > _TRUSTED or is_stale or best == 1000 * stated[0] else stated[0]


def number_of(value: str) -> Decimal | None:
    """Return a price from markup, where "." is the decimal point. Many sites write for a reader instead."""
    written = value if _MACHINE_NUMBER.fullmatch(value) else decimal_string(ascii_digits(value[:40]))
    return Decimal(written) if written else None
