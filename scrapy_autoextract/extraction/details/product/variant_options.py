"""Variants from the drop-down list or the radio buttons that a buyer chooses among."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from ...models import vocabulary
from ...values.prices import amounts, decimal_string
from .offer import number_of
from .stock import IN_STOCK, SOLD_OUT

if TYPE_CHECKING:
    from collections.abc import Iterator
    from decimal import Decimal

    from ...document.tree import Tree
    from ...types.results import Variant

_CHOOSES_VARIANT = re.compile(vocabulary.pattern("shops.chooses_variant"), re.IGNORECASE)
_CHOOSES_OTHER = re.compile(vocabulary.pattern("shops.chooses_other"), re.IGNORECASE)
_PROMPT = re.compile(
    r"(?i)^\W*$|^\W*(?:please|select|choose|pick|bitte|choisi|selecc|elige|scegli|выбер|请选择)|選択|선택"
)
_EMPTY_BRACKETS = re.compile(r"[(（\[][\s+,:–—-]{0,9}[)）\]]")
_LINES_ABOVE, _LINES_BELOW = 10, 150  # from the headline; a control further off is another product's
_MOST_CONTROLS = 300  # bounds the time on a huge page


def option_variants(tree: Tree, price: Decimal | None, headline: int) -> Iterator[Variant]:
    """Yield the choices of one control. Of several, such as colour and size, one with prices is preferred."""
    lists = []
    for name, choices in _controls(tree, headline):
        variants = [_variant(tree, node, text, price) for node, text in choices if not _PROMPT.search(text)]
        priced = sum(bool(variant["price"]) for variant in variants)
        if (
            len(variants) > 1
            and not _CHOOSES_OTHER.search(name)
            and (priced > 1 or _CHOOSES_VARIANT.search(name))
        ):
            # Beside choices that cost more, one with no surcharge has the product's price.
            if price and any("+" in text for _, text in choices) and priced:
                for variant in variants:
                    variant["price"] = variant["price"] or format(price, "f")
                    variant["availability"] = variant["availability"] or "InStock"
            lists.append((priced > 0, variants))
    yield from max(lists, key=lambda pair: pair[0], default=(False, []))[1]


def _controls(tree: Tree, headline: int) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Yield what each control near the headline is called, and its choices with their texts."""
    is_frame = tree.inside(tree.tagged("nav", "footer", "aside"))
    near = [
        node
        for node in tree.find("select", "input")
        if -_LINES_ABOVE < tree.line_at[node] - headline < _LINES_BELOW and not is_frame[node]
    ]
    labels = {tree.attr(node, "for"): node for node in tree.find("label") if tree.attr(node, "for")}
    radios = defaultdict(list)
    for node in near[:_MOST_CONTROLS]:
        label = labels.get(tree.attr(node, "id"))
        if tree.tags[node] == "select":
            name = " ".join(tree.attr(node, key)[:100] for key in ("name", "id", "class", "aria-label"))
            options = [
                each for each in tree.find("option", within=node) if tree.attrs(each).get("value") != ""
            ]
            yield (
                f"{name} {tree.short_text(label, 40) if label else ''}",
                [(n, _text(tree, n)) for n in options[:500]],
            )
        elif tree.attr(node, "type") == "radio":
            label = label or (tree.parents[node] if tree.tags[tree.parents[node]] == "label" else None)
            radios[tree.attr(node, "name")[:100]].append((node, tree.short_text(label, 150) if label else ""))
    yield from radios.items()


def _text(tree: Tree, option: int) -> str:
    """Scripts often hide the list and draw their own, so its text is read whether it shows or not."""
    return " ".join(tree.raw_text(option)[:300].split())


def _variant(tree: Tree, node: int, text: str, base: Decimal | None) -> Variant:
    attrs, name = tree.attrs(node), text
    price = number_of(attrs.get("data-price", ""))
    if amount := next(amounts(text), None):
        before, price = text[: amount.start].rstrip(), number_of(decimal_string(amount.number) or "")
        if before.endswith("+"):
            price = base + price if base and price else None
        name = before.rstrip("+") + text[amount.stop :]
    elif price and base and not base / 5 < price < base * 5:
        price = None  # a surcharge, or cents
    name, sold_out = re.subn(SOLD_OUT, "", name, flags=re.IGNORECASE)
    name, in_stock = re.subn(IN_STOCK, "", name, flags=re.IGNORECASE)
    is_out = bool(sold_out) or "disabled" in attrs
    value = attrs.get("data-url") or attrs.get("value", "")
    return {
        "name": " ".join(_EMPTY_BRACKETS.sub("", name).split()).strip(" -–—:,/|") or None,
        "sku": attrs.get("data-sku", "").strip()[:100] or None,
        "price": format(price, "f") if price else None,
        "availability": "OutOfStock" if is_out else "InStock" if in_stock or price else None,
        "url": tree.absolute(value) if value.startswith(("/", "http", "?")) else None,
    }
