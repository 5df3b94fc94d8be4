"""What a page's markup says of its product: JSON-LD, microdata, RDFa and Open Graph, as one set of properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from ...document.markup import local_name, meta_tags, strings_of
from ...values.microdata import properties_of, scope_of, value_of
from .json_ld import addressed, declared_thing, objects_of, offers_of
from .microdata import own_product_scope, product_scopes

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .json_ld import Thing

Properties: TypeAlias = dict[str, list[str]]
"""Values by the lower-case name of a schema.org property."""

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
_REGULAR_TYPES = ("listprice", "strikethroughprice", "msrp", "srp", "regularprice")
_UNPAID_TYPES = ("invoiceprice", "minimumadvertisedprice")
_MOST = 60  # values of one property; this bounds the time on huge markup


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


def _from_json_ld(tree: Tree) -> Properties:
    product = tree.once(declared_thing)
    if product is None:
        return {}
    found: Properties = {}
    variants = objects_of(product.get("hasVariant"))
    chosen = addressed(tree, variants)
    if chosen:
        _collect(product, ("name",), found)
    for variant in [chosen] if chosen else [product, *variants]:
        one = addressed(tree, list(offers_of(variant)))
        _collect(one or {}, ("sku", *GTIN_KEYS), found)
        _collect(variant, _OWN_KEYS, found)
        for offer in [one] if one else objects_of(variant.get("offers")):
            for part in offer, *objects_of(offer.get("offers")):
                for key, values in offer_properties(part).items():
                    found.setdefault(key, []).extend(values)
    if chosen:
        _collect(product, _OWN_KEYS, found)
    return found


def offer_properties(offer: Thing) -> Properties:
    found: Properties = {}
    _collect(offer, (*_OFFER_KEYS, "sku", *GTIN_KEYS), found)
    for specification in objects_of(offer.get("priceSpecification")):
        role = _price_role("".join(strings_of(specification.get("priceType"), "@id")))
        if role and not {"referenceQuantity", "validForMemberTier"} & specification.keys():
            found.setdefault(role, []).extend(strings_of(specification.get("price")))
            _collect(specification, ("pricecurrency",), found)
    return found


def _price_role(price_type: str) -> str | None:
    name = local_name(price_type).lower()
    return "regular" if name in _REGULAR_TYPES else None if name in _UNPAID_TYPES else "price"


def _collect(thing: Thing, keys: tuple[str, ...], found: Properties) -> None:
    for key, value in thing.items():
        if key.lower() in keys:
            inner = {"image": "url", "availability": "@id"}.get(key, "name")
            found.setdefault(key.lower(), []).extend(strings_of(value, inner))


def _from_microdata(tree: Tree) -> Properties:
    properties = tree.once(properties_of)
    if not any(key in properties for key in ("price", "lowprice", "offers", "sku")):
        return {}
    product = own_product_scope(tree)
    if product is None:
        return {}
    owner, scope = tree.nearest(tree.mask(tree.once(product_scopes))).take(tree.parent), tree.once(scope_of)
    roles = {
        scope[node]: _price_role(value_of(tree, node)) for node in properties.get("pricetype", [])[:_MOST]
    }
    found: Properties = {}
    for key in (*_OWN_KEYS, *_OFFER_KEYS):
        # An offer lies in a scope of its own, and may have slipped out of the product's.
        nodes = [
            node
            for node in properties.get(key, ())
            if (owner[node] in (product, 0) if key in (*_OFFER_KEYS, "sku") else scope[node] == product)
        ]
        for node in nodes[:_MOST]:
            if role := roles.get(scope[node], key) if key == "price" else key:
                found.setdefault(role, []).append(value_of(tree, node))
    return found


def _from_meta(tree: Tree) -> Properties:
    meta = tree.once(meta_tags)
    return {key: [meta[name][0] for name in names if name in meta] for key, names in _META_KEYS.items()}
