"""Turns the rows of a JSON list into entries, by a layout that is learned from the page or guessed from the keys."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...document.urls import absolute_url
from ...values.url_patterns import fill_pattern, learn_pattern
from .values import arrays_of_rows, as_date, as_string, as_text

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ...types.entries import Row
    from .values import Path

    JsonRow = Mapping[Path, Any]

_TITLE_KEY = re.compile(r"(?i)(?:^|\.)(?:\w*(?:title|headline|subject)|name|bt|标题)(?:\.rendered)?$")
_DATE_KEY = re.compile(r"(?i)pub|date|time|creat|posted|rq|sj|日期|时间")
_LATER_DATE_KEY = re.compile(r"(?i)updat|modif|edit|expir|end|clos|deadline")
_SUMMARY_KEY = re.compile(
    r"(?i)(?:summary|description|excerpt|abstract|content(?:_text|_html)?|body)(?:\.rendered)?$"
)
_PAGE_KEY = re.compile(r"(?i)(?:^|\.)(?:(?:html|web|page|detail|share)_?url|(?:perma)?link)$")
_IMAGE_KEY = re.compile(r"(?i)im(?:a?ge?)|pic|thumb|cover|avatar|icon|logo|photo")
_ADDRESS = re.compile(r"(?:https?:)?//\S+|\.{0,2}/\S+|\S+\.(?:s?html?|pdf|docx?)")
_MOST_ROWS_SAMPLED = 50
_LONGEST_ATTRIBUTE = 300


@dataclass(frozen=True)
class RowLayout:
    """Which key of a JSON row holds what. Stored in crawl state, so a new field needs a default."""

    rows: Path
    title: Path
    url: str | None = None
    """A pattern for `fill_pattern`."""
    date: Path | None = None
    summary: Path | None = None
    image: Path | None = None
    columns: dict[str, Path] = field(default_factory=dict)

    def read(self, data: Any, base_url: str) -> list[Row] | None:
        """Return ``None`` if *data* does not have this layout."""
        rows = arrays_of_rows(data).get(self.rows)
        if rows is None or (rows and not any(self.title in row for row in rows)):
            return None
        return [self._row(row, base_url) for row in rows]

    def _row(self, row: JsonRow, base_url: str) -> Row:
        written = self.url and fill_pattern(self.url, strings_of(row))
        return {
            "title": as_text(row.get(self.title)) or None,
            "url": absolute_url(written, base_url) if written else None,
            "datetime": as_date(row.get(self.date or "")),
            "summary": as_text(row.get(self.summary or "")) or None,
            "image": absolute_url(as_string(row.get(self.image or "")), base_url),
            "price": None,
            "currency": None,
            "attributes": {
                name: text for name, path in self.columns.items() if (text := as_text(row.get(path)))
            },
        }


def strings_of(row: JsonRow) -> dict[str, str]:
    return {path: text for path, value in row.items() if (text := as_string(value))}


def matching_rows(data: Any, shown: Sequence[Row]) -> tuple[Path, Path, list[dict[Path, Any]]] | None:
    """Return the array whose rows the page shows in the same order, the key of their titles, and the rows."""
    titles = [row["title"] or "" for row in shown]
    for path, rows in arrays_of_rows(data).items():
        if titles and len(rows) == len(titles):
            for key in rows[0]:
                if [as_text(row.get(key)) for row in rows] == titles:
                    return path, key, rows
    return None


def learn_layout(data: Any, shown: Sequence[Row], base_url: str) -> RowLayout | None:
    """Return a layout that gives from *data* all that the page *shown* has, if there is one."""
    if (match := matching_rows(data, shown)) is None:
        return None
    path, title, rows = match

    def key_of(wanted: Sequence[str | None], read: Callable[[Any], str | None]) -> Path | None:
        keys = dict.fromkeys(key for row in rows for key in row) if any(wanted) else {}
        pairs = list(zip(rows, wanted, strict=True))
        return next(
            (key for key in keys if all((read(row.get(key)) or None) == one for row, one in pairs)), None
        )

    def day(value: Any) -> str:
        return (as_date(value) or "")[:10]

    names = dict.fromkeys(name for row in shown for name in row["attributes"])
    columns = {name: key_of([row["attributes"].get(name) for row in shown], as_text) for name in names}
    date = key_of([row["datetime"] and row["datetime"][:10] for row in shown], day)
    urls = [row["url"] for row in shown]
    pattern = learn_pattern(
        [(url, strings_of(row)) for url, row in zip(urls, rows, strict=True) if url], base_url
    )
    if (
        None in columns.values()
        or (any(urls) and not pattern)
        or (not date and any(r["datetime"] for r in shown))
    ):
        return None
    summary = key_of([row["summary"] for row in shown], as_text)
    image = key_of([row["image"] for row in shown], lambda value: absolute_url(as_string(value), base_url))
    return RowLayout(
        path, title, pattern, date, summary, image, {name: key for name, key in columns.items() if key}
    )


def guess_layout(data: Any) -> RowLayout | None:
    """Return the layout of the document's main list, for JSON that no page shows."""
    arrays = arrays_of_rows(data)
    layouts = [
        layout
        for path, rows in arrays.items()
        if rows and (layout := _guess(path, rows[:_MOST_ROWS_SAMPLED]))
    ]
    return max(layouts, key=lambda one: len(arrays[one.rows]) * len(arrays[one.rows][0]), default=None)


def _guess(path: Path, rows: Sequence[JsonRow]) -> RowLayout | None:
    # A row's own keys come before those of what it holds, such as its author.
    keys = sorted(dict.fromkeys(key for row in rows for key in row), key=lambda key: key.count("."))
    texts = {key: [as_text(row.get(key)) for row in rows] for key in keys}

    def mostly(key: Path, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(text and test(text)) for text in texts[key]) > len(rows)

    addresses = [key for key in keys if mostly(key, _ADDRESS.fullmatch)]
    links = [key for key in addresses if not _IMAGE_KEY.search(key) and 2 * len(set(texts[key])) > len(rows)]
    link = min(
        links, key=lambda key: (key.count("."), not _PAGE_KEY.search(key), key.endswith("id")), default=None
    )
    dates = [key for key in keys if _DATE_KEY.search(key) and key not in addresses and mostly(key, as_date)]
    date = min(dates, key=lambda key: bool(_LATER_DATE_KEY.search(key)), default=None)
    worded = [key for key in keys if key not in addresses + dates and mostly(key, _is_worded)]
    summary = next((key for key in worded if _SUMMARY_KEY.search(key)), None)
    named = sorted(filter(_TITLE_KEY.search, worded), key=lambda key: key.lower().endswith("name"))
    longest = sorted(
        (key for key in worded if key != summary), key=lambda key: -sum(map(len, set(texts[key])))
    )
    title = next(iter(named + longest), summary)
    if title is None:
        return None
    image = next((key for key in addresses if _IMAGE_KEY.search(key)), None)
    others = (key for key in keys if key not in (title, link, summary, image))
    columns = {key: key for key in others if 0 < max(map(len, texts[key])) <= _LONGEST_ATTRIBUTE}
    return RowLayout(path, title, link and "{=" + link + "}", date, summary, image, columns)


def _is_worded(text: str) -> bool:
    return text not in ("true", "false") and any(map(str.isalpha, text))
