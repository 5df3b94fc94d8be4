"""A product's SKU, GTIN and brand."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..detail.headline import plain
from .declared import GTIN_KEYS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Tree
    from .declared import Properties

_CODE = r"(?=[\w./-]{0,30}\d)[A-Za-z0-9][A-Za-z0-9._/-]{1,30}[A-Za-z0-9]"
_SKU_LABEL = (
    r"sku|asin|(?:item|product|article|catalogue|stock) ?(?:code|number|no|id|#)|art(?:ikel)?\W{0,2}(?:nummer|nr)"
    r"|bestell\W?(?:nummer|nr)|r[ée]f(?:[ée]rence|erencia)?|c[óo]d(?:igo|ice)?(?: (?:produto|prodotto|articolo))?"
    r"|артикул|код товара|商品(?:编号|編號|番号|コード)|货号|品番|상품 ?(?:번호|코드)"
)
_ADDRESS_CODE = re.compile(
    r"(?<![A-Za-z0-9])(?:[A-Za-z]?\d{5,14}|(?=[A-Z]{0,9}\d)[A-Z][A-Z0-9]{7,13})(?![A-Za-z0-9])"
)
_MOST_LINES = 1500


def sku(tree: Tree, declared: Properties, headline: int) -> str | None:
    stated = (value.removeprefix("sku:") for key in ("sku", "productid") for value in declared.get(key, []))
    codes = [value for value in stated if len(value) < 50 and " " not in value]
    if codes:
        return codes[0]
    in_address = _ADDRESS_CODE.findall("/".join(re.split("[?#]", (tree.url or "")[:2000])[0].split("/")[3:]))
    labelled = list(_labelled(tree, headline, _SKU_LABEL, _CODE))
    confirmed = [code for code in labelled if code in in_address]
    return next(iter(confirmed + labelled + in_address[::-1]), None)


def gtin(tree: Tree, declared: Properties, headline: int) -> str | None:
    codes = [value for key in GTIN_KEYS for value in declared.get(key, [])]
    codes += _labelled(
        tree, headline, r"gtin|ean|upc|isbn|jan|barcode|isbn-13|ean-?13|条形?码", r"\d[\d-]{7,16}"
    )
    return next((digits for code in codes if _is_gtin(digits := code[:20].replace("-", ""))), None)


def brand(tree: Tree, declared: Properties, headline: int) -> str | None:
    names = [name for name in map(plain, declared.get("brand", [])) if "://" not in name]
    label = r"(?:brand|marke|marque|marca|бренд|品牌|ブランド|브랜드)(?= ?[:：]|\t)"
    return next(iter(names), None) or next(_labelled(tree, headline, label, r"[^\t:：|]{2,40}(?=\t|$)"), None)


def _labelled(tree: Tree, headline: int, label: str, value: str) -> Iterator[str]:
    """Yield what follows *label*, in its line or the next."""
    text = "\t".join(
        line for line in tree.line_texts[max(0, headline - 5) : headline + _MOST_LINES] if len(line) < 120
    )
    for match in re.finditer(rf"(?<![^\W\d])(?i:{label})[\s.:：#\u200e\u200f]{{0,6}}({value})", text):
        if not (text[match.start(1) - 1].isalpha() and match[1][0].isalpha() and match[1].isascii()):
            yield match[1].strip()


def _is_gtin(digits: str) -> bool:
    if not (digits.isascii() and digits.isdecimal() and len(digits) in (8, 12, 13, 14) and int(digits)):
        return False
    return sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits))) % 10 == 0
