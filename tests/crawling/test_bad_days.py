"""A site has a bad day, or hides its new entries. A later run must deliver them."""

import pytest

from tests.crawling.test_recheck import RECHECK
from tests.sites import Reply, article, frame, listing, news, read_items, redirect, title, wait_until

DAILY = "--state", "state.db"
DAY = 86_400
NOTICE = frame(
    "<h1>システム更新のお知らせ</h1><p>本日は終日、掲載システムの入れ替え作業を行っております。記事は順次移行され、まもなく再びご覧いただけます。</p>"
    "<p>ご不便をおかけしますが、ご理解とご協力をお願いいたします。</p>",
    "お知らせ",
)


def good(result):
    return sorted(int(item["title"].split()[-1]) for item in result.items if item["status"] == "ok")


def paged(numbers, size=5, featured=(), **options):
    chunks = [numbers[at : at + size] for at in range(0, len(numbers), size)]
    paths = ["/news/", *(f"/news/page/{n + 2}/" for n in range(len(chunks) - 1)), None]
    return {paths[n]: listing([*chunk, *featured], paths[n + 1], **options) for n, chunk in enumerate(chunks)}


@pytest.mark.parametrize(
    ("meanwhile", "count"),
    [(NOTICE, 4), (redirect("/notice"), 4), (redirect("/news/"), 2), (Reply(" "), 2)],
    ids=["notice", "redirect to a notice", "redirect to the list", "blank"],
)
def test_entries_come_once_the_site_is_back(serve, quick, meanwhile, count):
    site, new = serve(news(4) | {"/notice": NOTICE}), list(range(5, 5 + count))
    quick.crawl(site.url + "/news/", *DAILY)
    site.pages |= news(4 + count) | {f"/story/{n}.html": meanwhile for n in new}

    first, second = (quick.crawl(site.url + "/news/", *DAILY) for _ in range(2))
    site.pages |= news(4 + count)

    assert not any(item["status"] == "ok" for item in first.items) and second.items == []
    assert first.site["failures"] and second.site["failures"]
    assert good(quick.crawl(site.url + "/news/", *DAILY)) == new


def test_lone_entry_that_redirects_to_a_notice_is_looked_at_again(serve, quick):
    site = serve(news(4) | {"/notice": NOTICE, "/story/4.html": redirect("/notice")})
    quick.crawl(site.url + "/news/", *DAILY)
    assert quick.crawl(site.url + "/news/", *DAILY).items == []

    site.pages |= news(4)

    assert quick.crawl(site.url + "/news/", *DAILY).numbers == [4]


def test_each_start_url_is_warned_of_until_it_recovers(serve, run):
    site = serve(news(9) | {"/sport/": listing([4, 3, 2, 1])})
    flags = site.url + "/news/", site.url + "/sport/", *DAILY
    run.crawl(*flags)
    site.pages["/sport/"] = NOTICE

    for _ in range(2):
        result = run.crawl(*flags, "--strict")
        warning = f"{site.url}/sport/: used to yield, but no entries were found in this run"
        assert (result.status, result.items, result.site["warnings"]) == (3, [], [warning])
    site.pages["/sport/"] = listing([4, 3, 2, 1])
    assert run.crawl(*flags, "--strict").status == 0


def test_undated_list_is_watched_at_its_end(serve, run):
    stories = {f"/story/{n}.html": article(n, dated=False) for n in range(1, 30)}
    site = serve(stories | paged(range(1, 19), dated=False))
    run.crawl(site.url + "/news/", *DAILY)
    site.seen.clear()

    assert run.crawl(site.url + "/news/", *DAILY).items == []
    assert site.paths == ["/robots.txt", "/news/", "/news/page/4/"]
    site.pages |= paged(range(1, 24), dated=False)
    assert run.crawl(site.url + "/news/", *DAILY).numbers == list(range(19, 24))


def test_entries_behind_featured_ones_are_found(serve, quick):
    site = serve(news(30) | paged(range(14, 5, -1), size=3, featured=[5, 4, 3, 2, 1]))
    quick.crawl(site.url + "/news/", *DAILY)
    site.pages |= paged(range(22, 5, -1), size=3, featured=[5, 4, 3, 2, 1])
    site.seen.clear()

    assert quick.crawl(site.url + "/news/", *DAILY).numbers == list(range(15, 23))
    assert "/news/page/6/" not in site.paths


def test_new_entries_come_before_the_backlog(serve, run, state):
    site = serve(news(40, size=10))
    run.crawl(site.url + "/news/", *state, "--max-items", "3")
    site.pages |= news(53, size=10)

    numbers = run.crawl(site.url + "/news/", *state, "--max-items", "15").numbers
    assert (len(numbers), numbers[2:]) == (15, list(range(41, 54)))


def test_paused_hosts_hold_up_no_other(serve, run):
    pause = Reply(status=429, headers={"Retry-After": 300})
    paused = [serve(news(12, size=12) | {f"/story/{n}.html": pause for n in range(1, 13)}) for _ in range(3)]
    healthy = serve(news(9))
    first_page = healthy.pages["/news/"]
    healthy.pages["/news/"] = lambda _: wait_until(lambda: len(paused[-1].seen) > 2) or first_page
    starts = [site.url + "/news/" for site in (*paused, healthy)]

    with run.start_crawl(*starts, "-s", "CONCURRENT_REQUESTS=6") as crawl:
        wait_until(lambda: len(read_items(run.items)) == 9)
        crawl.terminate()

    assert crawl.returncode == 130


def test_close_timeout_ends_a_pause_and_the_report_says_so(serve, run):
    site = serve(news(4) | {"/story/2.html": Reply(status=429, headers={"Retry-After": 500})})

    result = run.crawl(site.url + "/news/", "-s", "CLOSESPIDER_TIMEOUT=3")

    assert (result.report["finished"], result.report["close_reason"]) == (False, "closespider_timeout")


def test_quiet_day_with_a_dead_link_is_no_failure_unless_strict(serve, run):
    site = serve(news(4) | {"/story/2.html": Reply(status=404)})
    flags = site.url + "/news/", *DAILY

    assert [run.crawl(*flags, *more).status for more in ([], [], ["--strict"])] == [0, 0, 3]


def test_password_of_a_start_url_goes_to_its_host_and_nowhere_else(serve, run):
    other = serve(news(1))
    site = serve(news(4) | {"/news/": listing([4, 3, 2, 1], links={1: other.url + "/story/1.html"})})
    start = site.url.replace("//", "//reader:made%40up@") + "/news/"

    result = run.crawl(start, *DAILY, "--private-hosts", "*", "-s", "JOBDIR=job", "-vv")

    assert {seen.headers.get("authorization") for seen in site.seen} == {"Basic cmVhZGVyOm1hZGVAdXA="}
    assert {seen.headers.get("authorization") for seen in other.seen} == {None}
    written = result.log.encode() + b"".join(
        path.read_bytes() for path in run.folder.rglob("*") if path.is_file()
    )
    assert title(1) in str(result.items) and b"made" not in written and b"cmVhZGVy" not in written


@pytest.mark.parametrize("is_recheck", [False, True])
def test_entries_that_redirect_to_a_login_are_reported_under_their_own_urls(serve, quick, is_recheck):
    form = '<form method="post"><input name="user"><input type="password" name="word"><button>Sign in</button></form>'
    site = serve(
        news(5) | {"/login": frame(f"<h1>Sign in</h1><p>Please sign in to continue.</p>{form}", "Sign in")}
    )
    flags = site.url + "/news/", *DAILY, *RECHECK
    if is_recheck:
        quick.crawl(*flags)
    closed = [f"/story/{n}.html" for n in (2, 4)]
    site.pages |= dict.fromkeys(closed, redirect("/login"))

    result = quick.crawl(*flags)

    listed = [url for failure in result.site["failures"].values() for url in failure["urls"]]
    assert sorted(listed) == [site.url + path for path in closed]
