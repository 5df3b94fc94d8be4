"""Gives the rows of a spreadsheet or a CSV file, with the fields that a table on a page gives."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from ...document.page import parse
from ...document.urls import absolute_url
from ...lists.rows.fields import read_rows
from ...lists.rows.regions import element_region
from .blocks import Cell, UnreadFile, inner_html, table_block

if TYPE_CHECKING:
    from ...document.context import Context
    from ...types.entries import Row
    from .blocks import Grid

_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\W\d]*")  # a year may head a column
_ADDRESS = re.compile(r"https?://\S+")
_MOST_ROWS_ABOVE = 10


def sheet_rows(name: str, grid: Grid, url: str | None, context: Context) -> list[Row]:
    """*name* is the sheet's, and is empty if the file has only one."""
    names, body = _split(grid)
    if not body:
        return []
    # Each row stands alone, so a cell that spans rows is copied into them.
    shown = [[Cell(name) for name in names], *([Cell(cell.text) for cell in row] for row in body)]
    head, rest = (inner_html(table_block(rows)) for rows in (shown[:1], shown[1:]))
    tree = parse(f"<table><thead>{head}</thead>{rest}</table>", url)
    if tree.refusal:
        raise UnreadFile("too_large")
    records = [element_region(tree, node) for node in tree.find("tr")[1:]]
    rows = [row for row, _ in read_rows(tree, replace(context, with_attributes=False), records)]
    for row, cells, link in zip(rows, body, _links(body, url), strict=True):
        named = dict(zip(cells[::-1], names[::-1], strict=True))  # a spanning cell is in its first column
        title = next((cell for cell in cells if cell.text == row["title"]), None)
        values = {named[cell]: cell.text for cell in cells if cell.text and cell is not title}
        row["url"], row["attributes"] = link, ({"sheet": name} if name else {}) | values
    return rows


def _split(grid: Grid) -> tuple[list[str], Grid]:
    """Return the name of each column, and the rows under the header."""
    width = len(grid[0])
    counts = [sum(bool(cell.text) for cell in row) for row in grid[:_MOST_ROWS_ABOVE]]
    start = next(number for number, count in enumerate(counts) if 2 * count > max(counts))
    if len(grid) < start + 2 or not _is_header(grid[start]):
        return _unique([""] * width), grid
    # A heading that spans columns has their own headings under it.
    is_grouped = len(set(grid[start])) < width and len(grid) > start + 2 and _is_header(grid[start + 1])
    header = grid[start : start + 1 + is_grouped]
    names = [
        " ".join(cell.text for cell in dict.fromkeys(column)).strip() for column in zip(*header, strict=True)
    ]
    written = [cell.text for cell in header[-1]]
    return _unique(names), [
        row for row in grid[start + len(header) :] if [cell.text for cell in row] != written
    ]


def _is_header(row: list[Cell]) -> bool:
    texts = [cell.text for cell in row if cell.text]
    figures = sum(bool(_FIGURE.fullmatch(text)) for text in texts)
    return 4 * figures < len(texts) and not any(map(_ADDRESS.fullmatch, texts))


def _unique(names: list[str]) -> list[str]:
    uses: Counter[str] = Counter()
    unique = []
    for number, name in enumerate(names, 1):
        uses[name] += 1
        unique.append(f"column {number}" if not name else name if uses[name] == 1 else f"{name} {uses[name]}")
    return unique


def _links(body: Grid, url: str | None) -> list[str | None]:
    """Return the first column of links that tells the rows apart. One that repeats is not the rows' own."""
    for column in zip(*body, strict=True):
        written = (cell.link or (cell.text if _ADDRESS.fullmatch(cell.text) else "") for cell in column)
        links = [absolute_url(each, url) if each else None for each in written]
        found = list(filter(None, links))
        if 2 * len(found) > len(links) and len(set(found)) == len(found):
            return links
    return [None] * len(body)
