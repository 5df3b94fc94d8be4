"""Puts the text of a PDF page in reading order, without its running header, footer and page number."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_PAGE_NUMBER = re.compile(
    r"(?i)[\W_]{0,3}(?:(?:page|seite|p[áa]g(?:ina)?|p|стр|第)\.? ?)?(?:\d{1,3}|[ivx]{1,5})"
    r"(?: ?[页頁]?\W{0,3}(?:/|of|von|de|sur|di|из|共) ?\d{1,4})? ?(?:[页頁]|ページ|쪽)?[\W_]{0,3}"
)
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.14
_EDGE_LINES = 3
_LEAST_COLUMN_LINES = 3
_LEAST_COLUMN_WIDTH = 8
"""In heights of a line."""
_MOST_SPLITS = 3


class Fragment(NamedTuple):
    """Text on one line with no wide gap. Positions are in points, and grow rightwards and downwards."""

    text: str
    left: float
    right: float
    top: float
    size: float


class PdfPage(NamedTuple):
    fragments: list[Fragment]
    top: float
    bottom: float


Line: TypeAlias = list[Fragment]
Column: TypeAlias = list[Line]


def usual_size(fragments: Iterable[Fragment]) -> float:
    """Return the height of line that most of the text has."""
    sizes: Counter[float] = Counter()
    for fragment in fragments:
        sizes[round(fragment.size, 1)] += len(fragment.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def without_running_text(pages: list[PdfPage]) -> Iterator[list[Fragment]]:
    """Yield each page's fragments, without page numbers and text that repeats at the same place in a margin."""
    largest = 1.15 * usual_size(fragment for page in pages for fragment in page.fragments)
    edges = [_edge_lines(page) for page in pages]
    copies = Counter(
        key
        for number, sides in enumerate(edges)
        for key in {key for side in sides for line in side for key in _keys(line, number)}
    )
    for number, (page, sides) in enumerate(zip(pages, edges, strict=True)):
        dropped = set()
        for side in sides:
            # Only what lies between the page's edge and its first own line is dropped.
            for line in side:
                is_number = len(line) == 1 and _PAGE_NUMBER.fullmatch(line[0].text)
                count = max(copies[key] for key in _keys(line, number))
                is_running = count >= min(3, max(len(pages), 2)) or (count > 1 and len(pages) < 6)
                if not (is_number or (is_running and line[0].size <= largest)):
                    break
                dropped.update(line)
        yield [fragment for fragment in page.fragments if fragment not in dropped]


def _edge_lines(page: PdfPage) -> tuple[list[Line], list[Line]]:
    """Return the lines in the top and the bottom margin that a gap sets apart, each from the edge inwards."""
    lines, margin = _lines(page.fragments), _MARGIN * (page.bottom - page.top)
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


def reading_order(fragments: list[Fragment], splits: int = 0) -> Iterator[Column]:
    """Yield the page's columns. Text that spans two of them, such as a title, splits the page into bands."""
    gutter = _gutter(fragments) if splits < _MOST_SPLITS else None
    if gutter is None:
        yield from [_lines(fragments)] if fragments else []
        return
    spanning: Column = []
    band: list[Fragment] = []
    for line in [*_lines(fragments), None]:
        if line and not any(fragment.left < gutter < fragment.right for fragment in line):
            # The short last line of a spanning paragraph stays with it.
            if (
                spanning
                and line[-1].right <= gutter
                and line[0].top - spanning[-1][0].top < 1.4 * line[0].size
            ):
                spanning.append(line)
            else:
                band += line
            continue
        if band or not line:
            yield from [spanning] if spanning else []
            yield from reading_order([fragment for fragment in band if fragment.left < gutter], splits + 1)
            yield from reading_order([fragment for fragment in band if fragment.left >= gutter], splits + 1)
            spanning, band = [], []
        spanning += [line] if line else []


def _gutter(fragments: list[Fragment]) -> float | None:
    """Return where a second column starts: lines begin there, beside others that run almost up to it."""
    wide = [each for each in fragments if each.right - each.left > _LEAST_COLUMN_WIDTH * each.size]
    starts = Counter(round(fragment.left / 2) * 2 - 2 for fragment in wide)
    for edge, count in sorted(starts.most_common(6)):
        tops = sorted(fragment.top for fragment in wide if edge <= fragment.left < edge + 3 * fragment.size)
        if count < _LEAST_COLUMN_LINES or not tops:
            continue
        beside = [each for each in fragments if each.right <= edge and _has_near(tops, each.top, each.size)]
        full = [
            each
            for each in beside
            if each.right - each.left > max(_LEAST_COLUMN_WIDTH * each.size, 2 * (edge - each.right))
        ]
        if len(full) >= max(_LEAST_COLUMN_LINES, 0.5 * len(beside)):
            return edge
    return None


def _has_near(tops: list[float], top: float, reach: float) -> bool:
    place = bisect_left(tops, top - reach)
    return place < len(tops) and tops[place] <= top + reach


def _lines(fragments: list[Fragment]) -> list[Line]:
    lines: list[Line] = []
    for fragment in sorted(fragments, key=lambda each: each.top + each.size / 2):
        first = lines[-1][0] if lines else None
        middle = fragment.top + fragment.size / 2
        if first and middle - first.top - first.size / 2 < 0.5 * min(first.size, fragment.size):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=lambda each: each.left) for line in lines]
