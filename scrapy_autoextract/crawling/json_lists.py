"""Reads a list that comes as JSON, and finds the request for its next page."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..extraction.document.urls import absolute_url
from ..extraction.lists.json_api.rows import RowLayout, guess_layout
from ..extraction.lists.json_api.values import arrays_of_rows, as_string, leaves
from .urls import digest

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..extraction.types.entries import Row
    from .model import RequestSpec

_NEXT_KEY = re.compile(r"(?i)(?:^|\.)next_?(?:page)?_?(?:url|link|uri)?(?:\.href)?$|nextLink$")
_CURSOR_KEY = re.compile(r"(?i)(?:^|\.)(?:next_?|end_?)?(cursor|page_?token|after)$")
_TOTAL_KEY = re.compile(
    r"(?i)(?:^|\.)(?:total_?(?:count|num|rows|records|results|items|elements)?|records?_?total)$"
)
_PAGE_NAME = re.compile(r"(?i)p|(?:current_?|cur)?page(?:d|_?(?:no|num|number|index))?|current")
_OFFSET_NAME = re.compile(r"(?i)offset|start(?:_?index)?|skip|from")
_NEXT_HEADER = re.compile(r"""<([^<>]*)>[^,<]{0,200}rel=["']?next\b""")
_MILLISECONDS = re.compile(r"1\d{12}|0\.\d{8,}")
_LAST_ROW = "last row."


@dataclass(frozen=True)
class JsonList:
    """How to read and turn the pages of a JSON list. Stored in crawl state, so a new field needs a default."""

    layout: RowLayout
    base_url: str
    """What the rows' relative addresses start from."""
    steps: dict[str, int]
    """The parameters that count up, and by how much."""
    cursors: dict[str, str]
    """The parameters whose values are copied from the previous page's JSON, with the path of each value."""
    page_size: int = 0
    expected: str | None = None
    """The digest of the rows that the browser showed for this page."""
    is_from_browser: bool = False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> JsonList:
        return cls(**{**stored, "layout": RowLayout(**stored["layout"])})

    def following(self, spec: RequestSpec, data: Any, count: int, link_header: str) -> RequestSpec | None:
        """Return the request for the page after *data*, which has *count* rows."""
        named = _named_values(data, self.layout.rows)
        if not (self.is_from_browser or spec.body) and (url := _next_url(named, link_header, spec.url)):
            return replace(spec, url=url)
        if not count or count < self.page_size or not (self.steps or self.cursors):
            return None
        given = parameters(spec)
        changes = {name: str(int(given.get(name, step)) + step) for name, step in self.steps.items()}
        changes |= {name: named.get(path, "") for name, path in self.cursors.items()}
        return with_parameters(spec, changes) if all(changes.values()) else None


def rows_digest(rows: Sequence[Row]) -> str:
    return digest(*(part for row in rows for part in (row["title"], row["url"])))


def stated_total(data: Any) -> int | None:
    return next(
        (value for path, value in leaves(data) if _TOTAL_KEY.search(path) and type(value) is int), None
    )


def guess_list(spec: RequestSpec, data: Any) -> JsonList | None:
    """Guess how to read JSON that is a start URL, from the usual names of keys and parameters."""
    if (layout := guess_layout(data)) is None:
        return None
    count, named = len(arrays_of_rows(data)[layout.rows]), _named_values(data, layout.rows)
    numbers = [name for name, value in parameters(spec).items() if value.isdecimal()]
    steps = {name: 1 for name in numbers if _PAGE_NAME.fullmatch(name.rpartition(".")[2])}
    steps |= {name: count for name in numbers if _OFFSET_NAME.fullmatch(name.rpartition(".")[2])}
    found = (_CURSOR_KEY.search(path) for path in named if not path.startswith(_LAST_ROW))
    cursors = {key[1][0].lower() + key[1][1:]: key.string for key in found if key and not steps}
    if not (steps or cursors) and (stated_total(data) or 0) > count:
        steps = {"page": 1}  # the most common name; if it is wrong, the page repeats and the crawl warns
    return JsonList(layout, spec.url, steps, cursors, count)


def learn_paging(
    first: RequestSpec, first_data: Any, second: RequestSpec, rows: str
) -> tuple[dict[str, int], dict[str, str]] | None:
    """Return the `steps` and `cursors` that lead from one of the browser's requests to the next."""
    if (first.method, *urlsplit(first.url)[:3]) != (second.method, *urlsplit(second.url)[:3]):
        return None
    before, named = parameters(first), _named_values(first_data, rows)
    steps, cursors = {}, {}
    for name, value in parameters(second).items():
        earlier = before.get(name, "")
        if value == earlier:
            continue
        source = next((path for path, held in named.items() if held == value), None)
        step = int(value) - int(earlier) if value.isdecimal() and earlier.isdecimal() else None
        if step and step in (1, len(arrays_of_rows(first_data)[rows])):
            steps[name] = step
        elif source and (len(value) > 3 or source.startswith(_LAST_ROW)):
            cursors[name] = source
        elif not _MILLISECONDS.fullmatch(value):  # such a parameter only defeats caches
            return None
    return (steps, cursors) if steps or cursors else None


def parameters(spec: RequestSpec) -> dict[str, str]:
    """Return the values in the query and in the body, which is a form or JSON."""
    found = dict(parse_qsl(urlsplit(spec.url).query, keep_blank_values=True, encoding="latin-1"))
    if (body := _json_body(spec)) is not None:
        return found | {path: as_string(value) for path, value in leaves(body)}
    return found | dict(parse_qsl(spec.body, keep_blank_values=True, encoding="latin-1"))


def with_parameters(spec: RequestSpec, changes: Mapping[str, str]) -> RequestSpec:
    """Return *spec* with other values. A new parameter goes into the query."""
    left, body = dict(changes), spec.body
    if (data := _json_body(spec)) is not None:
        for path, value in list(leaves(data)):
            if path in left:
                *parents, key = (name.replace("\u2024", ".") for name in path.split("."))
                holder = data
                for parent in parents:
                    holder = holder[parent]
                new = left.pop(path)
                holder[key] = int(new) if type(value) is int and new.isdecimal() else new
        body = json.dumps(data)
    elif body:
        body = _encoded(body, left)
    parts = urlsplit(spec.url)
    query = "&".join(filter(None, [_encoded(parts.query, left), urlencode(left)]))
    return replace(spec, url=parts._replace(query=query).geturl(), body=body)


def _encoded(query: str, changes: dict[str, str]) -> str:
    """Return *query* with the *changes* that apply to it, and remove those from *changes*.

    The other parameters keep their exact bytes.
    """
    pairs = (
        (pair, dict(parse_qsl(pair, keep_blank_values=True, encoding="latin-1"))) for pair in query.split("&")
    )
    return "&".join(
        urlencode({name: changes.pop(name)}) if (name := next(iter(read), "")) in changes else pair
        for pair, read in pairs
    )


def _json_body(spec: RequestSpec) -> dict[str, Any] | None:
    try:
        data = json.loads(spec.body.encode("latin-1"))
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _named_values(data: Any, rows: str) -> dict[str, str]:
    """Return the values that a cursor may come from: the document's own, and its last row's."""
    last = (arrays_of_rows(data).get(rows) or [{}])[-1]
    values = [*leaves(data), *((_LAST_ROW + path, value) for path, value in last.items())]
    return {path: text for path, value in values if (text := as_string(value))}


def _next_url(named: Mapping[str, str], link_header: str, base_url: str) -> str | None:
    own = (text for path, text in named.items() if _NEXT_KEY.search(path) and not path.startswith(_LAST_ROW))
    written = [
        *_NEXT_HEADER.findall(link_header),
        *(text for text in own if text.startswith(("http", "/", "?"))),
    ]
    return absolute_url(written[0], base_url) if written else None


def holds_only_empty_lists(data: Any, depth: int = 3) -> bool:
    """Return whether *data* has an empty array, and no array of objects that could be rows.

    >>> holds_only_empty_lists({"data": {"items": [], "total": 0}}), holds_only_empty_lists({"error": "busy"})
    (True, False)
    """
    values, arrays = [data], list[Any]()
    for _ in range(depth + 1):
        arrays += [value for value in values if isinstance(value, list)]
        values = [inner for value in values if isinstance(value, dict) for inner in value.values()]
    return [] in arrays and not any(isinstance(row, dict) for array in arrays for row in array)
