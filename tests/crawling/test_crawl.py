import time

import pytest

from scrapy_autoextract.options.items import ITEM_FIELDS
from tests.sites import Reply, article, day, frame, listing, news, paragraphs, redirect, title

WALL = "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1><p>Verify you are human.</p>"


@pytest.mark.integration
def test_each_entry_of_each_page_gives_one_item(serve, run):
    site = serve(news(11))

    result = run.crawl(site.url + "/news/")

    assert (result.status, result.numbers) == (0, list(range(1, 12)))
    item = result.item("/story/3.html")
    assert tuple(item) == ITEM_FIELDS
    assert (item["title"], item["datetime"], item["content"]) == (title(3), day(3), "\n".join(paragraphs(3)))
    assert (item["status"], item["list_url"], item["rendered"]) == ("ok", site.url + "/news/page/2/", False)
    assert len(site.paths) == len(set(site.paths)) == 1 + 3 + 11
    assert all(seen.headers["user-agent"].startswith("scrapy-autospider/") for seen in site.seen)
    assert (result.site["lists"], result.site["links"], result.site["paging_stopped"]) == (
        3,
        11,
        {"last_page": 1},
    )


def test_start_url_that_is_an_article_gives_that_item(serve, quick):
    assert quick.crawl(serve(news(3)).url + "/story/2.html").numbers == [2]


@pytest.mark.integration
def test_start_url_that_is_a_feed_gives_its_entries(serve, run):
    rows = "".join(f"<item><title>{title(n)}</title><link>/story/{n}.html</link></item>" for n in (1, 3))
    site = serve(
        news(3) | {"/rss": Reply(f"<rss><channel>{rows}</channel></rss>", type="application/rss+xml")}
    )

    assert run.crawl(site.url + "/rss").numbers == [1, 3]


@pytest.mark.parametrize(
    ("flags", "numbers", "stop"),
    [
        (["--max-pages", "2"], range(6, 16), "max_pages"),
        (["--max-items", "7"], range(9, 16), "max_items"),
        (["--allow", r"/1\d\.html", "--deny", "y/12", "--deny", "y/14"], [10, 11, 13, 15], "last_page"),
        (["--since", day(12), "--until", day(14)], [12, 13, 14], "date"),
        (["--workers", "2"], range(1, 16), "last_page"),
    ],
)
def test_flags_steer_the_crawl(serve, quick, flags, numbers, stop):
    result = quick.crawl(serve(news(15)).url + "/news/", *flags)

    assert (result.numbers, result.site["paging_stopped"]) == (list(numbers), {stop: 1})


def test_pinned_old_post_does_not_stop_paging(serve, quick):
    site = serve(news(20) | {"/news/": listing([1, 20, 19, 18, 17, 16], "/news/page/2/")})

    assert quick.crawl(site.url + "/news/", "--since", day(14)).numbers == list(range(14, 21))
    assert "/news/page/3/" not in site.paths


def test_list_without_dates_stops_by_those_of_its_articles(serve, quick):
    site = serve(news(100, dated=False))

    assert quick.crawl(site.url + "/news/", "--since", day(97)).numbers == [97, 98, 99, 100]
    assert "/news/page/20/" not in site.paths


def test_list_with_the_oldest_first_is_read_to_its_end(serve, quick):
    site = serve(
        news(10) | {"/news/": listing(range(1, 6), "/news/page/2/"), "/news/page/2/": listing(range(6, 11))}
    )

    assert quick.crawl(site.url + "/news/", "--since", day(9)).numbers == [9, 10]


def test_only_the_wanted_fields_are_filled(serve, run):
    result = run.crawl(
        serve(news(1)).url + "/story/1.html", "--fields", "title,html", "--formats", "markdown"
    )

    filled = {name for name, value in result.items[0].items() if value}
    assert filled == {"id", "url", "title", "html", "content_markdown", "status", "confidence"}


@pytest.mark.parametrize("declared", ["; charset=gbk", ""])
def test_page_in_a_legacy_encoding_is_read(serve, run, declared):
    lines = ["轮渡从五月起每半小时一班，票价保持不变。", "港务局表示，新的时刻表将在试行三个月之后再作评估。"]
    page = article(1, lines=lines).replace('<meta charset="utf-8">', "").encode("gbk", "ignore")
    site = serve({"/story/1.html": Reply(page, type="text/html" + declared)})

    assert [item["content"] for item in run.crawl(site.url + "/story/1.html").items] == ["\n".join(lines)]


def test_bad_pages_are_counted_logged_and_kept_or_dropped(serve, run):
    site = serve(news(5) | {"/story/2.html": WALL, "/story/3.html": Reply(status=404)})

    kept = run.crawl(site.url + "/news/", "-v")
    dropped = run.crawl(site.url + "/news/", "--no-keep-failed")

    assert (len(kept.items), kept.item("/2.html")["status"]) == (4, "blocked")
    assert f"{site.url}/story/2.html: status blocked" in kept.log
    assert "'autoextract/status/blocked': 1" in kept.log
    assert kept.site["failures"]["http_404"] == {"count": 1, "urls": [site.url + "/story/3.html"]}
    assert dropped.numbers == [1, 4, 5]
    assert run.crawl(site.url + "/news/", "--min-confidence", "0.3").numbers == [1, 4, 5]


def test_files_become_items_without_being_downloaded(serve, run):
    sent = []

    def endless(kind):
        def stream(handler):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: %s\r\n\r\n" % kind)
            for _ in range(100):
                handler.wfile.write(b"x" * 2**20)
            sent.append(kind)

        return stream

    pages = {
        "/news/": listing([4, 3, 2, 1], links={2: "/story/2.zip"}),
        "/story/2.zip": endless(b"application/zip"),
    }
    site = serve(news(4) | pages | {"/story/3.html": endless(b"text/html")})

    result = run.crawl(site.url + "/news/")

    assert (result.item(".zip")["status"], result.item(".zip")["title"]) == ("not_html", title(2))
    assert result.item("/3.html")["status"] == "too_large"
    assert sent == []


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/gone/", "HTTP 404"),
        ("/secret/", "forbidden by robots.txt"),
        ("/blank/", "holds no list"),
        (None, "cannot be downloaded"),
    ],
)
def test_useless_start_url_says_why_in_one_line(serve, run, free_port, path, message):
    site = serve(
        {"/robots.txt": Reply("User-agent: *\nDisallow: /secret/", type="text/plain"), "/blank/": frame("")}
    )
    url = site.url + path if path else f"http://127.0.0.1:{free_port}/"

    result = run.crawl(url)

    first, table, *_ = result.log.splitlines()
    assert (result.status, result.items) == (1, [])
    assert first.startswith(f"Start URL {url}: ") and message in first
    assert table.startswith("site ")


def test_pager_that_repeats_its_last_page_for_ever_is_left(serve, quick):
    def page(handler):
        return listing([4, 3, 2, 1], f"/news/?page={int(handler.path.partition('=')[2] or 1) + 1}")

    result = quick.crawl(serve(news(4) | {"/news/": page}).url + "/news/")

    assert (result.numbers, result.site["lists"], result.site["paging_stopped"]) == (
        [1, 2, 3, 4],
        2,
        {"repeat": 1},
    )


def test_an_article_comes_once_whatever_leads_to_it(serve, quick):
    links = {
        11: "/story/1.html?utm_source=x",
        12: "/story/12.html",
        13: "/story/13.html",
        14: "/story/4.html?view=print",
    }
    pages = {
        "/news/": listing([1, 2, 3, 4, 11, 12, 13, 14], links=links),
        "/story/12.html": redirect("/story/2.html"),
        "/story/13.html": article(3, head='<link rel="canonical" href="/story/3.html">'),
    }

    assert quick.crawl(serve(news(4) | pages).url + "/news/").numbers == [1, 2, 3, 4]


def test_query_values_and_a_wrong_canonical_do_not_merge_articles(serve, quick):
    links = {n: f"/view?id={n}" for n in (1, 2, 3, 4)}
    same = '<link rel="canonical" href="/view">'
    pages = {link: article(1, head=same, lines=paragraphs(n)) for n, link in links.items()}

    assert len(quick.crawl(serve(pages | {"/news/": listing(links, links=links)}).url + "/news/").items) == 4


def test_text_that_repeats_across_the_site_is_dropped_from_every_item(serve, run):
    sign_off = "Our reporters work hard to get the facts right, and the views in this story are their own."
    site = serve(
        news(12) | {f"/story/{n}.html": article(n, lines=[*paragraphs(n), sign_off]) for n in range(1, 13)}
    )

    learned = run.crawl(site.url + "/news/", "--formats", "html")
    unlearned = run.crawl(site.url + "/news/", "--no-drop-repeated")

    assert [item["content"] for item in learned.items] == [
        "\n".join(paragraphs(int(item["title"].split()[-1]))) for item in learned.items
    ]
    assert len(learned.items) == 12 and not any(sign_off in item["content_html"] for item in learned.items)
    assert all(sign_off in item["content"] for item in unlearned.items)


def test_list_entry_fills_a_missing_date(serve, quick):
    site = serve(news(4) | {"/story/2.html": article(2, dated=False)})

    assert quick.crawl(site.url + "/news/").item("/2.html")["datetime"] == day(2)


def test_article_over_several_pages_is_one_item_and_says_when_a_part_is_missing(serve, quick):
    def part(n, lines, following):
        return article(
            n, lines=lines, after=f'<div class="pagination"><a href="{following}">Next page</a></div>'
        )

    pages = {
        "/story/1.html": part(1, paragraphs(21), "/story/1_2.html"),
        "/story/1_2.html": part(1, paragraphs(22), "/story/1_3.html"),
        "/story/1_3.html": article(1, lines=paragraphs(23)),
        "/story/2.html": part(2, paragraphs(2), "/story/2_2.html"),
    }

    result = quick.crawl(serve(news(4) | pages).url + "/news/")

    whole, broken = result.item("/1.html"), result.item("/2.html")
    assert result.numbers == [1, 2, 3, 4]
    assert (whole["status"], whole["content"].split("\n")) == (
        "ok",
        paragraphs(21) + paragraphs(22) + paragraphs(23),
    )
    assert (broken["status"], broken["content"].split("\n")) == ("partial", paragraphs(2))


def test_retry_after_holds_back_the_whole_host(serve, run):
    answers = iter([Reply(status=429, headers={"Retry-After": 2}), article(5)])
    site = serve(news(5) | {"/story/5.html": lambda _: next(answers)})

    result = run.crawl(site.url + "/news/", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1")

    refusal = site.paths.index("/story/5.html")
    assert result.numbers == [1, 2, 3, 4, 5]
    assert site.seen[refusal + 2].time - site.seen[refusal].time >= 2


def test_stalled_site_does_not_hold_up_another_and_limits_hold_for_each(serve, run):
    fast = serve(news(30))
    waited_in_vain = []

    def stall(handler):
        deadline = time.monotonic() + 40
        while sum("/story/" in path for path in fast.paths) < 20 and time.monotonic() < deadline:
            time.sleep(0.05)
        waited_in_vain.append(time.monotonic() >= deadline)
        return article(int(handler.path[7:-5]))

    slow = serve({"/news/": listing(range(30, 0, -1)), "/robots.txt": Reply(status=404), "*": stall})
    (run.folder / "sites.csv").write_text(f"name,url\nSlow,{slow.url}/news/\nFast,{fast.url}/news/\n")

    result = run.crawl(
        "--urls",
        "sites.csv",
        "--max-items",
        "20",
        "-s",
        "CONCURRENT_REQUESTS=6",
        "-s",
        "CONCURRENT_REQUESTS_PER_DOMAIN=2",
    )

    assert [site["items"] for site in result.report["sites"].values()] == [20, 20]
    assert not any(waited_in_vain)
