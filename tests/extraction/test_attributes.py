import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.details.attributes import all_pairs
from scrapy_autoextract.extraction.document.page import parse

STORY = "<p>The council seeks a firm to mend the deck of the pier. Work starts in spring, and takes ten weeks.</p>"
WANTED = {"Reference": "RC/041", "Ward": "Mill Pond", "Closing date": "5 July 2020, 12:00"}


def attributes(main, frame=""):
    return extract_detail(
        f"<title>Pier repairs</title><main><h1>Pier repairs</h1>{main}{STORY}</main>{frame}"
    )["attributes"]


@pytest.mark.parametrize(
    ("outer", "row"),
    [
        ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td>{}</td><td>:</td><td>{}</td></tr>"),
        ("<table><tr><th>Field</th><th>Value</th></tr>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
        ("<dl>{}</dl>", "<dt>{}:</dt><dd>{}</dd>"),
        ("<dl>{}</dl>", "<div><dt>{}</dt><dd>{}</dd></div>"),
        ("<p>{}</p>", "{}: {}<br>"),
        ("<p>{}</p>", "{} : {} | "),
        ("<p>{}</p>", "<span><b>{}:</b> {}</span> "),
        ("<ul>{}</ul>", "<li><strong>{}</strong>: <a href='/x'>{}</a></li>"),
        ("<div>{}</div>", "<div>{}:</div><div>{}</div>"),
        ("<ul>{}</ul>", "<li><span>{}</span><span>{}</span></li>"),
    ],
)
def test_each_markup_gives_the_same_pairs(outer, row):
    assert attributes(outer.format("".join(row.format(*pair) for pair in WANTED.items()))) == WANTED


def test_one_record_under_its_column_headers():
    head, values = (
        "".join(f"<{tag}>{text}</{tag}>" for text in texts)
        for tag, texts in (("th", WANTED), ("td", WANTED.values()))
    )

    assert attributes(f"<table><tr>{head}</tr><tr>{values}</tr></table>") == WANTED


def test_table_of_many_records_has_no_pairs():
    rows = "".join(
        f"<tr><td>{ward}</td><td>{len(ward)}</td></tr>" for ward in ("Mill Pond", "Kiln Yard", "Ivy Bridge")
    )

    assert attributes(f"<table><tr><th>Ward</th><th>Piers</th></tr>{rows}</table>") == {}


def test_chinese_form_and_line():
    table = "<table><tr><td>索 引 号</td><td>A-17</td><td>发布机构</td><td>水务局</td></tr><tr><td>名称</td><td colspan=3>码头维修公告</td></tr></table>"

    assert attributes(f"{table}<p>来源：本站 发布时间：2020-07-05 18:54 浏览次数：31</p>") == {
        "索引号": "A-17",
        "发布机构": "水务局",
        "名称": "码头维修公告",
        "来源": "本站",
        "发布时间": "2020-07-05 18:54",
        "浏览次数": "31",
    }


def test_sentences_times_addresses_and_code_are_not_pairs():
    main = """<p>The mayor told the meeting on Monday: we will not wait another year for this.</p>
    <p>Doors open at 18:30</p><p>See https://pier.example/plan</p><pre>port: 80</pre>"""

    assert attributes(main) == {}


def test_labels_of_two_tabs_are_not_a_pair():
    labels = '<label for="tab-1">Linux</label><label for="tab-2">Windows</label>'

    assert (
        attributes(
            f'<div><input id="tab-1" type="radio"><input id="tab-2" type="radio"><div>{labels}</div></div>'
        )
        == {}
    )


def test_menus_footers_and_forms_are_left_out():
    frame = """<nav><p>Language: English</p></nav><footer><p>Phone: 01632 960 441</p></footer>
    <form><p>Name: <input> (required)</p><p>Allowed tags: b, i</p><textarea></textarea></form>"""

    assert attributes("<p>Ward: Mill Pond</p>", frame) == {"Ward": "Mill Pond"}


def test_pair_keeps_its_elements_and_its_several_values():
    tree = parse(
        "<dl><dt>Wards</dt><dd>Mill Pond</dd><dd>Kiln Yard</dd></dl><p><b>Value:</b> <i>£9</i></p>", None
    )

    assert [
        (pair.values, tree.tags[pair.label_node], tree.tags[pair.value_node]) for pair in all_pairs(tree)
    ] == [
        (("Mill Pond", "Kiln Yard"), "dt", "dd"),
        (("£9",), "b", "i"),
    ]
