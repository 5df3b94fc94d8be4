"""Decides whether a page sells one product, and gathers its fields."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..detail import metadata
from ..detail.headline import likely_headline, plain, title_tag
from ..detail.title import title_parts
from ..document.markup import articles, is_article, json_ld, types_of
from ..images import image_url, is_icon
from ..language import country_of, page_language
from ..names import named
from ..prices import currency_code
from . import codes
from .declared import declared_product, says_product
from .offer import find_offer
from .stock import availability, buy_lines, has_wordless_buy_button, sold_out_lines
from .variants import find_variants

if TYPE_CHECKING:
    from decimal import Decimal

    from ..context import Context
    from ..document.tree import Tree
    from ..results import Product
    from .declared import Properties
    from .offer import Offer

_LINES_TO_BUY = 120
_LINES_TO_PRICE = 25
_MOST_IMAGES = 30


def find_product(tree: Tree, context: Context) -> Product | None:
    """Return what the page sells, or ``None`` unless it is one product's page."""
    declared = declared_product(tree)
    is_declared = says_product(tree) or any(
        key in declared for key in ("price", "lowprice", "availability", "sku")
    )
    # A review declares the product that it is about, and a site may declare itself on every page.
    if any(map(is_article, tree.once(articles))) and not (
        says_product(tree) or (is_declared and tree.once(buy_lines))
    ):
        return None
    headline = tree.once(likely_headline)[0]
    if not is_declared and not _has_shop_controls(tree, headline):
        return None
    offer = find_offer(tree, declared, headline)
    if not is_declared and not _shows_one_offer(tree, offer, headline):
        return None
    return {
        "name": _name(tree, declared),
        "price": _written(offer.price),
        "regular_price": _written(offer.regular),
        "currency": _currency(tree, declared, offer),
        "sku": codes.sku(tree, declared, headline),
        "gtin": codes.gtin(tree, declared, headline),
        "brand": codes.brand(tree, declared, headline),
        "availability": availability(tree, declared, headline, has_price=offer.price is not None),
        "images": _images(tree, declared, headline),
        "description": _description(tree, declared, headline),
        "variants": find_variants(tree, offer.price, headline),
    }


def _has_shop_controls(tree: Tree, headline: int) -> bool:
    if not tree.once(likely_headline)[1]:
        return False
    if any(types_of(thing) & {"collectionpage", "searchresultspage"} for thing in tree.once(json_ld)):
        return False
    if tree.once(buy_lines) or has_wordless_buy_button(tree):
        return True
    return bool(named(tree, "price").any() and sold_out_lines(tree, headline))


def _shows_one_offer(tree: Tree, offer: Offer, headline: int) -> bool:
    """The farther the basket button is from the headline, the nearer the price has to be."""
    if offer.shown is None or offer.shown.is_in_card:
        return False
    is_near = any(-_LINES_TO_PRICE < line - headline < _LINES_TO_BUY for line in tree.once(buy_lines))
    return -10 < offer.shown.line - headline < (_LINES_TO_BUY if is_near else _LINES_TO_PRICE)


def _name(tree: Tree, declared: Properties) -> str | None:
    line, sureness = tree.once(likely_headline)
    names = [
        *declared.get("name", []),
        tree.line_texts[line] if sureness else "",
        title_parts(title_tag(tree))[0],
    ]
    return next(filter(None, map(plain, names)), None)


def _written(price: Decimal | None) -> str | None:
    return None if price is None else format(price, "f")


def _currency(tree: Tree, declared: Properties, offer: Offer) -> str | None:
    places = country_of(tree.url), *reversed((page_language(tree) or "").lower().split("-"))
    signs = [*declared.get("pricecurrency", []), *([offer.shown.sign] if offer.shown else [])]
    return next(filter(None, (currency_code(sign, *places) for sign in signs)), None)


def _images(tree: Tree, declared: Properties, headline: int) -> list[str]:
    urls = [*map(tree.absolute, declared.get("image", [])[:_MOST_IMAGES])] or [metadata.declared_image(tree)]
    if not any(urls):
        is_frame = tree.inside(tree.tagged("header", "nav", "footer", "aside")) | tree.unread
        near = (
            node
            for node in tree.find("img")
            if -3 <= tree.line_at[node] - headline <= 6 and not is_frame[node]
        )
        urls = [image_url(tree, node) for node in near if not is_icon(tree, node)]
    return list(dict.fromkeys(filter(None, urls)))[:_MOST_IMAGES]


def _description(tree: Tree, declared: Properties, headline: int) -> str | None:
    if stated := declared.get("description"):
        return plain(stated[0], 5000)
    boxes = np.flatnonzero(named(tree, "desc") & (tree.line_at > headline) & (tree.measures.length > 30))
    return (tree.short_text(int(boxes[0]), 5000) if len(boxes) else None) or metadata.description(tree)
