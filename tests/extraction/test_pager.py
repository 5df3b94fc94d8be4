import pytest

from scrapy_autoextract import extract_next_page
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.document.urls import absolute_url
from scrapy_autoextract.extraction.lists.pager import find_next_page, find_next_part

SITE = "https://news.example"
LIST = "<h1>Harbour news</h1><ul>{}</ul>".format(
    "".join(
        f'<li><a href="/story/{n}.html">The harbour board meets for the {n}th time</a> <span>2025-03-{n}</span></li>'
        for n in range(10, 20)
    )
)
POST = (
    "<article><h1>The harbour reopens</h1>"
    + "<p>Boats came back on Monday, after a winter of repairs to the outer wall and its lights.</p>" * 8
    + "</article>"
)


def next_page(markup, path):
    url = extract_next_page(markup, SITE + path)
    return url and url.removeprefix(SITE)


@pytest.mark.parametrize(
    "label",
    [
        "Next",
        "Older posts",
        "下一页",
        "下一頁",
        "次へ",
        "다음",
        "Weiter",
        "Suivant",
        "Siguiente",
        "Próxima",
        "Successivo",
        "Volgende",
        "Następna",
        "Далее",
        "Sonraki",
        "Nästa",
        "Další",
        "التالي",
        "ถัดไป",
        "Berikutnya",
        "Trang sau",
        "»",
        "→",
        "Load more",
    ],
)
def test_label_leads_to_the_next_page(label):
    assert next_page(f'{LIST}<a href="/world/page/2/">{label}</a>', "/world/") == "/world/page/2/"


@pytest.mark.parametrize(
    ("pager", "here", "expected"),
    [
        ('<link rel="next" href="/world/?page=2">', "/world/", "/world/?page=2"),
        (
            '<a href="?start=0">1</a> <b>2</b> <a href="?start=40">3</a> <a href="?start=60">4</a>',
            "/w?start=20",
            "/w?start=40",
        ),
        ('<a href="/">1</a><a class="active" href="/2/">2</a><a href="/3/">3</a>', "/2/", "/3/"),
        (
            '<a href="index.html">上一页</a><a href="index_2.html">下一页</a>',
            "/n/index_1.html",
            "/n/index_2.html",
        ),
        (
            '<a href="../3/index.html">Older</a><a href="../../index.html">Newer</a>',
            "/page/2/index.html",
            "/page/3/index.html",
        ),
        ('<a href="/page/3/">Previous</a><a href="/">Next</a>', "/page/2/", "/page/3/"),
        ('<a href="/?p=2" aria-label="Next page"><svg></svg></a>', "/", "/?p=2"),
        ('<a href="#/list?page=2">Next</a>', "/#/list", "/#/list?page=2"),
        ('<button data-href="/w?page=2">Load more</button>', "/w", "/w?page=2"),
        ('<a href="/blog/all?page=2">next ›</a>', "/blog/latest?page=1", "/blog/all?page=2"),
        ('<a href="tz/11.htm">下页</a>', "/tz.htm", "/tz/11.htm"),
        ('<a href="10.htm">下页</a><a href="../tz.htm">上页</a>', "/tz/11.htm", "/tz/10.htm"),
        (
            '<select><option value="a.html">1<option value="b.html" selected>2<option value="c.html">3</select>',
            "/b.html",
            "/c.html",
        ),
        (
            """<select onchange="location.href='l_'+this.value+'.html'"><option value=1 selected>1<option value=2>2</select>""",
            "/l_1.html",
            "/l_2.html",
        ),
        ('<a href="?page=2">2</a> <b>3</b>', "/w?page=3", None),
        ('<a href="?page=2">Previous</a><a href="?page=3">Next</a>', "/w?page=3", None),
        ('<a href="/page/2/">Newer posts</a><a href="#">Older posts</a>', "/page/3/", None),
        ('<li class="disabled"><a href="?page=4">Next</a></li>', "/w?page=3", None),
        ('<a href="/sport/">More</a>', "/world/", None),
    ],
)
def test_pager(pager, here, expected):
    assert next_page(LIST + pager, here) == expected


@pytest.mark.parametrize(
    "link",
    [
        '<a rel="next" href="/post/42">Next</a>',
        '<a href="/post/42">下一篇</a>',
        '<link rel="next" href="/ferry-fares/">',
    ],
)
def test_next_post_is_neither_a_next_page_nor_a_next_part(link):
    assert next_page(POST + link, "/post/41") is None
    assert find_next_part(parse(POST + link, SITE + "/post/41"), Context()) is None


@pytest.mark.parametrize(
    ("here", "href", "continues"),
    [
        ("/a/5120.html", "/a/5120_2.html", True),
        ("/a/5120_2.html", "/a/5120_3.html", True),
        ("/harbour/", "/harbour/2/", True),
        ("/view?id=7", "/view?id=7&page=2", True),
        ("/a/5120.html", "/a/5121.html", False),
        ("/view?id=7", "/view?id=8", False),
        ("/harbour/", "/harbour/comment-page-2/", False),
    ],
)
def test_next_part_continues_the_address(here, href, continues):
    tree = parse(f'{POST}<a href="{href}">下一页</a>', SITE + here)

    assert find_next_part(tree, Context()) == (SITE + href if continues else None)


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ("<button>Load more</button>", "Load more"),
        ('<a href="javascript:turn(2)">下一页</a>', "下一页"),
        ("<button disabled>Load more</button>", None),
        ('<div class="carousel"><button>Next</button></div>', None),
    ],
)
def test_control_is_what_a_browser_should_click(markup, label):
    tree = parse(LIST + markup, SITE + "/world/")
    found = find_next_page(tree, Context())

    assert found.url is None
    assert (found.control and tree.text(found.control)) == label


def test_unread_link_is_not_a_pager():
    tree = parse(LIST + '<a href="?page=2">Next</a>', SITE + "/w")

    assert find_next_page(tree, Context()).candidates[0].value == SITE + "/w?page=2"
    assert find_next_page(tree.without(tree.find("a")[-1:]), Context()).url is None


@pytest.mark.parametrize(
    "origin", ["//news.example:99999", "https://news.example:8o", "http://:80", "http://user@"]
)
def test_address_that_cannot_be_requested_is_no_next_page(origin):
    assert (
        extract_next_page(f'<a rel="next" href="{origin}/?page=2">Next page</a>', "https://news.example/")
        is None
    )


def test_space_before_an_empty_fragment_is_not_part_of_the_address():
    url = "https://news.example/world/"

    assert absolute_url("?page=2 #", url) == url + "?page=2"
