import pickle

import pytest

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.hints import HintError
from scrapy_autoextract.extraction.hints.css import select
from scrapy_autoextract.extraction.hints.files import append, read_file, read_tables
from scrapy_autoextract.extraction.hints.next_link import hinted_pager, next_selector
from scrapy_autoextract.extraction.hints.selectors import Selectors
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read
from scrapy_autoextract.options.settings import RunOptions
from tests.sites import article, day, frame, listing, paragraphs, title

URL = "https://news.example/news/"
NOTICES = '<aside><ul id="notices">{}</ul></aside>'.format(
    "".join(
        f'<li><a href="/n/{n}">Road closure notice {n}</a> <a href="/u/{n}">Clerk</a></li>' for n in (1, 2, 3)
    )
)
FILE = """\
# Gazette
version = 1

[[hint]]
site = "news.example"
list = "#notices"
extra.price = { css = "p", after = "价格：" }
"""


def hints(*tables):
    return read_tables({"version": 1, "hint": list(tables)})


def hinted(html, role, **table):
    return read(
        parse(html, URL), ExtractionRequest(role, RunOptions().wanted, hint=hints(table).for_page(URL))
    )


def paths(reading):
    return [entry["url"].removeprefix("https://news.example") for entry in reading.entries]


@pytest.mark.parametrize("selector", ["#notices", "#notices li", "#notices a:first-child"])
def test_list_hint_names_a_region_its_records_or_its_links(selector):
    reading = hinted(listing([5, 4, 3, 2], "/news/page/2/", NOTICES), "auto", list=selector)

    assert paths(reading) == ["/n/1", "/n/2", "/n/3"]
    assert reading.entries[0]["title"] == "Road closure notice 1"
    assert (reading.next_page, reading.stale_hints) == (URL + "page/2/", [])


def test_list_hint_of_several_selectors_keeps_page_order():
    reading = hinted(listing([2, 1], after=NOTICES), "list", list=["#notices", "h2 a", ".lead a"])

    assert paths(reading) == ["/story/2.html", "/story/1.html", "/n/1", "/n/2", "/n/3"]
    assert not reading.stale_hints


@pytest.mark.parametrize("selector", ["a.go", "p.turn", "a.go b"])
def test_next_hint_names_the_link_or_what_is_round_or_in_it(selector):
    turn = '<p class="turn"><a class="go" href="/x/beta"><b>Onward</b></a></p>'

    assert (
        hinted(listing([3, 2, 1], after=turn), "list", next=selector).next_page
        == "https://news.example/x/beta"
    )


def test_next_hint_with_no_address_is_a_control_unless_it_is_disabled():
    page = listing([3, 2, 1], after="<button>Search</button><button id='go' {}>Onward</button>")

    assert hinted(page.format(""), "list", next="#go").control == ("button", 1)
    assert hinted(page.format("disabled"), "list", next="#go").control is None


def test_next_hint_is_not_stale_on_the_last_page():
    assert hinted(listing([3, 2, 1]), "list", next="a.go").stale_hints == []


@pytest.mark.parametrize(
    ("name", "rule", "value"),
    [
        ("title", ".real", "The real headline"),
        ("datetime", ".when", "2019-03-04 10:15:00"),
        ("modified", {"css": ".when", "attribute": "data-edited"}, "2019-05-06"),
        ("authors", ".who b", ["Desk one", "Desk two"]),
        ("source", {"css": ".credit", "after": "From:", "before": "("}, "Wire service"),
        ("image", "figure", "https://news.example/big.jpg"),
        ("content", ".credit", "From: Wire service (abridged)"),
    ],
)
def test_field_hint_overrides_its_field_and_no_other(name, rule, value):
    page = article(1, after="""<div class="real">The real headline</div><i class="when" data-edited="2019-05-06">4 March 2019, 10:15</i>
        <div class="who"><b>Desk one</b><b>Desk two</b></div><div class="credit">From: Wire service (abridged)</div>
        <figure><img src="/blank.gif" data-src="/big.jpg"></figure>""")  # fmt: skip
    plain, detail = hinted(page, "detail").detail, hinted(page, "detail", **{name: rule}).detail

    assert detail[name] == value != plain[name]
    assert all(detail[other] == plain[other] for other in {"title", "datetime", "content"} - {name})


def test_drop_hint_takes_text_from_the_body_and_links_from_the_list():
    body = hinted(article(1), "detail", drop=".content p:nth-child(2)").detail["content"]
    entries = hinted(listing([4, 3, 2, 1]), "list", drop=".post:first-child")

    assert body == "\n".join(paragraphs(1)[::2])
    assert paths(entries) == [f"/story/{n}.html" for n in (3, 2, 1)]


@pytest.mark.parametrize(
    ("zone", "written", "expected"),
    [
        ("Europe/Berlin", "2024-07-05 18:30", "2024-07-05 18:30:00+02:00"),
        ("Europe/Berlin", "2024-01-05 18:30", "2024-01-05 18:30:00+01:00"),
        ("UTC-3:30", "2024-07-05 18:30", "2024-07-05 18:30:00-03:30"),
        ("+08:00", "2024-07-05T18:30:00-04:00", "2024-07-05 18:30:00-04:00"),
        ("+08:00", "2024-07-05", "2024-07-05"),
    ],
)
def test_timezone_hint_is_for_times_that_state_no_zone(zone, written, expected):
    detail, entries = (page.replace(day(1), written) for page in (article(1), listing([3, 2, 1])))

    assert hinted(detail, "detail", timezone=zone).detail["datetime"] == expected
    assert hinted(entries, "list", timezone=zone).entries[-1]["datetime"] == expected


def test_hint_that_matches_nothing_is_noted_and_the_automatic_result_used():
    stale = {"list": "#gone", "next": ".gone", "title": "h6", "content": "#lost", "extra": {"pay": ".pay"}}

    entries = hinted(listing([3, 2, 1], "/news/page/2/"), "auto", **stale)
    story = hinted(article(1), "auto", **stale)

    assert (len(entries.entries), entries.next_page) == (3, URL + "page/2/")
    assert entries.stale_hints == ['list = "#gone"', 'next = ".gone"']
    assert (story.detail["title"], story.detail["content"]) == (title(1), "\n".join(paragraphs(1)))
    assert story.extra == {"pay": None}
    assert story.stale_hints == ['content = "#lost"', 'title = "h6"', 'extra.pay = ".pay"']


@pytest.mark.parametrize(
    ("scope", "url", "applies"),
    [
        ({"site": "news.example"}, "https://WWW.news.example/a", True),
        ({"site": "https://www.News.example/"}, "http://sport.news.example:8000/a", True),
        ({"site": "news.example"}, "https://fakenews.example/", False),
        ({"site": "news.example"}, "https://other.example/news.example", False),
        ({"site": "news.example:8000"}, "https://news.example/", False),
        ({"site": "bücher.example"}, "https://xn--bcher-kva.example/", True),
        ({"site": "news.example", "url": r"/jobs/\d"}, "https://news.example/jobs/7", True),
        ({"site": "news.example", "url": r"/jobs/\d"}, "https://news.example/jobs/", False),
        ({"site": "news.example"}, None, False),
        ({}, None, True),
    ],
)
def test_hint_is_for_its_site_and_pattern(scope, url, applies):
    assert (hints(scope | {"title": "h2"}).for_page(url) is not None) == applies


def test_later_hint_wins_but_drops_add_up():
    hint = hints({"list": "ol", "next": "a", "drop": ".ad"}, {"list": "ul", "drop": ".box"}).for_page(URL)

    assert (hint.entries, hint.next, hint.drop) == (("ul",), ("a",), (".ad", ".box"))
    assert pickle.loads(pickle.dumps(hint)) == hint  # worker processes are sent it


SAVED = {
    "bom": FILE.encode("utf-8-sig"),
    "utf-16": FILE.encode("utf-16"),
    "crlf": FILE.replace("\n", "\r\n").encode(),
    "cr": FILE.replace("\n", "\r").encode(),
    "no final newline": FILE.rstrip().encode(),
    "pasted twice": (FILE + FILE).encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_file_is_read_and_added_to_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "hints.toml").write_bytes(data)

    append(path, '[[hint]]\ntitle = "h2.标题"\n')

    expected = hints(
        {"list": "#notices", "title": "h2.标题", "extra": {"price": {"css": "p", "after": "价格："}}}
    )
    assert read_file(path).for_page(URL) == expected.for_page(URL)
    assert path.read_bytes().startswith(data)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('titel = "h1"', "unknown key 'titel'; did you mean title"),
        ('List = "ul"', "did you mean list"),
        ('list = "div["', "expected a CSS selector"),
        ('list = ":is(li"', "expected a CSS selector"),
        ('list = "//div/a"', "expected a CSS selector"),
        ('title = "h1::text"', "expected a CSS selector"),
        ("title = h1", 'straight "quotes"'),
        ("title = “h1”", 'straight "quotes"'),
        (r'url = "\d+"', "single quotes"),
        ('url = "(a"', "expected a regular expression"),
        ('url = "a{99999999999}"', "expected a regular expression"),
        ("render = true", "one of auto, always, never"),
        ('timezone = "Mars/Olympus"', "Asia/Shanghai"),
        ('timezone = "+25:00"', "Asia/Shanghai"),
        ('site = "news.example/world"', "a path goes in url"),
        ('extra.pay = { after = "Pay" }', "a table with css"),
        ("version = 2", "upgrade"),
        ('version = "1"', "no quotes"),
        ('title =\u00a0"h1"', "no-break"),
    ],
)
def test_bad_file_is_refused_with_line_and_cause(tmp_path, line, cause):
    (path := tmp_path / "hints.toml").write_text(f"{FILE}\n[[hint]]\nnext = 'a'\n{line}\n", encoding="utf-8")

    with pytest.raises(HintError, match=rf"hints\.toml, line 11: .*{cause}"):
        read_file(path)


def test_file_with_no_version_is_refused(tmp_path):
    (path := tmp_path / "hints.toml").write_text('[[hint]]\nlist = "ul"\n')

    with pytest.raises(HintError, match="line 1: expected version = 1"):
        read_file(path)


def test_selector_of_each_element_finds_it_alone():
    odd = """<div id="1a" class="md:flex a.b"><o:p>x</o:p><o:p>y</o:p><p id="twice"></p><p id="twice"></p>
        <b itemprop="it's"></b><b class="新闻"></b><B CLASS="Big"></B></div>"""
    tree = parse(frame(odd + NOTICES) + "<p>after the end</p>", URL)
    selectors = Selectors(tree)

    for node in range(tree.size):
        assert select(tree, selectors.only(node)) == [node], selectors.only(node)


def test_selector_leaves_out_names_that_will_not_last():
    tree = parse(
        '<div id="post-4711" class="css-1x2y3z sc-a1 kgCnvb active story"><p>a</p></div><div><p>b</p></div>',
        URL,
    )

    assert Selectors(tree).only(tree.find("p")[0]) == "div.story p"


@pytest.mark.parametrize("label", ["Older\n  posts", "Older&nbsp;posts", "Older<br>posts", "Older\x01 posts"])
def test_selector_by_label_finds_the_link_however_the_label_is_spaced(label):
    tree = parse(f'<p><a href="/1">Newer posts</a> <a href="/3">{label}</a></p>', URL)
    link = tree.find("a")[1]

    assert select(tree, next_selector(tree, link)) == [link]


def test_control_character_in_a_label_stays_out_of_the_selector():
    tree = parse('<p><a href="/1">Older</a></p><p><a href="/3">Older\x01</a></p>', URL)
    link = tree.find("a")[1]

    assert select(tree, next_selector(tree, link)) == [link]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "https://www.news.example/world/",
            ['hint 2 (url = "/jobs/")', 'hint 3 (site = "news.example", url = "/a/")'],
        ),
        (
            "https://moved.example/",
            [
                'hint 1 (site = "news.example")',
                'hint 2 (url = "/jobs/")',
                'hint 3 (site = "news.example", url = "/a/")',
                'hint 4 (site = "shop.example")',
            ],
        ),
    ],
)
def test_tables_that_applied_to_no_page_are_described(page, expected):
    scopes = [
        {"site": "news.example"},
        {"url": "/jobs/"},
        {"site": "news.example", "url": "/a/"},
        {"site": "shop.example"},
    ]
    hints = read_tables({"version": 1, "hint": scopes})

    assert hints.unused(hints.positions_for(page), [page]) == expected


def numbered(page, current, link, order=(1, 2, 3, 4)):
    return "".join(current.format(n) if n == page else link.format(n) for n in order)


PAGERS = {
    "plain number": lambda page: numbered(page, " {0} ", '<a href="?p={0}">{0}</a>'),
    "number in an item": lambda page: numbered(
        page, "<li><b>{0}</b></li>", '<li><a href="?p={0}">{0}</a></li>'
    ),
    "link to itself": lambda page: numbered(page, *['<a href="?p={0}">[{0}]</a>'] * 2),
    "marked number": lambda page: numbered(page, '<i class="current">{0}</i>', '<a href="?p={0}">{0}</a>'),
    "label with a count": lambda page: (
        '<a href="?p=1">Back</a>' * (page > 1) + f'<a href="?p={page + 1}">Older ({9 - page})</a>'
    ),
    "named icon": lambda page: (
        '<a href="?p=1"><img alt="Back"></a>' * (page > 1) + f'<a href="?p={page + 1}"><img alt="On"></a>'
    ),
    "bare icon": lambda page: (
        '<a href="?p=1"><svg></svg></a>' * (page > 1) + f'<a href="?p={page + 1}"><svg></svg></a>'
    ),
}


@pytest.mark.parametrize("kind", PAGERS)
def test_selector_for_the_next_link_holds_on_later_pages(kind):
    first, *later = (
        parse(
            listing([3, 2, 1], after=f'<div class="prevnext">{PAGERS[kind](page)}</div>'), f"{URL}?p={page}"
        )
        for page in (1, 2, 3)
    )
    clicked = next(link for link in first.find("a") if first.attr(link, "href") == "?p=2")
    selector = next_selector(first, clicked)

    assert [hinted_pager(tree, select(tree, selector)).url for tree in later] == [f"{URL}?p=3", f"{URL}?p=4"]


@pytest.mark.parametrize(("order", "expected"), [((1, 2, 3), None), ((4, 3, 2, 1), f"{URL}?p=2")])
def test_next_hint_among_numbers_stops_on_the_last_page_and_may_count_down(order, expected):
    pager = f"<p id='pager'>{numbered(3, '<b>{0}</b>', '<a href=?p={0}>{0}</a>', order)}</p>"

    assert hinted(listing([3, 2, 1], after=pager), "list", next="#pager a").next_page == expected


def test_excluded_entry_does_not_come_back_as_a_row():
    hint = hints({"exclude": "article:nth-of-type(2)"}).for_page(URL)

    result = read(
        parse(listing([3, 2, 1]), URL), ExtractionRequest("list", frozenset(), hint=hint, with_rows=True)
    )

    assert paths(result) == ["/story/3.html", "/story/1.html"]
    assert [row["title"] for row in result.rows] == [title(3), title(1)]


def test_included_links_join_the_automatic_entries():
    result = hinted(listing([3, 2, 1], after=NOTICES), "list", include="#notices li:first-child")

    assert paths(result) == ["/story/3.html", "/story/2.html", "/story/1.html", "/n/1"]


def test_hinted_body_leaves_out_the_line_numbers_of_code():
    code = '<table><tr><td class="linenos"><pre>1\n2</pre></td><td><pre>cd weir\nmake</pre></td></tr></table>'

    reading = hinted(frame(f'<div id="steps"><p>Build it.</p>{code}</div>'), "detail", content="#steps")

    assert reading.detail["content"] == "Build it.\ncd weir\nmake"
