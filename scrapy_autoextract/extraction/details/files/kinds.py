"""Tells a file's kind from its bytes, as servers often send a wrong content type.

Nothing here unpacks a file, so it is safe outside the process that reads files.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from typing import Literal

FileKind = Literal["pdf", "office", "csv"]

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ZIP_SIGNATURE = b"PK\x03\x04"
PDF_HEADER = re.compile(rb"%PDF-\d")

_PDF_REACH = 1024 + len(b"%PDF-1")  # viewers look this far for the header
_PDF_OBJECT = re.compile(rb"[\r\n]\d{1,9} \d{1,5} obj")
_RTF = re.compile(rb"[\s\xef\xbb\xbf]{0,99}\{\\rtf")
# A part's name follows its header: 26 bytes at the start of the part, and 42 in the archive's index.
_OFFICE_PART = re.compile(
    rb"PK(?:\x03\x04.{26}|\x01\x02.{42})(?:_rels/\.rels|\[Content_Types\]|content\.xml)", re.DOTALL
)
_PACKAGE_START = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types\]|\[trash\]|_rels/|docProps/|customXml/|word/|xl/|ppt/"
    rb"|mimetype.{0,99}application/vnd\.oasis)",
    re.DOTALL,
)
_LONGEST_SIGNATURE = 64
_DELIMITERS = "\t;|,"
_INDEX_BYTES = 1024 * 1024
_SAMPLE_BYTES = 16384
_MARKUP = re.compile(rb"\s{0,999}<")
_NOT_A_TABLE = re.compile(
    r"\A[<{\[]|[\0-\x08][^\0-\x08]{0,200}[\0-\x08]|<(?:html|head|body|script|!doctype)\b", re.IGNORECASE
)
_LEAST_SHARE = 0.7  # of the rows; a title and notes may stand around the table


def file_kind(data: bytes) -> FileKind | None:
    """Return the kind of *data* if it is one that is read, whether or not the file is whole.

    >>> file_kind(b"%PDF-1.7"), file_kind(b"<p>%PDF-1.7</p>"), file_kind(b"ward;cost\\nMill Pond;900")
    ('pdf', None, 'csv')
    """
    if data.startswith(ZIP_SIGNATURE):
        return "office" if _PACKAGE_START.match(data) or _has_office_index(data) else None
    if data.startswith(OLE_SIGNATURE) or _RTF.match(data):
        return "office"
    if header := PDF_HEADER.search(data, 0, _PDF_REACH):
        # A page may quote the header, and a server's warning may stand before a real one.
        is_first = not data[: header.start()].strip(b" \t\r\n\0\xef\xbb\xbf")
        if is_first or (
            _PDF_OBJECT.search(data, 0, 2 * _PDF_REACH) and b"<html" not in data[: header.start()].lower()
        ):
            return "pdf"
    return "csv" if csv_delimiter(data) else None


def may_start_file(start: bytes) -> bool:
    """Return whether a download that begins with *start* may be a file that is read."""
    if len(start) < _LONGEST_SIGNATURE or file_kind(start) or PDF_HEADER.search(start, 0, _PDF_REACH):
        return True
    # The first bytes of a CSV file may hold less than two rows.
    sample = _sample(start)
    return not _NOT_A_TABLE.search(sample) and any(mark in sample for mark in _DELIMITERS)


def csv_delimiter(data: bytes) -> str | None:
    """CSV has no signature. It is text in which a delimiter gives most rows the same number of cells."""
    if _MARKUP.match(data) or _NOT_A_TABLE.search(sample := _sample(data)):
        return None
    lines = sample.splitlines(keepends=True)
    # Prose has a space after its commas, so more of it has to agree.
    shapes = {mark: _agreeing_rows(lines, mark) for mark in _DELIMITERS if mark in sample}
    fitting = [mark for mark, rows in shapes.items() if rows >= (3 if _is_spaced(sample, mark) else 2)]
    return max(fitting, key=shapes.__getitem__, default=None)


def _is_spaced(sample: str, mark: str) -> bool:
    return 2 * sample.count(mark + " ") > sample.count(mark)


def _agreeing_rows(lines: list[str], mark: str) -> int:
    try:
        widths = [len(row) for row in csv.reader(lines, delimiter=mark) if any(map(str.strip, row))]
    except csv.Error:
        return 0
    count = max(Counter(width for width in widths if width > 1).values(), default=0)
    return count if count >= _LEAST_SHARE * (len(widths) - 2) and 2 * count >= len(widths) else 0


def _sample(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data[:_SAMPLE_BYTES].decode(encoding, "replace").lstrip()


def _has_office_index(data: bytes) -> bool:
    """An archive that only holds office files has their parts inside it, but not in its own index."""
    end = data.rfind(b"PK\x05\x06", -_INDEX_BYTES)
    index = int.from_bytes(data[end + 16 : end + 20], "little")
    return end > 0 and bool(_OFFICE_PART.search(data, index))
