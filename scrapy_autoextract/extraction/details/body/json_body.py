"""Finds a body that the page keeps only as data: in JSON-LD, or in the state that its scripts start from."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...document.headline import letters, plain, title_tag
from ...document.markup import articles, lenient_json, strings_of
from ...document.page import parse
from . import Body, body_in_region

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

_AMPLE_BODY = 1000
_SCANT_BODY = 300
_LEAST_LENGTH = 60
_MOST_VALUES = 100_000
_MOST_MOUNTS = 50
_BODY_KEY = re.compile(
    r"(?i)(?:article|post|story|news|full|rich)?_?(?:body|content|html|text)_?(?:html|text)?"
)
_DATA = re.compile(r'(?:\[\s{0,99})?\{\s{0,99}"')
_MARKUP = re.compile(r"</(?:p|div|li|h\d|span|section)>|<br ?/?>")
_TITLE_KEYS = ("headline", "title")
_DATE_KEY = re.compile(r"(?i)(?:date_?)?pub(?:lish(?:ed)?)?_?(?:at|date|time)?|created?_?(?:at|time)|date")


@dataclass(frozen=True, eq=False)
class JsonBody:
    body: Body
    """On a tree of its own."""
    title: str | None
    date: str | None


def json_body(visible: Body) -> JsonBody | None:
    """Return the body from embedded JSON, if the page shows little or nothing of it."""
    tree = visible.tree
    if visible.length >= _AMPLE_BODY:
        return None
    found = [
        (text, thing) for thing in tree.once(articles) for text in strings_of(thing.get("articleBody"))[:1]
    ]
    if not found and (visible.length < _SCANT_BODY or visible.sureness < 0.5):
        found = [pair for pair in _in_state(tree) if _is_of_this_page(tree, pair[1], visible)]
    if not found:
        return None
    text, owner = max(found, key=lambda pair: len(pair[0]))
    body = body_in_region(parse(_as_html(text), tree.base_url), [0])
    if body.length < max(_LEAST_LENGTH, 2.5 * visible.length * visible.sureness):
        return None
    dates = (value for key in owner if _DATE_KEY.fullmatch(key[:30]) for value in strings_of(owner[key]))
    return JsonBody(body, _title_of(owner), next(dates, None))


def _in_state(tree: Tree) -> Iterator[tuple[str, dict[str, Any]]]:
    sources = [tree.raw_text(node) for node in tree.find("script")]
    mounts = (node for node in tree.find("div")[:_MOST_MOUNTS] if not tree.measures.length[node])
    sources += (value for node in mounts for value in tree.attrs(node).values())
    titled = (source for source in sources if any(f'"{key}"' in source for key in _TITLE_KEYS))
    pending = [lenient_json(source[start.start() :]) for source in titled if (start := _DATA.search(source))]
    for _ in range(_MOST_VALUES):
        if not pending:
            break
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += (member for member in value.values() if isinstance(member, (list, dict)))
            if any(key in value for key in _TITLE_KEYS):
                bodies = (value[key] for key in value if _BODY_KEY.fullmatch(key[:30]))
                yield from ((text, value) for member in bodies if (text := _text_of(member)))


def _text_of(member: Any) -> str:
    """Return a body that is a string, a rendered field or a list of paragraphs."""
    for key in "rendered", "html", "text":
        if texts := strings_of(member, key):
            text = "\n".join(texts)
            return "" if text.startswith(("{", "[", "http")) else text
    return ""


def _title_of(owner: dict[str, Any]) -> str | None:
    return next(
        (plain(title) for key in _TITLE_KEYS for title in strings_of(owner.get(key), "rendered")), None
    )


def _is_of_this_page(tree: Tree, owner: dict[str, Any], visible: Body) -> bool:
    """Embedded state also holds other articles, so the title must match, unless the page has no text."""
    title = letters(_title_of(owner) or "")
    return bool(title) and (
        title in tree.once(_page_titles) or visible.tree.measures.length[0] < _LEAST_LENGTH
    )


def _page_titles(tree: Tree) -> str:
    return " ".join(map(letters, [title_tag(tree), *(tree.short_text(node) for node in tree.find("h1")[:3])]))


def _as_html(text: str) -> str:
    if "&lt;/" in text:
        text = html.unescape(text)
    if _MARKUP.search(text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in text.splitlines())
