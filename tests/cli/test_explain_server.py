import json
import threading
from http.client import HTTPConnection

import pytest

from scrapy_autoextract import extract_detail, extract_list
from scrapy_autoextract.explain.differences import text_differences
from scrapy_autoextract.explain.editing import Editor
from scrapy_autoextract.explain.hints_file import HintsFile
from scrapy_autoextract.explain.other_pages import Page, Pages
from scrapy_autoextract.explain.server import ViewServer
from scrapy_autoextract.explain.siblings import page_above
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.hints.css import select
from scrapy_autoextract.options.settings import RunOptions
from tests.sites import article, frame, listing, paragraphs, teasers, title

SITE = "https://news.example"
URL, STORY = f"{SITE}/news/", f"{SITE}/story/1.html"
MINE = b"# mine\r\nversion = 1\r\n"
CLICK = {"page": 0, "revision": 0, "key": "entry.title", "values": ["time"]}
PROMOTION = "Subscribe today and get your first month of the Gazette for nothing."


@pytest.fixture
def hints(tmp_path):
    (path := tmp_path / "hints.toml").write_bytes(MINE)
    return path


def editor_of(hints, html=None, download=None, url=URL):
    page = Page(url, parse(html or listing([3, 2, 1]), url), [], "list" if url == URL else "detail")
    return Editor(Pages(page, RunOptions(), download), HintsFile(hints))


def story_editor(hints, *stories):
    """The view of the first of a site's articles."""
    site = {f"{SITE}/story/{n}.html": html for n, html in enumerate(stories, 1)}
    site[URL] = listing(range(1, len(stories) + 1))

    def download(urls, role):
        return {url: Page(url, parse(site[url], url), [], role) for url in urls if url in site}

    return editor_of(hints, stories[0], download, STORY)


def click(editor, key, *values):
    return editor.click(0, editor.show(0, None)["state"]["revision"], key, list(values))["state"]


def offered(editor, html, css, kind, rules):
    offers, node = editor.show(0, None)["parts"]["offers"], select(parse(html, None), css)[0]
    return [offers[rules][number] for number in offers[kind].get(node, [])]


@pytest.fixture
def server(hints):
    with ViewServer(editor_of(hints), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def post(server, body, path=None, **headers):
    own = f"127.0.0.1:{server.server_port}"
    headers = {"Host": own, "Origin": f"http://{own}"} | headers
    connection = HTTPConnection(own)
    try:
        sent = {name: value for name, value in headers.items() if value}
        connection.request("POST", path or f"{server.folder}click", json.dumps(body).encode(), sent)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_views_own_requests_change_the_file(server, hints):
    refused = [
        post(server, CLICK, Origin="https://other.example"),
        post(server, CLICK, Origin=None),
        post(server, CLICK, Host="other.example", Origin="http://other.example"),
        post(server, CLICK, "/click"),
        post(server, CLICK | {"page": 5}),
        post(server, CLICK | {"values": None}),
    ]

    assert (server.server_address[0], refused) == ("127.0.0.1", [403, 403, 403, 403, 400, 400])
    assert hints.read_bytes() == MINE
    assert post(server, CLICK) == 200
    assert hints.read_bytes() == MINE + b'\r\n[[hint]]\r\nsite = "news.example"\r\nentry.title = "time"\r\n'


@pytest.mark.parametrize(
    ("edit", "revision", "value", "problem"),
    [
        (b"# more\n", 1, "a", "was edited"),
        (b"lsit = 1\n", 1, "a", "cannot be used"),
        (b"", 0, "a", "Another tab"),
        (b"", 1, "a[", "expected a CSS selector"),
    ],
)
def test_click_that_would_lose_work_or_break_the_file_is_not_saved(hints, edit, revision, value, problem):
    editor = editor_of(hints)
    click(editor, "entry.title", "time")
    hints.write_bytes(content := hints.read_bytes() + edit)

    assert problem in editor.click(0, revision, "list", [value])["state"]["problem"]
    assert hints.read_bytes() == content


def test_other_pages_come_only_from_the_same_host_and_are_asked_for_once(hints):
    asked = []
    html = listing([3, 2, 1], "https://other.example/2", links={2: "https://other.example/story/2.html"})
    editor = editor_of(hints, html, lambda urls, role: asked.extend(urls) or {})

    editor.like_pages(0)

    assert "could not be read" in editor.like_pages(0)
    assert asked == [f"{SITE}/story/{n}.html" for n in (3, 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "fields",
    [
        'entry.a = "h2"\nnext = "a.older"\nentry.b = "p" # teaser\n',
        'entry = { a = "h2", b = "p" } # teaser\n',
        '[hint.entry]\na = "h2"\nb = "p" # teaser\n',
    ],
)
def test_held_hints_are_changed_and_removed_with_comments_kept_and_undone_exactly(hints, fields, encoding):
    start = '# für mich\nversion = 1\n[[hint]]\nsite = "news.example" # ours\n'
    start += 'drop = [\n  "footer",\n  "nav", # menu\n]\n'
    other = '\n# theirs\n[[hint]]\nsite = "other.example"\ntitle = "h9"\n'
    hints.write_bytes(original := (start + fields + other).replace("\n", "\r\n").encode(encoding))
    editor = editor_of(hints)

    states = [editor.remove(0, 0, 0)["state"], editor.confirm(0, 1, 0)["state"]]
    states += [
        click(editor, "entry.a", "time"),
        click(editor, "entry.日", "h2"),
        click(editor, "list", "h2 a"),
    ]

    text = hints.read_bytes().decode(encoding)
    assert [state["problem"] for state in states] == [""] * 5
    assert [
        word for word in ("für mich", "# ours", "# menu", "# teaser", "# theirs") if word not in text
    ] == []
    assert ("footer" in text, "h9" in states[-1]["held"], text.count("\n") - text.count("\r\n")) == (0, 0, 0)
    attributes = extract_list(listing([3, 2, 1]), URL, hints=hints)[0]["attributes"]
    assert [attributes[name] for name in "ab日"] == ["2024-01-10", paragraphs(3)[0], title(3)]
    editor.undo(0, states[-1]["revision"], everything=True)
    assert hints.read_bytes() == original


@pytest.mark.parametrize("earlier", ["exclude", "drop"])
@pytest.mark.parametrize("later", ["list", "include"])
def test_entries_come_back_with_the_last_click(hints, earlier, later):
    hints.write_text(f'version = 1\n[[hint]]\nsite = "news.example"\n{earlier} = ["#old", "footer a"]\n')
    html = listing([6, 5, 4], after=f'<div id="old">{teasers([3, 2, 1])}</div>')

    state = click(editor_of(hints, html), later, "#old h2 > a")

    assert f'Removed {earlier} = "#old"' in state["notice"]
    assert "footer a" in state["held"]
    assert title(2) in [entry["title"] for entry in extract_list(html, URL, hints=hints)]


@pytest.mark.parametrize(
    ("markup", "rules"),
    [
        ("<p><b id=x1y2>Buy now</b></p>", [{"css": "p", "text": "Buy now"}]),
        ("<p>It rains. <b id=x1y2>Buy now</b></p>", [{"css": "b", "text": "Buy now"}]),
        ("<p class=text-center id=x1y2>Buy\n  now</p>", [{"css": "p", "text": "Buy now"}]),
        ("<p class=line id=x1y2>Buy now</p><p class=line>Rain</p>", [{"css": "p", "text": "Buy now"}]),
        ("<div class=offer><p id=x1y2>Buy now</p></div>", [{"css": "p", "text": "Buy now"}, "div.offer"]),
        (f"<div id=x1y2>{f'<p>{PROMOTION}</p>' * 20}</div>", []),
    ],
)
def test_drop_goes_by_text_or_by_a_name_of_its_own(hints, markup, rules):
    html = article(1, after=markup)

    assert offered(editor_of(hints, html, url=STORY), html, "#x1y2", "dropsOf", "drops") == rules


def test_drop_by_text_leaves_a_sentence_that_contains_the_text():
    lines = [*paragraphs(1), f"They wrote: {PROMOTION}"]
    hint = {"content": "div.content", "drop": {"css": "p", "text": PROMOTION}}

    html = article(1, lines=[*lines, PROMOTION.replace(" ", "\n ")])

    assert extract_detail(html, hints={"version": 1, "hint": [hint]})["content"] == "\n".join(lines)


def test_removing_a_hint_that_other_articles_need_is_shown_first(hints):
    hints.write_text(content := 'version = 1\n[[hint]]\ncontent = ["div.content", "footer"]\n')
    editor = story_editor(hints, article(1), article(2))

    assert "<del>About us © Gazette</del>" in editor.remove(0, 0, 0)["state"]["question"]
    assert hints.read_text() == content


def test_drop_that_could_be_tried_on_no_article_is_not_saved_unasked(hints):
    editor = story_editor(hints, article(1))

    assert "No other article" in click(editor, "drop", "footer")["question"]
    assert hints.read_bytes() == MINE


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Autorin/Autor Jana Roth", ["Jana Roth"]),
        ("By Ana Ruiz and Tom Reed", ["Ana Ruiz", "Tom Reed"]),
        ("Szerző: Kiss Anna", ["Kiss Anna"]),
        ("本报记者 王岚", ["王岚"]),
        ("Clara von Berg", ["Clara von Berg"]),
        ("Di Wang", ["Di Wang"]),
    ],
)
def test_author_has_no_label_and_stays_when_the_byline_is_dropped(hints, byline, names):
    html = article(1, head='<meta name="author" content="Wrong Person">', after=f"<p class=who>{byline}</p>")
    editor = story_editor(hints, html, article(2))

    click(editor, "authors", "p.who")
    click(editor, "drop", "p.who")

    detail = extract_detail(html, STORY, hints=hints)
    assert (detail["authors"], byline in detail["content"], "drop" in hints.read_text()) == (
        names,
        False,
        True,
    )


@pytest.mark.parametrize(
    ("around", "row", "label"),
    [
        ("div", "<h3>{}</h3><p>Filed today</p><p>{}</p>", None),
        ("table", "<tr><td><div class=case>{}</div></td></tr><tr><td>Reversed. See the {}</td></tr>", None),
        ("table", "<tr><td>{1}</td><td class=case>{0}<br><span>District court</span></td></tr>", "line 1"),
        ("div", "<p>{1}</p><h3>{0}</h3>", None),
    ],
)
def test_title_is_taken_from_above_or_below_its_link_or_from_one_line(hints, around, row, label):
    rows = "".join(row.format(title(n), f'<a href="/{n}.pdf">opinion {n}</a>') for n in range(5))
    html = frame(f"<h1>Opinions</h1><{around}>{rows}</{around}>")
    editor = editor_of(hints, html)
    click(editor, "list", "main a")

    columns = offered(
        editor, html, f"h3:contains('{title(2)}'), .case:contains('{title(2)}')", "columnsOf", "columns"
    )
    click(editor, "entry.title", next(one["rule"] for one in columns if one["label"].startswith(label or "")))

    assert [entry["title"] for entry in extract_list(html, URL, hints=hints)] == [title(n) for n in range(5)]


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (["One.", "Two."], ["One."], [("Two.", "")]),
        (["The new bridge opens in May."], ["The bridge opens in May."], [("new ", "")]),
        (["地铁三号线今天开通"], ["地铁今天开通"], [("三号线", "")]),
        (["One."], ["One.", "Two."], [("", "Two.")]),
    ],
)
def test_difference_is_the_text_that_changed(old, new, changes):
    assert [(one.removed, one.added) for one in text_differences(old, new)] == changes


def test_page_above_an_index_file_is_not_its_own_folder():
    url = f"{URL}tram/index.html"

    assert page_above(parse(article(1, after='<a href="./">Permalink</a>'), url), url) == URL


def test_siblings_are_found_in_a_folder_that_the_page_does_not_link_to(hints):
    asked, other = [], f"{SITE}/story/2.html"

    def download(urls, role):
        asked.extend(urls)
        return {
            url: Page(url, parse(listing([2, 1]), url), [], role) for url in urls if url == f"{SITE}/story/"
        }

    editor_of(hints, article(1), download, STORY).like_pages(0)

    assert other in asked


def test_addresses_are_shown_in_their_own_letters(hints):
    html = listing([3, 2, 1], "/新闻/2", links={2: "/%E6%96%B0%E9%97%BB/a.html"})

    parts = editor_of(hints, html).show(0, None)["parts"]

    assert ("/新闻/2" in parts["facts"], f"{SITE}/新闻/a.html" in parts["panel"]) == (True, True)
