"""Joins the lines of a PDF into paragraphs, headings and table rows."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from .blocks import Block, Cell, table_block
from .pdf_layout import usual_size

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .pdf_layout import Column, Line

_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_FIRST_WORD = re.compile(rf"[{_UNSPACED}].?|[^\s{_UNSPACED}]+")
_BULLET = re.compile(r"[•●▪■◦‣] ?")
_ITEM = re.compile(r"[•●▪■◦‣]|[-–*] |\(?(?:\d{1,2}|[a-z])[.)] |[（(]?[一二三四五六七八九十\d]{1,3}[、）]")
_MARKER = re.compile(r"\W|\(?(?:\d{1,3}(?:\.\d{1,2}){0,3}|[a-zA-Z]|[ivx]{1,4})[.)]|\d(?:\.\d{1,2}){1,3}")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’」』)）]?$")
_COMPOUND = re.compile(r"(?<![^\W\d])[^\W\d]{1,30}-[^\W\d]{1,30}")
_HEADING_SIZE = 1.15
_LONGEST_HEADING = 250
_SHORT_LINE = 12  # in heights of a line


class _Row(NamedTuple):
    text: str
    """A table's cells are separated by tabs."""
    size: float
    indent: float
    room: float
    """With `indent`, the free space at each side within its column."""
    width: float
    step: float | None
    """How far it is below the line before, in line heights. ``None`` at the top of a column."""


def paragraphs(columns: list[Column]) -> list[Block]:
    rows = [row for column in columns for row in _rows(column)]
    size = usual_size(fragment for column in columns for line in column for fragment in line)
    steps = sorted(row.step for row in rows if row.step and abs(row.size - size) < 0.1 * size)
    spacing = steps[len(steps) // 4] if steps else 1.2
    compounds = {word.lower() for row in rows for word in _COMPOUND.findall(row.text)}
    groups = [rows[:1]] if rows else []
    for previous, row in pairwise(rows):
        if _continues(previous, row, spacing, is_heading=row.size > _HEADING_SIZE * size):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [_block(_joined(group, compounds), group[0].size / size) for group in groups]


def _rows(column: Column) -> Iterator[_Row]:
    # A heading may be wider than the text under it.
    size = usual_size(fragment for line in column for fragment in line)
    plain = [line for line in column if line[0].size <= _HEADING_SIZE * size] or column
    left, right = min(line[0].left for line in plain), max(line[-1].right for line in plain)
    top = None
    for line in column:
        main = max(line, key=lambda fragment: len(fragment.text))
        step = None if top is None else (main.top - top) / main.size
        width = line[-1].right - line[0].left
        yield _Row(_line_text(line), main.size, line[0].left - left, right - line[-1].right, width, step)
        top = main.top


def _line_text(line: Line) -> str:
    parts = [line[0].text]
    for before, fragment in pairwise(line):
        gap = (fragment.left - before.right) / fragment.size
        is_cell = gap > 1.5 and not (before is line[0] and _MARKER.fullmatch(before.text))
        parts += "\t" if is_cell else " " if gap > 0.15 else "", fragment.text
    return "".join(parts)


def _continues(previous: _Row, row: _Row, spacing: float, *, is_heading: bool) -> bool:
    if "\t" in previous.text or "\t" in row.text or abs(row.size - previous.size) > 0.12 * row.size:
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
    return row.width < _SHORT_LINE * row.size and len(_IS_UNSPACED.findall(row.text)) < _SHORT_LINE


def _joined(rows: list[_Row], compounds: set[str]) -> str:
    """Join words that were split at a line's end. A word keeps its hyphen if it has one elsewhere in the file."""
    parts = [rows[0].text]
    for row in rows[1:]:
        before, text = parts[-1], row.text
        if before.endswith("\xad"):
            parts[-1] = before[:-1]
        elif before.endswith(("-", "‐")) and before[-2:-1].isalnum():
            word = _COMPOUND.match(f"{before[:-1].rpartition(' ')[2]}-{text[:30]}")
            if before[-2].isalpha() and text[0].islower() and not (word and word[0].lower() in compounds):
                parts[-1] = before[:-1]
        elif not (_IS_UNSPACED.match(before[-1]) or _IS_UNSPACED.match(text)):
            parts.append(" ")
        parts.append(text)
    return "".join(parts).replace("\xad", "")


def _block(text: str, size: float) -> Block:
    if "\t" in text:
        return table_block([[Cell(each) for each in text.split("\t")]])
    if size > _HEADING_SIZE and len(text) < _LONGEST_HEADING:
        return Block("h2", text, size)
    bullet = _BULLET.match(text)
    return Block("li", text[bullet.end() :]) if bullet else Block("p", text)
