"""Tells a product's page from others where the markup does not, by a model of its structure."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import likely_headline
from ...document.names import called
from ...models import forest
from .codes import has_code
from .controls import controls_of, distance
from .offer import rated_prices
from .stock import is_bare_sold_out_notice, stock_notices

if TYPE_CHECKING:
    from ...document.tree import Tree

_OF_PRICE = (
    *(
        "after_headline",
        "headline_sureness",
        "levels_to_headline",
        "share_with_headline",
        "in_card",
        "linked",
    ),
    *("named_price", "in_product", "before", "after", "signed", "rivals", "former_near", "other_suffix"),
)
_PRODUCT_ADDRESS = re.compile(r"(?i)(?<!/)/(?:produ[ckt]\w{0,4}|p|items?|goods|artikel)[/.]")
_NEAR = 40  # in lines; about the size of the box that holds a product's price and buttons
_NOTICE_REACH = (
    8  # in lines; a brand, a rating and a code may stand between the headline and the price's place
)
_LONG_LINE = 150  # in characters; a longer line is prose
# Missing a product is worse than reporting a false one, so both are under even odds. A buy button near
# the price lowers the bar further.
_LEAST_CHANCE, _LEAST_WITH_BUTTON = 0.4, 0.1


def looks_like_product(tree: Tree) -> bool:
    """Return whether the page is there to sell one product. It has to show a price, or be sold out."""
    if _is_sold_out_with_no_price(tree):
        return True
    if not tree.once(rated_prices):
        return False
    features = page_features(tree)
    has_button = features["buy_near"] == 1 and not features["in_card"]
    return forest.probability_of("product_page", features) > (
        _LEAST_WITH_BUTTON if has_button else _LEAST_CHANCE
    )


def _is_sold_out_with_no_price(tree: Tree) -> bool:
    """Many shops put the notice where the price was, so the model has no price to judge the page by."""
    headline, sureness = tree.once(likely_headline)
    below = range(headline + 1, min(headline + 1 + _NOTICE_REACH, len(tree.line_texts)) if sureness else 0)
    # A headline or a subheading may say that a concert is sold out; a shop's notice says little else.
    lines = {line for line in below if is_bare_sold_out_notice(tree.line_texts[line])}
    if not lines.intersection(tree.once(stock_notices).sold_out if lines else ()):
        return False
    if any(each.value.line in below for _, each in tree.once(rated_prices)):
        return False
    return bool(_levels_in_product(tree, headline) or has_code(tree, headline))


def page_features(tree: Tree) -> dict[str, float]:
    rated, headline = tree.once(rated_prices), tree.once(likely_headline)[0]
    chance, best = rated[0]
    line, measures = best.value.line, tree.lines.measures
    features = {name: best.evidence[name] for name in _OF_PRICE}
    for name, lines in vars(tree.once(controls_of)).items():
        features[f"to_{name}"] = distance(lines, line)
        features[f"{name}_near"] = sum(abs(other - line) < _NEAR for other in set(lines))
    near = [each for _, each in rated if 0 <= each.evidence["after_headline"] < 2 * _NEAR]
    pictures = tree.line_at.take(np.array(tree.find("img"), np.int64))
    prose = measures.length * (measures.length > _LONG_LINE)
    notices = tree.once(stock_notices)
    return features | {
        "chance": chance,
        "other_chance": next((odds for odds, each in rated if each.value.price != best.value.price), 0),
        "prices_near": len({each.value.line for each in near}),
        "cards_near": sum(each.evidence["in_card"] for each in near),
        "buy_controls": len(set(tree.once(controls_of).buy)),
        "to_stock_notice": distance(notices.sold_out + notices.in_stock, line),
        "pictures_near": (np.abs(pictures - headline) < 6).sum(),
        "prose_between": prose[min(line, headline) : max(line, headline)].sum(),
        "prose": prose.sum(),
        "links_between": (measures.link_length[min(line, headline) : max(line, headline)] > 0).sum(),
        "headline_length": measures.length[headline],
        "has_code": has_code(tree, headline),
        "headline_in_product": _levels_in_product(tree, headline),
        "product_address": bool(_PRODUCT_ADDRESS.search((tree.url or "")[:500])),
        "number_in_address": bool(re.search(r"\d{5}", (tree.url or "")[:500])),
        "times": len(tree.find("time")),
    }


def _levels_in_product(tree: Tree, headline: int) -> int:
    """Return how many of the elements round the headline the template calls a product."""
    node = tree.lines.node[headline]
    return int((called(tree, r"products?|pdp|goods|item")[: node + 1] & (tree.end[: node + 1] > node)).sum())
