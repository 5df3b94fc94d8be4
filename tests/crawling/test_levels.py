"""Lists of lists, and lists in frames."""

import pytest

from tests.sites import Reply, article, frame, listing, news, paragraphs

STORIES = {f"/story/{n}.html": article(n) for n in range(200)}


def index(name, links):
    rows = "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in links.items())
    return frame(f"<h1>{name}</h1><ul>{rows}</ul>", name)


def journal(years=3, issues=3):
    pages = {"/journal/": index("Archive", {f"/journal/{y}/": f"Volume {2020 + y}" for y in range(years)})}
    for y in range(years):
        pages[f"/journal/{y}/"] = index(
            "Volume", {f"/journal/{y}/{i}/": f"Issue {i} of {2020 + y}" for i in range(issues)}
        )
        for i in range(issues):
            first = 4 * (y * issues + i)
            pages[f"/journal/{y}/{i}/"] = listing(range(first + 3, first - 1, -1))
    return STORIES | pages


def test_crawl_goes_down_and_items_carry_their_trail(serve, quick):
    result = quick.crawl(serve(journal()).url + "/journal/")

    assert (result.numbers, result.site["failures"]) == (list(range(36)), {})
    assert result.item("/story/17.html")["trail"] == ["Volume 2021", "Issue 1 of 2021"]


def test_depth_is_a_limit_that_is_reported(serve, quick):
    result = quick.crawl(serve(journal()).url + "/journal/", "--depth", "1")

    assert not any("/story/" in item["url"] for item in result.items)
    assert "--depth" in result.site["warnings"][0]


@pytest.mark.parametrize("mode", ["list", "site"])
def test_allow_applies_to_articles_alone(serve, quick, mode):
    site = serve(journal())

    result = quick.crawl(site.url + "/journal/", "--allow", r"/story/\d*[02468]\.", "--mode", mode)

    assert result.numbers == list(range(0, 36, 2))


def test_one_list_among_articles_is_not_entered(serve, quick):
    site = serve(STORIES | news(5) | {"/story/3.html": listing([23, 22, 21, 20])})

    quick.crawl(site.url + "/news/")

    assert "/story/21.html" not in site.paths


def test_old_sublists_cost_few_requests_and_their_news_arrive_within_seven_runs(serve, quick):
    site = serve(journal(5, 5))
    flags = site.url + "/journal/", "--state", "state.db"
    quick.crawl(*flags)
    site.seen.clear()
    assert (quick.crawl(*flags).items, len(site.seen)) == ([], 7)
    site.pages |= {
        "/journal/4/4/": listing([100, 99, 98, 97, 96]),
        "/journal/2/2/": listing([150, 51, 50, 49, 48]),
    }

    runs = [quick.crawl(*flags).numbers for _ in range(7)]

    assert (runs[0], [n for numbers in runs for n in numbers]) == ([100], [100, 150])


def folder(path, names):
    rows = "".join(f'<a href="{name}">{name}</a>   12-Mar-2024 10:00   1K\n' for name in names)
    return f'<html><title>Index of {path}</title><body><h1>Index of {path}</h1><pre><a href="../">Parent Directory</a>\n{rows}</pre></body></html>'


def test_folder_index_is_read_down_and_never_up(serve, quick):
    folders = {
        "/pub/": ["a/", "b/"],
        "/pub/a/": ["1.html", "2.html", "3.html", "old/"],
        "/pub/a/old/": ["4.html"],
    }
    pages = {path: folder(path, names) for path, names in folders.items()}
    site = serve(pages | {f"/pub/a/{'old/' * (n == 4)}{n}.html": article(n) for n in range(1, 5)})

    result = quick.crawl(site.url + "/pub/a/")

    assert (result.numbers, "/pub/" in site.paths) == ([1, 2, 3, 4], False)


@pytest.mark.parametrize(
    "page",
    [
        frame(
            f'<h1>Notices</h1><p>{paragraphs(1)[0]}</p><iframe src="/news/"></iframe><script>count()</script>'
        ),
        '<frameset cols="20%,*"><frame src="/menu"><frame src="/news/"></frameset>',
    ],
    ids=["iframe", "frameset"],
)
def test_list_in_a_frame_needs_no_browser(serve, run, page):
    menu = index("Menu", {f"/section/{name}/": name for name in ("Town", "Sport", "Arts", "Jobs")})

    result = run.crawl(serve(news(8) | {"/portal": page, "/menu": menu}).url + "/portal")

    assert (result.numbers, result.site["rendered"]) == (list(range(1, 9)), 0)


def test_query_is_sent_in_the_pages_encoding_and_tells_entries_apart(serve, quick):
    names = {1: ("甲", "%BC%D7"), 2: ("乙", "%D2%D2"), 3: ("丙", "%B1%FB")}
    page = listing([3, 2, 1], links={n: f"/view?k={name}" for n, (name, _) in names.items()})
    reply = Reply(page.replace("utf-8", "gbk").replace("©", "").encode("gbk"), type="text/html; charset=gbk")
    site = serve({"/news/": reply} | {f"/view?k={sent}": article(n) for n, (_, sent) in names.items()})

    assert quick.crawl(site.url + "/news/").numbers == [1, 2, 3]
