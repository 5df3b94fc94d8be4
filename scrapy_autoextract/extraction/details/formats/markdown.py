"""The body as CommonMark, with tables as GitHub writes them. The page's text never becomes markup."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING
from urllib.parse import quote

from ...document.headline import HEADINGS
from .document import INLINE_TAGS, Element

if TYPE_CHECKING:
    from collections.abc import Iterator

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{0,32}(?:;|$))|!$")
_LINE_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=:-]))", re.MULTILINE)
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|`\"\x00-\x1f]")
_EMPHASIS = {"strong": "**", "em": "*", "del": "~~"}
_MAX_SPAN = 20
_LONGEST_REPEAT = 80
# TeX as MathJax finds it. Single dollars need a sign of TeX between them, or they may be two prices.
_TEX = re.compile(
    r"\$\$(?P<display>[^$`]{1,2000})\$\$|\\\[(?P<bracketed>[^$`]{1,1000}?)\\\]|\\\((?P<round>[^$`]{1,300}?)\\\)"
    r"|\$(?=[^$`]{0,300}[\\^_{])(?P<inline>[^\s$`][^$`]{0,300})(?<!\s)\$(?!\d)"
)
# TeX ignores spaces, and with one no renderer reads a tag, a link or an entity in it.
_MARKUP_IN_TEX = re.compile(r"<(?=\S)|\](?=[(\[])|&(?=[#\w])")


def as_markdown(blocks: list[Element]) -> str | None:
    return _blocks(list(blocks)) or None


def _blocks(children: list[Element | str], gap: str = "\n\n") -> str:
    if any(isinstance(child, str) or child.tag in INLINE_TAGS for child in children):
        lines = (" ".join(line.split()) for line in _inline(children).split("\n"))
        return "\\\n".join(_LINE_START.sub(r"\1\\", line) for line in lines if line)
    written, previous, is_second = [], "", False
    for child in children:
        if isinstance(child, Element):
            # Two lists in a row would become one, unless their markers differ.
            is_second, previous = child.tag == previous and not is_second, child.tag
            written.append(_list(child, is_second) if child.tag in ("ul", "ol") else _block(child))
    return gap.join(filter(None, written))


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
    return _table(element) if tag == "table" else _blocks(element.children)


def _list(element: Element, has_other_marker: bool) -> str:
    items, number, indent = [], int(element.attrs.get("start", 1)), ""
    for child in element.children:
        if isinstance(child, Element) and child.tag == "li":
            marker = (
                f"{number}{'.)'[has_other_marker]} " if element.tag == "ol" else f"{'-+'[has_other_marker]} "
            )
            number, indent = number + 1, " " * len(marker)
            # Only a list that starts at 1 may follow a paragraph with no blank line.
            is_tight = all(
                isinstance(part, Element) and part.tag in ("ul", "ol") and part.attrs.get("start", "1") == "1"
                for part in child.children[1:]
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
    spanning: dict[int, tuple[int, str]] = {}
    for child in table.children:
        if isinstance(child, Element) and child.tag == "tr":
            rows.append(_row(child, spanning))
        else:
            around.append(_blocks([child]))
    if rows:
        width = max(map(len, rows))
        rows[:1] = rows[0] + [""] * (width - len(rows[0])), ["---"] * width
        around.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(around)


def _row(row: Element, spanning: dict[int, tuple[int, str]]) -> list[str]:
    """Markdown has no spans, so a cell is repeated in the rows that it spans, and blank in further columns.

    *spanning* has, by column, the rows left and the text of each cell from above.
    """
    above = {column: text for column, (_, text) in spanning.items()}
    for column, (left, text) in list(spanning.items()):
        spanning[column] = left - 1, text
        if left == 1:
            del spanning[column]
    cells: list[str] = []
    for cell in row.children:
        while len(cells) in above:
            cells.append(above[len(cells)])
        attrs = cell.attrs if isinstance(cell, Element) else {}
        for text in [_one_line([cell])] + [""] * (min(int(attrs.get("colspan", 1)), _MAX_SPAN) - 1):
            if (below := int(attrs.get("rowspan", 1)) - 1) > 0 and len(cells) < _MAX_SPAN:
                spanning[len(cells)] = below, text if len(text) <= _LONGEST_REPEAT else ""
            cells.append(text)
    return cells + [above.get(column, "") for column in range(len(cells), max(above, default=-1) + 1)]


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
    parts = [_run(run) for run in merged]
    for index, run in enumerate(merged):
        if (tag := _kind(run[0])) in _EMPHASIS:
            before, after = parts[index - 1][-1:] if index else "", "".join(parts[index + 1 : index + 2])[:1]
            parts[index] = _emphasised(parts[index], tag, before, after)
    return "".join(parts)


def _emphasised(text: str, tag: str, before: str, after: str) -> str:
    """CommonMark ignores a mark between punctuation and a letter, as in ``**注意：**请``. A tag does the job there."""
    core, mark = text.strip(), _EMPHASIS[tag]
    edges = (
        (core[:1], "" if text[:1].isspace() else before),
        (core[-1:], "" if text[-1:].isspace() else after),
    )
    is_ignored = any(
        outer == mark[0] or (_is_punctuation(inner) and outer.strip() and not _is_punctuation(outer))
        for inner, outer in edges
    )
    return _wrapped(text, f"<{tag}>", f"</{tag}>") if is_ignored else _wrapped(text, mark, mark)


def _is_punctuation(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


def _unwrapped(children: list[Element | str]) -> Iterator[Element | str]:
    """Open the tags that hold no text."""
    for child in children:
        if isinstance(child, str) or child.tag in ("img", "br"):
            yield child
        elif not (_plain(child).strip() or child.tag == "a"):
            yield from _unwrapped(child.children)
        else:
            yield child


def _kind(child: Element | str) -> str:
    return child.tag if isinstance(child, Element) else ""


def _run(run: list[Element | str]) -> str:
    first = run[0]
    if isinstance(first, str):
        return _text("".join(map(_plain, run)))
    if first.tag == "br":
        return "\n"
    if first.tag == "img":
        return f"![{_escaped(first.attrs['alt'])}]({_destination(first.attrs['src'])})"
    if first.tag == "code":
        return _code_span("".join(map(_plain, run)))
    inner = _inline([child for element in run if isinstance(element, Element) for child in element.children])
    if first.tag == "a":
        return _wrapped(inner.replace("\n", " "), "[", f"]({_destination(first.attrs['href'])})") or " "
    if first.tag in ("sub", "sup"):
        return _wrapped(inner, f"<{first.tag}>", f"</{first.tag}>")
    return inner if first.tag in _EMPHASIS else f" {inner} "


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


def _text(text: str) -> str:
    """Escape *text*, but for its formulas."""
    parts, done = list[str](), 0
    for match in _TEX.finditer(text):
        kind = match.lastgroup or ""
        mark = "$$" if kind in ("display", "bracketed") else "$"
        tex = _MARKUP_IN_TEX.sub(r"\g<0> ", match[kind].strip())
        parts += _escaped(text[done : match.start()]), mark, re.sub(r"\\?\|", _named_bar, tex), mark
        done = match.end()
    return "".join(parts) + _escaped(text[done:])


def _named_bar(match: re.Match[str]) -> str:
    """A bar would end a table's cell."""
    return "\\vert{}" if match[0] == "|" else "\\Vert{}"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _destination(url: str) -> str:
    # An entity in an address is decoded, and could spell a scheme.
    return re.sub(r"&(?=#?\w{1,32};)", "&amp;", _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), url))


def _plain(child: Element | str) -> str:
    return child if isinstance(child, str) else "".join(map(_plain, child.children))


def _fence(code: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
