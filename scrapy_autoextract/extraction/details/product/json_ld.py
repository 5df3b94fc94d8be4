"""Finds the page's own product in its JSON-LD, with references resolved and prefixes dropped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import unquote

from ...document.headline import letters, likely_headline, plain, title_tag
from ...document.markup import json_ld, listed, local_name, strings_of, types_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

Thing: TypeAlias = dict[str, Any]

PRODUCT_TYPES = frozenset(
    {"product", "productgroup", "individualproduct", "productmodel", "someproducts", "vehicle", "car"}
)
_INHERITED = ("name", "brand", "description", "image")
_MOST = 60  # values of one property; this bounds the time on huge markup
# References may form circles and fans, so resolving stops at a depth and at a number of values.
_MAX_DEPTH = 8
_MAX_VALUES = 50_000


def declared_thing(tree: Tree) -> Thing | None:
    """Return the JSON-LD object of the page's own product."""
    things = _products(tree)
    names = [plain("".join(strings_of(thing.get("name"))[:1])) for thing in things]
    # Several products are a listing's, unless one of them is what the page is called.
    if len(set(names)) > 1:
        things = [thing for thing, name in zip(things, names, strict=True) if _is_the_pages(tree, name)]
    return max(things, key=lambda thing: "offers" in thing or "hasVariant" in thing, default=None)


def objects_of(value: Any, most: int = _MOST) -> list[Thing]:
    return [member for member in listed(value)[:most] if isinstance(member, dict)]


def offers_of(product: Thing, most: int = _MOST) -> Iterator[Thing]:
    """Yield the offers, with each aggregate opened."""
    for offer in objects_of(product.get("offers"), most):
        yield from objects_of(offer.get("offers"), most) or [offer]


def addressed(tree: Tree, things: list[Thing]) -> Thing | None:
    """Return the one variant or offer whose address is the page's."""
    path, query = _address(tree.url)
    found = [
        thing
        for thing in things
        if any(
            other_path == path and other_query <= query and (other_query or not query)
            for part in (thing, *objects_of(thing.get("offers")))
            for url in strings_of(part.get("url"))
            for other_path, other_query in [_address(tree.absolute(url))]
        )
    ]
    return found[0] if tree.url and len(found) == 1 < len(things) else None


def _address(url: str | None) -> tuple[str, set[str]]:
    path, _, query = unquote(url or "").partition("#")[0].partition("?")
    return path.partition("//")[2].rstrip("/"), set(filter(None, query.split("&")))


def _is_the_pages(tree: Tree, name: str) -> bool:
    headline = tree.line_texts[tree.once(likely_headline)[0]] if tree.line_texts else ""
    key = letters(name)
    return bool(key) and (key in letters(title_tag(tree)) or key in letters(headline))


def _products(tree: Tree) -> list[Thing]:
    kinds = PRODUCT_TYPES | {"offer", "aggregateoffer"}
    stated = [thing for thing in tree.once(json_ld) if types_of(thing) & kinds][:_MOST]
    if not stated:
        return []
    graph = _Graph(tree.once(json_ld))
    products: dict[str, Thing] = {}
    for number, thing in enumerate(graph.resolved(thing) for thing in stated):
        if types_of(thing) & PRODUCT_TYPES:
            key = str(thing.get("@id", number))
            products[key] = thing | products.get(key, {})
            continue
        for item in objects_of(thing.get("itemOffered"))[:1]:
            if types_of(item) & PRODUCT_TYPES:
                product = products.setdefault(str(item.get("@id", number)), dict(item))
                product["offers"] = [*listed(product.get("offers")), thing]
    return _grouped(list(products.values()))


def _grouped(products: list[Thing]) -> list[Thing]:
    """Put the variants that name their group into it. A lone variant takes what it lacks from its group."""
    groups: dict[str, tuple[Thing, list[Thing]]] = {}
    alone = []
    for product in products:
        if group := next(iter(objects_of(product.get("isVariantOf"))), None):
            groups.setdefault(_key(group), (group, []))[1].append(product)
        else:
            alone.append(product)
    joined = [
        {"hasVariant": members} | group
        if len(members) > 1 or "hasVariant" in group
        else {key: group[key] for key in _INHERITED if key in group} | members[0]
        for group, members in groups.values()
    ]
    return joined + [product for product in alone if _key(product) not in groups]


def _key(group: Thing) -> str:
    return str(group.get("@id") or group.get("productGroupID") or group.get("name"))


class _Graph:
    def __init__(self, things: list[Thing]) -> None:
        self._by_id: dict[str, Thing] = {}
        self._left = _MAX_VALUES
        pending: list[Any] = list(things)
        seen: set[int] = set()
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += value
            elif isinstance(value, dict) and id(value) not in seen:
                seen.add(id(value))
                pending += value.values()
                name = value.get("@id")
                if isinstance(name, str) and len(value) > len(self._by_id.get(name, "@")):
                    self._by_id[name] = value

    def resolved(self, value: Any, path: tuple[str, ...] = ()) -> Any:
        self._left -= 1
        if not isinstance(value, (list, dict)):
            return value
        if self._left < 0 or len(path) > _MAX_DEPTH:
            return {}
        if isinstance(value, list):
            return [self.resolved(member, (*path, "")) for member in value]
        name = str(value.get("@id"))
        if name not in path and value.keys() <= {"@id", "@type"}:
            value = self._by_id.get(name, value)
        return {local_name(key): self.resolved(member, (*path, name)) for key, member in value.items()}
