"""`crawl` and `acrawl`, called as a script or a notebook would."""

import asyncio
import time
from dataclasses import dataclass
from itertools import islice

import pandas
import psutil
import pytest

from scrapy_autoextract import CrawlError, SettingError, acrawl, crawl
from tests.rendering.pages import shells
from tests.sites import Reply, news, title, wait_until

FAST = {"AUTOTHROTTLE_ENABLED": False, "DOWNLOAD_DELAY": 0, "HTTPPROXY_ENABLED": False}


@pytest.fixture(autouse=True)
def no_child_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = set(psutil.Process().children())
    yield
    wait_until(lambda: set(psutil.Process().children()) <= before)


def titles(items):
    return sorted(item["title"] for item in items)


def stories(count):
    return sorted(map(title, range(1, count + 1)))


def test_crawl_fills_a_data_frame_any_number_of_times(serve):
    url = serve(news(7)).url + "/news/"

    assert sorted(pandas.DataFrame(crawl(url, **FAST))["title"]) == stories(7)
    assert len(pandas.DataFrame(crawl([url], max_items=2, **FAST))) == 2


def test_script_needs_no_main_guard_and_prints_only_its_own_output(serve, run):
    code = f"from scrapy_autoextract import crawl\nprint(len(list(crawl('{serve(news(3)).url}/news/'))))"
    (run.folder / "script.py").write_text(code)

    result = run.run("script.py")

    assert (result.out, result.log) == ("3\n", "")


def test_crawl_works_inside_a_running_event_loop_as_in_a_notebook(serve, chromium):
    pages = news(3)
    url = serve(pages | shells({"/story/2.html": pages["/story/2.html"]})).url + "/news/"

    async def cell():
        return list(crawl(url, **FAST))

    items = asyncio.run(cell())

    assert titles(items) == stories(3)
    assert [item["title"] for item in items if item["rendered"]] == [title(2)]


def test_acrawl_can_be_left_and_goes_on_in_the_next_run(serve):
    url = serve(news(6)).url + "/news/"

    async def main():
        items = acrawl(url, state="state.db", **FAST)
        async for first in items:  # noqa: B007
            break
        return first, [item async for item in acrawl(url, state="state.db", **FAST)], items.report

    first, rest, report = asyncio.run(main())

    assert titles(rest) == stories(6) and first["title"] in stories(6)
    assert report["finished"] is False


def test_cancelled_acrawl_ends_its_process(serve):
    url = serve({"/news/": lambda _: time.sleep(4)}).url + "/news/"

    async def main():
        await asyncio.wait_for(anext(acrawl(url, **FAST)), 3)

    with pytest.raises(TimeoutError):
        asyncio.run(main())


def test_item_whose_loop_body_raised_comes_again_and_earlier_ones_do_not(serve):
    url, handled = serve(news(8)).url + "/news/", []

    items = crawl(url, state="state.db", **FAST)
    with pytest.raises(ZeroDivisionError):
        for item in items:
            handled.append(item if len(handled) < 3 else 1 / 0)

    assert not any(site["failures"] for site in items.report["sites"].values())
    assert titles([*handled, *crawl(url, state="state.db", **FAST)]) == stories(8)
    assert list(crawl(url, state="state.db", **FAST)) == []


def test_with_block_confirms_the_last_item(serve):
    url = serve(news(5)).url + "/news/"

    with crawl(url, state="state.db", **FAST) as items:
        taken = [next(items), next(items)]

    assert titles([*taken, *crawl(url, state="state.db", **FAST)]) == stories(5)


def test_rows_of_a_page_that_was_left_halfway_are_not_lost(serve):
    url = serve(news(5)).url + "/news/"

    taken = list(islice(crawl(url, each="row", state="state.db", **FAST), 2))

    assert {*titles(taken), *titles(crawl(url, each="row", state="state.db", **FAST))} == set(stories(5))


def test_reader_that_pauses_holds_the_crawl_back(serve):
    site = serve(news(700, size=50))

    with crawl(site.url + "/news/", **FAST) as items:
        next(items)
        count = 0
        while count != (count := len(site.seen)):
            time.sleep(1.5)

    assert count < 400


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_item": 3}, "did you mean max_items"),
        ({"max_items": "few"}, "max_items is 'few'"),
        ({"recheck": "all"}, "needs AUTOEXTRACT_STATE"),
        ({"FEED_URI_PARAMS": lambda: None}, "cannot be passed"),
    ],
)
def test_wrong_setting_raises_at_the_call(serve, settings, message):
    with pytest.raises(SettingError, match=message):
        crawl(serve({}).url, **settings)


def test_crawl_that_gives_nothing_raises_with_the_reason(serve, caplog):
    url = serve({"/news/": Reply("No", 403)}).url + "/news/"

    with pytest.raises(CrawlError, match="http_403") as raised:
        list(crawl(url, **FAST))

    assert raised.value.report["start_urls"][url]["failures"]["http_403"]["count"] == 1
    assert "HTTP 403" in caplog.text


def test_killed_process_raises(serve):
    before = set(psutil.Process().children())
    items = crawl(serve(news(3)).url + "/news/", **FAST)
    (child,) = set(psutil.Process().children()) - before
    child.kill()

    with pytest.raises(CrawlError, match="ended early"):
        list(items)


def test_file_of_urls_and_an_item_class_of_the_caller(serve, tmp_path):
    @dataclass
    class Job:
        salary: int

    (tmp_path / "sites.csv").write_text(f"url,Customer\n{serve(news(2)).url}/news/,Acme\n")

    items = list(crawl(tmp_path / "sites.csv", schema=Job, **FAST))

    assert [(item["labels"], item["extra"]) for item in items] == [
        ({"Customer": "Acme"}, {"salary": None})
    ] * 2
