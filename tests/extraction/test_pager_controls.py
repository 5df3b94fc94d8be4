"""Pagers with no address: forms, scripts and components."""

import pytest

from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.pager import find_next_page, stated_total
from scrapy_autoextract.extraction.types.findings import PagerForm

URL = "https://town.example/notices"
TITLES = [f"The harbour board meets for the {n}th time" for n in range(10, 20)]


def table(titles=TITLES):
    rows = (
        f'<tr><td><a href="/notice/{n}">{title}</a></td><td>2025-03-{n}</td></tr>'
        for n, title in enumerate(titles, 10)
    )
    return f"<h1>Notices</h1><table><tr><th>Title</th><th>Date</th></tr>{''.join(rows)}</table>"


def pager(markup, url=URL):
    tree = parse(table() + markup, url)
    found = find_next_page(tree, Context())
    return found, found.control and (tree.text(found.control) or tree.attr(found.control, "class"))


def postback(page, numbers, more=""):
    def cell(label, number):
        link = f"<a href=\"javascript:__doPostBack('ctl00$Grid','Page${number}')\">{label}</a>"
        return f"<td><span>{label}</span></td>" if number == page else f"<td>{link}</td>"

    cells = "".join(cell(n, n) for n in numbers) + (cell(more, numbers[-1] + 1) if more else "")
    return f"""<form method="post" action="./notices"><input type="hidden" name="__EVENTTARGET">
    <input type="hidden" name="__VIEWSTATE" value="dDw1"><input name="q" value="quay">
    <input type="submit" name="find" value="Search"><table><tr>{cells}</tr></table></form>"""


def test_postback_sends_the_hidden_fields_and_no_button():
    found, label = pager(postback(2, [1, 2, 3, 4]))

    fields = (
        ("__VIEWSTATE", "dDw1"),
        ("q", "quay"),
        ("__EVENTTARGET", "ctl00$Grid"),
        ("__EVENTARGUMENT", "Page$3"),
    )
    assert found.form == PagerForm(URL, "POST", fields)
    assert (found.url, label, found.has_more) == (None, "3", True)


def test_dots_lead_on_from_the_end_of_a_block_of_numbers():
    found, _ = pager(postback(10, range(1, 11), "..."))

    assert dict(found.form.fields)["__EVENTARGUMENT"] == "Page$11"


def test_last_number_has_no_next_page():
    found, _ = pager(postback(4, [1, 2, 3, 4]))

    assert (found.url, found.form, found.control, found.has_more) == (None, None, None, False)


@pytest.mark.parametrize(
    ("control", "script", "expected"),
    [
        ('<button name="page" value="2">Next</button>', "", {"page": "2"}),
        ('<input type="submit" name="go" value="Next">', "", {"page": "1", "go": "Next"}),
        (
            '<input type="image" name="go" alt="Next page" src="n.gif">',
            "",
            {"page": "1", "go.x": "1", "go.y": "1"},
        ),
        ('<a href="javascript:document.f.page.value=2;document.f.submit()">下一页</a>', "", {"page": "2"}),
        (
            '<a href="#" onclick="turn(2);return false">다음</a>',
            "function turn(n) { var form = document.f; if (n < 1) { return } form.page.value = n; form.submit(); }",
            {"page": "2"},
        ),
        (
            """<a href="javascript:go('2')">Next</a>""",
            "function go(n){$('#no').val(n);$('#f').submit()}",
            {"page": "2"},
        ),
        (
            '<a href="javascript:go(2)">Next</a>',
            "function go(n){document.getElementById('no').value=n\ndocument.forms[0].submit()}",
            {"page": "2"},
        ),
        (
            """<a href="#" onclick="mojarra.jsfcljs(document.getElementById('f'),{'f:next':'f:next'},'');return false">Next</a>""",
            "",
            {"page": "1", "f:next": "f:next"},
        ),
        (
            """<a href="#" onclick="return myfaces.oam.submitForm('f','f:s',null,[['f:s','next']]);">Next</a>""",
            "",
            {"page": "1", "f:s": "next", "f:_idcl": "f:s"},
        ),
        (
            '<a href="javascript:go(1)">Next</a>',
            "function go(n){document.f.page.value=n+1;document.f.submit()}",
            None,
        ),
        (
            '<a href="javascript:go(1)">Next</a>',
            "function go(n){n++;document.f.page.value=n;document.f.submit()}",
            None,
        ),
        ('<a href="javascript:go(2)">Next</a>', "", None),
    ],
)
def test_form_is_built_only_where_every_value_is_known(control, script, expected):
    found, _ = pager(
        f"""<script>{script}</script><form id="f" name="f" method="POST" action="/list.do">
        <input type="hidden" id="no" name="page" value="1"><div class="pager">{control}</div></form>"""
    )

    assert found.control is not None
    assert (found.form and dict(found.form.fields)) == expected


def test_get_form_gives_an_address():
    found, _ = pager(
        """<form action="/search?old=1"><input type="hidden" name="q" value="a b"><input type="checkbox" name="off">
        <select name="by"><option>name<option selected>date</select><button name="page" value="2">Next page</button></form>"""
    )

    assert (found.url, found.form) == ("https://town.example/search?q=a+b&by=date&page=2", None)


def test_script_that_joins_an_address_gives_it():
    found, _ = pager(
        """<script>function go(n) { location.href = "/notices?page=" + n; }</script>
        <div class="pager"><b>1</b> <a href="javascript:go(2)">2</a> <a href="javascript:go(3)">3</a></div>"""
    )

    assert found.url == URL + "?page=2"


@pytest.mark.parametrize(
    "form",
    [
        '<form method="post" action="/cart/checkout"><button name="step" value="2">Next</button></form>',
        '<form method="post" action="/logout"><button>Next</button></form>',
        '<form action="/poll/vote"><button>Next</button></form>',
        '<form method="post"><input type="hidden" name="action" value="delete"><button>Next</button></form>',
        '<form method="post"><input type="password" name="p"><button>Next</button></form>',
        '<form method="post"><textarea name="t"></textarea><button>Next</button></form>',
        '<form method="post"><input type="submit" name="btnSaveAndNext" value="Next"></form>',
        """<form method="post"><a href="javascript:__doPostBack('Grid','Delete$2')">Next</a></form>""",
        '<a href="javascript:buyItem(2)">Next</a>',
        '<a href="javascript:deletePage(2)">Next</a>',
    ],
)
def test_form_that_could_change_something_is_neither_sent_nor_clicked(form):
    found, _ = pager(f'<div class="pager">{form}</div>')

    assert (found.url, found.form, found.control) == (None, None, None)


@pytest.mark.parametrize(
    ("markup", "labels"),
    [
        (
            '<ul class="x-pager"><li class="number">1</li><li class="number is-active">2</li><li class="number">3</li></ul>',
            ["3"],
        ),
        ('<ul class="x-pager"><li class="number">1</li><li class="number is-active">2</li></ul>', [None]),
        ("<div><button disabled>1</button><button>2</button><button>3</button></div>", ["2"]),
        (
            '<div><button class="a">1</button><button class="b">2</button><button class="a">3</button></div>',
            ["3"],
        ),
        (
            '<div><b>1–20</b> <a href="javascript:go(20)">21–40</a> <a href="javascript:go(40)">41–45</a></div>',
            ["21–40"],
        ),
        (
            '<div><button class="btn-prev" disabled></button><button class="btn-next"></button></div>',
            ["btn-next"],
        ),
        (
            '<div class="pagination"><button class="btn-prev"></button><button class="btn-next" disabled></button></div>',
            [None],
        ),
        ('<div class="pager"><a href="javascript:go(1)">Previous</a> <span>Next</span></div>', [None]),
        (
            '<div class="pages"><b>1</b> <a href="javascript:go(2)">2</a> <a href="javascript:go(3)">3</a> <a href="javascript:go(11)">다음</a></div>',
            ["2"],
        ),
    ],
)
def test_control(markup, labels):
    found, label = pager(markup)

    assert found.url is None
    assert label in labels


@pytest.mark.parametrize("href", ["?after=Y3Vyc29y", "?page%5Bcursor%5D=x9", "?start=20"])
def test_cursor_or_offset(href):
    assert pager(f'<a href="{href}">Next</a>')[0].url == URL + href


@pytest.mark.parametrize(
    "title", ["Next", "Next 5 years", "More news", "Older people", "Load more", "下一个"]
)
def test_entry_is_no_pager_whatever_its_title(title):
    found = find_next_page(parse(table([*TITLES, title]), URL), Context())

    assert (found.url, found.has_more) == (None, False)


def test_page_of_another_list_is_not_the_next():
    found, _ = pager('<a href="/forum/9876?page=2">2</a>', "https://town.example/forum/1234?page=1")

    assert found.url is None


@pytest.mark.parametrize(
    ("text", "has_more"),
    [
        ("Page 2 of 5", True),
        ("Page 5 of 5", False),
        ("第1页/共3页", True),
        ("1–10 of 45", True),
        ("41–45 of 45", False),
    ],
)
def test_later_page_is_known_with_no_way_to_it(text, has_more):
    found, _ = pager(f"<p>{text}</p>")

    assert (found.url, found.control, found.has_more) == (None, None, has_more)


@pytest.mark.parametrize(
    ("markup", "total"),
    [
        ("1–10 of 45", 45),
        ("Showing <b>11</b> to <b>20</b> of <b>1,204</b> entries", 1204),
        ("Ergebnisse 1 - 10 von 1.204", 1204),
        ("共 45 条", 45),
        ("全45件中 1～10件を表示", 45),
        ("총 45건", 45),
        ("45 results", 45),
        ('<div class="x-pagination"><span>Total 45</span><button class="btn-next"></button></div>', 45),
        ("Total 45", None),
        ("Page 1 of 45", None),
        ("1–10 of about 4,500", None),
        ("1–10 of 1,000+", None),
        ("共 12 条评论", None),
        ("<p>共 45 条</p><p>共 7 条</p>", None),
        ("The survey found that 1 to 3 of 10 households have no car at all.", None),
    ],
)
def test_stated_total(markup, total):
    assert stated_total(parse(f"{table()}<div>{markup}</div>", URL)) == total
