import os
import shutil
from contextlib import closing
from textwrap import wrap

import numpy as np
import pypdfium2
import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.details.files.pdf import scans
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read_document
from tests.extraction.pdfs import FIRST, SECOND, pdf, text

needs_tesseract = pytest.mark.skipif(
    not (shutil.which("tesseract") or os.environ.get("CI")), reason="Tesseract is not installed"
)


def scan(words, quarters=0):
    """Return the drawing of a page that holds only a picture of *words*."""
    drawing = text(60, 90, ["Pier shut"], 22) + text(60, 130, wrap(words, 50), 12)
    with closing(pypdfium2.PdfDocument(pdf(drawing))) as document:
        pixels = document[0].render(2.5, grayscale=True).to_numpy().squeeze()[100:700].copy()
    height, width = (pixels := np.rot90(pixels, quarters)).shape
    picture = f"BI /W {width} /H {height} /BPC 8 /CS /G /F /AHx ID {pixels.tobytes().hex()}> EI"
    return f"q {width / 2.5} 0 0 {height / 2.5} 0 100 cm {picture} Q"


@needs_tesseract
@pytest.mark.parametrize("quarters", [0, 1, 2])
def test_scan_is_read_whichever_way_up_it_is(quarters):
    detail = extract_detail(pdf(scan(f"{FIRST} {SECOND}", quarters)))

    assert (detail["status"], detail["title"], detail["content"]) == ("ok", "Pier shut", f"{FIRST} {SECOND}")
    assert 0.8 < detail["confidence"] < 1


def test_scan_is_left_alone_on_request():
    assert extract_detail(pdf(scan(FIRST)), ocr=False)["status"] == "no_text"
    assert extract_detail(pdf(text(60, 200, wrap(FIRST, 60)), scan(SECOND)), ocr=False)["status"] == "partial"


def test_without_tesseract_the_message_says_what_to_install(monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")

    assert extract_detail(pdf(scan(FIRST)))["status"] == "no_text"
    assert "tesseract-ocr" in caplog.text


@needs_tesseract
def test_pages_past_the_budget_make_the_file_partial(monkeypatch, caplog):
    monkeypatch.setattr(scans, "MAX_SCANNED_PAGES", 1)

    detail = extract_detail(pdf(scan(FIRST), scan(SECOND)))

    assert (detail["status"], detail["content"]) == ("partial", FIRST)
    assert "up to 1 pages" in caplog.text


@needs_tesseract
def test_language_that_tesseract_lacks_is_named():
    result = read_document(pdf(scan(FIRST)), None, ExtractionRequest("detail", frozenset(), language="zu"))

    assert result.detail["content"] == FIRST
    assert "'zu'" in result.advice
