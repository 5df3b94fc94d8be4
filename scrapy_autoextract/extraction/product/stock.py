"""Whether a product can be bought."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..document.tree import Tree
    from ..results import Availability
    from .declared import Properties

_BUY = re.compile(
    r"add to (?:shopping )?(?:cart|basket|bag|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)"
    r"|ajouter au panier|añadir a(?:l carrito| la cesta)|agregar al carr|aggiungi al carrello"
    r"|adicionar ao carrinho|comprar$|in winkelwagen|do koszyka|do košíku|sepete ekle|в корзину|купить$"
    r"|加入购物车|立即购买|[加放]入購物車|立即購買|カートに(?:入れる|追加)"
    r"|購入手続き|장바구니 ?담기|구매하기|바로 ?구매"
)
_BUY_NAME = re.compile(r"(?i)add.?(?:to.?)?(?:cart|basket)|buy.?(?:now|btn|button)|btn.?buy")
SOLD_OUT = (
    r"out of stock|sold out|currently unavailable|no longer available|ausverkauft"
    r"|nicht (?:mehr )?(?:verfügbar|lieferbar)|rupture de stock|épuisé|agotado|esaurito|esgotado"
    r"|uitverkocht|нет в наличии|售罄|缺货|无货|已下架|售完|在庫切れ|在庫なし|売り切れ|품절"
)
_DECLARED_OUT = re.compile(r"out.?of.?stock|sold.?out|discontinued|^oos$|unavailable")
_DECLARED_IN = re.compile(r"in.?stock|limited|pre.?(?:order|sale)|back.?order|only|available")
_REACH = 40


def buy_lines(tree: Tree) -> list[int]:
    """Return the line of each control that puts something in a basket."""
    length = tree.lines.measures.length
    short = np.flatnonzero((length < 40) & (length > 5)).tolist()
    found = [line for line in short if _BUY.search(tree.line_texts[line].lower())]
    inputs = (node for node in tree.find("input") if tree.attr(node, "type") in ("submit", "button", "image"))
    labelled = (
        node
        for node in inputs
        if _BUY.search(f"{tree.attr(node, 'alt')}{tree.attr(node, 'value')}"[:60].lower())
    )
    return sorted({*found, *(int(tree.line_at[node]) for node in labelled)})


def has_wordless_buy_button(tree: Tree) -> bool:
    """Return whether a control is named for buying. Its label may be a picture, or in any language."""
    controls = tree.find("button", "input", "a")
    return any(_BUY_NAME.search(name[:200]) for name in tree.names(controls))


def sold_out_lines(tree: Tree, headline: int) -> list[int]:
    is_unseen = tree.inside(tree.concealing | tree.tagged("select", "label")) | tree.in_link
    near = range(headline, min(headline + _REACH, len(tree.line_texts)))
    short = (
        line for line in near if len(tree.line_texts[line]) < 40 and not is_unseen[tree.lines.node[line]]
    )
    return [line for line in short if re.search(SOLD_OUT, tree.line_texts[line].lower())]


def availability(tree: Tree, declared: Properties, headline: int, *, has_price: bool) -> Availability | None:
    can_buy = any(0 <= line - headline < 2 * _REACH for line in tree.once(buy_lines))
    if not can_buy and sold_out_lines(tree, headline):
        return "OutOfStock"
    return declared_availability(declared.get("availability", [])) or (
        "InStock" if can_buy or has_price else None
    )


def declared_availability(values: list[str]) -> Availability | None:
    """A product is on sale while any of its variants is."""
    stated = [value[-60:].lower() for value in values]
    if any(_DECLARED_IN.search(value) and not _DECLARED_OUT.search(value) for value in stated):
        return "InStock"
    return "OutOfStock" if any(map(_DECLARED_OUT.search, stated)) else None
