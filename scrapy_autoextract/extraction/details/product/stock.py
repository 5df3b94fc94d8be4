"""Whether a product can be bought."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ...document.headline import letters, likely_headline
from ...document.markup import local_name
from ...document.names import called
from ...models import vocabulary
from .cards import in_cards
from .controls import controls_of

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
# In lines from the headline. A basket button may follow a long choice of sizes.
_NOTICE_REACH, _BUY_REACH, _ABOVE = 40, 120, 10
_LONGEST_NOTICE = 60  # in characters; a longer line is a sentence about stock in general


class _Place(NamedTuple):
    """The lines of the product's headline and price."""

    headline: int
    price: int

    @classmethod
    def of(cls, tree: Tree, price_line: int | None) -> _Place:
        headline = tree.once(likely_headline)[0]
        return cls(headline, headline if price_line is None else price_line)

    def near(self, lines: list[int], reach: int) -> list[int]:
        return [line for line in lines if min(self) - _ABOVE <= line < self.price + reach]


class Notices(NamedTuple):
    sold_out: list[int]
    in_stock: list[int]


def stock_notices(tree: Tree) -> Notices:
    """Return the lines near the headline that say, or whose element's name says, whether there is stock."""
    notices, headline = Notices([], []), tree.once(likely_headline)[0]
    if not tree.line_texts:
        return notices
    is_other = tree.inside(tree.concealing | tree.tagged("select", "label") | called(tree, _HIDDEN_NAME))
    is_other |= tree.in_link | in_cards(tree, headline)
    is_named = tree.inside(called(tree, _SOLD_OUT_NAME) & (tree.measures.length < _LONGEST_NOTICE))
    for line in range(headline, min(headline + _NOTICE_REACH, len(tree.line_texts))):
        text, node = tree.line_texts[line].lower(), tree.lines.node[line]
        if len(text) > _LONGEST_NOTICE or is_other[node]:
            continue
        if re.search(SOLD_OUT, text) or is_named[node]:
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


def availability(tree: Tree, declared: Properties, price_line: int | None) -> Availability | None:
    """Return what the page's notices, markup and controls say; ``None`` if they say nothing."""
    controls, notices = tree.once(controls_of), tree.once(stock_notices)
    place = _Place.of(tree, price_line)
    buy = _buy_lines(tree, place)
    is_said_out = bool(notices.sold_out) and notices.sold_out[0] < min(notices.in_stock, default=10**9)
    # A button in a later section, such as "Recently viewed", is another product's.
    sections = (int(tree.line_at[node]) for node in tree.find("h2"))
    end = min(
        (line for line in sections if is_said_out and line > max(place.price, notices.sold_out[0])),
        default=10**9,
    )
    if is_said_out and not any(line < end for line in place.near(buy, _NOTICE_REACH)):
        return "OutOfStock"
    if stated := declared_availability(declared.get("availability", [])):
        return stated
    return "InStock" if buy or notices.in_stock or place.near(controls.quantity, _NOTICE_REACH) else None


def _buy_lines(tree: Tree, place: _Place) -> list[int]:
    """A button keeps its class name when its label changes to "Sold out", so such a one does not count."""
    sold_out = tree.once(stock_notices).sold_out
    return [line for line in place.near(tree.once(controls_of).buy, _BUY_REACH) if line not in sold_out]


def declared_availability(values: list[str]) -> Availability | None:
    """A product is on sale while any of its variants is."""
    stated = {_DECLARED.get(letters(local_name(value[-60:].rstrip("/")))) for value in values}
    return "InStock" if "InStock" in stated else "OutOfStock" if "OutOfStock" in stated else None
