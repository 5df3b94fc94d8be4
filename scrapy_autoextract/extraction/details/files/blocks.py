"""What the readers of all formats return, and its form as a page."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ...types.results import Status


class UnreadFile(Exception):
    """The file gives no text, for the reason that `status` names."""

    def __init__(self, status: Status, advice: str | None = None) -> None:
        super().__init__(status)
        self.status, self.advice = status, advice


@dataclass(eq=False, slots=True)
class Cell:
    text: str
    html: str | None = None
    link: str | None = None


Grid: TypeAlias = list[list[Cell]]
"""A table's rows, all of one length. A cell that spans stands in each place that it covers."""


@dataclass(frozen=True)
class Block:
    tag: str
    """``p``, ``h2`` to ``h6``, ``li``, ``pre``, ``table``, or ``div`` for markup such as a nested list."""
    text: str
    prominence: float = 0
    """Above 0 for a heading. The title is the most prominent block near the start."""
    html: str | None = None
    """The text with its links and emphasis, where the format has them."""
    grid: Grid | None = None


@dataclass(frozen=True)
class FileText:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    """What the file's properties say."""
    is_partial: bool = False
    confidence: float = 1.0
    """How much of the text is likely to be as the file shows it."""
    sheets: list[tuple[str, Grid]] = field(default_factory=list)
    """Of a spreadsheet or a CSV file: each table, with its sheet's name if there are several."""
    advice: str | None = None
    """What the user can do to get the text that is missing."""


def table_block(grid: Grid) -> Block:
    return Block("table", " ".join(cell.text for row in grid for cell in dict.fromkeys(row)), grid=grid)


def without_blanks(grid: Grid) -> Grid:
    """Drop the rows and columns in which no text begins."""
    seen: set[Cell] = set()
    rows, columns = set(), set()
    for number, row in enumerate(grid):
        for column, cell in enumerate(row):
            if cell.text and cell not in seen:
                seen.add(cell)
                rows.add(number)
                columns.add(column)
    kept = sorted(columns)
    return [[grid[number][column] for column in kept] for number in sorted(rows)]


def as_page(title: str, blocks: list[Block]) -> str:
    """Return a page whose ``<main>`` holds *blocks*."""
    return f"<html><title>{escape(title)}</title><body><h1>{escape(title)}</h1><main>{as_html(blocks)}</main>"


def as_html(blocks: list[Block]) -> str:
    parts = []
    for tag, run in groupby(blocks, lambda block: block.tag):
        role = ' role="table"' if tag == "table" else ""
        written = "".join(f"<{tag}{role}>{inner_html(block)}</{tag}>" for block in run)
        parts.append(f"<ul>{written}</ul>" if tag == "li" else written)
    return "".join(parts)


def inner_html(block: Block) -> str:
    return _rows_html(block.grid) if block.grid else block.html or escape(block.text)


def _rows_html(grid: Grid) -> str:
    places, parts = Counter(cell for row in grid for cell in row), []
    for row in grid:
        parts.append("<tr>")
        for cell, across in Counter(row).items():
            # A cell that spans rows is written in the first of them only.
            if down := places.pop(cell, 0) // across:
                spans = f' colspan="{across}"' * (across > 1) + f' rowspan="{down}"' * (down > 1)
                parts.append(f"<td{spans}>{cell.html or escape(cell.text)}</td>")
        parts.append("</tr>")
    return "".join(parts)
