"""A product's variants, each with its own price and stock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...document.headline import plain
from ...document.markup import strings_of
from ...values.microdata import properties_of, scope_of, value_of
from .declared import offer_properties
from .json_ld import declared_thing, objects_of, offers_of
from .microdata import own_product_scope
from .offer import number_of
from .stock import declared_availability
from .variant_data import embedded_variants
from .variant_options import option_variants

if TYPE_CHECKING:
    from collections.abc import Iterator
    from decimal import Decimal

    from ...document.tree import Tree
    from ...types.results import Variant

MAX_VARIANTS = 250  # bounds the size of an item

_TRAITS = ("color", "size", "material", "pattern")


def find_variants(tree: Tree, price: Decimal | None, headline: int) -> list[Variant]:
    """Return the variants from the source that says most of them. A product with one form has none."""
    sources = (
        _from_json_ld(tree),
        _from_microdata(tree),
        embedded_variants(tree, price),
        option_variants(tree, price, headline),
    )
    lists = [found for source in sources if len(found := _distinct(source)) > 1]
    if not lists:
        return []
    best = max(lists, key=_fullness)
    for other in lists:
        _fill_in(best, other)
    return best


def _distinct(variants: Iterator[Variant]) -> list[Variant]:
    """Offers with the same name and code are one variant from several sellers or in several currencies."""
    found: dict[tuple[str | None, ...], Variant] = {}
    for variant in variants:
        if (variant["name"] or variant["sku"]) and len(found) < MAX_VARIANTS:
            found.setdefault((variant["name"], variant["sku"]), variant)
    return list(found.values())


def _fullness(variants: list[Variant]) -> float:
    names = len({variant["name"] for variant in variants} - {None})
    known = sum(2 * bool(each["price"]) + bool(each["availability"]) + bool(each["sku"]) for each in variants)
    return (1.5 * names + known) / len(variants)


def _fill_in(variants: list[Variant], others: list[Variant]) -> None:
    known = {key: other for other in others for key in (other["name"], other["sku"]) if key}
    for variant in variants:
        if other := known.get(variant["sku"] or "") or known.get(variant["name"] or ""):
            variant["name"] = variant["name"] or other["name"]
            variant["sku"] = variant["sku"] or other["sku"]
            variant["price"] = variant["price"] or other["price"]
            variant["availability"] = variant["availability"] or other["availability"]
            variant["url"] = variant["url"] or other["url"]


def _variant(tree: Tree, values: dict[str, str]) -> Variant:
    price = number_of(values.get("price", ""))
    return {
        "name": plain(values.get("name", "")) or None,
        "sku": values.get("sku", "")[:100] or None,
        "price": format(price, "f") if price else None,
        "availability": declared_availability([values.get("availability", "")]),
        "url": tree.absolute(values.get("url", "")),
    }


def _from_json_ld(tree: Tree) -> Iterator[Variant]:
    product = tree.once(declared_thing) or {}
    if members := objects_of(product.get("hasVariant") or product.get("model"), MAX_VARIANTS):
        pairs = [(member, next(offers_of(member), {})) for member in members]
    else:
        pairs = [
            (next(iter(objects_of(offer.get("itemOffered"))), {}), offer)
            for offer in offers_of(product, MAX_VARIANTS)
        ]
    names = {"".join(strings_of(member.get("name"))) for member, _ in pairs}
    for member, offer in pairs:
        sources = offer, offer_properties(offer), member
        values = {
            key: found[0]
            for source in reversed(sources)
            for key in ("name", "sku", "price", "availability", "url")
            if (found := strings_of(source.get(key), "@id"))
        }
        traits = " / ".join(value for key in _TRAITS for value in strings_of(member.get(key))[:1])
        # Where all have the product's name, their colour and size tell them apart.
        yield _variant(tree, values | ({"name": traits} if traits and len(names) < len(pairs) else {}))


def _from_microdata(tree: Tree) -> Iterator[Variant]:
    properties = tree.once(properties_of)
    members = properties.get("hasvariant") or properties.get("offers", [])
    if len(members) < 2 or (product := own_product_scope(tree)) is None:
        return
    members = [node for node in members if tree.once(scope_of)[node] == product][:MAX_VARIANTS]
    owner = tree.nearest(tree.mask(members))
    values: dict[int, dict[str, str]] = {member: {} for member in members}
    for key in "name", "sku", "price", "availability", "url":
        for node in properties.get(key, ()):
            if (own := values.get(int(owner[node]))) is not None and key not in own:
                own[key] = value_of(tree, node)
    yield from (_variant(tree, own) for own in values.values())
