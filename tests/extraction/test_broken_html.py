import pytest

from scrapy_autoextract import extract_list
from scrapy_autoextract.extraction.document.excess_attributes import MAX_ATTRIBUTES
from scrapy_autoextract.extraction.document.page import parse

URL = "https://town.example/notices/"


@pytest.mark.parametrize("attribute", ["a{} ", 'a{}="1"', "a{}='>' ", 'a{} = "<b>"\n', "a{}/", "a{}=x "])
def test_excess_attributes_are_dropped_and_the_page_is_read(attribute):
    crowd = "".join(map(attribute.format, range(200_000)))
    tree = parse(f'<p>Before</p><div class="kept" {crowd}>Inside</div><p id=last>After</p>', URL)

    (div,) = tree.find("div")
    assert len(tree.attrs(div)) == MAX_ATTRIBUTES
    assert tree.attr(div, "class") == "kept"
    assert tree.line_texts == ["Before", "Inside", "After"]


def test_script_that_looks_like_a_crowded_tag_is_kept_whole():
    code = "if (a<b) { " + "go ( ) ; " * 2000 + "}"
    tree = parse(f"<script>{code}</script><p>Text</p>", URL)

    assert tree.raw_text(tree.find("script")[0]) == code


@pytest.mark.parametrize("count", [30, 1500])
@pytest.mark.parametrize(
    ("wrapper", "row"),
    [
        ("table", "<tr><td><font size=2><b>{date}<td><font size=2><font color=red>{link}"),
        ("ul", "<li><font size=2>{link} {date}"),
    ],
)
def test_rows_with_unclosed_tags_are_siblings(wrapper, row, count):
    titles = [f"Road works on route {n} start soon" for n in range(count)]
    rows = "".join(
        row.format(link=f'<a href="/n/{n}.html">{title}</a>', date=f"2024-03-{n % 28 + 1:02}")
        for n, title in enumerate(titles)
    )

    entries = extract_list(f"<h1>Notices</h1><{wrapper}>{rows}</{wrapper}>", URL)

    assert [entry["title"] for entry in entries] == titles
    assert [entry["datetime"] for entry in entries] == [f"2024-03-{n % 28 + 1:02}" for n in range(count)]


def test_cells_with_no_row_get_one():
    tree = parse("<table><td>a</td><td>b</td></tr><tr><td>c</td></tr><td>d</td></table>", URL)

    assert [tree.text(row) for row in tree.find("tr")] == ["a b", "c", "d"]


def test_table_in_a_cell_stays_there():
    tree = parse(
        "<table><form><tr><td><font><table><tr><td>in</td></tr></table></font></td></tr></table>", URL
    )

    outer, inner = tree.find("tr")
    assert outer < inner < tree.ends[outer]
