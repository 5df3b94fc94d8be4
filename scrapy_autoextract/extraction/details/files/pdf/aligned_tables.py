"""Finds the tables that have no lines between their cells, by the white space that runs down between columns."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import pairwise
from typing import TYPE_CHECKING

from ..blocks import Cell, without_blanks
from .geometry import Fragment, lines_of
from .text import as_fragment, cell_text, is_figure

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..blocks import Grid
    from .geometry import Column, Line, Word

_MARKER = re.compile(
    r"\W|\(?(?:\d{1,3}(?:\.\d{1,2}){0,3}|[a-zA-Z]|[ivx]{1,4})[.)]|\d(?:\.\d{1,2}){1,3}|\(?\d{1,2}\)?"
)
_LEADER = re.compile(r"\.{4,}|…{2,}")
_CELL_GAP = 1.5  # in heights of a line, as are the distances below
_NARROWEST_GUTTER, _WIDEST_TYPED_SPACE = 0.55, 0.75
_WIDEST_INDENT = 6
_LONGEST_STEP = 3.2
_MOST_LINES_BETWEEN = 3
_LEAST_PROSE_WORDS = 5
_MOST_COLUMNS = 100


def with_aligned_tables(column: Column) -> Column:
    """Return the lines of *column*, with each run of table rows made into one."""
    found: Column = []
    done = 0
    for start, stop in _runs(column):
        lines = column[start:stop]
        places = gutters(lines)
        if sides := _sides_of_prose(lines, places):
            found += column[done:start] + sides
        elif grid := _grid(lines, places):
            left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
            found += column[done:start]
            found.append([Fragment("", left, right, lines[0][0].top, lines[0][0].size, grid=grid)])
        else:
            continue
        done = stop
    return found + column[done:]


def _sides_of_prose(lines: Column, places: list[float]) -> Column:
    """If *lines* are running text beside something else, such as a chart, return one side after the other."""
    sides: list[list[Fragment]] = [[] for _ in range(len(places) + 1)]
    for line in lines:
        for fragment in line:
            sides[bisect_left(places, fragment.left)].append(fragment)
    for side in sides:
        width = max((each.right - each.left for each in side), default=0)
        going_on = sum(
            upper.right - upper.left > 0.8 * width
            and len(upper.words) >= _LEAST_PROSE_WORDS
            and lower.text[0].islower()
            and lower.top - upper.top < 1.6 * lower.size
            for upper, lower in pairwise(side)
        )
        # In a table, the text of a cell ends where the next row begins.
        if going_on >= max(2, 0.6 * len(side)) and _runs_past_rows(side, lines):
            return [line for each in sides for line in lines_of(each)]
    return []


def _runs_past_rows(side: list[Fragment], lines: Column) -> bool:
    own = set(side)
    beside = [
        fragment for line in lines[1:] if not own.issuperset(line) for fragment in line if fragment in own
    ]
    return 2 * sum(fragment.text[0].islower() for fragment in beside) > len(beside)


def _has_cells(line: Line) -> bool:
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(line)]
    is_item = bool(
        gaps and gaps[0] < _WIDEST_INDENT and _MARKER.fullmatch(line[0].text) and not is_figure(line[1].text)
    )
    return any(gap > _CELL_GAP for gap in gaps[is_item:])


def _runs(column: Column) -> Iterator[tuple[int, int]]:
    """Yield each stretch of lines with cells. A few others may stand among them, as a cell that wraps does."""
    rows = [number for number, line in enumerate(column) if _has_cells(line)]
    start = rows[0] if rows else 0
    for before, after in zip(rows, [*rows[1:], None], strict=False):
        if after is None or not _is_one_table(column[before : after + 1]):
            stop = before + 1
            while stop < (after or len(column)) and _wraps(column[before], column[stop - 1], column[stop]):
                stop += 1
            yield start, stop
            start = after or 0


def _is_one_table(lines: Column) -> bool:
    first, *between, last = lines
    if len(between) > _MOST_LINES_BETWEEN or any(line[0].grid for line in between):
        return False
    if any(lower[0].top - upper[0].top > _LONGEST_STEP * lower[0].size for upper, lower in pairwise(lines)):
        return False
    return all(_fits(line, first) or _fits(line, last) for line in between)


def _fits(line: Line, row: Line) -> bool:
    """Return whether *line* stands in one column of *row*."""
    return sum(cell.left < line[-1].right and line[0].left < cell.right for cell in row) <= 1


def _wraps(row: Line, before: Line, line: Line) -> bool:
    is_close = line[0].top - before[0].top < 1.3 * line[0].size
    is_inner = line[0].left > row[0].right or line[0].text[:1].islower()
    return is_close and is_inner and not line[0].grid and _fits(line, row)


def gutters(lines: Column) -> list[float]:
    """Return the middle of each gap that runs down between columns. A few headings may span it."""
    pieces = [_pieces(line) for line in lines if len(line) > 1]
    edges = sorted(
        (x, step) for line in pieces for each in line for x, step in ((each.left, 1), (each.right, -1))
    )
    allowed = len(pieces) // 5
    found: list[float] = []
    depth, lowest, has_column = 0, None, False
    for (x, step), (following, _) in pairwise(edges):
        depth += step
        if depth <= allowed and has_column:
            lowest = min(lowest or (depth + 1, 0.0, 0.0), (depth, x - following, (x + following) / 2))
        elif depth > allowed:
            found += [lowest[2]] if lowest else []
            lowest, has_column = None, True
    return found[:_MOST_COLUMNS]


def _pieces(line: Line) -> list[Fragment]:
    """Cut a line wherever a gutter may be. Columns of figures stand closer than the words of a typewriter."""
    words = (word for fragment in line for word in fragment.words if not _LEADER.fullmatch(word.text))
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.left):
        before = runs[-1][-1] if runs else None
        are_figures = before and is_figure(before.text) and is_figure(word.text)
        widest = _NARROWEST_GUTTER if are_figures else _WIDEST_TYPED_SPACE
        if before and word.left - before.right <= widest * max(word.size, before.size):
            runs[-1].append(word)
        else:
            runs.append([word])
    return list(map(as_fragment, runs))


def _grid(lines: Column, places: list[float]) -> Grid | None:
    if not places:
        return None
    rows: list[list[list[Word]]] = []
    has_figures = False
    steps = sorted(lower[0].top - upper[0].top for upper, lower in pairwise(lines))
    for number, line in enumerate(lines):
        cells: list[list[Word]] = [[] for _ in range(len(places) + 1)]
        for piece in _pieces(line):
            cells[bisect_left(places, piece.left + min(piece.right - piece.left, 4 * piece.size) / 2)] += (
                piece.words
            )
        is_close = number > 0 and line[0].top - lines[number - 1][0].top < min(
            1.4 * line[0].size, 1.1 * steps[len(steps) // 2]
        )
        if is_close and _continues(rows[-1], cells, is_header=len(rows) == 1 and not has_figures):
            for above, words in zip(rows[-1], cells, strict=True):
                above += words
        else:
            rows.append(cells)
        has_figures |= any(words and is_figure(as_fragment(words).text) for words in cells[1:])
    grid = without_blanks([[Cell(cell_text(words)) for words in row] for row in rows])
    return grid if grid and len(grid[0]) > 1 else None


def _continues(above: list[list[Word]], cells: list[list[Word]], *, is_header: bool) -> bool:
    """Return whether a line goes on with the cells of the row above it."""
    shared = [as_fragment(words).text for upper, words in zip(above, cells, strict=True) if upper and words]
    if any(map(is_figure, shared)):
        return False
    if not shared:
        # Figures may stand halfway up a label of two lines.
        return bool(above[0]) != bool(cells[0]) and not any(above[1:] if above[0] else cells[1:])
    if not cells[0]:
        return True
    is_part = not (all(cells) and all(above))
    return is_part and (shared[0][0].islower() or shared[0][0] == "(" or (is_header and not above[0]))
