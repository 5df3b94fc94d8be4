import json
import struct
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from html import escape
from urllib.parse import parse_qs

import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.cli import main
from scrapy_autoextract.explain.server import ViewServer
from tests.cli.test_explain_server import PROMOTION, SITE, editor_of, story_editor
from tests.conftest import program
from tests.sites import (
    ENVIRONMENT,
    FAST,
    Reply,
    article,
    day,
    frame,
    listing,
    news,
    paragraphs,
    redirect,
    story,
    title,
)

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


JOBS = [
    ("Harbour pilot", "Docks", "North"),
    ("Bridge engineer", "Roads", "South"),
    ("Head gardener", "Parks", "East"),
]


def job_table(page=1):
    rows = (
        f'<tr><td><a href="/job/{page}{n}">{job} wanted, round {page}</a></td><td>{team}</td><td>{area}</td></tr>'
        for n, (job, team, area) in enumerate(JOBS)
    )
    return frame(f"<h1>Jobs</h1><table>{''.join(rows)}</table>")


class View:
    """A view that is open in the browser."""

    def __init__(self, tab, address):
        self.tab, self.requests, self.errors = tab, [], []
        tab.on("request", lambda request: request.url != address and self.requests.append(request.url))
        tab.on("pageerror", self.errors.append)
        tab.goto(address)
        self.page = tab.frame_locator("#page")

    def marked(self, label):
        return [
            " ".join(text.split()) for text in self.page.locator(f'[data-label^="{label}"]').all_inner_texts()
        ]

    def press(self, name):
        self.tab.get_by_role("button", name=name, exact=True).click()
        self.tab.wait_for_selector("body:not([aria-busy=true])")


class SavedView(View):
    """The single file, made from a saved page."""

    def __init__(self, tab, folder, html, *flags):
        self._source, self._hints, view = (
            folder / name for name in ("saved.html", "hints.toml", "view.html")
        )
        self._source.write_text(html, encoding="utf-8")
        assert main(["explain", str(self._source), "--base-url", URL, "-o", str(view), *flags]) == 0
        super().__init__(tab, view.as_uri())

    def rerun(self, command, capsys):
        """Paste the hint into a new hints file, and return what *command* gives with it."""
        self._hints.write_text("version = 1\n" + self.tab.inner_text("#hint"), encoding="utf-8")
        capsys.readouterr()
        main([command, str(self._source), "--base-url", URL, "--hints", str(self._hints)])
        return json.loads(capsys.readouterr().out)


@pytest.fixture
def new_tab(browser):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(browser.new_context(**options)).new_page()


@pytest.fixture
def view_of(new_tab, tmp_path):
    return lambda html, *flags, **options: SavedView(new_tab(**options), tmp_path, html, *flags)


@pytest.fixture(scope="module")
def view_server():
    with ViewServer(None, 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def served(view_server, new_tab):
    def open_view(editor):
        view_server.editor = editor
        return View(new_tab(), view_server.url)

    return open_view


@pytest.fixture
def hints(tmp_path):
    return tmp_path / "hints.toml"


@contextmanager
def serving(run, *arguments):
    """Yield the address of the command's own view."""
    command = [sys.executable, "-m", "scrapy_autoextract", "explain", *arguments, "--serve", *FAST]
    with subprocess.Popen(
        command, cwd=run.folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def test_list_view_marks_entries_next_page_and_what_was_left_out(view_of):
    view = view_of(listing([3, 2, 1], "/news/page/2/", NOTICES))

    assert [text[: len(title(n))] for text, n in zip(view.marked("entry"), (3, 2, 1), strict=True)] == [
        title(n) for n in (3, 2, 1)
    ]
    assert view.marked("next page") == ["Next page"]
    assert view.marked("left out: sidebar") == ["Notice 1 Notice 2 Notice 3"]
    assert view.tab.locator("#facts li").all_inner_texts() == [
        "list page",
        "3 entries",
        "next page: /news/page/2/",
    ]
    assert view.page.locator(".followed").all_inner_texts() == [title(n) for n in (3, 2, 1)]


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


def test_rows_with_no_link_are_shown_with_their_named_fields(view_of):
    rows = "".join(f"<tr><td>{title(n)}</td><td>{day(n)}</td><td>£{n}00</td></tr>" for n in range(1, 7))
    table = f"<h1>Grants</h1><table><tr><th>Subject</th><th>Date</th><th>Amount</th></tr>{rows}</table>"

    view = view_of(frame(table), "--as", "list", "--schema", "amount:int")

    assert view.tab.locator("#facts li").all_inner_texts()[1:] == ["6 rows with no link", "next page: none"]
    assert len(view.marked("row")) == 6
    assert "extra.amount\n100" in view.tab.get_by_label("items").inner_text()


def test_comments_are_shown_as_posts(view_of):
    comments = "".join(
        f'<li class="comment"><b class="author">{name}</b> <time>{day(n)}</time><p>{paragraphs(n)[2]}</p></li>'
        for n, name in enumerate(("Ann", "Bob", "Cy"), 2)
    )

    view = view_of(
        frame(f'{story(1)}<section id="comments"><h2>3 comments</h2><ol>{comments}</ol></section>'),
        "--as",
        "detail",
    )

    assert view.tab.get_by_label("posts").locator("li > bdi").all_inner_texts() == [
        paragraphs(n)[2] for n in (2, 3, 4)
    ]
    assert len(view.marked("post")) == 3


def test_date_is_marked_rather_than_the_label_before_it(view_of):
    line = "<div><span>Published:</span> <span>Sep 4, 2025</span></div>"

    assert view_of(article(1, dated=False).replace("</h1>", f"</h1>{line}")).marked("date") == ["Sep 4, 2025"]


def test_click_on_a_runner_up_gives_a_hint_that_takes_it(view_of, capsys):
    view = view_of(listing([4, 3, 2, 1], after=NOTICES))

    view.tab.locator(".candidate:not(.chosen)", has_text="3 entries: Notice 1").click()

    assert 'site = "news.example"' in view.tab.inner_text("#hint")
    assert [entry["title"] for entry in view.rerun("list", capsys)] == ["Notice 1", "Notice 2", "Notice 3"]


def test_value_in_a_meta_tag_can_be_chosen(view_of, capsys):
    view = view_of(article(1, head='<meta name="print-date" content="2023-11-05">'))

    view.tab.locator(".candidate:not(.chosen)", has_text="2023-11-05").click()

    assert view.rerun("detail", capsys)["datetime"] == "2023-11-05"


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
    view.tab.get_by_label("Which links").select_option(label="4 links in this place of each row")
    view.press("The entries")

    assert [entry["title"] for entry in view.rerun("list", capsys)] == [f"tool {n}" for n in range(4)]


def test_links_can_be_chosen_by_their_text(view_of, capsys):
    aside = '<a href="/wiki/{0}">report {0}</a> '
    teasers = (
        f'<h2>{title(n)}</h2><p>{paragraphs(n)[0]} {aside.format(n) * (n % 2)}<a href="/story/{n}">Read more</a></p>'
        for n in range(1, 5)
    )
    view = view_of(frame(f"<h1>News</h1><div>{''.join(teasers)}</div>"), "--as", "list")

    view.page.get_by_text("Read more").first.click()
    view.tab.get_by_label("Which links").select_option(label='4 links like this that say "Read"')
    view.press("The entries")

    assert [entry["url"] for entry in view.rerun("list", capsys)] == [
        f"https://news.example/story/{n}" for n in range(1, 5)
    ]


def test_clicks_on_the_page_correct_a_field_and_drop_a_region(view_of, capsys):
    view = view_of(article(1, after="""<div class="it's">A "better" headline</div>"""))

    view.page.get_by_text("better").click()
    view.press("Title")
    view.page.get_by_text(paragraphs(1)[1]).click()
    view.press("Drop it")

    detail = view.rerun("detail", capsys)
    assert (detail["title"], detail["content"]) == ('A "better" headline', "\n".join(paragraphs(1)[::2]))


def test_cells_become_each_entrys_title_and_named_fields_and_no_button_moves(view_of, capsys):
    view = view_of(job_table(), "--as", "list")
    places = "all => all.map(button => [button.offsetLeft, button.offsetTop])"
    before = view.tab.locator("#actions button, #draft button").evaluate_all(places)

    view.page.get_by_text("Roads").click()
    assert view.tab.inner_text("#sample") == "3 of 3 rows: Docks · Roads · Parks"
    view.press("Title")
    view.press("Extra field")
    view.page.get_by_text("South").click()
    view.tab.get_by_label("Name of the extra field").fill("地区")
    view.press("Extra field")
    view.press("Drop it")
    view.press("Undo")

    assert view.tab.locator("#actions button, #draft button").evaluate_all(places) == before
    assert [
        (entry["title"], entry["attributes"]["field_1"], entry["attributes"]["地区"])
        for entry in view.rerun("list", capsys)
    ] == [(team, team, area) for _, team, area in JOBS]


def test_not_entries_removes_entries_that_have_a_second_link(view_of, capsys):
    def cards(numbers):
        return "".join(
            f'<article><a href="/story/{n}.html"><img src="/{n}.png"></a>'
            f'<h2><a href="/story/{n}.html">{title(n)}</a></h2><p>{paragraphs(n)[0]}</p></article>'
            for n in numbers
        )

    view = view_of(frame(f"<h1>News</h1><div>{cards([7, 6, 5, 4])}</div><div>{cards([3, 2, 1])}</div>"))
    assert len(view.marked("entry")) == 7

    view.page.get_by_text(title(2)).click()
    view.tab.get_by_label("Which links").select_option(label="3 links like this in this box")
    view.press("Not entries")

    assert [entry["title"] for entry in view.rerun("list", capsys)] == [title(n) for n in (7, 6, 5, 4)]


def test_labelled_value_is_taken_by_keyboard_in_a_narrow_window(view_of, capsys):
    facts = "<dl><dt>Hours</dt><dd>37</dd><dt>Salary</dt><dd>£41,000</dd></dl>"
    view = view_of(article(1, after=facts), viewport={"width": 375, "height": 700})
    assert view.tab.get_by_label("attributes").locator("dd").all_inner_texts() == ["37", "£41,000"]

    view.tab.keyboard.press("Escape")
    for key in [*["ArrowDown"] * 9, "Enter", *["Tab"] * 5, "Enter"]:
        view.tab.keyboard.press(key)

    assert "dt:contains('Salary') + dd" in view.tab.inner_text("#hint")
    assert view.rerun("detail", capsys)["extra"] == {"salary": "£41,000"}
    assert view.tab.evaluate("document.documentElement.scrollWidth") == 375


def test_served_view_applies_saves_and_undoes_clicks_for_the_crawl(new_tab, serve, run, hints):
    def page(n):
        links = (
            f'<a href="/jobs/{other}">{other}</a>' if other != n else f"<b>{n}</b>" for other in (1, 2, 3)
        )
        return job_table(n).replace("</table>", f"</table><p>{' '.join(links)}</p>")

    site = serve({f"/jobs/{n}": page(n) for n in (1, 2, 3)} | {"*": article(1)})
    with serving(run, f"{site.url}/jobs/1", "--as", "list") as address:
        view = View(new_tab(), address)
        view.page.get_by_text("Roads").click()
        view.press("Title")
        assert view.tab.get_by_label("items").locator("li > bdi").first.inner_text() == "Docks"
        view.press("Undo")
        assert not hints.exists()
        view.tab.get_by_label("Name of the extra field").fill("team")
        view.press("Extra field")
        view.page.get_by_text("2", exact=True).click()
        view.press("Next page")
        third = view.tab.locator("#like-pages[aria-busy=false] article", has_text="round 3")
        shown = third.inner_text(timeout=90_000)

    assert ("next page: none" in shown, "team\nDocks" in shown, view.errors) == (True, True, [])
    crawled = run.crawl(f"{site.url}/jobs/1", "--hints", "hints.toml", "--each", "row")
    assert [item["attributes"]["team"] for item in crawled.items] == ["Docks", "Roads", "Parks"] * 3


def with_line(n, markup):
    first, second, third = paragraphs(n)
    return article(n, lines=[first, f"{second}</p>{markup}<p>{third}"])


def bodies(stories, hints):
    given = {"hints": hints} if hints.exists() else {}
    return [extract_detail(html, f"{SITE}/story/", **given)["content"] for html in stories]


REAL = "The mayor said that the <strong>new tram line</strong> would reach the harbour by the summer."


@pytest.mark.parametrize(
    "markup", ["<p>{}</p>", "<p><strong>{}</strong></p>", "<p>It is free. <strong>{}</strong></p>"]
)
def test_dropping_a_promotion_takes_no_other_text_from_other_articles(served, hints, markup):
    stories = [with_line(1, markup.format(PROMOTION)), *(with_line(n, f"<p>{REAL}</p>") for n in (2, 3))]
    before = bodies(stories, hints)
    view = served(story_editor(hints, *stories))

    view.page.get_by_text(PROMOTION).click()
    view.press("Drop it")

    after = bodies(stories, hints)
    assert (PROMOTION in before[0], PROMOTION in after[0], after[1:]) == (True, False, before[1:])


@pytest.mark.parametrize(
    ("button", "other", "choice", "lost"),
    [
        ("Drop it", f"<p>{PROMOTION}</p>", 0, PROMOTION),
        (
            "Drop it",
            f'<p class="boxed">{REAL}</p>',
            1,
            "new tram line would reach the harbour by the summer.",
        ),
        ("Body", f'<p class="boxed">{REAL}</p>', 0, paragraphs(3)[2]),
    ],
    ids=["same text", "same class", "narrow body"],
)
def test_text_that_other_articles_would_lose_is_shown_before_anything_is_saved(
    served, hints, button, other, choice, lost
):
    stories = [with_line(1, f'<p class="boxed">{PROMOTION}</p>'), article(2), with_line(3, other)]
    before = bodies(stories, hints)
    view = served(story_editor(hints, *stories))

    view.page.get_by_text(PROMOTION).click()
    view.press(button)
    view.press("Cancel")
    view.press(button)
    option = view.tab.locator("dialog[open] section").nth(choice)
    shown = option.locator("del").all_inner_texts()
    assert not hints.exists()
    option.get_by_role("button").click()
    view.tab.wait_for_selector("#held button")

    after = "\n".join(bodies(stories, hints)[1:])
    gone = [line for body in before[1:] for line in body.split("\n") if line not in after]
    assert lost in "\n".join(gone)
    assert gone == "\n".join(shown).split("\n")
    view.tab.wait_for_selector("#like-pages[aria-busy=false] del")


def test_hint_in_the_file_is_listed_and_can_be_removed(served, hints):
    hints.write_text('version = 1\n[[hint]]\n# mine\nexclude = "article:first-child"\n')
    view = served(editor_of(hints))
    assert len(view.marked("entry")) == 2

    view.press('Remove exclude = "article:first-child"')

    assert (len(view.marked("entry")), hints.read_text()) == (3, "version = 1\n[[hint]]\n# mine\n")


def test_extra_field_is_added_once_and_replaced_only_after_a_question(served, hints):
    view = served(editor_of(hints, job_table()))
    name = view.tab.get_by_label("Name of the extra field")
    view.page.get_by_text("Roads").click()
    name.fill("team")
    view.tab.get_by_role("button", name="Extra field").dblclick()
    view.tab.wait_for_selector("#held button")
    saved = hints.read_text()

    view.page.get_by_text("South").click()
    name.fill("team")
    name.press("Enter")
    view.tab.wait_for_selector("body:not([aria-busy=true])")
    assert (hints.read_text(), saved.count("entry.")) == (saved, 1)
    view.press("Replace it")

    assert view.tab.get_by_label("items").locator("dt:has(:text-is('team')) + dd").all_inner_texts() == [
        "North",
        "South",
        "East",
    ]


def test_preview_keeps_its_place_when_the_marks_above_change(served, hints):
    view = served(editor_of(hints, listing(range(40, 0, -1), after=NOTICES + "<p>End</p>" * 9)))
    view.page.get_by_text(title(9)).click()
    top = view.page.locator(".selected").bounding_box()["y"]

    view.press("Extra field")

    assert len(view.marked("field_1")) == 40
    assert view.page.locator(".selected").bounding_box()["y"] == pytest.approx(top, abs=2)


def test_keyboard_skips_a_block(view_of):
    view = view_of(listing([3, 2, 1]))
    seen = []

    for key in "Escape", "ArrowDown", "PageDown", "PageDown", "PageUp":
        view.tab.keyboard.press(key)
        seen += view.page.locator(".selected").all_inner_texts()

    assert seen == [title(3), title(2), title(1), paragraphs(2)[0]]


def test_last_click_wins_in_the_single_file(view_of, capsys):
    view = view_of(listing([4, 3, 2, 1]))

    view.page.get_by_text(title(2)).click()
    view.press("Not entries")
    view.press("The entries")

    assert len(view.rerun("list", capsys)) == 4


PASSWORD = "made-up-sesame"
ACCESS = ["--login", f"reader:{PASSWORD}", "--header", "X-Desk: north"]


def closed_site():
    """Every page needs a login and a header. The list is a search's result, and scripts write each page."""

    def sent(handler):
        return parse_qs(handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode())

    def login(handler):
        if sent(handler).get("secret") == [PASSWORD]:
            return Reply(status=302, headers={"Location": "/search/", "Set-Cookie": "member=yes; Path=/"})
        return frame(
            '<form method="post"><input name="user"><input type="password" name="secret"><button>Log in</button></form>'
        )

    def closed(page):
        def answer(handler):
            is_known = (
                "member=yes" in handler.headers.get("Cookie", "") and handler.headers["X-Desk"] == "north"
            )
            return page(handler) if is_known else redirect("/login/")

        return answer

    def scripted(html):
        code = json.dumps(html).replace("<", "\\u003c")
        return f'<!doctype html><div id="app"></div><script>app.innerHTML = {code}</script>'

    def search(handler):
        if sent(handler).get("q") == ["plan"]:
            return scripted(listing([3, 2, 1]))
        return frame(
            '<a href="/logout/">Log out</a><form method="post"><label>Keyword <input name="q"></label><button>Search</button></form>'
        )

    stories = {f"/story/{n}.html": closed(lambda _, n=n: scripted(article(n))) for n in (1, 2, 3)}
    return {"/login/": login, "/search/": closed(search), **stories}


def test_view_and_its_other_pages_work_behind_a_login_a_form_and_scripts(new_tab, serve, run, hints):
    site = serve(closed_site())

    with serving(run, f"{site.url}/search/", *ACCESS, "--form", "Keyword=plan") as address:
        view = View(new_tab(), address)
        assert len(view.marked("entry")) == 3
        view.tab.locator("#like-pages article", has_text=title(2)).get_by_text("Open").click(timeout=90_000)
        view.page.get_by_text(paragraphs(2)[2]).click()
        view.press("Drop it")
        shown = view.tab.content() + view.page.locator("body").inner_html()

    assert paragraphs(2)[2] in hints.read_text()
    assert (PASSWORD in shown + hints.read_text(), view.errors) == (False, [])


def test_list_and_detail_commands_take_the_same_flags(serve, run, chromium):
    site = serve(closed_site())
    (run.folder / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\tyes\n")

    listed = run.command("list", f"{site.url}/search/", *ACCESS, "--form", "q=plan", *FAST)
    detail = run.command("detail", f"{site.url}/story/2.html", "--cookies", "cookies.txt", *ACCESS[2:], *FAST)

    assert [entry["title"] for entry in json.loads(listed.out)] == [title(n) for n in (3, 2, 1)]
    assert json.loads(detail.out)["content"] == "\n".join(paragraphs(2))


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
    result = run.command(
        "explain",
        serve(news(4)).url.replace("//", f"//reader:{PASSWORD}@") + "/news/",
        "-o",
        "view.html",
        "--png",
        "view.png",
    )

    picture = (run.folder / "view.png").read_bytes()
    assert (result.status, picture[1:4], struct.unpack(">I", picture[16:20])) == (0, b"PNG", (1280,))
    assert "list page, 4 entries" in result.log
    view = (run.folder / "view.html").read_text(encoding="utf-8")
    assert (title(4) in view, PASSWORD in view + result.log) == (True, False)


@pytest.mark.parametrize(
    ("content", "flags", "status", "message"),
    [
        (b"%PDF-1.7", ["-o", "view.html"], 1, "status not_html"),
        (b"<p>Text", ["-o", "saved.html"], 2, "is the page itself"),
        (b"<p>Text", ["-o", "missing/view.html"], 2, "cannot write"),
        (b"<p>Text", ["--serve", "-o", "view.html"], 2, "leave out -o"),
        (b"<p>Text", ["--serve", "--hints", "missing/hints.toml"], 2, "there is no folder"),
        (b"<p>Text", ["--png", "view.png", "--browser", "./absent"], 1, "no picture was taken"),
    ],
)
def test_failure_is_named_and_harms_no_file(run, content, flags, status, message):
    (run.folder / "saved.html").write_bytes(content)

    result = run.command("explain", "saved.html", *flags)

    assert (result.status, message in result.log) == (status, True)
    assert [path.read_bytes() for path in run.folder.iterdir()] == [content]
