"""A row's title, date and attributes, with a link or without."""

from datetime import datetime

import pytest

from scrapy_autoextract import extract_list, extract_rows, is_list
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.extractor import PageExtractor
from scrapy_autoextract.extraction.lists.rows import fields

URL = "https://town.example/tenders"
NOW = datetime(2025, 6, 1)
TITLES = [
    "Repairs to the outer harbour wall",
    "School meals for the autumn term",
    "Street lights on Ferry Road",
    "A new roof for the library",
    "Winter gritting of rural lanes",
    "Cleaning of the market hall",
]
WARDS = ["North", "Quay", "North", "Old Town", "Quay", "Marsh"]
MENU = "<nav><ul>{}</ul></nav>".format(
    "".join(
        f'<li><a href="/{name}/">{name.title()} and services</a></li>'
        for name in ("council", "housing", "roads", "schools", "waste", "parks", "jobs", "tax")
    )
)
HEAD = "<tr><th>Reference</th><th>Title</th><th>Ward:</th><th>Published</th></tr>"
LINK = '<a href="/tender/{n}">{title}</a>'
ROW = "<tr><td>RC/10{n}</td><td>" + LINK + "</td><td>{ward}</td><td>2025-03-1{n}</td></tr>"
PLAIN_ROW = ROW.replace(LINK, "<span>{title}</span>")
FIRST = {"Reference": "RC/100", "Ward": "North", "Published": "2025-03-10"}
PAGER = (
    '<div class="pagination"><button class="active">1</button><button>2</button><button>Next</button></div>'
)


def rows(template, numbers=range(6), **columns):
    return "".join(
        template.format(
            n=n, title=TITLES[n], ward=WARDS[n], **{name: values[n] for name, values in columns.items()}
        )
        for n in numbers
    )


def page(main, language="en"):
    return f'<html lang="{language}"><title>Tenders</title>{MENU}<div><h1>Tenders</h1>{main}</div><footer>Town Hall</footer>'


def column(name, main, language="en"):
    return [row[name] for row in extract_rows(page(main, language), URL, now=NOW)]


@pytest.mark.parametrize(
    "main",
    [
        f"<table>{HEAD}{rows(ROW)}</table>",
        f"<table>{HEAD.replace('th>', 'td>')}{rows(ROW)}</table>",
        f"<div><table><thead>{HEAD}</thead></table></div><div><table><tbody>{rows(ROW)}</tbody></table></div>",
        (HEAD + rows(ROW)).replace("tr>", "div>").replace("th>", "div>").replace("td>", "div>"),
        rows(
            f"<div><h3>{LINK}</h3><p>Reference: RC/10{{n}}</p><p><b>Ward:</b> {{ward}}</p><p>Published：2025-03-1{{n}}</p></div>"
        ),
        rows(
            f"<div><h3>{LINK}</h3><dl><dt>Reference<dd>RC/10{{n}}<dt>Ward<dd>{{ward}}<dt>Published<dd>2025-03-1{{n}}</dl></div>"
        ),
    ],
    ids=["table", "plain header", "header in its own table", "grid", "labels", "terms"],
)
def test_attributes_are_named_by_header_or_label(main):
    entries = extract_list(page(main), URL)

    assert [entry["title"] for entry in entries] == TITLES
    assert entries[0]["attributes"] == FIRST
    assert extract_rows(page(main), URL) == entries


def test_column_with_no_header_is_named_by_its_place():
    template = ROW.replace("{ward}", "{place}")
    found = column("attributes", f"<table>{rows(template, place=['', *WARDS[1:]])}</table>")

    assert found[:2] == [
        {"column 1": "RC/100", "column 4": "2025-03-10"},
        {"column 1": "RC/101", "column 3": "Quay", "column 4": "2025-03-11"},
    ]


def test_two_header_rows_and_spanning_cells():
    head = """<tr><th rowspan=2>Published<th rowspan=2>Title<th colspan=2>Lowest<th colspan=2>Highest</tr>
    <tr><th>Bid<th>Firm<th>Bid<th>Ward</tr>"""
    days = ["<td rowspan=3>2025-03-10</td>", "", "", "<td rowspan=3>2025-03-03</td>", "", ""]
    body = rows(
        f"<tr>{{day}}<td>{LINK}</td><td>1{{n}}</td><td>Acme</td><td>9{{n}}</td><td>{{ward}}</td></tr>",
        day=days,
    )

    found = extract_list(page(f"<table>{head}{body}</table>"), URL)

    assert [entry["datetime"] for entry in found] == ["2025-03-10"] * 3 + ["2025-03-03"] * 3
    assert found[1]["attributes"] == {
        "Published": "2025-03-10",
        "Lowest Bid": "11",
        "Firm": "Acme",
        "Highest Bid": "91",
        "Ward": "Quay",
    }


@pytest.mark.parametrize(
    "template",
    [
        '<tr><td>RC/10{n}</td><td>{title}</td><td>{ward}</td><td><a href="/files/{n}.pdf">PDF</a></td></tr>',
        '<tr><td><a href="/tender/{n}">RC/10{n}</a></td><td>{title}</td><td>{ward}</td><td>2025-03-1{n}</td></tr>',
        '<tr><td><a href="/files/{n}.pdf">25-10{n}</a> - {title}</td></tr>',
    ],
)
def test_title_stands_beside_the_link(template):
    assert column("title", f"<table>{rows(template)}</table>") == TITLES


def test_row_with_two_files_is_one_entry():
    template = """<tr><td>RC/10{n}</td><td>{title}</td><td>2025-03-1{n}</td>
    <td><a href="/files/{n}.pdf">PDF</a></td><td><a href="/files/{n}.doc">DOC</a></td></tr>"""

    assert column("title", f"<table>{rows(template)}</table>") == TITLES


def test_row_with_no_link_is_a_row_but_no_entry():
    main = f"<table>{HEAD}{rows(ROW, [0, 1])}{rows(PLAIN_ROW, [2])}{rows(ROW, [3, 4, 5])}<tr><td colspan=4>6 tenders</td></tr></table>"

    assert column("title", main) == TITLES
    assert [url is None for url in column("url", main)] == [False, False, True, False, False, False]
    assert len(extract_list(page(main), URL)) == 5


@pytest.mark.parametrize(
    "main",
    [
        f"<table>{HEAD}{rows(PLAIN_ROW)}</table>",
        f"<div><table><thead>{HEAD}</thead></table></div><div><table><tbody>{rows(PLAIN_ROW)}</tbody></table></div>",
        "<div>"
        + rows('<div class="card"><h3>{title}</h3><p>Ward: {ward}</p><span>2025-03-1{n}</span></div>')
        + "</div>",
        "<ul>"
        + rows('<li><a href="javascript:show({n})">{title}</a> <span>2025-03-1{n}</span></li>')
        + "</ul>",
        "<table>"
        + HEAD
        + rows(PLAIN_ROW.replace("</tr>", '<td><a href="#">Delete</a></td></tr>'))
        + "</table>",
    ],
    ids=["table", "header in its own table", "cards", "links to a script", "with a button"],
)
def test_list_with_no_links_is_a_list_of_rows(main):
    html = page(main + PAGER)
    extractor = PageExtractor(parse(html, URL), Context(), None)

    assert is_list(html, URL)
    assert extract_list(html, URL) == []
    assert [(found.row["title"], found.row["url"]) for found in extractor.rows] == [
        (title, None) for title in TITLES
    ]
    assert [extractor.tree.text(found.title_node) for found in extractor.rows] == TITLES
    assert all(found.row["datetime"] in extractor.tree.text(found.record) for found in extractor.rows)


def test_header_names_the_title_of_a_row_with_no_link():
    body = rows(
        "<tr><td>Harbour and Coastal Works Authority, {ward} office</td><td>{title}</td><td>2025-03-1{n}</td></tr>"
    )

    assert column("title", f"<table><tr><th>Buyer<th>Subject<th>Date</tr>{body}</table>{PAGER}") == TITLES


def test_last_page_with_one_unlinked_row():
    assert column("title", f"<table>{HEAD}{rows(PLAIN_ROW, [0])}</table>{PAGER}") == TITLES[:1]


def test_article_with_a_table_is_no_list():
    prose = "<p>The council agreed on Monday to put six contracts out to tender, after a long debate about the cost of each.</p>"
    html = f"<title>Six contracts go out to tender</title>{MENU}<article><h1>Six contracts go out to tender</h1>{prose * 4}<table>{HEAD}{rows(PLAIN_ROW)}</table></article>"

    assert not is_list(html, "https://town.example/news/six-contracts-go-out-to-tender")


@pytest.mark.parametrize(
    "main",
    [
        f"<table>{HEAD}</table>",
        "<p>No tenders are open.</p>",
        f"<table>{HEAD}<tr><td colspan=4>No data</td></tr></table>",
        "<ul></ul>",
    ],
)
@pytest.mark.parametrize("menu_tag", ["nav", "div"])
def test_empty_list_gives_nothing(main, menu_tag):
    html = page(main).replace("nav>", f"{menu_tag}>")

    assert extract_list(html, URL) == extract_rows(html, URL) == []


def test_short_list_beats_the_menu():
    template = '<tr><td><a href="/files/{n}.pdf">25-10{n}</a></td><td>{title}</td><td>2025-03-1{n}</td></tr>'

    assert column("title", f"<table>{rows(template, range(3))}</table>") == TITLES[:3]


def test_date_in_the_heading_of_a_group():
    item = f"<li>{LINK}</li>"
    main = f"<h3>Issued 10 March 2025</h3><ul>{rows(item, range(4))}</ul><h3>Issued 3 March 2025</h3><ul>{rows(item, [4, 5])}</ul>"

    assert column("datetime", main) == ["2025-03-10"] * 4 + ["2025-03-03"] * 2


def test_date_of_the_page_is_not_the_rows():
    assert (
        column("datetime", f"<p>Last updated 10 March 2025</p><ul>{rows(f'<li>{LINK}</li>')}</ul>")
        == [None] * 6
    )


def test_day_of_publication_goes_before_a_deadline():
    template = f"<tr><td>{LINK}</td><td>2025-04-2{{n}}</td><td>2025-03-1{{n}}</td></tr>"

    assert (
        column("datetime", f"<table><tr><th>Title<th>Closing date<th>Date</tr>{rows(template)}</table>")[0]
        == "2025-03-10"
    )


@pytest.mark.parametrize(
    ("days", "language", "first"),
    [
        ("10/07/20 25/06/20 01/06/20", "en", "2020-07-10"),
        ("10/07/20 09/25/20 09/01/20", "en-GB", "2020-10-07"),
        ("10/07/20 09/07/20 01/06/20", "en-GB", "2020-07-10"),
        ("20/07/10 20/06/25 20/06/01", "ja", "2020-07-10"),
        ("02/07/2020 11/06/2020 01/06/2020 12/05/2020 03/05/2020", "en", "2020-07-02"),
        ("17_Feb_17 3_Feb_17 20_Jan_17", "en", "2017-02-17"),
        ("17-Feb-68 03-Feb-69 20-Jan-71", "en", "1968-02-17"),
    ],
)
def test_column_settles_order_and_century(days, language, first):
    days = [day.replace("_", " ") for day in days.split()]
    body = rows(f"<tr><td>{LINK}</td><td>{{day}}</td></tr>", range(len(days)), day=days)

    assert column("datetime", f"<table>{body}</table>", language)[0] == first


def test_attributes_are_not_read_unless_wanted(monkeypatch):
    monkeypatch.delattr(fields, "AttributeReader")
    extractor = PageExtractor(
        parse(page(f"<table>{HEAD}{rows(ROW)}</table>"), URL), Context(with_attributes=False), None
    )

    assert [found.row["attributes"] for found in extractor.rows] == [{}] * 6


def test_header_with_one_long_cell_is_no_row():
    header = "<tr><td>Quay and the berth at which the ferry lies<td>Length<td>Depth"
    rows = "".join(f'<tr><td><a href="/quay/{n}">Quay number {n}</a><td>{90 + n}<td>4.{n}' for n in range(8))

    found = extract_rows(f"<table>{header}{rows}</table>")

    assert (len(found), found[0]["attributes"]) == (8, {"Length": "90", "Depth": "4.0"})


def test_badge_on_some_rows_does_not_rename_the_value_after_it():
    badges = ['<span class="flag">New</span> '] * 2 + [""] * 6
    rows = "".join(
        f'<li><h2><a href="/story/{n}">The harbour wall is mended at pier {n}</a></h2> {badge}2024-07-1{n}</li>'
        for n, badge in enumerate(badges)
    )

    entries = extract_list(f"<h1>News</h1><ul>{rows}</ul>", "https://news.example/town/")

    assert [entry["attributes"]["column 2"] for entry in entries] == [f"2024-07-1{n}" for n in range(8)]


def test_only_row_of_a_table_keeps_the_start_of_its_title():
    title = "Mill Pond: survey of the library finds damage"
    head = "<tr><th>Title</th><th>Date</th><th>Stage</th></tr>"
    page = f"<h1>Notices</h1><table>{head}<tr><td>{title}</td><td>2024-05-02</td><td>Open</td></tr></table>"

    assert [row["title"] for row in extract_rows(page, "https://news.example/town/?page=4")] == [title]
