"""Finds the rows and values in a JSON document."""

from __future__ import annotations

import html
import json
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from ...values.dates import find_date, machine_moment

if TYPE_CHECKING:
    from collections.abc import Iterator

Path = str
"""Keys joined by dots. A dot within a key is written as U+2024, and the empty path is the document itself."""

_DEEPEST = 6
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,500}>")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TIMESTAMP = re.compile(r"(?:/Date\()?([12]\d{9})(?:\d{3})?(?:\)/)?")


def parse_json(text: str | bytes) -> Any:
    """Return the object or array that *text* holds, or ``None``."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, (dict, list)) else None


def leaves(value: Any, path: Path = "") -> Iterator[tuple[Path, Any]]:
    """Yield every value that is not an object. An array counts as one value.

    >>> dict(leaves({"id": 7, "buyer": {"name": "Harbour"}, "tags": ["a"]}))
    {'id': 7, 'buyer.name': 'Harbour', 'tags': ['a']}
    """
    if not isinstance(value, dict):
        yield path, value
    elif path.count(".") < _DEEPEST:
        for key, member in value.items():
            name = _SURROGATE.sub("\ufffd", key).replace(".", "\u2024")
            yield from leaves(member, f"{path}.{name}" if path else name)


def arrays_of_rows(data: Any) -> dict[Path, list[dict[Path, Any]]]:
    """Return each array of objects, with every object flattened by `leaves`."""
    arrays = ((path, value) for path, value in leaves(data) if isinstance(value, list))
    return {
        path: [dict(leaves(row)) for row in rows]
        for path, rows in arrays
        if all(isinstance(row, dict) for row in rows)
    }


def as_string(value: Any) -> str:
    """Return a number or a string as JavaScript would write it, and anything else as nothing."""
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        return ""
    return _SURROGATE.sub(
        "\ufffd", str(int(value) if isinstance(value, float) and value.is_integer() else value)
    )


def as_text(value: Any) -> str:
    """Return what a reader would see of *value*, on one line.

    >>> as_text("Roads &amp; <em>bridges</em>"), as_text(["a", 2])
    ('Roads & bridges', 'a, 2')
    """
    if isinstance(value, list):
        return ", ".join(filter(None, (as_text(member) for member in value if not isinstance(member, list))))
    written = str(value).lower() if isinstance(value, bool) else as_string(value)
    return " ".join(html.unescape(_TAG.sub("", written)).split())


def has_markup(text: str) -> bool:
    return bool(_TAG.search(text))


def as_date(value: Any) -> str | None:
    """A timestamp names no zone, so it is given in UTC.

    >>> as_date(1720204455000), as_date("2024-07-05T18:34:15+02:00")
    ('2024-07-05 18:34:15+00:00', '2024-07-05 18:34:15+02:00')
    """
    text = as_string(value)
    if stamp := _TIMESTAMP.fullmatch(text):
        return str(datetime.fromtimestamp(int(stamp[1]), UTC))
    if not isinstance(value, str) or len(text) > 60:
        return None
    moment = machine_moment(text)
    return str(moment) if moment else find_date(text)
