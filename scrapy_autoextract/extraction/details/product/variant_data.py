"""Variants from the JSON that a shop embeds for its scripts."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from ...document.headline import plain
from ...document.markup import lenient_json, strings_of
from .offer import number_of
from .stock import declared_availability

if TYPE_CHECKING:
    from collections.abc import Iterator
    from decimal import Decimal

    from ...document.tree import Tree
    from ...types.results import Availability, Variant

_LIST_NAME = r"(?:[vV]ariants|[vV]ariations|[cC]ombinations|[sS]kus|[sS]ku_?[lL]ist)"
_LIST_START = re.compile(rf"""{_LIST_NAME}["']?\s{{0,9}}[:=]\s{{0,9}}(?=[\[{{])""")
_ATTRIBUTE_NAME = re.compile(r"variant|variation|product")
_SHORTEST_LIST = 60  # in characters; a shorter attribute cannot hold two variants
_MOST_LISTS, _LONGEST_LIST = 12, 2_000_000  # these bound the time on a huge page
# Keys are compared in lower case, without "_" and "-". The most telling comes first.
_PRICE_KEYS = ("saleprice", "finalprice", "currentprice", "sellingprice", "displayprice", "price", "prices")
_AMOUNT_KEYS = (*_PRICE_KEYS, "amount", "value", "current", "centamount")
_NAME_KEYS = ("publictitle", "title", "name", "label", "displayname")
_OPTION_KEYS = ("options", "selectedoptions", "attributes", "optionvalues", "color", "colour", "size")
_SKU_KEYS = ("sku", "skucode", "reference", "code", "skuid")
_STOCK_KEYS = (
    "available",
    "availableforsale",
    "isavailable",
    "instock",
    "isinstock",
    "availability",
    "stockstatus",
)
_COUNT_KEYS = ("inventoryquantity", "quantityavailable", "stock", "stocklevel", "quantity", "qty")


def embedded_variants(tree: Tree, price: Decimal | None) -> Iterator[Variant]:
    """Yield the fullest list of variants that has the page's own price. Other lists are other products'."""
    lists = []
    for members in _lists(tree):
        prices = [_price(member) for member in members]
        # Shops often count in cents.
        scale = next((scale for scale in (1, 100) if price and price * scale in prices), None)
        if scale:
            pairs = zip(members, prices, strict=True)
            lists.append([_variant(tree, member, _scaled(amount, scale)) for member, amount in pairs])
    yield from max(lists, key=lambda found: sum(map(bool, found[0].values())), default=[])


def _scaled(amount: Decimal | None, scale: int) -> str | None:
    return None if amount is None else format(amount if scale == 1 else round(amount / scale, 2), "f")


def _lists(tree: Tree) -> Iterator[list[dict[str, Any]]]:
    sources = [
        tree.raw_text(node) for node in tree.find("script") if "ld+json" not in tree.attr(node, "type")
    ]
    for node in tree.find("form", "div", "section", "select"):
        named = ((name, value) for name, value in tree.attrs(node).items() if len(value) > _SHORTEST_LIST)
        sources += (f"{name}={value}" for name, value in named if _ATTRIBUTE_NAME.search(name))
    starts = ((source, match.end()) for source in sources for match in _LIST_START.finditer(source))
    for _, (source, start) in zip(range(_MOST_LISTS), starts, strict=False):
        value = lenient_json(source[start : start + _LONGEST_LIST])
        if isinstance(value, dict):
            value = value.get("edges") or value.get("nodes") or list(value.values())
        if isinstance(value, list):
            members = [member.get("node", member) for member in value[:500] if isinstance(member, dict)]
            yield [_by_plain_key(member) for member in members if isinstance(member, dict)]


def _by_plain_key(member: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("_", "").replace("-", ""): value for key, value in member.items()}


def _first(member: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((member[key] for key in keys if member.get(key) not in (None, "")), None)


def _price(member: dict[str, Any]) -> Decimal | None:
    for key in _PRICE_KEYS:
        value = member.get(key)
        for _ in range(2):
            value = _first(_by_plain_key(value), _AMOUNT_KEYS) if isinstance(value, dict) else value
        if isinstance(value, (str, int, float)) and (amount := number_of(str(value))):
            return amount
    return None


def _variant(tree: Tree, member: dict[str, Any], price: str | None) -> Variant:
    sku, url = (next(iter(strings_of(_first(member, keys))), "") for keys in (_SKU_KEYS, ("url", "link")))
    return {
        "name": plain(_name(member)) or None,
        "sku": sku[:100] or None,
        "price": price,
        "availability": _availability(member),
        "url": tree.absolute(url),
    }


def _name(member: dict[str, Any]) -> str:
    if names := strings_of(_first(member, _NAME_KEYS)):
        return names[0]
    options = [member[key] for key in _OPTION_KEYS if member.get(key)]
    values = (list(option.values()) if isinstance(option, dict) else option for option in options)
    return " / ".join(dict.fromkeys(text for value in values for text in strings_of(value, "value")))


def _availability(member: dict[str, Any]) -> Availability | None:
    state = _first(member, (*_STOCK_KEYS, *_COUNT_KEYS))
    if isinstance(state, (int, float)):
        return "InStock" if state > 0 else "OutOfStock"
    return declared_availability([state]) if isinstance(state, str) else None
