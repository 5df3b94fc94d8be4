"""Decides whether a page sells one product, and gathers its fields."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import likely_headline, plain, title_tag
from ...document.markup import articles, is_article, json_ld, types_of
from ...document.names import called
from ...values.images import image_url, is_icon
from ..fields import metadata
from ..fields.title import title_parts
from . import codes
from .controls import controls_of
from .currencies import page_currencies
from .declared import declared_product, says_product
from .offer import find_offer
from .page_kind import looks_like_product
from .skus import sku
from .stock import availability
from .variants import find_variants

if TYPE_CHECKING:
    from decimal import Decimal

    from ...document.context import Context
    from ...document.tree import Tree
    from ...types.results import Product
    from .declared import Properties
    from .offer import Offer

_MOST_IMAGES = 30  # markup with more has taken in the pictures of other products
_PICTURES_ABOVE, _PICTURES_BELOW = 3, 6  # in lines from the headline; a gallery has little text of its own
_SHORTEST_DESCRIPTION = 30  # in characters; a shorter element is the label of the description's tab


def find_product(tree: Tree, context: Context) -> Product | None:
    """Return what the page sells, or ``None`` unless it is one product's page."""
    declared = tree.once(declared_product)
    is_declared = says_product(tree) or any(
        key in declared for key in ("price", "lowprice", "availability", "sku")
    )
    # A review declares the product that it is about, and a site may declare itself on every page.
    if any(map(is_article, tree.once(articles))) and not (
        says_product(tree) or (is_declared and tree.once(controls_of).buy)
    ):
        return None
    if not is_declared and (_is_collection(tree) or not looks_like_product(tree)):
        return None
    headline, offer = tree.once(likely_headline)[0], tree.once(_offer)
    return {
        "name": _name(tree, declared),
        "price": _written(offer.price),
        "regular_price": _written(offer.regular),
        "currency": _currency(tree, declared, offer),
        "sku": sku(tree, declared),
        "gtin": codes.gtin(tree, declared, headline),
        "brand": codes.brand(tree, declared, headline),
        "availability": availability(tree, declared),
        "images": _images(tree, declared, headline),
        "description": _description(tree, declared, headline),
        "variants": find_variants(tree, offer.price, headline),
    }


def _offer(tree: Tree) -> Offer:
    return find_offer(tree, tree.once(declared_product))


def _is_collection(tree: Tree) -> bool:
    return any(types_of(thing) & {"collectionpage", "searchresultspage"} for thing in tree.once(json_ld))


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
    stated = (tree.once(page_currencies).code(sign) for sign in declared.get("pricecurrency", []))
    return next(filter(None, stated), offer.currency)


def _images(tree: Tree, declared: Properties, headline: int) -> list[str]:
    urls = [*map(tree.absolute, declared.get("image", [])[:_MOST_IMAGES])] or [metadata.declared_image(tree)]
    if not any(urls):
        is_frame = tree.inside(tree.tagged("header", "nav", "footer", "aside")) | tree.unread
        near = (
            node
            for node in tree.find("img")
            if -_PICTURES_ABOVE <= tree.line_at[node] - headline <= _PICTURES_BELOW and not is_frame[node]
        )
        urls = [image_url(tree, node) for node in near if not is_icon(tree, node)]
    return list(dict.fromkeys(filter(None, urls)))[:_MOST_IMAGES]


def _description(tree: Tree, declared: Properties, headline: int) -> str | None:
    if stated := declared.get("description"):
        return plain(stated[0], 5000)
    boxes = np.flatnonzero(
        called(tree, r"desc|\w*description\w*")
        & (tree.line_at > headline)
        & (tree.measures.length > _SHORTEST_DESCRIPTION)
    )
    return (tree.short_text(int(boxes[0]), 5000) if len(boxes) else None) or metadata.description(tree)
