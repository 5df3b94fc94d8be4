import json
import struct
from contextlib import ExitStack
from html import escape

import pytest

from scrapy_autoextract.cli import main
from tests.conftest import program
from tests.sites import article, frame, listing, news, paragraphs, title

URL = "https://news.example/news/"
NOTICES = '<aside><ul id="notices">{}</ul></aside>'.format(
    "".join(f'<li><a href="/n/{n}">Notice {n}</a></li>' for n in (1, 2, 3))
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    executable = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        yield browser


class View:
    """A page's view, open in the browser."""

    def __init__(self, tab, folder, html, *flags):
        self.tab, self.requests, self.errors = tab, [], []
        self._source, self._hints, view = (
            folder / name for name in ("saved.html", "hints.toml", "view.html")
        )
        self._source.write_text(html, encoding="utf-8")
        assert main(["explain", str(self._source), "--base-url", URL, "-o", str(view), *flags]) == 0
        tab.on("request", lambda request: request.url != view.as_uri() and self.requests.append(request.url))
        tab.on("pageerror", self.errors.append)
        tab.goto(view.as_uri())
        self.page = tab.frame_locator("#page")

    def marked(self, label):
        return [
            " ".join(text.split()) for text in self.page.locator(f'[data-label^="{label}"]').all_inner_texts()
        ]

    def press(self, name, nth=0):
        self.tab.get_by_role("button", name=name).nth(nth).click()

    def rerun(self, command, capsys):
        """Return what *command* gives with the hint that the view now shows."""
        self._hints.write_text(self.tab.inner_text("#hint"), encoding="utf-8")
        capsys.readouterr()
        main([command, str(self._source), "--base-url", URL, "--hints", str(self._hints)])
        return json.loads(capsys.readouterr().out)


@pytest.fixture
def view_of(browser, tmp_path):
    with ExitStack() as stack:
        yield lambda html, *flags, **options: View(
            stack.enter_context(browser.new_context(**options)).new_page(), tmp_path, html, *flags
        )


def test_list_view_marks_entries_next_page_and_what_was_left_out(view_of):
    view = view_of(listing([3, 2, 1], "/news/page/2/", NOTICES))

    assert [text[: len(title(n))] for text, n in zip(view.marked("entry"), (3, 2, 1), strict=True)] == [
        title(n) for n in (3, 2, 1)
    ]
    assert view.marked("next page") == ["Next page"]
    assert view.marked("left out: sidebar") == ["Notice 1 Notice 2 Notice 3"]
    assert view.tab.locator("#facts li").all_inner_texts()[:2] == ["list page", "3 entries"]


def test_detail_view_marks_fields_and_tells_taken_from_left_without_colour(view_of):
    view = view_of(article(1))

    assert (view.marked("title"), view.marked("body")) == ([title(1)], [" ".join(paragraphs(1))])
    assert view.marked("date") == ["2024-01-04"]
    look = "e => [getComputedStyle(e).borderTopStyle, getComputedStyle(e, '::before').content.slice(1, 2)]"
    assert view.page.locator(".taken[data-label]").first.evaluate(look) == ["solid", "✓"]
    assert view.page.locator(".left[data-label]").first.evaluate(look) == ["dashed", "✕"]


def test_every_link_to_the_next_page_is_marked(view_of):
    view = view_of(listing([3, 2, 1], "/news/page/2/", '<p><b>1</b> <a href="/news/page/2/">2</a></p>'))

    assert view.marked("next page") == ["Next page", "2"]


def test_date_is_marked_rather_than_the_label_before_it(view_of):
    line = "<div><span>Published:</span> <span>Sep 4, 2025</span></div>"

    assert view_of(article(1, dated=False).replace("</h1>", f"</h1>{line}")).marked("date") == ["Sep 4, 2025"]


def test_click_on_a_runner_up_gives_a_hint_that_takes_it(view_of, capsys):
    view = view_of(listing([4, 3, 2, 1], after=NOTICES))

    view.tab.locator(".candidate:not(.chosen)", has_text="Notice 1").click()

    assert 'site = "news.example"' in view.tab.inner_text("#hint")
    assert [entry["title"] for entry in view.rerun("list", capsys)] == ["Notice 1", "Notice 2", "Notice 3"]


def test_links_on_the_page_can_be_added_to_the_entries(view_of, capsys):
    view = view_of(listing([4, 3, 2, 1], after=NOTICES))

    view.page.get_by_text("Notice 2").click()
    view.press("Also entries")

    assert len(view.rerun("list", capsys)) == 7


def test_one_of_an_entrys_like_links_can_be_chosen(view_of, capsys):
    rows = (
        f'<li><a href="/team{n}">team{n}</a> / <a href="/team{n}/tool">tool {n}</a></li>' for n in range(4)
    )
    view = view_of(frame(f"<h1>Tools</h1><ul>{''.join(rows)}</ul>"), "--as", "list")

    view.page.get_by_text("tool 2").click()
    view.press("The entries", 1)

    assert [entry["title"] for entry in view.rerun("list", capsys)] == [f"tool {n}" for n in range(4)]


def test_clicks_on_the_page_correct_a_field_and_drop_a_region(view_of, capsys):
    view = view_of(article(1, after="""<div class="it's">A "better" headline</div>"""))

    view.page.get_by_text("better").click()
    view.tab.locator("#actions").get_by_role("button", name="Title").click()
    view.page.get_by_text(paragraphs(1)[1]).click()
    view.press("Drop it")

    detail = view.rerun("detail", capsys)
    assert (detail["title"], detail["content"]) == ('A "better" headline', "\n".join(paragraphs(1)[::2]))


# Without the policy too: the view must be safe by what it holds.
@pytest.mark.parametrize("bypass_csp", [False, True])
@pytest.mark.parametrize("kind", ["list", "detail"])
def test_nothing_in_the_page_runs_loads_or_passes_for_our_marks(view_of, serve, kind, bypass_csp):
    site = serve({})
    code = "top.ran = 1"
    attack = f'"\'></script></title></iframe><script>{code}</script><img src="{site.url}/t" onerror="{code}">'
    markup = f"""<script>{code}</script><link rel="stylesheet" href="{site.url}/s"><iframe src="{site.url}/f"></iframe>
        <meta http-equiv="refresh" content="0;{site.url}/r"><style>* {{ background: url({site.url}/b) }}</style>
        <img src="{site.url}/i" alt="{escape(attack)}" onerror="{code}"><svg onload="{code}"></svg>
        <div class="taken" id="hint" data-label="forged" onclick="{code}"><a href="javascript:{code}">Bait</a></div>
        <a href="{site.url}/l" class="{escape(attack)}">&lt;/script&gt;&lt;!--</a>"""
    html = article(1, after=markup) if kind == "detail" else listing([3, 2, 1], after=markup)
    view = view_of(html.replace(title(1), escape(attack)), "--as", kind, bypass_csp=bypass_csp)

    view.page.get_by_text("Bait").click()
    view.tab.locator(".candidate").first.click()

    assert view.tab.evaluate("window.ran") is None
    assert (view.requests, site.paths, view.errors, view.marked("forged")) == ([], [], [], [])
    assert view.page.locator("body :not(span)").count() == 0
    assert attack in view.page.locator("body").inner_text()
    assert "[[hint]]" in view.tab.inner_text("#hint")


def test_url_is_explained_as_a_file_and_a_picture(serve, run, chromium):
    result = run.command("explain", serve(news(4)).url + "/news/", "-o", "view.html", "--png", "view.png")

    picture = (run.folder / "view.png").read_bytes()
    assert (result.status, picture[1:4], struct.unpack(">I", picture[16:20])) == (0, b"PNG", (1280,))
    assert "list page, 4 entries" in result.log
    assert title(4) in (run.folder / "view.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "flags", "status", "message"),
    [
        (b"%PDF-1.7", ["-o", "view.html"], 1, "status not_html"),
        (b"<p>Text", ["-o", "saved.html"], 2, "is the page itself"),
        (b"<p>Text", ["-o", "missing/view.html"], 2, "cannot write"),
        (b"<p>Text", ["--png", "view.png", "--browser", "./absent"], 1, "no picture was taken"),
    ],
)
def test_failure_is_named_and_harms_no_file(run, content, flags, status, message):
    (run.folder / "saved.html").write_bytes(content)

    result = run.command("explain", "saved.html", *flags)

    assert (result.status, message in result.log) == (status, True)
    assert [path.read_bytes() for path in run.folder.iterdir()] == [content]
