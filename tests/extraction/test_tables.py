"""A table's header, orientation and cells, however the site marks them."""

import pytest

from scrapy_autoextract import extract_list, extract_rows

URL = "https://town.example/allotments/"
HEADER = ["Garden", "District", "Plots", "Opened"]
BODY = [
    ["Linden Meadow", "South", "48", "2011-04-02"],
    ["Gasworks Corner", "Centre", "16", "2014-05-17"],
    ["Heron Bank", "West", "122", "1998-03-28"],
    ["Tanners Field", "South", "35", "2019-09-07"],
    ["Railway Strip", "North", "9", "2021-06-12"],
    ["Abbey Orchard", "Centre", "64", "2005-10-01"],
]
EXPECTED = [dict(zip(HEADER, row, strict=True)) for row in BODY]


def row(cells, form="<td>{}</td>", wrapper="<tr>{}</tr>"):
    return wrapper.format("".join(map(form.format, cells)))


def page(content):
    return (
        f"<nav><a href='/'>Home</a> <a href='/help/'>Help</a></nav><main><h1>Allotments</h1>{content}</main>"
    )


def values(table, first="Garden", read=extract_rows):
    return [{first: found["title"], **found["attributes"]} for found in read(page(table), URL)]


ROWS = "".join(map(row, BODY))
MARKED = row(HEADER, "<th>{}</th>")


@pytest.mark.parametrize("form", ["<td>{}</td>", "<td><strong>{}</strong></td>", "<th>{}</th>"])
def test_header_is_found_and_its_repeat_is_no_row(form):
    header = row(HEADER, form)
    table = header + "".join(map(row, BODY[:4])) + header + "".join(map(row, BODY[4:]))

    assert values(f"<table>{table}</table>") == EXPECTED


def test_first_row_of_a_table_with_no_header_is_a_row():
    assert [each["Garden"] for each in values(f"<table>{ROWS}</table>")] == [cells[0] for cells in BODY]


def test_totals_in_the_head_name_no_column():
    totals = row(["All gardens", "", "294", ""], "<th>{}</th>")

    assert values(f"<table><thead>{MARKED}{totals}</thead>{ROWS}</table>") == EXPECTED


def test_two_header_rows_of_plain_cells():
    upper = '<tr><td rowspan="2">Garden</td><td colspan="2">Plots</td><td colspan="2">Sheds</td></tr>'
    body = "".join(row([cells[0], cells[2], n, n + 3, 1]) for n, cells in enumerate(BODY))

    first = values(f"<table>{upper}{row(['Let', 'Free'] * 2)}{body}</table>")[0]

    assert first == {
        "Garden": "Linden Meadow",
        "Plots Let": "48",
        "Plots Free": "0",
        "Sheds Let": "3",
        "Sheds Free": "1",
    }


@pytest.mark.parametrize("label", ["<th>{}</th>", "<td><b>{}</b></td>"])
def test_table_with_a_record_in_each_column(label):
    table = "".join(
        row(cells, wrapper=f"<tr>{label.format(name)}{{}}</tr>")
        for name, *cells in zip(HEADER, *BODY, strict=True)
    )

    assert values(f"<table>{table}</table>") == EXPECTED
    assert extract_rows(page(f"<table>{table}</table>"), URL)[1]["datetime"] == "2014-05-17"


@pytest.mark.parametrize("read", [extract_rows, extract_list])
def test_grid_of_divs_with_aria_roles(read):
    wrapper = '<div role="row">{}</div>'
    head = row(HEADER, '<div role="columnheader"><button>{}</button></div>', wrapper)
    name = '<a href="/allotments/{1}">{0}</a>' if read is extract_list else "{0}"
    body = "".join(
        row([name.format(first, 700 + n), *rest], '<div role="gridcell">{}</div>', wrapper)
        for n, (first, *rest) in enumerate(BODY)
    )
    grid = f'<div role="grid"><div role="rowgroup">{head}</div><div role="rowgroup">{body}</div></div>'

    assert values(grid, read=read) == EXPECTED


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('<img src="/a.png" alt="Ja">', "Ja"),
        ('<svg role="img"><title>Available</title></svg>', "Available"),
        ('<i class="fa fa-check"></i>', "yes"),
        ('<img src="/i/red-cross.gif">', "no"),
        ('<input type="checkbox" checked disabled>', "yes"),
        ("✓", "✓"),
        ('<span class="sortkey">0007</span>Seven taps', "Seven taps"),
        ('<span style="display:none">0007</span>Seven taps', "Seven taps"),
        ("Mains<br>and well", "Mains and well"),
        ('<input type="checkbox">', None),
    ],
)
def test_cell_gives_what_it_shows(cell, value):
    table = row([*HEADER, "Water"], "<th>{}</th>") + "".join(row([*cells, cell]) for cells in BODY)

    assert [each.get("Water") for each in values(f"<table>{table}</table>")] == [value] * len(BODY)


def test_name_of_two_lines_is_one_title():
    table = MARKED + "".join(row([first.replace(" ", "<br>"), *rest]) for first, *rest in BODY)

    assert values(f"<table>{table}</table>") == EXPECTED


@pytest.mark.parametrize(("price", "currency"), [("£{}.50", "GBP"), ("{},50 €", "EUR"), ("${}.50", "CAD")])
def test_price_has_its_currency(price, currency):
    table = row([*HEADER, "Rent"], "<th>{}</th>") + "".join(row([*cells, price.format(20)]) for cells in BODY)

    rows = extract_rows(page(f"<table>{table}</table>"), "https://town.example.ca/allotments/")

    assert {(each["price"], each["currency"]) for each in rows} == {("20.50", currency)}


def test_linked_entries_in_the_columns_of_a_table():
    linked = [
        [f'<a href="/allotments/{700 + n}">{first}</a>', *rest] for n, (first, *rest) in enumerate(BODY)
    ]
    table = "".join(
        row(cells, wrapper=f"<tr><th>{name}</th>{{}}</tr>")
        for name, *cells in zip(HEADER, *linked, strict=True)
    )

    assert values(f"<table>{table}</table>", read=extract_list) == EXPECTED
