"""The panel beside the page: each choice with its runners-up, then the items."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .choices import field_choices, list_choices, next_choices
from .items import macros
from .marks import FIELD_LABELS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markupsafe import Markup

    from ..extraction.extractor import PageExtractor
    from ..extraction.page_result import PageResult
    from ..extraction.schema import FoundValue, Schema
    from .offers import Offers

_CHOSEN_FIELDS = {**FIELD_LABELS, "content": "body"}
_ORIGINS = {
    "hint": "the hint",
    "JSON-LD": "the JSON-LD property",
    "microdata": "the microdata property",
    "meta tag": "the meta tag",
    "label": "the label",
    "heading": "the text under",
    "class": "the element called",
    "list row": "the list row's",
    "page": "the page's",
}


def panel(
    extractor: PageExtractor, result: PageResult, offers: Offers, schema: Schema | None = None
) -> Markup:
    html = macros()
    sections = [] if result.is_list else list(_detail_sections(extractor, result, offers))
    # A page that was not read as an article may be a list after all.
    if result.is_list or result.detail["status"] != "ok":
        sections += [
            ("entries", html.choices(list(list_choices(extractor, result, offers)))),
            ("next page", html.choices(list(next_choices(extractor, result, offers)))),
        ]
    if result.is_list:
        sections.append(("items", html.rows([found.row for found in extractor.rows], schema)))
    written: Markup = html.panel(result.stale_hints, sections)
    return written


def _detail_sections(
    extractor: PageExtractor, result: PageResult, offers: Offers
) -> Iterator[tuple[str, Markup]]:
    html = macros()
    for name, label in _CHOSEN_FIELDS.items():
        yield label, html.choices(list(field_choices(extractor, result, offers, name)))
    if named := extractor.record_finding:
        yield (
            "named fields",
            html.named_fields([(name, *_source(found, offers)) for name, found in named.items()]),
        )
    if extra := {name: value for name, value in result.extra.items() if name not in named}:
        yield "your fields", html.pairs(extra)
    fields: dict[str, Any] = dict(result.detail)
    if attributes := fields.pop("attributes"):
        yield "attributes", html.pairs(attributes)
    if posts := fields.pop("posts"):
        yield "posts", html.posts(posts)
    fields |= {f"product.{name}": value for name, value in (result.product or {}).items()}
    yield "fields", html.pairs({name: value for name, value in fields.items() if value})


def _source(found: FoundValue | None, offers: Offers) -> tuple[Any, str, str]:
    """Return a named field's value, where it came from, and a selector for it."""
    if found is None:
        return None, "", ""
    statement = found.statement
    origin = f"from {_ORIGINS[statement.source]} “{statement.label}”, score {found.score:.2f}"
    return found.value, origin, offers.selectors.only(statement.node) if statement.node else ""
