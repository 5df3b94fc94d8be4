"""Draws a page with pdfium, to find its ruling lines or to hand a scan to Tesseract."""

from __future__ import annotations

import ctypes
import math
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np
from pypdfium2 import raw  # type: ignore[import-untyped,unused-ignore]

from .geometry import Rule, Rules, turned

if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_OBJECTS = 20_000
_MOST_RULES = 1500  # more than this is a map or a chart
_RULE_SCALE, _RULE_PIXELS = 1.5, 3_000_000
_SHORTEST_RULE = 7  # in points
_LEAST_CONTRAST = 12  # of 255
_SLANT = 0.003
_SAME_RULE = 2.5  # both edges of a thick line, or a double line, are this close


class Drawing:
    """What a page holds besides the characters of its text."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._objects: dict[int, list[Any]] = {}
        count = min(raw.FPDFPage_CountObjects(page), _MOST_OBJECTS)
        waiting = [raw.FPDFPage_GetObject(page, index) for index in range(count)]
        self._outer = waiting.copy()
        while waiting:
            kind = raw.FPDFPageObj_GetType(each := waiting.pop())
            self._objects.setdefault(kind, []).append(each)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inner = min(raw.FPDFFormObj_CountObjects(each), _MOST_OBJECTS - count)
                waiting += [raw.FPDFFormObj_GetObject(each, index) for index in range(inner)]
                count += inner
        self._is_whole = count < _MOST_OBJECTS

    @property
    def path_count(self) -> int:
        return len(self._objects.get(raw.FPDF_PAGEOBJ_PATH, ()))

    def widen_vertical_text(self) -> None:
        """pdfium skips text of no width, which a vertical line has if its font is not installed."""
        left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
        for each in self._objects.get(raw.FPDF_PAGEOBJ_TEXT, ()):
            if (
                raw.FPDFPageObj_GetBounds(each, *edges)
                and right.value - left.value < 0.01 < top.value - bottom.value
            ):
                raw.FPDFPageObj_Transform(each, 1, 0, _SLANT, 1, -_SLANT * top.value, 0)

    def picture_share(self) -> float:
        """Return how much of the page its pictures cover."""
        if raw.FPDF_PAGEOBJ_IMAGE not in self._objects:
            return 0.0
        area, (width, height) = 0.0, self._page.get_size()
        for each in self._outer:
            edges = [ctypes.c_float() for _ in range(4)]
            is_picture = raw.FPDFPageObj_GetType(each) in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)
            if is_picture and raw.FPDFPageObj_GetBounds(each, *edges):
                left, bottom, right, top = (edge.value for edge in edges)
                area += (right - left) * (top - bottom)
        return area / max(float(width * height), 1)

    def rules(self, quarters: int) -> Rules:
        """Return the straight edges that a reader sees. This hides the page's text and pictures for good.

        A file may draw one line as strokes, thin boxes or the gap between two shaded cells, so we look at pixels.
        """
        if not (self.path_count and self._is_whole):
            return Rules([], [])
        for kind in raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE:
            for each in self._objects.get(kind, ()):
                raw.FPDFPageObj_SetIsActive(each, False)
        self._page.set_rotation(0)
        pixels, scale = grey_pixels(self._page, _RULE_SCALE, _RULE_PIXELS, draw_annots=False)
        left, _, _, top = self._page.get_bbox()
        boxes = [(start, -place, stop, -place) for place, start, stop in _edges(pixels, scale)]
        boxes += [(place, -stop, place, -start) for place, start, stop in _edges(pixels.T, scale)]
        if not 0 < len(boxes) <= 4 * _MOST_RULES:
            return Rules([], [])
        upright = np.column_stack(turned(np.array(boxes) + np.array([left, top] * 2), quarters)).tolist()
        across = _merged([Rule(y, x, end) for x, y, end, low in upright if y == low])
        down = _merged([Rule(x, y, low) for x, y, _, low in upright if y != low])
        return Rules(across, down) if len(across) + len(down) <= _MOST_RULES else Rules([], [])


def grey_pixels(page: Any, scale: float, most: int, *, draw_annots: bool = True) -> tuple[Any, float]:
    """Return the page as rows of grey values, and how many pixels there are to a point."""
    width, height = page.get_size()
    if not min(width, height) >= 1:
        return np.zeros((1, 1), np.uint8), 1.0
    scale = min(scale, math.sqrt(most / (width * height)), math.sqrt(most) * 4 / max(width, height))
    with closing(page.render(scale, grayscale=True, draw_annots=draw_annots, may_draw_forms=False)) as bitmap:
        return bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy(), scale


def _edges(pixels: Any, scale: float) -> Iterator[Rule]:
    """Yield the runs along which the brightness differs between one row of pixels and the next."""
    is_edge = np.maximum(pixels[1:], pixels[:-1]) - np.minimum(pixels[1:], pixels[:-1]) >= _LEAST_CONTRAST
    rows = np.flatnonzero(is_edge.any(axis=1))
    marks = np.pad(is_edge[rows], ((0, 0), (1, 1)))
    row, column = np.nonzero(marks[:, 1:] != marks[:, :-1])
    row, starts, stops = row[::2], column[::2], column[1::2]
    if not len(row):
        return
    # A dotted line, or one that others cross, has short gaps.
    begins = np.append(True, (row[1:] != row[:-1]) | (starts[1:] - stops[:-1] > _SAME_RULE * scale))
    row, starts, stops = row[begins], starts[begins], stops[np.roll(begins, -1)]
    found = np.column_stack((rows[row] + 1, starts, stops))[stops - starts >= _SHORTEST_RULE * scale] / scale
    yield from map(Rule._make, found[: 4 * _MOST_RULES + 1].tolist())


def _merged(rules: list[Rule]) -> list[Rule]:
    done: list[Rule] = []
    near: list[tuple[float, Rule]] = []  # each with the place of its last edge
    for rule in sorted(rules):
        last, start, stop, first = rule.place, rule.start, rule.stop, rule
        kept = []
        for place, other in near:
            if last - place > _SAME_RULE or last - other.place > 3 * _SAME_RULE:
                done.append(other)
            elif other.start <= stop + _SAME_RULE and start <= other.stop + _SAME_RULE:
                start, stop = min(start, other.start), max(stop, other.stop)
                first = max(
                    other, first, key=lambda each: each.stop - each.start + (each is other) * 2 * _SAME_RULE
                )
            else:
                kept.append((place, other))
        near = [*kept, (last, Rule(first.place, start, stop))]
    return sorted(done + [rule for _, rule in near])
