"""The body as CommonMark, with tables as GitHub writes them. The page's text never becomes markup."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from ..headline import HEADINGS
from .document import INLINE_TAGS, Element

if TYPE_CHECKING:
    from collections.abc import Iterator

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{0,32}(?:;|$))|!$")
_LINE_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=:-]))", re.MULTILINE)
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|`\"\x00-\x1f]")
_EMPHASIS = {"strong": "**", "em": "*", "del": "~~"}
_MAX_SPAN = 20


def as_markdown(blocks: list[Element]) -> str | None:
    return _blocks(list(blocks)) or None


def _blocks(children: list[Element | str], gap: str = "\n\n") -> str:
    if any(isinstance(child, str) or child.tag in INLINE_TAGS for child in children):
        lines = (" ".join(line.split()) for line in _inline(children).split("\n"))
        return "\\\n".join(_LINE_START.sub(r"\1\\", line) for line in lines if line)
    return gap.join(filter(None, (_block(child) for child in children if isinstance(child, Element))))


def _block(element: Element) -> str:
    tag = element.tag
    if tag in HEADINGS:
        return "#" * int(tag[1]) + " " + re.sub("#$", r"\\#", _one_line(element.children))
    if tag == "pre":
        code = _plain(element)
        fence = _fence(code)
        return f"{fence}{element.attrs.get('class', '').removeprefix('language-')}\n{code}\n{fence}"
    if tag == "blockquote":
        return "\n".join(f"> {line}".rstrip() for line in _blocks(element.children).split("\n"))
    if tag in ("ul", "ol"):
        return _list(element)
    return _table(element) if tag == "table" else _blocks(element.children)


def _list(element: Element) -> str:
    items, number, indent = [], int(element.attrs.get("start", 1)), ""
    for child in element.children:
        if isinstance(child, Element) and child.tag == "li":
            marker = f"{number}. " if element.tag == "ol" else "- "
            number, indent = number + 1, " " * len(marker)
            is_tight = all(
                isinstance(part, Element) and part.tag in ("ul", "ol") for part in child.children[1:]
            )
            items.append(
                marker + _indented(_blocks(child.children, "\n" if is_tight else "\n\n"), indent).lstrip()
            )
        else:  # editors nest a list directly in a list
            items.append("\n" + _indented(_blocks([child]), indent) + "\n")
    return "\n".join(items).strip("\n")


def _indented(text: str, indent: str) -> str:
    return "\n".join(line and indent + line for line in text.split("\n"))


def _table(table: Element) -> str:
    rows, around = [], []
    for child in table.children:
        if isinstance(child, Element) and child.tag == "tr":
            rows.append([text for cell in child.children for text in _cells(cell)])
        else:
            around.append(_blocks([child]))
    if rows:
        width = max(map(len, rows))
        rows[:1] = rows[0] + [""] * (width - len(rows[0])), ["---"] * width
        around.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(around)


def _cells(cell: Element | str) -> list[str]:
    span = int(cell.attrs.get("colspan", 1)) if isinstance(cell, Element) else 1
    return [_one_line([cell])] + [""] * (min(span, _MAX_SPAN) - 1)


def _one_line(children: list[Element | str]) -> str:
    return " ".join(_inline(children).split())


def _inline(children: list[Element | str]) -> str:
    """Neighbours of one kind are joined first, as their marks would run into each other."""
    merged: list[list[Element | str]] = []
    for child in _unwrapped(children):
        if merged and _kind(child) in ("", "code", *_EMPHASIS) and _kind(child) == _kind(merged[-1][0]):
            merged[-1].append(child)
        else:
            merged.append([child])
    return "".join(map(_run, merged))


def _unwrapped(children: list[Element | str]) -> Iterator[Element | str]:
    """Open the tags that Markdown has no mark for, and drop those that hold nothing."""
    for child in children:
        if isinstance(child, str) or child.tag in ("img", "br"):
            yield child
        elif child.tag in ("sub", "sup") or not (_plain(child).strip() or child.tag == "a"):
            yield from _unwrapped(child.children)
        else:
            yield child


def _kind(child: Element | str) -> str:
    return child.tag if isinstance(child, Element) else ""


def _run(run: list[Element | str]) -> str:
    first = run[0]
    if isinstance(first, str):
        return _escaped("".join(map(_plain, run)))
    if first.tag == "br":
        return "\n"
    if first.tag == "img":
        return f"![{_escaped(first.attrs['alt'])}]({_destination(first.attrs['src'])})"
    if first.tag == "code":
        return _code_span("".join(map(_plain, run)))
    inner = _inline([child for element in run if isinstance(element, Element) for child in element.children])
    if first.tag == "a":
        return _wrapped(inner.replace("\n", " "), "[", f"]({_destination(first.attrs['href'])})") or " "
    if mark := _EMPHASIS.get(first.tag):
        return _wrapped(inner, mark, mark)
    return f" {inner} "


def _code_span(code: str) -> str:
    # A backtick or bar could end the span or its table cell early, and let the rest out as markup.
    if "`" in code or "|" in code:
        return _escaped(code)
    return _wrapped(code, "`", "`")


def _wrapped(text: str, before: str, after: str) -> str:
    """Put the marks inside the white space, where alone they count."""
    core = text.strip()
    if not core:
        return text
    start = len(text) - len(text.lstrip())
    return text[:start] + before + core + after + text[start + len(core) :]


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _destination(url: str) -> str:
    # An entity in an address is decoded, and could spell a scheme.
    return re.sub(r"&(?=#?\w{1,32};)", "&amp;", _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), url))


def _plain(child: Element | str) -> str:
    return child if isinstance(child, str) else "".join(map(_plain, child.children))


def _fence(code: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
