"""A start URL is OK exactly when it delivers."""

import json

import pytest

from scrapy_autoextract.crawling.health import Health
from scrapy_autoextract.crawling.report import Report
from tests.sites import Reply, article, frame, listing, news, paragraphs, title

STATE = "--state", "state.db"
HINT = """
version = 1

[[hint]]
site = "127.0.0.1"
datetime = { css = "meta[name=x-edition]", attribute = "content" }
"""


def condition(result):
    (figures,) = result.report["start_urls"].values()
    return figures["condition"]


def test_site_that_refuses_every_article_is_broken_until_the_first_run_after_the_repair(serve, run):
    refusal = Reply("<title>Access denied</title>", 403)
    site = serve(news(4) | {f"/story/{n}.html": refusal for n in range(1, 5)})

    refused = [run.crawl(site.url + "/news/", *STATE) for _ in range(5)]
    (stored,) = json.loads(run.command("status", "state.db", "--json").out).values()
    site.pages = news(4)
    repaired = run.crawl(site.url + "/news/", *STATE)

    assert [condition(result) for result in refused] == ["broken"] * 5
    assert refused[-1].site["skipped"] == {"retry_later": 3}
    assert stored["last_success"] is None and "Access denied" in stored["failures"]["http_403"]["message"]
    assert (condition(repaired), repaired.numbers) == ("ok", [1, 2, 3, 4])


def test_dead_links_that_fail_again_on_quiet_days_do_not_break_a_site(serve, run):
    site = serve(news(5) | {f"/story/{n}.html": Reply(status=404) for n in (1, 2, 3)})

    results = [run.crawl(site.url + "/news/", *STATE) for _ in range(3)]

    assert [(condition(result), result.site["warnings"]) for result in results] == [("failures", [])] * 3


@pytest.mark.parametrize("how", ["error", "paywall"])
def test_site_whose_known_articles_all_fail_is_broken(serve, run, how):
    site = serve(news(4))
    flags = site.url + "/news/", *STATE, "--recheck", "all"
    run.crawl(*flags)
    for n in range(1, 5):
        paywall = frame(
            f"<article><h1>{title(n)}</h1><p>Subscribe to read this article.</p></article>", title(n)
        )
        site.pages[f"/story/{n}.html"] = paywall if how == "paywall" else Reply(status=403)

    failing = run.crawl(*flags)
    site.pages = news(4)

    assert (condition(failing), failing.items) == ("broken", [])
    assert condition(run.crawl(*flags)) == "ok"


@pytest.mark.parametrize(("first", "later"), [("ok", "broken"), ("paywalled", "failures")])
def test_new_paywall_breaks_a_site_and_an_old_one_does_not(first, later):
    health, conditions = Health(), []
    for number, status in enumerate([first, "paywalled", "ok"]):
        report = Report()
        for url in "abc":
            report.count("start", "links")
            report.page("start", url, status)
            report.coverage(
                "start", dict.fromkeys(["url", "title", "datetime", "content", "authors", "product"], url)
            )
        health.add_run(report.starts["start"], number, 0, is_whole=True)
        conditions.append(health.condition)

    assert conditions[1:] == [later, "ok"]


def test_list_that_leads_only_to_other_sites_is_broken(serve, run):
    links = {n: f"https://elsewhere.example/story/{n}.html" for n in range(5)}
    site = serve({"/news/": listing(range(5), links=links)})

    assert condition(run.crawl(site.url + "/news/", *STATE)) == "broken"


def test_hint_for_a_lost_field_fills_in_the_known_items_and_repairs_the_site(serve, run):
    site = serve(news(4, dated=False))
    run.crawl(site.url + "/news/", *STATE)
    site.pages["/news/"] = listing(range(7, 0, -1), dated=False)
    hidden = '<meta name="x-edition" content="2024-05-06">'
    site.pages |= {
        f"/story/{n}.html": article(n, hidden, dated=False, lines=paragraphs(n)) for n in (5, 6, 7)
    }

    lost = run.crawl(site.url + "/news/", *STATE)
    advice = run.command("status", "state.db").out
    (run.folder / "hints.toml").write_text(HINT, encoding="utf-8")
    hinted = run.crawl(site.url + "/news/", *STATE, "--hints", "hints.toml")

    assert condition(lost) == "broken" and f"autoextract explain {site.url}/story/" in advice
    assert (condition(hinted), hinted.numbers) == ("ok", [5, 6, 7])
    assert {(item["change"], item["datetime"]) for item in hinted.items} == {("edited", "2024-05-06")}
