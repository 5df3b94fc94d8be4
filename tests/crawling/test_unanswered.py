"""Requests that get no answer."""

import threading

from tests.sites import article, news, wait_until


def test_signal_ends_a_crawl_whose_download_hangs_and_the_page_comes_next_time(serve, run):
    released = threading.Event()
    site = serve(news(4) | {"/story/2.html": lambda _: released.wait(90) and article(2)})
    flags = site.url + "/news/", "--state", "state.db"
    crawl = run.start_crawl(*flags)
    try:
        wait_until(lambda: len(run.stored()) == 3)
        crawl.terminate()
        assert crawl.wait(20) == 130
    finally:
        crawl.kill()
        released.set()

    assert run.command("status", "state.db").out.splitlines()[-1].startswith("ok")
    assert run.crawl(*flags).numbers == [2]


def test_dropped_connection_for_robots_txt_forbids_the_site(serve, run):
    site = serve(news(4) | {"/robots.txt": lambda _: None})

    result = run.crawl(site.url + "/news/")

    assert set(site.paths) == {"/robots.txt"} and "robots.txt" in result.site["messages"]["connection"]
