"""The panel beside the page: each choice with its runners-up, then the items."""

from __future__ import annotations

import json
from html import escape
from typing import TYPE_CHECKING, Any

from ..extraction.hints.files import as_written
from .choices import field_choices, list_choices, next_choices
from .items import brief, pairs_html, posts_html, rows_html, stale_notes
from .marks import FIELD_LABELS

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..extraction.hints.applying import PageExtractor
    from ..extraction.page_result import PageResult
    from ..extraction.records import FoundValue, Schema
    from .choices import Choice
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


def panel(extractor: PageExtractor, result: PageResult, offers: Offers, schema: Schema | None = None) -> str:
    sections = [stale_notes(result.stale_hints)]
    if not result.is_list:
        sections += _detail_sections(extractor, result, offers)
    # A page that was not read as an article may be a list after all.
    if result.is_list or result.detail["status"] != "ok":
        sections += [
            _choices("entries", list_choices(extractor, result, offers)),
            _choices("next page", next_choices(extractor, result, offers)),
        ]
    if result.is_list:
        sections.append(_section("items", rows_html([found.row for found in extractor.rows], schema)))
    return "".join(sections)


def _detail_sections(extractor: PageExtractor, result: PageResult, offers: Offers) -> Iterator[str]:
    for name, label in _CHOSEN_FIELDS.items():
        yield _choices(label, field_choices(extractor, result, offers, name))
    named = extractor.record_finding
    if named:
        rows = (_named_row(name, found, offers) for name, found in named.items())
        yield _section("named fields", f"<dl>{''.join(rows)}</dl>")
    if extra := {name: value for name, value in result.extra.items() if name not in named}:
        yield _section("your fields", pairs_html(extra))
    fields: dict[str, Any] = dict(result.detail)
    if attributes := fields.pop("attributes"):
        yield _section("attributes", pairs_html(attributes))
    if posts := fields.pop("posts"):
        yield _section("posts", posts_html(posts))
    fields |= {f"product.{name}": value for name, value in (result.product or {}).items()}
    yield _section("fields", pairs_html({name: value for name, value in fields.items() if value}))


def _named_row(name: str, found: FoundValue | None, offers: Offers) -> str:
    if found is None:
        return f'<dt>{escape(name)}</dt><dd class="none">no sure value</dd>'
    statement = found.statement
    origin = f"from {_ORIGINS[statement.source]} “{statement.label}”, score {found.score:.2f}"
    selector = f"<br><code>{escape(offers.selectors.only(statement.node))}</code>" if statement.node else ""
    return f"<dt>{escape(name)}</dt><dd>{brief(found.value)}<br><small>{brief(origin)}</small>{selector}</dd>"


def _choices(heading: str, choices: Iterable[Choice]) -> str:
    listed = list(choices)
    none = "" if any(choice.is_taken for choice in listed) else '<p class="none">None taken.</p>'
    return _section(heading, none + "".join(map(_button, listed)))


def _button(choice: Choice) -> str:
    target, source = "disabled", "<small>no hint can give this value</small>" * (not choice.is_taken)
    if choice.rule:
        target = f'data-rule="{escape(json.dumps(as_written(choice.rule)))}"'
        source = f'<code title="{escape(choice.rule.css)}">{escape(choice.rule.css)}</code>'
    if choice.node is not None:
        target += f' data-node="{choice.node}"'
    return (
        f'<button class="candidate{" chosen" * choice.is_taken}" data-key="{choice.key}" {target}>'
        f'<span class="verdict">{"✓ taken" if choice.is_taken else "runner-up"}</span>'
        f'<span class="value">{brief(choice.text)}</span>'
        f'<span class="score">{"" if choice.score is None else f"{choice.score:.2f}"}</span>{source}</button>'
    )


def _section(heading: str, content: str) -> str:
    return f'<section aria-label="{heading}"><h2>{heading}</h2>{content}</section>'
