"""Joins the lines of a PDF into paragraphs, headings and table rows."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ..blocks import Block, table_block
from .geometry import usual_size
from .text import COMPOUND, IS_UNSPACED, UNSPACED, joined, line_text

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..blocks import Grid
    from .geometry import Column

_FIRST_WORD = re.compile(rf"[{UNSPACED}].?|[^\s{UNSPACED}]+")
_BULLET = re.compile(r"[•●▪■◦‣] ?")
_ITEM = re.compile(r"[•●▪■◦‣]|[-–*] |\(?(?:\d{1,2}|[a-z])[.)] |[（(]?[一二三四五六七八九十\d]{1,3}[、）]")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’」』)）]?$")
_HEADING_SIZE = 1.15
_LONGEST_HEADING = 250
_SHORT_LINE = 12  # in heights of a line


class _Row(NamedTuple):
    text: str
    size: float
    indent: float
    room: float
    """With `indent`, the free space at each side within its column."""
    width: float
    step: float | None
    """How far it is below the line before, in line heights. ``None`` at the top of a column."""
    page: int
    grid: Grid | None


def paragraphs(pages: list[list[Column]]) -> list[Block]:
    rows = [row for page, columns in enumerate(pages) for column in columns for row in _rows(column, page)]
    size = usual_size(
        fragment for columns in pages for column in columns for line in column for fragment in line
    )
    steps = sorted(row.step for row in rows if row.step and abs(row.size - size) < 0.1 * size)
    spacing = steps[len(steps) // 4] if steps else 1.2
    compounds = {word.lower() for row in rows for word in COMPOUND.findall(row.text)}
    groups = [rows[:1]] if rows else []
    for previous, row in pairwise(rows):
        if _continues(previous, row, spacing, is_heading=row.size > _HEADING_SIZE * size):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [_block(group, compounds, size, is_opening=group[0].page == rows[0].page) for group in groups]


def _rows(column: Column, page: int) -> Iterator[_Row]:
    # A heading may be wider than the text under it.
    size = usual_size(fragment for line in column for fragment in line)
    plain = [line for line in column if line[0].size <= _HEADING_SIZE * size] or column
    left, right = min(line[0].left for line in plain), max(line[-1].right for line in plain)
    top = None
    for line in column:
        main = max(line, key=lambda fragment: len(fragment.text))
        step = None if top is None else (main.top - top) / main.size
        width = line[-1].right - line[0].left
        yield _Row(
            line_text(line),
            main.size,
            line[0].left - left,
            right - line[-1].right,
            width,
            step,
            page,
            main.grid,
        )
        top = main.top


def _continues(previous: _Row, row: _Row, spacing: float, *, is_heading: bool) -> bool:
    if previous.grid or row.grid or abs(row.size - previous.size) > 0.12 * row.size:
        return False
    if is_heading:
        return row.step is not None and row.step < 1.9
    if row.step is not None and row.step > 1.25 * spacing:
        return False
    has_ended = bool(_SENTENCE_END.search(previous.text[-2:]))
    if _BULLET.match(row.text) or (has_ended and _ITEM.match(row.text)):
        return False
    # If the next word would have fitted on the line, the line break was deliberate.
    word = _FIRST_WORD.match(row.text)
    needed = row.width * (len(word[0]) + 1 if word else 1) / max(len(row.text), 1)
    if previous.room > 1.3 * needed + row.size and (has_ended or not row.text[0].islower()):
        return False
    if _is_short(previous) and previous.room < 1 and not row.text[0].islower() and row.room > row.size:
        return False
    is_indented = row.indent > previous.indent + 0.7 * row.size and not _ITEM.match(previous.text)
    return not (has_ended and (is_indented or (row.step is None and not row.text[0].islower())))


def _is_short(row: _Row) -> bool:
    # Chinese and Japanese fonts differ much in their height of line, so their square characters are counted too.
    return row.width < _SHORT_LINE * row.size and len(IS_UNSPACED.findall(row.text)) < _SHORT_LINE


def _block(rows: list[_Row], compounds: set[str], usual: float, *, is_opening: bool) -> Block:
    if rows[0].grid:
        return table_block(rows[0].grid)
    text, size = joined([row.text for row in rows], compounds), rows[0].size / usual
    if size > _HEADING_SIZE and len(text) < _LONGEST_HEADING:
        return Block(
            "h2", text, size if is_opening else 0
        )  # a chapter's heading may be larger than the title
    bullet = _BULLET.match(text)
    return Block("li", text[bullet.end() :]) if bullet else Block("p", text)
