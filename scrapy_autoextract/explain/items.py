"""Shows what a page gives: its rows, or its fields, attributes and posts."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..extraction.hints.files import as_written
from ..extraction.lists.links.anchors import split_origin
from ..options.secrets import redacted
from ..outputs.templates import templates

if TYPE_CHECKING:
    from ..extraction.page_result import PageResult
    from ..extraction.schema import Schema
    from ..extraction.types.entries import Entry, Row
    from .differences import Difference

_SAMPLE_ROWS = 3
_LONGEST_VALUE = 160
_MAIN_FIELDS = ("title", "datetime", "authors")
_ESCAPED_LETTERS = re.compile(r"(?:%[89a-fA-F][\da-fA-F])+")
_ADDRESS = re.compile(r"(?:https?:/)?/\S*")


def facts(result: PageResult) -> list[str]:
    """Return a few short phrases that sum up the result."""
    if not result.is_list:
        detail = result.detail
        return ["detail page", f"status {detail['status']}", f"confidence {detail['confidence']:.2f}"]
    count = len(result.entries or result.rows)
    noun = ("entry", "entries") if result.entries else ("row with no link", "rows with no link")
    return ["list page", f"{count} {noun[count != 1]}", f"next page: {_way_on(result)}"]


@cache
def macros() -> Any:
    """Return the macros of ``parts.html``. Each gives safe HTML."""
    helpers = {
        "shortened": _shortened,
        "readable": readable,
        "path_of": lambda url: readable(split_origin(url)[1]),
        "row_values": _row_values,
        "rule_json": lambda rule: json.dumps(as_written(rule)),
    }
    return templates(__package__).get_template("parts.html").make_module(helpers)


def readable(url: str) -> str:
    """Return *url* as an address bar shows it, and with no password.

    >>> readable("/%E6%96%B0%E9%97%BB/a%2Fb?old=%D0%C2&flip=%E2%80%AE")
    '/新闻/a%2Fb?old=%D0%C2&flip=%E2%80%AE'
    """

    def decoded(match: re.Match[str]) -> str:
        text = unquote(match[0])
        return text if text.isprintable() and "\ufffd" not in text else match[0]

    return _ESCAPED_LETTERS.sub(decoded, redacted(url))


def like_page(url: str, number: int, result: PageResult, changes: list[Difference]) -> str:
    """Return a summary of another page, with a button that opens it in the view."""
    html = macros()
    if result.is_list:
        content = html.rows(result.entries or result.rows, most=_SAMPLE_ROWS)
    else:
        detail: dict[str, Any] = dict(result.detail)
        content = html.pairs({name: detail[name] for name in _MAIN_FIELDS} | result.extra)
    return str(html.like_page(url, number, facts(result), result.stale_hints, changes, content))


def _shortened(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    text = readable(text) if _ADDRESS.fullmatch(text) else text
    return text[:_LONGEST_VALUE] + "…" * (len(text) > _LONGEST_VALUE)


def _way_on(result: PageResult) -> str:
    if result.next_page:
        return readable(split_origin(result.next_page)[1])
    return "by a form" if result.next_form else "by a click" if result.control else "none"


def _row_values(row: Row | Entry, schema: Schema | None) -> dict[str, Any]:
    from ..extraction.schema import row_record

    named = row_record(row, schema) if schema else {}
    return row["attributes"] | {f"extra.{name}": value for name, value in named.items()}
