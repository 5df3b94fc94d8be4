"""Shows what a page gives: its rows, or its fields, attributes and posts."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from ..extraction.listing.links import split_origin

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..extraction.entries import Entry, Row
    from ..extraction.page_result import PageResult
    from ..extraction.records import Schema
    from ..extraction.results import Post

_MOST_ROWS = 200
_SAMPLE_ROWS = 3
_LONGEST_VALUE = 160
_MAIN_FIELDS = ("title", "datetime", "authors", "content")


def facts(result: PageResult) -> list[str]:
    """Return a few short phrases that sum up the result."""
    if not result.is_list:
        detail = result.detail
        return ["detail page", f"status {detail['status']}", f"confidence {detail['confidence']:.2f}"]
    count = len(result.entries or result.rows)
    noun = ("entry", "entries") if result.entries else ("row with no link", "rows with no link")
    return ["list page", f"{count} {noun[count != 1]}", f"next page: {_way_on(result)}"]


def rows_html(rows: Sequence[Row | Entry], schema: Schema | None = None, most: int = _MOST_ROWS) -> str:
    return _numbered([_row(row, schema) for row in rows[:most]], len(rows))


def posts_html(posts: Sequence[Post]) -> str:
    shown = [brief(post["content"]) + _aside(post["author"], post["datetime"]) for post in posts[:_MOST_ROWS]]
    return _numbered(shown, len(posts))


def pairs_html(fields: Mapping[str, Any]) -> str:
    pairs = "".join(f"<dt>{brief(name)}</dt><dd>{brief(value)}</dd>" for name, value in fields.items())
    return f"<dl>{pairs}</dl>" if pairs else ""


def like_page(url: str, number: int | None, result: PageResult | None) -> str:
    """Return a summary of another page, with a button that opens it in the view."""
    path = brief(split_origin(url)[1])
    if result is None:
        return f'<article><h3>{path}</h3><p class="none">It could not be read as an HTML page.</p></article>'
    if result.is_list:
        items = rows_html(result.entries or result.rows, most=_SAMPLE_ROWS)
    else:
        detail: dict[str, Any] = dict(result.detail)
        items = pairs_html({name: detail[name] for name in _MAIN_FIELDS} | result.extra)
    return (
        f'<article><h3>{path}<button data-page="{number}">Open</button></h3>'
        f"{_aside(*facts(result))}{stale_notes(result.stale_hints)}{items}</article>"
    )


def stale_notes(hints: Iterable[str]) -> str:
    return "".join(f'<p class="note">The hint {escape(hint)} matches nothing here.</p>' for hint in hints)


def brief(value: object) -> str:
    """Return *value* as HTML, cut to a line or two."""
    if value is None or value == []:
        return '<span class="none">none</span>'
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"<bdi>{escape(text[:_LONGEST_VALUE])}{'…' * (len(text) > _LONGEST_VALUE)}</bdi>"


def _way_on(result: PageResult) -> str:
    if result.next_page:
        return split_origin(result.next_page)[1]
    return "by a form" if result.next_form else "by a click" if result.control else "none"


def _row(row: Row | Entry, schema: Schema | None) -> str:
    from ..extraction.records import row_record

    named = row_record(row, schema) if schema else {}
    return (
        brief(row["title"] or "no title")
        + _aside(row["datetime"], row["price"], row["url"] or "no link")
        + _aside(row["summary"])
        + pairs_html(row["attributes"] | {f"extra.{name}": value for name, value in named.items()})
    )


def _aside(*texts: str | None) -> str:
    text = " · ".join(filter(None, texts))
    return f'<small class="line">{brief(text)}</small>' if text else ""


def _numbered(shown: list[str], count: int) -> str:
    more = f'<p class="none">and {count - len(shown)} more</p>' * (count > len(shown))
    return f"<ol>{''.join(f'<li>{item}</li>' for item in shown)}</ol>{more}" if shown else ""
