"""Named values from the fields that are found on any page or row: the title, date, authors, price and so on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..details.fields import media, metadata
from ..details.formats import as_text
from ..details.product import find_product
from ..document.context import Context
from ..document.language import page_language
from .statement import Statement

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..details.finder import Reader
    from ..document.tree import Tree
    from ..types.entries import Entry, Row
    from ..types.results import Product
    from .matching import Name

# For each field: the label that it is matched under, how far it is trusted, and how it is read.
_PAGE_FIELDS: tuple[tuple[str, float, Callable[[Reader], Any]], ...] = (
    ("author", 0.8, lambda page: page.authors[1]),
    ("published", 0.81, lambda page: page.times[1]),
    ("modified", 0.8, lambda page: page.times[2]),
    ("content", 1.0, lambda page: as_text(page.body)),
    ("description", 0.7, lambda page: metadata.description(page.tree)),
    ("tags", 0.8, lambda page: metadata.tags(page.visible)),
    ("breadcrumbs", 1.0, lambda page: metadata.breadcrumbs(page.tree, page.headline)),
    ("language", 0.65, lambda page: page_language(page.tree)),
    ("site name", 0.8, lambda page: metadata.site_name(page.tree, page.title)),
    ("source", 0.8, lambda page: metadata.source(page.visible, page.headline)),
    ("url", 1.0, lambda page: page.tree.url or metadata.canonical_url(page.tree)),
    ("image", 0.8, lambda page: metadata.declared_image(page.tree) or page.addresses("images")[:1]),
    ("attachments", 1.0, lambda page: media.attachments(page.body)),
)
_PRODUCT_FIELDS = ("price", "regular_price", "currency", "sku", "gtin", "brand", "availability")
_ROW_FIELDS = {
    "title": "title",
    "url": "url",
    "datetime": "published",
    "summary": "summary",
    "image": "image",
    "price": "price",
}
# A field called after the kind of record, such as "job", asks for the record's name.
_SUBJECTS = frozenset(
    {"job", "vacancy", "product", "article", "book", "movie", "film", "recipe", "event", "tender"}
)


def page_statements(reader: Reader, name: Name) -> Iterator[Statement]:
    """Only the fields that *name* may mean are worked out."""
    for label, trust, read in _PAGE_FIELDS:
        if name.fit(label) and (value := read(reader)):
            values = (value,) if isinstance(value, str) else tuple(value)
            yield Statement(label, values, "page", trust, whole_only=True)
    is_subject = len(name.words) == 1 and name.words[0] in _SUBJECTS
    if (is_subject or name.fit("title")) and (title := next(iter(reader.titles), None)):
        label, trust = (name.words[0], 0.73) if is_subject else ("title", 0.86)
        yield Statement(label, (title.value,), "page", trust, title.node, whole_only=True)
    for label in _PRODUCT_FIELDS:
        if name.fit(label) and (value := dict(reader.tree.once(_product) or {}).get(label)):
            yield Statement(label, (str(value),), "page", 0.91, whole_only=True)


def row_statements(row: Row | Entry) -> Iterator[Statement]:
    for label, text in row.get("attributes", {}).items():
        if text:
            yield Statement(label, (text,), "list row", 0.88)
    for key, label in _ROW_FIELDS.items():
        if value := row.get(key):
            yield Statement(label, (str(value),), "list row", 0.8, whole_only=True)


def _product(tree: Tree) -> Product | None:
    return find_product(tree, Context())
