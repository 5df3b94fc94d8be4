"""What a page's markup says of its product: JSON-LD, microdata and Open Graph, as one set of properties."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TypeAlias

from ..detail.headline import letters, likely_headline, plain, title_tag
from ..document.markup import item_properties, json_ld, listed, meta_tags, strings_of, types_of
from ..images import image_url

if TYPE_CHECKING:
    from ..document.tree import Tree

Properties: TypeAlias = dict[str, list[str]]
"""Values by the lower-case name of a schema.org property."""

_TYPES = frozenset({"product", "productgroup", "individualproduct", "productmodel", "vehicle", "car"})
GTIN_KEYS = ("gtin", "gtin13", "gtin14", "gtin12", "gtin8", "isbn")
_OWN_KEYS = ("name", "sku", "productid", "mpn", "brand", "description", "image", *GTIN_KEYS)
_OFFER_KEYS = ("price", "lowprice", "pricecurrency", "availability")
_META_KEYS = {
    "price": ("product:sale_price:amount", "product:price:amount", "og:price:amount"),
    "regular": ("product:original_price:amount", "og:price:standard_amount"),
    "pricecurrency": ("product:price:currency", "og:price:currency"),
    "availability": ("product:availability", "og:availability"),
    "brand": ("product:brand", "og:brand"),
    "productid": ("product:retailer_item_id",),
    "gtin": ("product:ean", "product:upc", "product:isbn", "og:upc"),
}
_PRODUCT_TYPE = re.compile(r"/(?:Individual)?Product(?:Group|Model)?/?$", re.IGNORECASE)
_MOST = 60


def declared_product(tree: Tree) -> Properties:
    """Return the properties of the page's own product, with the most trusted value of each first."""
    merged: Properties = {}
    for source in _from_json_ld(tree), _from_microdata(tree), _from_meta(tree):
        for key, values in source.items():
            if values := [value for value in values if value]:
                merged.setdefault(key, []).extend(values)
    return merged


def says_product(tree: Tree) -> bool:
    """Return whether Open Graph calls the page a product."""
    kind = "".join(tree.once(meta_tags).get("og:type", [])[:1]).lower()
    return kind.endswith(("product", "product.item", ":item"))


def _is_the_pages(tree: Tree, name: str) -> bool:
    headline = tree.line_texts[tree.once(likely_headline)[0]] if tree.line_texts else ""
    key = letters(name)
    return bool(key) and (key in letters(title_tag(tree)) or key in letters(headline))


def declared_thing(tree: Tree) -> dict[str, Any] | None:
    """Return the JSON-LD object of the page's own product."""
    things = [thing for thing in tree.once(json_ld) if types_of(thing) & _TYPES][:_MOST]
    names = [plain("".join(strings_of(thing.get("name"))[:1])) for thing in things]
    # Several products are a listing's, unless one of them is what the page is called.
    if len(set(names)) > 1:
        things = [thing for thing, name in zip(things, names, strict=True) if _is_the_pages(tree, name)]
    return max(things, key=lambda thing: "offers" in thing or "hasVariant" in thing, default=None)


def _from_json_ld(tree: Tree) -> Properties:
    product = tree.once(declared_thing)
    if product is None:
        return {}
    found: Properties = {}
    for variant in product, *objects_of(product.get("hasVariant")):
        _collect(variant, _OWN_KEYS, found)
        for offer in objects_of(variant.get("offers")):
            for part in offer, *objects_of(offer.get("offers")):
                _collect(part, (*_OFFER_KEYS, "sku", *GTIN_KEYS), found)
                _collect_specifications(part, found)
    return found


def objects_of(value: Any, most: int = _MOST) -> list[dict[str, Any]]:
    return [member for member in listed(value)[:most] if isinstance(member, dict)]


def _collect(thing: dict[str, Any], keys: tuple[str, ...], found: Properties) -> None:
    for key, value in thing.items():
        if key.lower() in keys:
            found.setdefault(key.lower(), []).extend(strings_of(value, "url" if key == "image" else "name"))


def _collect_specifications(offer: dict[str, Any], found: Properties) -> None:
    for specification in objects_of(offer.get("priceSpecification")):
        if str(specification.get("priceType")).endswith(("ListPrice", "StrikethroughPrice", "MSRP")):
            found.setdefault("regular", []).extend(strings_of(specification.get("price")))
        elif "referenceQuantity" not in specification:
            _collect(specification, _OFFER_KEYS, found)


def own_product_scope(tree: Tree) -> int | None:
    """Return the microdata scope of the page's own product: 0 if there is none, ``None`` if it is in doubt."""
    scopes = tree.once(_product_scopes)
    headline = int(tree.lines.node[tree.once(likely_headline)[0]]) if tree.line_texts else 0
    around = [node for node in scopes if node <= headline < tree.ends[node]]
    return None if len(scopes) > 1 and not around else (around or scopes or [0])[-1]


def _product_scopes(tree: Tree) -> list[int]:
    return [
        node for node, kind in enumerate(tree.column("itemtype")) if kind and _PRODUCT_TYPE.search(kind[-40:])
    ]


def _from_microdata(tree: Tree) -> Properties:
    properties = tree.once(item_properties)
    if not any(key in properties for key in ("price", "lowprice", "offers", "sku")):
        return {}
    product, types, scopes = own_product_scope(tree), tree.column("itemtype"), tree.once(_product_scopes)
    if product is None:
        return {}
    owner = tree.nearest(tree.mask(scopes)).take(tree.parent)
    scope = tree.nearest(tree.mask(node for node, kind in enumerate(types) if kind)).take(tree.parent)
    found: Properties = {}
    for key in (*_OWN_KEYS, *_OFFER_KEYS):
        # An offer lies in a scope of its own, and may have slipped out of the product's.
        nodes = [
            node
            for node in properties.get(key, ())
            if (owner[node] in (product, 0) if key in (*_OFFER_KEYS, "sku") else scope[node] == product)
        ]
        found[key] = [microdata_value(tree, node) for node in nodes[:_MOST]]
    return found


def microdata_value(tree: Tree, node: int) -> str:
    if tree.tags[node] == "img":
        return image_url(tree, node) or ""
    if value := tree.attr(node, "content").strip():
        return value
    is_address = tree.tags[node] == "link" or tree.attr(node, "itemprop") in ("image", "availability")
    if is_address and (href := tree.attr(node, "href")):
        return href
    inner = (child for child in tree.children(node)[:5] if tree.attr(child, "itemprop") == "name")
    return tree.short_text(node, 5000) or next((tree.attr(child, "content") for child in inner), "")


def _from_meta(tree: Tree) -> Properties:
    meta = tree.once(meta_tags)
    return {key: [meta[name][0] for name in names if name in meta] for key, names in _META_KEYS.items()}
