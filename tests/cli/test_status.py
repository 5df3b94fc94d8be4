"""The health page and `autoextract status`."""

import pytest

from scrapy_autoextract.crawling.health import Health
from scrapy_autoextract.crawling.report import Tally
from scrapy_autoextract.outputs.health_page import health_page
from tests.sites import Reply, article, news, paragraphs

MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture
def page(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield browser.new_page()
        browser.close()


def test_status_shows_what_the_runs_stored(serve, run, state, page):
    good, bad = serve(news(4)), serve(news(4))
    flags = good.url + "/news/", bad.url + "/news/", *state, "--recheck", "all", "--report", "report.html"
    run.crawl(*flags)
    good.pages["/story/2.html"] = article(
        2, lines=[*paragraphs(2), "The clerk has added " + MARKUP.replace("<", "&lt;")]
    )
    bad.pages["/news/"] = Reply(status=404)
    run.crawl(*flags)

    table = run.command("status", state[1], "--strict")
    run.command("status", state[1], "-o", "status.html")

    conditions = [
        (line.split()[0], line.split()[-1]) for line in table.out.splitlines()[1:] if line[0] != " "
    ]
    assert (table.status, conditions) == (3, [("broken", bad.url + "/news/"), ("ok", good.url + "/news/")])
    for name in "report.html", "status.html":
        page.goto((run.folder / name).as_uri())
        assert page.locator(".condition").all_text_contents() == ["Broken", "OK"]
        assert page.locator("ins").text_content() == "The clerk has added " + MARKUP
        assert (
            page.locator("svg title").last.text_content().endswith("4, 1") and not page.locator("img").count()
        )


def test_thousand_sites_are_filtered_by_keyboard_in_a_narrow_window(tmp_path, page):
    sites = {f"https://site{n}.example/{'long/' * 20}": Health() for n in range(1000)}
    for n, health in enumerate(sites.values()):
        tally = Tally(warnings=[MARKUP] * (n == 700), explained=[str(tmp_path / "views" / "a b.html")])
        tally.totals["items"] = n
        for _ in range(30):
            health.add_run(tally, [], 0, finished=True)
    (tmp_path / "health.html").write_text(health_page(sites, tmp_path), encoding="utf-8")
    page.set_viewport_size({"width": 340, "height": 600})
    page.goto((tmp_path / "health.html").as_uri())
    assert MARKUP in page.locator("summary").first.text_content()

    page.keyboard.press("Tab")
    page.keyboard.type("site42.")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)

    assert page.locator("#shown").text_content() == "1 of 1000 shown"
    assert page.locator("details[open] a").last.get_attribute("href") == "./views/a%20b.html"
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_status_of_something_else_is_refused(run):
    (run.folder / "notes.db").write_text("my notes\n" * 200)

    assert [run.command("status", name).status for name in ("notes.db", "missing.db")] == [2, 2]
    assert not (run.folder / "missing.db").exists()
