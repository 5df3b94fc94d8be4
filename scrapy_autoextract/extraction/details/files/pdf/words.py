"""Reads the words of a page and the values of its form fields from pdfium."""

from __future__ import annotations

import ctypes
import math
import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from pypdfium2 import raw  # type: ignore[import-untyped,unused-ignore]

from .geometry import Word, turned
from .text import RIGHT_TO_LEFT

# pdfium writes a hyphen at the end of a line as one of the first two.
_REPLACED = {2: "-", 0xFFFE: "-", 0: "\ufffd", 0xF0B7: "•", 0xF0A7: "•"} | dict(
    zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
_RAISED = dict(zip("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
_WIDEST_KERNING = 0.25  # in heights of a line
_USUAL_SQUARE, _TALLEST_SQUARE = 1.2, 2.5  # the height of a Chinese character's box, in its widths
_MOST_FIELDS = 2000
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_WRITTEN = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read_words(text: Any, count: int) -> tuple[list[Word], int]:
    """Return the words of a text page, set upright, and by how many quarter turns they were."""
    handle, box = text.raw, raw.FS_RECTF()
    codes = [raw.FPDFText_GetUnicode(handle, index) for index in range(count)]
    every = [_REPLACED.get(code) or (chr(code) if code <= 0x10FFFF else "\ufffd") for code in codes]
    shown = [index for index, character in enumerate(every) if not character.isspace()]
    if not shown:
        return [], 0
    rows = []
    for index in shown:
        raw.FPDFText_GetLooseCharBox(handle, index, ctypes.byref(box))
        rows.append((box.left, box.bottom, box.right, box.top))
    characters, boxes = [every[index] for index in shown], np.nan_to_num(np.array(rows))
    quarters = _quarters(handle, shown, boxes)
    left, top, right, bottom = turned(boxes, quarters)
    # Some Chinese fonts declare a height of nearly three lines, although their characters are square.
    code = np.array(codes)[shown]
    is_square = ((code >= 0x3000) & (code < 0xD7B0)) | ((code >= 0xFF01) & (code < 0xFF61))
    is_too_tall = is_square & (right > left) & (bottom - top > _TALLEST_SQUARE * (right - left))
    excess = (bottom - top - _USUAL_SQUARE * (right - left)) * is_too_tall
    top, bottom = top + excess / 2, bottom - excess / 2
    height = np.maximum(bottom - top, 0.1)
    size = np.maximum(height[1:], height[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:]) / size
    is_apart = (np.abs(np.diff(top + bottom)) > 1.2 * size) | (gap > _WIDEST_KERNING)
    has_space = np.diff(shown) > 1
    # pdfium adds a line break wherever the baseline moves, as it does for an exponent.
    has_space &= (
        (np.array(codes)[np.array(shown[:-1]) + 1 if len(shown) > 1 else []] != 13) | (gap > 0.1) | is_apart
    )
    _raise_digits(characters, height, bottom, ~(is_apart | has_space))
    starts = [0, *(np.flatnonzero(is_apart | has_space) + 1).tolist()]
    edges = (np.minimum.reduceat(left, starts).tolist(), np.maximum.reduceat(right, starts).tolist())
    tops, heights, is_spaced = top.tolist(), height.tolist(), [True, *(has_space | (gap > 0.6)).tolist()]
    words, ways, has_blank = [], [], []
    for (start, stop), first, last in zip(pairwise([*starts, len(shown)]), *edges, strict=True):
        angle = math.degrees(raw.FPDFText_GetCharAngle(handle, shown[start]))
        if 25 < angle % 90 < 65:
            continue  # slanting text is a watermark
        written = "".join(characters[start:stop])
        if not written.isascii():
            if RIGHT_TO_LEFT.search(written):
                written = _with_ligatures_mended(characters[start:stop], rows[start:stop])
            written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        usual = sorted(range(start, stop), key=heights.__getitem__)[(stop - start) // 2]
        if written.strip("\xad"):
            words.append(Word(written, first, last, tops[usual], heights[usual], is_spaced[start]))
            ways.append(round(angle / 90) % 2)
            has_blank.append(start > 0 and codes[shown[start] - 1] == ord(" "))
    return _with_sideways_joined(words, ways, has_blank), quarters


def _with_sideways_joined(words: list[Word], ways: list[int], has_blank: list[bool]) -> list[Word]:
    """Make one word of a label that stands on its side, such as a narrow column's heading."""
    lengths = np.bincount(ways, [len(word.text) for word in words], 2) if words else [0]
    usual = int(np.argmax(lengths))
    found: list[Word] = []
    for number, word in enumerate(words):
        before = found[-1] if number and ways[number - 1] != usual else None
        if ways[number] == usual:
            found.append(word)
        elif (
            before
            and abs(word.left - before.left) < 1
            and abs(word.top - words[number - 1].top) < 2 * before.size
        ):
            found[-1] = before._replace(text=before.text + " " * has_blank[number] + word.text)
        else:
            found.append(word._replace(size=max((word.right - word.left) * 0.8, 0.1), is_spaced=True))
    return found


def _quarters(handle: Any, shown: list[int], boxes: Any) -> int:
    """The text of a turned page, and vertical Chinese or Japanese, runs up or down."""
    across, up = np.diff(boxes[:, 0] + boxes[:, 2]), np.diff(boxes[:, 1] + boxes[:, 3])
    if len(up) >= 10 and (np.abs(up) > np.abs(across)).mean() >= 0.7:
        return 3 if np.median(up) > 0 else 1
    sample = shown[:: len(shown) // 25 + 1]
    angles = Counter(round(raw.FPDFText_GetCharAngle(handle, index) / math.pi) for index in sample)
    return 2 if 2 * angles[1] > len(sample) else 0


def _raise_digits(characters: list[str], height: Any, bottom: Any, is_joined: Any) -> None:
    """Write an exponent or a note's mark raised, so that it does not run into the number before it."""
    is_raised = (
        is_joined & (height[1:] < 0.85 * height[:-1]) & (bottom[:-1] - bottom[1:] > 0.25 * height[:-1])
    )
    for first in (np.flatnonzero(is_raised) + 1).tolist():
        for place in range(first, min(first + 3, len(characters))):
            if characters[place] not in _RAISED or abs(bottom[place] - bottom[first]) > 0.5:
                break
            characters[place] = _RAISED[characters[place]]


def _with_ligatures_mended(characters: list[str], boxes: list[Any]) -> str:
    """pdfium reverses right-to-left text letter by letter, also the letters that share one glyph."""
    glyphs = (
        "".join(character for character, _ in run)
        for _, run in groupby(zip(characters, boxes, strict=True), lambda pair: pair[1])
    )
    return "".join(glyph if any(map(unicodedata.combining, glyph)) else glyph[::-1] for glyph in glyphs)


def field_words(page: Any, form: Any, quarters: int, size: float) -> list[Word]:
    """Return what was filled in, which is no part of the page's own text."""
    words, box = [], raw.FS_RECTF()
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_FIELDS)):
        field = raw.FPDFPage_GetAnnot(page, index)
        try:
            is_hidden = raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
            value = "" if is_hidden else " ".join(_field_value(field, form).split())
            if value and raw.FPDFAnnot_GetRect(field, ctypes.byref(box)):
                corners = np.array([*sorted((box.left, box.right)), *sorted((box.bottom, box.top))])
                left, top, right, bottom = map(float, turned(np.nan_to_num(corners[[0, 2, 1, 3]]), quarters))
                # One line stands in the middle of its box, and several start at its top.
                top = (top + bottom - size) / 2 if bottom - top < 2.5 * size else top
                words.append(Word(value, left, min(right, left + len(value) * size / 2), top, size))
        finally:
            raw.FPDFPage_CloseAnnot(field)
    return words


def _field_value(field: Any, form: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(field)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, field, b"Contents")
    kind = raw.FPDFAnnot_GetFormFieldType(form, field) if form and subtype == raw.FPDF_ANNOT_WIDGET else None
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, field) if kind in _WRITTEN else ""


def _string(read: Any, *arguments: Any) -> str:
    length = read(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(length)
    read(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), length)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
