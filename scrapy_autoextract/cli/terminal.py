"""Text for people. A page's text may hold escape sequences, so all of it passes `printable`."""

from __future__ import annotations

import json
import re
import shutil
import sys
import unicodedata
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..extraction.types.entries import Entry, Row

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, default=str)
    print(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def fitted(text: str, width: int) -> str:
    """Return *text* cut or padded to *width* columns of a terminal.

    >>> fitted("地铁三号线开通", 8) + "|", fitted("Metro", 8) + "|"
    ('地铁三… |', 'Metro   |')
    """
    if _width(text) > width:
        text = text[:width]
        while _width(text) >= width:
            text = text[:-1]
        text += "…"
    return text + " " * (width - _width(text))


def entries_table(entries: Sequence[Entry | Row]) -> str:
    rows = [("#", "date", "title", "url")]
    rows += [
        (str(n), (e["datetime"] or "")[:10], e["title"] or "", e["url"] or "")
        for n, e in enumerate(entries, 1)
    ]
    number, date, title, url = (max(_width(row[column]) for row in rows) for column in range(4))
    # A URL is never cut, so that it can be clicked or copied.
    title = min(title, max(30, shutil.get_terminal_size().columns - number - date - url - 6))
    return printable("\n".join(f"{n:>{number}}  {d:<{date}}  {fitted(t, title)}  {u}" for n, d, t, u in rows))


def detail_text(fields: Mapping[str, Any]) -> str:
    bodies = [name for name in fields if name.startswith("content") and fields[name]]
    lines = []
    for name, value in fields.items():
        if name not in bodies and value not in (None, [], {}):
            if name == "posts":
                value = [f"{post['author'] or 'someone'} ({post['datetime'] or 'undated'})" for post in value]
            if isinstance(value, dict):
                value = [
                    f"{key}: {part}" for key, part in value.items() if part and not isinstance(part, list)
                ]
            if isinstance(value, list):
                value = ", ".join(value[:6]) + (f" and {len(value) - 6} more" if len(value) > 6 else "")
            lines.append(f"{name:<14}{value}")
    return printable("\n".join([*lines, *(f"\n{fields[name]}" for name in bodies[-1:])]))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
    )
