"""Trains the models that choose a price and a SKU, judge the stock, and tell a product's page from others.

A page's markup gives its label, and is then hidden: the models are for pages that have none.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.details.fields.candidates import feature_table
from scrapy_autoextract.extraction.details.product import find_product, skus
from scrapy_autoextract.extraction.details.product.declared import declared_product
from scrapy_autoextract.extraction.details.product.offer import number_of
from scrapy_autoextract.extraction.details.product.page_kind import page_features
from scrapy_autoextract.extraction.details.product.shown_prices import FEATURES, shown_prices
from scrapy_autoextract.extraction.details.product.stock import declared_availability, stock_features
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse

from . import boosting
from .corpus import FOLDS, labels, page_bytes
from .folds import Folds, Rows
from .mock_shops import generated_shops

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

_MARKUP = re.compile(
    rb"""\s(?:itemprop|itemtype|typeof|property)(?=\s?=)|(?<=name=["'])(?:og|product):""",
    re.IGNORECASE,
)
_JSON_LD = re.compile(rb"<script[^<>]{0,300}ld\+json.*?</script", re.IGNORECASE | re.DOTALL)
_GENERATED = 900
_GENERATED_WEIGHT = 0.25
_OPTIONS: dict[str, Any] = {"num_leaves": 8, "min_data_in_leaf": 10, "lambda_l2": 3.0, "learning_rate": 0.06}
_FOR_PRICE = (
    *("named_selling", "named_large", "named_price", "in_product", "bold", "heading", "signed", "repeats"),
    *("former_near", "script_rank", "in_summary", "repeats_near", "is_named_elsewhere", "digits"),
    "is_after_saving",
)
_AGAINST_PRICE = (
    *(
        "named_former",
        "named_unit",
        "named_saving",
        "named_other",
        "in_frame",
        "in_option",
        "linked",
        "hidden",
    ),
    *("in_card", "struck", "former_label", "other_label", "other_suffix", "bracketed", "before", "after"),
    *("is_former", "order", "nearness_rank", "in_range", "like_prices", "in_pictured_card", "named_rank"),
    *("levels_to_headline", "is_before_saving"),
)
_FOR_PRODUCT = ("chance", "named_price", "in_product", "has_code", "headline_in_product", "product_address")
_FOR_SOLD_OUT = (
    *("says_out", "says_out_first", "says_only_out", "button_says_out", "disabled_buy", "disabled_button"),
    *("email", "named_out", "scripts_say_out"),
)
_AGAINST_SOLD_OUT = (
    "says_in",
    "buy",
    "own_buy",
    "submit",
    "quantity",
    "named_in",
    "scripts_say_in",
    "has_price",
)


@dataclass(frozen=True, eq=False)
class ShopPage:
    source: str
    fold: int
    tree: Tree
    """With its markup hidden."""
    is_product: bool
    prices: frozenset[Decimal]
    skus: tuple[str, ...] = ()
    availability: str | None = None

    @property
    def weight(self) -> float:
        return _GENERATED_WEIGHT if self.source == "generated" else 1.0


def train(corpus: Path, folds: Folds) -> None:
    pages = list(shop_pages(corpus))
    fit(pages, folds)
    report(pages, folds)


def shop_pages(corpus: Path) -> Iterator[ShopPage]:
    for source in "products", "mixed", "news", "lists":
        for label in labels(corpus, source):
            html, place = page_bytes(corpus, source, label), (label["url"], label.get("encoding"))
            is_product = source == "products" or (source == "mixed" and label["type"] == "product")
            if source == "lists" and not label["links"]:
                continue
            tree = parse(_MARKUP.sub(b" hidden-markup", _JSON_LD.sub(b"<script></script", html)), *place)
            if not (is_product or tree.once(shown_prices)):
                continue
            facts = declared_product(parse(html, *place)) if is_product and source == "mixed" else label
            prices = frozenset(filter(None, map(number_of, facts.get("price", []))))
            stock = declared_availability(facts.get("availability", []))
            yield ShopPage(
                source, label["fold"], tree, is_product, prices, tuple(facts.get("sku", ())), stock
            )
    for label, text in generated_shops(_GENERATED):
        prices = frozenset(map(Decimal, label["price"]))
        tree, is_product = parse(text, label["url"]), label["type"] == "product"
        yield ShopPage(
            "generated", label["fold"], tree, is_product, prices, tuple(label["sku"]), label["availability"]
        )


def fit(pages: list[ShopPage], folds: Folds) -> None:
    priced = [page for page in pages if page.tree.once(shown_prices)]
    rows = [found for page in priced if page.is_product and (found := _price_rows(page))]
    # There are few real shops to learn from, so most features may only raise, or only lower, a price's chance.
    signs = [(name in _FOR_PRICE) - (name in _AGAINST_PRICE) for name in FEATURES]
    options = _OPTIONS | {"extra_trees": True, "feature_fraction": 0.4, "learning_rate": 0.12}
    folds.fit("product_price", rows, 200, names=FEATURES, monotone_constraints=signs, **options)
    rows = [found for page in pages if page.is_product and (found := _sku_rows(page))]
    signs = [(name in skus.RAISING) - (name in skus.LOWERING) for name in skus.FEATURES]
    folds.fit("product_sku", rows, 200, names=skus.FEATURES, monotone_constraints=signs, **options)
    rows, stock_rows = [], []
    for fold in FOLDS:
        with boosting.using(folds.folders[fold]):
            for page in (page for page in priced if page.fold == fold):
                features = page_features(page.tree)
                rows.append(Rows.of_one(fold, features, page.is_product, page.weight))
            for page in (
                page for page in pages if page.fold == fold and page.is_product and page.availability
            ):
                stock = stock_features(page.tree)
                stock_rows.append(Rows.of_one(fold, stock, page.availability == "OutOfStock", page.weight))
    signs = [(name in _FOR_SOLD_OUT) - (name in _AGAINST_SOLD_OUT) for name in stock]
    folds.fit("product_stock", stock_rows, 200, names=list(stock), monotone_constraints=signs, **_OPTIONS)
    signs = [int(name in _FOR_PRODUCT) for name in features]
    folds.fit("product_page", rows, 200, names=list(features), monotone_constraints=signs, **_OPTIONS)


def _price_rows(page: ShopPage) -> Rows | None:
    candidates = page.tree.once(shown_prices)
    is_right = np.array([each.value.price in page.prices for each in candidates])
    if not is_right.any():
        return None
    # A neighbour's card may show the same price by chance, which teaches nothing.
    is_chance = is_right & np.array([bool(each.evidence["in_card"]) for each in candidates])
    weights = page.weight * np.where(is_right, np.where(is_chance, 0.2, 1) / is_right.sum() ** 0.5, 0.6)
    return Rows(page.fold, feature_table(candidates, FEATURES), is_right.astype(float), weights)


def _sku_rows(page: ShopPage) -> Rows | None:
    """A real page whose SKU is only in its markup teaches little: the code that it prints may be as good."""
    candidates = page.tree.once(skus.sku_candidates)
    if not (candidates and page.skus):
        return None
    is_right = np.array([each.value in page.skus for each in candidates])
    weights = np.full(len(candidates), page.weight * (1 if is_right.any() else 0.3))
    return Rows(page.fold, feature_table(candidates, skus.FEATURES), is_right.astype(float), weights)


def report(pages: list[ShopPage], folds: Folds) -> None:
    """Print figures for pages with their markup hidden, each from the models that have not seen its fold."""
    marks: dict[str, list[bool]] = {}
    for fold in FOLDS:
        with boosting.using(folds.folders[fold]):
            for page in (page for page in pages if page.fold == fold and page.source != "generated"):
                for name, mark in _marks(page):
                    marks.setdefault(f"{page.source} {name}", []).append(mark)
    for name, values in sorted(marks.items()):
        print(f"markup hidden, {name}: {mean(values):.3f} of {len(values)}")


def _marks(page: ShopPage) -> Iterator[tuple[str, bool]]:
    product = find_product(page.tree, Context())
    yield "found" if page.is_product else "wrongly found", product is not None
    if page.prices:
        yield "price", bool(product and product["price"] and Decimal(product["price"]) in page.prices)
    if page.skus:
        yield "sku", bool(product and product["sku"] in page.skus)
    if page.availability:
        yield page.availability, bool(product and product["availability"] == page.availability)
