"""A product's GTIN and brand, and the reading of values by their labels."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import plain
from ...models import vocabulary
from .declared import GTIN_KEYS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .declared import Properties

CODE = r"(?=[\w./-]{0,30}\d)[A-Za-z0-9][A-Za-z0-9._/-]{1,30}[A-Za-z0-9]"
SKU_LABEL = vocabulary.pattern("shops.sku_label")
GTIN_LABEL = r"(?:gtin|ean|isbn)(?:-?1[034](?!\d))?|upc|jan|barcode|条形?码"
_LINES_ABOVE = 5  # a code may stand above the headline, beside the breadcrumbs
_MOST_LINES = 1500  # bounds the time on a huge page
_LONGEST_LABELLED_LINE = 120  # in characters; a longer line is a sentence


def has_code(tree: Tree, headline: int) -> bool:
    """Return whether the page prints a code under the label of a SKU or a barcode."""
    return any(labelled(tree, headline, f"{SKU_LABEL}|{GTIN_LABEL}", CODE))


def gtin(tree: Tree, declared: Properties, headline: int) -> str | None:
    codes = [value for key in GTIN_KEYS for value in declared.get(key, [])]
    codes += labelled(tree, headline, GTIN_LABEL, r"\d[\d-]{7,16}")
    return next((digits for code in codes if is_gtin(digits := code[:20].replace("-", ""))), None)


def brand(tree: Tree, declared: Properties, headline: int) -> str | None:
    names = [name for name in map(plain, declared.get("brand", [])) if "://" not in name]
    label = r"(?:brand|marke|marque|marca|бренд|品牌|ブランド|브랜드)(?= ?[:：]|\t)"
    return next(iter(names), None) or next(labelled(tree, headline, label, r"[^\t:：|]{2,40}(?=\t|$)"), None)


def labelled(tree: Tree, headline: int, label: str, value: str) -> Iterator[str]:
    """Yield what follows *label*, in its line or the next."""
    text = "\t".join(line for line in _lines_from(tree, headline) if len(line) < _LONGEST_LABELLED_LINE)
    for match in re.finditer(rf"(?<![^\W\d])(?i:{label})[\s.:：#\u200e\u200f]{{0,6}}({value})", text):
        if not (text[match.start(1) - 1].isalpha() and match[1][0].isalpha() and match[1].isascii()):
            yield match[1].strip()


def _lines_from(tree: Tree, headline: int) -> list[str]:
    return tree.line_texts[max(0, headline - _LINES_ABOVE) : headline + _MOST_LINES]


def is_gtin(digits: str) -> bool:
    if not (digits.isascii() and digits.isdecimal() and len(digits) in (8, 12, 13, 14) and int(digits)):
        return False
    return sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits))) % 10 == 0
