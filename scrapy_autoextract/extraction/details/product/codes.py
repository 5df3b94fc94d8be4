"""A product's SKU, GTIN and brand."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import plain
from ...document.names import called, name_words
from ...models import vocabulary
from .cards import in_cards
from .declared import GTIN_KEYS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .declared import Properties

_CODE = r"(?=[\w./-]{0,30}\d)[A-Za-z0-9][A-Za-z0-9._/-]{1,30}[A-Za-z0-9]"
_SKU_LABEL = vocabulary.pattern("shops.sku_label")
_GTIN_LABEL = r"(?:gtin|ean|isbn)(?:-?1[034](?!\d))?|upc|jan|barcode|条形?码"
_SKU_ATTRIBUTES = ("data-sku", "data-product-sku")
_LINES_ABOVE = 5  # a code may stand above the headline, beside the breadcrumbs
_MOST_LINES = 1500  # bounds the time on a huge page
_LONGEST_SKU = 50  # in characters; markup with more holds a name or an address
_LONGEST_CODE_LINE, _LONGEST_LABELLED_LINE = 60, 120  # in characters; a longer line is a sentence


def sku(tree: Tree, declared: Properties, headline: int) -> str | None:
    stated = (value.removeprefix("sku:") for value in declared.get("sku", []))
    if code := next((value for value in stated if len(value) < _LONGEST_SKU and " " not in value), None):
        return code
    codes = [*_labelled(tree, headline, _SKU_LABEL, _CODE), *_named_codes(tree, headline)]
    codes += (
        value.removeprefix("sku:")
        for value in declared.get("productid", [])
        if re.fullmatch(r"\S{1,49}", value)
    )
    codes += _printed_and_addressed(tree, headline)
    # Shops also put a code of their own under the label of a barcode.
    codes += (
        code
        for code in _labelled(tree, headline, _GTIN_LABEL, _CODE)
        if not code.replace("-", "").isdecimal()
    )
    # The address alone gives no code, but it tells the product's own from those of its neighbours.
    return min(codes, key=lambda code: code not in (tree.url or ""), default=None)


def _printed_and_addressed(tree: Tree, headline: int) -> Iterator[str]:
    """Yield each code that stands alone or after a label in any language, if the address has it too."""
    in_address = set(re.split(r"[\W_]+", "/".join((tree.url or "")[:2000].split("/")[3:])))
    for text in _lines_from(tree, headline):
        code = re.split("[:：#]", text)[-1].strip(" \u200e\u200f") if len(text) < _LONGEST_CODE_LINE else ""
        if len(code) > 4 and code in in_address and re.fullmatch(_CODE, code):
            yield code


def _named_codes(tree: Tree, headline: int) -> Iterator[str]:
    """Yield the codes that the template calls a SKU, outside the cards of other products."""
    if not tree.line_texts:
        return
    found = {node: tree.short_text(node, 40) for node in np.flatnonzero(called(tree, "sku"))[:50].tolist()}
    for name in _SKU_ATTRIBUTES:
        found |= {node: value for node, value in tree.with_attr(name).items() if value}
    fields = (
        node for node in tree.find("input") if "sku" in name_words(tree.attr(node, "name")[:60]).split()
    )
    found |= {node: tree.attr(node, "value") for node in fields}
    is_other = in_cards(tree, headline)
    for node in sorted(found, key=lambda node: abs(tree.line_at[node] - headline)):
        if not is_other[node] and re.fullmatch(_CODE, found[node]):
            yield found[node]


def gtin(tree: Tree, declared: Properties, headline: int) -> str | None:
    codes = [value for key in GTIN_KEYS for value in declared.get(key, [])]
    codes += _labelled(tree, headline, _GTIN_LABEL, r"\d[\d-]{7,16}")
    return next((digits for code in codes if _is_gtin(digits := code[:20].replace("-", ""))), None)


def brand(tree: Tree, declared: Properties, headline: int) -> str | None:
    names = [name for name in map(plain, declared.get("brand", [])) if "://" not in name]
    label = r"(?:brand|marke|marque|marca|бренд|品牌|ブランド|브랜드)(?= ?[:：]|\t)"
    return next(iter(names), None) or next(_labelled(tree, headline, label, r"[^\t:：|]{2,40}(?=\t|$)"), None)


def _labelled(tree: Tree, headline: int, label: str, value: str) -> Iterator[str]:
    """Yield what follows *label*, in its line or the next."""
    text = "\t".join(line for line in _lines_from(tree, headline) if len(line) < _LONGEST_LABELLED_LINE)
    for match in re.finditer(rf"(?<![^\W\d])(?i:{label})[\s.:：#\u200e\u200f]{{0,6}}({value})", text):
        if not (text[match.start(1) - 1].isalpha() and match[1][0].isalpha() and match[1].isascii()):
            yield match[1].strip()


def _lines_from(tree: Tree, headline: int) -> list[str]:
    return tree.line_texts[max(0, headline - _LINES_ABOVE) : headline + _MOST_LINES]


def _is_gtin(digits: str) -> bool:
    if not (digits.isascii() and digits.isdecimal() and len(digits) in (8, 12, 13, 14) and int(digits)):
        return False
    return sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits))) % 10 == 0
