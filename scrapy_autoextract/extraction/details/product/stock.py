"""Whether a product can be bought."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ...document.headline import letters, likely_headline
from ...document.markup import local_name
from ...document.names import called
from ...models import forest, vocabulary
from .cards import in_cards
from .controls import controls_of
from .offer import rated_prices
from .scripts import script_code

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.results import Availability
    from .declared import Properties

SOLD_OUT = vocabulary.pattern("shops.sold_out")
IN_STOCK = vocabulary.pattern("shops.in_stock")
_SOLD_OUT_NAME = r"out ?of ?stock|sold ?out|unavailable|not ?available|no ?stock|oos"
_HIDDEN_NAME = r"(?<!overflow )(?<!overflow [xy] )hidden|hide|d none"  # "overflow-hidden" only clips
_DECLARED: dict[str, Availability] = {
    **dict.fromkeys(
        ("instock", "instoreonly", "onlineonly", "limitedavailability", "madetoorder"), "InStock"
    ),
    **dict.fromkeys(("preorder", "presale", "backorder", "onbackorder", "lowstock"), "InStock"),
    **dict.fromkeys(("available", "availablefororder"), "InStock"),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "reserved"), "OutOfStock"),
    **dict.fromkeys(("oos", "unavailable", "notavailable", "notinstock"), "OutOfStock"),
}
_SCRIPT_STOCK = re.compile(
    r"""(?:"available|[iI]n_?[sS]tock|vailableForSale)\\?["']? ?: ?(?:(?P<yes>true|1)|false|0)\b"""
)
_SIGNS = (
    *("says_out", "says_in", "buy", "disabled_buy", "button", "quantity"),
    *("named_out", "named_in", "scripts_say_in"),
)
# In lines. A basket button may follow a long choice of sizes.
_NOTICE_REACH, _FORM_REACH, _REACH, _ABOVE = 40, 12, 120, 10
_MOST_FLAGS = 200
_LIKELY_PRICE = 0.1
_TRUSTED = 0.7  # above it, a notice that the product is sold out outranks the markup
_LONGEST_NOTICE = 60  # in characters; a longer line is a sentence about stock in general


class Notices(NamedTuple):
    sold_out: list[int]
    in_stock: list[int]


def stock_notices(tree: Tree) -> Notices:
    """Return the lines near the headline that say, or whose element's name says, whether there is stock.

    Above the headline only a bare "sold out" counts, which is a badge on the product's picture.
    """
    notices, headline = Notices([], []), tree.once(likely_headline)[0]
    if not tree.line_texts:
        return notices
    is_other = tree.inside(tree.concealing | tree.tagged("select", "label") | called(tree, _HIDDEN_NAME))
    is_other |= tree.in_link | in_cards(tree, headline)
    is_named = tree.inside(called(tree, _SOLD_OUT_NAME) & (tree.measures.length < _LONGEST_NOTICE))
    for line in range(max(headline - _ABOVE, 0), min(headline + _NOTICE_REACH, len(tree.line_texts))):
        text, node = tree.line_texts[line].lower(), tree.lines.node[line]
        if len(text) > _LONGEST_NOTICE or is_other[node]:
            continue
        if line < headline:
            notices.sold_out.extend([line] * is_bare_sold_out_notice(text))
        elif re.search(SOLD_OUT, text) or is_named[node]:
            notices.sold_out.append(line)
        elif re.search(IN_STOCK, text):
            notices.in_stock.append(line)
    return notices


def is_bare_sold_out_notice(text: str) -> bool:
    """Return whether *text* says "sold out" and hardly anything else.

    >>> is_bare_sold_out_notice("Currently unavailable."), is_bare_sold_out_notice("Both concerts sold out in an hour")
    (True, False)
    """
    match = re.search(SOLD_OUT, text.lower()) if len(text) <= _LONGEST_NOTICE else None
    return match is not None and 2 * len(match[0]) >= len(text)


def availability(tree: Tree, declared: Properties) -> Availability | None:
    """Return what the page's markup, notices and controls say; ``None`` if there is none of these."""
    stated = declared_availability(declared.get("availability", []))
    if stated == "OutOfStock" or not tree.line_texts:
        return stated
    features = stock_features(tree)
    chance = forest.probability_of("product_stock", features)
    if stated:
        return "OutOfStock" if features["says_out"] and chance > _TRUSTED else stated
    if not any(features[name] for name in _SIGNS):
        return None
    return "OutOfStock" if chance > 0.5 else "InStock"


def stock_features(tree: Tree) -> dict[str, float]:
    controls, notices = tree.once(controls_of), tree.once(stock_notices)
    headline, rated = tree.once(likely_headline)[0], tree.once(rated_prices)
    has_price = bool(rated) and rated[0][0] > _LIKELY_PRICE
    price = rated[0][1].value.line if has_price else headline
    first_notice = min(notices.sold_out, default=price)
    # A button in a later section, such as "Recently viewed", is another product's.
    sections = (int(tree.line_at[node]) for node in tree.find("h2"))
    end = min((line for line in sections if line > max(price, first_notice) + 1), default=10**9)

    def nearness(lines: list[int], stop: int = 10**9) -> float:
        near = (line for line in lines if min(headline, price) - _ABOVE <= line < min(price + _REACH, stop))
        return max(
            (1 - abs(line - price) / (_REACH + abs(price - headline) + _ABOVE) for line in near), default=0
        )

    # A button keeps its class name when its label changes to "Sold out", so such a one does not count.
    buy = [line for line in controls.buy if line not in notices.sold_out]
    flags = [
        bool(match["yes"]) for match in islice(_SCRIPT_STOCK.finditer(tree.once(script_code)), _MOST_FLAGS)
    ]
    holders = tree.inside(called(tree, _SOLD_OUT_NAME)), tree.inside(called(tree, "in ?stock"))
    return {
        "says_out": nearness(notices.sold_out),
        "says_out_first": bool(notices.sold_out) and first_notice < min(notices.in_stock, default=10**9),
        "says_only_out": any(is_bare_sold_out_notice(tree.line_texts[line]) for line in notices.sold_out),
        "button_says_out": not set(notices.sold_out).isdisjoint(controls.button),
        "disabled_buy": nearness(controls.disabled_buy),
        "disabled_button": nearness(controls.disabled, end),
        "email": nearness(controls.email, min(end, price + _FORM_REACH)),
        "named_out": holders[0][tree.lines.node[headline]],
        "scripts_say_out": bool(flags) and not any(flags),
        "says_in": nearness(notices.in_stock),
        "buy": nearness(buy),
        "own_buy": nearness(buy, end),
        "submit": nearness([line for line in controls.submit if line not in notices.sold_out], end),
        "quantity": nearness(controls.quantity, end),
        "named_in": holders[1][tree.lines.node[headline]],
        "scripts_say_in": any(flags),
        "has_price": has_price,
        "button": nearness(controls.button),
        "choice": nearness(controls.choice, end),
    }


def declared_availability(values: list[str]) -> Availability | None:
    """A product is on sale while any of its variants is."""
    stated = {_DECLARED.get(letters(local_name(value[-60:].rstrip("/")))) for value in values}
    return "InStock" if "InStock" in stated else "OutOfStock" if "OutOfStock" in stated else None
