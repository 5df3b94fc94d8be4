"""The health page, in a browser."""

import re

import pytest

from scrapy_autoextract.crawling.health import Health
from scrapy_autoextract.crawling.report import Report, Tally
from scrapy_autoextract.outputs.health_page import health_page
from scrapy_autoextract.outputs.overview import Overview, Row, Runs, overview_of
from tests.sites import Reply, article, news, paragraphs

MARKUP = '<img src=x onerror="document.title=1">'
LONG_URL = "https://town.example/%E5%85%AC%E5%91%8A/" + "a" * 400
# Returns the text colour and the background of each element that has text of its own.
COLOURS = """() => [...document.querySelectorAll("header *, main *")]
  .filter((one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((one) => {
    let under = one;
    while (getComputedStyle(under).backgroundColor === "rgba(0, 0, 0, 0)") under = under.parentElement;
    return [getComputedStyle(one).color, getComputedStyle(under).backgroundColor];
  })"""


@pytest.fixture
def page(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield browser.new_page()
        browser.close()


def show(page, overview, folder):
    (folder / "health.html").write_text(health_page(overview, folder), encoding="utf-8")
    page.goto((folder / "health.html").as_uri())


def edited(url, **changes):
    return {"change": "edited", "url": url, "title": "Rules of the park", "changes": changes}


def mixed_run():
    report, start = Report(), "https://town.example/%E5%85%AC%E5%91%8A/"
    report.close_reason = "finished"
    rule = "Dogs must be kept on a lead at all times. " * 20 + "The fine is {} pounds."
    variants = [[{"name": "Large", "price": price}, {"name": "Small", "price": "5"}] for price in ("9", "7")]
    changes = [
        edited(LONG_URL, content={"removed": [rule.format("500")], "added": [rule.format("7,250")]}),
        edited(start + "2", title={"old": "ישן", "new": "חדש"}),
        edited(start + "3", product={"old": {"variants": variants[0]}, "new": {"variants": variants[1]}}),
        *({"change": "new", "url": f"{start}{n}", "title": MARKUP, "changes": None} for n in range(4, 16)),
    ]
    report.count(start, "links", 15)
    report.stored(start, changes, 15)
    report.failed("https://county.example/", "https://county.example/a'$(id)", "http_403", MARKUP)
    report.count("https://port.example/", "links", 9)
    report.failed(
        "https://port.example/", "https://port.example/9", "http_404", "the server answered HTTP 404"
    )
    report.warn_of_run("the notification to URL 1 (json) could not be sent")
    overview = overview_of(report, 1_720_000_000)
    overview.sites[start].health.labels = {"client": "Acme"}
    return overview


def test_page_shows_what_the_runs_stored(serve, run, state, page):
    good, bad = serve(news(4)), serve(news(4))
    flags = good.url + "/news/", bad.url + "/news/", *state, "--recheck", "all", "--report", "report.html"
    run.crawl(*flags)
    added = "The clerk has added " + MARKUP
    good.pages["/story/2.html"] = article(2, lines=[*paragraphs(2), added.replace("<", "&lt;")])
    bad.pages["/news/"] = Reply(status=404)
    run.crawl(*flags, "--notify", bad.url.replace("http", "json") + "/hook")

    run.command("status", state[1], "-o", "status.html")

    for name in "report.html", "status.html":
        page.goto((run.folder / name).as_uri())
        assert page.locator(".condition").all_text_contents() == ["Broken", "OK"]
        assert "could not be sent" in page.locator("#notices").text_content()
        assert page.locator("ins").text_content() == added and not page.locator("img").count()
        assert page.locator("svg title").last.text_content().endswith("4, 1")


def test_edits_can_be_read(page, tmp_path):
    show(page, mixed_run(), tmp_path)
    page.locator(".ok summary").click()

    assert page.locator("del").all_text_contents() == ["ישן", "500"]
    assert "The fine is 5007,250 pounds." in page.locator(".changes").text_content()
    assert page.locator("del").first.bounding_box()["x"] < page.locator("ins").first.bounding_box()["x"]
    assert page.locator("td").all_text_contents() == ["Large", "price", "9", "7"]
    assert page.locator(f'a[href="{LONG_URL}"]').count() == 1
    assert "Not shown: 5 more changes" in page.locator(".ok").text_content()


def test_broken_row_gives_the_cause_the_message_and_a_quoted_command(page, tmp_path):
    show(page, mixed_run(), tmp_path)
    page.locator(".broken summary").click()
    page.get_by_role("button", name="Copy").click()
    page.locator("#filter").press("ControlOrMeta+v")

    assert "the site refuses the crawler" in page.locator(".broken summary").text_content()
    assert MARKUP in page.locator(".broken .findings").text_content() and not page.locator("img").count()
    assert """'https://county.example/a'"'"'$(id)'""" in page.locator("#filter").input_value()


def test_filter_searches_what_is_visible_and_survives_back(page, tmp_path):
    show(page, mixed_run(), tmp_path)
    (tmp_path / "other.html").write_text("<p>Another page")

    def shown(words):
        page.locator("#filter").fill(words)
        return page.locator("details:visible").count()

    assert [shown(words) for words in ("pounds", "oldest", "refuses", "acme", "%E5%85%AC", "公告")] == [
        0,
        0,
        1,
        1,
        1,
        1,
    ]
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert (page.locator("#filter").input_value(), page.locator("details:visible").count()) == ("公告", 1)


def luminance(colour):
    shares = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_meets_the_contrast_of_wcag_aa(page, tmp_path, theme):
    page.emulate_media(color_scheme=theme)
    show(page, mixed_run(), tmp_path)
    page.locator(".failures summary").hover()

    pairs = [sorted(map(luminance, pair)) for pair in page.evaluate(COLOURS)]

    assert min((light + 0.05) / (dark + 0.05) for dark, light in pairs) >= 4.5


def test_thousand_sites_are_filtered_by_keyboard_in_a_narrow_window(tmp_path, page):
    overview = Overview()
    for n in range(1000):
        health = Health(f"https://site{n}.example/{'long/' * 20}")
        tally = Tally(warnings=[MARKUP] * (n == 700), explained=[str(tmp_path / "views" / "a b.html")])
        tally.totals["items"] = n
        for number in range(30):
            health.add_run(tally, number, 1_720_000_000, is_whole=True)
        overview.sites[health.name] = Row(health, Runs([]))
    page.set_viewport_size({"width": 340, "height": 600})
    show(page, overview, tmp_path)
    assert MARKUP in page.locator("summary").first.text_content()

    page.keyboard.press("Tab")
    page.keyboard.type("site42.")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)

    assert page.locator("#shown").text_content() == "1 of 1000 shown"
    assert page.locator("details[open] a").last.get_attribute("href") == "./views/a%20b.html"
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
