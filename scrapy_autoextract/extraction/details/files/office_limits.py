"""Refuses an office file that is too large, before anydoc reads it.

anydoc's own limits let a file of a few hundred bytes expand to gigabytes.
"""

from __future__ import annotations

import re
import zipfile
import zlib
from io import BytesIO
from typing import TYPE_CHECKING

from lxml import etree

from .blocks import UnreadFile

if TYPE_CHECKING:
    from collections.abc import Iterator

    from lxml.etree import _Element

MAX_UNPACKED_BYTES = 128 * 1024 * 1024
MAX_XML_BYTES = 24 * 1024 * 1024
MAX_PARTS = 5000
MAX_CELLS = 200_000
MAX_CHARACTERS = 16_000_000

_ODF_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_MOST_PLACES = 5 * MAX_CELLS  # anydoc fills the rectangle around a sheet's cells


def check_archive(data: bytes) -> None:
    """The archive's index gives the sizes, as `zipfile` unpacks no more than it declares."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = archive.infolist()
            if any(part.flag_bits & 1 for part in parts):
                raise UnreadFile("encrypted")
            check_limit(len(parts), MAX_PARTS)
            check_limit(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES)
            xml = [part for part in parts if _is_xml(archive, part)]
            check_limit(sum(part.file_size for part in xml), MAX_XML_BYTES)
            _check_cells([archive.read(part) for part in xml])
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError) as error:
        raise UnreadFile("broken") from error


def check_limit(amount: int, most: int) -> None:
    if amount > most:
        raise UnreadFile("too_large")


def _is_xml(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    """XML takes many times its size once parsed, and a part may have any name."""
    with archive.open(part) as file:
        return file.read(8).lstrip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")[:1] in (b"<", b"")


def _check_cells(parts: list[bytes]) -> None:
    """Count the cells and their text as they will be once repeats and shared strings are written out."""
    shared = [_length(text) for part in parts if b"sst" in part for text in _elements(part, "{*}si")]
    cells = characters = places = 0
    for part in parts:
        if b"sheetData" in part:
            height = width = 0
            for cell in _elements(part, "{*}c"):
                if len(cell):
                    cells += 1
                    index = _number(cell.findtext("{*}v"), 0) if cell.get("t") == "s" else len(shared)
                    characters += shared[index] if index < len(shared) else 0
                    if name := _CELL_NAME.fullmatch(cell.get("r", "")):
                        height, width = max(height, int(name[2])), max(width, _column_number(name[1]))
                    check_limit(cells, MAX_CELLS)
            places += height * width
        elif b"table-row" in part:
            for row in _elements(part, f"{_ODF_TABLE}table-row"):
                down = _number(row.get(f"{_ODF_TABLE}number-rows-repeated"), 1)
                for cell in row:
                    if len(cell) or any(str(name).endswith("value-type") for name in cell.attrib):
                        cells += down * _number(cell.get(f"{_ODF_TABLE}number-columns-repeated"), 1)
    check_limit(cells, MAX_CELLS)
    check_limit(characters, MAX_CHARACTERS)
    check_limit(places, _MOST_PLACES)


def _elements(part: bytes, tag: str) -> Iterator[_Element]:
    try:
        for _, element in etree.iterparse(BytesIO(part), tag=tag, recover=True, resolve_entities=False):
            yield element
            element.clear()
    except etree.LxmlError:
        return  # anydoc decides whether the file can do without this part


def _length(element: _Element) -> int:
    return sum(map(len, element.itertext()))


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 20 else default


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
