"""Puts the text of a PDF page in reading order."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING

from .geometry import lines_of
from .text import is_figure

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .geometry import Column, Fragment, Line

_LEAST_COLUMN_LINES = 3
_LEAST_COLUMN_WIDTH = 8
"""In heights of a line."""
_MOST_SPLITS = 3


def reading_order(fragments: list[Fragment], splits: int = 0) -> Iterator[Column]:
    """Yield the page's columns. Text that spans two of them, such as a title, splits the page into bands."""
    gutter = _gutter(fragments) if splits < _MOST_SPLITS else None
    if gutter is None:
        yield from [lines_of(fragments)] if fragments else []
        return
    spanning: Column = []
    band: list[Fragment] = []
    for line in [*lines_of(fragments), None]:
        if line and not _spans(line, gutter):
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


def _spans(line: Line, gutter: float) -> bool:
    """A table's row spans the columns too, if its label is in one and its figures are in the next."""
    after = [fragment for fragment in line if fragment.left >= gutter]
    is_row = 1 < len(after) < len(line) and all(is_figure(fragment.text) for fragment in after)
    return is_row or any(fragment.left < gutter < fragment.right for fragment in line)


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
