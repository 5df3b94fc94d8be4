"""``--cache`` and ``--offline``."""

from tests.rendering.pages import shells
from tests.sites import Reply, news

CACHE = "--cache", "cache"


def by_url(result):
    return {item["url"]: item for item in result.items}


def test_offline_run_gives_the_same_items_with_renders_and_files(serve, run, chromium):
    pages = news(9, size=9)
    scripted = shells({f"/story/{n}.html": pages[f"/story/{n}.html"] for n in range(1, 7)})
    files = {"/story/7.html": Reply(rb"{\rtf1\ansi The pier is shut until Monday, while its deck is mended.\par}", type="application/rtf")}  # fmt: skip
    site = serve(pages | scripted | files | {"/story/8.html": Reply(b"\x89PNG", type="image/png")})
    first = run.crawl(site.url + "/news/", *CACHE)
    site.seen.clear()

    second = run.crawl(site.url + "/news/", *CACHE, "--offline", "--browser", "missing")

    assert "pier" in first.item("/7.html")["content"] and first.item("/1.html")["rendered"]
    assert (by_url(second), site.seen) == (by_url(first), [])


def test_online_run_sees_news_and_a_server_error_keeps_the_good_copy(serve, run):
    site = serve(news(2))
    run.crawl(site.url + "/news/", *CACHE)
    site.pages.update(news(3) | {"/story/1.html": Reply("Oops", 500)})

    assert run.crawl(site.url + "/news/", *CACHE).numbers == [2, 3]
    assert run.crawl(site.url + "/news/", *CACHE, "--offline").numbers == [1, 2, 3]


def test_page_that_the_cache_lacks_is_reported_and_never_removed(serve, run):
    site = serve(news(4))
    watch = site.url + "/news/", "--state", "s.db", "--recheck", "all"
    run.crawl(*watch)
    run.crawl(site.url + "/news/", *CACHE, "--deny", "/1.html")
    site.seen.clear()

    for _ in range(3):
        result = run.crawl(*watch, *CACHE, "--offline")
        assert (result.items, site.seen) == ([], [])
        assert set(result.site["failures"]["not_cached"]["urls"]) == {site.url + "/story/1.html"}


def test_request_headers_are_not_kept(serve, run):
    run.crawl(serve(news(1)).url + "/news/", *CACHE, "-s", 'DEFAULT_REQUEST_HEADERS={"X-Key": "madeup"}')

    kept = b"".join(path.read_bytes() for path in run.folder.glob("cache/**/*") if path.is_file())
    assert b"Council" in kept and b"madeup" not in kept


def test_offline_needs_a_cache_that_exists(serve, run):
    url = serve({}).url

    assert "needs AUTOEXTRACT_CACHE" in run.crawl(url, "--offline").log
    assert "no cache at" in run.crawl(url, *CACHE, "--offline").log
