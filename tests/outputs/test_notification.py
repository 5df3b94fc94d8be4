"""The message after a run, `--match` and `--since` with an age."""

import json
import logging
from datetime import datetime

import pytest
import time_machine

from scrapy_autoextract.crawling.report import Report
from scrapy_autoextract.options.settings import RunOptions, SettingError
from scrapy_autoextract.outputs.notification import Notifier
from tests.sites import news, title

# Apprise imports it on Python 3.11 and 3.12.
pytestmark = pytest.mark.filterwarnings("ignore:'imghdr' is deprecated")


@pytest.fixture
def hook(serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    sent = []
    site = serve(
        {"*": lambda h: sent.append(json.loads(h.rfile.read(int(h.headers["Content-Length"])))) or "{}"}
    )
    site.sent, site.host = sent, site.url.removeprefix("http://")
    return site


def report_of(sites, items, name="A notice", path="notices"):
    report = Report()
    report.close_reason = "finished"
    for start in (f"https://town{n}.example/{path}/" for n in range(sites)):
        found = [
            {"change": "new", "url": f"{start}{n}", "title": name, "changes": None} for n in range(items)
        ]
        report.stored(start, found, items)
    return report


def test_message_lists_only_the_matching_items_of_each_site(serve, run, hook):
    first, second = serve(news(4)), serve(news(4))
    (run.folder / "sites.csv").write_text(f"url,Match\n{first.url}/news/,ORCHARD\n{second.url}/news/,\n")

    result = run.crawl("--urls", "sites.csv", "--match", "take 5 weeks", "--notify", f"json://{hook.host}/")

    (sent,) = hook.sent
    assert (result.numbers, sent["title"]) == ([1, 3], "autoextract: 2 new")
    for site, n in (first, 1), (second, 3):
        assert f"{site.url}/news/ (1 new)\n- {title(n)} {site.url}/story/{n}.html" in sent["message"]


def test_items_that_the_spider_dropped_give_no_message(serve, run, hook):
    site = serve(news(4))
    code = f"""
        class News(auto.AutoSpider):
            name, start_urls = "news", ["{site.url}/news/"]

            def amend_item(self, item, response):
                return None
    """

    result = run.spider(code, "-a", "state=state.db", "-a", f"notify=json://{hook.host}/")

    assert (result.site["skipped"], hook.sent) == ({"hook": 4}, [])


@pytest.mark.parametrize(("sites", "ending"), [(3, "- and "), (200, "\nand ")])
def test_message_fits_the_service_and_says_what_is_left_out(hook, sites, ending):
    Notifier([f"rocket://madeup/token@{hook.host}/?mode=webhook"], report_of(sites, 80)).send()

    (sent,) = hook.sent
    assert 800 < len(sent["text"]) <= 1000 and ending in sent["text"] and "town2.example" in sent["text"]


def test_text_of_a_page_mentions_nobody(hook):
    Notifier([f"json://{hook.host}/"], report_of(1, 1, "@everyone <!channel> [a](b)", "@here/<!a>")).send()

    assert not set("@<>[]") & set(hook.sent[0]["message"]) and "/%40here/" in hook.sent[0]["message"]


def test_token_is_not_logged(hook, caplog):
    with caplog.at_level(logging.DEBUG):
        Notifier([f"mmost://{hook.host}/madeuptoken"], report_of(1, 1)).send()
        logging.getLogger("afterwards").debug("logging is on again")

    assert "madeuptoken" in hook.paths[0] and "madeuptoken" not in caplog.text and "on again" in caplog.text


@pytest.mark.parametrize(
    ("age", "since"), [("7d", "2024-07-03"), ("1 Week", "2024-07-03"), ("12h", "2024-07-10 06:30")]
)
def test_since_takes_an_age(age, since):
    with time_machine.travel(datetime(2024, 7, 10, 18, 30).astimezone(), tick=False):
        assert RunOptions.read({"AUTOEXTRACT_SINCE": age}).since == since


@pytest.mark.parametrize("age", ["all", "7", "999999w"])
def test_since_refuses_what_is_no_age(age):
    with pytest.raises(SettingError, match="an age such as 7d"):
        RunOptions.read({"AUTOEXTRACT_SINCE": age})


def test_since_that_moves_does_not_make_each_run_read_its_list_whole(serve, run):
    site = serve(news(20))
    run.crawl(site.url + "/news/", "--state", "state.db", "--since", "9000w")

    later = run.crawl(site.url + "/news/", "--state", "state.db", "--since", "8999w")

    assert later.site["paging_stopped"] == {"known": 1}
