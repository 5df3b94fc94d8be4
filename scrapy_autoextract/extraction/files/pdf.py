"""Reads where a PDF's text stands on its pages. This is the only module that uses pdfium."""

from __future__ import annotations

import ctypes
import math
import threading
from contextlib import closing
from itertools import pairwise
from typing import Any

import numpy as np

from .blocks import FileText, UnreadFile
from .pdf_layout import Fragment, PdfPage, reading_order, without_running_text
from .pdf_paragraphs import paragraphs

MAX_PAGES = 500
MAX_CHARACTERS = 3_000_000
MAX_PAGE_CHARACTERS = 100_000
MAX_FRAGMENTS = 200_000

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
# pdfium writes a hyphen at the end of a line as one of the first two.
_REPLACED = {2: "-", 0xFFFE: "-", 0: "\ufffd", 0xF0B7: "•", 0xF0A7: "•"} | dict(
    zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
_WIDEST_SPACE = 1.2
_USUAL_SQUARE, _TALLEST_SQUARE = 1.2, 2.5  # the height of a Chinese character's box, in its widths


def read_pdf(data: bytes) -> FileText:
    # It is slow to import, and most crawls meet no such file.
    import pypdfium2  # type: ignore[import-untyped,unused-ignore]

    pages: list[PdfPage] = []
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            raise UnreadFile("encrypted" if is_locked else "broken") from error
        with closing(document):
            count, characters, is_cut = len(document), 0, False
            for number in range(min(count, MAX_PAGES)):
                try:
                    with closing(document[number]) as page, closing(page.get_textpage()) as text:
                        characters += (size := text.count_chars())
                        is_cut |= size > MAX_PAGE_CHARACTERS
                        pages.append(_read_page(text, min(size, MAX_PAGE_CHARACTERS), page.get_bbox()))
                except pypdfium2.PdfiumError:
                    continue  # the page is missing from the count, which makes the result partial
                if characters > MAX_CHARACTERS or sum(len(page.fragments) for page in pages) > MAX_FRAGMENTS:
                    break
            title = _property(document, "Title")
    if not pages:
        raise UnreadFile("broken")
    is_mostly_scanned = 2 * sum(not page.fragments for page in pages) > len(pages)
    columns = [column for page in without_running_text(pages) for column in reading_order(page)]
    return FileText(paragraphs(columns), title, is_cut or len(pages) < count or is_mostly_scanned)


def _property(document: Any, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""


def _read_page(text: Any, count: int, frame: tuple[float, float, float, float]) -> PdfPage:
    """Cut the characters into fragments: runs on one line with no wide gap."""
    from pypdfium2 import raw

    handle, box = text.raw, raw.FS_RECTF()
    codes = [raw.FPDFText_GetUnicode(handle, index) for index in range(count)]
    characters = [_REPLACED.get(code) or (chr(code) if code <= 0x10FFFF else "\ufffd") for code in codes]
    shown = [index for index, character in enumerate(characters) if not character.isspace()]
    rows = []
    for index in shown:
        raw.FPDFText_GetLooseCharBox(handle, index, ctypes.byref(box))
        rows.append((box.left, box.bottom, box.right, box.top))
    if not rows:
        return PdfPage([], 0, 0)
    left, top, right, bottom = _upright(np.nan_to_num(np.array([*rows, frame])))
    page_top, page_bottom = float(top[-1]), float(bottom[-1])
    left, top, right, bottom = left[:-1], top[:-1], right[:-1], bottom[:-1]
    # Some Chinese fonts declare a height of nearly three lines, although their characters are square.
    is_square = np.array(
        [0x3000 <= codes[index] < 0xD7B0 or 0xFF01 <= codes[index] < 0xFF61 for index in shown]
    )
    is_too_tall = is_square & (right > left) & (bottom - top > _TALLEST_SQUARE * (right - left))
    excess = (bottom - top - _USUAL_SQUARE * (right - left)) * is_too_tall
    top, bottom = top + excess / 2, bottom - excess / 2
    height = np.maximum(bottom - top, 0.1)
    size = np.maximum(height[1:], height[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    is_break = (np.abs(np.diff(top + bottom)) > 1.2 * size) | (gap > _WIDEST_SPACE * size)
    fragments = []
    for start, stop in pairwise([0, *(np.flatnonzero(is_break) + 1).tolist(), len(shown)]):
        # Slanting text is a watermark.
        if 25 < math.degrees(raw.FPDFText_GetCharAngle(handle, shown[start])) % 90 < 65:
            continue
        written = "".join(characters[shown[start] : shown[stop - 1] + 1])
        written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        usual = start + int(np.argsort(height[start:stop])[(stop - start) // 2])
        edges = left[start:stop].min(), right[start:stop].max(), top[usual], height[usual]
        fragments.append(Fragment(" ".join(written.split()), *map(float, edges)))
    return PdfPage(fragments, page_top, page_bottom)


def _upright(boxes: Any) -> tuple[Any, Any, Any, Any]:
    """Return the left, top, right and bottom of each box, turned so that lines run across and follow downwards.

    The text of a turned page, and vertical Chinese or Japanese, runs up or down.
    """
    left, bottom, right, top = boxes.T
    across, up = np.diff(left + right), np.diff(bottom + top)
    is_vertical = np.abs(up) > np.abs(across)
    if len(up) < 10 or is_vertical.mean() < 0.7:
        return left, -top, right, -bottom
    return (bottom, left, top, right) if np.median(up) > 0 else (-top, -right, -bottom, -left)
