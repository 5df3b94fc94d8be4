"""Finds the tables that lines or shading divide into cells."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..blocks import Cell, without_blanks
from .aligned_tables import gutters
from .geometry import Fragment, Rule, Rules, lines_of, usual_size
from .text import cell_text, fragments_of, is_figure

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..blocks import Grid
    from .geometry import Word

_TOUCH = 3.5  # in points
_MOST_PLACES = 10_000
_LEAST_FILLED = 0.3  # a chart has many lines and little text
_MOST_LINES_IN_CELL = 30  # more is a page in a frame


def with_ruled_tables(words: list[Word], rules: Rules) -> list[Fragment]:
    """Return the page's fragments, in which each table is one."""
    tables = []
    for frame in _frames(rules):
        if found := _table(words, frame):
            table, words = found
            tables.append(table)
    return fragments_of(words) + tables


def _frames(rules: Rules) -> list[Rules]:
    """Return each set of lines that touch each other, the smallest first."""
    if not (rules.across and rules.down):
        return []
    y, left, right = np.array(rules.across).T[:, :, None]
    x, top, bottom = np.array(rules.down).T[:, None, :]
    touches = (left - _TOUCH <= x) & (x <= right + _TOUCH) & (top - _TOUCH <= y) & (y <= bottom + _TOUCH)
    frames, is_free = [], touches.any(axis=1)
    while is_free.any():
        across = np.arange(len(is_free)) == is_free.argmax()
        while (grown := touches[:, down := touches[across].any(axis=0)].any(axis=1)).sum() > across.sum():
            across = grown
        is_free &= ~across
        frames.append(
            Rules(
                [rules.across[n] for n in np.flatnonzero(across)],
                [rules.down[n] for n in np.flatnonzero(down)],
            )
        )
    return sorted(frames, key=lambda frame: max(rule.stop - rule.start for rule in frame.across))


def _table(words: list[Word], frame: Rules) -> tuple[Fragment, list[Word]] | None:
    """Return the table in *frame*, and the words that are not in it."""
    xs, ys = _places(frame.down, frame.across), _places(frame.across, frame.down)
    if not 2 < (len(xs) - 1) * (len(ys) - 1) <= _MOST_PLACES:
        return None
    inside = [word for word in words if xs[0] < _x(word) < xs[-1] and ys[0] < _y(word) < ys[-1]]
    if len(inside) < 4:
        return None
    cells = _cells(inside, frame)
    frame = Rules(frame.across, frame.down + list(_unruled_columns(cells, frame)))
    cells = _cells(inside, frame)
    frame = Rules(frame.across + list(_unruled_rows(cells, frame)), frame.down)
    cells = _cells(inside, frame)
    filled = [[cell for cell in dict.fromkeys(row) if cell.words] for row in cells]
    full_rows = [number for number, row in enumerate(filled) if len(row) > 1]
    if len(full_rows) < 2:
        return None
    # A title or a note inside the frame is no part of the table.
    kept = [
        number
        for number, row in enumerate(cells)
        if full_rows[0] <= number <= full_rows[-1]
        or not (len(filled[number]) == 1 and filled[number][0].is_wide(xs))
    ]
    boxes = {box: Cell(cell_text(box.words)) for number in kept for box in dict.fromkeys(cells[number])}
    grid = without_blanks([[boxes[box] for box in cells[number]] for number in kept])
    if not _is_table(grid, list(boxes), inside):
        return None
    taken = {word for box in boxes for word in box.words}
    top = min(word.top for word in taken)
    table = Fragment("", xs[0], xs[-1], top, usual_size(taken), grid=grid)
    return table, [word for word in words if word not in taken]


class _Box:
    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left, self.top, self.right, self.bottom = left, top, right, bottom
        self.words: list[Word] = []

    def is_wide(self, xs: list[float]) -> bool:
        return self.right - self.left > 0.9 * (xs[-1] - xs[0])

    def lines(self) -> list[list[Fragment]]:
        return lines_of(fragments_of(self.words))


def _is_table(grid: Grid, boxes: list[_Box], words: list[Word]) -> bool:
    cells = {cell for row in grid for cell in row}
    filled = sum(bool(cell.text) for cell in cells)
    if len(grid) < 2 or len(grid[0]) < 2 or filled < _LEAST_FILLED * len(cells):
        return False
    size = usual_size(words)
    roomy = [box for box in boxes if min(box.right - box.left, box.bottom - box.top) > 0.7 * size]
    # A chart's lines run through its labels.
    crossed = sum(
        word.left < box.left - size / 2 or word.right > box.right + size / 2
        for box in boxes
        for word in box.words
    )
    return (
        filled >= _LEAST_FILLED * len(roomy)
        and crossed <= 0.1 * len(words)
        and (len(grid) > 3 or all(len(box.lines()) <= _MOST_LINES_IN_CELL for box in boxes))
    )


def _places(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Return where *rules* stand. A table with open sides ends where the *crossing* ones do."""
    ends = min(rule.start for rule in crossing), max(rule.stop for rule in crossing)
    places: list[float] = []
    for place in sorted([*ends, *(rule.place for rule in rules)]):
        places += [place] if not places or place - places[-1] > _TOUCH else []
    return places


def _walls(rules: list[Rule], places: list[float], spans: list[float]) -> list[list[bool]]:
    """Return, for each of *places*, whether a rule runs along each stretch between *spans*."""
    covered, edges = np.zeros((len(places), len(spans) - 1)), np.array(spans)
    for rule in rules:
        overlap = np.minimum(edges[1:], rule.stop) - np.maximum(edges[:-1], rule.start)
        covered[bisect_right(places, rule.place) - 1] += np.maximum(overlap, 0)
    return list((covered > np.diff(edges) / 2).tolist())


def _cells(words: list[Word], frame: Rules) -> list[list[_Box]]:
    """Return the box at each place of the grid. A box reaches right and down until a rule stops it."""
    xs, ys = _places(frame.down, frame.across), _places(frame.across, frame.down)
    beside, above = _walls(frame.down, xs, ys), _walls(frame.across, ys, xs)
    width, height = len(xs) - 1, len(ys) - 1
    boxes: dict[tuple[int, int], _Box] = {}
    for row in range(height):
        for column in range(width):
            if (row, column) in boxes:
                continue
            right, bottom = column + 1, row + 1
            while right < width and not beside[right][row] and (row, right) not in boxes:
                right += 1
            while bottom < height and not (
                any(above[bottom][column:right]) or any(beside[n][bottom] for n in range(column + 1, right))
            ):
                bottom += 1
            box = _Box(xs[column], ys[row], xs[right], ys[bottom])
            boxes |= {(y, x): box for y in range(row, bottom) for x in range(column, right)}
    for word in words:
        row, column = bisect_left(ys, _y(word), 1, height) - 1, bisect_left(xs, _x(word), 1, width) - 1
        boxes[row, column].words.append(word)
    return [[boxes[row, column] for column in range(width)] for row in range(height)]


def _unruled_columns(cells: list[list[_Box]], frame: Rules) -> Iterator[Rule]:
    """Yield a rule wherever white space parts the text of many cells at the same place."""
    stacks: dict[tuple[float, float], list[_Box]] = {}
    for box in dict.fromkeys(box for row in cells for box in row):
        stacks.setdefault((box.left, box.right), []).append(box)
    for boxes in stacks.values():
        lines = [box.lines() for box in boxes]
        every = [line for each in lines for line in each]
        split = [line for line in every if len(line) > 1 and len(line[0].text) > 1]
        if len(split) < max(3, len(every) / 2):
            continue
        for x in gutters(every):
            for box in boxes:
                if not any(word.left < x < word.right for word in box.words):
                    yield Rule(x, box.top, box.bottom)


def _unruled_rows(cells: list[list[_Box]], frame: Rules) -> Iterator[Rule]:
    """Yield a rule between the lines of a cell that holds one figure under another, beside their labels."""
    for row in cells:
        boxes = [box for box in dict.fromkeys(row) if box.words]
        stacks = [box.lines() for box in boxes]
        figures = [
            (lines, box)
            for lines, box in zip(stacks, boxes, strict=True)
            if len(lines) > 1 and sum(is_figure(line[-1].text) for line in lines) >= max(2, 0.7 * len(lines))
        ]
        if not figures:
            continue
        lines, box = max(figures, key=lambda pair: len(pair[0]))
        beside = [
            (other, each)
            for other, each in zip(boxes, stacks, strict=True)
            if (other.top, other.bottom) == (box.top, box.bottom)
        ]
        if (
            len(beside) < 2
            or len(beside[0][1]) < len(lines)
            or row[0].top != box.top
            or (box is boxes[0] and len(figures) < 2)
        ):
            continue
        every = lines_of(fragment for _, each in beside for line in each for fragment in line)
        for upper, lower in pairwise(every):
            # A label that wraps goes on in lower case.
            if not (lower[0].text[0].islower() and 1 in (len(upper), len(lower))):
                y = (upper[0].top + upper[0].size / 2 + lower[0].top + lower[0].size / 2) / 2
                yield from (
                    Rule(y, other.left, other.right)
                    for other in dict.fromkeys(row)
                    if (other.top, other.bottom) == (box.top, box.bottom)
                )


def _x(word: Word) -> float:
    return (word.left + word.right) / 2


def _y(word: Word) -> float:
    return word.top + word.size / 2
