import signal
import sqlite3
import threading
import time

import pytest

from scrapy_autoextract.cli.crawl import exit_status
from scrapy_autoextract.crawling.report import Report
from scrapy_autoextract.crawling.sources import Sources
from scrapy_autoextract.options.settings import RunOptions
from scrapy_autoextract.state.sqlite import SqliteBackend
from tests.sites import FAST, Reply, article, day, frame, news, read_items, wait_until


def held_back(pages, count):
    """The *count* oldest stories wait for the event, so that a crawl cannot end before it is stopped."""
    released = threading.Event()

    def waiting(page):
        return lambda _: released.wait(90) and page

    return pages | {f"/story/{n}.html": waiting(article(n)) for n in range(1, count + 1)}, released


def lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def numbers(*paths):
    return sorted(int(item["title"].split()[-1]) for path in paths for item in read_items(path))


@pytest.mark.integration
def test_later_runs_fetch_only_what_is_new(serve, run, state):
    site = serve(news(20))
    assert len(run.crawl(site.url + "/news/", *state).items) == 20

    site.seen.clear()
    again = run.crawl(site.url + "/news/", *state)
    assert (again.status, again.items, site.paths) == (0, [], ["/robots.txt", "/news/"])
    assert again.site["paging_stopped"] == {"known": 1}

    site.pages |= news(27)
    assert run.crawl(site.url + "/news/", *state).numbers == list(range(21, 28))
    assert "/news/page/3/" not in site.paths


@pytest.mark.parametrize(
    "limit",
    [["--max-items", "7"], ["--max-pages", "2"], ["--since", day(14)], ["--deny", "story/[1-5].html"]],
)
def test_run_cut_short_by_a_limit_leaves_no_gap(serve, quick, limit):
    site = serve(news(20))
    first = quick.crawl(site.url + "/news/", "--state", "state.db", *limit)
    site.pages |= news(25)  # pushes every entry a page down

    second = quick.crawl(site.url + "/news/", "--state", "state.db")

    assert 0 < len(first.items) < 20
    assert sorted(first.numbers + second.numbers) == list(range(1, 26))


def test_failed_pages_are_tried_again(serve, run, state):
    site = serve(news(15) | {"/story/7.html": Reply(status=500), "/news/page/3/": Reply(status=404)})
    run.crawl(site.url + "/news/", *state)
    site.pages |= news(15)

    assert run.crawl(site.url + "/news/", *state).numbers == [1, 2, 3, 4, 5, 7]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_stopped_crawl_loses_nothing(serve, run, stop):
    pages, released = held_back(news(80), 50)
    site, output = serve(pages), run.folder / "all.jsonl"
    with run.start_crawl(site.url + "/news/", "--state", "state.db", output=output) as crawl:
        wait_until(lambda: lines(output) > 12)
        crawl.send_signal(stop)
        released.set()
    assert len(numbers(output)) < 80
    with output.open("a") as torn:
        torn.write('{"url": "http://half')

    assert run.start_crawl(site.url + "/news/", "--state", "state.db", output=output).wait() == 0
    assert set(numbers(output)) == set(range(1, 81))
    assert stop == signal.SIGKILL or len(numbers(output)) == 80


def test_killed_workers_pages_go_to_the_other(serve, run, redis_url):
    def paced(page):
        # Slow until both are at work, however late one of them starts.
        return lambda _: time.sleep(0.05 if all(map(lines, outputs)) else 0.5) or page

    outputs = [run.folder / "one.jsonl", run.folder / "two.jsonl"]
    site = serve({path: paced(page) for path, page in news(150, size=30).items()})
    flags = [site.url + "/news/", "--state", redis_url, "--lease-time", "6", "--hold-time", "0"]
    flags += ["-s", "CONCURRENT_REQUESTS=2"]
    with (
        run.start_crawl(*flags, output=outputs[0]) as victim,
        run.start_crawl(*flags, output=outputs[1]) as survivor,
    ):
        wait_until(lambda: all(map(lines, outputs)))
        victim.kill()
        assert survivor.wait(120) == 0

    assert set(numbers(*outputs)) == set(range(1, 151))
    assert len(numbers(*outputs)) < 160


def test_worker_that_finds_the_work_done_succeeds(redis_url):
    report = Report()
    report.close_reason = "finished"

    assert exit_status(report, {}, RunOptions(state=redis_url)) == 0


@pytest.mark.integration
def test_job_folder_resumes_after_a_clean_stop(serve, run):
    pages, released = held_back(news(60), 40)
    site = serve(pages)
    with run.start_crawl(site.url + "/news/", "-s", "JOBDIR=job") as crawl:
        wait_until(lambda: len(site.seen) > 12)
        crawl.terminate()
        released.set()
    assert len(numbers(run.items)) < 60

    assert run.start_crawl(site.url + "/news/", "-s", "JOBDIR=job").wait() == 0
    assert numbers(run.items) == list(range(1, 61))


def test_job_folder_of_an_unclean_stop_is_refused(serve, run):
    pages, released = held_back(news(60), 40)
    site = serve(pages)
    with run.start_crawl(site.url + "/news/", "-s", "JOBDIR=job") as crawl:
        wait_until(lambda: len(site.seen) > 5)
        crawl.kill()
        released.set()

    result = run.crawl(site.url + "/news/", "-s", "JOBDIR=job")

    assert result.status == 2 and "--state" in result.log and result.log.count("\n") == 1


def test_feed_that_cannot_survive_a_crash_is_warned_of(serve, run):
    site = serve(news(3))

    assert (
        "The json feed is complete only when"
        in run.crawl(site.url + "/news/", "--state", "state.db", "-O", "a.json").log
    )
    assert run.crawl(site.url + "/news/", "--state", "state.db").items == []


def test_site_that_breaks_is_reported(serve, quick):
    site = serve(news(5, dated=False))
    flags = site.url + "/news/", "--state", "state.db"
    assert quick.crawl(*flags).site["warnings"] == []

    site.pages |= news(8, dated=False) | {f"/story/{n}.html": article(n, dated=False) for n in (6, 7, 8)}
    assert quick.crawl(*flags).site["warnings"] == [
        "datetime used to be filled, but is empty in every item of this run"
    ]

    for in_place_of_the_list in article(9), frame(""):
        site.pages["/news/"] = in_place_of_the_list
        assert quick.crawl(*flags).site["warnings"] == [
            "used to yield, but no entries were found in this run"
        ]

    site.pages["/news/"] = news(12, dated=False)["/news/"]
    assert quick.crawl(*flags).site["warnings"] == ["used to yield, but none of its new entries gave an item"]


def test_one_dead_link_does_not_break_a_site(serve, quick):
    site = serve(news(5))
    flags = site.url + "/news/", "--state", "state.db"
    quick.crawl(*flags)
    site.pages["/news/"] = news(6)["/news/"]

    result = quick.crawl(*flags)

    assert (list(result.site["failures"]), result.site["warnings"]) == (["http_404"], [])


def test_authors_count_as_lost_only_after_three_items_in_a_row(serve, quick):
    def signed(n):
        return article(n, '<meta name="author" content="Ana Ruiz">').replace(
            "</h1>", "</h1><p>By Ana Ruiz</p>"
        )

    site, warned = serve(news(5) | {f"/story/{n}.html": signed(n) for n in range(1, 6)}), []
    flags = site.url + "/news/", "--state", "state.db"
    quick.crawl(*flags)

    for n, page in enumerate([article, signed, article, article, article, signed], 6):
        site.pages |= news(n) | {f"/story/{n}.html": page(n)}
        warned.append(bool(quick.crawl(*flags).site["warnings"]))

    assert warned == [False, False, False, False, True, False]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE mine (x)", "another program's database"),
        ("PRAGMA user_version = 99", "upgrade"),
        (None, "not a database"),
    ],
)
def test_foreign_state_file_is_refused_untouched(run, free_port, script, message):
    path = run.folder / "state.db"
    if script:
        database = sqlite3.connect(path)
        database.executescript(script)
        database.close()
    else:
        path.write_text("my notes\n" * 200)
    before = path.read_bytes()

    result = run.crawl(f"http://127.0.0.1:{free_port}/", "--state", path)

    assert (result.status, message in result.log, path.read_bytes()) == (2, True, before)


def test_state_in_use_is_refused(run, free_port):
    store = SqliteBackend(run.folder / "state.db", Sources(RunOptions()))
    result = run.crawl(f"http://127.0.0.1:{free_port}/", "--state", "state.db")
    store.close()

    assert result.status == 2 and "another crawl is using it" in result.log


def test_unrelated_crawls_on_one_redis_database_deny_each_other_nothing(serve, run, redis_url):
    site = serve(news(5))

    results = [
        run.command("crawl", *FAST, site.url + path, "--state", redis_url, "-o", name)
        for path, name in (("/news/", "a.jsonl"), ("/tag/town/", "b.jsonl"))
    ]

    assert [result.status for result in results] == [0, 0]
    assert [len(read_items(run.folder / name)) for name in ("a.jsonl", "b.jsonl")] == [5, 4]


def test_page_that_two_lists_describe_differently_is_one_entry(serve, quick):
    site = serve(news(5))
    site.pages["/tag/town/"] = (
        site.pages["/tag/town/"].replace("Council approves", "Re:").replace("2024-", "2025-")
    )
    flags = site.url + "/news/", site.url + "/tag/town/", "--state", "state.db"

    assert [quick.crawl(*flags).numbers for _ in range(2)] == [[1, 2, 3, 4, 5], []]
    assert site.paths.count("/story/4.html") == 1


def test_feed_with_no_items_is_a_quiet_day(serve, run):
    feed = Reply(
        '<rss version="2.0"><channel><title>Gazette</title></channel></rss>', type="application/rss+xml"
    )

    result = run.crawl(serve({"/feed": feed}).url + "/feed", "--state", "state.db")

    assert (result.status, result.items, result.site["warnings"]) == (0, [], [])
