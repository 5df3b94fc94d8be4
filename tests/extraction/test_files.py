import io
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from textwrap import wrap

import docx
import pytest
from scrapy.http import Response

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.details.files import (
    FileOptions,
    file_kind,
    office_limits,
    read_file,
    reading,
)
from scrapy_autoextract.extraction.details.files.pdf import reading as pdf_reader
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.types.results import DETAIL_FIELDS
from tests.extraction.pdfs import FIRST, SECOND, pdf, text


def notice():
    return pdf(
        text(60, 90, ["Pier shut"], 18)
        + text(60, 125, ["5 July 2020"])
        + text(60, 150, [*wrap(FIRST, 70), "", *wrap(SECOND, 70)])
    )


def word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour Office"
    document.add_heading("Pier shut", 0)
    document.add_paragraph("5 July 2020")
    document.add_paragraph(FIRST).add_run(" <Take care>").bold = True
    document.add_heading("Details", 1)
    document.add_paragraph("Bring your ticket", "List Bullet")
    table = document.add_table(2, 2)
    for cell, value in zip(
        [cell for row in table.rows for cell in row.cells], ["Ward", "Mill Pond", "Cost", "£900"], strict=True
    ):
        cell.text = value
    document.save(file := io.BytesIO())
    return file.getvalue()


def with_row(data, title, day):
    entry = {"title": title, "datetime": day}
    return read_file(
        data, "https://town.example/1.pdf", Context(entry=entry), frozenset(DETAIL_FIELDS), FileOptions()
    ).detail


def test_pdf_reads_like_a_page_in_every_format():
    detail = extract_detail(notice(), formats=["html", "markdown"])

    assert (detail["title"], detail["datetime"], detail["status"]) == ("Pier shut", "2020-07-05", "ok")
    assert detail["content"] == f"5 July 2020\n{FIRST}\n{SECOND}"
    assert f"<p>{FIRST}</p>" in detail["content_html"]
    assert f"{FIRST}\n\n{SECOND}" in detail["content_markdown"]
    assert tuple(detail) == DETAIL_FIELDS
    assert extract_detail(Response("https://town.example/1", body=notice()))["content"] == detail["content"]


def test_two_columns_drawn_row_by_row_are_read_one_after_the_other():
    rows = zip_longest(wrap(FIRST, 36), wrap(SECOND, 36), fillvalue="")
    columns = "".join(
        text(60, 150 + 12 * n, [left]) + text(310, 150 + 12 * n, [right])
        for n, (left, right) in enumerate(rows)
    )
    detail = extract_detail(pdf(text(60, 90, ["Pier shut for a week of repairs"], 18) + columns))

    assert (detail["title"], detail["content"]) == ("Pier shut for a week of repairs", f"{FIRST}\n{SECOND}")


def test_paragraph_runs_over_pages_without_headers_and_page_numbers():
    lines = wrap(f"{FIRST} {SECOND}", 52)
    pages = [
        text(60, 40, [f"Harbour Office, sheet {n + 1}"])
        + text(60, 100, lines[2 * n : 2 * n + 2 + 9 * (n == 2)])
        + text(290, 800, [f"- {n + 1} -"])
        for n in range(3)
    ]

    assert extract_detail(pdf(*pages))["content"] == f"{FIRST} {SECOND}"


def test_split_word_is_mended_and_a_compound_keeps_its_hyphen():
    lines = [
        "The north-east quay takes all passen-",
        "gers this week, and only the north-",
        "east gate is open.",
    ]

    assert (
        extract_detail(pdf(text(60, 100, lines)))["content"]
        == "The north-east quay takes all passengers this week, and only the north-east gate is open."
    )


def test_chinese_lines_join_with_no_space_and_the_closing_date_counts():
    first, second = (
        "码头因维修桥面关闭至下周一，期间渡轮改从北岸发船，班次不变，请乘客提前安排出行。",
        "特此通知。",
    )
    detail = extract_detail(
        pdf(
            text(150, 90, ["关于码头关闭的通知"], 18)
            + text(60, 150, [*wrap(first, 16), second, "二〇二〇年七月五日"])
        )
    )

    assert (detail["title"], detail["datetime"], detail["language"]) == (
        "关于码头关闭的通知",
        "2020-07-05",
        "zh",
    )
    assert detail["content"].splitlines()[:2] == [first, second]


def test_row_of_the_list_settles_the_date_and_beats_a_letterhead():
    data = pdf(
        text(60, 90, ["HARBOUR OFFICE"], 18) + text(60, 125, ["05/07/2020"]) + text(60, 150, wrap(FIRST, 70))
    )
    detail = with_row(data, "Closure of the pier", "2020-07-05")

    assert (detail["title"], detail["datetime"]) == ("Closure of the pier", "2020-07-05")
    assert with_row(notice(), "Download", None)["title"] == "Pier shut"


def test_docx_keeps_its_structure_and_its_text_stays_text():
    detail = extract_detail(word_file(), formats=["html", "markdown"])

    assert (detail["title"], detail["datetime"], detail["status"]) == ("Pier shut", "2020-07-05", "ok")
    assert detail["content"].splitlines() == [
        "5 July 2020",
        f"{FIRST} <Take care>",
        "Details",
        "Bring your ticket",
        "Ward\tMill Pond",
        "Cost\t£900",
    ]
    assert "&lt;Take care&gt;</strong>" in detail["content_html"]
    assert "## Details\n\n- Bring your ticket" in detail["content_markdown"]
    assert detail["attributes"] == {"Ward": "Mill Pond", "Cost": "£900"}


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"
UNREAD = {
    "scan": ("no_text", lambda: pdf("0 0 500 700 re f")),
    "locked pdf": ("encrypted", lambda: pdf(text(60, 90, ["Secret"]), trailer=LOCK)),
    "locked docx": (
        "encrypted",
        lambda: b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"),
    ),
    "cut pdf": ("broken", lambda: notice()[:60]),
    "cut docx": ("broken", lambda: word_file()[:9000]),
}


@pytest.mark.parametrize(("status", "make"), UNREAD.values(), ids=UNREAD)
def test_file_that_gives_no_text_says_why_and_keeps_its_row(status, make):
    detail = with_row(make(), "Closure of the pier", "2020-07-05")

    assert (detail["status"], detail["content"], detail["confidence"]) == (status, None, 0)
    assert (detail["title"], detail["datetime"]) == ("Closure of the pier", "2020-07-05")


def test_limits(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 1)
    detail = extract_detail(pdf(text(60, 200, wrap(FIRST, 70)), text(60, 200, wrap(SECOND, 70))))
    assert (detail["status"], detail["content"]) == ("partial", FIRST)

    monkeypatch.setattr(office_limits, "MAX_XML_BYTES", 2 * len(word_file()))
    assert extract_detail(word_file())["status"] == "too_large"

    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 100)
    assert extract_detail(notice())["status"] == "too_large"


def test_file_kind():
    with zipfile.ZipFile(bundle := io.BytesIO(), "w") as archive:
        archive.writestr("notice.docx", word_file())

    assert list(map(file_kind, [notice(), word_file(), rb"{\rtf1 Hi}", b"a;b\r\n1;2"])) == [
        "pdf",
        "office",
        "office",
        "csv",
    ]
    others = [
        bundle.getvalue(),
        b"<p>a,b\n1,2",
        b"Dear all, hello.\nGoodbye, then.",
        b'{"a":1,\n"b":2,\n"c":3}',
        b"",
    ]
    assert set(map(file_kind, others)) == {None}


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"<b>Warning</b>: headers already sent\n"])
def test_pdf_with_bytes_before_its_header(start):
    assert extract_detail(start + notice())["title"] == "Pier shut"


@pytest.mark.parametrize("make", [notice, word_file])
def test_damaged_file_never_raises(make):
    chance, whole = random.Random(1), make()
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(8, len(data))] = chance.randrange(256)

        assert tuple(extract_detail(bytes(data))) == DETAIL_FIELDS


def test_pdfs_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        assert {detail["title"] for detail in pool.map(extract_detail, [notice()] * 16)} == {"Pier shut"}


def test_libraries_load_on_first_need():
    code = "import sys, scrapy_autoextract as a; a.extract_detail(b'<p>Hi'); print({'pypdfium2', 'anydoc'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
