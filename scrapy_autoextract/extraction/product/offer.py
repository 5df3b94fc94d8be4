"""Chooses the selling price among those that a page shows and declares."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from ..names import in_named, named
from ..prices import amounts, decimal_string
from .cards import in_cards

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Mask, Tree
    from .declared import Properties

_FORMER_NAMES = (
    "old",
    "was",
    "strike",
    "crossed",
    "compare",
    "original",
    "list-price",
    "listprice",
    "rrp",
    "msrp",
)
_SELLING_NAMES = ("sale", "special", "current", "final", "now", "our", "offer", "deal", "actual", "main")
_OTHER_NAMES = (
    "related",
    "recommend",
    "carousel",
    "similar",
    "upsell",
    "cross",
    "shipping",
    "delivery",
    "minicart",
)
_FORMER_LABEL = re.compile(
    r"(?i)(?:\b(?:was|rrp|msrp|uvp|preisempf\w*|statt|list price|regular price|original price"
    r"|antes|avant|pvp)|原价|市场价|定价|原價|建議售價|定価|通常価格|参考価格|정가)\W{0,4}$"
)
_OTHER_LABEL = re.compile(
    r"(?i)(?:\b(?:save|saving|sparen?|over|above|shipping|delivery|postage|versand\w*|livraison|env[ií]o|spedizione)\b"
    r"|运费|運費|每期|积点|積點|적립|쿠폰|送料|节省|立减|满|배송비|\d ?x|[+−])[^\d.]{0,12}$|-$"
)
_OTHER_SUFFIX = re.compile(
    r"(?i)\W{0,2}(?:(?:/|per |pro |je |a )\s?(?:\d{1,4} ?)?(?:k?g|m?l|m[²2]?|oz|lb|count|unit|mo(?:nth|nat|is)?|100)\b"
    r"|off\b|shipping|delivery|postage|versand|discount|rabatt|以上)"
)
_MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,6})?")
_SHORT_LINE = 120
_TRUSTED = 2.5


@dataclass(frozen=True)
class Shown:
    price: Decimal
    sign: str
    line: int
    score: float
    is_former: bool
    is_in_card: bool


@dataclass(frozen=True)
class Offer:
    price: Decimal | None = None
    regular: Decimal | None = None
    shown: Shown | None = None
    """Where the page shows the price."""


def find_offer(tree: Tree, declared: Properties, headline: int) -> Offer:
    stated = [
        price for key in ("price", "lowprice") for price in map(number_of, declared.get(key, [])[:8]) if price
    ]
    shown = list(_shown_prices(tree, headline))
    selling = [one for one in shown if not one.is_former]
    best = max(selling, key=lambda one: one.score + 3 * (one.price in stated), default=None)
    price = stated[0] if stated else best.price if best and best.score > 0 else None
    # Markup is overruled where it gives a crossed-out price, or one that the page shows nowhere.
    if best and stated and best.price != price and not any(one.price == price for one in selling):
        is_stale = best.score > _TRUSTED or any(
            one.price == price and best.price < one.price for one in shown
        )
        price = best.price if is_stale or best.price in stated else price
    # Markup that states several prices leaves the choice to the page.
    if best and best.price in stated and best.score > _TRUSTED:
        price = best.price
    if price is None:
        return Offer()
    place = max((one for one in selling if one.price == price), key=lambda one: one.score, default=None)
    former = [one.price for one in shown if one.is_former and place and abs(one.line - place.line) <= 3]
    former += filter(None, map(number_of, declared.get("regular", [])))
    return Offer(price, next((regular for regular in former if regular > price), None), place)


def number_of(value: str) -> Decimal | None:
    """Return a price that is written for a program or for a reader."""
    written = value if _MACHINE_NUMBER.fullmatch(value) and not re.fullmatch(r"\d+\.\d{3}", value) else None
    written = written or decimal_string(value)
    return Decimal(written) if written else None


def _shown_prices(tree: Tree, headline: int) -> Iterator[Shown]:
    lines = tree.lines
    short = np.flatnonzero((lines.measures.digits > 0) & (lines.measures.length < _SHORT_LINE))
    if not len(short):
        return
    is_price = in_named(tree, "price", "preis", "prix", "precio", "prezzo", "preco", "amount", share=0.2)
    is_small = tree.measures.length < 60
    is_selling = tree.inside(named(tree, *_SELLING_NAMES) & is_price & is_small)
    is_former = _former(tree, is_price & is_small)
    is_other = in_named(tree, *_OTHER_NAMES, share=0.3) | tree.inside(tree.tagged("nav", "footer", "select"))
    is_hidden, is_in_card = tree.inside(tree.concealing), in_cards(tree, headline)
    for line in short[np.argsort(np.abs(short - headline - 20), kind="stable")[:150]].tolist():
        text, holders = _spelt_out(tree, line)
        for amount in amounts(text):
            number = decimal_string(amount.number)
            before, after = text[: amount.start], text[amount.stop :]
            if not number or not Decimal(number) or _OTHER_LABEL.search(before) or _OTHER_SUFFIX.match(after):
                continue
            node = holders[text.index(amount.number, amount.start)]
            label = before or (tree.line_texts[line - 1][-30:] if line else "")
            if label.endswith((":", "：")) and _OTHER_LABEL.search(label):
                continue
            distance = line - headline if line >= headline else 3 * (headline - line) + 3
            score = 3 - 0.8 * np.log1p(distance) + 2 * is_price[node] + is_selling[node]
            score -= (
                len(before + after) / 40 + 3 * is_other[node] + 2 * tree.in_link[node] + 2 * is_hidden[node]
            )
            score -= 1.5 * is_in_card[node]
            was = bool(is_former[node] or _FORMER_LABEL.search(label))
            yield Shown(Decimal(number), amount.sign, line, float(score), was, bool(is_in_card[node]))


def _former(tree: Tree, may_be_named: Mask) -> Mask:
    styled = (node for node, style in enumerate(tree.column("style")) if style and "line-through" in style)
    is_named = named(tree, *_FORMER_NAMES) & ~named(tree, "bold", "sold", "hold", "gold") & may_be_named
    return tree.inside(
        tree.tagged("del", "s", "strike") | tree.mask(styled) | is_named | named(tree, "line-through")
    )


def _spelt_out(tree: Tree, line: int) -> tuple[str, list[int]]:
    """Return a line's text, with raised cents set off by a point, and the element that holds each character."""
    text, holders = "", list[int]()
    for slot in range(tree.lines.start[line], min(tree.lines.stop[line], tree.lines.start[line] + 200)):
        if not (part := re.sub(r"\s+", " ", tree.slots[slot])):
            continue
        if text[-1:].isdecimal() and part[0].isdecimal():
            part = ("." if re.fullmatch(r"\d\d\D{0,4}", part) else " · ") + part
        part = part.lstrip() if text[-1:] in ("", " ") else part
        text += part
        holders += [int(tree.slot_node[slot])] * len(part)
    return text, holders
