"""Reads office and CSV files. This is the only module that uses anydoc, and it never asks for hosted OCR."""

from __future__ import annotations

import csv
from dataclasses import replace
from html import escape
from io import StringIO
from typing import TYPE_CHECKING

import anydoc
from w3lib.encoding import html_to_unicode

from .blocks import Block, Cell, FileText, UnreadFile, as_html, inner_html, table_block, without_blanks
from .kinds import OLE_SIGNATURE, ZIP_SIGNATURE, csv_delimiter
from .office_limits import MAX_CELLS, MAX_CHARACTERS, check_archive, check_limit

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .blocks import Grid

_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")
_SPREADSHEETS = ("xlsx", "ods")  # anydoc calls every Excel format "xlsx"
_LONGEST_BOLD_TITLE = 200
_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)


def read_office(data: bytes) -> FileText:
    if data.startswith(ZIP_SIGNATURE):
        check_archive(data)
    elif not data.startswith(OLE_SIGNATURE):
        data = data[data.index(b"{") :]
    kind = anydoc.format_from_bytes(data)
    if kind is None and data.startswith(OLE_SIGNATURE) and _ENCRYPTED_PART in data:
        raise UnreadFile("encrypted")
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnreadFile("encrypted") from error
    except anydoc.ResourceLimitError as error:
        raise UnreadFile("too_large") from error
    except anydoc.UnsupportedError as error:
        raise UnreadFile("not_html") from error
    except anydoc.ConvertError as error:
        raise UnreadFile("broken") from error
    converter = _Converter(document, is_spreadsheet=kind in _SPREADSHEETS)
    blocks = list(converter.blocks(document.blocks))
    return _spreadsheet(blocks) if kind in _SPREADSHEETS else FileText(blocks + converter.notes())


def read_csv(data: bytes, encoding: str | None) -> FileText:
    """anydoc cannot be told the delimiter or the encoding, so the standard library reads these."""
    check_limit(len(data), MAX_CHARACTERS)
    delimiter = csv_delimiter(data) or ","
    _, text = html_to_unicode(encoding and f"text/csv; charset={encoding}", data)
    rows, places = [], 0
    try:
        for row in csv.reader(
            StringIO(text.lstrip().removeprefix(f"sep={delimiter}"), ""), delimiter=delimiter
        ):
            check_limit(places := places + len(row), MAX_CELLS)
            rows += [[Cell(" ".join(value.replace("\0", "").split())) for value in row]] if row else []
    except csv.Error as error:
        raise UnreadFile("broken") from error
    width = max(map(len, rows), default=0)
    check_limit(width * len(rows), 2 * MAX_CELLS)
    grid = without_blanks([row + [Cell("") for _ in range(width - len(row))] for row in rows])
    return _spreadsheet([table_block(grid)] if grid else [])


def _spreadsheet(blocks: list[Block]) -> FileText:
    """Take the lines that stand above each sheet's table out of it."""
    found, sheets, name = [], [], ""
    for block in blocks:
        if not block.grid:
            found.append(replace(block, prominence=0))
            name = block.text
            continue
        filled = [[cell for cell in dict.fromkeys(row) if cell.text] for row in block.grid]
        start = next((number for number, cells in enumerate(filled) if len(cells) > 1), 0)
        found += [Block("p", cells[0].text, 1, cells[0].html) for cells in filled[:start]]
        grid = without_blanks(block.grid[start:])
        found.append(table_block(grid))
        sheets.append((name, grid))
    return FileText(found, sheets=sheets if len(sheets) > 1 else [("", grid) for _, grid in sheets])


class _Converter:
    def __init__(self, document: anydoc.Document, *, is_spreadsheet: bool) -> None:
        self._notes, self._is_spreadsheet = document.notes, is_spreadsheet
        self._note_numbers = {note.id: number for number, note in enumerate(self._notes, 1)}
        self._cells = 0

    def notes(self) -> list[Block]:
        return [
            block
            for note in self._notes
            for block in _labelled(f"[{self._note_numbers[note.id]}]", list(self.blocks(note.blocks)))
        ]

    def blocks(self, blocks: Iterable[anydoc.Block]) -> Iterator[Block]:
        for block in blocks:
            if block.table:
                yield from self._table(block.table)
            elif block.list:
                yield from self._list(block.list)
            elif block.blocks:
                yield from self.blocks(block.blocks)
            elif block.text and block.text.strip():
                yield (
                    Block("pre", block.text)
                    if block.kind == "code_block"
                    else Block("p", f"$${block.text}$$")
                )
            elif block.content:
                yield from self._paragraph(block.content, block.level)

    def _paragraph(self, content: list[anydoc.Inline], level: int | None) -> Iterator[Block]:
        written, html = self._inline(content)
        if not (text := " ".join(written.split())):
            return
        if level:
            yield Block(f"h{min(level + 1, 6)}", text, 10 - level)
        else:
            styles = [run.style for run in content if run.style and (run.text or "").strip()]
            stands_out = text.isupper() or (bool(styles) and all(style.bold for style in styles))
            yield Block("p", text, float(stands_out and len(text) < _LONGEST_BOLD_TITLE), html)

    def _inline(self, content: list[anydoc.Inline]) -> tuple[str, str]:
        """Return the text and its markup."""
        runs = [self._run(inline) for inline in content]
        return "".join(text for text, _ in runs), "".join(html for _, html in runs)

    def _run(self, inline: anydoc.Inline) -> tuple[str, str]:
        if inline.target:
            text, html = self._inline(inline.content or [])
            is_inner = inline.target.kind == "anchor"
            return text, html if is_inner else f'<a href="{escape(inline.target.value)}">{html}</a>'
        if inline.kind == "line_break":
            return " ", "<br>"
        text = inline.text or ""
        if inline.kind == "checkbox":
            text = "☒ " if inline.checked else "☐ "
        elif inline.kind == "math":
            text = f"${text}$"
        elif number := self._note_numbers.get(inline.note_id or ""):
            text = f"[{number}]"
        html = escape(text)
        if (style := inline.style) and text.strip():
            for tag, is_on in (
                ("code", style.code),
                ("del", style.strike),
                ("em", style.italic),
                ("strong", style.bold),
            ):
                html = f"<{tag}>{html}</{tag}>" if is_on else html
        return text, html

    def _list(self, source: anydoc.List) -> Iterator[Block]:
        items = [list(self.blocks(item.blocks)) for item in source.items]
        labels = [
            item.marker_label or _marker(source.marker, number)
            for number, item in enumerate(source.items, source.start)
        ]
        counted = [f"{source.start + offset}." for offset in range(len(labels))]
        is_counted = source.marker == "decimal" and labels == counted
        if source.marker != "bullet" and not is_counted:
            # HTML and Markdown cannot count as "a)" or "2.1" does, and the text refers to such numbers.
            for label, blocks in zip(labels, items, strict=True):
                yield from _labelled(label, blocks)
        elif text := " ".join(block.text for blocks in items for block in blocks):
            written = "".join(
                f"<li>{_item_html(blocks, label if is_counted else '')}</li>"
                for label, blocks in zip(labels, items, strict=True)
            )
            html = f'<ol start="{source.start}">{written}</ol>' if is_counted else f"<ul>{written}</ul>"
            yield Block("div", text, html=html)

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        slots = table.grid
        width = max(map(len, slots), default=0)
        is_layout = not self._is_spreadsheet and (table.kind == "layout" or (width < 2 and _is_box(table)))
        grid: Grid = []
        for row in slots:
            grid.append([])
            for slot in row:
                if slot.cell is None:
                    grid[-1].append(grid[slot.origin_row or 0][slot.origin_col or 0])
                elif is_layout:
                    yield from self.blocks(slot.cell.blocks)
                    grid[-1].append(Cell(""))
                else:
                    grid[-1].append(self._cell(slot.cell.blocks))
            grid[-1] += [Cell("") for _ in range(width - len(row))]
        if grid := without_blanks(grid):
            yield table_block(grid)

    def _cell(self, source: list[anydoc.Block]) -> Cell:
        if not (blocks := list(self.blocks(source))):
            return Cell("")
        self._cells += 1
        check_limit(self._cells, MAX_CELLS)
        # A cell stays on one line, so that its row does.
        html = " ".join(inner_html(each) if each.tag == "p" else escape(each.text) for each in blocks)
        targets = (run.target for block in source for run in block.content or ())
        link = next((target.value for target in targets if target and target.kind != "anchor"), None)
        return Cell(" ".join(block.text for block in blocks), html.replace("<br>", " "), link)


def _is_box(table: anydoc.Table) -> bool:
    """A table of one column is a frame around paragraphs, unless it has rows of one paragraph each."""
    cells = [slot.cell for row in table.grid for slot in row if slot.cell]
    return len(cells) < 2 or any(len(cell.blocks) > 1 for cell in cells)


def _item_html(blocks: list[Block], number: str) -> str:
    label = f"<label>{number} </label>" if number else ""
    if blocks and blocks[0].tag == "p":
        return label + inner_html(blocks[0]) + as_html(blocks[1:])
    return label + as_html(blocks)


def _labelled(label: str, blocks: list[Block]) -> list[Block]:
    if not blocks or blocks[0].tag in ("div", "table"):
        return [Block("p", label), *blocks] if blocks else []
    first = blocks[0]
    return [
        replace(first, text=f"{label} {first.text}", html=f"{escape(label)} {inner_html(first)}"),
        *blocks[1:],
    ]


def _marker(family: str, number: int) -> str:
    """
    >>> _marker("upper_roman", 14), _marker("lower_alpha", 28), _marker("decimal", 3)
    ('XIV.', 'bb.', '3.')
    """
    written = str(number)
    if family.endswith("alpha") and 0 < number < 1000:
        written = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif family.endswith("roman") and 0 < number < 4000:
        written = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            written += letters * count
    return (written.upper() if family.startswith("upper") else written) + "."
