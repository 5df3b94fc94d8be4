"""Gathers the prices that a page shows. A model says which is the one to pay."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import heading_levels, likely_headline, title_tag
from ...document.markup import meta_tags
from ...document.names import called
from ...values.digits import ascii_digits
from ...values.prices import Amount, amounts, decimal_string
from ..fields.candidates import FieldCandidate
from .cards import in_cards
from .controls import controls_of, distance
from .currencies import decimals, page_currencies
from .scripts import script_code

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Mask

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
_RANGE_START = re.compile(r" ?[-–~～] ?\D{0,4}[\d.,]{1,12}(?![\d.,]| ?%)")
_RANGE_END = re.compile(r"\d\D{0,4} ?[-–~～] ?$")
_SCRIPT_PRICE = re.compile(
    r"""rice(?:_?[aA]mount|_?[vV]alue)?\\?["']? ?[:=] ?\\?["']?(\d{1,9}(?:\.\d{1,4})?)"""
)
_DISCOUNT = re.compile(r"(?<![\d.,])(?:([1-9][0-9]?) ?[%％]|([1-9][0-9]?) ?折)")
_SIGN_AND_NUMBER = re.compile(r"(?:[A-Z]{3}|[€£$]) ?\d")
_BARE_NUMBER = re.compile(r"\D{0,6}?(\d[\d.,' ]{0,12}\d)[^\d%]{0,6}")
_MAYBE_MONEY = re.compile(r"[^\s\d.,:/()%-]")
_SHORT_LINE = 120  # in characters; a price in a longer line is part of a sentence
_SMALL_BOX = 60  # in characters; the name of a larger element is not about one price
# Shares of the page's text. A larger element wraps the page, whatever its name says.
_PRICE_BOX_SHARE, _SIDE_SHARE = 0.2, 0.3
_MOST_LEVELS = 20  # bounds the time on a deeply nested page
_SAVING_REACH, _MOST_AROUND = 5, 12  # in lines, each amount with a label of its own; and in amounts
_NEAR_HEADLINE = 60  # in lines; about the product's own box
_MOST_LINES = 150  # bounds the time on a huge page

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
    *("digits", "has_cents", "in_range", "like_prices", "in_pictured_card", "script_rank", "in_summary"),
    *("repeats_near", "is_named_elsewhere", "named_rank", "is_before_saving", "is_after_saving"),
)


@dataclass(frozen=True)
class Shown:
    price: Decimal
    currency: str | None
    line: int


def shown_prices(tree: Tree) -> list[FieldCandidate[Shown]]:
    """Call it through `Tree.once`."""
    found = sorted(_candidates(tree), key=lambda candidate: candidate.value.line)
    if found:
        _compare(tree, found)
        _compare_templates(tree, found)
        _compare_with_source(tree, found)
    return found


def _candidates(tree: Tree) -> Iterator[FieldCandidate[Shown]]:
    lines, (headline, sureness) = tree.lines, tree.once(likely_headline)
    short = np.flatnonzero((lines.measures.digits > 0) & (lines.measures.length < _SHORT_LINE))
    if not len(short):
        return
    length = tree.measures.length
    is_price = tree.inside(
        called(tree, _PRICE_NAME) & (length <= max(_PRICE_BOX_SHARE * length[0], _SMALL_BOX))
    )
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
            evidence.update(digits=len(number.replace(".", "")), has_cents="." in number)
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
        "named_other": tree.inside(called(tree, _OTHER_NAME) & (length <= _SIDE_SHARE * length[0])),
        "in_product": tree.inside(called(tree, r"pdp|buy ?box|product (?:info|main|details?|summary|view)")),
        "in_frame": tree.inside(tree.tagged("nav", "footer", "aside")),
        "in_option": tree.inside(tree.tagged("select", "label")),
        "linked": tree.in_link,
        "hidden": tree.inside(tree.concealing),
        "in_card": in_cards(tree, headline),
        "in_pictured_card": in_cards(tree, headline, pictured=True),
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
        "in_range": bool(_RANGE_END.search(before) or _RANGE_START.match(after)),
        "signed": bool(amount.sign),
        "bracketed": before.count("(") > before.count(")"),
        "heading": tree.once(heading_levels)[line] < 7,
        "before": len(before.strip()),
        "after": len(after.strip()),
    }


def _place(tree: Tree, node: int, line: int, headline: int) -> dict[str, float]:
    meeting, levels = int(tree.lines.block[headline]), 0
    while not meeting <= node < tree.ends[meeting] and levels < _MOST_LEVELS:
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


def _compare(tree: Tree, found: list[FieldCandidate[Shown]]) -> None:
    price = np.array([float(each.value.price) for each in found])
    line = np.array([each.evidence["after_headline"] for each in found])
    is_former = np.array([each.evidence["is_former"] for each in found], np.bool_)
    is_other = [
        any(each.evidence[key] for key in ("other_label", "other_suffix", "in_card")) for each in found
    ]
    is_plain = ~is_former & ~np.array(is_other, np.bool_)
    # A price above the headline is seldom the product's, so each line there counts as three.
    farness = np.where(line >= 0, line, 3 - 3 * line)
    first, median = price[(farness + 1000 * ~is_plain).argmin()], float(np.median(price))
    repeats = Counter(price.tolist())
    is_named = np.array([each.evidence["named_price"] for each in found], np.bool_) & ~is_former
    for index, candidate in enumerate(found):
        is_same = price == price[index]
        is_near = np.abs(line - line[index]) <= 3
        peers = price[is_near & is_plain]
        # A reference price, the price and the saving add up, whatever their labels say.
        around = price[np.abs(line - line[index]) <= _SAVING_REACH][:_MOST_AROUND]
        lower = around[around < price[index]]
        shares = _discounted_shares(tree, candidate.value.line) if len(around) > 1 else []
        candidate.evidence.update(
            order=(is_plain[:index] & (line[:index] >= 0)).sum(),
            repeats=repeats[price[index]],
            repeats_near=(is_same & (np.abs(line) < _NEAR_HEADLINE)).sum(),
            is_named_elsewhere=(is_same & is_named).sum() > is_named[index],
            named_rank=(is_named & ~is_same & (farness < farness[index])).sum(),
            rivals=len(repeats),
            nearness_rank=(is_plain & (farness < farness[index])).sum(),
            to_highest_near=price[index] / peers.max(initial=price[index]),
            to_lowest_near=price[index] / peers.min(initial=price[index]),
            former_near=(is_near & is_former & (price > price[index])).any(),
            is_before_saving=_has_sum(lower, lower, price[index]) or _has_share(lower / price[index], shares),
            is_after_saving=_has_sum(around, -lower, price[index])
            or _has_share(price[index] / around, shares),
            to_median=price[index] / median,
            to_first=price[index] / first,
        )


def _has_sum(some: NDArray[np.float64], others: NDArray[np.float64], total: float) -> bool:
    """Return whether two different amounts add up to *total*."""
    return bool(((np.abs(some[:, None] + others - total) < 0.001) & (some[:, None] != others)).any())


def _discounted_shares(tree: Tree, line: int) -> list[float]:
    """Return the share of the price that each discount near *line* leaves to pay."""
    near = " ".join(text[:_SHORT_LINE] for text in tree.line_texts[max(line - 2, 0) : line + 3])
    return [1 - int(off) / 100 if off else float(f"0.{paid}") for off, paid in _DISCOUNT.findall(near)]


def _has_share(ratios: NDArray[np.float64], shares: list[float]) -> bool:
    """Shops round a discount to a whole percent, up or down."""
    return bool(shares) and bool((np.abs(ratios[ratios < 1, None] - shares) < 0.01).any())


def _compare_templates(tree: Tree, found: list[FieldCandidate[Shown]]) -> None:
    """A product's own price has a style of its own, while extras and other products share one."""
    nodes = [each.node or 0 for each in found]
    parents = [tree.parents[node] for node in nodes]
    styles = list(zip(tree.depth[nodes].tolist(), tree.names(nodes), tree.names(parents), strict=True))
    counts = Counter(
        style for style, _ in {(style, each.value.price) for style, each in zip(styles, found, strict=True)}
    )
    for style, candidate in zip(styles, found, strict=True):
        candidate.evidence["like_prices"] = counts[style]


def _compare_with_source(tree: Tree, found: list[FieldCandidate[Shown]]) -> None:
    """Shops repeat the price for their analytics scripts, and in the page's summary."""
    code = tree.once(script_code)
    stated = list(dict.fromkeys(filter(None, map(Decimal, _SCRIPT_PRICE.findall(code)[:_MOST_LINES]))))
    ranks = {price: rank for rank, price in enumerate(stated)}
    summary = " ".join([title_tag(tree), *tree.once(meta_tags).get("description", [])[:1]])
    told = {
        Decimal(decimal_string(each.number) or 0)
        for each in amounts(summary, tree.once(page_currencies).signs)
    }
    for candidate in found:
        price = candidate.value.price
        rank = min(ranks.get(price, _MOST_LINES), ranks.get(100 * price, _MOST_LINES))  # some count in cents
        # Each is positive for a match, negative if only other prices are given, and 0 if none is.
        candidate.evidence["script_rank"] = 1 / (rank + 1) if rank < _MOST_LINES else -bool(ranks)
        candidate.evidence["in_summary"] = price in told or -bool(told)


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
        elif text[-1:].isdecimal() and _SIGN_AND_NUMBER.match(part):
            part = " · " + part  # the sign is that of the number in its own element
        elif text[-3:].isalpha() and len(text) > 2 and not part[0].isalnum() and not part[0].isspace():
            part = " " + part  # style sheets part a word from the next element's sign
        part = part.lstrip() if text[-1:] in ("", " ") else part
        text += part
        holders += [node] * len(part)
    return text, holders
