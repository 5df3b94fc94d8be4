"""Tells a file's format from its bytes, as servers often send a wrong content type."""

from __future__ import annotations

import re
from typing import Literal

FileKind = Literal["pdf", "docx"]

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"

_PDF = re.compile(rb"[\s\0\xef\xbb\xbf]{0,1024}%PDF-")
# A part's name follows its header: 26 bytes at the start of the part, and 42 in the archive's index.
_WORD_PART = re.compile(rb"PK(?:\x03\x04.{26}|\x01\x02.{42})word/", re.DOTALL)
_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")


def file_kind(data: bytes) -> FileKind | None:
    """Return the format of *data* if it is one that is read, whether or not the file is whole.

    An encrypted Office file does not show which program it is for, and counts as a DOCX.

    >>> file_kind(b"%PDF-1.7"), file_kind(b"<p>%PDF-1.7</p>")
    ('pdf', None)
    """
    if _PDF.match(data):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        is_package = b"[Content_Types].xml" in data and b".docx" not in data[:300]
        return "docx" if is_package and _WORD_PART.search(data) else None
    return "docx" if data.startswith(OLE_SIGNATURE) and _ENCRYPTED_PART in data else None
