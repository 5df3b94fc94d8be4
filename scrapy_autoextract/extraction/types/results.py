"""The shapes of what the public functions return."""

from __future__ import annotations

from typing import Any, Literal, TypedDict, cast, get_args

Status = Literal[
    "ok",
    "empty",
    "partial",
    "needs_rendering",
    "blocked",
    "paywalled",
    "not_found",
    "list",
    "not_html",
    "too_large",
    "garbled",
    "no_text",
    "encrypted",
    "broken",
    "error",
]
Format = Literal["html", "markdown"]
Availability = Literal["InStock", "OutOfStock"]


class Post(TypedDict):
    """One post of a thread, or one comment under an article."""

    author: str | None
    datetime: str | None
    content: str
    url: str | None


class Variant(TypedDict):
    """One form of a product, such as a size or a colour. Its price is in the product's currency."""

    name: str | None
    sku: str | None
    price: str | None
    availability: Availability | None
    url: str | None


class Product(TypedDict):
    """What a shop page sells. Prices are decimal strings; the currency is an ISO 4217 code."""

    name: str | None
    price: str | None
    regular_price: str | None
    currency: str | None
    sku: str | None
    gtin: str | None
    brand: str | None
    availability: Availability | None
    images: list[str]
    description: str | None
    variants: list[Variant]


class Detail(TypedDict):
    """The fields of a detail page: ``None`` or empty where unknown or not asked for."""

    title: str | None
    datetime: str | None
    modified: str | None
    content: str | None
    authors: list[str]
    tags: list[str]
    breadcrumbs: list[str]
    description: str | None
    language: str | None
    site_name: str | None
    source: str | None
    canonical_url: str | None
    image: str | None
    images: list[str]
    videos: list[str]
    embeds: list[str]
    links: list[str]
    attachments: list[str]
    status: Status
    confidence: float
    content_html: str | None
    content_markdown: str | None
    attributes: dict[str, str]
    posts: list[Post]


STATUSES: tuple[Status, ...] = get_args(Status)
USABLE_STATUSES: tuple[Status, ...] = ("ok", "partial", "paywalled")
"""The statuses of a page whose content, or a part of it, was read."""
FORMATS: tuple[Format, ...] = get_args(Format)
DETAIL_FIELDS = tuple(Detail.__annotations__)
LIST_VALUED = (
    "authors",
    "tags",
    "breadcrumbs",
    "images",
    "videos",
    "embeds",
    "links",
    "attachments",
    "posts",
)


def blank_detail(status: Status) -> Detail:
    fields: dict[str, Any] = {name: [] if name in LIST_VALUED else None for name in DETAIL_FIELDS}
    return cast("Detail", fields | {"status": status, "confidence": 0.0, "attributes": {}})
