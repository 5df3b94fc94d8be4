"""Gathers the prices that a page shows. A model says which is the one to pay."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from ..detail.candidates import FieldCandidate
from ..detail.headline import heading_levels, likely_headline
from ..digits import ascii_digits
from ..names import called
from ..prices import Amount, amounts, decimal_string
from .cards import in_cards
from .controls import controls_of, distance
from .currencies import decimals, page_currencies

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Mask, Tree

_PRICE_NAME = (
    r"\w*(?:prices?|preis|prix|precio|prezzo|preco|prijs|fiyat|cena)|price\w+|pricing|amount|cost|money"
)
_SMALL_NAMES = {
    "named_selling": r"sale|special|current|final|now|our|offer|deal|actual|main|new|discounted|saleprice",
    "named_former": r"old|was|strike\w*|crossed|compare|original|list ?price|rrp|msrp|oldprice|before|previous",
    "named_regular": r"regular|normal|standard|retail",
    "named_unit": r"unit|per|base|ref|reference|monthly|month|install?ments?|tax|vat|excl\w*|net",
    "named_saving": r"save|savings?|discount|coupon|badge|points",
    "named_large": r"large|big|xl|lg|bold|primary|h[1-3]",
}
_OTHER_NAME = (
    r"related|recommend\w*|carousel|slider|similar|upsells?|cross ?sells?|shipping|delivery|mini ?cart"
)
_FORMER_LABEL = re.compile(
    r"(?i)(?:\b(?:was|rrp|msrp|uvp|preisempf\w*|statt|list price|regular price|original price"
    r"|antes|avant|pvp)|原价|市场价|定价|原價|建議售價|定価|通常価格|参考価格|정가)\W{0,4}$"
)
_OTHER_LABEL = re.compile(
    r"(?i)(?:\b(?:save|saving|sparen?|over|above|shipping|delivery|postage|versand\w*|livraison|env[ií]o|spedizione)\b"
    r"|运费|運費|送料|节省|立减|满|배송비|\d ?x|[+−])[^\d.]{0,12}$|-$"
)
_OTHER_SUFFIX = re.compile(
    r"(?i)\W{0,2}(?:(?:/|per |pro |je |a |le |par |por |al |за )\s?(?:\d{1,4} ?)?"
    r"(?:k?g|kilo\w*|m?l|lit(?:re|er|ro)|m[²2]?|oz|lb|count|unit|mo(?:nth|nat|is)?|100|кг)(?![^\W\d])"
    r"|off\b|shipping|delivery|postage|versand|discount|rabatt|以上)"
)
_BARE_NUMBER = re.compile(r"\D{0,6}?(\d[\d.,' ]{0,12}\d)[^\d%]{0,6}")
_MAYBE_MONEY = re.compile(r"[^\s\d.,:/()%-]")
_SHORT_LINE = 120
_SMALL_BOX = 60
_MOST_LINES = 150

FEATURES = (
    *_SMALL_NAMES,
    *("named_price", "named_other", "in_product", "in_frame", "in_option", "linked", "hidden", "in_card"),
    *("struck", "former_label", "other_label", "other_suffix", "signed", "bracketed", "heading", "bold"),
    *(
        "before",
        "after",
        "in_line",
        "place_in_line",
        "after_headline",
        "headline_sureness",
        "levels_to_headline",
    ),
    *("share_with_headline", "to_buy", "to_button", "to_quantity", "is_former", "order", "repeats"),
    *("rivals", "nearness_rank", "to_highest_near", "to_lowest_near", "former_near", "to_median", "to_first"),
)


@dataclass(frozen=True)
class Shown:
    price: Decimal
    currency: str | None
    line: int


def shown_prices(tree: Tree) -> list[FieldCandidate[Shown]]:
    """Call it through `Tree.once`."""
    found = sorted(_candidates(tree), key=lambda candidate: candidate.value.line)
    _compare(found)
    return found


def _candidates(tree: Tree) -> Iterator[FieldCandidate[Shown]]:
    lines, (headline, sureness) = tree.lines, tree.once(likely_headline)
    short = np.flatnonzero((lines.measures.digits > 0) & (lines.measures.length < _SHORT_LINE))
    if not len(short):
        return
    length = tree.measures.length
    is_price = tree.inside(called(tree, _PRICE_NAME) & (length <= max(0.2 * length[0], _SMALL_BOX)))
    masks: dict[str, Mask] = {}
    for line in short[np.argsort(np.abs(short - headline - 20), kind="stable")[:_MOST_LINES]].tolist():
        text, holders = _spelt_out(tree, line)
        found = _amounts(tree, text, is_named=bool(is_price[lines.node[line]]))
        for place, amount in enumerate(found):
            currency = tree.once(page_currencies).code(amount.sign) if amount.sign else None
            number = decimal_string(amount.number, decimals(currency))
            if not number or not Decimal(number):
                continue
            masks = masks or _masks(tree, headline, is_price)
            node = holders[text.index(amount.number, amount.start)]
            evidence = {name: float(mask[node]) for name, mask in masks.items()}
            evidence |= _wording(tree, line, text, amount) | _place(tree, node, line, headline)
            evidence.update(in_line=len(found), place_in_line=place, headline_sureness=sureness)
            evidence["is_former"] = any(evidence[name] for name in ("struck", "named_former", "former_label"))
            yield FieldCandidate(Shown(Decimal(number), currency, line), node, evidence)


def _amounts(tree: Tree, text: str, *, is_named: bool) -> list[Amount]:
    """A number with no known sign is a price only where the template calls it one."""
    found = list(amounts(text, tree.once(page_currencies).signs)) if _MAYBE_MONEY.search(text) else []
    if not found and is_named and (match := _BARE_NUMBER.fullmatch(text)):
        return [Amount(*match.span(1), match[1], "")]
    return found


def _masks(tree: Tree, headline: int, is_price: Mask) -> dict[str, Mask]:
    length = tree.measures.length
    styled = (node for node, style in tree.with_attr("style").items() if "line-through" in style)
    masks = {
        name: tree.inside(called(tree, words) & (length < _SMALL_BOX)) for name, words in _SMALL_NAMES.items()
    }
    masks["named_former"] &= is_price
    return masks | {
        "named_price": is_price,
        "named_other": tree.inside(called(tree, _OTHER_NAME) & (length <= 0.3 * length[0])),
        "in_product": tree.inside(called(tree, r"pdp|buy ?box|product (?:info|main|details?|summary|view)")),
        "in_frame": tree.inside(tree.tagged("nav", "footer", "aside")),
        "in_option": tree.inside(tree.tagged("select", "label")),
        "linked": tree.in_link,
        "hidden": tree.inside(tree.concealing),
        "in_card": in_cards(tree, headline),
        "struck": tree.inside(
            tree.tagged("del", "s", "strike") | tree.mask(styled) | called(tree, "line through")
        ),
        "bold": tree.inside(tree.tagged("b", "strong", "ins")),
    }


def _wording(tree: Tree, line: int, text: str, amount: Amount) -> dict[str, float]:
    before, after = text[: amount.start], text[amount.stop :]
    label = before or (tree.line_texts[line - 1][-30:] if line else "")
    return {
        "former_label": bool(_FORMER_LABEL.search(label)),
        "other_label": bool(_OTHER_LABEL.search(label if label.endswith((":", "：")) else before)),
        "other_suffix": bool(_OTHER_SUFFIX.match(after)),
        "signed": bool(amount.sign),
        "bracketed": before.count("(") > before.count(")"),
        "heading": tree.once(heading_levels)[line] < 7,
        "before": len(before.strip()),
        "after": len(after.strip()),
    }


def _place(tree: Tree, node: int, line: int, headline: int) -> dict[str, float]:
    meeting, levels = int(tree.lines.block[headline]), 0
    while not meeting <= node < tree.ends[meeting] and levels < 20:
        meeting, levels = tree.parents[meeting], levels + 1
    controls = tree.once(controls_of)
    return {
        "after_headline": line - headline,
        "levels_to_headline": levels,
        "share_with_headline": tree.measures.length[meeting] / tree.measures.length[0],
        "to_buy": distance(controls.buy + controls.disabled_buy, line),
        "to_button": distance(controls.button, line),
        "to_quantity": distance(controls.quantity, line),
    }


def _compare(found: list[FieldCandidate[Shown]]) -> None:
    if not found:
        return
    price = np.array([float(each.value.price) for each in found])
    line = np.array([each.evidence["after_headline"] for each in found])
    is_former = np.array([each.evidence["is_former"] for each in found], np.bool_)
    is_other = [
        any(each.evidence[key] for key in ("other_label", "other_suffix", "in_card")) for each in found
    ]
    is_plain = ~is_former & ~np.array(is_other, np.bool_)
    # A price above the headline is seldom the product's, so lines there count treble.
    farness = np.where(line >= 0, line, 3 - 3 * line)
    first, median = price[(farness + 1000 * ~is_plain).argmin()], float(np.median(price))
    repeats = Counter(price.tolist())
    for index, candidate in enumerate(found):
        is_near = np.abs(line - line[index]) <= 3
        peers = price[is_near & is_plain]
        candidate.evidence.update(
            order=(is_plain[:index] & (line[:index] >= 0)).sum(),
            repeats=repeats[price[index]],
            rivals=len(repeats),
            nearness_rank=(is_plain & (farness < farness[index])).sum(),
            to_highest_near=price[index] / peers.max(initial=price[index]),
            to_lowest_near=price[index] / peers.min(initial=price[index]),
            former_near=(is_near & is_former & (price > price[index])).any(),
            to_median=price[index] / median,
            to_first=price[index] / first,
        )


def _spelt_out(tree: Tree, line: int) -> tuple[str, list[int]]:
    """Return a line's text, with raised cents set off by a point, and the element that holds each character."""
    text, holders = "", list[int]()
    for slot in range(tree.lines.start[line], min(tree.lines.stop[line], tree.lines.start[line] + 200)):
        if not (part := re.sub(r"\s+", " ", ascii_digits(tree.slots[slot]))):
            continue
        node = int(tree.slot_node[slot])
        is_cents = bool(re.fullmatch(r" ?\d\d\D{0,4}", part)) and not re.search(r"[.,]\d\d ?$", text)
        if is_cents and tree.tags[node] in ("sup", "small") and re.search(r"\d ?$", text):
            text, part = text.rstrip(), part.lstrip()
            del holders[len(text) :]
        if text[-1:].isdecimal() and part[0].isdecimal():
            part = ("." if is_cents else " · ") + part
        elif text[-3:].isalpha() and len(text) > 2 and not part[0].isalnum() and not part[0].isspace():
            part = " " + part  # style sheets part a word from the next element's sign
        part = part.lstrip() if text[-1:] in ("", " ") else part
        text += part
        holders += [node] * len(part)
    return text, holders
