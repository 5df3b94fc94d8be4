"""Later pages of a list or a thread that redirect, repeat or vanish lose nothing and change nothing."""

import json

import pytest

from tests.crawling.test_recheck import RECHECK, told
from tests.crawling.test_records import table, thread
from tests.sites import Reply, article, day, listing, news, paragraphs, redirect, title

STATE = "--state", "state.db"


def forum():
    return {
        "/news/": listing([3, 2, 1], links={n: f"/t/{n}" for n in (1, 2, 3)}),
        "/t/1": thread(range(1, 5), "/t/1?page=2"),
        "/t/1?page=2": thread(range(5, 9)),
        "/t/2": thread(range(11, 14)),
        "/t/3": thread(range(21, 24)),
    }


def post_numbers(result):
    return sorted(int(item["url"].partition("#p")[2]) for item in result.items)


def test_page_that_redirects_to_the_first_is_read_later(serve, run, state):
    site = serve(news(18) | {"/news/page/3/": redirect("/news/")})
    first = run.crawl(site.url + "/news/", *state)
    site.pages |= news(18)

    second = run.crawl(site.url + "/news/", *state)

    assert first.site["paging_stopped"] == {"repeat": 1}
    assert (first.numbers, second.numbers) == (list(range(9, 19)), list(range(1, 9)))


def test_copy_of_an_earlier_page_removes_no_row(serve, quick):
    pages = {"/news/": table(range(12, 7, -1), "/news/2"), "/news/2": table(range(7, 3, -1), "/news/3")}
    site = serve(pages | {"/news/3": table(range(3, 0, -1))})
    flags = site.url + "/news/", "--each", "row", *STATE, *RECHECK
    quick.crawl(*flags)
    site.pages["/news/3"] = pages["/news/2"]

    result = quick.crawl(*flags)

    assert told(result) == {}
    assert result.site["warnings"] == [
        f"page 3 of {site.url}/news/ used to have entries of its own, but has none"
    ]


def test_last_page_that_is_always_a_copy_is_no_fault(serve, quick):
    pages = {"/news/": table(range(9, 4, -1), "/news/2"), "/news/2": table(range(4, 0, -1), "/news/3")}
    site = serve(pages | {"/news/3": table(range(4, 0, -1))})
    flags = site.url + "/news/", "--each", "row", *STATE, *RECHECK
    quick.crawl(*flags)
    site.pages["/news/"] = table([9, 8, 6, 5], "/news/2")

    results = [quick.crawl(*flags) for _ in range(2)]

    assert [(told(result), result.site["warnings"]) for result in results] == [({}, []), ({7: "removed"}, [])]


@pytest.mark.parametrize("is_shorter", [True, False])
def test_unread_page_that_is_gone_makes_the_list_be_read_again(serve, quick, is_shorter):
    site = serve(news(13) | {"/news/page/3/": Reply(status=404)})
    quick.crawl(site.url + "/news/", *STATE)
    if is_shorter:
        site.pages["/news/page/2/"] = listing([8, 7, 3, 2, 1])

    second, third = (quick.crawl(site.url + "/news/", *STATE) for _ in range(2))

    assert second.numbers == ([1, 2, 3] if is_shorter else [])
    assert [bool(result.site["failures"]) for result in (second, third)] == [not is_shorter] * 2


@pytest.mark.parametrize("target", ["/news/", "/t/1"])
def test_part_that_redirects_on_the_first_run_is_read_later(serve, quick, target):
    site = serve(forum() | {"/t/1?page=2": redirect(target)})
    flags = site.url + "/news/", "--each", "post", *STATE
    first = quick.crawl(*flags)
    site.pages |= forum()

    second = quick.crawl(*flags)

    assert sorted(post_numbers(first) + post_numbers(second)) == [*range(1, 9), 11, 12, 13, 21, 22, 23]


@pytest.mark.parametrize("target", ["/news/", "/t/1"])
def test_part_that_redirects_in_a_recheck_removes_no_post(serve, quick, target):
    site = serve(forum())
    flags = site.url + "/news/", "--each", "post", *STATE, *RECHECK
    assert len(quick.crawl(*flags).items) == 14
    site.pages["/t/1?page=2"] = redirect(target)

    result = quick.crawl(*flags)

    assert (result.items, list(result.site["failures"])) == ([], ["partial"])


def test_posts_are_judged_by_their_own_dates(serve, quick):
    flags = serve(forum()).url + "/news/", "--each", "post", *STATE, *RECHECK

    within = quick.crawl(*flags, "--since", day(7), "--until", day(12))
    rest = quick.crawl(*flags)

    assert post_numbers(within) == [7, 8, 11, 12]
    assert post_numbers(rest) == [*range(1, 7), 13, 21, 22, 23]


def test_last_page_that_always_leads_back_to_the_first_is_no_fault(serve, run):
    site = serve(news(8) | {"/news/page/2/": listing([3, 2, 1], "/news/page/3/")})
    site.pages["/news/page/3/"] = redirect("/news/")

    results = [run.crawl(site.url + "/news/", *STATE, "--strict") for _ in range(5)]

    assert [(result.status, len(result.items)) for result in results] == [(0, 8), *[(0, 0)] * 4]
    assert results[-1].site["paging_stopped"] == {"known": 1}


def test_json_page_that_is_empty_for_a_day_is_reported_and_read_later(serve, quick):
    def pages(count):
        rows = [{"title": title(n), "url": f"/story/{n}.html", "date": day(n)} for n in range(count, 0, -1)]
        answers = (json.dumps({"items": rows[5 * n : 5 * n + 5]}) for n in range(9))
        return news(count) | {
            f"/api?page={n}": Reply(a, type="application/json") for n, a in enumerate(answers, 1)
        }

    site = serve(pages(14))
    quick.crawl(site.url + "/api?page=1", *STATE)
    site.pages = pages(22) | {"/api?page=2": Reply('{"items": []}', type="application/json")}
    bad_day = quick.crawl(site.url + "/api?page=1", *STATE)
    site.pages = pages(22)

    assert (bad_day.numbers, len(bad_day.site["warnings"])) == (list(range(18, 23)), 1)
    assert quick.crawl(site.url + "/api?page=1", *STATE).numbers == [15, 16, 17]


def test_comments_are_read_from_plainly_numbered_pages(serve, quick):
    def with_comments(numbers):
        comments = "".join(
            f'<li class="comment" id="p{n}"><div class="comment-meta"><b class="author">reader{n}</b> '
            f'<time>{day(n)} 10:00</time></div><div class="comment-content"><p>{paragraphs(n)[2]}</p></div></li>'
            for n in numbers
        )
        links = '<a href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=77">Rules</a>'
        section = f'<section id="comments"><h2>Comments</h2><ol>{comments}</ol><div>{links}</div></section>'
        return article(1).replace("</main>", f"{section}</main>")

    site = serve({"/story/1.html": with_comments([2, 3, 4]), "/story/1.html?page=2": with_comments([5, 6])})
    site.pages["/story/1.html?page=77"] = with_comments([77, 78])

    assert post_numbers(quick.crawl(site.url + "/story/1.html", "--each", "post")) == [2, 3, 4, 5, 6]


@pytest.mark.parametrize("first, later", [("/t/1", "/t/1/page/{}"), ("/topic/harbour", "/topic/harbour/{}")])
def test_thread_whose_pager_keeps_its_old_addresses_is_read_whole(serve, quick, first, later):
    pages = {"/t/1": redirect(first), **{f"/t/1?page={n}": redirect(later.format(n)) for n in (2, 3)}}
    pages[first] = thread(range(1, 5), "/t/1?page=2")
    pages[later.format(2)] = thread(range(5, 8), "/t/1?page=3")
    pages[later.format(3)] = thread(range(8, 11))

    result = quick.crawl(serve(forum() | pages).url + "/news/", "--each", "post")

    assert (post_numbers(result), result.site["failures"]) == ([*range(1, 14), 21, 22, 23], {})
