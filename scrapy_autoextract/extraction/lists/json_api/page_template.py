"""Learns where a rendered page shows the values of its JSON, so that pages like it can be built with no browser."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .values import as_string, as_text, has_markup, leaves

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from .values import Path

    Values = Mapping[Path, Any]
    Piece = str | Callable[[Values], str]

# The browser's snapshot is regular: every element is closed, and "<" and ">" are escaped outside scripts.
_TOKEN = re.compile(r"<(script|style)\b[^>]*>.*?</\1>|<[^>]*>|[^<]+", re.DOTALL)
_VOID = re.compile(r"<(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)[\s>]")
_ATTRIBUTE = re.compile(r'(\s(?:href|src|content|datetime)=")([^"]*)"')
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}")
# A shorter value may stand inside other text by chance.
_SHORTEST_INSIDE_TEXT = 4
_DEEPEST = 200
_MOST_VALUES = 500
_MEMBERS_SAMPLED = 5


@dataclass
class _Element:
    start: str
    end: str = ""
    children: list[_Element | str] = field(default_factory=list)
    text: str = ""
    """All the text inside, with no white space."""


class PageTemplate:
    """*hidden* says for each start tag of *snapshot* whether the browser hid the element."""

    def __init__(self, snapshot: str, hidden: Sequence[bool], data: Any) -> None:
        values = dict(leaves(data))
        shown = _squeezed(html.unescape(snapshot))
        self._fixed = {path: value for path, value in values.items() if _is_shown_array(value, shown)}
        self._paths, self._kinds = set(values), _kinds(values)
        self._markup = {
            _squeezed(as_text(v)): p for p, v in values.items() if isinstance(v, str) and has_markup(v)
        }
        self._runs = {
            path: lines
            for path, value in values.items()
            if len(lines := _lines(value)) > 1 or (lines and isinstance(value, list))
        }
        forms = [(path, form) for path in list(values)[:_MOST_VALUES] for form in _FORMS]
        self._slots = {text: (path, form) for path, form in reversed(forms) if (text := form(values[path]))}
        inside = sorted(
            (text for text in self._slots if len(text) >= _SHORTEST_INSIDE_TEXT), key=len, reverse=True
        )
        self._inside = re.compile(f"({'|'.join(map(re.escape, inside)) or '(?!)'})")
        self._pieces = list(self._children(_parse(snapshot, hidden)))

    def fill(self, data: Any) -> str | None:
        """Return the page for *data*, or ``None`` if the template has no place for its values."""
        values = dict(leaves(data))
        if not self._paths <= set(values) or any(
            values[path] != value for path, value in self._fixed.items()
        ):
            return None
        return "".join(piece if isinstance(piece, str) else piece(values) for piece in self._pieces)

    def is_proven_for(self, data: Any) -> bool:
        """Return whether each kind of value in the JSON occurred on a page that was checked in the browser."""
        return _kinds(dict(leaves(data))) <= self._kinds

    def accept(self, data: Any) -> None:
        self._kinds |= _kinds(dict(leaves(data)))

    def _children(self, element: _Element) -> Iterator[Piece]:
        children, at = [child for child in element.children if child], 0
        while at < len(children):
            child = children[at]
            if isinstance(child, str):
                yield from self._text(child)
            elif run := self._run_at(children, at):
                yield _repeated(run, child)
                at += len(self._runs[run]) - 1
            else:
                yield from self._element(child)
            at += 1

    def _run_at(self, children: list[_Element | str], at: int) -> Path | None:
        """Return the array whose members are the elements from *at* on."""
        first = children[at]
        is_wrapper = isinstance(first, _Element) and any(
            isinstance(child, _Element) and child.text == first.text for child in first.children
        )
        for path, lines in self._runs.items():
            # Every element around an only member has its text, and the innermost is the member.
            if len(lines) == 1 and is_wrapper:
                continue
            texts = [child.text for child in children[at : at + len(lines)] if isinstance(child, _Element)]
            if texts == list(map(_squeezed, lines)):
                return path
        return None

    def _element(self, element: _Element) -> Iterator[Piece]:
        for number, part in enumerate(_ATTRIBUTE.split(element.start)):
            yield from [*self._text(part), '"'] if number % 3 == 2 else [part]
        path = self._markup.get(element.text)
        wrappers = (
            child for child in element.children if isinstance(child, _Element) and child.text == element.text
        )
        if (
            path is not None
            and element.text
            and not any(child.start.startswith("<div") for child in wrappers)
        ):
            yield lambda values: as_string(values[path])
        else:
            yield from self._children(element)
        yield element.end

    def _text(self, escaped: str) -> Iterator[Piece]:
        text = html.unescape(escaped)
        parts = (
            re.split(r"(\S(?:.*\S)?)", text, flags=re.S)
            if text.strip() in self._slots
            else self._inside.split(text)
        )
        for number, part in enumerate(parts):
            yield _slot(*self._slots[part]) if number % 2 else html.escape(part)


def _time_to(length: int) -> Callable[[Any], str]:
    return lambda value: (
        value[:length].replace("T", " ") if isinstance(value, str) and _ISO_TIME.match(value) else ""
    )


_FORMS = (lambda value: as_string(value).strip(), _time_to(19), _time_to(16), _time_to(10))


def _slot(path: Path, form: Callable[[Any], str]) -> Piece:
    return lambda values: html.escape(form(values[path]))


def _repeated(path: Path, first: _Element) -> Piece:
    return lambda values: "".join(
        first.start + html.escape(line) + first.end for line in _lines(values[path])
    )


def _lines(value: Any) -> list[str]:
    members = value if isinstance(value, list) else as_string(value).splitlines()
    return [line for line in map(as_string, members) if line.strip()]


def _kinds(values: Values) -> set[tuple[Path, type, bool, bool]]:
    """Return what may decide which parts a page shows: each value's type, and whether it is empty or markup."""
    return {
        (path, float if type(value) is int else type(value), bool(value), has_markup(as_string(value)))
        for path, value in values.items()
    }


def _is_shown_array(value: Any, shown: str) -> bool:
    """Arrays of objects are not filled in, so a page that shows one can be built only if it is unchanged."""
    members = (member for member in value if isinstance(member, dict)) if isinstance(value, list) else ()
    for member in list(members)[:_MEMBERS_SAMPLED]:
        longest = max((_squeezed(as_text(leaf)) for _, leaf in leaves(member)), key=len, default="")
        if longest and longest in shown:
            return True
    return False


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _parse(snapshot: str, hidden: Sequence[bool]) -> _Element:
    stack, flags = [_Element("")], iter(hidden)
    for match in _TOKEN.finditer(snapshot):
        token, parent = match[0], stack[-1]
        if not token.startswith("<"):
            parent.children.append(token)
        elif token.startswith("</") and len(stack) > 1:
            parent.end = token
            texts = (
                _squeezed(html.unescape(one)) if isinstance(one, str) else one.text for one in parent.children
            )
            parent.text = "".join(texts)
            stack.pop()
        elif not token.startswith("<!"):
            element = _Element(token)
            if not (next(flags, False) or match[1]) and len(stack) < _DEEPEST:
                parent.children.append(element)
            if not (match[1] or _VOID.match(token)):
                stack.append(element)
    return stack[0]
