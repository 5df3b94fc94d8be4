from itertools import pairwise
from textwrap import wrap

import pytest

from scrapy_autoextract import extract_detail
from tests.extraction.pdfs import FIRST, SECOND, pdf, text

HEAD = text(60, 60, ["Awards of the month"], 18)


def lines(xs, ys):
    across = "".join(f"{xs[0]} {842 - y} m {xs[-1]} {842 - y} l " for y in ys)
    return across + "".join(f"{x} {842 - ys[0]} m {x} {842 - ys[-1]} l " for x in xs) + "S\n"


def shading(xs, ys):
    return (
        "0.8 g "
        + "".join(
            f"{left} {842 - bottom} {right - left - 1} {bottom - top - 1} re "
            for left, right in pairwise(xs)
            for top, bottom in pairwise(ys)
        )
        + "f 0 g\n"
    )


def rows_of(drawing):
    markdown = extract_detail(pdf(HEAD + drawing), formats=["markdown"])["content_markdown"]
    return [
        row[2:-2].split(" | ") for row in markdown.splitlines() if row.startswith("|") and "---" not in row
    ]


@pytest.mark.parametrize("draw", [lines, shading])
def test_ruled_cells_of_several_lines_stay_whole(draw):
    cells = (
        text(62, 112, ["Contract"])
        + text(152, 112, ["Supplier"])
        + text(62, 132, ["Repair of the", "North Pier"])
    )
    cells += text(152, 132, ["Millbrook", "Paving"])

    assert rows_of(draw([60, 150, 240], [100, 120, 150]) + cells) == [
        ["Contract", "Supplier"],
        ["Repair of the North Pier", "Millbrook Paving"],
    ]


def test_rows_of_figures_with_no_line_between_them_are_parted():
    cells = text(62, 112, ["Ward"]) + text(152, 112, ["Cost"])
    cells += text(62, 132, ["North", "South"]) + text(152, 132, ["900", "450"])

    assert rows_of(lines([60, 150, 240], [100, 120, 150]) + cells) == [
        ["Ward", "Cost"],
        ["North", "900"],
        ["South", "450"],
    ]


def test_aligned_table_keeps_empty_cells_and_a_label_that_wraps():
    columns = (
        ["Work", "Repair of the", "north pier", "Lamps"],
        ["Days", "12", "", ""],
        ["Cost", "900", "", "450"],
    )

    assert rows_of("".join(text(60 + 150 * n, 120, column) for n, column in enumerate(columns))) == [
        ["Work", "Days", "Cost"],
        ["Repair of the north pier", "12", "900"],
        ["Lamps", "", "450"],
    ]


def test_frame_around_a_page_is_no_table():
    assert rows_of(lines([40, 550], [30, 80, 800]) + text(60, 120, wrap(FIRST, 60))) == []


def test_text_beside_a_charts_labels_stays_a_paragraph():
    drawing = text(60, 120, ["900", "600", "300", "0"]) + text(250, 120, wrap(FIRST, 42))

    assert FIRST in extract_detail(pdf(HEAD + drawing))["content"]


@pytest.mark.parametrize(
    ("rotation", "matrix"), [(90, "0 1 -1 0 842 0"), (180, "-1 0 0 -1 595 842"), (270, "0 -1 1 0 -300 842")]
)
def test_turned_page_is_read_from_its_first_line(rotation, matrix):
    drawing = f"{matrix} cm " + text(60, 300, wrap(FIRST, 60))

    assert extract_detail(pdf(drawing, page=f"/Rotate {rotation}"))["content"] == FIRST


def test_filled_form_gives_its_values_beside_their_labels():
    fields = [
        "<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(Millbrook Paving)/Rect[200 718 400 732]>>",
        "<</Type/Annot/Subtype/Widget/FT/Btn/T(b)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[200 688 212 702]>>",
    ]
    labels = text(60, 120, ["Supplier"]) + text(60, 150, ["Insured"])
    data = pdf(
        HEAD + labels, page="/Annots[5 0 R 6 0 R]", catalog="/AcroForm<</Fields[5 0 R 6 0 R]>>", more=fields
    )

    assert extract_detail(data)["content"] == "Supplier\tMillbrook Paving\nInsured\t☒"


def test_placeholder_is_no_body(caplog):
    detail = extract_detail(pdf(text(60, 90, ["Please wait...", "Your PDF viewer cannot show this form."])))

    assert (detail["status"], detail["content"]) == ("no_text", None)
    assert "XFA form" in caplog.text


def test_exponent_does_not_run_into_its_number():
    drawing = (
        text(60, 120, ["The area is 10"]) + text(144, 116, ["4"], 6) + text(154, 120, ["square metres."])
    )

    assert extract_detail(pdf(HEAD + drawing))["content"] == "The area is 10⁴ square metres."


def test_line_numbers_are_dropped():
    numbers = text(30, 200, [f"{n:>2}" for n in range(1, 26)])

    detail = extract_detail(pdf(*(numbers + text(60, 200, wrap(each, 60)) for each in (FIRST, SECOND))))

    assert detail["content"].split() == f"{FIRST} {SECOND}".split()


def test_title_is_on_the_first_page_and_the_day_of_creation_is_no_date():
    pages = (
        HEAD + text(60, 200, wrap(FIRST, 60)),
        text(60, 200, ["Preface"], 30) + text(60, 250, wrap(SECOND, 60)),
    )

    detail = extract_detail(pdf(*pages, trailer="/Info<</CreationDate(D:20200705120000)>>"))

    assert (detail["title"], detail["datetime"]) == ("Awards of the month", None)


def test_characters_with_no_meaning_lower_the_confidence():
    clean = HEAD + text(60, 120, wrap(FIRST, 60))

    spoilt = extract_detail(pdf(clean + text(60, 200, ["a\x01b c\x01d e\x01f"])))

    assert 0.5 < spoilt["confidence"] < extract_detail(pdf(clean))["confidence"]
