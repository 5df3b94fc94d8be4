"""Opens a PDF, and takes each of its pages through the steps from words to paragraphs."""

from __future__ import annotations

import re
import threading
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np
import pypdfium2  # type: ignore[import-untyped,unused-ignore]
from pypdfium2 import raw

from ..blocks import FileText, UnreadFile
from .aligned_tables import with_aligned_tables
from .drawing import Drawing
from .geometry import PdfPage, turned, usual_size
from .layout import reading_order
from .margins import without_line_numbers, without_running_text
from .paragraphs import paragraphs
from .ruled_tables import with_ruled_tables
from .scans import Scanner
from .words import field_words, read_words

if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_PAGES = 500
MAX_CHARACTERS = 3_000_000
MAX_PAGE_CHARACTERS = 100_000
MAX_WORDS = 600_000

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
_LONGEST_STAMP = 150  # in characters; a scanner or a registry may write this much on a scan
_LEAST_OUTLINES = 100  # a page with no text and this many shapes has its letters drawn as shapes
_LONGEST_PLACEHOLDER = 1000
_VIEWER = re.compile(r"Adobe|Acrobat|PDF viewer")


def read_pdf(data: bytes, *, ocr: bool, languages: Sequence[str]) -> FileText:
    """With *ocr*, scanned pages are read in *languages*."""
    scanner = Scanner(languages) if ocr else None
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadFile("encrypted" if is_locked else "broken") from error
        with closing(document):
            pages, title = _pages(document, scanner), _title(document)
            if not pages:
                raise UnreadFile("broken")
            if _is_placeholder(document, pages[0]):
                raise UnreadFile(
                    "no_text", "The file is an XFA form or a portfolio, which only Adobe Reader shows."
                )
            is_partial = len(pages) < len(document) or any(page.is_scan or page.is_cut for page in pages)
    lengths = [len(page.words) + 1e-9 for page in pages]
    confidence = float(np.average([page.confidence for page in pages], weights=lengths))
    fragments = [
        with_ruled_tables(words, page.rules)
        for page, words in zip(pages, without_line_numbers(pages), strict=True)
    ]
    columns = [
        list(map(with_aligned_tables, reading_order(page))) for page in without_running_text(pages, fragments)
    ]
    return FileText(
        paragraphs(columns), title, is_partial, confidence, advice=scanner.advice if scanner else None
    )


def _pages(document: Any, scanner: Scanner | None) -> list[PdfPage]:
    pages: list[PdfPage] = []
    characters = words = 0
    if document.get_formtype() in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
        document.init_forms()
    for number in range(min(len(document), MAX_PAGES)):
        try:
            with closing(document[number]) as page:
                pages.append(_page(page, document.formenv, scanner))
        except pypdfium2.PdfiumError:
            continue  # the page is missing from the count, which makes the result partial
        characters += sum(len(word.text) for word in pages[-1].words)
        words += len(pages[-1].words)
        if characters > MAX_CHARACTERS or words > MAX_WORDS:
            break
    return pages


def _page(page: Any, form: Any, scanner: Scanner | None) -> PdfPage:
    drawing = Drawing(page)
    drawing.widen_vertical_text()
    with closing(page.get_textpage()) as text:
        count = text.count_chars()
        words, quarters = read_words(text, min(count, MAX_PAGE_CHARACTERS))
    is_scan = count <= _LONGEST_STAMP and (
        drawing.picture_share() > (0.5 if words else 0.1)
        or (not words and drawing.path_count >= _LEAST_OUTLINES)
    )
    if is_scan and scanner and (scanned := scanner.read(page)):
        if len(scanned.words) > 1.5 * len(words):
            return scanned
        is_scan = False
    words += field_words(page, form, quarters, usual_size(words) if words else 12)
    _, top, _, bottom = turned(np.array(page.get_bbox()), quarters)
    return PdfPage(
        words, float(top), float(bottom), drawing.rules(quarters), is_scan, count > MAX_PAGE_CHARACTERS
    )


def _title(document: Any) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _is_placeholder(document: Any, page: PdfPage) -> bool:
    """A dynamic form or a bundle of files has one page, which asks for another viewer."""
    text = " ".join(word.text for word in page.words)
    if len(document) > 1 or len(text) > _LONGEST_PLACEHOLDER:
        return False
    kind = document.get_formtype()
    has_more = (
        kind == raw.FORMTYPE_XFA_FOREGROUND or document.count_attachments() or text.startswith("Please wait")
    )
    return bool(kind == raw.FORMTYPE_XFA_FULL or (has_more and _VIEWER.search(text)))
