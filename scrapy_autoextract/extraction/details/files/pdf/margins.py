"""Drops what stands in the margins of a PDF: running headers and footers, page numbers and line numbers."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from .geometry import lines_of, usual_size

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .geometry import Fragment, Line, PdfPage, Word

_PAGE_NUMBER = re.compile(
    r"(?i)[\W_]{0,3}(?:(?:page|seite|p[áa]g(?:ina)?|p|стр|第)\.? ?)?(?:\d{1,3}|[ivx]{1,5})"
    r"(?: ?[页頁]?\W{0,3}(?:/|of|von|de|sur|di|из|共) ?\d{1,4})? ?(?:[页頁]|ページ|쪽)?[\W_]{0,3}"
)
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.14
_EDGE_LINES = 3
_LEAST_LINE_NUMBERS = 20


def without_line_numbers(pages: list[PdfPage]) -> list[list[Word]]:
    """Return each page's words. Line numbers start again on each page, which the numbers of a table's rows do not."""
    numbers = [_line_numbers(page) for page in pages]
    if 2 * sum(map(bool, numbers)) <= max(len(pages), 2):
        return [page.words for page in pages]
    return [
        [word for word in page.words if word not in own] for page, own in zip(pages, numbers, strict=True)
    ]


def _line_numbers(page: PdfPage) -> set[Word]:
    numbers = [word for word in page.words if word.text.isdecimal()]
    first = min((word for word in numbers if word.text == "1"), key=lambda word: word.left, default=None)
    beneath = (word for word in numbers if first and word.left < first.right and first.left < word.right)
    found = sorted(beneath, key=lambda word: word.top)
    if len(found) < _LEAST_LINE_NUMBERS or [word.text for word in found] != [
        str(n + 1) for n in range(len(found))
    ]:
        return set()
    steps = np.diff([word.top for word in found])
    return set(found) if steps.max() < 1.3 * steps.min() else set()


def without_running_text(pages: list[PdfPage], texts: list[list[Fragment]]) -> Iterator[list[Fragment]]:
    """Yield each page's fragments, without page numbers and text that repeats at the same place in a margin."""
    largest = 1.15 * usual_size(fragment for fragments in texts for fragment in fragments)
    edges = list(map(_edge_lines, pages, texts))
    copies = Counter(
        key
        for number, sides in enumerate(edges)
        for key in {key for side in sides for line in side for key in _keys(line, number)}
    )
    for number, (fragments, sides) in enumerate(zip(texts, edges, strict=True)):
        dropped = set()
        for side in sides:
            # Only what lies between the page's edge and its first own line is dropped.
            for line in side:
                is_number = len(line) == 1 and _PAGE_NUMBER.fullmatch(line[0].text)
                count = max(copies[key] for key in _keys(line, number))
                is_running = count >= min(3, max(len(pages), 2)) or (count > 1 and len(pages) < 6)
                if line[0].grid or not (is_number or (is_running and line[0].size <= largest)):
                    break
                dropped.update(line)
        yield [fragment for fragment in fragments if fragment not in dropped]


def _edge_lines(page: PdfPage, fragments: list[Fragment]) -> tuple[list[Line], list[Line]]:
    """Return the lines in the top and the bottom margin that a gap sets apart, each from the edge inwards."""
    lines, margin = lines_of(fragments), _MARGIN * (page.bottom - page.top)
    head = [line for line in _set_apart(lines) if line[0].top < page.top + margin]
    return head, [line for line in _set_apart(lines[::-1]) if line[0].top > page.bottom - 1.3 * margin]


def _set_apart(lines: list[Line]) -> list[Line]:
    for count in range(min(_EDGE_LINES, len(lines) - 1), 0, -1):
        if abs(lines[count][0].top - lines[count - 1][0].top) > 1.5 * lines[count - 1][0].size:
            return lines[:count]
    return lines if len(lines) == 1 else []


def _keys(line: Line, page: int) -> Iterator[tuple[str | int, int]]:
    """Yield what a header or footer line shares with its copies: its position, and its words or page numbering."""
    place = round(line[0].top / 5)
    # Odd and even pages mirror their headers, so the order of the parts is left out.
    yield " ".join(sorted(_DIGITS.sub("0", fragment.text) for fragment in line)), place
    for end in line[0].text, line[-1].text:
        if end.isdecimal() and len(end) < 5:
            yield int(end) - page, place
